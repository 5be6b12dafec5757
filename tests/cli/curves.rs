//! Variables, formulas, `each` and gear. Each scenario is held against one whose numbers were worked out by hand.

use crate::harness::{Project, assert_has, number, rows};

const CURVES: &str = r#"rules = "grinweld"
fights = 400

[variables]
growth = 1.5    # for each level
base = 250
half = "= base / 2"

[items]
sword = { wc = 3, str = "= 10 * level" }
ring = { str = -1, gems.jade = "2.5%" }

[heroes.knight]
each = { level = { from = 1, to = 3 } }
vit = "= base * growth ^ (level - 1)"
str = "= vit / 10"
dex = 40
gear = ["sword", "ring", "ring"]

[monsters.ogre]
health = "= half"
power = 160
dex = 40
"#;

/// 250 × 1.5² is 562.5, which rounds up. Strength is a tenth of that, then 10 a level, then 1 less for each ring.
const BY_HAND: &str = r#"rules = "grinweld"
fights = 400
heroes.knight_1 = { vit = 250, str = 33, dex = 40, wc = 3, gems.jade = 5, tags.level = 1 }
heroes.knight_2 = { vit = 375, str = 56, dex = 40, wc = 3, gems.jade = 5, tags.level = 2 }
heroes.knight_3 = { vit = 563, str = 84, dex = 40, wc = 3, gems.jade = 5, tags.level = 3 }
monsters.ogre = { health = 125, power = 160, dex = 40 }
"#;

fn summary(project: &Project, arguments: &str) -> String {
    project.ok(&format!("run --out out --no-report --format csv {arguments}")).stdout
}

/// Asserts that `compare` finds no value that differs, once the changes are made to the project's scenario.
#[track_caller]
fn assert_comes_to(project: &Project, changes: &str, by_hand: &str) {
    project.write("by_hand.toml", by_hand);
    let compared =
        project.ok(&format!("compare by_hand.toml fightlab.toml --fights 8 {changes}")).stdout;
    assert!(compared.starts_with("Both sides have the same values"), "{changes}: {compared}");
}

#[test]
fn curves_play_as_the_numbers_that_they_come_to() {
    let (curves, by_hand) = (Project::with(CURVES), Project::with(BY_HAND));
    assert_eq!(summary(&curves, ""), summary(&by_hand, ""));
    assert_comes_to(&curves, "", BY_HAND);
    assert_eq!(rows(&summary(&curves, "--hero knight")).len(), 3);
}

#[test]
fn a_change_reaches_all_that_is_worked_out_from_it() {
    let project = Project::with(CURVES);
    for (change, replacements) in [
        (
            "variables.growth=2",
            &[("375, str = 56", "500, str = 68"), ("563, str = 84", "1000, str = 128")][..],
        ),
        ("variables.half*=2", &[("125", "250")]),
        ("items.sword.wc+=2", &[("wc = 3", "wc = 5")]),
        ("items.*.str*=2", &[("str = 33", "str = 41"), ("= 56,", "= 74,"), ("= 84", "= 112")]),
        ("heroes.knight.dex=50", &[("dex = 40, wc", "dex = 50, wc")]),
        ("heroes.knight.str+=5", &[("= 33", "= 38"), ("= 56,", "= 61,"), ("= 84", "= 89")]),
        ("heroes.knight_2.vit*=2", &[("375, str = 56", "750, str = 93")]),
        ("heroes.knight[level>2].vit==100*level", &[("563, str = 84", "300, str = 58")]),
        ("heroes.knight_1.gear=[]", &[("33, dex = 40, wc = 3, gems.jade = 5", "25, dex = 40")]),
        ("monsters.ogre.speed*=2", &[("125", "125, speed = 250")]),
    ] {
        let by_hand =
            replacements.iter().fold(BY_HAND.to_owned(), |text, (old, new)| text.replace(old, new));
        assert_comes_to(&project, &format!("--set {change}"), &by_hand);
    }
}

#[test]
fn an_heir_works_formulas_out_for_itself() {
    let project = Project::with(
        r#"rules = "grinweld"
        variables = { share = "5%", base = 1.5 }
        constants.damage.class_base = "= base"
        items.amulet = { health = 100, speed = 7, drops.gem = "= share * 2" }
        items.idol = { health = "= health / 2" }
        [heroes.mage]
        each = { level = [1, 2.5], element = ["fire", "ice"] }
        vit = "= if element == 'fire' { 100 } else { 200 } * level"
        shields = ["= 4 * level"]
        [heroes.mage_1_ice]
        vit = 7
        [heroes.witch]
        extends = "mage"
        each.level = [3]
        [heroes.boss]
        extends = "mage_1_fire"
        tags.level = 9
        [monsters.imp]
        health = 50
        power = "= speed + 1"
        gear = ["amulet", "idol"]
        "#,
    );
    let by_hand = r#"rules = "grinweld"
        constants.damage.class_base = 1.5
        heroes.mage_1_fire = { vit = 100, shields = [4] }
        heroes.mage_1_ice = { vit = 7, shields = [4] }
        heroes."mage_2.5_fire" = { vit = 250, shields = [10] }
        heroes."mage_2.5_ice" = { vit = 500, shields = [10] }
        heroes.witch_3_fire = { vit = 300, shields = [12] }
        heroes.witch_3_ice = { vit = 600, shields = [12] }
        heroes.boss = { vit = 900, shields = [36] }
        monsters.imp = { health = 175, power = 51, speed = 182, drops.gem = 0.1 }
        "#;
    assert_comes_to(&project, "", by_hand);
    assert_comes_to(&project, "--set variables.base=2", &by_hand.replace("= 1.5", "= 2"));
    // Its speed is 175 before the amulet's 7, and its power reads the new one.
    let faster = by_hand.replace("51, speed = 182", "351, speed = 357");
    assert_comes_to(&project, "--set monsters.imp.speed*=2", &faster);
}

#[test]
fn a_saved_run_still_follows_its_variables() {
    let project = Project::with(&format!("{CURVES}[sweep]\n'variables.growth' = [1.5, 2]\n"));
    let sweep = "--set heroes.knight_2.vit*=2 --sweep heroes.knight.dex=30,60";
    let first = summary(&project, sweep);
    project.write("saved.json", &project.read("out/run.json"));
    assert_eq!(summary(&project, "saved.json"), first);
    assert_eq!(project.read("out/run.json"), project.read("saved.json"));
    let changed = summary(&project, &format!("{sweep} --set variables.base=300"));
    assert_ne!(changed, first);
    assert_eq!(summary(&project, "saved.json --set variables.base=300"), changed);
}

#[test]
fn a_baseline_names_the_variable_behind_a_drift() {
    let project = Project::with(CURVES);
    project.ok("check --accept");
    let baseline = project.read("fightlab.baseline.csv");
    for path in ["variables.growth", "items.sword.str", "heroes.knight_3.gear[0]"] {
        assert!(baseline.contains(path), "{path}");
    }
    project.write("fightlab.toml", &CURVES.replace("growth = 1.5", "growth = 0.5"));
    let finished = project.exits(1, "check");
    assert!(finished.stdout.contains("variables.growth"), "{}", finished.stdout);
}

#[test]
fn explain_shows_the_sum() {
    let steps = Project::with(CURVES).table("explain --hero knight_3");
    let step = |name: &str| {
        let step = steps.iter().find(|it| it["section"] == "heroes.knight_3" && it["step"] == name);
        step.map(|step| (number(step, "value"), step["working"].as_str())).unwrap()
    };
    assert_eq!(step("variables.growth"), (1.5, ""));
    assert_eq!(step("vit"), (563.0, "base * growth ^ (level - 1)"));
    assert_eq!(step("str"), (84.0, "56 (vit / 10) + 30 (sword: 10 * level) - 1 (ring) - 1 (ring)"));
}

#[test]
fn weights_reach_variables_items_and_each_fighter_of_a_formula() {
    let project = Project::with(CURVES);
    let weighed = |path: &str| {
        let weights = project.table(&format!("weights --of {path}"));
        Vec::from_iter(
            weights.iter().map(|it| format!("{} {} {}", it["hero"], it["path"], it["value"])),
        )
    };
    assert_eq!(weighed("variables.base")[2], "knight_3 variables.base 250");
    assert_eq!(weighed("items.sword.wc")[1], "knight_2 items.sword.wc 3");
    let each = ["1.str 25", "2.str 38", "3.str 56"];
    assert_eq!(
        weighed("heroes.knight.str"),
        each.map(|it| format!("knight_{} heroes.knight_{it}", &it[..1]))
    );
}

#[test]
fn tune_writes_numbers_and_leaves_formulas() {
    // Each value starts outside its bounds, under a target that always holds, so it must move to the nearer bound.
    let target = "[[targets]]\nhero_crit_rate = { max = 0.9 }\n";
    let project = Project::with(&format!("{CURVES}{target}"));
    let vary =
        "--vary variables.growth=1.6:2 --vary items.sword.*=4:9 --vary heroes.knight.dex=45:50";
    project.ok(&format!("tune --write {vary} --vary heroes.knight_2.ac=2:3"));
    let tuned = CURVES
        .replace("1.5 ", "1.6 ")
        .replace("wc = 3", "wc = 4")
        .replacen("dex = 40", "dex = 45", 1);
    assert_eq!(
        project.read("fightlab.toml"),
        format!("{tuned}{target}\n[heroes.knight_2]\nac = 2\n")
    );
    for path in ["heroes.knight.vit", "heroes.*.vit", "items.sword.str", "variables.half"] {
        project.refuses(&format!("tune --write --vary {path}=1:900"), "is a formula");
    }
    let ranges = project.table("ranges --vary variables.base=200:300");
    assert_eq!([number(&ranges[0], "low"), number(&ranges[0], "high")], [200.0, 300.0]);
}

#[test]
fn rosters_hold_formulas_items_and_gear() {
    let project = Project::with(
        "rules = 'grinweld'\nfights = 400\nvariables = { growth = 1.5, base = 250 }\n\
         monsters.ogre = { health = 125, power = 160, dex = 40 }\n\
         targets = [{ hero_crit_rate = { max = 0.9 } }]\n\
         [rosters]\nitems = 'items.csv'\nheroes = { file = 'heroes.csv', tags = 'level' }\n",
    );
    project.write("items.csv", "Name,WC,Str,gems.jade\nsword,3,=10 * level,\nring,,-1,2.5%\n");
    let row = |level| {
        format!(
            "knight_{level},{level},\"'= base * max(growth, 1) ^ (level - 1)\",= vit / 10,40,sword; ring; ring\n"
        )
    };
    let heroes = format!("name,level,vit,str,dex,gear\n{}", [1, 2, 3].map(row).concat());
    project.write("heroes.csv", &heroes);
    assert_comes_to(&project, "", BY_HAND);

    project.ok("tune --write --out out --vary items.sword.wc=4:9");
    let copy = project.read("out/tuned-items.csv");
    assert_eq!(copy, "Name,WC,Str,gems.jade\nsword,4,'=10 * level,\nring,,-1,2.5%\n");
    project.write("items.csv", &copy);
    assert_comes_to(&project, "", &BY_HAND.replace("wc = 3", "wc = 4"));

    project.write("heroes.csv", &heroes.replacen("= vit / 10", "= vitt / 10", 1));
    project.refuses("run", "heroes.csv, row 2, column D");
    project.refuses("run", "did you mean `vit`?");
}

#[test]
fn a_stat_called_gear_or_each_is_that_stat() {
    let project = Project::with(
        "rules = 'game.rules'\nvariables.x = 2\nheroes.a = { health = 9, gear = '= x', each = 3 }\n\
         monsters.b = { health = 10, gear = 0, each = 0 }\n",
    );
    project.write("game.rules", "stat gear, each\nturn { hit(self.gear + self.each) }");
    let rounds = |changes| {
        number(&rows(&summary(&project, &format!("--fights 8 {changes}")))[0], "rounds_mean")
    };
    assert_eq!([rounds(""), rounds("--set heroes.a.gear+=5")], [2.0, 1.0]);
}

#[test]
fn a_derived_stat_follows_formulas_and_gear_and_takes_gear_itself() {
    let project = Project::with(
        "rules = 'game.rules'\nitems.belt = { might = 2, attack = 3, health = 7 }\n\
         heroes.a = { might = '= 2 * 4', gear = ['belt'] }\nmonsters.b = { might = 1 }\n",
    );
    let stats = "const k = 2\nstat might\nstat attack = k * might\nstat health = 10 * attack\n";
    project.write("game.rules", &format!("{stats}turn {{ hit(self.attack) }}"));
    let sums = |changes: &str| {
        let steps = project.table(&format!("explain {changes}"));
        let value = |name| {
            let step = steps.iter().find(|it| it["section"] == "heroes.a" && it["step"] == name);
            number(step.unwrap(), "value")
        };
        ["might", "attack", "health"].map(value)
    };
    assert_eq!(sums(""), [10.0, 23.0, 237.0]);
    let by_hand = "rules = 'game.rules'\nconstants.k = 3\nmonsters.b = { might = 1 }\n\
                   heroes.a = { might = 10, attack = 33, health = 337 }";
    assert_comes_to(&project, "--set constants.k=3", by_hand);
}

#[test]
fn a_bad_curve_is_refused_with_its_place_and_a_remedy() {
    let (vit, each) = ("= base * growth ^ (level - 1)", "{ from = 1, to = 3 }");
    for (old, new, expected) in [
        (
            vit,
            "= str * 2",
            &["in `heroes.knight_1`, formulas make a cycle: vit -> str -> vit", ":15:"][..],
        ),
        (vit, "= vit + 1", &["vit -> vit"]),
        ("base = 250", "base = '= half'", &["base -> half -> base"]),
        (vit, "= 9 * grwth", &["`heroes.knight_1.vit`", ":15:14", "did you mean `growth`?"]),
        (
            "base = 250",
            "base = 250\nlevel = 1",
            &["`level` is a tag and a variable", "another name"],
        ),
        ("base = 250", "base = 250\nvit = 1", &["`vit` is a field and a variable"]),
        (
            vit,
            "= 99 + 9 / (level - 2)",
            &["`heroes.knight_2.vit`", "`9 / (level - 2)` divides by zero"],
        ),
        (vit, "= 9 ^ 999", &["no finite value"]),
        (
            vit,
            "= 300 - 100 * level",
            &["`heroes.knight_3.vit` comes to 0", "tags.level is 3", "clamp"],
        ),
        ("str = -1", "str = -20", &["`heroes.knight_1.str` comes to -5", "- 20 (ring)"]),
        (vit, "= 100 + 2d6", &["cannot roll", "average"]),
        (vit, "= 100 +", &["the end of the formula"]),
        (vit, "= level > 2", &["expected a number, found a condition"]),
        (vit, "= if level == 'two' { 1 } else { 2 }", &["`level` is a number"]),
        ("dex = 40\ngear", "doublehit = '= 5% * level'\ngear", &["write 5 for 5%"]),
        ("[\"sword\"", "[\"swrod\"", &["there is no item `swrod`", "did you mean `sword`?"]),
        (
            "power = 160",
            "power = 9\ngear = ['ring']",
            &["`monsters.ogre` has no number `str` for `ring`"],
        ),
        ("wc = 3", "slots = ['heal']", &["an item cannot add to `slots`"]),
        ("wc = 3", "wcc = 3", &["did you mean `wc`?"]),
        ("base = 250", "base = 250\nd6 = 1", &["no formula could read `d6`"]),
        (each, "{ from = 1, to = 1_000_000 }", &["limit of 10,000 fighters", "fewer values"]),
        (each, "{ from = 1, to = 999 }, b = { from = 1, to = 999 }", &["limit of 10,000 fighters"]),
        (each, "{ from = 3, to = 1 }", &["never lead from 3 to 1"]),
        (each, "[1, 1.0]", &["has `1` twice"]),
        ("[monsters.ogre]", "[monsters.knight_2]", &["`knight_2` names two fighters"]),
        ("fights = 400", "fights = '= base'", &["cannot be a formula"]),
    ] {
        assert!(CURVES.contains(old), "{old}");
        let finished = Project::with(&CURVES.replace(old, new)).exits(2, "explain");
        assert_has(&finished.stderr, expected);
    }
    Project::with(CURVES).refuses("run --set variables.grwth=2", "did you mean `growth`?");
}

#[test]
fn formulas_round_and_compare_as_the_rules_do() {
    let formulas = [
        "ceil(50 * 1.1)",
        "mod(-7, 3) + mod(0.3, 0.1)",
        "trunc(-2.5) + round(-2.5) + floor(2.9999999999)",
        "clamp(9, 1, 4) + min(3, 2, 5) + abs(-2) - 2 ^ 2",
        "log(8, 2) + ln(exp(2)) + sqrt(16)",
        "if 0.1 + 0.2 == 0.3 and not 1 > 2 or 1 / 0 > 1 { 7 } else { 1 / 0 }",
    ];
    let variables =
        formulas.iter().enumerate().map(|(nth, it)| format!("variables.v{nth} = '= {it}'\n"));
    let project = Project::with(&format!("{BY_HAND}{}", String::from_iter(variables)));
    let steps = project.table("explain --hero knight_1");
    let values =
        steps.iter().filter(|it| it["section"] == "variables").map(|it| number(it, "value"));
    assert_eq!(
        Vec::from_iter(values.map(|it| (it * 1e9).round() / 1e9)),
        [55.0, 2.0, -1.0, 4.0, 9.0, 7.0]
    );
}

#[test]
fn a_misspelt_path_to_gear_is_corrected() {
    Project::with(crate::harness::ROSTER)
        .refuses("run --set heroes.knight.gaer=[]", "did you mean `gear`?");
}
