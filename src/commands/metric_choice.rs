//! The metrics that a request names.

use indexmap::{IndexMap, IndexSet};

use crate::metrics::Metric;
use crate::scenario::{Scenario, ScenarioError};

/// Finds the named metrics among those that any of the scenarios can be judged by. With no names, gives them all.
/// `option` is what an error calls the names.
pub(crate) fn choose_metrics(
    scenarios: &[&Scenario],
    names: &[String],
    option: &str,
) -> Result<Vec<Metric>, ScenarioError> {
    let all = scenarios.iter().flat_map(|scenario| scenario.targetable_metrics());
    let all: IndexMap<String, Metric> = all.map(|metric| (metric.name.clone(), metric)).collect();
    if names.is_empty() {
        return Ok(all.into_values().collect());
    }
    let unknown = |name: &String| {
        let error = ScenarioError::new(format!("{option} cannot be `{name}`"));
        match Metric::how_to_get(name) {
            Some(remedy) => error.help(remedy),
            None => error.suggest(name, all.keys().map(String::as_str)),
        }
    };
    let named = |name: &String| all.get(name).cloned().ok_or_else(|| unknown(name));
    IndexSet::<_>::from_iter(names).into_iter().map(named).collect()
}
