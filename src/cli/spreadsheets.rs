//! The flags that fit a run's files to a spreadsheet.

use clap::{Args, ValueEnum};

use super::console;
use crate::analysis::Played;
use crate::output::{Encoding, Fights, ResultFile, Results, row_limit_warning};

#[derive(Args)]
#[command(next_help_heading = "Spreadsheets")]
pub(super) struct SpreadsheetArgs {
    /// How the CSV files, and --format csv, are written
    #[arg(long, value_enum, value_name = "DIALECT", default_value_t = Dialect::Plain)]
    csv_dialect: Dialect,

    /// Also write results.xlsx: each table as a sheet, and a coloured one of win rates
    #[arg(long)]
    xlsx: bool,

    /// Also write fights.csv, with a row for each fight
    #[arg(long)]
    per_fight: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Dialect {
    /// UTF-8 with commas and line feeds, for programs
    Plain,
    /// With a byte order mark and CRLF, so that a double click opens it right
    Excel,
    /// The same with semicolons and decimal commas
    ExcelEu,
}

impl SpreadsheetArgs {
    fn csv(&self) -> Encoding {
        match self.csv_dialect {
            Dialect::Plain => Encoding::Csv,
            Dialect::Excel => Encoding::Excel,
            Dialect::ExcelEu => Encoding::ExcelEu,
        }
    }

    /// The encoding of standard output, where `--format` asks for this one.
    pub fn echo(&self, format: Option<Encoding>) -> Option<Encoding> {
        format.map(|encoding| if encoding == Encoding::Csv { self.csv() } else { encoding })
    }

    pub fn apply<'a>(&self, results: Results<'a>) -> Results<'a> {
        results.for_spreadsheets(self.csv(), self.xlsx)
    }

    /// What `--per-fight` needs of a matchup.
    pub fn fights(&self, played: Played<'_>) -> Option<Fights> {
        let (plan, count) = (played.scenario.settings().plan(), played.tally.fights());
        self.per_fight.then(|| Fights { matchup: played.matchup, plan, count })
    }

    /// How many times each fight is played.
    pub fn passes(&self) -> u64 {
        1 + u64::from(self.per_fight)
    }

    /// These files, with the two that need a flag just where it was given.
    pub fn files(&self, others: &[ResultFile]) -> Vec<ResultFile> {
        let is_wanted = |file: &ResultFile| match file {
            ResultFile::Workbook => self.xlsx,
            ResultFile::Fights => self.per_fight,
            _ => others.contains(file),
        };
        ResultFile::ALL.into_iter().filter(is_wanted).collect()
    }

    /// Comes before the run, while there is time to stop it.
    pub fn warn_of_size(&self, most_fights: u64) {
        if let Some(warning) = row_limit_warning(most_fights).filter(|_| self.per_fight) {
            console::warning(&warning);
        }
    }
}
