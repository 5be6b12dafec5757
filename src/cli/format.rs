//! `--format` and `--csv-dialect`.

use clap::{Args, ValueEnum};

use crate::report::table::Encoding;

#[derive(Args)]
pub(super) struct FormatArgs {
    /// The form of standard output
    #[arg(long = "format", value_name = "FORMAT", value_enum, default_value_t = Format::Table)]
    pub form: Format,

    /// How CSV results are written, in files and by --format csv [default: plain]
    #[arg(long, value_enum, value_name = "DIALECT")]
    csv_dialect: Option<Dialect>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Table,
    Csv,
    Json,
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
enum Dialect {
    /// UTF-8 with commas and line feeds, for programs
    Plain,
    /// With a byte order mark and CRLF, so that a double click opens it right
    Excel,
    /// The same with semicolons and decimal commas
    ExcelEu,
    /// As plain, with quotes around all text and no number, so that a program can tell them apart
    Quoted,
}

impl FormatArgs {
    /// Gives the encoding of standard output, or `None` for the table that is laid out for a person.
    pub fn encoding(&self) -> Option<Encoding> {
        self.form.encoding(self.csv())
    }

    pub fn csv(&self) -> Encoding {
        self.csv_or(Encoding::Csv)
    }

    pub fn csv_or(&self, default: Encoding) -> Encoding {
        self.csv_dialect.map_or(default, |dialect| match dialect {
            Dialect::Plain => Encoding::Csv,
            Dialect::Excel => Encoding::Excel,
            Dialect::ExcelEu => Encoding::ExcelEu,
            Dialect::Quoted => Encoding::Quoted,
        })
    }
}

impl Format {
    pub fn encoding(self, csv: Encoding) -> Option<Encoding> {
        match self {
            Self::Table => None,
            Self::Csv => Some(csv),
            Self::Json => Some(Encoding::Json),
            Self::Markdown => Some(Encoding::Markdown),
        }
    }
}
