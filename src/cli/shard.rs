//! `fightlab run --shard`.

use super::format::Format;
use super::progress::with_progress;
use super::publish::Task;
use super::{CliError, console};
use crate::commands::run::shard::{Shard, dice_probes};
use crate::files::folder::OutputFolder;
use crate::files::result_file::ResultFile;
use crate::files::shard::{ShardWriter, dice_mark, piece_line};
use crate::report::text::counted;

impl Task<'_> {
    pub fn play_shard(&self, shard: Shard) -> Result<(), CliError> {
        self.refuse_what_cannot_be_divided()?;
        if self.format != Format::Table {
            console::warning("a shard prints no results\nGive --format to `fightlab merge`.");
        }
        let Self { scenario, options, runner, session, .. } = self;
        let control = &session.control;
        let folder = OutputFolder::open(&self.out, &[ResultFile::Shard], session.cleanup.clone())?;
        let survey = shard.survey::<CliError>(scenario, runner, control)?;
        let dice = self.dice()?;
        let mut writer =
            ShardWriter::start::<CliError>(&folder, shard, &scenario.to_json(), dice, options)?;

        let with_distributions = options.needs_distributions(scenario);
        let digest = |piece| piece_line(&piece, with_distributions);
        let consume = |line: Vec<u8>| writer.write(&line).map_err(CliError::from);
        let fair_share = survey.most_fights.div_ceil(shard.count().into());
        with_progress(
            self.quiet,
            fair_share,
            || control.fights_played(),
            || shard.play(&survey, runner, with_distributions, digest, consume),
        )?;
        writer.finish()?;
        control.check()?;
        folder.commit()?;

        if !self.quiet {
            console::note(&format!(
                "Shard {shard}: {} took {:.1?}. It is in {}, for `fightlab merge`",
                counted(control.fights_played(), "fight"),
                self.started.elapsed(),
                self.out.display()
            ));
        }
        Ok(())
    }

    /// What tells this program's fights from those of one that rolls different dice.
    pub fn dice(&self) -> Result<String, CliError> {
        let probes = dice_probes::<CliError>(self.scenario, &self.runner)?;
        self.session.control.restart_count();
        Ok(dice_mark(&probes))
    }

    fn refuse_what_cannot_be_divided(&self) -> Result<(), CliError> {
        // A sweep may be what sets it.
        let refusal = if self.scenario.at_point(0)?.settings().precision.is_some() {
            "--shard cannot be used with --precision, or a scenario's `precision`: when to stop depends on all the fights so far\n\
             Leave the precision out, and choose the number of fights with --fights."
        } else if self.options.per_fight {
            "--shard cannot be used with --per-fight: a shard keeps only totals\n\
             For fights.csv, run without --shard; the same seed gives the same fights."
        } else {
            return Ok(());
        };
        Err(CliError::Message(refusal.into()))
    }
}
