//! Choosing matchups and metrics, and grouping by tags.

use serde_json::Value;

use crate::harness::*;

/// Nothing is rolled, so a fight lasts the foe's health over the hero's blow.
const DRILL: &str = r#"
rules = { file = "drill.rules", text = "stat blow: whole = 0\nhero turn { hit(self.blow) }\nmonster turn { }" }
fights = 200
metrics.pace = "= 60 / rounds_mean"
[heroes]
axe = { health = 1, blow = 10, tags = { build = "melee" } }
bow = { health = 1, blow = 20, tags = { build = "ranged" } }
club = { health = 1, blow = 30, tags = { build = "melee" } }
[monsters]
troll = { health = 240, tags = { tier = 10, rank = "boss" } }
rat = { health = 60, tags = { tier = 2, rank = 1 } }
wolf = { health = 120, tags = { tier = 2 } }
"#;

/// Each monster is beaten half of the time, and all by the same luck.
const COINS: &str = r#"
rules = { file = "coin.rules", text = "stat odds = 0.5\nhero turn { if chance(self.odds) { hit(1) } }\nmonster turn { hit(1) }" }
fights = 10_000
heroes.h = { health = 1 }
monsters.m = { health = 1, each = { copy = { from = 1, to = 16 } } }
"#;

fn pairs(rows: &[Row]) -> Vec<String> {
    rows.iter().map(|row| format!("{} {}", row["hero"], row["foe"])).collect()
}

#[test]
fn filters_combine_and_a_saved_run_repeats_them() {
    let project = Project::with(DRILL);
    let filters = "--hero club --hero a* --where foe.tier<5 --where foe!=rat";
    let rows = project.table(&format!("run {filters}"));
    assert_eq!(pairs(&rows), ["axe wolf", "club wolf"]);
    assert_eq!(project.table("run results/fightlab/run.json --out again"), rows);
    for command in ["explain", "weights --of hero", "compare --set seed=2"] {
        let mut seen = pairs(&project.table(&format!("{command} {filters}")));
        seen.dedup();
        assert_eq!(seen, ["axe wolf", "club wolf"], "{command}");
    }
    let entries = "[[matchups]]\nname = 'early'\nfoe = 'rat'\n[[matchups]]\nfoe = 'troll'";
    project.write("named.toml", &format!("{DRILL}{entries}"));
    let kept = |flags| pairs(&project.table(&format!("run named.toml --hero bow {flags}")));
    assert_eq!(kept("--matchup ear*"), ["bow rat"]);
    assert_eq!(kept("--matchup="), ["bow troll"]);
    assert_eq!(kept("--matchup= --matchup early"), ["bow rat", "bow troll"]);
    project.refuses("run named.toml --matchup erly", "did you mean `early`?");
}

#[test]
fn an_unknown_name_is_refused_before_anything_is_written() {
    let project = Project::with(DRILL);
    for (arguments, reason) in [
        ("run --hero axe --hero bwo", "`bow`"),
        ("run --where foe.teir==2", "`tier`"),
        ("run --where foe.tier==3", "holds in none"),
        ("run --where foe!=wolff", "`wolf`"),
        ("run --metric win_rat", "`win_rate`"),
        ("run --metric wins --by hero", "use `win_rate`"),
        ("run --by hero.biuld", "`hero.build`"),
        ("compare --by build", "`hero.build`"),
        ("run --no-files --xlsx", "cannot be used with"),
    ] {
        project.refuses(arguments, reason);
    }
    project.ok("run --no-files");
    assert_eq!(project.names_in("."), ["fightlab.toml"]);
}

#[test]
fn metrics_choose_the_printed_columns_and_the_files_keep_all() {
    let project = Project::with(DRILL);
    let printed = project.ok("run --hero axe --foe rat --metric pace,wins --format csv").stdout;
    assert!(printed.ends_with(",pace,wins\naxe,rat,melee,2,1,10.000000,200\n"), "{printed}");
    assert!(project.read("results/fightlab/summary.csv").contains("ttk_mean"));
    let table = project.ok("run --metric rounds_mean").stdout;
    assert!(table.contains("mean") && !table.contains("wins") && !table.contains("pace"));
    assert!(project.ok("run").stdout.contains("pace"));
    assert!(Project::with(ROSTER).ok("run").stdout.contains("an hour"));
}

#[test]
fn groups_have_the_means_of_their_matchups_and_change_no_file() {
    let project = Project::with(DRILL);
    let rows = project.table("run --by hero.build,foe.tier --metric rounds_mean,pace");
    assert_eq!(column(&rows, "hero.build"), ["melee", "melee", "ranged", "ranged"]);
    assert_eq!(column(&rows, "foe.tier"), ["2", "10", "2", "10"]);
    assert_eq!(column(&rows, "matchups"), ["4", "2", "2", "1"]);
    let means = Vec::from_iter(rows.iter().map(|row| number(row, "rounds_mean")));
    assert_eq!(means, [(6.0 + 12.0 + 2.0 + 4.0) / 4.0, 16.0, 4.5, 12.0]);
    assert_eq!(number(&rows[1], "pace"), (2.5 + 7.5) / 2.0);
    let swept = project.table("run --by foe.rank --sweep heroes.bow.blow=20,60 --hero bow");
    assert_eq!(column(&swept, "foe.rank"), ["1", "boss", "", "1", "boss", ""]);
    assert_eq!(number(&swept[4], "pace"), 15.0);

    let project = Project::with(ROSTER);
    for flags in ["", "--precision 0.02"] {
        assert_fits_the_terminal(&project.ok(&format!("run {flags} --by hero --out by")).stdout);
        project.ok(&format!("run {flags} --out plain"));
        assert_eq!(project.snapshot("by"), project.snapshot("plain"));
    }
}

#[test]
fn sixteen_matchups_with_the_same_luck_know_no_more_than_one() {
    let group = Project::with(COINS).table("run --by hero").remove(0);
    // One matchup's margin is 1.96 × 0.5 / √10,000. Independent ones would have a quarter of it.
    let margin = number(&group, "win_rate_high") - number(&group, "win_rate");
    assert!(group["matchups"] == "16" && (0.007..0.014).contains(&margin), "{group:?}");

    let moved = &Project::with(COINS).table("compare --set heroes.h.odds=0.6 --by hero")[0];
    let [low, high] = ["difference_low", "difference_high"].map(|end| number(moved, end));
    // A tenth of the fights turn, so the margin is 1.96 × 0.3 / √10,000.
    assert!(low < 0.1 && 0.1 < high && (0.008..0.017).contains(&(high - low)), "{moved:?}");
}

#[test]
fn compare_groups_only_what_both_sides_have() {
    let project = Project::with(DRILL);
    let patched = DRILL.replace("blow = 10", "blow = 20").replace("troll =", "ogre =");
    project.write("new.toml", &patched);
    let compare = "compare fightlab.toml new.toml --metric rounds_mean";
    let rows = project.table(&format!("{compare} --by hero.build"));
    let figures =
        |row: &Row| ["matchups", "before", "after", "difference"].map(|it| number(row, it));
    assert_eq!(figures(&rows[0]), [4.0, 6.0, 3.75, -2.25]);
    assert_eq!(figures(&rows[1]), [2.0, 4.5, 4.5, 0.0]);
    assert_eq!(number(&rows[1], "difference_high"), 0.0);
    assert!(project.ok(&format!("{compare} --by hero.build")).stdout.contains("6 matchups"));
    let rows = project.table(&format!("{compare} --hero bow --foe troll --foe ogre --foe rat"));
    assert_eq!(column(&rows, "status"), ["added", "removed", "both"]);
}

#[test]
fn a_column_of_json_has_one_type() {
    let project = Project::with(DRILL);
    let values = |arguments: &str, key: &str| {
        let printed = project.ok(&format!("{arguments} --hero axe --format json")).stdout;
        let rows: Vec<Value> = serde_json::from_str(&printed).unwrap();
        Vec::from_iter(rows.iter().map(|row| row[key].to_string())).join(" ")
    };
    assert_eq!(values("run", "foe.rank"), r#""boss" "1" null"#);
    assert_eq!(values("run", "foe.tier"), "10 2 2");
    assert_eq!(values("run --by foe.rank", "foe.rank"), r#""1" "boss" null"#);
    let sweep = "run --foe rat --sweep monsters.rat.tags.rank=1,top";
    assert_eq!(values(sweep, "monsters.rat.tags.rank"), r#""1" "top""#);
}

#[test]
fn tune_and_ranges_name_the_sides() {
    let target = "[[targets]]\nfoe = 'rat'\nrounds_mean = { max = 7 }";
    let project = Project::with(&format!("{DRILL}{target}"));
    let flags = "--vary monsters.rat.health=50:90 --max-fights 2k";
    let rows = project.table(&format!("tune {flags}"));
    assert_eq!(pairs(&rows), [" rat", "axe rat", "bow rat", "club rat"]);
    let range = &project.table(&format!("ranges {flags}"))[0];
    let sides = ["hero", "foe", "high_hero", "high_foe"].map(|name| &*range[name]);
    assert_eq!(sides, ["", "rat", "axe", "rat"]);
}
