//! Grinweld: a character's slots against a monster's strikes, or against another character.

mod amount;
mod compile;
mod fields;
mod formulas;
mod pay_outs;
mod replay;
mod rewards;
mod round;
mod stats;
mod warnings;

use std::collections::HashMap;

use self::compile::GrinweldKernel;
use self::pay_outs::PayOuts;
use self::rewards::Loot;
use self::stats::{GrinweldConstants, GrinweldFighter};
use crate::engine::Simulation;
use crate::engine::contract::explanation::Explanation;
use crate::engine::contract::{
    Attempt, CompiledMatchup, ExplanationSection, Fields, Fighter, Game, GameMetric, InvalidValues,
    LineUp, OwnRest, Ratio, Record, Setup, TTK_SECONDS_MEAN, Timing, Total, Warning,
};

pub(super) struct Grinweld {
    fields: Fields,
}

impl Grinweld {
    pub fn new() -> Self {
        Self { fields: fields::fields() }
    }
}

impl Game for Grinweld {
    fn name(&self) -> &str {
        "grinweld"
    }

    fn fields(&self) -> &Fields {
        &self.fields
    }

    fn starter(&self) -> &str {
        include_str!("starter.toml")
    }

    fn check_constants(&self, constants: &Record) -> Result<(), InvalidValues> {
        let ranges = [
            ("melee damage", "damage.melee_"),
            ("spell damage", "damage.spell_"),
            ("heal", "heal."),
        ];
        for (range, prefix) in ranges {
            let (min_path, max_path) =
                (format!("{prefix}min_divisor"), format!("{prefix}max_divisor"));
            let (min, max) = (constants.number(&min_path), constants.number(&max_path));
            if min < max {
                return Err(InvalidValues {
                    problem: format!(
                        "the {range} range is upside down: it runs from stat / {min} to stat / {max}"
                    ),
                    remedy: format!(
                        "a larger divisor gives a smaller roll, so make `{min_path}` at least `{max_path}`"
                    ),
                    paths: vec![min_path, max_path],
                });
            }
        }
        Ok(())
    }

    fn warnings(&self, setup: &Setup<'_>, foe_states: &dyn Fn(&str) -> bool) -> Vec<Warning> {
        warnings::find(setup, foe_states)
    }

    fn metrics(&self, fighters: &[Fighter<'_>]) -> Vec<GameMetric> {
        rewards::metrics(fighters)
    }

    fn compile(&self, setup: &Setup<'_>) -> Box<dyn CompiledMatchup> {
        Box::new(GrinweldDuel::compile(setup, false))
    }

    fn timing(&self, setup: &Setup<'_>) -> Timing {
        let round_seconds = Some(setup.constants.number("round_seconds"));
        Timing { round_seconds, own_rest: OwnRest::Absent }
    }

    /// Only health is carried, so stolen stats go back.
    fn compile_line_ups(&self, attempt: &Attempt<'_>) -> Vec<Box<dyn CompiledMatchup>> {
        let items = rewards::items(attempt.line_ups.iter().map(|it| it.setup.foes[0]));
        let compile = |(index, line_up): (usize, &LineUp<'_>)| -> Box<dyn CompiledMatchup> {
            let mut duel = GrinweldDuel::compile(&line_up.setup, true);
            let (kernel, chance) = (&mut duel.kernel, duel.constants.mastery_gain_chance);
            kernel.pay_outs =
                duel.loot.as_ref().map(|loot| PayOuts::new(index, loot, chance, &items, kernel));
            Box::new(duel)
        };
        attempt.line_ups.iter().enumerate().map(compile).collect()
    }
}

struct GrinweldDuel {
    constants: GrinweldConstants,
    sides: [GrinweldFighter; 2],
    kernel: GrinweldKernel,
    loot: Option<Loot>,
}

impl GrinweldDuel {
    fn compile(setup: &Setup<'_>, is_in_attempt: bool) -> Self {
        let constants = GrinweldConstants::read(setup.constants);
        let sides = [&setup.heroes[0], &setup.foes[0]].map(GrinweldFighter::read);
        let explanation = &mut Explanation::disabled();
        let kernel = GrinweldKernel::compile(&sides, &constants, is_in_attempt, explanation);
        Self { constants, sides, kernel, loot: Loot::read(&setup.foes[0]) }
    }
}

impl CompiledMatchup for GrinweldDuel {
    fn simulation(&self) -> &dyn Simulation {
        &self.kernel
    }

    fn explain(&self) -> Vec<ExplanationSection> {
        Explanation::record(|explanation| {
            GrinweldKernel::compile(&self.sides, &self.constants, false, explanation);
            if let Some(pay_outs) = &self.kernel.pay_outs {
                pay_outs.explain(&self.sides[1].name, explanation);
            }
        })
    }

    fn metric(&self, name: &str) -> Option<Ratio> {
        if name == TTK_SECONDS_MEAN {
            return Some(super::seconds_to_win(self.constants.round_seconds));
        }
        match &self.kernel.pay_outs {
            Some(pay_outs) => pay_outs.per_hour(name),
            None => self.loot.as_ref()?.per_hour(name, &self.constants, self.kernel.one_shot_kills),
        }
    }

    fn most_added(&self, _: u32) -> HashMap<Total, f64> {
        self.kernel.pay_outs.iter().flat_map(PayOuts::most_added).collect()
    }
}
