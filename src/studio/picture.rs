//! What the page shows: the report's own page and model, a matchup's detail, and a fight.

use maud::{PreEscaped, html};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::commands::preview::Preview;
use crate::commands::replay::{self, Sought};
use crate::commands::run::{self, Formatter, Inspection, MatchupSummary, Sink};
use crate::commands::{CommandError, Context};
use crate::engine::{FightOutcome, FightRecord, MAX_FIGHTS, Tally};
use crate::report::replay::FightSteps;
use crate::report::run::page::{ChartBins, Detail, Extras, PageData, shell};
use crate::scenario::Scenario;

/// They share one scope with the report's scripts.
const SCRIPTS: &str = concat!(
    "\"use strict\";\n",
    include_str!("page/link.js"),
    include_str!("page/sliders.js"),
    include_str!("page/dialogs.js"),
    include_str!("page/status.js"),
);

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Which {
    Number(u64),
    Win,
    Loss,
}

pub(super) fn page() -> String {
    let panel = Some(PreEscaped(include_str!("page/panel.html").into()));
    let extras = Extras { style: include_str!("page/studio.css"), script: SCRIPTS, panel };
    shell("Studio", &[], html! { noscript { "The studio needs scripts." } }, extras)
}

/// Gives the page's model as JSON, from the fights that the preview has played.
pub(super) fn model(
    shown: &Scenario,
    mut preview: &Preview,
    context: &Context,
) -> Result<String, CommandError> {
    let request = run::Request { judge_targets: true, ..run::Request::new(shown.clone()) };
    let plan = request.prepare(context)?;
    let (mut data, mut position, changes) = (PageData::new(&plan), 0, preview);
    let mut sink = Each(|summary, (values, _): Figures| {
        data.add(&summary, &values, &changes.changes(position).unwrap_or_default());
        position += 1;
    });
    let outcome = plan.execute(Some(&mut preview), &Unformatted, &mut sink, context)?;
    Ok(serde_json::to_string(&data.model(&outcome, None)).expect("its keys are text or numbers"))
}

/// Plays one matchup again, this time with its distributions and actions.
pub(super) fn detail(
    shown: Scenario,
    matchup: usize,
    context: &Context,
) -> Result<Value, CommandError> {
    let (scenario, mut played) = (only(shown, matchup)?, None);
    let inspection = Inspection::all(&scenario, &[0], &mut [], context)?.remove(0);
    let plan =
        run::Request { distributions: true, ..run::Request::new(scenario) }.prepare(context)?;
    let mut sink =
        Each(|summary, (_, tally): Figures| played = Some((summary, ChartBins::of(&tally))));
    plan.execute(None, &Unformatted, &mut sink, context)?;
    Ok(json!(Detail::new(&inspection, played.as_ref().map(|(summary, bins)| (summary, bins)))))
}

pub(super) fn fight(
    shown: Scenario,
    matchup: usize,
    which: Which,
    context: &Context,
) -> Result<Value, CommandError> {
    let (find, fight) = match which {
        Which::Number(number) => (None, number.min(MAX_FIGHTS - 1)),
        Which::Win => (Some(Sought::First(FightOutcome::Win)), 0),
        Which::Loss => (Some(Sought::First(FightOutcome::Loss)), 0),
    };
    let (scenario, filters) = (only(shown, matchup)?, Vec::new());
    let plan = replay::Request { scenario, filters, find, fight, count: 1 }.prepare(context)?;
    let mut steps = FightSteps::new(&plan.subject);
    match plan.execute(plan.find_fights(context)?, &mut steps, context) {
        // The sink fails only once it has enough.
        Ok(_) | Err(CommandError::Output(_)) => Ok(json!(steps)),
        Err(error) => Err(error),
    }
}

fn only(scenario: Scenario, matchup: usize) -> Result<Scenario, CommandError> {
    let gone = || CommandError::Message("the scenario no longer has that matchup".into());
    scenario.with_only_matchup(matchup).ok_or_else(gone)
}

/// A matchup's value of each metric, and its tally.
type Figures = (Vec<Option<f64>>, Tally);

struct Unformatted;

impl Formatter for Unformatted {
    type Matchup = Figures;
    type Fights = ();

    fn matchup(&self, _: &MatchupSummary, values: &[Option<f64>], tally: Tally) -> Figures {
        (values.into(), tally)
    }

    fn fights(&self, _: &MatchupSummary, _: &[FightRecord]) {}
}

/// Hands each matchup to a function.
struct Each<F>(F);

impl<F: FnMut(MatchupSummary, Figures) + Send> Sink<Unformatted> for Each<F> {
    fn matchup(&mut self, summary: MatchupSummary, figures: Figures) -> Result<(), CommandError> {
        (self.0)(summary, figures);
        Ok(())
    }
}
