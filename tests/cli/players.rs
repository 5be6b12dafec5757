//! Player against player: seats, the warning about the first move, and tiers.

use crate::harness::*;

const MIRROR: &str = r#"
rules = { file = "mirror.rules", text = "stat attack\nturn { hit(self.attack * uniform(0.5, 1.5)) }" }
fights = 20_000
heroes.a = { health = 100, attack = 20 }
heroes.b = { health = 100, attack = 20 }
[[matchups]]
foe = "heroes.*"
"#;

/// It has all that differs between the seats: parties, rolled maximums, healing and counters.
const SKIRMISH: &str = r#"
fights = 3001
damage_fights = 501
heroes.a = { health = 40, attack = 9 }
heroes.b = { health = 30, attack = 7 }
monsters.c = { health = 62, attack = 14 }
[rules]
file = "skirmish.rules"
text = """
stat attack
counter mends
start { self.max_health = self.max_health + 1d6 }
turn {
  hit(self.attack * uniform(0.5, 1.5))
  if chance(self.attack / 40) {
    heal(self, 3)
    self.mends += 1
  }
}
"""
[[matchups]]
hero = ["a", "b"]
foe = "c"
max_rounds = 7
"#;

const BOTH: &str = "seats = 'both'\n";

#[test]
fn the_first_move_gets_a_warning_and_both_seats_make_it_even() {
    let stderr = Project::with(MIRROR).ok("run").stderr;
    assert!(stderr.contains("moves first") && stderr.contains("seats = \"both\""), "{stderr}");
    let project = Project::with(&format!("{MIRROR}{BOTH}where = 'hero != foe'"));
    let run = project.ok("run --format csv");
    let summary = rows(&run.stdout);
    assert!(!run.stderr.contains("warning") && column(&summary, "foe") == ["b", "a"]);
    assert!((number(&summary[0], "win_rate") - 0.5).abs() < 5.0 * 0.5 / 20_000_f64.sqrt());
    assert_eq!(column(&project.rows("results/fightlab/tiers.csv"), "tier"), ["1", "1"]);
}

/// The seed of the swapped fights is part of the results.
const SWAPPED_SEED: u64 = 1 ^ 0x6a09_e667_f3bc_c908;

#[test]
fn both_seats_are_the_two_plain_matchups_from_the_heros_side() {
    let project = Project::with(&format!("{SKIRMISH}{BOTH}"));
    project.write("own.toml", SKIRMISH);
    let swapped = SKIRMISH.replace("hero = [", "foe = [").replace("foe = \"c", "hero = \"c");
    project.write("swapped.toml", &swapped);
    let both = project.table("run --out both --per-fight").remove(0);
    let own = project.table("run own.toml --fights 1501 --out own").remove(0);
    let run = format!("run swapped.toml --fights 1500 --seed {SWAPPED_SEED} --out swapped");
    let swapped = project.table(&run).remove(0);
    for (name, other) in [("wins", "losses"), ("losses", "wins"), ("timeouts", "timeouts")] {
        assert!(number(&own, name) > 0.0, "{name}");
        assert_eq!(number(&both, name), number(&own, name) + number(&swapped, other));
    }
    let assert_pooled = |both: f64, own: f64, swapped: f64| {
        assert!((both - (own * 1501.0 + swapped * 1500.0) / 3001.0).abs() < 2e-6, "{both}");
    };
    for thing in ["mends_per_fight", "survivors_mean"] {
        for (side, other) in [("hero", "foe"), ("foe", "hero")] {
            let [name, other] = [side, other].map(|side| format!("{side}_{thing}"));
            assert_pooled(number(&both, &name), number(&own, &name), number(&swapped, &other));
        }
    }
    let dealt = ["both", "own", "swapped"].map(|run| {
        let members = project.rows(&format!("{run}/members.csv"));
        total(members.iter().filter(|row| row["member"] == "b"), "damage_dealt_mean")
    });
    assert_pooled(dealt[0], dealt[1], dealt[2]);
    assert_eq!(total(&project.rows("both/health_left.csv"), "count"), number(&both, "wins"));
    assert_eq!(total(&project.rows("both/damage_per_fight.csv"), "count"), 2.0 * 501.0);

    let (fights, events) = (project.rows("both/fights.csv"), project.table("replay --count 40"));
    for fight in &fights[..40] {
        let own = Vec::from_iter(events.iter().filter(|it| it["fight"] == fight["fight"]));
        let (last, blows) = (own[own.len() - 1], || own.iter().filter(|it| it["effect"] == "hit"));
        assert_eq!(
            [&last["outcome"], &last["hero_health"]],
            [&fight["outcome"], &fight["health_left"]]
        );
        let dealt = total(blows().filter(|it| it["actor"] != "c").copied(), "removed");
        assert_eq!(dealt, number(fight, "hero_damage"));
        let is_odd = number(fight, "fight") % 2.0 == 1.0;
        assert_eq!(blows().next().unwrap()["actor"], if is_odd { "c" } else { "a" });
    }
}

#[test]
fn an_error_in_a_swapped_fight_names_the_replay_that_shows_it() {
    // Only `b` divides by zero, and only if it moves before it is hurt.
    let failing = "hit(1 / (self.health + self.attack - 130) + 20)";
    let scenario = MIRROR.replace("hit(self.attack * uniform(0.5, 1.5))", failing);
    let scenario =
        scenario.replace("b = { health = 100, attack = 20", "b = { health = 100, attack = 30");
    let project = Project::with(&format!("{scenario}{BOTH}hero = 'a'\nwhere = 'hero != foe'"));
    project.refuses("run", "--hero a --foe b --seed 1 --fight 1");
    project.ok("replay --fight 0");
    assert!(project.run("replay --fight 1").stderr.contains("of fight 1,"));
}

#[test]
fn characters_of_different_speeds_are_not_advised_to_swap() {
    let arena =
        format!("extends = '{}/scenarios/helbreath/arena.toml'", env!("CARGO_MANIFEST_DIR"));
    let project = Project::with(&arena);
    project.refuses("run --set matchups[0].seats=both", "follows the hero's speed");
    let stderr = project.ok("run --fights 10k --hero archmage --no-files").stderr;
    assert!(stderr.contains("read each pair both ways round"), "{stderr}");
}

#[test]
fn health_left_is_that_of_the_hero_in_either_seat() {
    // Moving first, `a` takes one blow of 10 before it wins; moving second, two.
    let fixed = MIRROR
        .replace(" * uniform(0.5, 1.5)", "")
        .replace("b = { health = 100, attack = 20", "b = { health = 40, attack = 10");
    let row = &Project::with(&format!("{fixed}{BOTH}")).table("run --hero a --foe b")[0];
    assert_eq!([number(row, "win_rate"), number(row, "health_left_mean")], [1.0, 0.85]);
}

/// The hero always loses, to a foe that is left with 10 of 50 if it moves second, and with 30 if it moves first.
#[test]
fn the_foes_health_after_a_loss_is_that_of_either_seat() {
    let project = Project::with(
        "rules = { file = 'a.rules', text = 'turn { hit(20) }' }\nfights = 10\nheroes.a.health = 40\n\
         monsters.b.health = 50\nmatchups = [{ seats = 'both' }]",
    );
    assert_eq!(number(&project.table("run")[0], "foe_health_left_mean"), 0.4);
}

#[test]
fn both_seats_give_the_same_bytes_in_shards_and_work_in_every_command() {
    let target = "[[targets]]\nhero_mends_per_fight = { max = 9 }";
    let project = Project::with(&format!("{SKIRMISH}{BOTH}{target}"));
    project.ok("run --out whole --threads 1");
    for shard in 1..=3 {
        project.ok(&format!("run --shard {shard}/3 --out shards/{shard} --simd scalar"));
    }
    project.ok("merge shards --out merged");
    assert_eq!(project.snapshot("merged"), project.snapshot("whole"));
    assert!(project.ok("explain").stdout.contains("seats swapped"));
    let moved = &project.table("compare --set heroes.a.attack=9.2")[0];
    assert!(number(moved, "difference_low") > 0.0, "{moved:?}");
    let vary = "--vary heroes.a.attack=9:10:1 --max-fights 5k";
    for command in ["weights", "check", &format!("tune {vary}"), &format!("ranges {vary}")] {
        project.ok(command);
    }
}

#[test]
fn each_game_swaps_two_heroes_and_refuses_what_it_cannot_swap() {
    for game in ["grinweld", "helbreath", "stoneshard"] {
        let project = Project::empty();
        project.ok(&format!("init --rules {game}"));
        let hero = project.table("run --fights 1 --no-files")[0]["hero"].clone();
        let entry = format!("extends = 'fightlab.toml'\n[[matchups]]\nhero = '{hero}'\n{BOTH}");
        project.write("self.toml", &format!("{entry}foe = '{hero}'"));
        let row = &project.table("run self.toml --fights 4000")[0];
        assert!(
            (number(row, "wins") - number(row, "losses")).abs() < 5.0 * 4000_f64.sqrt(),
            "{row:?}"
        );
        project.write("row.toml", &format!("{entry}foe = '{hero}'\nin_a_row.times = 2"));
        project.refuses("run row.toml", "fights in a row");
    }
    let entry = "[[matchups]]\nseats = §'both'";
    assert_refused_at(&format!("{ROSTER}{entry}"), "no monster in the hero's seat");
}

#[test]
fn a_round_robin_has_ratings_counters_and_cycles() {
    // Each beats the next kind round the circle with one blow, and all beat the dummy.
    let project = Project::with(
        r#"
        fights = 1000
        rules.file = "hands.rules"
        rules.text = "stat kind\nturn { if self.kind < 5 and (foe.kind == 5 or mod(self.kind + 1, 3) == foe.kind) { hit(1) } }"
        heroes.dummy = { health = 1, kind = 5 }
        heroes.rock = { health = 1, kind = 0 }
        heroes.paper = { health = 1, kind = 2 }
        heroes.scissors = { health = 1, kind = 1 }
        matchups = [{ foe = "heroes.*", where = "hero != foe" }]
        "#,
    );
    let run = project.ok("run --xlsx");
    assert_fits_the_terminal(&run.stdout);
    let cycle = "rock beats scissors, which beats paper, which beats rock.";
    assert!(run.stdout.contains(cycle) && !run.stderr.contains("warning"), "{}", run.stdout);
    let tiers = project.rows("results/fightlab/tiers.csv");
    assert_eq!(column(&tiers, "unit"), ["rock", "paper", "scissors", "dummy"]);
    assert_eq!(column(&tiers, "tier"), ["1", "1", "1", "2"]);
    assert_eq!(column(&tiers, "best_counter"), ["paper", "scissors", "rock", "rock"]);
    assert_eq!(column(&tiers, "cycle"), ["1", "1", "1", ""]);
    // With a half against itself, the dummy scores 0.5 out of 4, which is odds of 1 to 7.
    assert!((number(&tiers[3], "rating") - (1500.0 - 400.0 * 7_f64.log10())).abs() < 1e-5);
    assert!(number(&tiers[3], "rating_high") > number(&tiers[3], "rating"));

    project.ok("run --sweep heroes.dummy.health=1,2");
    assert_eq!(project.rows("results/fightlab/tiers.csv")[4]["heroes.dummy.health"], "2");
    project.ok("run --hero rock");
    assert!(!project.path("results/fightlab/tiers.csv").exists());
}
