//! The manual's recipes for CI.

use crate::harness::{Project, finish};

const ACTION: &str = include_str!("../../action.yml");
const RECIPES: [&str; 3] =
    [ACTION, include_str!("../../docs/ci.md"), include_str!("../../docs/clusters/github.yml")];

/// A game in Rust, whose submodule is an empty program so that it builds at once.
fn game_with_a_workspace() -> Project {
    let game = Project::empty();
    game.write("Cargo.toml", "[workspace]");
    let package = "name = 'fightlab'\nversion = '0.1.0'";
    game.write("tools/fightlab/Cargo.toml", &format!("[package]\n{package}\nedition = '2024'"));
    game.write("tools/fightlab/Cargo.lock", &format!("version = 4\n[[package]]\n{package}"));
    game.write("tools/fightlab/src/main.rs", "fn main() {}");
    game.write("tools/fightlab/.git", "gitdir: ../../.git/modules/tools/fightlab");
    game
}

#[test]
fn each_recipe_installs_fightlab_inside_a_cargo_workspace() {
    let lines = RECIPES.iter().flat_map(|recipe| recipe.lines());
    let steps: Vec<&str> = lines.filter(|line| line.contains("cargo install")).collect();
    assert_eq!(steps.len(), 3);
    for step in steps {
        let script = step.trim_start_matches([' ', '-']).trim_start_matches("run: ");
        let (game, temporary) = (game_with_a_workspace(), Project::empty());
        let mut shell = game.program("sh");
        shell.args(["-ec", script]).env("TMPDIR", temporary.path(""));
        shell.env("GITHUB_WORKSPACE", game.path("")).env("CARGO_INSTALL_ROOT", game.path("built"));
        shell
            .env("GITHUB_ACTION_PATH", game.path("tools/fightlab"))
            .env("RUNNER_TEMP", game.path(""));
        let finished =
            finish(shell.env("CARGO_NET_OFFLINE", "true").env_remove("CARGO_TARGET_DIR"));
        assert_eq!(finished.code, Some(0), "{script}: {}", finished.stderr);
        let root = if ACTION.contains(step) { "fightlab" } else { "built" };
        assert!(game.path(root).join("bin/fightlab").is_file(), "{script}");
    }
}

#[test]
fn the_action_fetches_the_base_and_reports_even_a_failure() {
    const HISTORY: &str = r#"
        mkdir -p fightlab/bin "origin/my game" && ln -s "$PROGRAM" fightlab/bin/fightlab && cd origin
        commit() { git add . && git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm "$1"; }
        cp ../fightlab.toml "my game" && "$PROGRAM" check --accept "my game/fightlab.toml"
        git init -q && commit base && export SINCE=$(git rev-parse HEAD)
        echo "constants.hit.melee_base = 5" >> "my game/fightlab.toml" && commit change
        git clone -q --depth=1 "file://$PWD" ../clone && cd ../clone
    "#;
    let runner = Project::with(
        "rules = 'grinweld'\nfights = 5000\nheroes.a = { vit = 9, dex = 50 }\nmonsters.b = { health = 9, power = 1, dex = 50 }\n",
    );
    let (_, script) = ACTION.split_once("run: |").unwrap();
    let mut shell = runner.program("bash");
    shell.args(["-ec", &format!("{HISTORY}{script}")]).env("RUNNER_TEMP", runner.path(""));
    shell.env("PROGRAM", env!("CARGO_BIN_EXE_fightlab"));
    shell.env("SCENARIOS", "my game\n").env("FLAGS", "--require-baseline --junit j.xml");
    for file in ["GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"] {
        shell.env(file, runner.path(file));
    }
    let finished = finish(&mut shell);
    assert_eq!(finished.code, Some(1), "{}", finished.stderr);
    assert!(runner.read("GITHUB_STEP_SUMMARY").contains("Moved by constants.hit.melee_base"));
    assert!(runner.path("clone/j.xml").is_file());
}
