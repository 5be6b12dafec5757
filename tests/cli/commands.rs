use crate::harness::*;

#[test]
fn init_then_run_works_in_an_empty_folder() {
    let project = Project::empty();
    project.refuses("run", "fightlab init");
    assert!(project.ok("init").stderr.ends_with("  fightlab run\n"));
    assert!(!project.ok("run --fights 1000").stderr.contains("warning"));
    assert!(!project.rows("results/fightlab/summary.csv").is_empty());
}

#[test]
fn init_overwrites_nothing() {
    let project = Project::with("mine");
    project.refuses("init", "already exists");
    project.refuses("init fightlab.toml", "cannot write");
    project.refuses("init other --rules grinwald", "grinweld");
    assert_eq!(project.names_in("."), ["fightlab.toml"]);
    assert_eq!(project.read("fightlab.toml"), "mine");
    let stderr = project.ok("init a/b --rules grinweld").stderr;
    project.ok(&format!("{} --fights 1", stderr.rsplit_once("  fightlab ").unwrap().1));
}

#[test]
fn bad_input_gets_exit_2_and_the_cause() {
    let project = Project::with(ROSTER);
    project.write("typo.toml", &ROSTER.replace("doublehit", "dublehit"));
    let lacking = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (arguments, reason) in [
        ("", "Usage"),
        ("run missing.toml", "missing.toml"),
        ("run typo.toml", "doublehit"),
        ("run --fights 0", "--fights"),
        ("run --fights -5", "--fights"),
        ("run --fights 1.5", "--fights"),
        ("run --fights 2e12", "1,000,000,000,000"),
        ("run --threads 0", "--threads"),
        ("run --precision 0", "--precision"),
        ("run --precision NaN", "--precision"),
        ("run --precision 5", "0.1%"),
        ("run --hero knigt", "knight"),
        ("run --set heroes.knight.strr=1", "str"),
        (&format!("run --simd {lacking}"), "this processor has no"),
        ("replay --fight 1 --find win", "cannot be used with"),
        ("replay --fight 1e12", "999,999,999,999"),
    ] {
        project.refuses(arguments, reason);
    }
    assert_eq!(project.names_in("."), ["fightlab.toml", "typo.toml"]);
}

#[test]
fn explain_shows_the_same_steps_in_each_format() {
    let project = Project::with(ROSTER);
    let explain = |format: &str| {
        project.ok(&format!("explain --hero knight --foe ogre --format {format}")).stdout
    };
    let (table, steps) = (explain("table"), rows(&explain("csv")));
    // 110 / 100 × 55 × 1.4 is 84.7%, which a whole roll beats 84 times in 100.
    assert!(
        table.contains("84%")
            && steps.iter().any(|step| (number(step, "value") - 0.84).abs() < 1e-9),
        "{table}"
    );
    assert!(steps.iter().all(|step| table.contains(&step["step"])), "{table}");
    assert_eq!(
        serde_json::from_str::<Vec<serde_json::Value>>(&explain("json")).unwrap().len(),
        steps.len()
    );
    assert_fits_the_terminal(&table);
}

#[test]
fn schema_and_completions_describe_the_program() {
    let project = Project::empty();
    let schema: serde_json::Value = serde_json::from_str(&project.ok("schema").stdout).unwrap();
    assert!(schema["$schema"].is_string() && schema.to_string().contains("weapon_mastery"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(project.ok(&format!("completions {shell}")).stdout.contains("precision"));
    }
}

#[test]
fn the_manual_names_every_flag_and_column() {
    let project = Project::with(ROSTER);
    let (commands, metrics) =
        (include_str!("../../docs/commands.md"), include_str!("../../docs/metrics.md"));
    let names = "run studio explain replay compare weights tune ranges check merge init schema";
    for command in names.split(' ') {
        let help = project.ok(&format!("{command} --help")).stdout;
        let words = help.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(commands.contains(&format!("`{flag}")), "{command} {flag}");
        }
    }
    let summary = project.table("run").remove(0);
    for column in
        summary.keys().filter(|column| !column.contains('.') && !column.ends_with("_per_hour"))
    {
        assert!(metrics.contains(&format!("`{column}`")), "{column}");
    }
}

#[test]
fn the_csv_dialect_applies_to_every_command_that_writes_csv() {
    let project = Project::with(&format!("{ROSTER}{}", crate::report::TARGETS));
    let flags = "--hero knight --foe ogre --format csv --csv-dialect excel-eu";
    let vary = "--vary monsters.ogre.power=419:421 --max-fights 2k";
    for command in [
        "explain",
        "replay",
        "compare --set seed=2",
        "weights --of heroes.knight.str",
        "check --max-fights 2k",
        &format!("tune {vary}"),
        &format!("ranges {vary}"),
    ] {
        let printed = project.run(&format!("{command} {flags}")).stdout;
        assert!(printed.starts_with('\u{feff}') && printed.contains(';'), "{command}: {printed}");
    }
}
