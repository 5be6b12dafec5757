//! A matchup's round as a list of actions. What cannot happen is left out, and so costs nothing.

use super::amount;
use super::formulas::{GrinweldFormulas, Odds};
use super::pay_outs::PayOuts;
use super::stats::{GrinweldConstants, GrinweldFighter, Slot, SlotKind, Turn};
use crate::engine::contract::Unit::{Plain, Share};
use crate::engine::contract::explanation::Explanation;
use crate::engine::{Chance, Column, Counter, Health, Key, Layout};

pub(super) struct GrinweldKernel {
    pub layout: Layout,
    pub passes: Vec<RoundPass>,
    /// This is `None` where no blow is large enough.
    pub one_shot_kills: Option<OneShotKills>,
    /// What a kill pays in an attempt. A single fight rolls no pay-outs.
    pub pay_outs: Option<PayOuts>,
    /// The uses share this column for [`Use::removed`].
    removed: Option<Column>,
}

/// Where the kills by the first blow that lands are noted.
#[derive(Clone, Copy)]
pub(super) enum OneShotKills {
    Counted(Counter),
    /// The column has every bit set after such a kill, for the pay-outs of an attempt.
    Marked(Column),
}

pub(super) enum RoundPass {
    /// It comes with its [label](Use::label).
    Use(Use, String),
    /// Notes the opponent's health before a character's slots act.
    OpenTurn(EndOfRound),
    /// Turns that note into the health that the slots removed.
    CloseTurn(EndOfRound),
    EndOfRound(EndOfRound),
}

/// The columns that hold one fighter's state.
#[derive(Clone, Copy)]
pub(super) struct FighterColumns {
    pub health: Health,
    /// STR and NTL, unsigned, where a gem steals them. A monster has one column, its power, for both.
    pub stats: Option<[Column; 2]>,
}

/// One use of a slot, or one strike of a monster.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub actor: FighterColumns,
    pub target: FighterColumns,
    pub name: UseName,
    pub key: Key,
    /// A doublehit or an extra strike may have a chance that it comes at all.
    pub happens: Option<Chance>,
    pub form: Option<FormRoll>,
    pub odds: Odds,
    /// The share of the health removed that heals the actor.
    pub drain: Option<amount::Share>,
    pub one_shot_kills: Option<OneShotKills>,
    /// This takes the health removed, if either of those two needs it.
    pub removed: Option<Column>,
}

#[derive(Clone, Copy)]
pub(super) enum UseName {
    Slot { index: usize, repeat: bool },
    Strike { index: usize },
}

/// A strike that may be melee or a spell is two uses, of which one roll picks one.
#[derive(Clone, Copy)]
pub(super) struct FormRoll {
    pub key: Key,
    pub spell: Chance,
}

/// A character's gem effects.
#[derive(Clone, Copy)]
pub(super) struct EndOfRound {
    pub owner: FighterColumns,
    pub opponent: FighterColumns,
    /// Health that the owner's slots removed this round.
    pub removed: Column,
    pub bonus_damage: i32,
    pub lifesteal: Option<amount::Share>,
    pub steal: u32,
}

impl GrinweldKernel {
    pub fn compile(
        sides: &[GrinweldFighter; 2],
        constants: &GrinweldConstants,
        is_in_attempt: bool,
        explanation: &mut Explanation,
    ) -> Self {
        let layout = Layout::new(&[sides[0].health as i32], &[sides[1].health as i32]);
        let mut kernel = Self {
            layout,
            passes: Vec::new(),
            one_shot_kills: None,
            pay_outs: None,
            removed: None,
        };
        let anyone_steals = sides.iter().any(|side| side.gems.steal > 0.0);
        let fighters = [0, 1].map(|index| FighterColumns {
            health: kernel.layout.health_of(index),
            stats: anyone_steals.then(|| stat_columns(&sides[index], &mut kernel.layout)),
        });
        let mut round_end = Vec::new();
        for (mine, theirs) in [(0, 1), (1, 0)] {
            let (attacker, defender) = (&sides[mine], &sides[theirs]);
            let (actor, target) = (fighters[mine], fighters[theirs]);
            let formulas = GrinweldFormulas { attacker, defender, constants, explanation };
            let mut turn =
                TurnCompiler { kernel: &mut kernel, formulas, actor, target, is_in_attempt };
            match &sides[mine].turn {
                Turn::Character { slots, doublehit } => {
                    round_end.extend(turn.character(slots, *doublehit))
                }
                &Turn::Monster { melee, spell, spell_share, speed } => {
                    turn.monster(melee, spell, spell_share, speed)
                }
            }
        }
        kernel.passes.extend(round_end.into_iter().map(RoundPass::EndOfRound));
        let can_hurt =
            |pass: &RoundPass| matches!(pass, RoundPass::Use(it, _) if it.can_land_a_blow());
        if !kernel.passes.iter().any(can_hurt) {
            kernel.layout.declare_stalemate();
        }
        kernel
    }
}

fn stat_columns(fighter: &GrinweldFighter, layout: &mut Layout) -> [Column; 2] {
    let strength = layout.add_column(fighter.strength as i32);
    if fighter.is_monster() {
        return [strength; 2];
    }
    [strength, layout.add_column(fighter.intellect as i32)]
}

impl OneShotKills {
    fn new(layout: &mut Layout, is_in_attempt: bool) -> Self {
        if !is_in_attempt {
            return Self::Counted(layout.add_counter());
        }
        let column = layout.add_column(0);
        layout.keep_result(column);
        Self::Marked(column)
    }
}

impl FighterColumns {
    /// The fighter's number in an [`Event`](crate::engine::Event).
    pub fn index(self) -> usize {
        self.health.side as usize
    }
}

impl Use {
    fn can_land_a_blow(&self) -> bool {
        self.odds.kind != SlotKind::Heal && self.odds.hit != Chance::NEVER
    }
}

struct TurnCompiler<'a> {
    kernel: &'a mut GrinweldKernel,
    formulas: GrinweldFormulas<'a>,
    actor: FighterColumns,
    target: FighterColumns,
    is_in_attempt: bool,
}

impl TurnCompiler<'_> {
    fn character(&mut self, slots: &[Slot], doublehit: f64) -> Option<EndOfRound> {
        let mut odds: Vec<Odds> = Vec::new();
        for (index, &slot) in slots.iter().enumerate() {
            if let Some(twin) = slots[..index].iter().position(|&earlier| earlier == slot) {
                odds.push(odds[twin]);
                continue;
            }
            let alike = (1..).zip(slots).filter(|&(_, &other)| other == slot);
            let numbers: Vec<_> = alike.map(|(number, _)| number.to_string()).collect();
            self.section(format_args!("{} (slot {})", slot.kind.name(), numbers.join(", ")));
            odds.push(self.formulas.odds(slot));
        }
        self.section(format_args!("each round"));
        let repeats = self.formulas.doublehit_chance(doublehit);
        let gems = self.end_of_round();

        self.kernel.passes.extend(gems.map(RoundPass::OpenTurn));
        for (repeat, happens) in [(false, Chance::ALWAYS), (true, repeats)] {
            for (index, &odds) in odds.iter().enumerate() {
                self.add_use(UseName::Slot { index, repeat }, happens, None, odds);
            }
        }
        self.kernel.passes.extend(gems.map(RoundPass::CloseTurn));
        gems
    }

    fn monster(&mut self, melee: Slot, spell: Slot, spell_share: f64, speed: f64) {
        let is_spell = Chance::new(spell_share);
        let mut forms = Vec::new();
        for (slot, name, ruled_out_by) in
            [(melee, "melee", Chance::ALWAYS), (spell, "spell", Chance::NEVER)]
        {
            if is_spell != ruled_out_by {
                self.section(format_args!("{name}"));
                forms.push(self.formulas.odds(slot));
            }
        }
        self.section(format_args!("each round"));
        if is_spell != Chance::NEVER {
            let formula = format_args!("spell_share; for each strike");
            self.formulas.chance("spell chance", spell_share, formula);
        }
        for (index, happens) in self.formulas.strike_chances(speed).into_iter().enumerate() {
            // The third part of an action's own key is 0 or 1.
            let key = Key::new(&[self.actor.index(), index, 2]);
            let form = (forms.len() > 1).then_some(FormRoll { key, spell: is_spell });
            for &odds in &forms {
                self.add_use(UseName::Strike { index }, happens, form, odds);
            }
        }
    }

    fn add_use(&mut self, name: UseName, happens: Chance, form: Option<FormRoll>, odds: Odds) {
        if happens == Chance::NEVER {
            return;
        }
        let Self { actor, target, .. } = *self;
        let key = match name {
            UseName::Slot { index, repeat } => Key::new(&[actor.index(), index, repeat.into()]),
            UseName::Strike { index } => Key::new(&[actor.index(), index, 0]),
        };
        let share =
            || amount::Share::new(self.formulas.constants.drain_lifesteal, target.health.full);
        let drain = (odds.kind == SlotKind::Drain).then(share);
        let mut used = Use {
            actor,
            target,
            name,
            key,
            happens: Some(happens).filter(|&it| it != Chance::ALWAYS),
            form,
            odds,
            drain,
            one_shot_kills: None,
            removed: None,
        };
        let GrinweldKernel { layout, one_shot_kills, passes, removed, .. } = &mut *self.kernel;
        if matches!(odds.kind, SlotKind::Heal | SlotKind::Drain) {
            layout.allow_healing(actor.health.side);
        }
        if used.can_land_a_blow() {
            let highest = |critical, ruled_out_by| {
                if odds.crit == ruled_out_by { 0 } else { odds.amount.bounds(critical)[1] as u32 }
            };
            let largest = highest(false, Chance::ALWAYS).max(highest(true, Chance::NEVER));
            layout.expect_blow(actor.health.side, largest);
            if self.formulas.defender.is_monster() && largest >= target.health.full.cast_unsigned()
            {
                let new = || OneShotKills::new(layout, self.is_in_attempt);
                used.one_shot_kills = Some(*one_shot_kills.get_or_insert_with(new));
            }
        }
        if drain.is_some() || used.one_shot_kills.is_some() {
            used.removed = Some(*removed.get_or_insert_with(|| layout.add_scratch(0)));
        }
        passes.push(RoundPass::Use(used, used.label()));
    }

    fn end_of_round(&mut self) -> Option<EndOfRound> {
        let gems = &self.formulas.attacker.gems;
        let effects = [
            ("bonus damage", Plain, gems.bonus_damage, "after a round with a landed blow"),
            ("lifesteal", Share, gems.lifesteal, "of the health that the slots removed"),
            ("steal", Plain, gems.steal, "after a round with a landed blow; moves the rolls"),
        ];
        let mut any = false;
        for (label, unit, value, when) in effects.into_iter().filter(|effect| effect.2 > 0.0) {
            self.formulas.explanation.step(label, unit, value, format_args!("{when}"));
            any = true;
        }
        if gems.lifesteal > 0.0 {
            self.kernel.layout.allow_healing(self.actor.health.side);
        }
        self.kernel.layout.expect_damage(self.actor.health.side, gems.bonus_damage as i32);
        any.then(|| EndOfRound {
            owner: self.actor,
            opponent: self.target,
            removed: self.kernel.layout.add_scratch(0),
            bonus_damage: gems.bonus_damage as i32,
            lifesteal: (gems.lifesteal > 0.0)
                .then(|| amount::Share::new(gems.lifesteal, self.target.health.full)),
            steal: gems.steal as u32,
        })
    }

    fn section(&mut self, subject: std::fmt::Arguments<'_>) {
        let GrinweldFormulas { attacker, explanation, .. } = &mut self.formulas;
        explanation.section(format_args!("{}: {subject}", attacker.name));
    }
}
