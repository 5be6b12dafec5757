//! `fightlab weights`.

use std::slice;
use std::sync::atomic::{AtomicU64, Ordering};

use clap::Args;

use super::args::{PlayArgs, ScenarioArgs, count_within};
use super::html_file::HtmlArg;
use super::progress::with_progress;
use super::{CliError, Session, console};
use crate::commands::choose_metrics;
use crate::commands::weights::{Question, Study, Subject, Weights};
use crate::engine::Side;
use crate::report::text::counted;
use crate::report::weights::html::weights_html;
use crate::report::weights::{weights_text, write_weights};
use crate::scenario::{Owner, Scenario, ScenarioError, Settings, ValuePath};
use crate::stats::paired::{Difference, PairedFights};

const EXAMPLES: &str = "\
Examples:
  fightlab weights --hero knight --foe ogre
  fightlab weights --of foe --metric ttk_mean
  fightlab weights --of constants --mean
  fightlab weights --of 'heroes.knight.gems.*' --of heroes.knight.dex --per dex";

const MOST_POINTS: u64 = 1_000_000_000;

/// More tables than this are hard to take in.
const FEW_TABLES: usize = 6;

/// Show what one more point of each stat or constant is worth
///
/// Ranks the values by how much a point changes a metric, gives exchange rates between them, and says where a
/// step or a cap lies.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Weigh {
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

impl Weigh {
    pub fn execute(&self, session: &Session) -> Result<(), CliError> {
        let mut scenario = self.scenario.load()?;
        self.play.apply(&mut scenario);
        let metric =
            choose_metrics(&[&scenario], slice::from_ref(&self.metric), "--metric")?.remove(0);
        let subjects = self.subjects.iter().map(|text| subject(&scenario, text));
        let studies = Study::all(&scenario, &subjects.collect::<Result<Vec<_>, _>>()?, self.mean);
        if studies.is_empty() {
            return Err(CliError::Message(format!(
                "there is nothing to weigh: this game has no number for --of {}\nChoose `hero`, `foe` or a path.",
                self.subjects.join(" or ")
            )));
        }
        let parameters =
            || studies.iter().flat_map(|study| &study.parameters).map(|(parameter, _)| parameter);
        if let Some(unit) = self
            .unit
            .as_ref()
            .filter(|unit| !parameters().any(|parameter| parameter.is_called(unit)))
        {
            let names: indexmap::IndexSet<String> =
                parameters().map(|parameter| parameter.name()).collect();
            let error =
                ScenarioError::new(format!("--per names `{unit}`, which is not being weighed"));
            return Err(error.suggest(unit, names.iter().map(String::as_str)).into());
        }

        let page = self.page.open()?;
        let runner = self.play.runner(session)?;
        let Settings { seed, fights, precision, .. } = *scenario.settings();
        if precision.is_some() {
            console::warning(
                "`precision` has no part in weights, which play all their fights\nChoose how many with --fights.",
            );
        }
        let luck = PairedFights { runner: &runner, seed, fights };
        let question = Question {
            scenario: &scenario,
            luck,
            metric,
            stride: self.points,
            unit: self.unit.as_deref(),
        };
        let weighed = AtomicU64::new(0);
        let done = || weighed.load(Ordering::Relaxed);
        let all = with_progress(self.scenario.quiet, parameters().count() as u64, done, || {
            question.answer(&studies, &weighed)
        })?;

        let metric = &question.metric;
        page.write(|| weights_html(&scenario, metric, &all))?;
        match self.scenario.format.encoding() {
            None => console::print(weights_text(&scenario, metric, &all, console::width()))?,
            Some(encoding) => write_weights(&scenario, metric, &all, encoding, console::stdout())
                .map_err(CliError::Stdout)?,
        }
        self.advise(&all);
        Ok(())
    }

    fn advise(&self, all: &[Weights<'_>]) {
        let is_clear = |weights: &Weights<'_>| {
            weights.ranked.iter().any(|weight| weight.per_point.is_some_and(Difference::is_clear))
        };
        if all.iter().all(|weights| weights.value.is_none()) {
            console::warning(&format!(
                "{} is undefined here, as a time to kill is without a win\nChoose another with --metric.",
                self.metric
            ));
        } else if !all.iter().any(is_clear) {
            console::warning(&format!(
                "no point moves {} by more than noise\nFor a one-sided fight, try --metric rounds_mean or health_left_mean; otherwise more --fights or --points.",
                self.metric
            ));
        } else if let Some(unit) = &self.unit
            && let count @ 1.. = all.iter().filter(|weights| weights.unit.is_none()).count()
        {
            console::warning(&format!(
                "a point of {unit} does no more than noise in {}, so there it gives no exchange rates\nChoose another with --per, or measure over more --points.",
                counted(count as u64, "ranking")
            ));
        }
        if all.len() > FEW_TABLES
            && !self.mean
            && !self.scenario.quiet
            && self.scenario.format.encoding().is_none()
        {
            console::note(
                "\n--mean gives one ranking for each hero; --hero and --foe pick matchups.",
            );
        }
    }
}

fn subject(scenario: &Scenario, text: &str) -> Result<Subject, ScenarioError> {
    let path = match text {
        "hero" => return Ok(Subject::Side(Side::Hero)),
        "foe" => return Ok(Subject::Side(Side::Foe)),
        "constants" => return Ok(Subject::Constants),
        _ => ValuePath::of_flag("--of", text)?,
    };
    let parameters = scenario.parameters(&path).map_err(|error| {
        if text.contains('.') {
            error
        } else {
            error.help("--of takes `hero`, `foe`, `constants` or a path")
        }
    })?;
    if parameters[0].owner == Owner::Settings {
        return Err(path.span.error(format!("`{text}` is a setting, not a value of the game")));
    }
    if parameters.iter().all(|parameter| scenario.reach(parameter).is_empty()) {
        let error = path.span.error("this path reaches none of the matchups");
        return Err(error.help("name a fighter that takes part, or widen --hero and --foe"));
    }
    Ok(Subject::Parameters(parameters))
}
