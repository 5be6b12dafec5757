//! One scenario, from its files to its findings.

use std::path::{Path, PathBuf};

use super::search::name_of;
use super::{CheckCommand, cannot_write};
use crate::cli::{CliError, console};
use crate::engine::Runner;
use crate::files::whole_file::WholeFile;
use crate::report::check::{Checked, baseline_csv};
use crate::report::text::counted;
use crate::scenario::{Baseline, Check, Scenario};
use crate::stats::sequential::{blind_spot, judge_targets, measure};

/// A scenario that has loaded, with all that could be refused before a fight is played.
pub(super) struct Job {
    name: String,
    scenario: Scenario,
    checks: Vec<Check>,
    baseline: Option<Baseline>,
    /// Where `--accept` writes.
    new_baseline: Option<(PathBuf, WholeFile)>,
}

/// A baseline that waits until every scenario has been played, so that Ctrl-C changes nothing.
pub(super) struct Pending {
    path: PathBuf,
    file: WholeFile,
    text: String,
}

impl Job {
    pub fn load(path: &Path, command: &CheckCommand) -> Result<Self, CliError> {
        let name = name_of(path);
        let mut scenario = command.scenario.load_from(path)?;
        command.play.apply(&mut scenario);
        let checks = scenario.checks()?;
        let of_groups = |checks: &[Check]| {
            checks.iter().filter(|check| check.is_of_means || check.is_spread()).count()
        };
        let left_out = of_groups(&scenario.unfiltered_checks()?) - of_groups(&checks);
        if left_out > 0 {
            console::warning(&format!(
                "{name}: the filters leave out matchups that {left_out} of its means and spreads need, so those are not checked"
            ));
        }

        let beside = Baseline::path_beside(path);
        let baseline = command.baseline_at(&beside)?;
        if !command.accept && baseline.is_none() && checks.is_empty() {
            return Err(CliError::Message(nothing_to_check(&name, &scenario, command)));
        }
        if command.accept && scenario.matchups().len() < scenario.unfiltered_matchups().len() {
            return Err(CliError::Message(format!(
                "{name} keeps only some of its matchups, and a baseline needs them all\nAccept the scenario that it was saved from."
            )));
        }
        if let Some(fights) = baseline.as_ref().map(Baseline::fights)
            && fights > command.max_fights
            && !command.accept
        {
            console::warning(&format!(
                "{name}: --max-fights is below its baseline's {}, so a move could go unseen\nRaise it to at least that.",
                counted(fights, "fight")
            ));
        }
        let open = || WholeFile::open(&beside).map_err(cannot_write(&beside));
        let new_baseline = command.accept.then(open).transpose()?.map(|file| (beside, file));
        Ok(Self { name, scenario, checks, baseline, new_baseline })
    }

    /// The files that it was read from, besides its own.
    pub fn other_files(&self) -> &[PathBuf] {
        &self.scenario.files()[1..]
    }

    pub fn play(
        self,
        command: &CheckCommand,
        runner: &Runner,
    ) -> Result<(Checked, Option<Pending>), CliError> {
        let Self { name, scenario, checks, baseline, new_baseline } = self;
        let judged = judge_targets(&scenario, &checks, command.max_fights, runner)?;
        let (mut drift, mut pending) = (None, None);
        if baseline.is_some() || new_baseline.is_some() {
            let now;
            (now, drift) = measure(&scenario, baseline.as_ref(), command.max_fights, runner)?;
            let in_force = baseline.as_ref().filter(|_| !command.accept).unwrap_or(&now);
            if let Some(unseen) = blind_spot(in_force, &scenario) {
                console::warning(&format!(
                    "{name}: its baseline has so few fights that a win rate could move by {:.1} points unseen\nRaise `fights`, and accept it again.",
                    unseen * 100.0
                ));
            }
            pending =
                new_baseline.map(|(path, file)| Pending { path, file, text: baseline_csv(&now) });
        }
        let targets: Vec<_> = checks.into_iter().zip(judged).collect();
        Ok((Checked::of(name, &scenario, &targets, drift, command.policy()), pending))
    }
}

impl Pending {
    /// Gives the name of the file.
    pub fn write(self) -> Result<String, CliError> {
        Baseline::verify(&self.text, &self.path)?;
        self.file.write(&self.text).map_err(cannot_write(&self.path))?;
        Ok(name_of(&self.path))
    }
}

impl CheckCommand {
    fn baseline_at(&self, path: &Path) -> Result<Option<Baseline>, CliError> {
        if self.no_baseline || path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let mut warnings = Vec::new();
        let loaded = Baseline::load(path, &mut warnings);
        warnings.iter().for_each(|warning| console::warning(warning));
        match loaded {
            // Accepting is how a damaged one is mended, but a later version's is not ours to replace.
            Err(_) if self.accept && !Baseline::is_newer(path) => {
                console::warning(&format!(
                    "{} cannot be read, and will be replaced",
                    name_of(path)
                ));
                Ok(None)
            }
            loaded => Ok(Some(loaded?)),
        }
    }
}

fn nothing_to_check(name: &str, scenario: &Scenario, command: &CheckCommand) -> String {
    if scenario.has_targets() {
        format!(
            "no target of {name} can be judged on these matchups alone\nLeave out --hero and --foe."
        )
    } else if command.no_baseline {
        format!(
            "{name} has no targets, so with --no-baseline there is nothing to check\nAdd [[targets]] to it."
        )
    } else {
        format!(
            "{name} has neither targets nor a baseline, so there is nothing to check\nAdd [[targets]] to it, or record a baseline with `fightlab check --accept {name}`."
        )
    }
}
