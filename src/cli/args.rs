//! The flags that several commands share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};

use super::format::FormatArgs;
use super::output::open_output;
use super::{CliError, DEFAULT_SCENARIO, Session, console};
use crate::commands::{Context, Overrides, refuse_missing_default};
use crate::engine::{MAX_FIGHTS, SimdLevel};
use crate::files::recognise::FileKind;
use crate::files::whole_file::WholeFile;
use crate::report::number::grouped;
use crate::scenario::{FilterKey, parse_count};

const MOST_THREADS: i64 = 1024;

/// Which scenario, with which changes, and how to answer.
#[derive(Args)]
pub(super) struct ScenarioArgs {
    /// A scenario file, or the run.json of an earlier run
    #[arg(value_name = "SCENARIO", default_value = DEFAULT_SCENARIO, value_hint = ValueHint::FilePath)]
    pub path: PathBuf,

    /// Change a value for this command only; +=, -= and *= adjust it. May be repeated
    #[arg(long = "set", value_name = "PATH=VALUE")]
    changes: Vec<String>,

    /// Only the matchups of these heroes. May be repeated
    #[arg(long, value_name = "GLOB")]
    hero: Vec<String>,

    /// Only the matchups against these foes. May be repeated
    #[arg(long, value_name = "GLOB")]
    foe: Vec<String>,

    /// Only the matchups with this name; `--matchup=` keeps those without one. May be repeated
    #[arg(long, value_name = "NAME")]
    matchup: Vec<String>,

    /// Only the matchups in which this holds, such as "foe.tier >= 3". May be repeated
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<String>,

    #[command(flatten)]
    pub format: FormatArgs,

    /// No progress or timing; warnings stay
    #[arg(long, short)]
    pub quiet: bool,
}

impl ScenarioArgs {
    pub fn path(&self) -> Result<&Path, CliError> {
        refuse_missing_default(&self.path)?;
        Ok(&self.path)
    }

    pub fn overrides(&self, play: Option<&PlayArgs>) -> Overrides {
        let given = [&self.hero, &self.foe, &self.matchup, &self.conditions];
        let filters = FilterKey::ALL.into_iter().zip(given);
        let filters = filters.flat_map(|(key, all)| all.iter().map(move |it| (key, it.clone())));
        Overrides {
            changes: self.changes.clone(),
            filters: filters.collect(),
            ..play.map(PlayArgs::overrides).unwrap_or_default()
        }
    }
}

/// Which fights to play, and on what.
#[derive(Args)]
#[command(next_help_heading = "Simulation")]
pub(super) struct PlayArgs {
    /// Fights per matchup, such as 1e6, 1_000_000 or 10M [default: the scenario's]
    #[arg(long, value_name = "N", value_parser = count_within(1, MAX_FIGHTS), allow_negative_numbers = true)]
    fights: Option<u64>,

    /// The same seed gives the same fights [default: the scenario's]
    #[arg(long, value_name = "N", value_parser = count_within(0, u64::MAX), allow_negative_numbers = true)]
    seed: Option<u64>,

    #[command(flatten)]
    threads: ThreadsArg,

    /// The instruction set; results do not depend on it
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    #[arg(value_parser = one_of(SimdLevel::ALL.map(|level| (level.name(), level))))]
    pub simd: SimdLevel,
}

impl PlayArgs {
    pub fn overrides(&self) -> Overrides {
        Overrides { fights: self.fights, seed: self.seed, ..Overrides::default() }
    }

    pub fn context(&self, session: &Session) -> Result<Context, CliError> {
        self.threads.context(self.simd, session)
    }
}

#[derive(Args)]
pub(super) struct ThreadsArg {
    /// Worker threads; results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
}

impl ThreadsArg {
    pub fn context(&self, simd: SimdLevel, session: &Session) -> Result<Context, CliError> {
        let threads = self.threads.map(usize::from);
        Ok(Context::new(threads, simd, session.control.clone(), console::Terminal)?)
    }
}

/// Parses whole numbers, in any form that a scenario allows, within inclusive bounds.
pub(super) fn count_within(least: u64, most: u64) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| match parse_count(text)? {
        count if (least..=most).contains(&count) => Ok(count),
        _ => Err(format!("expected a number from {least} to {}", grouped(most))),
    }
}

/// Parses the name of one of these choices.
pub(super) fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name))
        .map(move |name| choices.iter().find(|(own, _)| *own == name).expect("clap checked it").1)
}

#[derive(Args)]
pub(super) struct HtmlArg {
    /// Write a page with charts: one file, for any browser
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Reports")]
    pub html: Option<PathBuf>,
}

impl HtmlArg {
    /// Fails before the simulation starts if the page could not be written.
    pub fn open(&self) -> Result<Option<WholeFile>, CliError> {
        self.html.as_deref().map(|path| open_output(path, FileKind::Page)).transpose()
    }
}
