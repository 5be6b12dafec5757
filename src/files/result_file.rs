//! The files that a run writes, and how to know one again.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Enough for any header row.
const SNIFFED_BYTES: u64 = 1 << 20;

/// The keys with which run.json begins.
const RUN_KEYS: [&str; 6] = ["format", "version", "rules", "seed", "fights", "max_rounds"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ResultFile {
    Summary,
    Workbook,
    Fights,
    Ttk,
    DamagePerHit,
    DamagePerFight,
    HealthLeft,
    Report,
    Run,
    /// The only file of `run --shard`.
    Shard,
}

impl ResultFile {
    pub const ALL: [Self; 10] = [
        Self::Summary,
        Self::Workbook,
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

    /// The columns after those that identify the matchup. The summary has these and the other metrics.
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
            Self::Fights => {
                &["fight", "outcome", "rounds", "health_left", "hero_damage", "foe_damage"]
            }
            Self::Ttk => &["rounds", "wins", "losses", "timeouts"],
            Self::DamagePerHit | Self::DamagePerFight => {
                &["side", "bin_low", "bin_high", "count", "share"]
            }
            Self::HealthLeft => &["bin_low", "bin_high", "count", "share"],
            Self::Workbook | Self::Report | Self::Run | Self::Shard => &[],
        }
    }

    /// Whether the file at `path` begins as this one does. Each file must speak for itself, since a repository may
    /// hold a summary without its run.json.
    pub fn is_at(self, path: &Path) -> io::Result<bool> {
        if !path.symlink_metadata()?.is_file() {
            return Ok(false);
        }
        if self == Self::Workbook {
            return crate::report::run::workbook::is_at(path);
        }
        let mut start = Vec::new();
        File::open(path)?.take(SNIFFED_BYTES).read_to_end(&mut start)?;
        let start = String::from_utf8_lossy(&start);
        let start = start.trim_start_matches('\u{feff}');
        Ok(match self {
            Self::Report => crate::report::page::is_report(start),
            Self::Shard => start.starts_with(super::shard::OPENING),
            Self::Run => {
                let keys = start.split('"').filter(|word| RUN_KEYS.contains(word));
                start.starts_with('{') && keys.take(RUN_KEYS.len()).eq(RUN_KEYS)
            }
            // A spreadsheet may have saved it again in its own dialect.
            _ => [b',', b';'].into_iter().any(|delimiter| self.heads(start, delimiter)),
        })
    }

    fn heads(self, text: &str, delimiter: u8) -> bool {
        let mut reader =
            csv::ReaderBuilder::new().delimiter(delimiter).from_reader(text.as_bytes());
        let mut columns = ["hero", "foe"].iter().chain(self.columns());
        reader
            .headers()
            .is_ok_and(|header| columns.all(|&column| header.iter().any(|found| found == column)))
    }
}
