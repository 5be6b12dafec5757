//! A whole scenario: reading it section by section, and what it then tells.
//!
//! A new top-level section needs its key in `SECTIONS`, a reader called from `Scenario::read`, and
//! its part in `save` and `schema`.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::edit::sweep::Sweep;
use super::edit::tuning::Tuning;
use super::model::contest::Contest;
use super::model::inputs::Inputs;
use super::model::key_columns::KeyColumns;
use super::model::own_metrics::{OwnFormulas, add_own_metrics};
use super::model::rules::Registry;
use super::model::selector::Selector;
use super::model::targets::{self, TargetCheck, Targets};
use super::model::{
    Constants, Curves, Entrant, Entrants, Fighters, Matchup, Matchups, Model, Owner, Settings,
    nesting, settings,
};
use super::roster::{self, RosterLayout};
use super::source::{Document, Node, Result, Span, VERSION, printable, quoted};
use super::warnings::GameWarnings;
use crate::engine::contract::{CompiledMatchup, ExplanationSection, Game};
use crate::metrics::Metric;

/// These are the top-level keys, besides the settings.
const SECTIONS: [&str; 20] = [
    "format",
    "version",
    "extends",
    "title",
    "rules",
    "variables",
    "constants",
    "items",
    "heroes",
    "monsters",
    "parties",
    "gauntlets",
    "rosters",
    "matchups",
    "only",
    "sweep",
    "metrics",
    "targets",
    "tolerances",
    "tune",
];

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
    pub(crate) model: Model,
    pub(super) sweep: Sweep,
    pub(crate) targets: Targets,
    pub(super) tuning: Tuning,
    /// No change alters these sections, so a run saves them as they were written.
    pub(super) written: Arc<[(&'static str, Node)]>,
    pub(super) warnings: Arc<[String]>,
    /// These are `warnings` and the game's, once they have been asked for. A change empties it.
    pub(super) all_warnings: OnceLock<Arc<[String]>>,
    pub(super) files: Arc<[PathBuf]>,
    pub(super) rosters: Arc<[RosterLayout]>,
    /// This is the start of the scenario's own file, the only one that is ever rewritten.
    pub(super) file: Span,
    pub(super) registry: Registry,
    /// These changes were made after it was read.
    pub(super) changes: Arc<[String]>,
    /// It is at this point of its sweep.
    pub(super) point: Option<usize>,
}

impl Scenario {
    pub(crate) fn read(mut document: Document, registry: Registry) -> Result<Self> {
        check_top_level_keys(&document.root)?;
        let game = registry.game_of(&mut document)?;
        let Document { mut root, mut warnings, mut files } = document;
        let (settings, settings_tree) = (Settings::read(&root)?, settings::written(&root));
        let constants = root.get("constants").cloned().unwrap_or_else(Node::empty_table);
        let rosters = roster::add_fighters(&mut root, game.fields(), &mut warnings, &mut files)?;
        let curves = Curves::read(&root, game.fields())?;
        let constants = Constants::read(constants, &*game, &curves)?;
        let fighters = Fighters::read(&root, &*game, &constants.values, &curves)?;
        let groups = nesting::read_groups(&root, &fighters)?;
        let entrants = Entrants { fighters: &fighters, groups: &groups };
        let matchups = Matchups::read(&root, entrants, &*game, &curves)?;
        let mut model = Model {
            game,
            settings,
            settings_tree,
            curves,
            constants,
            fighters,
            groups,
            matchups,
            own_metrics: Arc::default(),
        };
        add_own_metrics(&root, &mut model)?;
        let targets = Targets::read(&root, &model)?;
        warnings.extend(version_warning(&root)?);
        let tuning = Tuning::read(&root)?;
        model.check_matchups(|_| true)?;
        // Targets and variables are resolved once here, so that every command refuses a bad one.
        targets.unfiltered_checks(&model)?;
        let sweep = Sweep::read(&root, &model)?;
        tuning.variables("", &[], &model)?;
        root.get("title").map(|node| node.text("title")).transpose()?;
        let sections = ["title", "metrics", "targets", "tolerances", "tune"].into_iter();
        let sections = sections.filter(|&key| key != "targets" || !targets.is_empty());
        let written = sections.filter_map(|key| Some((key, root.get(key)?.clone()))).collect();
        Ok(Self {
            model,
            sweep,
            targets,
            tuning,
            written,
            warnings: warnings.into(),
            all_warnings: OnceLock::new(),
            files: files.into(),
            rosters: rosters.into(),
            file: root.span,
            registry,
            changes: Arc::default(),
            point: None,
        })
    }

    /// What loaded, but perhaps not as its author meant, such as a roster's column that was skipped, or a stat that
    /// the rules never read. Safe to print.
    pub fn warnings(&self) -> &[String] {
        self.all_warnings.get_or_init(|| {
            let of_game = GameWarnings::default();
            self.find_game_warnings(self.matchups(), &of_game);
            self.warnings.iter().cloned().chain(of_game.take_untold()).collect()
        })
    }

    /// Lists the warnings about the files and the changes, without those of the game.
    pub(crate) fn reading_warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Asks the game what it finds doubtful in these matchups, without a fight.
    pub(crate) fn find_game_warnings(&self, matchups: &[Matchup], found: &GameWarnings) {
        matchups.par_iter().for_each(|matchup| {
            for setup in self.contest(matchup).setups() {
                let foe_states = |field: &str| {
                    let foe = self.fighters().position(setup.foes[0].name);
                    foe.is_some_and(|foe| self.fighters()[foe].merged.get(field).is_some())
                };
                found.add(self.game().warnings(setup, &foe_states));
            }
        });
    }

    /// Lists every file that was read: the scenario's own, and then those that it names.
    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Gives the `title` of its reports, unless that is blank.
    pub(crate) fn own_title(&self) -> Option<&str> {
        let (_, node) = self.written.iter().find(|(key, _)| *key == "title")?;
        node.as_text().filter(|title| !title.trim().is_empty())
    }

    pub(crate) fn game(&self) -> &dyn Game {
        &*self.model.game
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.model.settings
    }

    /// Gives the settings that hold for one matchup, whose entry may have its own `fights` and `max_rounds`.
    pub(crate) fn settings_of(&self, matchup: &Matchup) -> Settings {
        self.model.settings.with_entry(&matchup.options)
    }

    /// Gives the most fights that any of the matchups at these positions is to play.
    pub(crate) fn most_fights(&self, matchups: impl IntoIterator<Item = usize>) -> u64 {
        let fights = matchups.into_iter().map(|at| self.settings_of(&self.matchups()[at]).fights);
        fights.max().unwrap_or(0)
    }

    pub(crate) fn entrants(&self) -> Entrants<'_> {
        self.model.entrants()
    }

    pub(crate) fn fighters(&self) -> &Fighters {
        &self.model.fighters
    }

    pub(crate) fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    /// Lists the matchups to run, in written order. There is at least one.
    pub(crate) fn matchups(&self) -> &[Matchup] {
        &self.model.matchups.kept
    }

    pub(crate) fn unfiltered_matchups(&self) -> &[Matchup] {
        &self.model.matchups.all
    }

    pub(crate) fn compile(&self, matchup: &Matchup) -> Box<dyn CompiledMatchup> {
        self.contest(matchup).compile(self.game())
    }

    pub(crate) fn contest<'a>(&'a self, matchup: &'a Matchup) -> Contest<'a> {
        matchup.contest(self.entrants(), &self.model.constants.values)
    }

    /// Shows how formulas and gear gave a matchup its values.
    pub(crate) fn explain_curves(&self, matchup: &Matchup) -> Vec<ExplanationSection> {
        let entrants = self.model.entrants().within(&Vec::from_iter(matchup.entrants()));
        let shared = [Owner::Variables, Owner::Constants, Owner::Matchup(matchup.entry)];
        let owners = shared.into_iter().chain(entrants.into_iter().map(Owner::from));
        let section = |owner| {
            let steps = self.model.curves.steps(self.model.subject(owner)?.0)?;
            Some(ExplanationSection { title: self.model.path_to(owner), steps })
        };
        owners.filter_map(section).collect()
    }

    pub(crate) fn inputs_of(&self, matchup: &Matchup) -> Inputs {
        Inputs::of(&self.model, matchup)
    }

    pub(crate) fn key_columns(&self) -> KeyColumns {
        KeyColumns::of(&self.model)
    }

    /// Gives `ogre`, `ambush`, or for a list `wolf + wolf`.
    pub(crate) fn side_name(&self, side: &[Entrant]) -> String {
        self.entrants().joined_name(side)
    }

    /// Tells whether a filter with this name or glob would keep one side of the matchups, and no other.
    pub(crate) fn filter_picks_only(&self, pattern: &str, side: &[Entrant]) -> bool {
        let selector = Selector::of_filter(pattern, self.entrants());
        let mut sides = self.unfiltered_matchups().iter().flat_map(|it| [&it.hero, &it.foe]);
        sides.all(|other| selector.picks(other, self.entrants()) == (**other == *side))
    }

    pub(crate) fn title(&self, matchup: &Matchup) -> String {
        matchup.title(self.entrants())
    }

    pub(crate) fn metrics(&self) -> Vec<Metric> {
        targets::all_metrics(&self.model)
    }

    pub(crate) fn own_formulas(&self, matchup: &Matchup) -> OwnFormulas {
        OwnFormulas::of(&self.model, matchup)
    }

    pub(crate) fn targetable_metrics(&self) -> Vec<Metric> {
        targets::targetable_metrics(&self.model)
    }

    /// The checks' indices are into [`Self::matchups`].
    pub(crate) fn checks(&self) -> Result<Vec<TargetCheck>> {
        self.targets.checks(&self.model)
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario")
            .field("rules", &self.game().name())
            .field("settings", self.settings())
            .field("fighters", &self.fighters().len())
            .field("matchups", &self.matchups().len())
            .finish()
    }
}

pub(super) fn top_level_keys<'a>() -> impl Iterator<Item = &'a str> {
    SECTIONS.into_iter().chain(settings::FIELDS.iter().map(|field| field.name.as_str()))
}

fn check_top_level_keys(root: &Node) -> Result<()> {
    for (key, node) in root.table("the scenario")? {
        if !top_level_keys().any(|known| known == key) {
            let error = node.key_span.error(format!("unknown key {}", quoted(key)));
            return Err(error.suggest(key, top_level_keys()));
        }
    }
    Ok(())
}

fn version_warning(root: &Node) -> Result<Option<String>> {
    let saved_by = root.get("version").map(|node| node.text("version")).transpose()?;
    Ok(saved_by.filter(|&version| version != VERSION).map(|version| {
        format!(
            "this run was saved by fightlab {} and this is {VERSION}, so its fights may differ",
            printable(&quoted(version))
        )
    }))
}
