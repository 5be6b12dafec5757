//! Answers that could be taken for something else: a line's label, a sign, an overridden flag or a partial verdict.

use crate::harness::{Project, number, one_line};

fn with_rules(rules: &str) -> Project {
    let project = Project::with(
        "rules = 'game.rules'\nfights = 20_000\nheroes.h.health = 50\nmonsters.m.health = 50",
    );
    project.write("game.rules", rules);
    project
}

#[test]
fn replay_files_each_line_under_the_action_that_did_it() {
    let project = with_rules(
        "state mana = 10
        action zap() { let size = 30; hit(size) }
        action cast() { let cost = 1; zap() }
        turn { self.mana -= 3; if self.mana > 0 { cast() } }",
    );
    let story = project.ok("replay").stdout;
    let lines = story.lines().skip_while(|line| !line.starts_with("Round 1")).skip(1);
    let expected = [
        "h, turn",
        "self.mana = 7",
        "h, cast",
        "cost = 1",
        "h, zap: hits for 30, m has 20",
        "size = 30",
    ];
    assert_eq!(Vec::from_iter(lines.take(6).map(str::trim)), expected);
}

#[test]
fn the_exit_code_of_explain_does_not_depend_on_the_seed() {
    for (rules, code) in [
        ("turn { hit(6 / (d2 - 1)) }", 0),
        ("stat luck = 0\nturn { if chance(30%) { hit(1 / self.luck) } }", 2),
        ("stat luck = 0\nturn { if round > 1e5 { hit(1 / self.luck) } }", 0),
    ] {
        let project = with_rules(rules);
        for seed in 1..=12 {
            let finished = project.run(&format!("explain --set seed={seed}"));
            assert_eq!(finished.code, Some(code), "seed {seed} of {rules}: {}", finished.stderr);
        }
    }
}

#[test]
fn a_gain_has_a_positive_worth_beside_a_harmful_value() {
    // A point of burden takes off what two of power add.
    let project = with_rules(
        "stat burden = 20, power = 50
        turn { if chance(self.power / 100 - self.burden / 50 + 0.4) { hit(d10) } }",
    );
    let rates = |flags: &str| {
        let of = "--of heroes.h.burden --of heroes.h.power";
        let found = project.table(&format!("weights {of} {flags}"));
        ["burden", "power"].map(|name| {
            number(found.iter().find(|row| row["path"].ends_with(name)).unwrap(), "exchange_rate")
        })
    };
    for metric in ["win_rate", "loss_rate"] {
        let [burden, power] = rates(&format!("--metric {metric}"));
        assert!((burden + 2.0).abs() < 0.4 && power == 1.0, "{metric}: {burden}, {power}");
        let [burden, power] = rates(&format!("--metric {metric} --per burden"));
        assert!(burden == -1.0 && (power - 0.5).abs() < 0.1, "{metric}: {burden}, {power}");
    }
    assert!(project.ok("weights --per burden").stdout.contains("points less of burden"));
}

const DUEL: &str = "rules = 'grinweld'
heroes.knight = { vit = 1200, str = 160, dex = 110, wc = 21, ac = 20, slots = ['weapon', 'weapon'] }
monsters.ogre = { health = 1460, power = 420, dex = 100, ac = 20, wc = 20 }
";

#[test]
fn a_sweep_that_replaces_a_flag_says_so() {
    for (name, values, flag) in
        [("seed", "1, 2", "7"), ("fights", "10, 20", "7"), ("precision", "0.1, 0.2", "0.3")]
    {
        let project = Project::with(&format!("{DUEL}fights = 500\nsweep.{name} = [{values}]"));
        let stderr = project.ok(&format!("run --quiet --{name} {flag}")).stderr;
        let expected = format!("the sweep of `{name}` replaces what --{name} gave it");
        assert!(stderr.contains(&expected), "{stderr}");
        assert_eq!(project.ok("run --quiet").stderr, "");
        assert_eq!(project.ok(&format!("run --quiet --{name} {flag} --no-sweep")).stderr, "");
    }
}

#[test]
fn tune_and_ranges_say_what_a_filter_leaves_out() {
    let project = Project::with(&format!(
        "{DUEL}heroes.squire = {{ extends = 'knight', str = 120 }}
        targets = [
            {{ hero = 'knight', win_rate = {{ min = 0.6, max = 0.9 }} }},
            {{ mean_by = ['hero'], win_rate.spread = 0.05 }},
        ]
        tune.'monsters.ogre.power' = {{ min = 300, max = 420 }}"
    ));
    let tuned = project.ok("tune --hero knight --html page.html");
    let ranges = project.ok("ranges --hero knight --set monsters.ogre.power=320");
    for finished in [&tuned, &ranges] {
        let words = one_line(&finished.stdout);
        assert!(words.contains("The filters leave out 1 check"), "{words}");
        assert!(finished.stderr.contains("checks of groups"), "{}", finished.stderr);
    }
    assert!(!(tuned.stdout + &project.read("page.html")).contains("All targets"));
    assert!(!tuned.stderr.contains("add --write"), "{}", tuned.stderr);
}

#[test]
fn each_end_of_a_range_passes_check() {
    let project = Project::with(&format!(
        "{DUEL}targets = [{{ win_rate = {{ min = 0.45, max = 0.55 }} }}]
        tune.'monsters.ogre.power' = {{ min = 100, max = 2000 }}
        tune.'monsters.ogre.health' = {{ min = 100, max = 9000 }}"
    ));
    for range in project.table("ranges") {
        for (end, edge) in [("low", 0.55), ("high", 0.45)] {
            let change = format!("--set {}={}", range["path"], range[end]);
            project.ok(&format!("check {change}"));
            let run = project.table(&format!("run {change} --fights 200k"));
            let win_rate = number(&run[0], "win_rate");
            assert!((win_rate - edge).abs() < 0.01, "{change}: {win_rate}");
        }
    }
}
