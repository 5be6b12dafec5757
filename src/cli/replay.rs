//! `fightlab replay`.

use clap::Args;

use super::args::{PlayArgs, ScenarioArgs, count_within, one_of};
use super::progress::show_progress;
use super::{CliError, Session, console};
use crate::commands::replay::{Request, Sought};
use crate::engine::{FightOutcome, MAX_FIGHTS};
use crate::report::replay::{EventRows, EventText, event_table};

const EXAMPLES: &str = "\
Examples:
  fightlab replay --hero knight --foe ogre --fight 17
  fightlab replay --hero knight --foe ogre --find loss
  fightlab replay --hero knight --foe ogre --count 100 --format csv > events.csv";

const KINDS: [(&str, Sought); 6] = [
    ("loss", Sought::First(FightOutcome::Loss)),
    ("win", Sought::First(FightOutcome::Win)),
    ("draw", Sought::First(FightOutcome::Draw)),
    ("timeout", Sought::First(FightOutcome::Timeout)),
    ("shortest", Sought::Shortest),
    ("longest", Sought::Longest),
];

/// Show one fight of a run, roll by roll
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Replay {
    #[command(flatten)]
    scenario: ScenarioArgs,

    /// The number of the fight, from 0
    #[arg(long, value_name = "N", default_value = "0", help_heading = "Which fight")]
    #[arg(value_parser = count_within(0, MAX_FIGHTS - 1), allow_negative_numbers = true)]
    fight: u64,

    /// The first fight of this kind among the run's fights
    #[arg(long, value_name = "KIND", conflicts_with_all = ["fight", "count"], help_heading = "Which fight")]
    #[arg(value_parser = one_of(KINDS))]
    find: Option<Sought>,

    /// Show this many fights in a row
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Which fight")]
    #[arg(value_parser = count_within(1, MAX_FIGHTS), allow_negative_numbers = true)]
    count: u64,

    #[command(flatten)]
    play: PlayArgs,
}

impl Replay {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let context = self.play.context(session)?;
        let overrides = self.scenario.overrides(Some(&self.play));
        let request = Request {
            scenario: overrides.load(self.scenario.path()?, &context)?,
            filters: overrides.filters,
            find: self.find,
            fight: self.fight,
            count: self.count,
        };
        let plan = request.prepare(&context)?;
        let fights = show_progress(self.scenario.quiet, &context, || plan.find_fights(&context))?;
        let (subject, out) = (&plan.subject, console::stdout());
        match self.scenario.format.encoding() {
            None => {
                plan.execute(fights, EventText::new(subject, out, console::width()), &context)?
            }
            Some(encoding) => {
                let table = event_table(subject, encoding);
                let rows = EventRows::start(subject, &table, out).map_err(CliError::Stdout)?;
                plan.execute(fights, rows, &context)?
            }
        };
        Ok(())
    }
}
