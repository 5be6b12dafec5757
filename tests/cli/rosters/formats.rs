//! JSON, encodings, and the formats that are refused.

use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use super::{BOTH, assert_has, project};

#[test]
fn json_is_a_list_or_is_keyed_by_name() {
    for json in [
        r#"[null, {"name": "Ogre", "health": 40, "attack": 12}, {"health": "5", "name": "Rat", "attack": null}]"#,
        r#"{"Ogre": {"health": 4e1, "attack": 12}, "Gone": null, "Rat": {"health": 5}}"#,
    ] {
        project("m.json", json, "").loads_in_silence(&BOTH);
    }
}

#[test]
fn paths_reach_into_a_larger_json_file() {
    let json = r#"{"version": 2, "data": {"items": [{"cost": 1}], "enemies": [
        {"name": "Ogre", "params": [40, 9], "stats": {"atk": 12}, "tags": ["big", "slow"]},
        {"name": "Rat", "params": [5, 9], "tags": []}]}}"#;
    let keys = "rows = 'data.enemies', columns = { health = 'params[0]', attack = 'stats.atk' }, ignore = 'params'";
    let stated = project("m.json", json, keys);
    stated.loads_in_silence(&BOTH);
    assert_eq!(stated.monsters().0["Ogre"]["tags"]["tags"], "big; slow");
    project("m.json", json, "").is_mended(&["rows = \"data.enemies\""], &BOTH);
    project("m.json", json, "rows = 'data.foes'").is_mended(&["no list or object at"], &BOTH);
}

#[test]
fn no_object_is_dropped_unless_the_entry_says_so() {
    let ogre = r#"{"name": "Ogre", "health": 40, "attack": 12}"#;
    for (rat, phrase) in [
        (r#"{"name": "Rat"}"#, "`Rat` needs `health`"),
        (r#"{"Name": "Rat", "Health": 5}"#, "two columns"),
    ] {
        project("m.json", format!("[{ogre}, {rat}]"), "")
            .is_mended(&[phrase, "leaves out 1 row"], &BOTH[..1]);
    }
}

#[test]
fn other_keys_beside_the_fighters_can_be_ignored() {
    let json = r#"{"$schema": "a", "version": 2, "Ogre": {"health": 40, "attack": 12}, "Rat": {"health": 5}}"#;
    project("m.json", json, "").is_mended(&[r#"ignore = ["$schema", "version"]"#], &BOTH);
}

#[test]
fn errors_in_json_give_the_line() {
    let json = "[\n {\"name\": \"Ogre\",\n  \"health\": \"lots\"},\n {\"name\": \"Rat\",\n  \"health\": -1}\n]";
    assert_has(
        &project("m.json", json, "").refusal(),
        &["m.json:3:13", "m.json, line 5 (`health`)"],
    );
    assert_has(
        &project("m.json", "[\n{\"name\": 1,}]", "").refusal(),
        &["not valid JSON", "m.json:2:"],
    );
    project("m.json", "[7]", "").refuses("run", "7 is no fighter");
}

#[test]
fn other_formats_are_refused_by_name() {
    for (file, text, format) in [
        ("m.yml", "Ogre:\n  health: 40", "YAML"),
        ("m.txt", "- name: Ogre\n  health: 40", "YAML"),
        ("m.xls", "<html><table>name,health", "HTML"),
        ("m.XML", "<monsters/>", "XML"),
    ] {
        project(file, text, "").refuses("run", &format!("it is {format}, which is no format"));
    }
    project("m.csv", "[Bestiary]\nname,health,attack\nOgre,40,12", "").loads_in_silence(&BOTH[..1]);
}

#[test]
fn a_guessed_encoding_is_named_and_short_western_names_stay() {
    let western = [
        "Fée", "Père", "Señor", "Bär", "Öl", "Åke", "Søren", "Niño", "Dragão", "Città", "Große",
        "Œil", "Ent’s",
    ];
    let others = [(SHIFT_JIS, ["スライム", "ゴブリン"]), (WINDOWS_1251, ["Гоблин", "Крыса"])];
    for (encoding, names) in
        western.map(|name| (WINDOWS_1252, [name, "Rat"])).into_iter().chain(others)
    {
        let roster = format!("name,health,attack\n{},40,12\n{},5,2\n", names[0], names[1]);
        let project = project("m.csv", encoding.encode(&roster).0, "");
        let warning = project.loads(&[(names[0], 40.0, 12.0), (names[1], 5.0, 2.0)]);
        assert_has(
            &warning,
            &[&format!("m.csv:2 is not UTF-8, so the file was read as {}", encoding.name())],
        );
    }
}

#[test]
fn a_stated_encoding_wins_over_the_guess() {
    let roster = b"name,health,attack\nP\xe8re,40,12";
    project("m.csv", roster, "encoding = 'windows-1250'").loads_in_silence(&[("Pčre", 40.0, 12.0)]);
}
