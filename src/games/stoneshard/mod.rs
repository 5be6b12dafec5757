//! Stoneshard: a hero against one enemy or a pack, turn by turn.
//!
//! `formulas` holds all the arithmetic, in scalar code. `turn`, `attack` and `blow` write a matchup's
//! round as a tree of `steps`, which `round` and `passes` play over vectors.

mod attack;
mod blow;
mod checks;
mod compile;
mod condition;
mod constants;
mod credit;
mod explanation;
mod fields;
mod fighters;
mod formulas;
mod lane_value;
mod passes;
mod recovery;
mod replay;
mod round;
mod skills;
mod state;
mod stats;
mod steps;
mod tabulated;
mod terms;
mod turn;

use self::compile::StoneshardKernel;
use self::constants::StoneshardConstants;
use self::fighters::MatchupFighters;
use self::stats::StoneshardFighter;
use crate::engine::contract::explanation::Explanation;
use crate::engine::contract::{
    Attempt, CompiledMatchup, ExplanationSection, Fields, Fighter, Game, GameMetric, InvalidValues,
    LineUp, Ratio, Record, Setup, TTK_SECONDS_MEAN, Timing, Total, Warning,
};
use crate::engine::{Side, Simulation};

const PAIN: &str = "pain_mean";
const REST_TURNS: &str = "rest_turns_mean";
const ENERGY_REST_TURNS: &str = "energy_rest_turns_mean";

pub(super) struct Stoneshard {
    fields: Fields,
}

impl Stoneshard {
    pub fn new() -> Self {
        Self { fields: fields::fields() }
    }
}

impl Game for Stoneshard {
    fn name(&self) -> &str {
        "stoneshard"
    }

    fn fields(&self) -> &Fields {
        &self.fields
    }

    fn starter(&self) -> &str {
        include_str!("starter.toml")
    }

    fn check_fighter(
        &self,
        fighter: &Fighter<'_>,
        constants: &Record,
    ) -> Result<(), InvalidValues> {
        checks::check(&StoneshardFighter::read(fighter, constants), fighter.values)
    }

    fn warnings(&self, setup: &Setup<'_>, _: &dyn Fn(&str) -> bool) -> Vec<Warning> {
        Vec::from_iter(checks::idle_block_recovery(setup.constants))
    }

    fn metrics(&self, _: &[Fighter<'_>]) -> Vec<GameMetric> {
        [PAIN, REST_TURNS, ENERGY_REST_TURNS]
            .map(|name| GameMetric { name: name.into(), is_share: false })
            .into()
    }

    fn compile(&self, setup: &Setup<'_>) -> Box<dyn CompiledMatchup> {
        Box::new(StoneshardKernel::compile(MatchupFighters::read(setup, false)))
    }

    fn timing(&self, setup: &Setup<'_>) -> Timing {
        let hero = StoneshardFighter::read(&setup.heroes[0], setup.constants);
        recovery::timing(&hero, &StoneshardConstants::read(setup.constants))
    }

    fn compile_line_ups(&self, attempt: &Attempt<'_>) -> Vec<Box<dyn CompiledMatchup>> {
        let compile = |line_up: &LineUp<'_>| -> Box<dyn CompiledMatchup> {
            Box::new(StoneshardKernel::compile(MatchupFighters::read(&line_up.setup, true)))
        };
        attempt.line_ups.iter().map(compile).collect()
    }
}

impl CompiledMatchup for StoneshardKernel {
    fn simulation(&self) -> &dyn Simulation {
        self
    }

    fn explain(&self) -> Vec<ExplanationSection> {
        Explanation::record(|explanation| {
            explanation::explain(&self.fighters, &self.states, explanation);
            if let Some(recovery) = &self.recovery {
                recovery.explain(&self.fighters.all[0].name, explanation);
            }
        })
    }

    fn metric(&self, name: &str) -> Option<Ratio> {
        let won_fights = if self.fighters.is_in_attempt { Total::Kills } else { Total::Wins };
        let (term, denominator) = match name {
            TTK_SECONDS_MEAN => {
                return self.fighters.constants.round_seconds.map(super::seconds_to_win);
            }
            PAIN => ((self.fighters.all[0].pain_share(), Total::Damage(Side::Foe)), Total::Fights),
            REST_TURNS => ((1.0, Total::Counter(self.rest_turns?)), won_fights),
            ENERGY_REST_TURNS => {
                self.fighters.all[0].energy_rest(&self.fighters.constants)?;
                let turns = self.energy_rest_turns.map(|turns| (1.0, Total::Counter(turns)));
                // A hero who spends no energy rests for no turns.
                (turns.unwrap_or((0.0, won_fights)), won_fights)
            }
            _ => return None,
        };
        Some(Ratio { numerator: vec![term], denominator })
    }
}
