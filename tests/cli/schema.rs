//! The JSON Schema, as an editor reads it.

use serde_json::{Value, json};

use crate::harness::*;

/// Finds the schemas at a path as Taplo does when it completes. It follows no `then`, and passes over a schema that has
/// an `allOf`.
fn schemas_at<'a>(schema: &'a Value, path: &[&str]) -> Vec<&'a Value> {
    let branches = schema["anyOf"].as_array().into_iter().flatten();
    let mut found: Vec<_> = branches.flat_map(|branch| schemas_at(branch, path)).collect();
    match path {
        _ if !schema.is_object() => {}
        [] => found.extend(schema["allOf"].is_null().then_some(schema)),
        ["[]", rest @ ..] => found.extend(schemas_at(&schema["items"], rest)),
        [key, rest @ ..] => {
            found.extend(schemas_at(&schema["properties"][key], rest));
            found.extend(schemas_at(&schema["additionalProperties"], rest));
        }
    }
    found
}

/// Asserts that an editor would offer every key within a value, and counts them.
fn assert_completes(schema: &Value, path: &[&str], value: &Value) -> usize {
    let within = |step, value| assert_completes(schema, &[path, &[step]].concat(), value);
    match value {
        Value::Array(items) => items.iter().map(|item| within("[]", item)).sum(),
        Value::Object(table) => {
            for key in table.keys() {
                // The user chooses the keys of a table such as `heroes`.
                let offers = |table: &Value| {
                    table["properties"][key].is_object()
                        || table["additionalProperties"].is_object()
                };
                assert!(schemas_at(schema, path).into_iter().any(offers), "{path:?}: {key}");
            }
            table.iter().map(|(key, value)| 1 + within(key, value)).sum()
        }
        _ => 0,
    }
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn init_links_a_flat_schema_that_completes_every_key_of_its_game() {
    for (game, rules) in [
        ("grinweld", "grinweld"),
        ("helbreath", "helbreath"),
        ("stoneshard", "stoneshard"),
        ("custom", "game.rules"),
    ] {
        let project = Project::empty();
        project.ok(&format!("init --rules {game}"));
        let scenario = project.read("fightlab.toml");
        let linked =
            project.read(scenario.lines().next().unwrap().strip_prefix("#:schema ").unwrap());
        assert_eq!(linked, project.ok(&format!("schema --rules {rules}")).stdout);

        // A saved run spells out every default.
        project.ok("run --fights 1 --out out --no-report");
        let mut schema = parsed(&linked);
        assert!(assert_completes(&schema, &[], &parsed(&project.read("out/run.json"))) > 30);

        // The one condition says which keys are required.
        let [_, then] =
            ["if", "then"].map(|keyword| schema.as_object_mut().unwrap().remove(keyword));
        assert!(!then.unwrap().to_string().contains("\"type\""), "{game}");
        for keyword in ["\"if\":", "\"allOf\":", "\"$ref\":"] {
            assert!(!schema.to_string().contains(keyword), "{game}: {keyword}");
        }
    }
}

#[test]
fn the_schema_of_all_games_completes_what_they_share() {
    let schema = parsed(&Project::empty().ok("schema").stdout);
    assert_completes(
        &schema,
        &[],
        &json!({ "fights": 1, "targets": [{ "win_rate": { "min": 0 } }] }),
    );
}

#[test]
fn a_file_takes_precedence_over_the_game_of_its_name() {
    let project = Project::empty();
    project.refuses("schema --rules grinwald", "did you mean `grinweld`");
    project.refuses("schema --rules missing.rules", "missing.rules");
    for name in ["grinweld", "mine"] {
        project.write(name, "stat pluck = 1\nturn { hit(self.pluck) }");
        assert!(project.ok(&format!("schema --rules {name}")).stdout.contains("pluck"));
    }
}

#[test]
fn a_schema_replaces_only_an_earlier_one() {
    let project = Project::empty();
    assert_eq!(project.ok("schema --out a/grinweld.schema.json").stdout, "");
    assert_eq!(project.read("a/grinweld.schema.json"), project.ok("schema").stdout);
    project.ok("init a");
    assert_eq!(
        project.read("a/grinweld.schema.json"),
        project.ok("schema --rules grinweld").stdout
    );

    let theirs = r#"{ "$schema": "http://json-schema.org/draft-07/schema#", "title": "Loot" }"#;
    project.write("grinweld.schema.json", theirs);
    let before = project.snapshot(".");
    for command in ["schema --out grinweld.schema.json", "schema --out a/fightlab.toml", "init"] {
        project.refuses(command, "will not be replaced");
        assert_eq!(project.snapshot("."), before, "{command}");
    }
}
