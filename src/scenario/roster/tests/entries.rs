use std::fs;

use super::{HERO, assert_refused, assert_same, assert_says, at, load, monsters, resolved};
use crate::engine::contract::Value;
use crate::scenario::{Scenario, ValuePath};

const BESTIARY: &str = "\
Enemy,HP,power,Agility,Tier,Icon,drops.Jade,extends
rat,10,3,7,1,r.png,1%,
big rat,20,,,2,,,rat
";

const KEYS: &str = "name = 'Enemy'\ncolumns = { health = 'hp', dex = 'Agility' }\ntags = ['tier']\nignore = ['ic*']\n";

#[test]
fn an_entry_maps_columns_and_fills_gaps() {
    let tables = "monsters.rat = { health = 10, power = 3, dex = 7, ac = 4, drops.Jade = 0.01, tags.tier = 1 }
                  monsters.'big rat' = { extends = 'rat', health = 20, tags.tier = 2 }";
    let loaded = monsters(&format!("{KEYS}defaults = {{ ac = 4, power = 99 }}"), BESTIARY);
    assert!(assert_same(loaded, tables).warnings().is_empty());
}

#[test]
fn a_parent_comes_before_the_defaults() {
    let keys = "defaults = { extends = 'base', ac = 4, wc = 5 }\n[monsters.base]\nhealth = 1\npower = 2\nac = 9";
    let tables = "monsters.base = { health = 1, power = 2, ac = 9 }
                  monsters.rat = { health = 10, power = 2, ac = 9, wc = 5 }";
    assert_same(monsters(keys, "name,health\nrat,10"), tables);
}

#[test]
fn skipped_columns_get_one_warning_whose_line_silences_it() {
    let roster = "name,health,power,Agility,Notes\nrat,10,3,7,hi";
    let scenario = load(&format!("{HERO}rosters.monsters = 'r'"), roster).unwrap();
    let [warning] = scenario.warnings() else { panic!("{:?}", scenario.warnings()) };
    assert_says(warning, &["`Agility`, `Notes`", "dex (as health)", "ac (0)"]);
    let pasted = load(&format!("{HERO}[rosters]\n{}", warning.lines().last().unwrap()), roster);
    let scenario = assert_same(pasted, "monsters.rat = { health = 10, power = 3, dex = 7 }");
    assert!(scenario.warnings().is_empty());
}

#[test]
fn a_table_overrides_its_row_and_warns_of_what_it_hides() {
    let table = "[monsters.rat]\nhealth = 11\npower = 3.0\nac = 2\ndrops.Jade = 0.01";
    let scenario = monsters(&format!("{KEYS}{table}"), BESTIARY).unwrap();
    let [warning] = scenario.warnings() else { panic!("{:?}", scenario.warnings()) };
    assert_says(warning, &["`monsters.rat.health` is 11", "`10`", "row 2, column B (`HP`)"]);
    for (pointer, value) in [("rat/health", 11), ("rat/dex", 7), ("big rat/ac", 2)] {
        assert_eq!(at(&scenario, &format!("/monsters/{pointer}")), value);
    }
}

#[test]
fn paths_reach_cells_and_a_saved_run_needs_no_roster() {
    let mut scenario = monsters(KEYS, BESTIARY).unwrap();
    let path = ValuePath::of_argument("a path", "monsters[tier=2].power").unwrap();
    let address = scenario.parameters(&path).unwrap()[0].span.address().unwrap();
    assert!(address.ends_with("r, row 2, column C (`power`)"), "{address}");
    scenario.set("monsters.rat.power*=2").unwrap();
    assert_eq!(at(&scenario, "/monsters/big rat/power"), 6);
    assert_eq!(resolved(&Scenario::parse(&resolved(&scenario)).unwrap()), resolved(&scenario));
}

#[test]
fn paths_are_relative_to_the_file_that_names_them() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("top.toml", "extends = 'data/base.toml'".into()),
        ("data/base.toml", format!("{HERO}rosters.monsters = ['a.csv', {{ file = 'b.csv' }}]")),
        ("data/a.csv", "name,health,power\nrat,1,2".into()),
        ("data/b.csv", "name,extends\nbat,rat".into()),
    ]
    .map(|(name, text)| (folder.path().join(name), text));
    fs::create_dir(folder.path().join("data")).unwrap();
    files.iter().for_each(|(path, text)| fs::write(path, text).unwrap());
    let scenario = Scenario::load(&files[0].0).unwrap();
    assert_eq!(at(&scenario, "/monsters/bat/power"), 2);
    assert_eq!(scenario.files(), files.map(|(path, _)| path));
}

#[test]
fn a_faulty_entry_is_refused_where_it_stands() {
    for (keys, words) in [
        ("colums = {}", "did you mean `columns`"),
        ("columns.helth = 'health'", "did you mean `health`"),
        ("columns.dex = 'Agilty'", "did you mean `Agility`"),
        ("tags = ['tier']", "has no column `tier`"),
        ("sheet = 'One'", "has no sheets"),
        ("decimal = ';'", "`decimal` cannot be"),
        ("encoding = 'klingon'", "unknown encoding"),
        ("defaults.ac = -1", "`monsters.rat.ac` cannot be -1"),
        ("[rosters.monster]", "did you mean `monsters`"),
    ] {
        assert_refused(
            monsters(keys, "name,health,power,Agility\nrat,1,1,1"),
            &[words, "s.toml:5:"],
        );
    }
}

/// Each value of a record, under the heading that names it alone.
fn cells(path: &str, value: &Value, all: &mut Vec<(String, String)>) {
    match value {
        Value::Table(record) => {
            record.0.iter().for_each(|(key, value)| cells(&format!("{path}.{key}"), value, all));
        }
        Value::List(items) if !items.is_empty() => {
            (0..)
                .zip(items)
                .for_each(|(index, item)| cells(&format!("{path}[{index}]"), item, all));
        }
        Value::Text(text) => all.push((path[1..].into(), text.clone())),
        _ => all.push((path[1..].into(), serde_json::to_string(value).unwrap())),
    }
}

#[test]
fn every_games_fighters_can_come_from_a_roster() {
    for game in crate::games::built_in() {
        let starter = Scenario::parse(game.starter()).unwrap();
        for entry in starter.fighters().iter() {
            let mut row = vec![("name".to_owned(), "copy".to_owned())];
            cells("", &Value::Table((*entry.values).clone()), &mut row);
            let (header, row): (Vec<_>, Vec<_>) = row.into_iter().unzip();
            let section = crate::scenario::model::section(entry.role);
            let text = format!(
                "{}\n[rosters]\n{section} = {{ file = 'r', decimal = '.' }}",
                game.starter()
            );
            let loaded = load(&text, format!("{}\n{}", header.join("\t"), row.join("\t"))).unwrap();
            let copy = loaded.fighters().iter().find(|entry| entry.name == "copy").unwrap();
            assert_eq!(copy.values, entry.values, "{}: {}", game.name(), entry.name);
        }
    }
}
