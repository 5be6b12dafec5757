//! All that the page shows, in the form that its scripts take. `scripts/model.js` describes it for them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::data::PageData;
use super::detail::Detail;
use super::figures::{Dimension, MetricColumn};
use super::note::{Listing, Note, quoted};
use super::targets::{Target, targets, verdict};
use crate::commands::run::{Outcome, TierList};
use crate::metrics::Metric;
use crate::report::number::{grouped, percent, rounded};
use crate::report::page::shown;
use crate::report::run::labels::title;
use crate::report::text::counted;
use crate::scenario::TargetCheck;

const MOST_TARGETS: usize = 100;
const MOST_TIER_LISTS: usize = 12;
const MOST_UNITS: usize = 200;

/// These describe the sample rather than the matchup, but the page needs them for the win rate's interval.
const OF_THE_SAMPLE: [&str; 3] = ["fights", "win_rate_low", "win_rate_high"];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PageModel {
    pub title: String,
    pub facts: Vec<String>,
    pub verdict: Option<Note>,
    pub targets: Vec<Target>,
    pub findings: Vec<Note>,
    pub tiers: Vec<Listing>,
    /// Each row has the number of its matchup, by which examples and details know it.
    pub ids: Vec<usize>,
    /// The first two are the hero and the foe.
    pub dimensions: Vec<Dimension>,
    /// The chief ones come first.
    pub metrics: Vec<MetricColumn>,
    /// In a sweep, each row says whether its point meets every target.
    pub meets_targets: Vec<bool>,
    pub details: BTreeMap<usize, Detail>,
    pub left_out: Vec<String>,
}

impl PageData {
    /// Gives the model without any matchup's detail.
    pub fn model(&self, outcome: &Outcome, label: Option<&str>) -> PageModel {
        let (scenario, overview, rows) = (&self.scenario, &outcome.overview, &self.rows.kept[..]);
        let sweep = scenario.sweep();
        let mut facts =
            Vec::from_iter((!sweep.is_empty()).then(|| counted(overview.points as u64, "point")));
        facts.push(counted(overview.matchups as u64, "matchup"));
        facts.push(counted(overview.fights, "fight"));
        facts.push(format!("seed {}", scenario.settings().seed));

        let keys = self.key_columns.iter().map(|name| (name.as_str(), false));
        let dimensions = keys.chain(sweep.axes().map(|(path, _)| (path, true))).enumerate();
        let dimensions =
            dimensions.map(|(at, (name, swept))| Dimension::new(name, swept, at, rows));

        let mut targets = targets(scenario, &outcome.checks);
        let (verdict, mut left_out) = (verdict(&targets), self.left_out());
        if let more @ 1.. = targets.len().saturating_sub(MOST_TARGETS) {
            left_out.push(format!("It leaves out {}.", counted(more as u64, "more target")));
            targets.truncate(MOST_TARGETS);
        }
        let tiers = outcome.tiers.iter().filter(|list| list.swept.is_empty());
        let meets_targets = rows.iter().filter_map(|row| outcome.meets_targets.get(row.point));
        let kind = if sweep.is_empty() { "balance report" } else { "sweep" };
        PageModel {
            title: title(scenario, kind, label),
            facts,
            verdict,
            targets,
            findings: self.findings.word(scenario, outcome),
            tiers: tiers.take(MOST_TIER_LISTS).map(tier_listing).collect(),
            ids: rows.iter().map(|row| row.id).collect(),
            dimensions: dimensions.collect(),
            metrics: self.metric_columns(outcome),
            meets_targets: meets_targets.copied().collect(),
            details: BTreeMap::new(),
            left_out,
        }
    }

    fn metric_columns(&self, outcome: &Outcome) -> Vec<MetricColumn> {
        // A sweep's outcome has no checks, but its points have the scenario's own, unless their tags differ.
        let of_sweep = (!outcome.meets_targets.is_empty()).then(|| self.scenario.checks().ok());
        let checks = outcome.checks.iter().map(|result| &result.check);
        let checks: Vec<&TargetCheck> = checks.chain(of_sweep.iter().flatten().flatten()).collect();
        let is_wanted = |metric: &Metric| {
            OF_THE_SAMPLE.contains(&&*metric.name) || metric.is_targetable() && !self.has_only_chief
        };
        let others = (0..self.metrics.len()).filter(|at| !self.chief.contains(at));
        let all =
            self.chief.iter().copied().chain(others.filter(|&at| is_wanted(&self.metrics[at])));
        let column = |at: usize| {
            let is_chief = self.chief.contains(&at);
            MetricColumn::new((at, &self.metrics[at]), is_chief, &self.rows.kept, &checks)
        };
        let says_something = |column: &MetricColumn| {
            !column.bands.is_empty() || column.values.iter().any(Option::is_some)
        };
        all.map(column).filter(says_something).collect()
    }

    fn left_out(&self) -> Vec<String> {
        let [kept, all] = [self.rows.kept.len(), self.rows.seen].map(|count| grouped(count as u64));
        let thinned = format!(
            "To stay under 5 MB, it draws {kept} evenly spread matchups of the {all}. The findings and the targets rest on them all."
        );
        let notes = [
            (kept != all).then_some(thinned),
            self.has_only_chief.then(|| "It has only the chief metrics.".into()),
        ];
        notes.into_iter().flatten().collect()
    }
}

fn tier_listing(list: &TierList) -> Listing {
    let caption =
        list.name.as_ref().map_or("Tier list".into(), |it| format!("Tier list of {}", quoted(it)));
    let columns = ["tier", "unit", "scores", "rating", "best counter"];
    let mut listing = Listing::new(&caption, &columns, 2);
    listing.note = "A win scores 1 and a draw one half. Units that noise cannot tell from their best share a tier.".into();
    let name = |unit: usize| shown(&list.units[unit]);
    for rated in list.ratings.units.iter().take(MOST_UNITS) {
        let (counter, its_score) = rated.best_counter;
        let margin = rounded(rated.rating.margin(), 0, f64::ceil);
        listing.rows.push(vec![
            rated.tier.to_string(),
            name(rated.unit),
            percent(rated.score),
            format!("{:.0} ±{margin}", rated.rating.estimate),
            format!("{}, with {}", name(counter), percent(its_score)),
        ]);
        listing.bars.push(rated.score);
    }
    if list.units.len() > MOST_UNITS {
        listing.note += " The other units are in tiers.csv.";
    }
    listing
}
