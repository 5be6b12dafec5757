//! Running a scenario from Rust.

use std::sync::Arc;

use crate::analysis::{Bin, Distribution, Metric, Played, play_all};
use crate::engine::{Interrupted, Runner, SimdLevel, Tally};
use crate::scenario::Scenario;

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

/// The machine cannot do what the [`RunOptions`] ask, or a fight ran into a fault of a rules file, such as a
/// division by zero.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
#[non_exhaustive]
pub struct RunError(Box<dyn std::error::Error + Send + Sync>);

/// What came of one matchup's fights.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchupResult {
    hero: String,
    foe: String,
    name: Option<Arc<str>>,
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

/// Plays every matchup of a scenario, and returns the results in the scenario's order.
///
/// # Errors
///
/// Fails before any fight if the machine cannot do what the options ask, and at the first fight in which a
/// rules file cannot be worked out.
pub fn run(scenario: &Scenario, options: &RunOptions) -> Result<Vec<MatchupResult>, RunError> {
    let runner = Runner::new(options.threads, options.simd, Arc::default())
        .map_err(|error| RunError(error.into()))?;
    let metrics = Metric::all(scenario);
    let metric_names: Arc<[String]> = metrics.iter().map(|metric| metric.name.clone()).collect();
    let digest = |played: Played<'_>| MatchupResult {
        hero: scenario.fighters()[played.pairing.hero].name.clone(),
        foe: scenario.foe_name(played.pairing),
        name: played.pairing.name.clone(),
        metric_names: Arc::clone(&metric_names),
        values: metrics.iter().map(|metric| metric.take(&played.tally, &*played.matchup)).collect(),
        tally: played.tally,
    };
    let mut results = Vec::with_capacity(scenario.pairings().len());
    play_all(scenario, &runner, digest, |result| {
        results.push(result);
        Ok(())
    })
    .map_err(|error: Interrupted| RunError(error.into()))?;
    Ok(results)
}
