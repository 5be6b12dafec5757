//! Parties, as a scenario names them and as the commands select and change them.

use crate::harness::*;

const FIGHTERS: &str = r#"
rules = "stoneshard"
fights = 1000
heroes.knight = { health = 100, accuracy = 80, main_hand.damage.slashing = 20, tags.level = 2 }
monsters.wolf = { health = 30, accuracy = 80, main_hand.damage.slashing = 9, tags.tier = 1 }
monsters.boar = { extends = "wolf", health = 50 }
"#;

const PARTIES: &str = r#"
parties.pack = { members = { wolf = 3, boar = 0 }, tags.tier = 2 }
parties.pair = { members = ["wolf", "boar"], tags.tier = 3 }
parties.horde.members = ["pair", "pair", "wolf"]
"#;

const PACK: &str = "matchups = [{ foe = 'pack' }]";

fn project(more: &str) -> Project {
    Project::with(&format!("{FIGHTERS}{PARTIES}{more}\n"))
}

/// Leaves out the columns that name the foe.
fn figures(rows: &[Row]) -> Vec<Row> {
    let is_figure = |(name, _): &(String, String)| !name.starts_with("foe.") && name != "foe";
    rows.iter().map(|row| row.clone().into_iter().filter(is_figure).collect()).collect()
}

fn as_list(names: &str) -> Vec<Row> {
    figures(&project(&format!("matchups = [{{ foe = [{names}] }}]")).table("run"))
}

#[test]
fn a_party_plays_as_the_list_of_its_members() {
    let rows = project("matchups = [{ foe = 'parties.*' }]").table("run");
    assert_eq!(column(&rows, "foe"), ["pack", "pair", "horde"]);
    assert_eq!(column(&rows, "foe.tier"), ["2", "3", ""]);
    assert_eq!(figures(&rows[..1]), as_list("'wolf', 'wolf', 'wolf'"));
    assert_eq!(figures(&rows[2..]), as_list("'wolf', 'boar', 'wolf', 'boar', 'wolf'"));
}

#[test]
fn globs_pass_over_parties_and_filters_do_not() {
    let foes = |more: &str, flags: &str| {
        column(&project(more).table(&format!("run --fights 1 {flags}")), "foe").join(" ")
    };
    assert_eq!(foes("", ""), "wolf boar");
    assert_eq!(foes("matchups = [{ foe = '*' }]", ""), "knight wolf boar");
    let by_tag = "matchups = [{ foe = 'parties.*', where = 'foe.tier == hero.level' }]";
    assert_eq!(foes(by_tag, ""), "pack");
    assert_eq!(foes(by_tag, "--set parties[tier=3].tags.tier=2"), "pack pair");
    let all = "matchups = [{ foe = 'parties.*' }, { foe = 'wolf' }]";
    assert_eq!(foes(all, "--foe pa*"), "pack pair");
    assert_eq!(foes(all, "--foe parties.*"), "pack pair horde");
    assert_eq!(foes(all, "--foe wolf"), "wolf");
}

#[test]
fn a_count_is_set_and_swept_and_reaches_the_parties_that_hold_it() {
    let horde = project("matchups = [{ foe = 'horde' }]");
    let changed =
        horde.table("run --set parties.pair.members.wolf=0 --set parties.horde.members.boar+=1");
    assert_eq!(figures(&changed), as_list("'boar', 'boar', 'wolf', 'boar'"));

    let pack = project(PACK);
    let swept = pack.table("run --sweep parties.pack.members.boar=0,1 --out first");
    assert_eq!(swept[1]["wins"], as_list("'wolf', 'wolf', 'wolf', 'boar'")[0]["wins"]);
    pack.ok("run first/run.json --out again");
    assert_eq!(pack.snapshot("first"), pack.snapshot("again"));
    pack.refuses("run --set parties.pack.members.boars=1", "did you mean `boar`?");
    pack.refuses("run --set parties.pack.members.wolf=0", "has no members");
    pack.refuses("run --set parties.pack.members.wolf=9", "plays at most 8");
}

#[test]
fn compare_pairs_by_a_partys_name_and_plays_each_change_alone() {
    let pack = project(PACK);
    let changes =
        ["parties.pack.members.wolf=2", "parties.pack.members.knight=1", "monsters.wolf.health=35"];
    let all = format!("compare --metric win_rate --set {}", changes.join(" --set "));
    assert_eq!(column(&pack.table(&all), "status"), ["both"]);
    let causes = pack.table(&format!("{all} --causes"));
    let win_rate = |flags: &str| number(&pack.table(&format!("run {flags}"))[0], "win_rate");
    for change in changes {
        let cause = causes.iter().find(|row| change.starts_with(&format!("{}=", row["cause"])));
        let alone = win_rate(&format!("--set {change}")) - win_rate("");
        assert!(!cause.expect(change)["value_before"].is_empty(), "{change}");
        assert!((number(cause.expect(change), "difference") - alone).abs() < 1e-9, "{change}");
    }
    let reordered = pack.table("compare --causes --set parties.pack.members={boar=1,wolf=3}");
    assert_eq!(reordered[0]["cause"], "parties.pack");
}

#[test]
fn a_count_is_weighed_from_zero_and_tuned_into_the_file() {
    let pack = project(PACK);
    let win_rate = |flags: &str| number(&pack.table(&format!("run {flags}"))[0], "win_rate");
    let weight = number(&pack.table("weights --of parties.pack.members.boar")[0], "weight");
    let gain = win_rate("--set parties.pack.members.boar=1") - win_rate("");
    assert!(gain < 0.0 && (weight - gain).abs() < 1e-9, "{weight} {gain}");

    // Each harmless foe falls to one blow, so a fight has about as many rounds as there are foes.
    let target = "monsters.rat = { health = 1, main_hand.damage.slashing = 0 }\n\
        targets = [{ foe = 'nest', rounds_mean = { min = 3.7, max = 4.6 } }]\nmatchups = [{ foe = 'nest' }]";
    for members in ["{ rat = 1 }", "['rat', 'rat']"] {
        let nest = project(&format!("parties.nest.members = {members}\n{target}"));
        nest.write(
            "fightlab.toml",
            &nest.read("fightlab.toml").replacen("accuracy = 80", "accuracy = 100", 1),
        );
        nest.ok("tune --vary parties.nest.members.rat=0:20 --write");
        assert!(nest.read("fightlab.toml").contains("parties.nest.members = { rat = 4 }\n"));
    }
}

#[test]
fn an_entry_has_its_own_fights_and_rounds() {
    let project =
        project("matchups = [{ foe = 'wolf' }, { foe = 'pack', fights = '2k', max_rounds = 2 }]");
    let run = project.ok("run --format csv --out whole");
    let summary = rows(&run.stdout);
    assert_eq!(column(&summary, "fights"), ["1000", "2000"]);
    assert_eq!(column(&summary, "timeouts"), ["0", "2000"]);
    assert!(!run.stderr.contains("timeouts"), "{}", run.stderr);
    assert!(project.ok("run --set max_rounds=1").stderr.contains("1 matchup had timeouts"));
    assert_eq!(column(&project.table("run --set fights=7"), "fights"), ["7", "2000"]);
    assert_eq!(column(&project.table("run --fights 7 --out few"), "fights"), ["7", "7"]);
    assert_eq!(column(&project.table("run few/run.json"), "fights"), ["7", "7"]);

    project.ok("run --shard 1/2 --out shards/1");
    project.ok("run --shard 2/2 --out shards/2");
    assert_eq!(project.table("merge shards --out merged"), summary);
    let compared = project.table("compare --foe pack --metric timeout_rate --set max_rounds=50");
    assert_eq!(["before", "after"].map(|side| number(&compared[0], side)), [1.0, 1.0]);
    assert!(
        project.ok("compare --set matchups[1].fights=5").stderr.contains("own `fights` differs")
    );
    project.refuses("replay --foe pack --find win", "no win in 2,000 fights");
    project.refuses("weights --of matchups[1].fights", "is a setting");
}

#[test]
fn a_baseline_follows_a_party_and_names_the_count_that_changed() {
    let pack = project(PACK);
    pack.ok("check --accept");
    pack.ok("check");
    let drifted = pack.exits(1, "check --set parties.pack.members.wolf=6");
    assert!(drifted.stdout.contains("parties.pack.members.wolf"), "{}", drifted.stdout);
}

#[test]
fn bad_parties_are_refused_at_their_place() {
    for (text, words) in [
        ("parties.big.members = { wolf = §33 }", "cannot be 33"),
        ("parties.big.members = §{ pack = 10, wolf = 3 }", "has 33 members"),
        ("parties.none.members = §[]", "has no members"),
        (
            "parties.a.members = ['b']\nparties.b.members = ['wolf', §'a']",
            "holds itself: a -> b -> a",
        ),
        ("parties.§wolf.members = ['boar']", "names a party and a fighter"),
        ("parties.a.members = [§'wolff']", "did you mean `wolf`?"),
        ("parties.§a.tags.tier = 1", "needs `members`"),
        ("matchups = [{ foe = §'pa*' }]", "`parties.pa*`"),
        (
            "matchups = [{ foe = §['horde', 'horde'] }]",
            "is 10 fighters, and stoneshard plays at most 8",
        ),
        ("matchups = [{ hero = §'pair' }]", "plays only one on the hero's side"),
    ] {
        assert_refused_at(&format!("{FIGHTERS}{PARTIES}{text}"), words);
    }
    let chain: String =
        (0..70).map(|at| format!("parties.p{at}.members = ['p{}']\n", at + 1)).collect();
    project(&format!("{chain}parties.p70.members = ['wolf']")).refuses("run", "nested deeper");
    assert_refused_at(
        &format!("{ROSTER}[[matchups]]\nhero = §'ogre'"),
        "has none on the hero's side",
    );
}

#[test]
fn monsters_fight_each_other_without_any_hero() {
    let monsters = FIGHTERS.replace("heroes.knight", "monsters.knight");
    let among =
        Project::with(&format!("{monsters}matchups = [{{ hero = 'knight', foe = 'wolf' }}]"));
    assert_eq!(among.table("run")[0]["wins"], project("").table("run")[0]["wins"]);
}

#[test]
fn a_party_is_the_hero_in_a_rules_file() {
    let project = Project::with(
        "rules = 'game.rules'\nfights = 10\n\
         heroes = { a = { health = 10, power = 1 }, b = { health = 10, power = 2 } }\n\
         monsters.ogre = { health = 12, power = 1 }\nparties.band.members = { a = 2, b = 1 }\n\
         matchups = [{ hero = 'band' }, { hero = ['a', 'a'] }, { hero = 'a' }]",
    );
    project.write("game.rules", "stat power: whole\nturn { hit(self.power) }\n");
    let rounds = |flags: &str| number(&project.table(&format!("run {flags}"))[0], "rounds_mean");
    assert_eq!(rounds("--hero band"), 3.0);
    assert_eq!(rounds("--hero band --set parties.band.members.a=4"), 2.0);
    assert_eq!(column(&project.table("run --hero a"), "hero"), ["a + a", "a"]);
    assert!(project.ok("replay --hero a").stdout.starts_with("a vs ogre"));
    let weights = project.table("weights --hero band --metric rounds_mean");
    let of_a = weights.iter().find(|row| row["path"] == "heroes.a.power");
    assert_eq!(number(of_a.unwrap(), "weight"), -1.0);
    assert!(column(&weights, "path").contains(&"heroes.b.power"));
}
