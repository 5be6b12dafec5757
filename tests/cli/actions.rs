//! `actions.csv` adds up to `replay` and to `fights.csv`, and so do the summary's spreads, in every game.

use std::collections::BTreeMap;
use std::path::Path;

use crate::committed::{ROOT, scenarios_under};
use crate::harness::{Project, Row, finish, number, rows, total};

const FIGHTS: usize = 24;

/// Each side, actor, action and outcome has its hits, crits, damage and healing.
type Totals = BTreeMap<[String; 4], [f64; 4]>;

fn key(row: &Row) -> [String; 4] {
    ["side", "actor", "action", "outcome"].map(|column| row[column].clone())
}

fn is_of(matchup: &Row, row: &Row) -> bool {
    ["hero", "foe", "matchup"].iter().all(|&column| matchup.get(column) == row.get(column))
}

fn replayed(project: &Project, scenario: &Path, matchup: &Row) -> Totals {
    let mut command = project.command(&format!("replay --count {FIGHTS} --format csv"));
    command.arg(scenario).args(["--hero", &matchup["hero"], "--foe", &matchup["foe"]]);
    command.args(matchup.get("matchup").into_iter().flat_map(|name| ["--matchup", name]));
    let (finished, mut totals) = (finish(&mut command), Totals::new());
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
    for event in rows(&finished.stdout) {
        let is = |effects: &[&str]| f64::from(effects.contains(&&*event["effect"]));
        let own = [
            is(&["hit", "crit"]),
            is(&["crit"]),
            number(&event, "removed"),
            number(&event, "restored"),
        ];
        let sums = totals.entry(key(&event)).or_default();
        sums.iter_mut().zip(own).for_each(|(sum, more)| *sum += more);
    }
    totals.retain(|_, sums| *sums != [0.0; 4]);
    totals
}

#[test]
fn they_add_up_to_the_replays_and_the_single_fights_in_every_game() {
    for scenario in scenarios_under(&Path::new(ROOT).join("tests/signature")) {
        let project = Project::empty();
        let run = format!("run --fights {FIGHTS} --per-fight --out out");
        assert_eq!(finish(project.command(&run).arg(&scenario)).code, Some(0));
        let [summary, actions, fights] =
            ["summary", "actions", "fights"].map(|name| project.rows(&format!("out/{name}.csv")));
        for matchup in &summary {
            let place = format!("{scenario:?}, {} vs {}", matchup["hero"], matchup["foe"]);
            let [actions, fights] = [&actions, &fights]
                .map(|all| Vec::from_iter(all.iter().filter(|it| is_of(matchup, it))));
            let own = |row: &&Row| {
                (key(row), ["hits", "crits", "damage", "healing"].map(|it| number(row, it)))
            };
            let totals = Totals::from_iter(actions.iter().map(own).filter(|it| it.1 != [0.0; 4]));
            assert_eq!(totals, replayed(&project, &scenario, matchup), "{place}");
            for row in &actions {
                let alike = fights.iter().filter(|fight| fight["outcome"] == row["outcome"]);
                assert_eq!(number(row, "fights"), alike.count() as f64, "{place}");
            }
            for side in ["hero", "foe"] {
                let each =
                    Vec::from_iter(fights.iter().map(|it| number(it, &format!("{side}_damage"))));
                let (sum, rows) =
                    (each.iter().sum::<f64>(), actions.iter().filter(|it| it["side"] == side));
                assert_eq!(total(rows.copied(), "damage"), sum, "{place}");
                let squares: f64 = each.iter().map(|it| (it - sum / FIGHTS as f64).powi(2)).sum();
                let deviation = (squares / (FIGHTS - 1) as f64).sqrt();
                let given = number(matchup, &format!("{side}_damage_per_fight_sd"));
                assert!((given - deviation).abs() <= 1e-5 * (1.0 + deviation), "{place}: {given}");
            }
        }
    }
}

/// The knight kills one rat in round 2, and the other in round 4. Each rat bites once a round while it stands, and the
/// poison of the first bite takes 1 from the knight at the end of rounds 1 to 3.
#[test]
fn uses_and_kills_are_those_of_a_fight_worked_out_by_hand() {
    let project = Project::with(
        "rules = 'game.rules'\nfights = 10\nheroes.knight.health = 50\nmonsters.rat.health = 7\n\
         matchups = [{ foe = ['rat', 'rat'] }]",
    );
    project.write(
        "game.rules",
        "state poison = 0\naction shout() { }\naction slash() { miss(); hit(4, round == 1) }\n\
         hero turn { shout(); slash() }\nmonster turn { hit(2); foe.poison = 1 }\nend { damage(self, self.poison) }",
    );
    project.ok("run --out out");
    let line = |row: &Row| {
        let figures = ["fights", "uses", "hits", "crits", "damage", "healing", "kills"];
        format!("{} {}", key(row).join(" "), figures.map(|it| &*row[it]).join(" "))
    };
    assert_eq!(
        Vec::from_iter(project.rows("out/actions.csv").iter().map(line)),
        [
            "hero knight shout win 10 40 0 0 0 0 0",
            "hero knight slash win 10 40 40 10 140 0 20",
            "foe knight end win 10 30 0 0 30 0 0",
            "foe rat 1 turn win 10 10 10 0 20 0 0",
            "foe rat 2 turn win 10 30 30 0 60 0 0",
        ]
    );
}

#[test]
fn only_the_first_damage_fights_count_on_any_threads_and_shards() {
    let project = Project::with(
        "rules = 'game.rules'\nfights = 40_000\ndamage_fights = 20_001\nmax_rounds = 3\n\
         heroes.knight.health = 9\nmonsters.rat.health = 9",
    );
    project.write("game.rules", "turn { hit(d6) }");
    project.ok("run --out one --threads 1 --per-fight");
    (1..=3)
        .for_each(|shard| drop(project.ok(&format!("run --shard {shard}/3 --out shards/{shard}"))));
    project.ok("merge shards --out merged");
    assert_eq!(project.read("one/actions.csv"), project.read("merged/actions.csv"));
    let (actions, fights) = (project.rows("one/actions.csv"), project.rows("one/fights.csv"));
    assert_eq!(actions.len(), 6);
    for row in &actions {
        let alike = fights[..20_001].iter().filter(|fight| fight["outcome"] == row["outcome"]);
        assert_eq!(number(row, "damage"), total(alike, &format!("{}_damage", row["side"])));
    }
}

#[test]
fn densities_times_widths_add_up_to_one() {
    let project = Project::with(
        "rules = 'game.rules'\nfights = 2000\nheroes.a.health = 9000\nmonsters.b.health = 4000",
    );
    project.write("game.rules", "turn { hit(random(1, 1000)) }");
    project.ok("run --out out");
    let bins = project.rows("out/health_left.csv");
    let width = |bin: &Row| number(bin, "bin_high") - number(bin, "bin_low") + 1.0;
    let area: f64 = bins.iter().map(|bin| number(bin, "density") * width(bin)).sum();
    assert!(width(&bins[0]) > 1.0 && (area - 1.0).abs() < 0.002, "{area}");
}

#[test]
fn the_healing_between_fights_shares_no_row_with_an_action() {
    let project = Project::with(
        "rules = 'game.rules'\nfights = 1\nheroes.a.health = 100\nmonsters.b.health = 2\n[[matchups]]\n\
         in_a_row.times = 2\nbetween = { heal = '10%', rest_below = '100%', rest_per_second = '10%' }",
    );
    let rules = "const round_seconds = 1\naction rest() { heal(self, 1) }\n\
                 hero turn { rest()\nhit(1) }\nmonster turn { hit(30) }";
    project.write("game.rules", rules);
    project.ok("run --out out");
    let rows = project.rows("out/actions.csv");
    let healing = |action| total(rows.iter().filter(|row| row["action"] == action), "healing");
    // In each fight the hero loses 30 health, and then gets 1 back.
    assert_eq!(["rest", "between.heal", "between.rest"].map(healing), [2.0, 10.0, 19.0]);
}
