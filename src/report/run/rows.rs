//! The rows that one matchup adds to each table of a run.

use crate::commands::run::options::RunOptions;
use crate::commands::run::plan::RunPlan;
use crate::commands::run::play::Played;
use crate::engine::{Endings, Tally};
use crate::files::result_file::ResultFile;
use crate::metrics::Metric;
use crate::report::shift::metric_cell;
use crate::report::table::{Cell, Encoding, Rows, Table};
use crate::scenario::{KeyColumns, Level, Matchup, Scenario};
use crate::stats::distribution::{Bin, Distribution};

/// The columns that say which matchup a row is about.
pub(crate) struct Key<'a> {
    scenario: &'a Scenario,
    label: Option<&'a str>,
    identity: KeyColumns,
}

impl<'a> Key<'a> {
    pub fn new(scenario: &'a Scenario, label: Option<&'a str>) -> Self {
        Self::of(scenario, scenario.identity(), label)
    }

    /// With columns that also fit the matchups of other scenarios.
    pub fn of(scenario: &'a Scenario, identity: KeyColumns, label: Option<&'a str>) -> Self {
        Self { scenario, label, identity }
    }

    /// A table of these columns and then the given ones.
    pub fn table(&self, encoding: Encoding, columns: &[&str]) -> Table {
        let identity = self.identity.columns().iter().map(String::as_str);
        Table::new(
            encoding,
            self.label.map(|_| "run").into_iter().chain(identity).chain(columns.iter().copied()),
        )
    }

    pub fn cells(&self, matchup: &Matchup) -> Vec<Cell<'a>> {
        self.cells_in(self.scenario, matchup)
    }

    pub fn cells_in(&self, scenario: &Scenario, matchup: &Matchup) -> Vec<Cell<'a>> {
        let identity = self.identity.cells(scenario, matchup).into_iter().map(Cell::from);
        self.label.map(Cell::text).into_iter().chain(identity).collect()
    }
}

/// The tables of one run.
pub(crate) struct Results<'a> {
    key: Key<'a>,
    metrics: &'a [Metric],
    pub(crate) files: Vec<(ResultFile, Table)>,
    /// The summary once more, for standard output.
    pub(crate) echo: Option<Table>,
}

impl<'a> Results<'a> {
    pub fn new(survey: &'a RunPlan<'a>, options: &'a RunOptions, echo: Option<Encoding>) -> Self {
        let RunPlan { scenario, identity, metrics, .. } = survey;
        let key = Key::of(scenario, identity.clone(), options.label.as_deref());
        let swept: Vec<_> = scenario.sweep().columns().collect();
        let table_of =
            |encoding, columns: &[&str]| key.table(encoding, &[&swept, columns].concat());
        let metric_names: Vec<_> = metrics.iter().map(|metric| metric.name.as_str()).collect();
        let table = |file: ResultFile| {
            let columns = if file == ResultFile::Summary { &metric_names } else { file.columns() };
            let mut table = table_of(options.csv, columns);
            table.keeps_cells = options.workbook && file != ResultFile::Fights;
            (file, table)
        };
        let files = options.files().into_iter().filter(|file| !file.columns().is_empty());
        let files = files.map(table).collect();
        let echo = echo.map(|encoding| table_of(encoding, &metric_names));
        Self { key, metrics, files, echo }
    }

    /// One matchup's rows for each file, and then for the echo.
    pub fn rows(&self, played: &Played<'_>) -> Vec<Rows<'_>> {
        use Distribution::*;
        let (mut key, tally) = (self.key.cells_in(played.scenario, played.matchup), &played.tally);
        key.extend(played.scenario.sweep().levels(played.point).into_iter().map(
            |level| match level {
                Level::Whole(whole) => Cell::Whole(whole),
                Level::Number(number) => Cell::Exact(number),
                Level::Text(text) => Cell::text(text),
            },
        ));
        let files = self.files.iter().map(|(file, table)| (*file, table));
        let mut all = Vec::new();
        for (file, table) in files.chain(self.echo.iter().map(|table| (ResultFile::Summary, table)))
        {
            let mut rows = table.rows(&key);
            match file {
                ResultFile::Summary => rows.push(&self.summary_cells(played)),
                ResultFile::Ttk => push_endings(&mut rows, tally),
                ResultFile::DamagePerHit => {
                    push_sides(&mut rows, tally, [HeroDamagePerHit, FoeDamagePerHit])
                }
                ResultFile::DamagePerFight => {
                    push_sides(&mut rows, tally, [HeroDamagePerFight, FoeDamagePerFight])
                }
                ResultFile::HealthLeft => push_bins(&mut rows, &[], &HealthLeft.bins(tally)),
                // The writer streams the fights itself, and the other files are not tables.
                _ => {}
            }
            all.push(rows);
        }
        all
    }

    fn summary_cells(&self, played: &Played<'_>) -> Vec<Cell<'static>> {
        let cell =
            |metric: &Metric| metric_cell(metric, metric.take(&played.tally, &*played.compiled));
        self.metrics.iter().map(cell).collect()
    }
}

fn push_endings(rows: &mut Rows<'_>, tally: &Tally) {
    let last_round = tally.endings.get(tally.max_rounds as usize - 1).copied().unwrap_or_default();
    let earlier = tally
        .by_round()
        .filter(|&(round, _)| round < tally.max_rounds)
        .map(|(round, ended)| (round, ended, 0));
    for (round, Endings { wins, losses }, timeouts) in
        earlier.chain([(tally.max_rounds, last_round, tally.timeouts)])
    {
        if wins + losses + timeouts > 0 {
            rows.push(&[round.into(), wins, losses, timeouts].map(Cell::Whole));
        }
    }
}

fn push_sides(rows: &mut Rows<'_>, tally: &Tally, distributions: [Distribution; 2]) {
    for (side, distribution) in ["hero", "foe"].into_iter().zip(distributions) {
        push_bins(rows, &[Cell::text(side)], &distribution.bins(tally));
    }
}

fn push_bins(rows: &mut Rows<'_>, leading: &[Cell<'_>], bins: &[Bin]) {
    let total: u64 = bins.iter().map(|bin| bin.count).sum();
    let mut cells = leading.to_vec();
    for bin in bins {
        cells.truncate(leading.len());
        cells.extend([bin.low, bin.high, bin.count].map(Cell::Whole));
        cells.push(Cell::Share(bin.count as f64 / total as f64));
        rows.push(&cells);
    }
}
