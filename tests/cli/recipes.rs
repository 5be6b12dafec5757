//! The manual's recipes for CI.

use crate::harness::{Project, finish};

const RECIPES: [&str; 2] =
    [include_str!("../../docs/ci.md"), include_str!("../../docs/clusters/github.yml")];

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
        let finished =
            finish(shell.env("CARGO_NET_OFFLINE", "true").env_remove("CARGO_TARGET_DIR"));
        assert_eq!(finished.code, Some(0), "{script}: {}", finished.stderr);
        assert!(game.path("built/bin/fightlab").is_file(), "{script}");
    }
}
