//! Credits attacks and ticks, under the names that they have in a replay.

use fearless_simd::prelude::*;

use super::attack::{AttackKind, CRUSHING, STYLE_SHIFT};
use super::compile::CompiledAttack;
use super::damage::COVER_BITS;
use super::round::PassContext;
use super::stats::Style;
use crate::engine::{ActionTotals, At, BlowCredit, Chance, HealthSnapshot, Ints, Side, Wave};

pub(super) const HP_TICK: &str = "HP tick";

/// These are by [`Style`].
const CRUSHING_NAMES: [&str; 3] = ["crushing swing", "crushing critical", "crushing dash"];

/// `before` is the hero's health, if the wave is credited.
#[inline(always)]
pub(super) fn ticks<S: Simd>(before: Option<HealthSnapshot>, wave: &mut Wave<'_, S>) {
    if let Some(before) = before {
        before.credit_changes(Side::Hero as usize, HP_TICK, wave);
    }
}

/// Splits an attack's totals among its styles, and its crushing blows.
pub(super) fn attack<S: Simd>(
    attack: &CompiledAttack,
    pass: PassContext,
    (mut plain, credit): (ActionTotals, BlowCredit),
    wave: &mut Wave<'_, S>,
) {
    let actor = pass.side as usize;
    let rows = Rows { pass, shift: if attack.damage.armour.is_some() { COVER_BITS } else { 0 } };
    let mut split_off = |name: &str, totals, wave: &mut Wave<'_, S>| {
        plain = plain.minus(totals);
        wave.credit(actor, name, totals);
    };
    let name = match &attack.kind {
        AttackKind::Strike(_) => "strike",
        AttackKind::Cast(cast) => {
            if cast.crush != Chance::NEVER {
                split_off("crushing spell", rows.hits([!0, 1], credit, wave), wave);
            }
            "spell"
        }
        AttackKind::Swing(swing) => {
            // The first kind of blow is left with what the others did not do.
            let styles = swing.possible_styles(pass);
            let crushings =
                [0, CRUSHING].into_iter().take(1 + usize::from(swing.crush != Chance::NEVER));
            let kinds =
                styles.clone().flat_map(|it| crushings.clone().map(move |crushing| (it, crushing)));
            for (style, crushing) in kinds.skip(1) {
                let row = [!0 << STYLE_SHIFT | CRUSHING, (style as i32) << STYLE_SHIFT | crushing];
                let mut totals = rows.hits(row, credit, wave);
                totals.crits = if style == Style::Critical { totals.hits } else { 0 };
                totals.uses += if crushing == 0 { rows.misses(style, wave) } else { 0 };
                let name =
                    if crushing == 0 { style.name() } else { CRUSHING_NAMES[style as usize] };
                split_off(name, totals, wave);
            }
            swing.style_of_all(pass).unwrap_or(Style::Normal).name()
        }
    };
    wave.credit(actor, name, plain);
}

/// Reads the rows of the damage table that the attack has left in its column.
#[derive(Clone, Copy)]
struct Rows {
    pass: PassContext,
    shift: u32,
}

impl Rows {
    /// A miss has its row's complement.
    #[inline(always)]
    fn at<S: Simd>(self, wave: &Wave<'_, S>, at: At) -> Ints<S> {
        wave.get(self.pass.blows, at) >> self.shift
    }

    /// Gives the totals of the hits whose row has a value in some bits.
    fn hits<S: Simd>(
        self,
        [bits, value]: [i32; 2],
        credit: BlowCredit,
        wave: &mut Wave<'_, S>,
    ) -> ActionTotals {
        let totals = credit.totals_where(
            wave,
            #[inline(always)]
            move |wave, at| (self.at(wave, at) & bits).simd_eq(value),
        );
        ActionTotals { hits: totals.uses, ..totals }
    }

    fn misses<S: Simd>(self, style: Style, wave: &mut Wave<'_, S>) -> u128 {
        wave.count_where(
            #[inline(always)]
            |wave, at| {
                (!self.at(wave, at) >> STYLE_SHIFT).simd_eq(style as i32)
                    & self.pass.least_health(wave, at).simd_gt(0)
            },
        )
    }
}
