//! Files to validated matchups.
//!
//! A file becomes a tree that knows where each value was written (`file`, `from_toml`, `from_json`,
//! `document`), and spreadsheets add their rows to it (`roster`, `sheet`).
//! Each section reads its part of that tree (`read`, `settings`, `fighters`, `matchups`), with
//! one validator for all that a game declares (`validate`). The trees are kept: a change is written
//! into them (`path`, `locate`, `change`, `edit`), so it is inherited, defaulted and checked just
//! as if it stood in the file.

mod baseline;
mod edit;
mod model;
mod read;
mod roster;
mod save;
mod schema;
mod source;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;

pub(crate) use baseline::{Baseline, MatchupKey, Recorded};
pub(crate) use edit::locate::Owner;
pub(crate) use edit::parameter::Parameter;
pub(crate) use edit::path::ValuePath;
pub(crate) use edit::rewrite::Edit;
pub(crate) use edit::sweep::{Level, Sweep};
pub(crate) use edit::tuning::{Domain, Roundness, SearchVariable, VariableKind};
pub(crate) use model::fighters::Fighters;
pub(crate) use model::inputs::{Alteration, Inputs};
pub(crate) use model::key_columns::KeyColumns;
pub(crate) use model::matchups::Matchup;
pub(crate) use model::rules::load_rules;
pub(crate) use model::settings::{PRECISION, Settings, parse_count};
pub(crate) use model::tag::Tag;
pub(crate) use model::targets::{Band, Check, Group, Tolerance};
pub(crate) use schema::json_schema;
pub use source::error::ScenarioError;
pub(crate) use source::wording::{escape_controls, is_unprintable};

use crate::engine::contract::{CompiledMatchup, Game, Setup};
use edit::change::Change;
use edit::tuning::Tuning;
use model::Constants;
use model::filter::Filter;
use model::matchups::{self, Matchups};
use model::targets::Targets;
use source::{Document, Node, Result};

/// A game's constants, its fighters and who fights whom. It is always valid, and cheap to clone.
///
/// ```
/// let mut scenario = fightlab::Scenario::parse(
///     r#"
///     rules = "grinweld"
///     heroes.knight = { vit = 1200, str = 160 }
///     monsters.ogre = { health = 2400, power = 420 }
///     "#,
/// )?;
/// scenario.set("monsters.*.power*=1.1")?;
/// assert!(scenario.set("heroes.knight.vit=0").is_err());
/// # Ok::<(), fightlab::ScenarioError>(())
/// ```
#[derive(Clone)]
pub struct Scenario {
    game: Arc<dyn Game>,
    settings: Settings,
    settings_tree: Node,
    constants: Constants,
    fighters: Fighters,
    matchups: Matchups,
    sweep: Sweep,
    targets: Targets,
    tuning: Tuning,
    warnings: Arc<[String]>,
    files: Arc<[PathBuf]>,
}

impl Scenario {
    /// Reads a TOML scenario, or the `run.json` of an earlier run.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        Self::read(Document::load(path.as_ref())?, &crate::games::built_in())
    }

    /// Reads a scenario from its text. Paths in it are relative to the working directory.
    pub fn parse(text: &str) -> Result<Self, ScenarioError> {
        Self::read(Document::parse(text)?, &crate::games::built_in())
    }

    /// Makes one change, written as for `--set`: `PATH=VALUE`, or `+=`, `-=` or `*=` to adjust a
    /// number.
    ///
    /// After an error the scenario is as it was.
    pub fn set(&mut self, change: &str) -> Result<(), ScenarioError> {
        self.set_all(&[change])
    }

    /// Makes several changes in order. Only the outcome has to be valid, so both ends of a range
    /// can move.
    ///
    /// After an error the scenario is as it was.
    pub fn set_all(&mut self, changes: &[impl AsRef<str>]) -> Result<(), ScenarioError> {
        let changes = changes
            .iter()
            .map(|change| Change::parse(change.as_ref()))
            .collect::<Result<Vec<_>>>()?;
        let new_keys = changes.iter().filter_map(|change| self.new_key_warning(&change.path));
        let warnings: IndexSet<_> = self.warnings.iter().cloned().chain(new_keys).collect();
        *self = Self { warnings: warnings.into_iter().collect(), ..self.changed(&changes)? };
        Ok(())
    }

    /// Every file that was read: the scenario's own, and then those that it names.
    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Puts the matchups of some fighters to the game.
    fn check_pairs(&self, is_due: impl Fn(usize) -> bool) -> Result<()> {
        let has_one = |matchup: &&Matchup| {
            is_due(matchup.hero) || matchup.foes.iter().any(|&foe| is_due(foe))
        };
        self.matchups.all.iter().filter(has_one).try_for_each(|matchup| {
            let (hero, constants) = (&self.fighters[matchup.hero], &self.constants.values);
            let mut foes = matchup.foes.iter().map(|&foe| &self.fighters[foe]);
            foes.try_for_each(|foe| hero.check_foe(foe, &*self.game, constants))
        })
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// For flags that are already checked. They beat the file, and any `--set` made before.
    pub(crate) fn override_settings(&mut self, edit: impl FnOnce(&mut Settings)) {
        edit(&mut self.settings);
        self.settings_tree = self.settings.to_tree(&self.settings_tree);
    }

    /// Keeps the matchups whose hero and foe match these names or globs.
    pub(crate) fn keep_matchups(&mut self, hero: Option<&str>, foe: Option<&str>) -> Result<()> {
        if hero.is_none() && foe.is_none() {
            return Ok(());
        }
        self.matchups.keep(Filter::of_flags(hero, foe), &self.fighters)
    }

    pub(crate) fn game(&self) -> &dyn Game {
        &*self.game
    }

    pub(crate) fn fighters(&self) -> &Fighters {
        &self.fighters
    }

    /// The matchups to run, in written order; at least one.
    pub(crate) fn matchups(&self) -> &[Matchup] {
        &self.matchups.kept
    }

    pub(crate) fn compile(&self, matchup: &Matchup) -> Box<dyn CompiledMatchup> {
        self.game.compile(&Setup {
            constants: &self.constants.values,
            hero: self.fighters[matchup.hero].as_fighter(),
            foes: matchup.foes.iter().map(|&foe| self.fighters[foe].as_fighter()).collect(),
            options: &matchup.options,
        })
    }

    pub(crate) fn identity(&self) -> KeyColumns {
        KeyColumns::of(self)
    }

    /// `ogre`, or for a pack `wolf + wolf`.
    pub(crate) fn foe_name(&self, matchup: &Matchup) -> String {
        matchups::foe_name(&matchup.foes, &self.fighters)
    }

    /// What loaded, but perhaps not as its author meant, such as a roster's column that was skipped. Safe to print.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario")
            .field("rules", &self.game.name())
            .field("settings", &self.settings)
            .field("fighters", &self.fighters.len())
            .field("matchups", &self.matchups().len())
            .finish()
    }
}
