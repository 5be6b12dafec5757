//! Running a scenario from Rust.

use std::sync::Arc;

use crate::commands::run::{Formatter, MatchupSummary, Request, Sink};
use crate::commands::{CommandError, Context};
use crate::engine::{FightRecord, SimdLevel, Tally};
use crate::scenario::Scenario;
use crate::stats::distribution::{Bin, Distribution};

/// How to use the machine. No option changes a result; the fights and the seed belong to the [`Scenario`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    threads: Option<usize>,
    simd: SimdLevel,
}

impl RunOptions {
    /// Sets the number of worker threads. The default, which 0 also gives, is one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Sets the instruction set. The default is the best that the processor has.
    #[must_use]
    pub fn simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }
}

/// A point of the sweep is invalid, the machine cannot do what the [`RunOptions`] ask, or a fight ran into a fault
/// of a rules file, such as a division by zero.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
#[non_exhaustive]
pub struct RunError(Box<CommandError>);

/// What came of one matchup's fights.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchupResult {
    hero: String,
    foe: String,
    name: Option<Arc<str>>,
    swept: Vec<(String, String)>,
    metric_names: Arc<[String]>,
    values: Vec<Option<f64>>,
    tally: Tally,
}

impl MatchupResult {
    /// The hero's name.
    pub fn hero(&self) -> &str {
        &self.hero
    }

    /// The foe's name. A pack reads `wolf + wolf`.
    pub fn foe(&self) -> &str {
        &self.foe
    }

    /// The name of the `[[matchups]]` entry, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Each swept path and its value at this point, as in `summary.csv`; none without a `[sweep]`.
    pub fn swept(&self) -> impl Iterator<Item = (&str, &str)> {
        self.swept.iter().map(|(path, value)| (path.as_str(), value.as_str()))
    }

    /// One metric, by its column's name in `summary.csv`, such as `win_rate`.
    ///
    /// `None` for an unknown name, and for what is undefined, such as `ttk_mean` without a win.
    pub fn metric(&self, name: &str) -> Option<f64> {
        self.metrics().find(|&(candidate, _)| candidate == name)?.1
    }

    /// Every metric's name and value, in the order of `summary.csv`.
    pub fn metrics(&self) -> impl Iterator<Item = (&str, Option<f64>)> {
        self.metric_names.iter().map(String::as_str).zip(self.values.iter().copied())
    }

    /// The bins of a distribution that hold anything, lowest first.
    pub fn distribution(&self, distribution: Distribution) -> Vec<Bin> {
        distribution.bins(&self.tally)
    }
}

/// Plays every matchup of a scenario, at every point of its sweep, and returns the results in the scenario's order.
///
/// # Errors
///
/// Fails before any fight if a point is invalid or the machine cannot do what the options ask, and at the first
/// fight in which a rules file cannot be worked out.
pub fn run(scenario: &Scenario, options: &RunOptions) -> Result<Vec<MatchupResult>, RunError> {
    results(scenario, options).map_err(|error| RunError(error.into()))
}

fn results(scenario: &Scenario, options: &RunOptions) -> Result<Vec<MatchupResult>, CommandError> {
    let context = Context::new(options.threads, options.simd, Arc::default(), ())?;
    let request = Request { distributions: true, ..Request::new(scenario.clone()) };
    let plan = request.prepare(&context)?;
    let formatter = ResultFormatter {
        swept_columns: plan.request.scenario.sweep().columns().map(String::from).collect(),
        metric_names: plan.metrics.iter().map(|metric| metric.name.clone()).collect(),
    };
    let mut results = Vec::with_capacity(plan.matchups);
    plan.execute(None, &formatter, &mut results, &context)?;
    Ok(results)
}

struct ResultFormatter {
    swept_columns: Vec<String>,
    metric_names: Arc<[String]>,
}

impl Formatter for ResultFormatter {
    type Matchup = MatchupResult;
    type Fights = ();

    fn matchup(
        &self,
        summary: &MatchupSummary,
        values: &[Option<f64>],
        tally: Tally,
    ) -> MatchupResult {
        let swept = summary.swept.iter().map(ToString::to_string);
        MatchupResult {
            hero: summary.names.hero.clone(),
            foe: summary.names.foe.clone(),
            name: summary.matchup.name.clone(),
            swept: self.swept_columns.iter().cloned().zip(swept).collect(),
            metric_names: Arc::clone(&self.metric_names),
            values: values.into(),
            tally,
        }
    }

    fn fights(&self, _: &MatchupSummary, _: &[FightRecord]) {}
}

impl Sink<ResultFormatter> for Vec<MatchupResult> {
    fn matchup(&mut self, _: MatchupSummary, result: MatchupResult) -> Result<(), CommandError> {
        self.push(result);
        Ok(())
    }
}
