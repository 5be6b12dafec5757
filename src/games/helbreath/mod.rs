//! Helbreath, as the Olympia server plays it: a character against a monster or another character, in real time.
//!
//! A blow's size depends on a few discrete things: the style of the swing, the run of hits, a crush, a monster's dice,
//! the piece of armour, a block. So `formulas` takes every combination through the game's truncating stages once for
//! each matchup, `compile` keeps the results in tables, and `round` only has to roll for the entry.

mod attack;
mod clock;
mod compile;
mod constants;
mod credit;
mod damage;
mod fields;
mod formulas;
mod recovery;
mod regeneration;
mod replay;
mod round;
mod stats;

use self::compile::HelbreathKernel;
use self::stats::{FighterView, HelbreathFighter};
use crate::engine::Simulation;
use crate::engine::contract::explanation::Explanation;
use crate::engine::contract::{
    Attempt, CompiledMatchup, ExplanationSection, Fields, Fighter, Game, GameMetric, InvalidValues,
    LineUp, Ratio, Record, Role, Setup, TTK_SECONDS_MEAN, Timing,
};

pub(super) struct Helbreath {
    fields: Fields,
}

impl Helbreath {
    pub fn new() -> Self {
        Self { fields: fields::fields() }
    }
}

impl Game for Helbreath {
    fn name(&self) -> &str {
        "helbreath"
    }

    fn fields(&self) -> &Fields {
        &self.fields
    }

    fn starter(&self) -> &str {
        include_str!("starter.toml")
    }

    fn check_constants(&self, constants: &Record) -> Result<(), InvalidValues> {
        constants::check(constants)
    }

    fn check_fighter(
        &self,
        fighter: &Fighter<'_>,
        constants: &Record,
    ) -> Result<(), InvalidValues> {
        let stats = FighterView::of(fighter, constants);
        let has_damage = stats.optional("weapon.damage").is_some();
        if fighter.role == Role::Monster || stats.skill() == "hand" || has_damage {
            return Ok(());
        }
        Err(InvalidValues {
            paths: vec!["weapon".into()],
            problem: format!("the `{}` weapon has no damage", stats.skill()),
            remedy: "add `damage`, the weapon's base damage; only `hand` needs none".into(),
        })
    }

    fn check_pair(&self, pair: [Fighter<'_>; 2], constants: &Record) -> Result<(), InvalidValues> {
        clock::check(pair.map(|fighter| FighterView::of(&fighter, constants)))
    }

    fn metrics(&self, _: &[Fighter<'_>]) -> Vec<GameMetric> {
        Vec::new()
    }

    fn compile(&self, setup: &Setup<'_>) -> Box<dyn CompiledMatchup> {
        Box::new(HelbreathDuel::compile(setup, false))
    }

    fn timing(&self, setup: &Setup<'_>) -> Timing {
        clock::timing(FighterView::of(&setup.heroes[0], setup.constants))
    }

    fn check_attempt(&self, attempt: &Attempt<'_>) -> Result<(), InvalidValues> {
        let setup = &attempt.line_ups[0].setup;
        clock::check_between(
            FighterView::of(&setup.heroes[0], setup.constants),
            &attempt.rules.between,
        )
    }

    fn compile_line_ups(&self, attempt: &Attempt<'_>) -> Vec<Box<dyn CompiledMatchup>> {
        let compile = |line_up: &LineUp<'_>| -> Box<dyn CompiledMatchup> {
            Box::new(HelbreathDuel::compile(&line_up.setup, true))
        };
        attempt.line_ups.iter().map(compile).collect()
    }
}

struct HelbreathDuel {
    constants: Record,
    sides: [HelbreathFighter; 2],
    kernel: HelbreathKernel,
}

impl HelbreathDuel {
    fn compile(setup: &Setup<'_>, is_in_attempt: bool) -> Self {
        let sides = [&setup.heroes[0], &setup.foes[0]].map(HelbreathFighter::read);
        let (constants, explanation) = (setup.constants.clone(), &mut Explanation::disabled());
        let kernel = HelbreathKernel::compile(&sides, &constants, is_in_attempt, explanation);
        Self { constants, sides, kernel }
    }
}

impl CompiledMatchup for HelbreathDuel {
    fn simulation(&self) -> &dyn Simulation {
        &self.kernel
    }

    fn explain(&self) -> Vec<ExplanationSection> {
        Explanation::record(|explanation| {
            HelbreathKernel::compile(&self.sides, &self.constants, false, explanation)
        })
    }

    fn metric(&self, name: &str) -> Option<Ratio> {
        // Only the hero's action can win a fight, and it comes at the very end of its round.
        (name == TTK_SECONDS_MEAN)
            .then(|| super::seconds_to_win(self.kernel.round_ms as f64 / 1000.0))
    }
}

#[cfg(test)]
mod tests;
