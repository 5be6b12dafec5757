//! The metrics that can be held to a value: those that do not depend on how many fights were played.

use crate::engine::contract::{Game, Number, TTK_SECONDS_MEAN, Unit};
use crate::scenario::Fighters;
use crate::scenario::error::Result;
use crate::scenario::tree::{Node, Table};
use crate::scenario::wording::quoted;

/// A metric that a target or a tolerance may name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gauge {
    pub name: String,
    pub scale: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    /// From 0 to 1.
    Share,
    Mean,
    /// A whole round.
    Percentile,
}

pub(super) const COMMON: [(&str, Scale); 18] = [
    ("win_rate", Scale::Share),
    ("loss_rate", Scale::Share),
    ("timeout_rate", Scale::Share),
    ("ttk_mean", Scale::Mean),
    ("ttk_p05", Scale::Percentile),
    ("ttk_p50", Scale::Percentile),
    ("ttk_p95", Scale::Percentile),
    ("ttd_mean", Scale::Mean),
    ("rounds_mean", Scale::Mean),
    ("rounds_per_kill", Scale::Mean),
    (TTK_SECONDS_MEAN, Scale::Mean),
    ("health_left_mean", Scale::Share),
    ("hero_damage_per_round", Scale::Mean),
    ("foe_damage_per_round", Scale::Mean),
    ("hero_hit_rate", Scale::Share),
    ("foe_hit_rate", Scale::Share),
    ("hero_crit_rate", Scale::Share),
    ("foe_crit_rate", Scale::Share),
];

/// The summary's other columns, each with the gauge that says the same.
const OF_THE_SAMPLE: [(&str, &str); 7] = [
    ("fights", "win_rate"),
    ("wins", "win_rate"),
    ("losses", "loss_rate"),
    ("timeouts", "timeout_rate"),
    ("win_rate_low", "win_rate"),
    ("win_rate_high", "win_rate"),
    ("ttk_se", "ttk_mean"),
];

const LARGEST: f64 = 1e30;

impl Gauge {
    pub(super) fn all(fighters: &Fighters, game: &dyn Game) -> Vec<Self> {
        let fighters: Vec<_> = fighters.iter().map(|entry| entry.as_fighter()).collect();
        let own = game.metrics(&fighters).into_iter().map(|metric| Self {
            name: metric.name,
            scale: if metric.is_share { Scale::Share } else { Scale::Mean },
        });
        COMMON.iter().map(|&(name, scale)| Self { name: name.into(), scale }).chain(own).collect()
    }

    /// What a bound on it may be. Only a game's own metric can be negative.
    pub(super) fn values(&self) -> Number {
        let is_common = COMMON.iter().any(|(name, _)| *name == self.name);
        match self.scale {
            Scale::Mean if !is_common => Number::real(-LARGEST, LARGEST),
            _ => self.distances(),
        }
    }

    /// What a difference between two of its values may be.
    pub(super) fn distances(&self) -> Number {
        match self.scale {
            Scale::Share => Number::real(0.0, 1.0).unit(Unit::Share),
            Scale::Mean | Scale::Percentile => Number::real(0.0, LARGEST),
        }
    }
}

/// A table's members by name. TOML reads `drops_per_hour.gem = ...` as a table within a table, which
/// is undone here.
pub(super) fn named_in<'a>(table: &'a Table, gauges: &[Gauge]) -> Vec<(String, &'a Node)> {
    let mut members = Vec::new();
    for (key, node) in table {
        let prefix = format!("{key}.");
        let is_family = gauges.iter().any(|gauge| gauge.name.starts_with(&prefix));
        match node.as_table().filter(|inner| is_family && !inner.is_empty()) {
            Some(inner) => {
                members.extend(inner.iter().map(|(name, node)| (format!("{prefix}{name}"), node)));
            }
            None => members.push((key.clone(), node)),
        }
    }
    members
}

/// The gauge that a key names. `other_keys` may stand beside it, and are offered for a typo.
pub(super) fn find<'a>(
    name: &str,
    node: &Node,
    gauges: &'a [Gauge],
    other_keys: &[&str],
) -> Result<&'a Gauge> {
    if let Some(gauge) = gauges.iter().find(|gauge| gauge.name == name) {
        return Ok(gauge);
    }
    Err(match OF_THE_SAMPLE.iter().find(|(column, _)| *column == name) {
        Some((_, instead)) => node
            .key_place
            .error(format!("`{name}` depends on how many fights are played, which `check` decides"))
            .help(format!("use `{instead}`; `check` allows for its noise")),
        None => {
            let names = gauges.iter().map(|gauge| gauge.name.as_str());
            node.key_place
                .error(format!("unknown key or metric {}", quoted(name)))
                .suggest(name, names.chain(other_keys.iter().copied()))
        }
    })
}
