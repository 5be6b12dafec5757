//! The loader's tests, by what a user does.

mod changes;
mod curves;
mod docs;
mod files;
mod limits;
mod loading;
mod made_up;
mod properties;
mod refusals;
mod saving;
mod targets;

use super::{Scenario, ScenarioError};

/// Small and valid. Tests add to its end, where the ogre's table is open.
const DUEL: &str = "\
rules = 'grinweld'
[heroes.knight]
vit = 1200
[monsters.ogre]
health = 2400
power = 420
";

const ROSTER: &str = r#"
rules = "grinweld"
seed = 7

[constants]
hit.melee_base = "60%"

[heroes.knight]
vit = 1200
str = 50
slots = ["weapon", { kind = "heal", class = 3 }]
shields = [30, 10]
gems = { jade = 5, azurite = 2 }
tags = { build = "melee", level = 1 }

[heroes.veteran]
extends = "knight"
gems.jade = 9
tags.level = 2

[heroes.mage]
vit = 8e2
tags = { build = "caster", level = 2 }

[monsters.chief]
extends = "ogre"
health = 3000
tags.tier = 3

[monsters.ogre]
health = 2400.0
power = 420
drops = { club = "1.1%" }
tags = { archetype = "tank", tier = 2 }

[monsters.twin]
extends = "ogre"

[monsters."Lv. 1 Rat?"]
health = 10
power = 1
speed = 15
tags = { archetype = "fast", tier = 1 }
"#;

fn parse(text: &str) -> Scenario {
    Scenario::parse(text).unwrap()
}

/// Each matchup's identity cells, joined by commas.
fn rows(scenario: &Scenario) -> Vec<String> {
    let key_columns = scenario.key_columns();
    let text = |cell: Option<super::Tag>| cell.map(|tag| tag.to_string()).unwrap_or_default();
    let row = |matchup| {
        key_columns.cells(scenario.entrants(), matchup).into_iter().map(text).collect::<Vec<_>>()
    };
    scenario.matchups().iter().map(|matchup| row(matchup).join(",")).collect()
}

fn pairs(scenario: &Scenario) -> Vec<String> {
    let pair = |matchup: &super::Matchup| {
        format!("{} v {}", scenario.side_name(&matchup.hero), scenario.side_name(&matchup.foe))
    };
    scenario.matchups().iter().map(pair).collect()
}

/// The resolved value at a JSON pointer.
pub(super) fn at(scenario: &Scenario, pointer: &str) -> serde_json::Value {
    scenario.to_json().pointer(pointer).cloned().unwrap_or_default()
}

/// Asserts that `marked`, less its `§`, is refused at the `§` with a message that holds `words`.
#[track_caller]
fn assert_refused<T: std::fmt::Debug>(
    marked: &str,
    words: &str,
    attempt: impl FnOnce(&str) -> Result<T, ScenarioError>,
) {
    let (before, _) = marked.split_once('§').expect("the case marks its place");
    let line = before.split('\n').count();
    let column = 1 + before.rsplit('\n').next().unwrap().chars().count();
    let message = attempt(&marked.replace('§', "")).expect_err(marked).to_string();
    assert!(message.starts_with("error: "), "{message}");
    assert!(message.contains(&format!(":{line}:{column}\n")), "not at {line}:{column}:\n{message}");
    assert!(message.contains(words), "no {words:?} in:\n{message}");
}

impl Scenario {
    fn keep_sides(&mut self, hero: Option<&str>, foe: Option<&str>) -> Result<(), ScenarioError> {
        let sides = super::FilterKey::ALL.into_iter().zip([hero, foe]);
        let filters = sides.filter_map(|(key, pattern)| Some((key, pattern?.to_owned())));
        self.keep_matchups(&Vec::from_iter(filters), str::to_owned)
    }
}
