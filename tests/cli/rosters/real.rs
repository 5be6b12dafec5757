//! Each folder of tests/rosters/real imitates a fault that the table of a public game met.

use std::path::Path;

use super::{OGRE, RAT, assert_has};
use crate::committed::ROOT;
use crate::harness::Project;

fn folder(name: &str) -> Project {
    Project::copy_of(&Path::new(ROOT).join("tests/rosters/real").join(name))
}

fn other_scenario(name: &str, scenario: &str) -> Project {
    let project = folder(name);
    project.write("fightlab.toml", &project.read(scenario));
    project
}

#[test]
fn caption_row_under_header() {
    folder("caption-row-under-header").loads_in_silence(&[OGRE]);
}

#[test]
fn column_called_tags() {
    for scenario in ["fightlab.toml", "plain.toml"] {
        let project = other_scenario("column-called-tags", scenario);
        project.loads_in_silence(&[OGRE]);
        assert_eq!(project.monsters().0["Ogre"]["tags"], serde_json::json!({ "tags": "giant" }));
    }
}

#[test]
fn ditto_marks() {
    let (monsters, warnings) = folder("ditto-marks").monsters();
    assert_eq!([&monsters["a"]["health"], &monsters["c"]["health"]], [100, 300]);
    assert_has(&warnings, &["row 2, column D (`notes`): this cell seems to hold rows"]);
}

#[test]
fn empty_style_attribute() {
    folder("empty-style-attribute").loads_in_silence(&[OGRE]);
}

#[test]
fn fractional_health_formula() {
    folder("fractional-health-formula")
        .is_mended(&["112.5", "round = true"], &[("Ogre", 113.0, 3.0)]);
}

#[test]
fn grouped_headings() {
    let project = folder("grouped-headings");
    let warning = project.loads(&[("Ogre", 60.0, 15.0)]);
    project.paste_entry(&warning);
    project.loads_in_silence(&[("Ogre", 60.0, 15.0)]);
    project.paste_entry("monsters = { file = 'm.xlsx' }");
    project.is_mended(
        &["two columns give `health`", "two columns give `attack`", "Easy.health"],
        &[OGRE],
    );
}

#[test]
fn headerless_loses_first_row() {
    let all = [OGRE, RAT, ("Wolf", 18.0, 6.0)];
    folder("headerless-loses-first-row").is_mended(&["has no header", "header = false"], &all);
    let followed = other_scenario("headerless-loses-first-row", "followed.toml");
    let warning = followed.loads(&all[1..]);
    assert_has(&warning, &["row 1 was taken for the header, but looks like a fighter"]);
    followed.paste_entry(&warning);
    followed.loads_in_silence(&all);
}

#[test]
fn ignore_glob_eats_field() {
    folder("ignore-glob-eats-field").loads_in_silence(&[OGRE]);
}

#[test]
fn json_read_as_csv() {
    folder("json-read-as-csv").loads_in_silence(&[OGRE]);
}

#[test]
fn lookalikes_one_at_a_time() {
    let phrases = [
        "`AttacksAir`",
        "`AttacksGround`",
        "`AttackDelay`",
        "`AttackSound`",
        "attack = \"Damage\"",
    ];
    folder("lookalikes-one-at-a-time").is_mended(&phrases, &[OGRE]);
}

#[test]
fn name_needs_two_columns() {
    let both = [("Ogre easy", 40.0, 12.0), ("Ogre hard", 60.0, 15.0)];
    folder("name-needs-two-columns").is_mended(&["name = [\"name\", \"mode\"]"], &both);
}

#[test]
fn name_suggestion_is_column_a() {
    folder("name-suggestion-is-column-a").is_mended(&["name = \"Title\""], &[OGRE, RAT]);
    let phrases =
        ["row 1, column A", "name = \"怪物\"", "this row has 4 cells", "leaves out 1 row"];
    other_scenario("name-suggestion-is-column-a", "wide.toml")
        .is_mended(&phrases, &[("食人魔", 40.0, 12.0)]);
}

#[test]
fn no_way_to_skip_a_row() {
    let phrases = ["row 3", "row 4", "row 5", "row 6", "loads 1 fighter and leaves out 4 rows"];
    folder("no-way-to-skip-a-row").is_mended(&phrases, &[OGRE]);
}

#[test]
fn number_with_note() {
    let phrases = ["leading_number = true", "empty = [\"-\"]"];
    folder("number-with-note").is_mended(&phrases, &[("Ogre", 45.0, 12.0), ("Rat", 5.0, 1.0)]);
}

#[test]
fn override_cannot_mend_a_cell() {
    folder("override-cannot-mend-a-cell").loads_in_silence(&[OGRE, ("Wraith", 25.0, 3.0)]);
}

#[test]
fn percent_cell_in_number_stat() {
    let warning = folder("percent-cell-in-number-stat").loads(&[("Ogre", 40.0, 1.5)]);
    assert_has(&warning, &["column C (`attack`): `150%`", "declare the stat a share"]);
}

#[test]
fn workbook_outside_xl() {
    folder("workbook-outside-xl").loads_in_silence(&[OGRE]);
}
