//! Targets that compare groups, against odds that follow from the rules.

use serde_json::Value;

use super::{assert_has, named};
use crate::harness::{Project, assert_fits_the_terminal, number, rows};

/// Fights of one round, which a hero wins if `110 × its dex / the foe's dex` is above a roll of 1 to 100. The tiers are
/// written out of order, and 10 sorts before 2 as text.
///
/// | | tier 1 | tier 2 | tier 10 |
/// |---|---|---|---|
/// | ace | 50% | 40% | 20% |
/// | duke | 60% | 48% | 23% |
const LADDER: &str = "
rules = 'grinweld'
fights = 20_000
[heroes]
ace = { vit = 1, dex = 101, weapon_mastery = 100, tags = { build = 'quick', level = 1 } }
duke = { vit = 1, dex = 121, weapon_mastery = 100, tags = { build = 'sly', level = 1 } }
[monsters]
wolf = { health = 1, power = 1, dex = 277, xp = 15, tags = { tier = 2, zone = 'woods' } }
troll = { health = 1, power = 1, dex = 555, xp = 45, tags = { tier = 10, zone = 'caves' } }
rat = { health = 1, power = 1, dex = 220, xp = 10, tags = { tier = 1, zone = 'town' } }
";

/// No hero ever beats it.
const WALL: &str = "wall = { health = 1, power = 1, dex = 99_999, xp = 1, tags.tier = 0 }\n";

fn ladder(more: &str, target: &str) -> Project {
    Project::with(&format!("{LADDER}{more}[[targets]]\nname = 't'\n{target}\n"))
}

/// Asserts the subjects, in order, and that each interval is narrow and holds the exact answer.
#[track_caller]
fn assert_measures(checks: &[Value], exact: &[(&str, f64)]) {
    assert_eq!(checks.len(), exact.len(), "{checks:?}");
    for (check, &(subject, truth)) in checks.iter().zip(exact) {
        let [low, high] = ["low", "high"].map(|end| check[end].as_f64().unwrap());
        assert_eq!(check["subject"], subject);
        assert!(low < truth && truth < high && high - low < truth / 2.0, "{truth}: {check}");
    }
}

fn statuses(checks: &[Value]) -> Vec<&str> {
    checks.iter().map(|check| check["status"].as_str().unwrap()).collect()
}

#[test]
fn a_step_is_each_group_over_the_one_before_in_rising_order() {
    let target =
        "mean_by = 'foe.tier'\nwithin = 'hero'\nxp_per_hour.step = { min = 1.1, max = 1.35 }";
    let project = ladder("", target);
    let checks = project.checks(1, "");
    assert_measures(
        &checks,
        &[
            ("step from foe.tier = 1 to 2 within hero = ace", 40.0 * 15.0 / (50.0 * 10.0)),
            ("step from foe.tier = 2 to 10 within hero = ace", 20.0 * 45.0 / (40.0 * 15.0)),
            ("step from foe.tier = 1 to 2 within hero = duke", 48.0 * 15.0 / (60.0 * 10.0)),
            ("step from foe.tier = 2 to 10 within hero = duke", 23.0 * 45.0 / (48.0 * 15.0)),
        ],
    );
    assert_eq!(statuses(&checks), ["passed", "failed", "passed", "failed"]);
    assert_has(checks[1]["message"].as_str().unwrap(), &["wanted ×1.1 to ×1.35; from "]);
    assert_eq!([&checks[1]["min"], &checks[1]["max"]], [1.1, 1.35]);
    let told = project.exits(1, "check").stdout;
    assert_has(&told, &["xp_per_hour step", "within hero = duke"]);
    assert_fits_the_terminal(&told);
}

#[test]
fn text_steps_in_the_order_in_which_it_first_appears() {
    let checks =
        ladder("", "hero = 'ace'\nmean_by = 'foe.zone'\nwin_rate.step.max = 1").checks(1, "");
    let exact =
        [("step from foe.zone = woods to caves", 0.5), ("step from foe.zone = caves to town", 2.5)];
    assert_measures(&checks, &exact);
    assert_eq!(statuses(&checks), ["passed", "failed"]);
}

#[test]
fn a_ratio_is_the_best_over_the_worst_and_names_both() {
    let judged = |code, ratio| {
        ladder("", &format!("mean_by = 'hero.build'\nwin_rate.ratio = {ratio}")).checks(code, "")
    };
    assert_measures(&judged(0, 1.22), &[("ratio", 131.0 / 110.0)]);
    let message = judged(1, 1.16)[0]["message"].to_string();
    assert_has(&message, &["at most ×1.16", "from hero.build = quick at 3", "= sly at 4"]);
}

#[test]
fn within_judges_each_part_apart() {
    let checks =
        ladder("", "within = ['hero']\nwin_rate = { spread = 0.33, ratio = 3 }").checks(1, "");
    let exact = [
        ("spread within hero = ace", 0.3),
        ("spread within hero = duke", 0.37),
        ("ratio within hero = ace", 2.5),
        ("ratio within hero = duke", 60.0 / 23.0),
    ];
    assert_measures(&checks, &exact);
    assert_eq!(statuses(&checks), ["passed", "failed", "passed", "passed"]);
}

#[test]
fn a_groups_lowest_and_highest_are_judged_and_named() {
    let checks = ladder("", "min_by = ['hero']\nwin_rate.max = '21.5%'").checks(1, "");
    assert_measures(&checks, &[("lowest of hero = ace", 0.2), ("lowest of hero = duke", 0.23)]);
    assert_eq!(statuses(&checks), ["passed", "failed"]);
    assert_has(checks[1]["message"].as_str().unwrap(), &["that is duke vs troll"]);
    let checks =
        ladder("", "max_by = 'hero'\nwin_rate = { min = 0.55, ratio = 1.3 }").checks(1, "");
    let exact = [("highest of hero = ace", 0.5), ("highest of hero = duke", 0.6), ("ratio", 1.2)];
    assert_measures(&checks, &exact);
    assert_eq!(statuses(&checks), ["failed", "passed", "passed"]);
}

#[test]
fn a_number_on_its_bound_is_never_called_either_way() {
    for target in [
        "where = 'foe.tier < 3'\nmean_by = 'foe.tier'\nwin_rate.step.min = 0.8",
        "hero = 'ace'\nwin_rate.ratio = 2.5",
        "min_by = []\nwin_rate.min = 0.2",
        "max_by = []\nwin_rate.min = 0.6",
    ] {
        ladder("", target).exits(3, "check --max-fights 40k");
    }
}

#[test]
fn something_over_nothing_is_infinite_and_nothing_over_nothing_fails() {
    let steps = |band| ladder(WALL, &format!("mean_by = 'foe.tier'\nxp_per_hour.step = {band}"));
    steps("{ min = 1.1 }").exits(0, "check");
    let project = steps("{ min = 1.1, max = 2 }");
    let checks = project.checks(1, "--html a.html --junit a.xml --markdown a.md");
    let first = named(&checks, "target t: step from foe.tier = 0 to 1: xp_per_hour");
    assert_has(first["message"].as_str().unwrap(), &["is infinite", "or more", "from 0 to "]);
    project.ok("run --out out");
    assert_has(&project.read("out/report.html"), &["2 of 3 met", "changes by infinite"]);
    for file in ["a.html", "a.xml", "a.md", "out/report.html"] {
        assert!(!project.read(file).contains("NaN"), "{file}");
    }
    let project = ladder(WALL, "foe = 'wall'\nwin_rate.ratio = 2");
    let told = project.exits(1, "check --max-fights 20k --undecided pass").stdout;
    assert_has(&told, &["undefined: ace vs wall is not above 0"]);
}

#[test]
fn a_step_refuses_to_leap_a_missing_group_but_may_start_late() {
    let target = "mean_by = 'foe.tier'\nwithin = 'hero'\nwin_rate.step.max = 0.9";
    let matchups = |foes: &[&str]| {
        let of_duke =
            foes.iter().map(|foe| format!("[[matchups]]\nhero = 'duke'\nfoe = '{foe}'\n"));
        format!("[[matchups]]\nhero = 'ace'\n{}", of_duke.collect::<String>())
    };
    let reason = "`hero = duke` has no `foe.tier = 2`";
    ladder(&matchups(&["rat", "troll"]), target).refuses("check", reason);
    assert_eq!(ladder(&matchups(&["wolf", "troll"]), target).checks(0, "").len(), 3);
    assert_eq!(ladder(&matchups(&["wolf"]), target).checks(0, "").len(), 2);
}

#[test]
fn what_cannot_be_compared_is_refused() {
    let boss = "boss = { health = 1, power = 1, tags.tier = 'last' }\n";
    ladder(boss, "mean_by = 'foe.tier'\nwin_rate.step.min = 1").refuses("run", "has no order");
    for (target, reason) in [
        ("win_rate.step.min = 1", "the order of one column"),
        ("mean_by = ['hero', 'foe']\nwin_rate.step.min = 1", "put any others in `within`"),
        ("mean_by = 'foe'\nwin_rate.step = 1.2", "write step = { min = 1.2"),
        ("mean_by = 'foe'\nwin_rate.step.min = '20%'", "write step = { min = 1.2"),
        ("mean_by = 'foe'\nwin_rate.step = { min = 2, max = 1 }", "above its max"),
        ("mean_by = 'hero.level'\nwin_rate.step.min = 1", "alone has no step"),
        ("win_rate.ratio = 0.15", "write 1.15"),
        ("mean_by = 'hero'\nwithin = 'hero'\nwin_rate.ratio = 2", "alone has no ratio"),
        ("within = 'hero.levl'\nwin_rate.ratio = 2", "did you mean `hero.level`?"),
        ("mean_by = 'hero'\nmax_by = 'foe'\nwin_rate.min = 0", "both `mean_by` and `max_by`"),
    ] {
        ladder("", target).refuses("check", reason);
    }
}

#[test]
fn a_counter_or_a_drop_may_be_named_like_a_key() {
    let project = Project::with(
        "rules = 'game.rules'\nheroes.h.health = 1\nmonsters.m.health = 1\n[[targets]]\n\
         hero_within_per_fight = { min = 2.9, max = 3.1 }",
    );
    project.write("game.rules", "counter within\nturn { self.within += 3; hit(1) }");
    project.exits(0, "check");
    let imp = "imp = { health = 1, power = 1, dex = 220, drops = { step = 1, ratio = 1 } }\n";
    let target = "foe = 'imp'\nhero = 'ace'\ndrops_per_hour = { step.min = 9, ratio.min = 9 }";
    let checks = ladder(imp, target).checks(0, "");
    assert_eq!(checks[0]["name"], "target t: ace vs imp: drops_per_hour.step");
}

/// Gives the values that `tune` finds, by path.
fn tuned(target: &str, vary: &str) -> impl Fn(&str) -> f64 + use<> {
    let project = ladder(WALL, &format!("{target}\n[tune]\n{vary}"));
    let answer = project.table("tune");
    move |path| number(answer.iter().find(|row| row["path"] == path).unwrap(), "after")
}

fn odds(hero_dex: f64, foe_dex: f64) -> f64 {
    ((110.0 * hero_dex / foe_dex).ceil() - 1.0) / 100.0
}

#[test]
fn tune_aims_at_steps_even_from_a_group_that_pays_nothing() {
    let after = tuned(
        "hero = 'ace'\nmean_by = 'foe.tier'\nxp_per_hour.step = { min = 1.6, max = 2 }",
        "'monsters.*.xp' = { min = 1, max = 500 }\n'monsters.wall.dex' = { min = 200, max = 99_999 }",
    );
    let wall = odds(101.0, after("monsters.wall.dex"));
    let pay = [("wall", wall), ("rat", 0.5), ("wolf", 0.4), ("troll", 0.2)]
        .map(|(foe, odds)| odds * after(&format!("monsters.{foe}.xp")));
    assert!(pay.windows(2).all(|pair| (1.6..=2.0).contains(&(pair[1] / pair[0]))), "{pay:?}");
}

#[test]
fn tune_aims_at_a_ratio_and_at_both_ends_of_a_lowest() {
    let after =
        tuned("foe = 'rat'\nwin_rate.ratio = 1.1", "'heroes.duke.dex' = { min = 50, max = 200 }");
    let duke = odds(after("heroes.duke.dex"), 220.0);
    assert!((0.52..0.55).contains(&duke), "{duke}");
    for (band, low, high) in [("min = 0.45, max = 0.6", 0.45, 0.6), ("max = 0.1", 0.0, 0.1)] {
        let target = format!("where = 'foe.tier > 0'\nmin_by = []\nwin_rate = {{ {band} }}");
        let after = tuned(&target, "'monsters.*.dex' = { scale = [0.3, 4] }");
        let each =
            ["rat", "wolf", "troll"].map(|foe| odds(101.0, after(&format!("monsters.{foe}.dex"))));
        assert!((low..=high).contains(&each.into_iter().fold(1.0, f64::min)), "{each:?}");
        assert_eq!(each[0], 0.5, "the rat need not change");
    }
}

#[test]
fn a_range_ends_where_a_step_breaks() {
    let target = "hero = 'ace'\nmean_by = 'foe.tier'\nxp_per_hour.step = { min = 1.1, max = 2 }";
    let ranges = ladder("", target).ok("ranges --vary monsters.troll.xp=1:200 --format csv").stdout;
    // The wolf pays 0.4 × 15 a fight, and the troll a fifth of its XP.
    let range = &rows(&ranges)[0];
    let [low, high] = ["low", "high"].map(|end| number(range, end));
    assert!((33.0..35.0).contains(&low) && (57.0..=60.0).contains(&high), "{range:?}");
    assert_eq!(range["low_subject"], "step from foe.tier = 2 to 10");
}
