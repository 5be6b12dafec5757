//! `--variants`, and sweeps of factors.

use crate::harness::*;

const FILE: &str = "\
variant,monsters.*.health,heroes.knight.wc,monsters.ogre.drops.club,note
as it is,,,,nothing
1.10,*=1.5,,50%,
sharp,2000,+=2,0.125,
";

/// These are the same three as `--set`.
const SETS: [&str; 3] = [
    "",
    "--set monsters.*.health*=1.5 --set monsters.ogre.drops.club=0.5",
    "--set monsters.*.health=2000 --set heroes.knight.wc=23 --set monsters.ogre.drops.club=0.125",
];

fn without(column: &str, mut rows: Vec<Row>) -> Vec<Row> {
    rows.iter_mut().for_each(|row| _ = row.remove(column).unwrap());
    rows
}

#[test]
fn each_variant_is_the_run_of_its_changes_also_when_saved_or_in_shards() {
    let project = Project::with(ROSTER);
    project.write("v.csv", FILE);
    let rows = project.table("run --variants v.csv --out whole");
    assert_eq!(column(&rows, "variant")[3..6], ["as it is", "1.10", "1.10"]);
    let apart = SETS.iter().flat_map(|set| project.table(&format!("run {set} --no-files")));
    assert_eq!(without("variant", rows.clone()), Vec::from_iter(apart));
    assert_eq!(project.table("run whole/run.json --no-files"), rows);
    for shard in 1..=2 {
        project.ok(&format!("run --variants v.csv --shard {shard}/2 --out shards/{shard}"));
    }
    let merged = project.table("merge shards --out merged --metric wins");
    assert!(column(&merged, "wins") == column(&rows, "wins") && !merged[0].contains_key("losses"));
    assert_eq!(project.snapshot("merged"), project.snapshot("whole"));

    let groups = project.table("run --variants v.csv --sweep seed=1,2 --by variant --no-files");
    assert_eq!(column(&groups, "seed"), ["1", "2", "1", "2", "1", "2"]);
    assert!((number(&groups[2], "win_rate") - total(&rows[4..8], "win_rate") / 4.0).abs() < 1e-6);
}

#[test]
fn another_command_tells_how_to_take_a_variant() {
    let project = Project::with(ROSTER);
    project.write("v.csv", &FILE.replace("50%", "0.5"));
    project.ok("run --variants v.csv --fights 10 --out out");
    let advice = one_line(&project.ok("replay out/run.json --hero knight --foe ogre").stderr);
    let changes = "`1.10` has `monsters.*.health*=1.5` and `monsters.ogre.drops.club=0.5`.";
    assert_has(&advice, &["--set, once for each of a variant's changes", changes]);
}

#[test]
fn a_file_as_a_spreadsheet_saves_it_gives_the_same() {
    let project = Project::with(ROSTER);
    project.write("v.csv", FILE);
    let run = || project.table("run --variants v.csv --no-files --fights 200");
    let expected = run();
    let german = "\u{feff}sep=;\r\nWhat-ifs;;;;\r\n;;;;\r\n\
        Variant;monsters.*.health;heroes.knight.wc;monsters.ogre.drops.club;\r\n\
        as it is;;;;\r\n\"1.10\";*= 1,5;;50 %;\r\nsharp;2.000;'+=2;0,125;\r\n;;;;\r\n";
    project.write("v.csv", german);
    assert_eq!(run(), expected);
    let unicode = format!("\u{feff}{}", FILE.replace(',', "\t"));
    let bytes = Vec::from_iter(unicode.encode_utf16().flat_map(u16::to_le_bytes));
    std::fs::write(project.path("v.csv"), bytes).unwrap();
    assert_eq!(run(), expected);
}

#[test]
fn a_label_keeps_its_zeros_and_a_fence_is_no_variant() {
    let project = Project::with(ROSTER);
    project.write("v.csv", "```csv\nvariant,heroes.knight.tags.code\nspy,007\n```\n");
    let rows = project.table("run --variants v.csv --hero knight --no-files --fights 10");
    assert_eq!(column(&rows, "hero.code"), ["007", "007"]);
}

#[test]
fn a_list_may_be_written_as_in_a_roster() {
    let project = Project::with(&format!(
        "{ROSTER}[items]\nsword.wc = 3\nmail.ac = 4\n[parties]\npack.members = ['imp']"
    ));
    let saved = |cells: &str| {
        let header = "variant,heroes.knight.gear,heroes.knight.shields,heroes.cleric.slots,parties.pack.members";
        project.write("v.csv", &format!("{header}\n{cells}\n"));
        project.ok("run --variants v.csv --fights 10 --out out");
        project.read("out/run.json")
    };
    assert_eq!(
        saved(
            "a,sword; mail,\"30,15\",heal | { kind = 'spell' },imp; ogre\nb,mail,7,drain,{ imp = 2 }"
        ),
        saved(
            "a,\"['sword', 'mail']\",\"[30, 15]\",\"['heal', { kind = 'spell' }]\",\"['imp', 'ogre']\"\n\
             b,['mail'],[7],['drain'],{ imp = 2 }"
        )
    );
    project.write("v.csv", "variant,heroes.knight.shields\na,\"30,100\"\n");
    project.refuses("run --variants v.csv", "could be one number or several");
}

#[test]
fn a_bad_file_is_refused_at_its_cell() {
    let project = Project::with(ROSTER);
    for (from, to, reason) in [
        ("knight.wc", "knight.wcc", "`wc`"),
        ("variant,", "name,", "no column `variant`"),
        ("sharp", "1.10", "names two rows"),
        ("sharp", "", "has no name"),
        ("+=2", "#NAME?", "apostrophe"),
        ("+=2", "+2", "`2` or `+=2`"),
        ("+=2", "+=two", "row 4, column C"),
        ("2000", "0", "variant = sharp"),
        ("2000", "\"*=1,500\"", "could be 1500 or 1.5"),
        ("*=1.5,,50%,", "*=1,5,,50%,x", "no heading"),
        ("heroes.knight.wc", "monsters.*.health", "two columns"),
    ] {
        project.write("v.csv", &FILE.replace(from, to));
        project.refuses("run --variants v.csv", reason);
    }
    project.write("v.csv", FILE.lines().next().unwrap());
    project.refuses("run --variants v.csv", "no variants");
    project.write("v.csv", FILE);
    project.refuses("run --variants v.csv --sweep heroes.knight.wc=1,2", "swept twice");
    project.refuses("run --variants w.csv", "no such file");
}

#[test]
fn a_sweep_of_factors_scales_each_value_from_its_own() {
    let project = Project::with(ROSTER);
    let rows = project.table("run --sweep monsters.*.health*=0.9:1.1:0.1 --out swept");
    let factors = Vec::from_iter(column(&rows, "monsters.*.health*=").into_iter().step_by(4));
    assert_eq!(factors, ["0.9", "1", "1.1"]);
    let by_hand = "run --set monsters.ogre.health=2640 --set monsters.imp.health=1650 --no-files";
    assert_eq!(without("monsters.*.health*=", rows[8..].into()), project.table(by_hand));
    assert_eq!(project.table("run swept/run.json --no-files"), rows);
}
