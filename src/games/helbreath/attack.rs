//! The first pass of an attack: who tries, who hits, and with which row of the attack's damage table.

use fearless_simd::prelude::*;

use super::formulas::HitThreshold;
use super::round::PassContext;
use super::stats::Style;
use crate::engine::contract::DiceExpression;
use crate::engine::{Blows, Chance, Column, Ints, Lookup, Mask, MaskExt, Wave};

/// A swing's row is its style, then whether it crushes, then how many hits in a row came before it.
pub(super) const STYLE_SHIFT: u32 = 3;
pub(super) const CRUSHING: i32 = 4;
pub(super) const RUN_BITS: i32 = 3;

const NORMAL: i32 = (Style::Normal as i32) << STYLE_SHIFT;
const CRITICAL: i32 = (Style::Critical as i32) << STYLE_SHIFT;
const DASH: i32 = (Style::Dash as i32) << STYLE_SHIFT;

pub(super) enum AttackKind {
    Strike(MonsterStrike),
    Swing(WeaponSwing),
    Cast(SpellCast),
}

/// A monster's attack. Its row is how far the dice came above their lowest.
pub(super) struct MonsterStrike {
    pub hit: Hit,
    pub dice: DiceExpression,
    pub excess: Lookup,
}

#[derive(Clone, Copy)]
pub(super) struct WeaponSwing {
    /// The odds to hit, indexed by [`Style`].
    pub hits: [Hit; 3],
    pub crush: Chance,
    /// Hits in a row so far, from 0 to 3.
    pub run: Column,
    pub charges: Charges,
    pub dash: Option<(Chance, Cost)>,
    /// A caster swings only where it cannot pay this.
    pub spell: Option<Cost>,
}

/// A spell. Its row is 1 on a crush, and 0 otherwise.
#[derive(Clone, Copy)]
pub(super) struct SpellCast {
    pub hit: Hit,
    pub crush: Chance,
    pub mana: Cost,
}

#[derive(Clone, Copy)]
pub(super) enum Charges {
    /// The first this many actions are criticals, in every fight alike.
    First(u64),
    /// Luck decides when a caster starts to swing, and what earlier fights have left. None outlast the action `spent_by`.
    Left { column: Column, spent_by: u64 },
}

#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub pool: Column,
    pub amount: i32,
}

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub threshold: HitThreshold,
    last_pass: i32,
}

impl From<HitThreshold> for Hit {
    fn from(threshold: HitThreshold) -> Self {
        Self { threshold, last_pass: threshold.chance().last_pass() }
    }
}

impl AttackKind {
    #[inline(always)]
    pub fn roll<S: Simd>(&self, pass: PassContext, wave: &mut Wave<'_, S>) -> Blows<S> {
        match self {
            Self::Strike(strike) => strike.roll(pass, wave),
            Self::Cast(cast) => cast.roll(pass, wave),
            Self::Swing(swing) => match swing.style_of_all(pass) {
                Some(style) => swing.roll::<S, false>(style, pass, wave),
                None => {
                    swing.choose_styles(pass, wave);
                    swing.roll::<S, true>(Style::Normal, pass, wave)
                }
            },
        }
    }
}

impl MonsterStrike {
    #[inline(always)]
    fn roll<S: Simd>(&self, pass: PassContext, wave: &mut Wave<'_, S>) -> Blows<S> {
        let (key, last_pass, mut blows) =
            (pass.hit_key(), self.hit.last_pass, Blows::new(wave.simd()));
        let excess = self.excess.table();
        for at in wave.vectors() {
            let [to_hit, size, ..] = pass.dice.draw(wave, key, at).rolls();
            let row = excess.roll(size);
            let acts = pass.least_health(wave, at).simd_gt(0);
            let lands = acts & !to_hit.fails(last_pass);
            wave.set(pass.blows, at, blow::<S>(row, lands));
            blows.attempts.add(acts);
            blows.hits.add(lands);
        }
        blows
    }
}

impl SpellCast {
    #[inline(always)]
    fn roll<S: Simd>(self, pass: PassContext, wave: &mut Wave<'_, S>) -> Blows<S> {
        let (key, mut blows) = (pass.hit_key(), Blows::new(wave.simd()));
        for at in wave.vectors() {
            let [to_hit, to_crush, ..] = pass.dice.draw(wave, key, at).rolls();
            let mana = wave.get(self.mana.pool, at);
            let acts = pass.least_health(wave, at).simd_gt(0) & mana.simd_gt(self.mana.amount - 1);
            let lands = acts & !to_hit.fails(self.hit.last_pass);
            wave.set(self.mana.pool, at, mana - (acts.to_vector() & self.mana.amount));
            wave.set(pass.blows, at, blow::<S>(to_crush.passes(self.crush).to_vector() & 1, lands));
            blows.attempts.add(acts);
            blows.hits.add(lands);
        }
        blows
    }
}

impl WeaponSwing {
    /// Lists the styles that fights may swing with at this moment, in order.
    pub fn possible_styles(&self, pass: PassContext) -> impl Iterator<Item = Style> + Clone {
        let (of_all, has_charges) =
            (self.style_of_all(pass), matches!(self.charges, Charges::Left { .. }));
        Style::ALL.into_iter().filter(move |&style| match (of_all, style) {
            (Some(of_all), _) => style == of_all,
            (None, Style::Normal) => true,
            (None, Style::Critical) => has_charges,
            (None, Style::Dash) => self.dash.is_some(),
        })
    }

    /// The style that every fight swings with at this moment, if they cannot differ.
    #[inline(always)]
    pub fn style_of_all(&self, pass: PassContext) -> Option<Style> {
        match self.charges {
            Charges::First(charges) if pass.occurrence.number <= charges => Some(Style::Critical),
            Charges::First(_) if self.dash.is_none() => Some(Style::Normal),
            Charges::Left { spent_by, .. }
                if pass.occurrence.number > spent_by && self.dash.is_none() =>
            {
                Some(Style::Normal)
            }
            _ => None,
        }
    }

    /// Leaves each fight's style as its blow, or -1 where it does not swing, and pays for it.
    #[inline(always)]
    fn choose_styles<S: Simd>(self, pass: PassContext, wave: &mut Wave<'_, S>) {
        let key = pass.hit_key();
        for at in wave.vectors() {
            let mut styles = (pass.least_health(wave, at) - 1) >> 31 | NORMAL;
            if let Some(spell) = self.spell {
                styles |= wave.get(spell.pool, at).simd_gt(spell.amount - 1).to_vector();
            }
            if let Charges::Left { column, .. } = self.charges {
                let left = wave.get(column, at);
                let spends = (styles.simd_eq(NORMAL) & left.simd_gt(0)).to_vector();
                wave.set(column, at, left - (spends & 1));
                styles |= spends & CRITICAL;
            }
            if let Some((chance, cost)) = self.dash {
                let [_, _, to_dash, _] = pass.dice.draw(wave, key, at).rolls();
                let stamina = wave.get(cost.pool, at);
                let dashes = (styles.simd_eq(NORMAL)
                    & stamina.simd_gt(cost.amount - 1)
                    & to_dash.passes(chance))
                .to_vector();
                wave.set(cost.pool, at, stamina - (dashes & cost.amount));
                styles |= dashes & DASH;
            }
            wave.set(pass.blows, at, styles);
        }
    }

    /// With `CHOSEN`, each fight has the style that [`choose_styles`](Self::choose_styles) left it.
    #[inline(always)]
    fn roll<S: Simd, const CHOSEN: bool>(
        self,
        style: Style,
        pass: PassContext,
        wave: &mut Wave<'_, S>,
    ) -> Blows<S> {
        let (simd, key) = (wave.simd(), pass.hit_key());
        let mut blows = Blows::new(simd);
        let usual = Ints::<S>::splat(simd, self.hits[style as usize].last_pass);
        let critical = Ints::<S>::splat(simd, self.hits[Style::Critical as usize].last_pass);
        let dash = Ints::<S>::splat(simd, self.hits[Style::Dash as usize].last_pass);
        for at in wave.vectors() {
            let [to_hit, to_crush, ..] = pass.dice.draw(wave, key, at).rolls();
            let (styles, acts, last_pass) = if CHOSEN {
                let styles = wave.get(pass.blows, at);
                let last_pass = styles
                    .simd_eq(CRITICAL)
                    .select(critical, styles.simd_eq(DASH).select(dash, usual));
                (styles, styles.simd_gt(-1), last_pass)
            } else {
                let styles = Ints::<S>::splat(simd, (style as i32) << STYLE_SHIFT);
                (styles, pass.least_health(wave, at).simd_gt(0), usual)
            };
            let lands = acts & !to_hit.fails(last_pass);
            let (run, crushing) =
                (wave.get(self.run, at), to_crush.passes(self.crush).to_vector() & CRUSHING);
            let (next_run, row) = (lands.keep((run + 1) & RUN_BITS), styles | crushing | run);
            if CHOSEN {
                // A cast neither lengthens a run of hits nor ends it.
                wave.set(self.run, at, acts.select(next_run, run));
                wave.set(pass.blows, at, blow::<S>(row.max(0), lands));
                blows.crits.add(lands & styles.simd_eq(CRITICAL));
            } else {
                wave.set(self.run, at, next_run);
                wave.set(pass.blows, at, blow::<S>(row, lands));
            }
            blows.attempts.add(acts);
            blows.hits.add(lands);
        }
        if style == Style::Critical {
            blows.crits = blows.hits;
        }
        blows
    }
}

/// The row where it lands, and the row's complement elsewhere.
#[inline(always)]
fn blow<S: Simd>(row: Ints<S>, lands: Mask<S>) -> Ints<S> {
    row ^ !lands.to_vector()
}
