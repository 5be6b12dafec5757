//! A document to a scenario, section by section.
//!
//! A new top-level section needs its key in `SECTIONS`, a reader called from `Scenario::read`, and
//! its part in `save` and `schema`.

use std::sync::Arc;

use super::edit::sweep::Sweep;
use super::edit::tuning::Tuning;
use super::model::matchups::Matchups;
use super::model::targets::Targets;
use super::model::{Constants, Fighters, Settings, rules, settings};
use super::source::{Document, Node, Result, quoted, wording};
use super::{Scenario, roster, save};
use crate::engine::contract::Game;

/// The top-level keys, besides the settings.
const SECTIONS: [&str; 14] = [
    "format",
    "version",
    "extends",
    "rules",
    "constants",
    "heroes",
    "monsters",
    "rosters",
    "matchups",
    "only",
    "sweep",
    "targets",
    "tolerances",
    "tune",
];

impl Scenario {
    pub(crate) fn read(document: Document, games: &[Arc<dyn Game>]) -> Result<Self> {
        let Document { mut root, mut warnings, mut files } = document;
        check_top_level_keys(&root)?;
        let own_rules = root.get("rules").map(|node| rules::read(node, &mut files, &mut warnings));
        let game = own_rules.transpose()?.flatten().map_or_else(|| game(&root, games), Ok)?;
        let settings = Settings::read(&root)?;
        let constants = Constants::read(
            root.get("constants").cloned().unwrap_or_else(Node::empty_table),
            &*game,
        )?;
        roster::add_fighters(&mut root, game.fields(), &mut warnings, &mut files)?;
        let fighters = Fighters::read(&root, &*game, &constants.values)?;
        let matchups = Matchups::read(&root, &fighters, &*game)?;
        let targets = Targets::read(&root, &fighters, &*game)?;
        warnings.extend(version_warning(&root)?);
        let settings_tree = settings.to_tree(&root);
        let mut scenario = Self {
            game,
            settings,
            settings_tree,
            constants,
            fighters,
            matchups,
            sweep: Sweep::default(),
            targets,
            tuning: Tuning::read(&root)?,
            warnings: warnings.into(),
            files: files.into(),
        };
        scenario.check_pairs(|_| true)?;
        scenario.unfiltered_checks()?;
        scenario.read_sweep(&root)?;
        scenario.variables(&[])?;
        Ok(scenario)
    }
}

pub(crate) fn top_level_keys<'a>() -> impl Iterator<Item = &'a str> {
    SECTIONS.into_iter().chain(settings::FIELDS.iter().map(|field| field.name.as_str()))
}

fn check_top_level_keys(root: &Node) -> Result<()> {
    match root
        .table("the scenario")?
        .iter()
        .find(|(key, _)| !top_level_keys().any(|known| known == *key))
    {
        Some((key, node)) => Err(node
            .key_span
            .error(format!("unknown key {}", quoted(key)))
            .suggest(key, top_level_keys())),
        None => Ok(()),
    }
}

fn game(root: &Node, games: &[Arc<dyn Game>]) -> Result<Arc<dyn Game>> {
    let names: Vec<&str> = games.iter().map(|game| game.name()).collect();
    let Some(node) = root.get("rules") else {
        let error = root.span.error("the scenario does not say which game it is for");
        return Err(error
            .help(format!("set `rules`, above the first table, to {}", wording::choices(&names))));
    };
    let name = node.text("rules")?;
    let game = games.iter().find(|game| game.name() == name).cloned();
    game.ok_or_else(|| {
        node.span
            .error(format!("unknown rules {}", quoted(name)))
            .suggest(name, names)
            .help("for a game of your own, give the path of its file, such as `game.rules`")
    })
}

fn version_warning(root: &Node) -> Result<Option<String>> {
    let saved_by = root.get("version").map(|node| node.text("version")).transpose()?;
    Ok(saved_by.filter(|&version| version != save::VERSION).map(|version| {
        let version = wording::printable(&quoted(version));
        format!(
            "this run was saved by fightlab {version} and this is {}, so its fights may differ",
            save::VERSION
        )
    }))
}
