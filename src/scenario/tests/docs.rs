//! The docs and the JSON Schema say what the loader does.

use std::fs;
use std::path::{Path, PathBuf};

use super::parse;
use crate::engine::contract::{Field, FieldDefault, Kind, Origin, Value};
use crate::scenario::loaded::top_level_keys;
use crate::scenario::source::wording;
use crate::scenario::{combined_schema, game_schema};

fn page(name: &str) -> (PathBuf, String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/{name}.md"));
    let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    (path, text)
}

/// The code in the first column of the table under this header.
fn first_column<'a>(page: &'a str, header: &str) -> Vec<&'a str> {
    let rows = page.lines().skip_while(|line| !line.starts_with(header)).skip(2);
    let cells: Vec<&str> = rows.map_while(|row| row.split('`').nth(1)).collect();
    assert!(!cells.is_empty(), "no table under {header}");
    cells
}

#[test]
fn the_reference_pages_examples_work() {
    let (_, page) = page("scenario");
    let blocks = page.split("```toml\n").skip(1).map(|block| block.split("```").next().unwrap());
    let scenario = parse(&blocks.collect::<String>());
    assert_eq!(scenario.matchups().len(), 7);
    for path in first_column(&page, "| Path |") {
        scenario.clone().set(&format!("{path}+=1")).unwrap();
    }
    scenario.clone().set_all(&first_column(&page, "| Change |")).unwrap();
}

#[test]
fn the_schema_and_the_reference_know_every_top_level_key() {
    let (schema, (_, page)) =
        (combined_schema(&crate::games::built_in(), ["hero", "foe"]), page("scenario"));
    let mut in_schema: Vec<&str> =
        schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
    let mut keys: Vec<&str> = top_level_keys().collect();
    in_schema.sort_unstable();
    keys.sort_unstable();
    assert_eq!(in_schema, keys);
    for key in keys {
        assert!(page.contains(&format!("`{key}`")) || page.contains(&format!("[{key}")), "{key}");
    }
}

#[test]
fn the_schema_allows_a_formula_for_an_entrys_setting_but_not_for_the_scenarios() {
    let schema = game_schema(&*crate::games::built_in()[0], ["hero", "foe"]);
    let allows_formula = |table: &serde_json::Value| {
        table["properties"]["max_rounds"]["pattern"].as_str().unwrap().ends_with(r"|^\s*=")
    };
    assert!(allows_formula(&schema["properties"]["matchups"]["items"]));
    assert!(!allows_formula(&schema));
}

#[test]
fn each_games_field_tables_are_current() {
    for game in crate::games::built_in() {
        let (path, written) = page(&format!("reference/{}", game.name()));
        let fields = game.fields();
        let mut current = written.clone();
        let parts = [
            ("hero", &fields.hero),
            ("monster", &fields.monster),
            ("constants", &fields.constants),
            ("matchup", &fields.matchup),
        ];
        // One table serves where heroes and monsters have the same fields.
        let alike = rows(&fields.hero, "") == rows(&fields.monster, "");
        let needed = |part, fields: &[Field]| !(fields.is_empty() || (alike && part == "monster"));
        for (part, fields) in parts.into_iter().filter(|(part, fields)| needed(*part, fields)) {
            let marker = format!("<!-- fields:{part} -->\n");
            let start = marker.len()
                + current.find(&marker).unwrap_or_else(|| panic!("{path:?} lacks {marker}"));
            let end = start + current[start..].find("<!-- /fields -->").unwrap();
            let header = "| Name | Meaning | Accepts | Default | Origin |\n|---|---|---|---|---|\n";
            current.replace_range(start..end, &format!("{header}{}", rows(fields, "")));
        }
        if current != written {
            let accept = std::env::var("FIGHTLAB_ACCEPT").is_ok_and(|value| value == "1");
            assert!(
                accept,
                "{path:?} is out of date; run the tests with FIGHTLAB_ACCEPT=1 to rewrite its tables"
            );
            fs::write(path, current).unwrap();
        }
    }
}

fn rows(fields: &[Field], prefix: &str) -> String {
    let mut text = String::new();
    // Neighbours that differ only in name share a row.
    let but_name = |field: &Field| format!("{:?}", Field { name: String::new(), ..field.clone() });
    for alike in fields.chunk_by(|one, other| but_name(one) == but_name(other)) {
        let field = &alike[0];
        let name = format!("{prefix}{}", field.name);
        let others: String = alike[1..].iter().map(|other| format!(", `{}`", other.name)).collect();
        let is_mere_group = matches!(
            (&field.kind, &field.default),
            (Kind::Table { shorthand: None, .. }, FieldDefault::Empty)
        );
        if !is_mere_group {
            let default = match &field.default {
                FieldDefault::Required => "required".into(),
                FieldDefault::Value(value) => format!("`{}`", as_toml(value)),
                FieldDefault::SameAs(other) => format!("`{prefix}{other}`"),
                FieldDefault::Empty => "empty".into(),
                FieldDefault::Absent(meaning) => meaning.clone(),
            };
            let origin = match field.origin {
                Origin::Assumed => "**assumed**".into(),
                ref other => format!("{other:?}").to_lowercase(),
            };
            let cells = [
                format!("`{name}`{others}"),
                field.help.clone(),
                wording::kind(&field.kind),
                default,
                origin,
            ];
            text += &format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
        }
        text += &inner_rows(&field.kind, &name);
    }
    text
}

fn inner_rows(kind: &Kind, name: &str) -> String {
    match kind {
        Kind::Table { fields, .. } => rows(fields, &format!("{name}.")),
        Kind::List { item, .. } => inner_rows(item, &format!("{name}[*]")),
        Kind::Map(item) => inner_rows(item, &format!("{name}.*")),
        _ => String::new(),
    }
}

fn as_toml(value: &Value) -> String {
    toml::Value::try_from(value).unwrap().to_string()
}
