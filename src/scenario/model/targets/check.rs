//! Targets resolved to the single numbers that they bound, and the words for those.

use std::sync::Arc;

use serde::Serialize;

use super::statistic::{Aggregate, Statistic};
use crate::metrics::{Metric, Scale};

/// One number that must lie in a band: a statistic of one metric over groups of matchups.
#[derive(Clone, Debug)]
pub(crate) struct TargetCheck {
    /// This is the target's name, or else a description of what it selects.
    pub target: Arc<str>,
    pub metric: Arc<Metric>,
    pub statistic: Statistic,
    /// A spread and a ratio have only a `max`.
    pub band: Band,
    pub groups: Vec<MatchupGroup>,
    /// It is `None` where the target makes no groups, so that each matchup stands alone.
    pub grouped_by: Option<Aggregate>,
    /// It reads `hero.level = 3`.
    pub within: Option<Arc<str>>,
}

/// A range of passing values, which includes both bounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Band {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// Matchups that have one value together.
#[derive(Clone, Debug)]
pub(crate) struct MatchupGroup {
    /// It reads `knight vs ogre`, or `hero.build = melee`.
    pub label: String,
    /// These are indices into the scenario's matchups. There is at least one.
    pub matchups: Vec<usize>,
}

/// Where a check's number comes from, if its subject does not say.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Evidence {
    /// The title of the matchup that is its group's lowest or highest.
    Matchup(String),
    /// The lowest group and the highest, each with its value.
    Extremes([(String, f64); 2]),
    /// The values before and after a step.
    Step([f64; 2]),
}

impl Band {
    /// Measures how far a value lies outside; it is negative inside, and infinite for an undefined value.
    pub fn excess(self, value: Option<f64>) -> f64 {
        let (min, max) = self.ends();
        value.map_or(f64::INFINITY, |value| (min - value).max(value - max))
    }

    /// A missing bound is given as infinite.
    pub fn ends(self) -> (f64, f64) {
        (self.min.unwrap_or(f64::NEG_INFINITY), self.max.unwrap_or(f64::INFINITY))
    }
}

impl TargetCheck {
    /// A matchup that stands alone is its own mean.
    pub fn aggregate(&self) -> Aggregate {
        self.grouped_by.unwrap_or(Aggregate::Mean)
    }

    pub fn scale(&self) -> Scale {
        self.statistic.scale(self.metric.scale)
    }

    /// Lists each matchup that it depends on once.
    pub fn matchups(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flat_map(|group| group.matchups.iter().copied())
    }

    /// Gives `None` if the check is about a group, or compares.
    pub fn only_matchup(&self) -> Option<usize> {
        let is_alone = self.grouped_by.is_none() && self.statistic == Statistic::Value;
        is_alone.then(|| self.groups[0].matchups[0])
    }

    /// Gives a figure for each matchup of each group, or `None` if any matchup lacks one.
    pub fn members<T>(&self, of: impl Fn(usize) -> Option<T>) -> Option<Vec<Vec<T>>> {
        let members = |group: &MatchupGroup| group.matchups.iter().map(|&it| of(it)).collect();
        self.groups.iter().map(members).collect()
    }

    pub fn group_values(&self, members: &[Vec<f64>]) -> Vec<f64> {
        members.iter().map(|values| self.aggregate().value(values.iter().copied())).collect()
    }

    /// Computes the judged number from each matchup's metric. It is `None` if any is undefined.
    pub fn value(&self, value_of: impl Fn(usize) -> Option<f64>) -> Option<f64> {
        self.statistic.value(&self.group_values(&self.members(value_of)?))
    }

    /// Names what is measured, as in `knight vs ogre`, `mean of hero.build = melee` or `spread within hero.level = 3`.
    pub fn subject(&self) -> String {
        let first = &self.groups[0].label;
        let subject = match (self.statistic, self.grouped_by) {
            (Statistic::Value, None) => return first.clone(),
            (Statistic::Value, Some(aggregate)) => format!("{} of {first}", aggregate.word()),
            (Statistic::Step, _) => {
                let next = &self.groups[1].label;
                let next = next.split_once(" = ").map_or(&**next, |(_, value)| value);
                format!("step from {first} to {next}")
            }
            (statistic, _) => statistic.key().unwrap_or_default().into(),
        };
        self.placed(subject)
    }

    /// Names it with its metric, as in `win_rate of knight vs ogre`, `lowest win_rate of hero = mage` or `win_rate spread`.
    pub fn title(&self) -> String {
        let (metric, first) = (&self.metric.name, &self.groups[0].label);
        match (self.statistic, self.grouped_by) {
            (Statistic::Value, None) => format!("{metric} of {first}"),
            (Statistic::Value, Some(by)) => {
                self.placed(format!("{} {metric} of {first}", by.word()))
            }
            _ => format!("{metric} {}", self.subject()),
        }
    }

    fn placed(&self, words: String) -> String {
        self.within.iter().fold(words, |words, within| format!("{words} within {within}"))
    }

    /// `title_of` names a matchup.
    pub fn evidence(
        &self,
        value_of: impl Fn(usize) -> Option<f64>,
        title_of: impl Fn(usize) -> String,
    ) -> Option<Evidence> {
        let members = self.members(value_of)?;
        let values = self.group_values(&members);
        let compared = self.statistic.compared(&values);
        Some(match self.statistic {
            Statistic::Value => {
                let member = self.aggregate().deciding(&members[0])?;
                Evidence::Matchup(title_of(self.groups[0].matchups[member]))
            }
            Statistic::Step => Evidence::Step(compared.map(|group| values[group])),
            Statistic::Spread | Statistic::Ratio => Evidence::Extremes(
                compared.map(|group| (self.groups[group].label.clone(), values[group])),
            ),
        })
    }
}
