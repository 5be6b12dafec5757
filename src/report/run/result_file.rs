//! The files of a run, and the options that choose among them.

use serde::{Deserialize, Serialize};

use crate::commands::run::{Plan, Request, View};
use crate::report::table::Encoding;
use crate::scenario::Scenario;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResultFile {
    Summary,
    Workbook,
    Members,
    Stages,
    Tiers,
    Actions,
    Fights,
    Ttk,
    DamagePerHit,
    DamagePerFight,
    HealthLeft,
    Report,
    Run,
    /// This is the only file of `run --shard`.
    Shard,
}

impl ResultFile {
    pub const ALL: [Self; 14] = [
        Self::Summary,
        Self::Workbook,
        Self::Members,
        Self::Stages,
        Self::Tiers,
        Self::Actions,
        Self::Fights,
        Self::Ttk,
        Self::DamagePerHit,
        Self::DamagePerFight,
        Self::HealthLeft,
        Self::Report,
        Self::Run,
        Self::Shard,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Summary => "summary.csv",
            Self::Workbook => "results.xlsx",
            Self::Members => "members.csv",
            Self::Stages => "stages.csv",
            Self::Tiers => "tiers.csv",
            Self::Actions => "actions.csv",
            Self::Fights => "fights.csv",
            Self::Ttk => "ttk.csv",
            Self::DamagePerHit => "damage_per_hit.csv",
            Self::DamagePerFight => "damage_per_fight.csv",
            Self::HealthLeft => "health_left.csv",
            Self::Report => "report.html",
            Self::Run => "run.json",
            Self::Shard => "shard.jsonl",
        }
    }

    /// Lists the columns after those that identify the matchup. The summary has these and the other metrics.
    pub(crate) fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Summary => &[
                "fights",
                "wins",
                "losses",
                "timeouts",
                "win_rate",
                "win_rate_low",
                "win_rate_high",
            ],
            Self::Members => &[
                "side",
                "position",
                "member",
                "survival_rate",
                "health_left_mean",
                "damage_dealt_mean",
                "damage_taken_mean",
                "healing_mean",
            ],
            Self::Stages => {
                &["stage", "foes", "reach_rate", "win_rate", "health_on_entry_mean", "rounds_mean"]
            }
            Self::Tiers => &[
                "unit",
                "tier",
                "rating",
                "rating_low",
                "rating_high",
                "score",
                "best_counter",
                "counter_score",
                "cycle",
            ],
            Self::Actions => &[
                "side", "actor", "action", "outcome", "fights", "uses", "hits", "crits", "damage",
                "healing", "kills",
            ],
            Self::Fights => {
                &["fight", "outcome", "rounds", "health_left", "hero_damage", "foe_damage"]
            }
            Self::Ttk => &["rounds", "wins", "losses", "draws", "timeouts"],
            Self::DamagePerHit | Self::DamagePerFight => {
                &["side", "bin_low", "bin_high", "count", "share", "density"]
            }
            Self::HealthLeft => &["bin_low", "bin_high", "count", "share", "density"],
            Self::Workbook | Self::Report | Self::Run | Self::Shard => &[],
        }
    }

    /// Lists the columns that every release has written.
    pub(crate) fn lasting_columns(self) -> impl Iterator<Item = &'static str> {
        let sides = ["hero", "foe"].into_iter().filter(move |_| self != Self::Tiers);
        sides.chain(self.columns().iter().copied().filter(|it| !["draws", "density"].contains(it)))
    }
}

/// All that decides a run's files, besides its scenario. A shard's first line stores it, so its form must not change.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct FileOptions {
    pub label: Option<String>,
    pub csv_dialect: Encoding,
    pub distributions: bool,
    pub report: bool,
    #[serde(rename = "xlsx")]
    pub workbook: bool,
    #[serde(skip)]
    pub per_fight: bool,
}

impl FileOptions {
    pub fn files(&self, plan: &Plan) -> Vec<ResultFile> {
        use ResultFile::*;
        let is_wanted = |file: &ResultFile| match file {
            Summary | Run => true,
            Actions | Ttk | DamagePerHit | DamagePerFight | HealthLeft => self.distributions,
            Workbook => self.workbook,
            Members => plan.has_parties,
            Stages => plan.has_attempts,
            Tiers => plan.has_round_robin(),
            Fights => self.per_fight,
            Report => self.report,
            Shard => false,
        };
        ResultFile::ALL.into_iter().filter(is_wanted).collect()
    }

    /// Asks for all that these files need.
    pub fn request(&self, scenario: Scenario) -> Request {
        // The report draws the distributions even when their files are left out, but not those of a sweep.
        let distributions = self.distributions || self.report && scenario.sweep().is_empty();
        let (per_fight, view) = (self.per_fight, View::default());
        Request { scenario, distributions, per_fight, judge_targets: self.report, view }
    }
}
