//! All that decides a run's files, besides its scenario.

use crate::files::result_file::ResultFile;
use crate::report::table::Encoding;
use crate::scenario::Scenario;

#[derive(Clone)]
pub(crate) struct RunOptions {
    pub label: Option<String>,
    /// The dialect.
    pub csv: Encoding,
    pub distributions: bool,
    pub report: bool,
    pub workbook: bool,
    pub per_fight: bool,
}

impl RunOptions {
    pub fn files(&self) -> Vec<ResultFile> {
        use ResultFile::*;
        let is_wanted = |file: &ResultFile| match file {
            Summary | Run => true,
            Ttk | DamagePerHit | DamagePerFight | HealthLeft => self.distributions,
            Workbook => self.workbook,
            Fights => self.per_fight,
            Report => self.report,
            Shard => false,
        };
        ResultFile::ALL.into_iter().filter(is_wanted).collect()
    }

    /// The report draws the distributions even when their files are left out, but not those of a sweep.
    pub fn needs_distributions(&self, scenario: &Scenario) -> bool {
        self.distributions || self.report && scenario.sweep().is_empty()
    }
}
