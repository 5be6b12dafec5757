//! The copies of rosters that `tune --write` leaves. Each value starts outside its bounds, under a target that always
//! holds, so it must move to the nearer bound.

use std::fs;

use encoding_rs::WINDOWS_1251;
use rust_xlsxwriter::{Format, Workbook};

use super::assert_has;
use crate::harness::Project;

const HEAD: &str =
    "rules = 'grinweld'\ntargets = [{ hero_crit_rate = { max = 0.9 } }]\nheroes.kay.vit = 90\n";
const POWER: &str = "tune --write --out o --vary monsters.ogre.power=25:30";

fn project(file: &str, roster: impl AsRef<[u8]>, keys: &str) -> Project {
    let project = Project::with(&format!("{HEAD}[rosters.monsters]\nfile = '{file}'\n{keys}"));
    fs::write(project.path(file), roster).unwrap();
    project
}

#[test]
fn a_text_copy_differs_only_in_the_changed_cells() {
    let roster = |health: &str, power: &str, share: &str, ac: &str| {
        let text = format!(
            "# Звери\r\nname;health;power;spell_share;ac\r\nogre;\"{health} (4d8; big)\"; {power} ;{share} %;{ac}\r\nКрыса;5;2;0,5;\r\n"
        );
        WINDOWS_1251.encode(&text).0.into_owned()
    };
    let before = roster("30", "20", "10", "");
    let project = project("m.csv", &before, "encoding = 'windows-1251'\nleading_number = true");
    let more = "--vary monsters.ogre.health=35:40 --vary monsters.ogre.spell_share=0.125:0.2:0.005 --vary monsters.ogre.ac=1:2";
    let said = project.ok(&format!("{POWER} {more}")).stderr;
    assert_has(&said, &["tuned-m.csv is m.csv with 4 new values", "copy it over m.csv"]);
    assert_eq!(fs::read(project.path("o/tuned-m.csv")).unwrap(), roster("35", "25", "12,5", "1"));
    assert_eq!(fs::read(project.path("m.csv")).unwrap(), before);
}

#[test]
fn a_value_without_a_column_gets_one() {
    let project = project("m.csv", "name,health,power\nogre,30,20\nrat,5,2", "defaults.ac = 0");
    project.ok("tune --write --out o --vary monsters.rat.ac=1:2");
    assert_eq!(project.read("o/tuned-m.csv"), "name,health,power,ac\nogre,30,20,\nrat,5,2,1");
}

#[test]
fn a_cell_that_gives_two_values_is_never_written_twice() {
    let shared =
        project("m.csv", "name,health,power\nogre,30,20", "columns = { health = 'B', dex = 'B' }");
    let more = "--vary monsters.ogre.health=50:60 --vary monsters.ogre.dex=35:40";
    assert_has(&shared.ok(&format!("{POWER} {more}")).stderr, &["2 more values"]);
    assert_eq!(shared.read("o/tuned-m.csv"), "name,health,power\nogre,30,25");

    let entries = "[{ file = 'm.csv', name = 'A' }, { file = 'm.csv', name = 'B' }]";
    let twice = Project::with(&format!("{HEAD}rosters.monsters = {entries}"));
    twice.write("m.csv", "name,twin,health,power\nogre,troll,30,20");
    twice.ok(&format!("{POWER} --vary monsters.troll.power=25:30"));
    assert_eq!(twice.read("o/tuned-m.csv"), "name,twin,health,power\nogre,troll,30,25");
}

#[test]
fn a_json_copy_keeps_its_layout() {
    let json = |ac: &str, power: u32, wc: &str| {
        format!(
            "{{\"all\": [null, {{{ac}\n  \"name\": \"ogre\", \"params\": [30,  {power}], \"wc\": {wc}\n}}]}}"
        )
    };
    let keys = "rows = 'all'\ncolumns = { health = 'params[0]', power = 'params[1]' }";
    let project = project("m.json", json("", 20, "null"), keys);
    project.ok(&format!("{POWER} --vary monsters.ogre.ac=1:2 --vary monsters.ogre.wc=3:4"));
    assert_eq!(project.read("o/tuned-m.json"), json("\n  \"ac\": 1,", 25, "3"));
    assert_has(&project.read("o/tuned.csv"), &["power,20,25,m.json,2"]);
}

#[test]
fn a_workbook_gets_a_csv_in_the_sheets_layout() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("Deep cave").unwrap();
    sheet.write(0, 1, "=Beasts").unwrap();
    sheet.write_row(2, 1, ["name", "health", "power", "spell_share"]).unwrap();
    sheet.write(3, 1, "ogre").unwrap().write_row(3, 2, [30, 20]).unwrap();
    sheet.write_with_format(3, 4, 0.125, &Format::new().set_num_format("0.0%")).unwrap();
    let project = project("m.xlsx", book.save_to_buffer().unwrap(), "");
    assert_has(&project.ok(POWER).stderr, &["is sheet `Deep cave` of m.xlsx with 1 new value"]);
    let copy = ",'=Beasts,,,\n,,,,\n,name,health,power,spell_share\n,ogre,30,25,12.5%\n";
    assert_eq!(project.read("o/tuned-m-Deep_cave.csv"), copy);
    project.ok(&format!("{POWER} --csv-dialect excel-eu"));
    assert!(project.read("o/tuned-m-Deep_cave.csv").ends_with(";ogre;30;25;12,5%\r\n"));
}

#[test]
fn only_an_unchanged_copy_is_replaced_or_removed() {
    let project = project("m.csv", "name,health,power\nogre,30,20\n", "");
    project.ok(POWER);
    project.ok("tune --write --out o --vary monsters.ogre.power=26:30");
    let copy = project.read("o/tuned-m.csv");
    assert_eq!(copy, "name,health,power\nogre,30,26\n");

    project.write("o/tuned-m.csv", &format!("{copy}rat,5,2\n"));
    project.refuses(POWER, "not a file that fightlab wrote");
    project.write("o/tuned-m.csv", &copy);
    project.write("m.csv", &copy);
    project.ok(POWER);
    assert_eq!(project.names_in("o"), [""; 0]);
}

#[test]
fn a_value_that_a_table_overrides_changes_in_that_table() {
    let project =
        project("m.csv", "name,health,power\nogre,30,varies\n", "[monsters.ogre]\npower = 20\n");
    project.ok(POWER);
    assert!(project.read("fightlab.toml").ends_with("power = 25\n"));
    assert!(!project.path("o").exists());
}
