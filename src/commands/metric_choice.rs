//! The metrics that a request names, and those that are worth showing if it names none.

use indexmap::{IndexMap, IndexSet};

use crate::metrics::Metric;
use crate::scenario::{Scenario, ScenarioError};

/// No more are suggested, so that a summary stays small.
const MOST_SUGGESTED: usize = 20;

/// Finds the named metrics among those that any of the scenarios can be judged by. With no names, gives them all.
/// `option` is what an error calls the names.
pub(crate) fn choose_metrics(
    scenarios: &[&Scenario],
    names: &[String],
    option: &str,
) -> Result<Vec<Metric>, ScenarioError> {
    let all = scenarios.iter().flat_map(|scenario| scenario.targetable_metrics());
    let all: IndexMap<String, Metric> = all.map(|metric| (metric.name.clone(), metric)).collect();
    let all = Vec::from_iter(all.into_values());
    if names.is_empty() { Ok(all) } else { find_metrics(&all, names, option) }
}

pub(super) fn find_metrics(
    all: &[Metric],
    names: &[String],
    option: &str,
) -> Result<Vec<Metric>, ScenarioError> {
    let unknown = |name: &str| {
        let error = ScenarioError::new(format!("{option} cannot be `{name}`"));
        match (Metric::how_to_get(name), Metric::target_instead(name)) {
            (Some(remedy), _) => error.help(remedy),
            (_, Some(other)) => {
                error.help(format!("it describes only the fights that were played; use `{other}`"))
            }
            _ => error.suggest(name, all.iter().map(|metric| metric.name.as_str())),
        }
    };
    let named = |name: &str| {
        all.iter().find(|metric| metric.name == name).cloned().ok_or_else(|| unknown(name))
    };
    IndexSet::<_>::from_iter(names.iter().map(|name| name.trim())).into_iter().map(named).collect()
}

/// Gives the game's first rate per hour, such as XP.
fn leading_metric(scenario: &Scenario) -> Option<Metric> {
    let mut of_the_game = scenario.game().metrics(&[]).into_iter();
    of_the_game.find(|metric| metric.name.ends_with("_per_hour")).map(Metric::from)
}

/// Lists the game's leading metric, then those that targets name, and then the other ones of `[metrics]`. It leaves
/// out the win rate, which is always shown.
pub(super) fn suggested_metrics(all: &[Metric], scenario: &Scenario) -> Vec<Metric> {
    let leading = leading_metric(scenario).map(|metric| metric.name);
    let rank = |metric: &Metric| {
        let reasons = [
            Some(&metric.name) == leading.as_ref(),
            scenario.targets.names(metric),
            metric.is_own(),
        ];
        reasons.iter().position(|&holds| holds).filter(|_| metric.name != "win_rate")
    };
    let mut suggested = Vec::from_iter(all.iter().filter(|it| rank(it).is_some()).cloned());
    suggested.sort_by_key(rank);
    suggested.truncate(MOST_SUGGESTED);
    suggested
}
