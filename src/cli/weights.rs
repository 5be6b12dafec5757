//! `fightlab weights`.

use clap::Args;

use super::args::{HtmlArg, PlayArgs, ScenarioArgs, count_within};
use super::progress::show_progress;
use super::{CliError, Session, console};
use crate::commands::weights::Request;
use crate::report::weights::{weights_html, weights_text, write_weights};

const EXAMPLES: &str = "\
Examples:
  fightlab weights --hero knight --foe ogre
  fightlab weights --of foe --metric ttk_mean
  fightlab weights --of constants --mean
  fightlab weights --of \"heroes.knight.gems.*\" --of heroes.knight.dex --per dex";

const MOST_POINTS: u64 = 1_000_000_000;

/// More tables than this are hard to take in.
const FEW_TABLES: usize = 6;

/// Show what one more point of each stat or constant is worth
///
/// Ranks the values by how much a point changes a metric, gives exchange rates between them, and says where a
/// step or a cap lies.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Weights {
    #[command(flatten)]
    scenario: ScenarioArgs,

    /// What to weigh: hero, foe, constants, or a path. May be repeated
    #[arg(long = "of", value_name = "WHAT", default_value = "hero")]
    subjects: Vec<String>,

    /// The metric that a point changes
    #[arg(long, value_name = "NAME", default_value = "win_rate")]
    metric: String,

    /// Give exchange rates in points of this stat or path [default: strength, or the first that fits]
    #[arg(long = "per", value_name = "NAME")]
    unit: Option<String>,

    /// Measure over this many points and divide: less noise, and steps averaged out
    #[arg(long, value_name = "N", default_value = "1")]
    #[arg(value_parser = count_within(1, MOST_POINTS), allow_negative_numbers = true)]
    points: u64,

    /// One ranking for each hero, of the mean over its matchups
    #[arg(long)]
    mean: bool,

    #[command(flatten)]
    play: PlayArgs,

    #[command(flatten)]
    page: HtmlArg,
}

impl Weights {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let (args, context) = (&self.scenario, self.play.context(session)?);
        let request = Request {
            scenario: args.overrides(Some(&self.play)).load(args.path()?, &context)?,
            subjects: self.subjects.clone(),
            metric: self.metric.clone(),
            unit: self.unit.clone(),
            points: self.points,
            by_hero: self.mean,
        };
        let plan = request.prepare(&context)?;
        let page = self.page.open()?;
        let outcome = show_progress(args.quiet, &context, || plan.execute(&context))?;
        if let Some(page) = page {
            page.write(weights_html(&outcome))?;
        }
        let encoding = args.format.encoding();
        match encoding {
            None => console::print(weights_text(&outcome, console::width())),
            Some(encoding) => {
                write_weights(&outcome, encoding, console::stdout()).map_err(CliError::Stdout)
            }
        }?;
        outcome.advice.iter().for_each(|advice| console::warning(advice));
        if outcome.rankings.len() > FEW_TABLES && !self.mean && !args.quiet && encoding.is_none() {
            console::note(
                "\n--mean gives one ranking for each hero; --hero and --foe pick matchups.",
            );
        }
        Ok(())
    }
}
