//! Grinweld: a character's slots against a monster's strikes, or against another character.

mod amount;
mod compile;
mod fields;
mod formulas;
mod replay;
mod rewards;
mod round;
mod stats;
mod warnings;

use self::compile::GrinweldKernel;
use self::rewards::Loot;
use self::stats::{GrinweldConstants, GrinweldFighter};
use crate::engine::Simulation;
use crate::engine::contract::explanation::Explanation;
use crate::engine::contract::{
    CompiledMatchup, ExplanationSection, Fields, Fighter, Game, GameMetric, InvalidValues, Ratio,
    Record, Setup, TTK_SECONDS_MEAN, Warning,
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
        let constants = GrinweldConstants::read(setup.constants);
        let sides =
            [GrinweldFighter::read(&setup.heroes[0]), GrinweldFighter::read(&setup.foes[0])];
        let kernel = GrinweldKernel::compile(&sides, &constants, &mut Explanation::disabled());
        Box::new(GrinweldDuel { constants, sides, kernel, loot: Loot::read(&setup.foes[0]) })
    }
}

struct GrinweldDuel {
    constants: GrinweldConstants,
    sides: [GrinweldFighter; 2],
    kernel: GrinweldKernel,
    loot: Option<Loot>,
}

impl CompiledMatchup for GrinweldDuel {
    fn simulation(&self) -> &dyn Simulation {
        &self.kernel
    }

    fn explain(&self) -> Vec<ExplanationSection> {
        Explanation::record(|explanation| {
            GrinweldKernel::compile(&self.sides, &self.constants, explanation)
        })
    }

    fn metric(&self, name: &str) -> Option<Ratio> {
        if name == TTK_SECONDS_MEAN {
            return Some(super::seconds_to_win(self.constants.round_seconds));
        }
        self.loot.as_ref()?.per_hour(name, &self.constants, self.kernel.one_shot_kills)
    }
}
