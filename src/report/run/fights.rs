//! fights.csv: one row a fight, in order and in flat memory.

use std::ops::Range;

use rayon::prelude::*;

use super::workbook::SPREADSHEET_ROWS;
use crate::engine::contract::CompiledMatchup;
use crate::engine::{FightRecord, Interrupted, Outcome, Plan, Runner};
use crate::files::result_file::ResultFile;
use crate::report::number::grouped;
use crate::report::table::{Cell, Rows};

/// What one thread plays and encodes at a time: a megabyte or two of text.
const CHUNK_FIGHTS: u64 = 1 << 14;

/// A matchup's fights, to be played again when their turn comes to be written. Keeping them from
/// the first time would take memory without bound, and writing them takes longer than playing.
pub(crate) struct Fights {
    pub compiled: Box<dyn CompiledMatchup>,
    pub plan: Plan,
    pub count: u64,
}

impl Fights {
    /// Hands all the rows to `write`, a chunk at a time. `blank` has the matchup's own cells.
    pub(crate) fn stream<E: From<Interrupted>>(
        &self,
        blank: &Rows<'_>,
        runner: &Runner,
        mut write: impl FnMut(&mut Rows<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let plan = Plan { damage_fights: 0, ..self.plan };
        let encode = |fights: Range<u64>| {
            let mut rows = blank.clone();
            let records = runner.records(self.compiled.simulation(), plan, fights)?;
            records.iter().for_each(|record| rows.push(&cells(record)));
            Ok(rows)
        };
        let chunk = |index: u64| index * CHUNK_FIGHTS..self.count.min((index + 1) * CHUNK_FIGHTS);
        let mut chunks = (0..self.count.div_ceil(CHUNK_FIGHTS)).map(chunk).peekable();
        while chunks.peek().is_some() {
            let window: Result<Vec<_>, Interrupted> = runner.install(|| {
                let window = Vec::from_iter(chunks.by_ref().take(2 * rayon::current_num_threads()));
                window.into_par_iter().map(encode).collect()
            });
            window?.iter_mut().try_for_each(&mut write)?;
        }
        Ok(())
    }
}

fn cells(record: &FightRecord) -> [Cell<'static>; 6] {
    let outcome = match record.outcome {
        Outcome::Win => "win",
        Outcome::Loss => "loss",
        Outcome::Timeout => "timeout",
    };
    [
        Cell::Whole(record.fight),
        Cell::text(outcome),
        Cell::Whole(record.rounds.into()),
        Cell::Whole(record.hero_health.into()),
        Cell::Whole(record.damage[0]),
        Cell::Whole(record.damage[1]),
    ]
}

/// A warning, if a spreadsheet could not show so many fights under a header.
pub(crate) fn row_limit_warning(most_fights: u64) -> Option<String> {
    (most_fights >= SPREADSHEET_ROWS).then(|| {
        format!(
            "{} will have up to {} fights, but a spreadsheet opens only {} rows\n\
             Lower --fights, choose matchups with --hero and --foe, or read it with another tool.",
            ResultFile::Fights.name(),
            grouped(most_fights),
            grouped(SPREADSHEET_ROWS)
        )
    })
}
