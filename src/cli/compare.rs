//! `fightlab compare`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::args::{HtmlArg, PlayArgs, ScenarioArgs};
use super::output::open_outputs;
use super::progress::show_progress;
use super::{CliError, Session, console};
use crate::commands::compare::Request;
use crate::files::recognise::FileKind;
use crate::report::compare::{comparison_html, comparison_text, write_comparison};
use crate::report::review::comparison_markdown;
use crate::report::table::Encoding;
use crate::scenario::Scenario;

const EXAMPLES: &str = "\
Examples:
  fightlab compare --set \"heroes.knight.str*=1.01\"
  fightlab compare results/fightlab/run.json fightlab.toml
  fightlab compare old.toml new.toml --metric ttk_mean --foe \"ogre*\"
  fightlab compare old.toml new.toml --by hero.build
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

    /// Show the mean of each group of matchups with the same hero, foe, matchup, hero.TAG or foe.TAG
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', conflicts_with = "causes")]
    by: Vec<String>,

    /// In CSV, JSON or Markdown: a row for each changed value, with what it does alone
    #[arg(long)]
    causes: bool,

    /// Skip what each changed value does alone, which takes one more run for each
    #[arg(long, conflicts_with = "causes")]
    no_causes: bool,

    #[command(flatten)]
    play: PlayArgs,

    /// Write the changed inputs and the moves of each as Markdown, short enough for a pull request
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Reports")]
    markdown: Option<PathBuf>,

    #[command(flatten)]
    page: HtmlArg,
}

impl Compare {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let before = Scenario::load(self.before.path()?)?;
        let encoding = self.before.format.encoding();
        let has_room_for_causes = matches!(encoding, None | Some(Encoding::Markdown))
            && self.by.is_empty()
            || self.page.html.is_some();
        let request = Request {
            after: self.after.as_ref().map_or_else(|| Ok(before.clone()), Scenario::load)?,
            before,
            overrides: self.before.overrides(Some(&self.play)),
            metrics: self.metrics.clone(),
            by: self.by.clone(),
            with_causes: self.causes || has_room_for_causes && !self.no_causes,
            with_review: self.markdown.is_some(),
        };
        let context = self.play.context(session)?;
        let plan = request.prepare(&context)?;
        let [markdown, page] = open_outputs([
            (&self.markdown, FileKind::MarkdownReport),
            (&self.page.html, FileKind::Page),
        ])?;
        let outcome = show_progress(self.before.quiet, &context, || plan.execute(&context))?;
        if let Some((file, review)) = markdown.zip(outcome.review.as_ref()) {
            file.write(comparison_markdown(review, &outcome.warnings))?;
        }
        if let Some(page) = page {
            page.write(comparison_html(&outcome))?;
        }
        match encoding {
            None => console::print(comparison_text(&outcome, console::width())),
            Some(encoding) => write_comparison(&outcome, encoding, self.causes, console::stdout())
                .map_err(CliError::Stdout),
        }
    }
}
