//! The rows that one matchup adds to each table of a run.

use super::columns::swept_cells;
use super::page::ChartBins;
use super::result_file::{FileOptions, ResultFile};
use super::tiers::tier_rows;
use crate::commands::run::{
    ActionSummary, AttemptSummary, Formatter, MatchupSummary, MemberSummary, Plan, TierList,
};
use crate::commands::wording::{outcome_name, side_key};
use crate::engine::{Endings, FightRecord, Side, Tally};
use crate::metrics::Metric;
use crate::report::shift::metric_cell;
use crate::report::table::{Cell, Encoding, Rows, Table, key_cells};
use crate::stats::distribution::{Bin, Distribution};

pub(crate) struct RunTables {
    /// These are the files that get rows for each matchup, the summary first.
    pub files: Vec<(ResultFile, Table)>,
    /// This is the summary once more, for standard output.
    pub echo: Option<Table>,
    /// These are the positions of the metrics that it has.
    echoed: Vec<usize>,
    pub fights: Table,
    label: Option<String>,
    metrics: Vec<Metric>,
    has_charts: bool,
}

pub(crate) struct FormattedMatchup<'a> {
    /// It has the rows for each of the `files`, and then those for the `echo`.
    pub rows: Vec<Rows<'a>>,
    /// These two are for the page.
    pub values: Vec<Option<f64>>,
    pub bins: ChartBins,
}

impl RunTables {
    pub fn new(plan: &Plan, options: &FileOptions, echo: Option<Encoding>) -> Self {
        let sweep = plan.request.scenario.sweep();
        let all = Vec::from_iter(0..plan.metrics.len());
        let echoed = if plan.chosen.are_named { &plan.chosen.positions } else { &all };
        let table = |encoding, file: ResultFile, metrics: &[usize]| {
            let mut columns = Vec::from_iter(options.label.as_ref().map(|_| "run"));
            let keys = plan.key_columns.columns().iter().map(String::as_str);
            columns.extend(keys.filter(|&key| file != ResultFile::Tiers || key == "matchup"));
            columns.extend(sweep.columns());
            let metrics = metrics.iter().map(|&at| &*plan.metrics[at].name);
            match file {
                ResultFile::Summary => columns.extend(metrics),
                _ => columns.extend(file.columns()),
            }
            Table::new(encoding, columns)
        };
        let mut files = Vec::new();
        for file in options.files(plan) {
            if file != ResultFile::Fights && !file.columns().is_empty() {
                let mut table = table(options.csv_dialect, file, &all);
                table.keeps_cells = options.workbook;
                files.push((file, table));
            }
        }
        Self {
            files,
            // Groups take the summary's place.
            echo: (echo.filter(|_| plan.grouping.is_none()))
                .map(|encoding| table(encoding, ResultFile::Summary, echoed)),
            echoed: echoed.clone(),
            fights: table(options.csv_dialect, ResultFile::Fights, &[]),
            label: options.label.clone(),
            metrics: plan.metrics.clone(),
            has_charts: options.report && sweep.is_empty(),
        }
    }

    /// Gives the rows of tiers.csv, which wait for the whole run.
    pub fn tier_rows(&self, lists: &[TierList]) -> Option<Rows<'_>> {
        let (_, table) = self.files.iter().find(|(file, _)| *file == ResultFile::Tiers)?;
        let has_names = table.columns.iter().any(|column| column == "matchup");
        Some(tier_rows(table, lists, self.label.as_deref(), has_names))
    }

    fn leading_cells<'a>(&'a self, summary: &'a MatchupSummary) -> Vec<Cell<'a>> {
        let swept = swept_cells(&summary.swept);
        self.label.iter().map(Cell::text).chain(key_cells(&summary.names)).chain(swept).collect()
    }
}

impl<'a> Formatter for &'a RunTables {
    type Matchup = FormattedMatchup<'a>;
    type Fights = Rows<'a>;

    fn matchup(
        &self,
        summary: &MatchupSummary,
        values: &[Option<f64>],
        tally: Tally,
    ) -> Self::Matchup {
        use Distribution::*;
        const PER_HIT: [Distribution; 2] = [HeroDamagePerHit, FoeDamagePerHit];
        const PER_FIGHT: [Distribution; 2] = [HeroDamagePerFight, FoeDamagePerFight];
        let (leading, tally) = (self.leading_cells(summary), &tally);
        let metrics = self.metrics.iter().zip(values);
        let metrics = Vec::from_iter(metrics.map(|(metric, &value)| metric_cell(metric, value)));
        let echo = self.echo.iter().map(|table| {
            let mut rows = table.rows(&leading);
            rows.push(&Vec::from_iter(self.echoed.iter().map(|&at| metrics[at].clone())));
            rows
        });
        let rows = self.files.iter().map(|(file, table)| {
            let mut rows = table.rows(if *file == ResultFile::Tiers { &[] } else { &leading });
            match file {
                ResultFile::Tiers => {}
                ResultFile::Members => push_members(&mut rows, &summary.members),
                ResultFile::Stages => push_stages(&mut rows, summary.attempt.as_deref()),
                ResultFile::Actions => push_actions(&mut rows, &summary.actions),
                ResultFile::Ttk => push_endings(&mut rows, tally),
                ResultFile::DamagePerHit => push_sides(&mut rows, tally, PER_HIT),
                ResultFile::DamagePerFight => push_sides(&mut rows, tally, PER_FIGHT),
                ResultFile::HealthLeft => push_bins(&mut rows, &[], &HealthLeft.bins(tally)),
                _ => rows.push(&metrics),
            }
            rows
        });
        let bins = if self.has_charts { ChartBins::of(tally) } else { ChartBins::default() };
        FormattedMatchup { rows: rows.chain(echo).collect(), values: values.into(), bins }
    }

    fn fights(&self, summary: &MatchupSummary, records: &[FightRecord]) -> Rows<'a> {
        let mut rows = self.fights.rows(&self.leading_cells(summary));
        for record in records {
            rows.push(&[
                Cell::Whole(record.fight),
                Cell::text(outcome_name(record.outcome)),
                Cell::Whole(record.rounds),
                Cell::Whole(record.hero_health),
                Cell::Whole(record.damage[0]),
                Cell::Whole(record.damage[1]),
            ]);
        }
        rows
    }
}

fn push_members(rows: &mut Rows<'_>, members: &[MemberSummary]) {
    let share = |figure: Option<f64>| figure.map_or(Cell::Empty, Cell::Share);
    let mean = |figure: Option<f64>| figure.map_or(Cell::Empty, Cell::Real);
    for member in members {
        rows.push(&[
            Cell::text(side_key(member.side)),
            Cell::Whole(member.position as u64),
            Cell::text(&member.name),
            share(member.survival_rate),
            share(member.health_left_mean),
            mean(member.damage_dealt_mean),
            mean(member.damage_taken_mean),
            mean(member.healing_mean),
        ]);
    }
}

fn push_actions(rows: &mut Rows<'_>, actions: &[ActionSummary]) {
    for row in actions {
        let names = [side_key(row.side), &row.actor, &row.action, outcome_name(row.outcome)];
        let totals = <[u128; 6]>::from(row.totals).map(|it| it.try_into().unwrap_or(u64::MAX));
        let figures = [row.fights].into_iter().chain(totals).map(Cell::Whole);
        rows.push(&Vec::from_iter(names.into_iter().map(Cell::text).chain(figures)));
    }
}

fn push_stages(rows: &mut Rows<'_>, attempt: Option<&AttemptSummary>) {
    let share = |figure: Option<f64>| figure.map_or(Cell::Empty, Cell::Share);
    for (number, stage) in (1..).zip(attempt.iter().flat_map(|attempt| &attempt.stages)) {
        rows.push(&[
            Cell::Whole(number),
            Cell::text(&stage.name),
            share(stage.reach_rate),
            share(stage.win_rate),
            share(stage.health_on_entry_mean),
            stage.rounds_mean.map_or(Cell::Empty, Cell::Real),
        ]);
    }
}

fn push_endings(rows: &mut Rows<'_>, tally: &Tally) {
    for (round, Endings { wins, losses, draws }, timeouts) in tally.by_round_with_timeouts() {
        if wins + losses + draws + timeouts > 0 {
            rows.push(&[round, wins, losses, draws, timeouts].map(Cell::Whole));
        }
    }
}

fn push_sides(rows: &mut Rows<'_>, tally: &Tally, distributions: [Distribution; 2]) {
    for (side, distribution) in Side::BOTH.into_iter().zip(distributions) {
        push_bins(rows, &[Cell::text(side_key(side))], &distribution.bins(tally));
    }
}

fn push_bins(rows: &mut Rows<'_>, leading: &[Cell<'_>], bins: &[Bin]) {
    let total: u64 = bins.iter().map(|bin| bin.count).sum();
    let mut cells = leading.to_vec();
    for bin in bins {
        cells.truncate(leading.len());
        cells.extend([bin.low, bin.high, bin.count].map(Cell::Whole));
        let share = bin.count as f64 / total as f64;
        cells.extend([Cell::Share(share), Cell::Real(share / (bin.high - bin.low + 1) as f64)]);
        rows.push(&cells);
    }
}
