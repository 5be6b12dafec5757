//! A matchup as a few clocks, each with what happens when it falls due. What cannot happen is left out, and so costs
//! nothing.

use super::attack::{AttackKind, Charges, Cost, MonsterStrike, SpellCast, WeaponSwing};
use super::clock::{Clock, INTERVALS};
use super::damage::{DamageTable, Defences};
use super::formulas::{HelbreathFormulas, HitThreshold, saturated};
use super::recovery::Recovery;
use super::regeneration::{Pool, Tick};
use super::stats::{HelbreathFighter, Style};
use crate::engine::contract::explanation::{CompactNumber, Explanation};
use crate::engine::contract::{Record, Unit};
use crate::engine::{Chance, Column, FightDice, Layout, Lookup, Side};

pub(super) struct HelbreathKernel {
    pub layout: Layout,
    pub dice: FightDice,
    pub blows: Column,
    pub amounts: Column,
    /// The hero's `attack_ms`.
    pub round_ms: u64,
    /// At equal times the earlier clock goes first: regeneration, then the hero, then the foe.
    pub clocks: Vec<Clock<(Side, ClockEvent)>>,
    /// In an attempt, this has the hero's regeneration in place of the clocks.
    pub recovery: Option<Recovery>,
}

pub(super) enum ClockEvent {
    Tick(Tick),
    /// Each fight makes exactly one of these attacks.
    Action(Vec<CompiledAttack>),
}

pub(super) struct CompiledAttack {
    pub kind: AttackKind,
    pub damage: DamageTable,
    /// No fight makes this attack before this action of the fighter's, from 1.
    pub first_action: u64,
}

impl HelbreathKernel {
    pub fn compile(
        sides: &[HelbreathFighter; 2],
        constants: &Record,
        is_in_attempt: bool,
        explanation: &mut Explanation,
    ) -> Self {
        let stats = sides.each_ref().map(|side| side.stats(constants));
        let full_health = stats.map(|attacker| {
            let explanation = &mut Explanation::disabled();
            HelbreathFormulas { attacker, defender: attacker, explanation }.max_health()
        });
        let mut layout = Layout::new(&full_health[..1], &full_health[1..]);
        let dice = FightDice::new(&mut layout);
        let [blows, amounts] = [0; 2].map(|start| layout.add_scratch(start));
        let mut clocks = Vec::new();
        let mut recovery = is_in_attempt.then(|| Recovery::new(&mut layout));
        let actions = Side::BOTH.map(|side| {
            let (attacker, defender) = (stats[side as usize], stats[side.other() as usize]);
            let mut compiler = FighterCompiler {
                formulas: HelbreathFormulas { attacker, defender, explanation },
                side,
                target_health: full_health[side.other() as usize],
                layout: &mut layout,
                ticks: &mut clocks,
                recovery: recovery.as_mut().filter(|_| side == Side::Hero),
            };
            let attacks = compiler.fighter();
            if is_in_attempt && side == Side::Foe {
                compiler.carry_wear(&attacks);
            }
            attacks.iter().for_each(|attack| layout.expect_blow(side, attack.damage.largest()));
            let period_ms = attacker.get("attack_ms") as u64;
            Clock { period_ms, what: (side, ClockEvent::Action(attacks)) }
        });
        let round_ms = actions[0].period_ms;
        clocks.extend(actions);
        Self { layout, dice, blows, amounts, round_ms, clocks, recovery }
    }
}

/// Compiles one fighter's attacks and regeneration.
struct FighterCompiler<'a> {
    formulas: HelbreathFormulas<'a>,
    side: Side,
    target_health: i32,
    layout: &'a mut Layout,
    ticks: &'a mut Vec<Clock<(Side, ClockEvent)>>,
    /// Only the hero of an attempt has this. It may come to the fight with its pools and its charges spent.
    recovery: Option<&'a mut Recovery>,
}

impl FighterCompiler<'_> {
    fn fighter(&mut self) -> Vec<CompiledAttack> {
        let me = self.formulas.attacker;
        self.formulas.section(format_args!("at the start"));
        self.show_period("acts every", me.get("attack_ms"));
        let health = self.formulas.max_health();
        if me.is_monster {
            return vec![self.strike()];
        }
        self.add_health_tick(health);
        let spell = self.mana();
        let dash = self.stamina();
        let (charges, crush) = (self.formulas.critical_charges(), self.formulas.crush_chance());
        let cast = spell.map(|(mana, _)| self.cast(mana, crush));
        let swing = match spell {
            Some((Cost { amount: 0, .. }, _)) => None,
            _ => Some(self.swing(saturated(charges), crush, dash, spell)),
        };
        // The swing comes first: it leaves mana as it is, so no fight makes both attacks.
        swing.into_iter().chain(cast).collect()
    }

    /// The target takes its wear into the next fight, even if these attacks never meet its armour.
    fn carry_wear(&mut self, attacks: &[CompiledAttack]) {
        let armour = attacks.iter().find_map(|attack| attack.damage.armour);
        let armour = armour
            .or_else(|| self.formulas.quietly(|it| Defences::compile(it, self.layout)).armour());
        if let Some(wear) = armour.and_then(|armour| armour.wear) {
            wear.pieces
                .into_iter()
                .chain([wear.shield])
                .flatten()
                .for_each(|it| self.layout.carry(it));
        }
    }

    fn add_health_tick(&mut self, full: i32) {
        let stored = self.formulas.attacker.get("recovery.stored");
        let first = (stored > 0.0).then(|| self.formulas.health_tick("first HP tick", stored));
        let amounts = self.formulas.health_tick("HP tick", 0.0);
        let column = self.layout.health(self.side as usize);
        self.layout.allow_healing(self.side);
        self.add_tick(Tick { pool: Pool::Health, column, full, amounts, first });
    }

    /// A spell's cost and the number of casts that full MP pays for. It is `None` if the fighter can never cast.
    fn mana(&mut self) -> Option<(Cost, u64)> {
        let cost = self.formulas.attacker.optional("spell.mana")?;
        let full = self.formulas.max_mana();
        let column = self.layout.add_column(full);
        let price = Cost { pool: column, amount: cost as i32 };
        if cost == 0.0 {
            return Some((price, u64::MAX));
        }
        let casts = full / price.amount;
        let formula = format_args!("floor({full} / {cost})");
        self.formulas.step("casts on full MP", casts.into(), formula);
        (casts > 0).then(|| {
            let amounts = self.formulas.mana_tick();
            self.add_tick(Tick { pool: Pool::Mana, column, full, amounts, first: None });
            (price, casts as u64)
        })
    }

    /// A dash's chance and cost, if there can be one.
    fn stamina(&mut self) -> Option<(Chance, Cost)> {
        let chance = Some(self.formulas.dash_chance()).filter(|&chance| chance != Chance::NEVER)?;
        let (full, amounts) = (self.formulas.max_stamina(), self.formulas.stamina_tick());
        let column = self.layout.add_column(full);
        self.add_tick(Tick { pool: Pool::Stamina, column, full, amounts, first: None });
        let amount = self.formulas.attacker.constant("dash.sp") as i32;
        Some((chance, Cost { pool: column, amount }))
    }

    fn add_tick(&mut self, tick: Tick) {
        let interval = INTERVALS[tick.pool as usize];
        let period_ms = self.formulas.attacker.constant(interval);
        self.show_period("comes every", period_ms);
        if let Some(recovery) = &mut self.recovery {
            return recovery.add(tick, period_ms as u64, self.layout);
        }
        let what = (self.side, ClockEvent::Tick(tick));
        self.ticks.push(Clock { period_ms: period_ms as u64, what });
    }

    fn show_period(&mut self, label: &str, period_ms: f64) {
        self.formulas.explanation.step(label, Unit::Seconds, period_ms / 1000.0, format_args!(""));
    }

    /// The target's defence ratio, and what it sets against a physical blow that lands.
    fn defences(&mut self) -> (f64, Defences) {
        let target = self.formulas.defender.name;
        self.formulas.section(format_args!("against {target}'s defences"));
        (self.formulas.defence_ratio(), Defences::compile(&mut self.formulas, self.layout))
    }

    fn strike(&mut self) -> CompiledAttack {
        let (defence, defences) = self.defences();
        let formulas = &mut self.formulas;
        formulas.section(format_args!("strike"));
        let hit = formulas.physical_threshold(Style::Normal, defence).into();
        let dice = formulas.attacker.monster_dice();
        let (lowest, highest) = (dice.lowest(), dice.highest());
        let middle = lowest.midpoint(highest) as f64;
        if lowest == highest {
            formulas.step("damage", middle, format_args!(""));
        } else {
            let formula = format_args!("of {dice}, {lowest} to {highest}");
            formulas.step("a middling roll", middle, formula);
        }
        let shown = formulas.strike_damage(middle);
        defences.show(formulas, shown);
        let incoming = formulas
            .quietly(|it| (lowest..=highest).map(|roll| it.strike_damage(roll as f64)).collect());
        let kind =
            AttackKind::Strike(MonsterStrike { hit, dice, excess: Lookup::new(dice.excess()) });
        let damage = DamageTable::new(incoming, &defences, self.target_health);
        CompiledAttack { kind, damage, first_action: 1 }
    }

    fn cast(&mut self, mana: Cost, crush: Chance) -> CompiledAttack {
        let formulas = &mut self.formulas;
        formulas.section(format_args!("spell, to hit"));
        let hit = formulas.spell_threshold().into();
        formulas.section(format_args!("spell, damage"));
        let damage = formulas.spell_damage();
        let mut sizes = vec![formulas.spell_after_defences(damage); 2];
        if crush != Chance::NEVER {
            let crushed = formulas.crushed_spell(damage);
            sizes[1] = formulas.spell_after_defences(crushed);
        }
        let damage = DamageTable::new(sizes, &Defences::None, self.target_health);
        let kind = AttackKind::Cast(SpellCast { hit, crush, mana });
        CompiledAttack { kind, damage, first_action: 1 }
    }

    fn swing(
        &mut self,
        charges: i32,
        crush: Chance,
        dash: Option<(Chance, Cost)>,
        spell: Option<(Cost, u64)>,
    ) -> CompiledAttack {
        let (defence, defences) = self.defences();
        let (mut thresholds, mut incoming) = ([HitThreshold::default(); 3], Vec::new());
        for (style, happens) in Style::ALL.into_iter().zip([true, charges > 0, dash.is_some()]) {
            if !happens {
                incoming.extend([0.0; 8]);
                continue;
            }
            self.formulas.section(format_args!("{}, to hit", style.name()));
            thresholds[style as usize] = self.formulas.physical_threshold(style, defence);
            self.formulas.section(format_args!("{}, damage", style.name()));
            incoming.extend(self.swing_rows(style, crush, &defences).as_flattened());
        }
        let swing = WeaponSwing {
            hits: thresholds.map(Into::into),
            crush,
            run: self.layout.add_column(0),
            charges: self.charges(charges, spell.is_some()),
            dash,
            spell: spell.map(|(cost, _)| cost),
        };
        CompiledAttack {
            kind: AttackKind::Swing(swing),
            damage: DamageTable::new(incoming, &defences, self.target_health),
            first_action: spell
                .filter(|_| self.recovery.is_none())
                .map_or(1, |(_, casts)| casts + 1),
        }
    }

    fn charges(&mut self, charges: i32, casts: bool) -> Charges {
        let is_carried = self.recovery.is_some() && charges > 0;
        if !casts && !is_carried {
            return Charges::First(charges as u64);
        }
        let column = self.layout.add_column(charges);
        if is_carried {
            self.layout.carry(column);
        }
        Charges::Left { column, spent_by: if casts { u64::MAX } else { charges as u64 } }
    }

    /// One style's damage at the absorption stage: without and with a crush, for each hit of a run.
    fn swing_rows(&mut self, style: Style, crush: Chance, defences: &Defences) -> [[f64; 4]; 2] {
        let formulas = &mut self.formulas;
        let damage = formulas.damage_before_roll(style);
        let (bonuses, mut multipliers) = (formulas.consecutive_bonuses(), formulas.multipliers());
        if crush == Chance::NEVER {
            multipliers[1] = multipliers[0];
        }
        let first = formulas.damage_after_hit(damage, bonuses[0], multipliers[0]);
        let rows = multipliers.map(|multiplier| {
            bonuses
                .map(|bonus| formulas.quietly(|it| it.damage_after_hit(damage, bonus, multiplier)))
        });
        let [[_, b, c, d], [crushed, e, f, g]] = rows;
        formulas.step("first hit", first, format_args!("then {b}, {c} and {d} in a row"));
        if crush != Chance::NEVER {
            let multiplier = CompactNumber(multipliers[1]);
            let formula = format_args!("at a multiplier of {multiplier}; then {e}, {f} and {g}");
            formulas.step("on a crush", crushed, formula);
        }
        defences.show(formulas, first);
        rows
    }
}
