//! The names that `[metrics]` can read, and those that it cannot take.

use indexmap::IndexSet;

use crate::metrics::Metric;
use crate::scenario::model::curves::check_name;
use crate::scenario::model::settings;
use crate::scenario::source::{Node, Result, ScenarioError, Span, quoted, wording};

/// These lead a row of the summary, as a swept setting does.
const KEY_COLUMNS: [&str; 5] = ["run", "hero", "foe", "matchup", "variant"];

pub(super) struct Vocabulary<'a> {
    pub metrics: Vec<Metric>,
    pub variables: Vec<&'a str>,
    pub target_keys: &'a [&'a str],
}

impl Vocabulary<'_> {
    /// `own` has the names of all the scenario's own metrics.
    pub fn check_free(&self, name: &str, node: &Node, own: &IndexSet<&str>) -> Result<()> {
        let is_metric =
            |name: &str| own.contains(name) || self.metrics.iter().any(|it| it.name == name);
        let is_or_leads = |metric: &Metric| metric.name.split('.').next() == Some(name);
        let taken_by = if self.metrics.iter().any(is_or_leads) {
            "a metric"
        } else if Metric::common(name).is_some_and(|metric| metric.needs_attempts()) {
            "a metric of fights in a row"
        } else if self.variables.contains(&name) {
            "a variable"
        } else if KEY_COLUMNS.contains(&name) || settings::is_setting(name) {
            "a column of the summary"
        } else if name.strip_suffix("_low").or(name.strip_suffix("_high")).is_some_and(is_metric) {
            "the column for an end of a metric's interval"
        } else if self.target_keys.contains(&name) {
            "a key of a target"
        } else {
            return check_name(name, node, "metric");
        };
        let error = node.key_span.error(format!("{} is already {taken_by}", quoted(name)));
        Err(error.help("give your metric another name"))
    }

    pub fn unknown(&self, name: &str, span: &Span, own: &IndexSet<&str>) -> ScenarioError {
        if let Some(remedy) = Metric::how_to_get(name) {
            return span.error(format!("this scenario has no `{name}`")).help(remedy);
        }
        let metrics =
            self.metrics.iter().filter(|it| it.is_targetable()).map(|it| it.name.as_str());
        let names = Vec::from_iter(metrics.chain(own.iter().chain(&self.variables).copied()));
        let error = span.error(format!("{} is no metric or variable", quoted(name)));
        let tags = format!("a tag is read as `hero.{name}` or `foe.{name}`");
        let tags = wording::nearest(name, &names).is_none().then_some(tags);
        error.help_if(tags).suggest(name, names)
    }
}
