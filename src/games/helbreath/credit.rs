//! Credits attacks and ticks, under the names that they have in a replay.

use fearless_simd::prelude::*;

use super::attack::{AttackKind, CRUSHING, STYLE_SHIFT};
use super::compile::CompiledAttack;
use super::damage::COVER_BITS;
use super::round::PassContext;
use super::stats::Style;
use crate::engine::{ActionTotals, At, HealthSnapshot, Ints, Side, Wave};

/// `before` is the fighter's own health, if the wave is credited.
#[inline(always)]
pub(super) fn ticks<S: Simd>(side: Side, before: Option<HealthSnapshot>, wave: &mut Wave<'_, S>) {
    if let Some(before) = before {
        before.credit_changes(side as usize, &"HP tick", wave);
    }
}

/// `before` is the target's health from before the attack was counted.
pub(super) fn attack<S: Simd>(
    attack: &CompiledAttack,
    pass: PassContext,
    before: &HealthSnapshot,
    wave: &mut Wave<'_, S>,
) {
    let (actor, mut plain) = (pass.side as usize, before.blows(wave));
    let rows = Rows { pass, shift: if attack.damage.armour.is_some() { COVER_BITS } else { 0 } };
    let mut split_off = |name: std::fmt::Arguments<'_>, totals, wave: &mut Wave<'_, S>| {
        plain = plain.minus(totals);
        wave.credit(actor, &name, totals);
    };
    let name = match &attack.kind {
        AttackKind::Strike(_) => "strike",
        AttackKind::Cast(_) => {
            split_off(format_args!("crushing spell"), rows.hits([!0, 1], before, wave), wave);
            "spell"
        }
        AttackKind::Swing(_) => {
            for (style, crushing) in Style::ALL.into_iter().flat_map(|it| [(it, CRUSHING), (it, 0)])
            {
                let row = [!0 << STYLE_SHIFT | CRUSHING, (style as i32) << STYLE_SHIFT | crushing];
                if (style, crushing) != (Style::Normal, 0) {
                    let mut totals = rows.hits(row, before, wave);
                    totals.crits = if style == Style::Critical { totals.hits } else { 0 };
                    totals.uses += if crushing == 0 { rows.misses(style, wave) } else { 0 };
                    let prefix = if crushing == 0 { "" } else { "crushing " };
                    split_off(format_args!("{prefix}{}", style.name()), totals, wave);
                }
            }
            Style::Normal.name()
        }
    };
    wave.credit(actor, &name, plain);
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
        before: &HealthSnapshot,
        wave: &mut Wave<'_, S>,
    ) -> ActionTotals {
        let hits = wave.count_where(
            #[inline(always)]
            |wave, at| (self.at(wave, at) & bits).simd_eq(value),
        );
        if hits == 0 {
            return ActionTotals::default();
        }
        let changes = before.changes_where(
            wave,
            #[inline(always)]
            |wave, at| (self.at(wave, at) & bits).simd_eq(value),
        );
        ActionTotals { uses: hits, hits, ..changes }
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
