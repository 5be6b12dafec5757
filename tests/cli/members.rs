//! What a party's fights result in: members.csv, survivors and draws.

use crate::harness::*;

const FIGHTS: f64 = 300.0;

/// The hero bleeds from either kind of foe, and bandages itself.
const PACK: &str = "
rules = 'stoneshard'
fights = 300
matchups = [{ foe = ['wolf', 'wolf', 'rat'] }]
heroes.ranger = { health = 90, main_hand = { damage.slashing = 17, effects.bleed = 30 }, tactics.medicines = 2 }
monsters.wolf = { health = 40, main_hand = { damage.slashing = 8, effects.bleed = 20 } }
monsters.rat = { health = 25, main_hand = { damage.piercing = 4, effects.bleed = 30 } }
";

#[track_caller]
fn assert_close(found: f64, expected: f64, what: &str) {
    assert!((found - expected).abs() < 1e-4, "{what} is {found}, not {expected}");
}

/// Works out members.csv and the sides' figures from the events alone. Each member has its name and its health.
fn assert_adds_up(project: &Project, flags: &str, sides: [&[(&str, f64)]; 2]) {
    project.ok(&format!("run {flags} --fights {FIGHTS} --out out"));
    let (summary, members) = (&project.rows("out/summary.csv")[0], project.rows("out/members.csv"));
    let events = project.table(&format!("replay {flags} --count {FIGHTS}"));
    let fights = Vec::from_iter(events.chunk_by(|a, b| a["fight"] == b["fight"]));
    let sum = |events: &[Row], role: &str, name: &str, column| {
        total(events.iter().filter(|event| event[role] == name), column)
    };
    assert_eq!(members.len(), sides[0].len() + sides[1].len());
    for ((side, other), fighters) in [("hero", "foe"), ("foe", "hero")].into_iter().zip(sides) {
        let rows = Vec::from_iter(members.iter().filter(|row| row["side"] == side));
        for ((position, row), &(name, full)) in (1..).zip(&rows).zip(fighters) {
            assert!(
                name.starts_with(&row["member"]) && number(row, "position") == f64::from(position)
            );
            let left = Vec::from_iter(fights.iter().map(|fight| {
                full - sum(fight, "target", name, "removed")
                    + sum(fight, "target", name, "restored")
            }));
            for (column, expected) in [
                ("survival_rate", left.iter().filter(|&&left| left > 0.0).count() as f64),
                ("health_left_mean", left.iter().sum::<f64>() / full),
                ("damage_dealt_mean", sum(&events, "actor", name, "removed")),
                ("damage_taken_mean", sum(&events, "target", name, "removed")),
                ("healing_mean", sum(&events, "actor", name, "restored")),
            ] {
                assert_close(number(row, column), expected / FIGHTS, &format!("{name}'s {column}"));
            }
        }
        let survivors = number(summary, &format!("{side}_survivors_mean"));
        assert_close(total(rows.iter().copied(), "survival_rate"), survivors, "survivors");
        let damage = number(summary, &format!("{other}_damage_per_round"));
        let taken = total(rows, "damage_taken_mean") / number(summary, "rounds_mean");
        assert_close(taken, damage, "damage taken");
        assert_close(
            sum(&events, "side", other, "removed") / FIGHTS / number(summary, "rounds_mean"),
            damage,
            "damage in the events",
        );
    }
    for (outcome, column) in [("win", "wins"), ("loss", "losses"), ("draw", "draws")] {
        let count = fights.iter().filter(|fight| fight[0]["outcome"] == outcome).count() as f64;
        assert_eq!(number(summary, column), count);
        assert_eq!(total(&project.rows("out/ttk.csv"), column), count);
    }
}

fn assert_same_bytes_however_it_is_played(project: &Project, flags: &str) {
    project.ok(&format!("run {flags} --xlsx --threads 1 --simd scalar --out whole"));
    project.ok(&format!("run {flags} --xlsx --threads 3 --out threads"));
    for shard in 1..=3 {
        project.ok(&format!("run {flags} --xlsx --shard {shard}/3 --out shards/{shard}"));
    }
    project.ok("merge shards --out merged");
    let whole = project.files("whole");
    assert!(whole.contains_key("members.csv"));
    assert!(whole == project.files("threads") && whole == project.files("merged"));
}

#[test]
fn a_packs_members_add_up_to_the_summary_and_to_replay() {
    let project = Project::with(PACK);
    let foes = [("wolf 1", 40.0), ("wolf 2", 40.0), ("rat", 25.0)];
    assert_adds_up(&project, "", [&[("ranger", 90.0)], &foes]);
    assert!(number(&project.rows("out/members.csv")[0], "healing_mean") > 0.0);
    assert!(project.read("out/report.html").contains("2. wolf"));
}

#[test]
fn a_swept_pack_gives_the_same_bytes_however_it_is_played() {
    let flags = "--fights 20k --sweep monsters.rat.health=10,30";
    let project = Project::with(PACK);
    assert_same_bytes_however_it_is_played(&project, flags);
    let members = project.rows("whole/members.csv");
    assert_eq!((members.len(), &*members[7]["monsters.rat.health"]), (8, "30"));
}

#[test]
fn only_a_party_writes_members_and_only_over_its_own_file() {
    let project = Project::with(PACK);
    project.write("duel.toml", ROSTER);
    project.ok("run --out out");
    project.ok("run duel.toml --out out");
    assert!(!project.path("out/members.csv").exists());
    project.write("out/members.csv", "name,email\n");
    project.ok("run duel.toml --out out");
    project.refuses("run --out out", "members.csv is not a file that fightlab wrote");
    assert_eq!(project.read("out/members.csv"), "name,email\n");
}

#[test]
fn a_baseline_gates_the_survivors_of_a_side_of_several() {
    let project = Project::with(PACK);
    project.ok("check --accept --fights 20k");
    let baseline = project.read("fightlab.baseline.csv");
    assert!(baseline.contains(",draw_rate,") && !baseline.contains(",hero_survivors_mean,"));
    let moved = "check --fights 20k --set heroes.ranger.health=40 --format csv";
    let checks = rows(&project.run(moved).stdout);
    let survivors = checks.iter().find(|row| row["metric"] == "foe_survivors_mean").unwrap();
    assert_eq!(survivors["status"], "failed");
}

/// All strike at once, so that both sides can fall together. A medic heals or revives the weakest instead.
const BRAWL_RULES: &str = "
stat mends = false
target { pick(foes) }
opening {
    together {
        for brawler in everyone { as brawler { if chance(80%) { hit(d6) } else { miss() } } }
    }
}
end {
    if self.mends and chance(30%) {
        let patient = lowest(all_allies, it.health)
        if patient.health > 0 { heal(patient, 2) } else { revive(patient, 2) }
    }
}
";

const BRAWL: &str = "
rules = 'brawl.rules'
heroes = { guard = { health = 9 }, medic = { health = 7, mends = true } }
monsters.goblin = { health = 4 }
parties.mob.members = { goblin = 3 }
matchups = [{ hero = ['guard', 'medic'], foe = 'mob' }]
";

fn brawl() -> Project {
    let project = Project::with(BRAWL);
    project.write("brawl.rules", BRAWL_RULES);
    project
}

#[test]
fn a_partys_members_and_draws_add_up_to_the_summary_and_to_replay() {
    let project = brawl();
    let foes = [("goblin 1", 4.0), ("goblin 2", 4.0), ("goblin 3", 4.0)];
    assert_adds_up(&project, "", [&[("guard", 9.0), ("medic", 7.0)], &foes]);
    assert!(number(&project.rows("out/members.csv")[1], "healing_mean") > 0.0);
}

#[test]
fn a_party_of_a_swept_size_gives_the_same_bytes_however_it_is_played() {
    let flags = "--fights 20k --sweep parties.mob.members.goblin=1,4";
    let project = brawl();
    assert_same_bytes_however_it_is_played(&project, flags);
    assert_eq!(project.rows("whole/members.csv").len(), 3 + 6);
}

#[test]
fn draws_show_everywhere_and_are_no_cause_for_a_warning() {
    let project = brawl();
    let run = project.ok("run --fights 300 --per-fight --out out");
    assert!(run.stdout.contains("draws") && !run.stderr.contains("warning"), "{}", run.stderr);
    assert!(project.read("out/report.html").contains("--find draw"));
    let fights = project.rows("out/fights.csv");
    let first = fights.iter().find(|fight| fight["outcome"] == "draw").unwrap();
    let log = project.ok("replay --find draw").stdout;
    assert!(log.contains(&format!("fight {} of seed", first["fight"])), "{log}");
    assert!(log.contains("Round 1: heroes 16, foes 12") && log.contains("A draw after"), "{log}");
}

#[test]
fn the_log_of_the_largest_party_fits_the_terminal() {
    let log = brawl().ok("replay --set parties.mob.members.goblin=32").stdout;
    assert!(log.contains("goblin 32 (4)"), "{log}");
    assert_fits_the_terminal(&log);
}
