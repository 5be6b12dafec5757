//! One round of a wave of fights: a pass over the columns for each action.

use fearless_simd::prelude::*;

use super::amount::Share;
use super::compile::{EndOfRound, FighterColumns, GrinweldKernel, OneShotKills, RoundPass, Use};
use super::formulas::Odds;
use super::replay;
use super::stats::SlotKind;
use crate::engine::{
    ActionSums, ActionTotals, AfterFight, AfterStep, At, BlowCredit, Blows, Column, Count, Effect,
    Fight, Ints, Layout, Mask, MaskExt, Observer, Roll, Sum, Wave,
};

const DRAIN: &str = "drain";
const BONUS_DAMAGE: &str = "bonus damage";
const LIFESTEAL: &str = "lifesteal";

impl Fight for GrinweldKernel {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline(always)]
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, observer: &mut O) {
        for pass in &self.passes {
            match *pass {
                RoundPass::Use(ref used, ref label) => play_use(used, label, wave, observer),
                RoundPass::OpenTurn(gems) => {
                    for at in wave.vectors() {
                        wave.set(gems.removed, at, gems.opponent.health.get(wave, at));
                    }
                }
                RoundPass::CloseTurn(gems) => {
                    for at in wave.vectors() {
                        let left = gems.opponent.health.get(wave, at);
                        wave.set(gems.removed, at, wave.get(gems.removed, at) - left);
                    }
                }
                RoundPass::EndOfRound(gems) => end_of_round(gems, wave, observer),
            }
        }
    }

    /// Grinweld has no recovery and no rest of its own.
    #[inline(always)]
    fn after_fight<S: Simd, O: Observer>(
        &self,
        after: AfterFight,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        if let (AfterStep::PayOut, Some(pay_outs)) = (after.step, &self.pay_outs) {
            pay_outs.play(after.chosen, wave, observer);
        }
    }
}

/// The result of one use's rolls.
pub(super) struct Rolled<S: Simd> {
    pub acts: Mask<S>,
    pub lands: Mask<S>,
    pub critical: Mask<S>,
    /// The amount is 0 where the use does not land.
    pub amount: Ints<S>,
    /// The rolls decide the size, the hit, the crit, and whether the use happens at all.
    pub rolls: [Roll<S>; 4],
    /// The stat behind the size, where it can be stolen.
    pub stat: Option<Ints<S>>,
}

impl Use {
    /// Returns the use if its size needs no doubles, rebuilt with constants so that the compiler can drop that path.
    #[inline(always)]
    fn as_narrow(&self) -> Option<Self> {
        let None = self.actor.stats else { return None };
        let odds = Odds { amount: self.odds.amount.as_narrow()?, ..self.odds };
        Some(Self { actor: FighterColumns { stats: None, ..self.actor }, odds, ..*self })
    }

    /// Returns the use, rebuilt likewise, if it also has no extras.
    #[inline(always)]
    fn as_plain(&self) -> Option<Self> {
        let (None, None) = (self.form, self.removed) else { return None };
        Some(Self { form: None, removed: None, ..self.as_narrow()? })
    }

    /// Returns the use, rebuilt likewise, if its size and the target's health also fit 16 bits.
    #[inline(always)]
    fn as_small(&self) -> Option<Self> {
        let ..=0xffff = self.target.health.full else { return None };
        let odds = Odds { amount: self.odds.amount.as_small()?, ..self.odds };
        Some(Self { odds, ..self.as_plain()? })
    }

    #[inline(always)]
    fn roll<S: Simd>(&self, wave: &Wave<'_, S>, at: At) -> Rolled<S> {
        let rolls = wave.draw(self.key, at).rolls();
        let [size, to_hit, to_crit, to_happen] = rolls;
        // This is above 0 where both are alive and the action comes. It is not a mask yet, because before AVX-512 the
        // compiler packs and unpacks a mask that crosses a branch.
        let mut able = self.actor.health.get(wave, at).min(self.target.health.get(wave, at));
        if let Some(chance) = self.happens {
            able = to_happen.passes(chance).keep(able);
        }
        if let Some(form) = self.form {
            let is_spell = wave.draw(form.key, at).rolls()[0].passes(form.spell);
            able = self.odds.kind.pick((!is_spell).keep(able), is_spell.keep(able));
        }
        let acts = able.simd_gt(0);
        let lands = acts & to_hit.passes(self.odds.hit);
        let critical = lands & to_crit.passes(self.odds.crit);
        let mut stat = None;
        if let Some([strength, intellect]) = self.actor.stats {
            stat = Some(wave.get(self.odds.kind.pick(strength, intellect), at));
        }
        let amount = self.odds.amount.roll(size, lands, critical, stat);
        Rolled { acts, lands, critical, amount, rolls, stat }
    }
}

/// Each call here inlines a copy of the loop, which the compiler simplifies for its constant arguments. A replay of
/// one fight needs no fast copies, and leaving them out shortens the build.
#[inline(always)]
fn play_use<S: Simd, O: Observer>(
    used: &Use,
    label: &str,
    wave: &mut Wave<'_, S>,
    observer: &mut O,
) {
    if used.odds.kind == SlotKind::Heal {
        return match used.as_narrow() {
            Some(narrow) if !O::WATCHING => heal(narrow, label, wave, observer),
            _ => heal(*used, label, wave, observer),
        };
    }
    let is_credited = wave.is_credited();
    let totals = match (used.as_small(), used.as_plain(), used.as_narrow()) {
        (Some(_), ..) if !O::WATCHING => plain_strike::<S, O, true>(used, wave, observer),
        (_, Some(_), _) if !O::WATCHING => plain_strike::<S, O, false>(used, wave, observer),
        (.., Some(it)) if !O::WATCHING => strike::<S, O, false>(it, is_credited, wave, observer),
        _ => strike::<S, O, false>(*used, is_credited, wave, observer),
    };
    if let Some(totals) = totals {
        wave.credit(used.actor.index(), label, totals);
    }
    let Some(removed) = used.removed else { return };
    if let Some(kills) = used.one_shot_kills {
        note_one_shots(kills, removed, used.target.health.full, wave);
    }
    if let Some(share) = used.drain {
        let healing = drain(used.actor, share, removed, wave, observer);
        if let Some(ActionTotals { hits, .. }) = totals {
            let drained = ActionTotals { uses: hits, healing, ..ActionTotals::default() };
            wave.credit(used.actor.index(), DRAIN, drained);
        }
    }
}

/// Takes the last two branches out of the loop, and gives each copy of it the registers to itself.
#[inline(always)]
fn plain_strike<S: Simd, O: Observer, const SMALL: bool>(
    used: &Use,
    wave: &mut Wave<'_, S>,
    observer: &mut O,
) -> Option<ActionTotals> {
    macro_rules! copy {
        ($is_certain:literal, $is_credited:literal) => {
            wave.pass(
                #[inline(always)]
                |wave| {
                    let used = if SMALL { used.as_small() } else { used.as_plain() };
                    let used = used.filter(|it| it.happens.is_none() == $is_certain);
                    strike::<S, O, SMALL>(used.expect("it was so"), $is_credited, wave, observer)
                },
            )
        };
    }
    match (used.happens.is_none(), wave.is_credited()) {
        (true, true) => copy!(true, true),
        (true, false) => copy!(true, false),
        (false, true) => copy!(false, true),
        (false, false) => copy!(false, false),
    }
}

#[inline(always)]
fn strike<S: Simd, O: Observer, const SMALL: bool>(
    used: Use,
    is_credited: bool,
    wave: &mut Wave<'_, S>,
    observer: &mut O,
) -> Option<ActionTotals> {
    let (mut blows, mut credit) = (Blows::new(wave.simd()), BlowCredit::new(is_credited));
    for at in wave.vectors() {
        let rolled = used.roll(wave, at);
        blows.attempts.add(rolled.acts);
        blows.hits.add(rolled.lands);
        blows.crits.add(rolled.critical);
        let (missed, target) = (!rolled.lands.to_vector(), used.target.health);
        let removed = target.take_blows::<S, SMALL>(wave, at, missed, rolled.amount, &mut credit);
        if let Some(column) = used.removed {
            wave.set(column, at, removed);
        }
        if O::WATCHING && rolled.acts.test(0) {
            observer.note(replay::blow(&used, &rolled, removed[0], wave));
        }
    }
    wave.add_blows(used.actor.health.side, blows);
    credit.totals(used.actor.health.side, blows, wave)
}

/// Monsters never heal, so only the first blow to land can take all of one's health.
#[inline(always)]
fn note_one_shots<S: Simd>(
    kills: OneShotKills,
    removed: Column,
    full: i32,
    wave: &mut Wave<'_, S>,
) {
    match kills {
        OneShotKills::Counted(counter) => {
            let mut count = Count::new(wave.simd());
            for at in wave.vectors() {
                count.add(wave.get(removed, at).simd_eq(full));
            }
            wave.add(counter, count.total());
        }
        OneShotKills::Marked(column) => {
            for at in wave.vectors() {
                let is_one_shot = wave.get(removed, at).simd_eq(full).to_vector();
                wave.set(column, at, wave.get(column, at) | is_one_shot);
            }
        }
    }
}

/// Returns the health restored.
#[inline(always)]
fn drain<S: Simd, O: Observer>(
    actor: FighterColumns,
    share: Share,
    removed: Column,
    wave: &mut Wave<'_, S>,
    observer: &mut O,
) -> u128 {
    let mut healing = Sum::new(wave.simd());
    for at in wave.vectors() {
        let removed = wave.get(removed, at);
        let restored = actor.health.heal(wave, at, share.of::<S>(removed));
        healing.add(restored);
        if O::WATCHING && removed[0] > 0 {
            observer.note(replay::lifesteal(
                DRAIN,
                actor,
                share.value,
                removed[0],
                restored[0],
                wave,
            ));
        }
    }
    healing.total()
}

#[inline(always)]
fn heal<S: Simd, O: Observer>(used: Use, label: &str, wave: &mut Wave<'_, S>, observer: &mut O) {
    let mut sums = ActionSums::new(wave.simd());
    for at in wave.vectors() {
        let rolled = used.roll(wave, at);
        let restored = used.actor.health.heal(wave, at, rolled.amount);
        sums.uses.add(rolled.acts);
        sums.healing.add(restored);
        if O::WATCHING && rolled.acts.test(0) {
            observer.note(replay::heal(&used, &rolled, restored[0], wave));
        }
    }
    if wave.is_credited() {
        wave.credit(used.actor.index(), label, sums.totals());
    }
}

#[inline(always)]
fn end_of_round<S: Simd, O: Observer>(gems: EndOfRound, wave: &mut Wave<'_, S>, observer: &mut O) {
    let EndOfRound { owner, opponent, .. } = gems;
    let [mut of_bonus, mut of_lifesteal] = [ActionSums::new(wave.simd()); 2];
    for at in wave.vectors() {
        // Every blow that lands removes at least 1.
        let removed = wave.get(gems.removed, at);
        let applies = removed.simd_gt(0) & owner.health.get(wave, at).simd_gt(0);
        let watched = O::WATCHING && applies.test(0);
        if gems.bonus_damage > 0 {
            let amounts = applies.keep(Ints::<S>::splat(wave.simd(), gems.bonus_damage));
            let bonus = opponent.health.hurt(wave, at, amounts);
            of_bonus.add_loss(bonus, opponent.health.get(wave, at));
            if watched && bonus[0] > 0 {
                let effect = Effect::Damage { removed: bonus[0].cast_unsigned() };
                let fighters = [owner.index(), opponent.index()];
                observer.note(wave.event(fighters, BONUS_DAMAGE, Vec::new(), effect));
            }
        }
        if let Some(share) = gems.lifesteal {
            let restored = owner.health.heal(wave, at, applies.keep(share.of::<S>(removed)));
            of_lifesteal.add_gain(restored);
            if watched {
                let event =
                    replay::lifesteal(LIFESTEAL, owner, share.value, removed[0], restored[0], wave);
                observer.note(event);
            }
        }
        if let (1.., Some(mine), Some(theirs)) = (gems.steal, owner.stats, opponent.stats) {
            // Both are read before either is written, since a monster's two are one column.
            let before = [wave.get(theirs[0], at), wave.get(theirs[1], at)];
            for stat in 0..2 {
                let taken =
                    applies.keep((before[stat].cast_unsigned() - 1).min(gems.steal).cast_signed());
                wave.set(theirs[stat], at, before[stat] - taken);
                wave.set(mine[stat], at, wave.get(mine[stat], at) + taken);
            }
            if watched {
                let now =
                    |columns: [_; 2]| columns.map(|column| wave.get(column, at)[0].cast_unsigned());
                observer.note(replay::steal(&gems, now(mine), now(theirs), wave));
            }
        }
    }
    if wave.is_credited() {
        wave.credit(owner.index(), BONUS_DAMAGE, of_bonus.totals());
        wave.credit(owner.index(), LIFESTEAL, of_lifesteal.totals());
    }
}
