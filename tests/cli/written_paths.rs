//! The paths that a scenario names, as a designer on Windows writes them.

use crate::harness::*;

fn project(separator: &str) -> Project {
    let written = |text: &str| text.replace('/', separator);
    let project = Project::with(&written("extends = './shared/base.toml'\nheroes.a.health = 9"));
    let base = "rules = 'rules/game'\nrosters.monsters = '../data/beasts.csv'\nfights = 100";
    project.write("shared/base.toml", &written(base));
    project.write("shared/rules/game", "turn { hit(d6) }");
    project.write("data/beasts.csv", "name,health\nrat,7\n");
    project
}

#[test]
fn a_backslash_means_the_same_as_a_slash() {
    let [slashes, backslashes] = ["/", "\\"].map(|it| project(it).ok("run --format csv").stdout);
    assert_eq!(backslashes, slashes);
}

#[test]
fn a_backslash_that_toml_took_for_an_escape_is_explained() {
    Project::with(r#"extends = "shared\base.toml""#).refuses("run", "in single quotes");
}
