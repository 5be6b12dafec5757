//! Templates, formulas and the scenario's own metrics.

use super::{DUEL, Scenario, assert_refused, parse};

#[test]
fn a_change_refuses_only_the_tags_that_a_template_would_hide() {
    let mut scenario = parse(&format!(
        "{DUEL}each.tier = [1, 2]\n\
         [monsters.chief]\nextends = 'ogre'\n\
         [monsters.boss]\nextends = 'ogre_2'\ntags.tier = 5\neach.element = ['fire']"
    ));
    scenario.set("monsters.ogre.health=5").unwrap();
    let boss = scenario.fighters().position("boss_fire").unwrap();
    assert_eq!(scenario.fighters()[boss].values.number("health"), 5.0);
    assert_refused("monsters.chief.tags.tier=§5", "gives the tag `tier`", |it| scenario.set(it));
}

#[test]
fn a_comment_in_a_formula_ends_with_its_line() {
    let with = |formula: &str| format!("constants.hit.melee_base = {formula}\n{DUEL}");
    assert_refused(&with("§'''= 1 * # usual\n60%'''"), "write 5 for 5%", Scenario::parse);
    let scenario = parse(&with("'''= 1 * # 60%\n60'''"));
    assert_eq!(scenario.model.constants.values.number("hit.melee_base"), 60.0);
}

#[test]
fn an_own_metric_cannot_take_the_name_of_another_column() {
    for (metrics, words) in [
        ("§variant = '= 1'", "already a column of the summary"),
        ("§ttk_mean_high = '= 1'", "an end of a metric's interval"),
        ("§pace_low = '= 1'\npace = '= 2'", "an end of a metric's interval"),
    ] {
        assert_refused(&format!("{DUEL}[metrics]\n{metrics}"), words, Scenario::parse);
    }
}
