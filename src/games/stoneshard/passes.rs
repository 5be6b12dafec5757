//! The game's own steps over vectors: one pass over the selected fights each.
//!
//! Masks are carried as [`Ints`] that are all ones or 0: before AVX-512, the compiler packs and unpacks a mask that
//! crosses a branch. The hottest passes copy their fields to locals, which a store to a column cannot change.
//! With `PACK`, a pass also tallies what each fighter dealt, took and healed.

use fearless_simd::prelude::*;

use super::attack::SwingSite;
use super::fighters::Attack;
use super::formulas::Quality;
use super::lane_value::{LaneValue, Threshold};
use super::terms::Ailment;
use crate::engine::{
    ActionSums, BlowCredit, Blows, Column, FightSelection, Health, Ints, Key, Mask, MaskExt,
    MemberTotal, Sum, Wave,
};

pub(super) const BLEEDING: &str = "bleeding";

/// Rolls to hit, to fumble and to crit, where both fighters live.
#[derive(Clone)]
pub(super) struct SwingPass {
    pub name: String,
    pub site: SwingSite,
    pub key: Key,
    /// The column of the attacker's health.
    pub attacker: Column,
    pub target: Health,
    pub hit: LaneValue,
    pub fumble: Option<LaneValue>,
    pub crit: Option<LaneValue>,
    /// Takes the outcome, which is a miss where there was no swing.
    pub quality: Column,
    /// The damage of a fumble, a normal hit and a crit, if nothing can change them. The swing then deals it too.
    pub sizes: Option<[i32; 3]>,
}

impl SwingPass {
    #[inline(always)]
    pub fn play<S: Simd, const PACK: bool>(
        &self,
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
    ) {
        let Self { key, attacker, target, hit, fumble, crit, quality, sizes, .. } = *self;
        let (simd, mask) = (wave.simd(), selection.mask());
        let (mut blows, mut credit) = (Blows::new(simd), BlowCredit::new(wave.is_credited()));
        let mut damage = Sum::new(simd);
        for at in selection.vectors::<S>() {
            let [to_hit, to_fumble, to_crit, _] = wave.draw(key, at).rolls();
            let weakest = wave.get(attacker, at).min(target.get(wave, at));
            let swings = (weakest & wave.get(mask, at)).simd_gt(0);
            blows.attempts.add(swings);
            let swings = swings.to_vector();
            let lands = Threshold::passed(to_hit, hit.read(wave, at)).keep(swings);
            blows.hits.add(Mask::<S>::from_vector(lands));
            let (mut fumbled, mut critical) =
                (Ints::<S>::splat(simd, 0), Ints::<S>::splat(simd, 0));
            if let Some(chance) = fumble {
                fumbled = Threshold::passed(to_fumble, chance.read(wave, at)).keep(lands);
            }
            if let Some(chance) = crit {
                critical = Threshold::passed(to_crit, chance.read(wave, at)).keep(lands ^ fumbled);
                blows.crits.add(Mask::<S>::from_vector(critical));
            }
            // A fumble is one less than a normal hit, and a crit one more.
            wave.set(quality, at, (lands & Quality::Normal as i32) + fumbled - critical);
            if let Some([fumble, normal, crit]) = sizes {
                let amounts =
                    (lands & normal) ^ (fumbled & (normal ^ fumble)) ^ (critical & (normal ^ crit));
                damage.add(target.take_blows::<S, false>(wave, at, !lands, amounts, &mut credit));
            }
        }
        wave.add_blows(target.side.other(), blows);
        if let Some(totals) = credit.totals(target.side.other(), blows, wave) {
            wave.credit(self.site.attack.attacker, &self.name, totals);
        }
        if PACK {
            let Attack { attacker, defender, .. } = self.site.attack;
            add_damage(wave, [attacker, defender], damage.total());
        }
    }
}

/// Rolls to block the last swing, and works out the power that the block spends.
#[derive(Clone, Copy)]
pub(super) struct BlockPass {
    pub key: Key,
    pub chance: LaneValue,
    pub quality: Column,
    /// The power that stops all of a fumble, a normal hit and a crit.
    pub costs: [LaneValue; 3],
    /// The blocker's whole Block Power.
    pub full: LaneValue,
    /// What earlier blocks have used up, where power is a pool.
    pub spent: Option<Column>,
    /// Takes the power spent on this blow.
    pub power: Column,
}

impl BlockPass {
    #[inline(always)]
    pub fn spent_so_far(self) -> LaneValue {
        self.spent.map_or(LaneValue::Fixed(0), LaneValue::Column)
    }

    #[inline(always)]
    pub fn play<S: Simd>(self, wave: &mut Wave<'_, S>, selection: &FightSelection) {
        for at in selection.vectors::<S>() {
            let quality = wave.get(self.quality, at);
            let mut cost = Ints::<S>::splat(wave.simd(), 0);
            for landed in 0..Quality::LANDED.len() {
                let of_this = self.costs[landed].read(wave, at);
                cost |= quality.simd_eq(Quality::LANDED[landed] as i32).keep(of_this);
            }
            let spent = self.spent_so_far().read(wave, at);
            let affordable = cost.min(self.full.read(wave, at) - spent).max(0);
            let roll = wave.draw(self.key, at).rolls()[0];
            let power = Threshold::passed(roll, self.chance.read(wave, at)).keep(affordable);
            if let Some(column) = self.spent {
                wave.set(column, at, spent + power);
            }
            wave.set(self.power, at, power);
        }
    }
}

/// Deals the damage of the last swing, where that had to be worked out.
#[derive(Clone)]
pub(super) struct LandPass {
    /// This is the swing's.
    pub name: String,
    pub attack: Attack,
    pub target: Health,
    pub quality: Column,
    pub amount: LaneValue,
}

impl LandPass {
    #[inline(always)]
    pub fn play<S: Simd, const PACK: bool>(
        &self,
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
    ) {
        let Self { attack, target, quality, amount, .. } = *self;
        let (mut credit, mut damage) = (BlowCredit::new(wave.is_credited()), Sum::new(wave.simd()));
        for at in selection.vectors::<S>() {
            let amounts = amount.read(wave, at);
            let missed = wave.get(quality, at).simd_eq(Quality::Miss as i32).to_vector();
            damage.add(target.take_blows::<S, false>(wave, at, missed, amounts, &mut credit));
        }
        if let Some(totals) = credit.totals(target.side.other(), Blows::new(wave.simd()), wave) {
            wave.credit(attack.attacker, &self.name, totals);
        }
        if PACK {
            add_damage(wave, [attack.attacker, attack.defender], damage.total());
        }
    }
}

/// Rolls for one condition, where the last swing landed and was not fumbled.
#[derive(Clone, Copy)]
pub(super) struct InflictPass {
    pub ailment: Ailment,
    pub key: Key,
    pub quality: Column,
    /// The chances on a normal hit and on a crit.
    pub chances: [LaneValue; 2],
    pub timer: Column,
    pub turns: LaneValue,
    /// For a daze: the timer and the turns of the stun that it brings to the dazed.
    pub stun: Option<(Column, LaneValue)>,
    /// Whether this is the target's turn.
    pub in_own_turn: bool,
    /// For a bleeding: the column that says who caused it, and the attacker's number.
    pub wounded_by: Option<(Column, i32)>,
}

impl InflictPass {
    #[inline(always)]
    pub fn play<S: Simd, const PACK: bool>(
        self,
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
    ) {
        let must_wait = self.in_own_turn && self.ailment == Ailment::Bleed;
        for at in selection.vectors::<S>() {
            let (normal, crit) = (self.chances[0].read(wave, at), self.chances[1].read(wave, at));
            let (quality, roll) = (wave.get(self.quality, at), wave.draw(self.key, at).rolls()[0]);
            let chance = normal ^ quality.simd_eq(Quality::Crit as i32).keep(normal ^ crit);
            let takes = (Threshold::passed(roll, chance) & quality.simd_gt(Quality::Fumble as i32))
                .to_vector();
            let before = wave.get(self.timer, at);
            let mut after = before.abs().max(takes & self.turns.read(wave, at));
            if must_wait {
                after = before.simd_gt(0).select(after, -after);
            }
            wave.set(self.timer, at, after);
            if let Some((column, attacker)) = self.wounded_by.filter(|_| PACK) {
                let earlier = wave.get(column, at);
                wave.set(column, at, earlier ^ (takes & (earlier ^ attacker)));
            }
            if let Some((timer, turns)) = self.stun {
                let turns = takes & turns.read(wave, at);
                wave.set(timer, at, wave.get(timer, at).max(before.simd_gt(0).keep(turns)));
            }
        }
    }
}

/// The end of a turn for one who may be bleeding.
#[derive(Clone)]
pub(super) struct BleedPass {
    pub fighter: usize,
    pub health: Health,
    pub turns: Column,
    pub damage: i32,
    pub wounded_by: Column,
    /// The opponents' healths. Once all are dead the fight is over, and nobody bleeds.
    pub opponents: Vec<Column>,
}

impl BleedPass {
    #[inline(always)]
    pub fn play<S: Simd, const PACK: bool>(
        &self,
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
    ) {
        let Self { health, turns, damage, .. } = *self;
        let (mask, first, others) = (selection.mask(), self.opponents[0], &self.opponents[1..]);
        let opponents = wave.layout().members(health.side.other());
        let (is_credited, mut caused) = (wave.is_credited(), Vec::new());
        let mut alone = ActionSums::new(wave.simd());
        caused.resize(if PACK { opponents.len() } else { 0 }, alone);
        for at in selection.vectors::<S>() {
            let mut opposed = wave.get(first, at);
            for &opponent in others {
                opposed |= wave.get(opponent, at);
            }
            let (left, ticks) = (wave.get(turns, at), wave.get(mask, at));
            let loss = (left.min(opposed) & ticks).simd_gt(0).to_vector() & damage;
            let removed = health.hurt(wave, at, loss);
            wave.set(turns, at, (left.abs() + ticks).max(0));
            if PACK {
                let causes = wave.get(self.wounded_by, at);
                for (cause, sums) in opponents.clone().zip(&mut caused) {
                    sums.add_loss(causes.simd_eq(cause as i32).keep(removed), health.get(wave, at));
                }
            } else if is_credited {
                alone.add_loss(removed, health.get(wave, at));
            }
        }
        if !PACK && is_credited {
            wave.credit(opponents.start, BLEEDING, alone.totals());
        }
        for (cause, sums) in opponents.zip(caused) {
            let totals = sums.totals();
            add_damage(wave, [cause, self.fighter], totals.damage);
            wave.credit(cause, BLEEDING, totals);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct HealPass {
    pub fighter: usize,
    pub item: &'static str,
    pub health: Health,
    pub amount: LaneValue,
}

impl HealPass {
    #[inline(always)]
    pub fn play<S: Simd, const PACK: bool>(
        self,
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
    ) {
        let (mut healing, hero) = (Sum::new(wave.simd()), wave.layout().health(0));
        for at in selection.vectors::<S>() {
            // Once the hero is dead the fight is over, and a foe keeps the health that it has.
            let weakest = self.health.get(wave, at).min(wave.get(hero, at));
            let heals = (weakest & wave.get(selection.mask(), at)).simd_gt(0);
            let amounts = heals.keep(self.amount.read(wave, at));
            healing.add(self.health.heal(wave, at, amounts));
        }
        if PACK {
            wave.add_to_member(self.fighter, MemberTotal::Healing, healing.total());
        }
    }
}

#[inline(always)]
fn add_damage<S: Simd>(wave: &mut Wave<'_, S>, [attacker, defender]: [usize; 2], removed: u128) {
    wave.add_to_member(attacker, MemberTotal::DamageDealt, removed);
    wave.add_to_member(defender, MemberTotal::DamageTaken, removed);
}
