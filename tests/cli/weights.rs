//! `fightlab weights`.

use crate::harness::{Project, REFERENCE, ROSTER, Row, assert_fits_the_terminal, number};

fn weighed(project: &Project, arguments: &str) -> Vec<Row> {
    project.table(&format!("weights --fights 5000 {arguments}"))
}

fn of<'a>(rows: &'a [Row], name: &str) -> &'a Row {
    rows.iter().find(|row| row["path"].ends_with(&format!(".{name}"))).expect(name)
}

#[test]
fn a_weight_is_what_one_more_point_does_and_they_are_ranked() {
    let project = Project::with(REFERENCE);
    let weights = weighed(&project, "");
    let win_rate = |change: &str| {
        number(&project.table(&format!("run --fights 5000 {change}"))[0], "win_rate")
    };
    let before = win_rate("");
    for (name, point) in [("wc", "1"), ("str", "1"), ("gems.lifesteal", "0.01")] {
        let gain = win_rate(&format!("--set heroes.knight.{name}+={point}")) - before;
        assert_eq!(of(&weights, name)["point"], point);
        assert!((number(of(&weights, name), "weight") - gain).abs() < 1e-6);
    }
    assert!(weights.is_sorted_by(|a, b| number(a, "weight").abs() >= number(b, "weight").abs()));

    let (wc, strength) = (of(&weights, "wc"), of(&weights, "str"));
    assert_eq!(wc["exchange_unit"], "heroes.knight.str");
    let rate = number(wc, "exchange_rate");
    assert!((rate - number(wc, "weight") / number(strength, "weight")).abs() < 1e-3);
    assert!(number(wc, "exchange_rate_low") < rate && rate < number(wc, "exchange_rate_high"));

    let wide = weighed(&project, "--of heroes.knight.str --points 10");
    assert!(
        (number(&wide[0], "weight") * 10.0 - (win_rate("--set heroes.knight.str+=10") - before))
            .abs()
            < 1e-5
    );
    assert_eq!(weights, weighed(&project, "--threads 1"));
}

#[test]
fn steps_and_caps_are_where_the_rules_put_them() {
    let project = Project::with(REFERENCE);
    for (path, change, note) in [
        // Armour is rounded, and a fifth of the mastery adds to it.
        ("heroes.knight.armour_mastery", "=20", "next step at 23"),
        ("heroes.knight.armour_mastery", "=22", "next step at 23, then at 28"),
        ("heroes.knight.doublehit", "=99", "next step at 100, then capped"),
        ("heroes.knight.doublehit", "=130", "capped from 100 up"),
        // The ogre's speed counts up to twice its health, and only above its health.
        ("monsters.ogre.speed", "=9000", "capped from 4800 up"),
        ("heroes.knight.ntl", "=10", "no effect"),
        ("monsters.ogre.spell_share", "=1", "at its limit; this is the last point"),
        ("heroes.knight.str", "=160", ""),
    ] {
        assert_eq!(
            weighed(&project, &format!("--of {path} --set {path}{change}"))[0]["note"],
            note
        );
    }
    let weights = weighed(&project, "--of heroes.knight.a*");
    assert_eq!(of(&weights, "armour_mastery")["step_gain"], of(&weights, "ac")["weight"]);
    assert_eq!(number(of(&weights, "armour_mastery"), "weight"), 0.0);
}

#[test]
fn a_value_near_its_limit_is_weighed_over_the_points_that_it_has_left() {
    let project = Project::with(REFERENCE);
    let near = "--of monsters.ogre.spell_share --set monsters.ogre.spell_share=0.93 --points";
    let weights = weighed(&project, &format!("{near} 500"));
    assert_eq!(weights, weighed(&project, &format!("{near} 7")));
    assert_eq!(weights[0]["shape"], "slope");
}

#[test]
fn a_reward_has_a_weight_though_no_fight_changes() {
    let project = Project::with(ROSTER);
    let row =
        &weighed(&project, "--of monsters.ogre.xp --metric xp_per_hour --hero knight --foe ogre")
            [0];
    assert!((number(row, "weight") - number(row, "metric_value") / 50.0).abs() < 1e-4);
    assert_eq!(row["shape"], "slope");
}

#[test]
fn a_heros_point_is_not_also_given_to_a_foe_that_extends_it() {
    let mirror = "rules = 'grinweld'\nheroes.a = { vit = 300, str = 100 }\nheroes.b.extends = 'a'\nmatchups = [{ hero = 'a', foe = 'b' }]";
    let alone = weighed(&Project::with(mirror), "--of hero");
    let apart = mirror.replace("heroes.b.extends = 'a'", "heroes.b = { vit = 300, str = 100 }");
    assert_eq!(alone, weighed(&Project::with(&apart), "--of hero"));
    assert!(number(of(&alone, "wc"), "weight_low") > 0.0);
}

#[test]
fn a_mean_is_over_each_heros_matchups() {
    let project = Project::with(ROSTER);
    let each = weighed(&project, "--of heroes.knight.wc --hero knight");
    let mean = weighed(&project, "--of heroes.knight.wc --hero knight --mean");
    assert_eq!((mean.len(), &*mean[0]["hero.build"], &*mean[0]["foe"]), (1, "melee", ""));
    let expected = (number(&each[0], "weight") + number(&each[1], "weight")) / 2.0;
    assert!((number(&mean[0], "weight") - expected).abs() < 1e-6);
}

#[test]
fn the_terminal_ranks_constants_and_warns_when_nothing_moves() {
    let project = Project::with(REFERENCE);
    let text = project.ok("weights --fights 1000 --of constants").stdout;
    assert_fits_the_terminal(&text);
    assert!(
        text.contains("damage.class_base") && text.contains("No effect here: hit.spell_base"),
        "{text}"
    );
    let hopeless = "weights --fights 100 --of heroes.knight.str --set monsters.ogre.health=1e6";
    assert!(project.ok(hopeless).stderr.contains("no point moves win_rate"));
    assert!(project.ok(&format!("{hopeless} --metric ttk_mean")).stderr.contains("undefined"));
}

#[test]
fn what_cannot_be_weighed_is_refused() {
    let project = Project::with(ROSTER);
    for (arguments, cause) in [
        ("--of heroes.knight.slots[0].kind", "is text, not a number"),
        ("--of heroes.nobody*.str", "no hero matches"),
        ("--of villain", "`hero`, `foe`, `constants` or a path"),
        ("--of seed", "is a setting"),
        ("--of monsters.imp.ac --foe ogre", "reaches none of the matchups"),
        ("--metric wins_rate", "did you mean `win_rate`?"),
        ("--per stre", "did you mean `str`?"),
        ("--points 0", "from 1 to"),
    ] {
        project.refuses(&format!("weights {arguments}"), cause);
    }
    let project = Project::with("rules = 'a.rules'\nheroes.a.health = 9\nmonsters.b.health = 9");
    project.write("a.rules", "turn { hit(d6) }");
    project.refuses("weights --of constants", "nothing to weigh");
}
