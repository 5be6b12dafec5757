//! Targets and tolerances: what they cover, and what is refused.

use super::{DUEL, ROSTER, assert_refused, parse};
use crate::scenario::Scenario;

fn subjects(target: &str) -> Vec<String> {
    let scenario = parse(&format!("{ROSTER}[[targets]]\n{target}\nwin_rate = {{ min = 0.5 }}"));
    scenario.checks().unwrap().iter().map(|check| check.subject()).collect()
}

fn tolerance(section: &str, name: &str, value: f64) -> f64 {
    let scenario = parse(&format!("{DUEL}[tolerances]\n{section}"));
    let metric = scenario.targetable_metrics().into_iter().find(|metric| metric.name == name);
    scenario.targets.tolerances.of(&metric.unwrap()).around(value)
}

#[test]
fn the_selectors_narrow_each_other() {
    assert_eq!(subjects("").len(), 12);
    assert_eq!(subjects("hero = 'k*'\nfoe = 'ogre'"), ["knight vs ogre"]);
    assert_eq!(subjects("hero = 'mage'\nwhere = 'foe.tier > hero.level'"), ["mage vs chief"]);
    assert_eq!(
        subjects("mean_by = ['hero.build']"),
        ["mean of hero.build = melee", "mean of hero.build = caster"]
    );
    assert_eq!(subjects("mean_by = []"), ["mean of all"]);
}

#[test]
fn a_spread_is_the_best_mean_less_the_worst() {
    let target = "[[targets]]\nmean_by = 'hero.build'\nwin_rate = { spread = '10%' }";
    let checks = parse(&format!("{ROSTER}{target}")).checks().unwrap();
    // The melee heroes have matchups 0 to 7, and the caster 8 to 11.
    assert_eq!(checks[0].value(|matchup| Some(matchup as f64)), Some(9.5 - 3.5));
    assert_eq!(checks[0].value(|matchup| (matchup != 5).then_some(1.0)), None);
    assert_eq!((checks.len(), checks[0].band.max), (1, Some(0.1)));
}

#[test]
fn a_filter_leaves_out_a_group_that_it_cuts() {
    let target = "[[targets]]\nmean_by = 'hero.build'\nwin_rate = { min = 0.1, spread = 0.1 }";
    let mut scenario = parse(&format!("{ROSTER}{target}"));
    scenario.keep_sides(Some("*e*"), None).unwrap();
    let checks = scenario.checks().unwrap();
    assert_eq!((checks.len(), checks[0].subject()), (1, "mean of hero.build = caster".into()));
    assert_eq!(checks[0].groups[0].matchups, [4, 5, 6, 7]);
}

#[test]
fn a_tolerance_by_name_beats_a_glob_and_that_beats_the_default() {
    let section = "ttk_mean = { absolute = 0.5, relative = '2%' }\n'ttk_*' = { absolute = 0 }";
    let around = |name, value| tolerance(section, name, value);
    assert_eq!([around("ttk_mean", 10.0), around("ttk_mean", 100.0)], [0.5, 2.0]);
    assert_eq!(
        [around("ttk_p50", 9.0), around("win_rate", 0.7), around("ttd_mean", 100.0)],
        [0.0, 0.005, 1.0]
    );
}

#[test]
fn the_loss_rate_takes_the_win_rates_absolute_tolerance_unless_it_has_its_own() {
    for (section, expected) in [
        ("win_rate.absolute = '3%'", 0.03),
        ("win_rate.absolute = '3%'\nloss_rate.absolute = '1%'", 0.01),
        ("win_rate.relative = '3%'", 0.005),
    ] {
        assert_eq!(tolerance(section, "loss_rate", 0.3), expected, "{section}");
    }
}

#[test]
fn a_saved_run_keeps_both_sections() {
    let sections = "[[targets]]\ndrops_per_hour.club = { min = 1 }\nwin_rate.max = '80%'\n\
                    [tolerances]\n'drops_per_hour.club' = { relative = 0.1 }";
    let saved = parse(&format!("{ROSTER}{sections}")).to_json();
    let again = parse(&saved.to_string());
    assert_eq!(again.to_json(), saved);
    assert_eq!(again.checks().unwrap()[0].metric.name, "drops_per_hour.club");
    assert_eq!(saved["tolerances"]["drops_per_hour.club"]["relative"], 0.1);
}

#[test]
fn a_bad_target_is_refused_at_its_place() {
    for (target, words) in [
        ("win_rate = { min = §60 }", "write \"60%\""),
        ("win_rate = §{ min = 0.8, max = 0.6 }", "its min, 0.8, above its max, 0.6"),
        ("win_rate = §0.6", "has no bounds"),
        ("win_rate = §{}", "has no bounds"),
        ("win_rate = { §minimum = 0.6 }", "did you mean `min`?"),
        ("win_rate = { spread = §-0.1 }", "a share from 0 to 1"),
        ("ttk_mean = { max = §nan }", "not finite"),
        ("ttk_mean = { max = §'5%' }", "not a percentage"),
        ("§winrate = { min = 0.6 }", "did you mean `win_rate`?"),
        ("§timeouts = { max = 0 }", "use `timeout_rate`"),
        ("hero = §'knigt'\nwin_rate.min = 0", "did you mean `knight`?"),
        ("matchups = §'own tier'\nwin_rate.min = 0", "no matchup is named"),
        ("foe = §'mage'\nwin_rate.min = 0", "matches no matchup"),
        ("where = §'foe.tier > 9'\nwin_rate.min = 0", "matches no matchup"),
        ("mean_by = [§'hero.biuld']\nwin_rate.min = 0", "did you mean `hero.build`?"),
        ("mean_by = []\nwin_rate = §{ spread = 0.1 }", "alone has no spread"),
        ("name = §' '\nwin_rate.min = 0", "cannot be blank"),
        (
            "mean_by = §'foe.tier'\nwin_rate.min = 0\n[monsters.x]\nhealth = 1\npower = 1",
            "no group",
        ),
        ("win_rate.min = 0\n[tolerances]\nwin_rate = §0.01", "does not say its kind"),
        ("win_rate.min = 0\n[tolerances]\nwin_rate = { absolute = §2 }", "write \"2%\""),
        ("win_rate.min = 0\n[tolerances]\n§'x_*' = { absolute = 0 }", "unknown key or metric"),
    ] {
        assert_refused(&format!("{ROSTER}[[targets]]\n{target}"), words, Scenario::parse);
    }
    assert_refused(&format!("{DUEL}§[[targets]]\nname = 'a'"), "names no metric", Scenario::parse);
}
