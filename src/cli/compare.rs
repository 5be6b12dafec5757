//! `fightlab compare`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::args::{PlayArgs, ScenarioArgs, read};
use super::html_file::HtmlArg;
use super::progress::with_progress;
use super::{CliError, Session, console};
use crate::commands::choose_metrics;
use crate::commands::compare::{Comparison, Version};
use crate::report::compare::{comparison_html, comparison_text, write_causes, write_moves};
use crate::report::number::grouped;
use crate::report::table::Encoding;
use crate::scenario::{Scenario, Settings};
use crate::stats::paired::PairedFights;

const EXAMPLES: &str = "\
Examples:
  fightlab compare --set 'heroes.knight.str*=1.01'
  fightlab compare results/fightlab/run.json fightlab.toml
  fightlab compare old.toml new.toml --metric ttk_mean --foe 'ogre*'
  fightlab compare old.toml new.toml --format csv > moves.csv";

/// Show what a change does: every metric before and after, with the same luck
///
/// --set changes the after side only. When several values differ, it also shows what each does alone.
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("path", |path| path.value_name("BEFORE").index(1)))]
pub(super) struct Compare {
    #[command(flatten)]
    before: ScenarioArgs,

    /// The scenario or run.json after the change [default: BEFORE]
    #[arg(index = 2, value_name = "AFTER", value_hint = ValueHint::FilePath)]
    after: Option<PathBuf>,

    /// Only these metrics; the first ranks the matchups [default: all, from win_rate]
    #[arg(long = "metric", value_name = "NAME", value_delimiter = ',')]
    metrics: Vec<String>,

    /// In CSV, JSON or Markdown: a row for each changed value, with what it does alone
    #[arg(long)]
    causes: bool,

    /// Skip what each changed value does alone, which takes one more run for each
    #[arg(long, conflicts_with = "causes")]
    no_causes: bool,

    #[command(flatten)]
    play: PlayArgs,

    #[command(flatten)]
    page: HtmlArg,
}

impl Compare {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let mut before = read(&self.before.path)?;
        let mut after = self.after.as_ref().map_or_else(|| Ok(before.clone()), Scenario::load)?;
        self.before.change(&mut after)?;
        let kept = [&mut before, &mut after].map(|scenario| {
            self.play.apply(scenario);
            self.before.narrow(scenario)
        });
        // A hero that came or went matches on one side only.
        if let [Err(_), Err(error)] = &kept {
            return Err(error.clone().into());
        }
        warnings(&before, &after).iter().for_each(|warning| console::warning(warning));

        let versions = [(&before, &kept[0]), (&after, &kept[1])].map(|(scenario, kept)| Version {
            scenario,
            matchups: if kept.is_ok() { scenario.matchups() } else { &[] },
        });
        let encoding = self.before.format.encoding();
        let has_room_for_causes =
            matches!(encoding, None | Some(Encoding::Markdown)) || self.page.html.is_some();
        let with_causes = self.causes || has_room_for_causes && !self.no_causes;
        let metrics = choose_metrics(&[&after, &before], &self.metrics, "--metric")?;
        let mut comparison = Comparison::new(versions, metrics, with_causes);

        let page = self.page.open()?;
        let runner = self.play.runner(session)?;
        let Settings { seed, fights, .. } = *before.settings();
        let total = comparison.variants().saturating_mul(fights);
        let done = || session.control.fights_played();
        with_progress(self.before.quiet, total, done, || {
            comparison.play(PairedFights { runner: &runner, seed, fights })
        })?;
        page.write(|| comparison_html(&comparison))?;
        self.print(&comparison)
    }

    fn print(&self, comparison: &Comparison<'_>) -> Result<(), CliError> {
        let Some(encoding) = self.before.format.encoding() else {
            return console::print(comparison_text(comparison, console::width()));
        };
        if !self.causes {
            write_moves(comparison, encoding, console::stdout()).map_err(CliError::Stdout)?;
            let has_causes = comparison.matchups.iter().any(|matchup| matchup.causes.is_some());
            if !(has_causes && matches!(encoding, Encoding::Markdown)) {
                return Ok(());
            }
            console::print("\n")?;
        }
        write_causes(comparison, encoding, console::stdout()).map_err(CliError::Stdout)
    }
}

fn warnings(before: &Scenario, after: &Scenario) -> indexmap::IndexSet<String> {
    let of_one = |scenario: &Scenario| {
        let precision = scenario.settings().precision.map(|_| {
            "`precision` has no part in a comparison, which plays all its fights\nChoose how many with --fights.".into()
        });
        scenario
            .warnings()
            .iter()
            .cloned()
            .chain(scenario.sweep_left_aside())
            .chain(precision)
            .collect::<Vec<_>>()
    };
    let mut warnings = indexmap::IndexSet::from_iter([before, after].into_iter().flat_map(of_one));
    let Settings { seed, fights, .. } = *before.settings();
    if (seed, fights) != (after.settings().seed, after.settings().fights) {
        warnings.insert(format!(
            "the two sides differ in `seed` or `fights`, but must have the same luck\nBoth play as BEFORE does: {} fights of seed {seed}. --fights and --seed choose others.",
            grouped(fights)
        ));
    }
    warnings
}
