//! `fightlab compare`.

use crate::harness::{Project, REFERENCE, ROSTER, Row, assert_fits_the_terminal, number};

const DIFFERENCE: [&str; 3] = ["difference", "difference_low", "difference_high"];

fn compared(project: &Project, arguments: &str) -> Vec<Row> {
    project.table(&format!("compare {arguments}"))
}

fn same_matchup<'a>(rows: &'a [Row], like: &Row) -> &'a Row {
    rows.iter().find(|row| (&row["hero"], &row["foe"]) == (&like["hero"], &like["foe"])).unwrap()
}

#[test]
fn each_side_is_what_run_gives_and_the_largest_movers_come_first() {
    let project = Project::with(ROSTER);
    let change = "--set monsters.*.power*=1.2";
    let (before, after) = (project.table("run"), project.table(&format!("run {change}")));
    let moves = compared(&project, change);
    for row in &moves {
        let metric = &row["metric"];
        assert_eq!(row["before"], same_matchup(&before, row)[metric], "{row:?}");
        assert_eq!(row["after"], same_matchup(&after, row)[metric], "{row:?}");
        assert_eq!(row["status"], "both");
        if !row["difference_low"].is_empty() {
            let [difference, low, high] = DIFFERENCE.map(|column| number(row, column));
            assert!((number(row, "after") - number(row, "before") - difference).abs() < 2e-6);
            assert!(low <= difference && difference <= high, "{row:?}");
        }
    }
    let win_rates = moves.iter().filter(|row| row["metric"] == "win_rate");
    let sizes: Vec<_> = win_rates.map(|row| number(row, "difference").abs()).collect();
    assert!(
        sizes.len() == 4 && sizes.is_sorted_by(|a, b| a >= b) && sizes[0] > sizes[3],
        "{sizes:?}"
    );
    assert_eq!(moves, compared(&project, &format!("{change} --threads 1 --simd scalar")));
}

#[test]
fn a_scenario_differs_from_itself_and_its_saved_run_by_exactly_zero() {
    let project = Project::with(ROSTER);
    project.ok("run --out saved");
    for sides in [
        "",
        "saved/run.json fightlab.toml",
        "fightlab.toml saved/run.json",
        "--set heroes.knight.str=160",
    ] {
        let moves = compared(&project, sides);
        assert!(moves.len() > 80);
        for row in moves.iter().filter(|row| !row["before"].is_empty()) {
            assert_eq!(DIFFERENCE.map(|column| number(row, column)), [0.0; 3], "{row:?}");
        }
    }
    assert!(project.ok("compare").stdout.contains("exactly 0"));
}

#[test]
fn the_same_luck_narrows_the_interval_fivefold() {
    let project = Project::with(REFERENCE);
    let row = &compared(&project, "--fights 200k --set heroes.knight.str*=1.01")[0];
    let variance = |side| number(row, side) * (1.0 - number(row, side)) / 200_000.0;
    let unpaired = 2.0 * 1.96 * (variance("before") + variance("after")).sqrt();
    let paired = number(row, "difference_high") - number(row, "difference_low");
    assert!(paired > 0.0 && unpaired / paired >= 5.0, "{unpaired} against {paired}");
}

#[test]
fn no_fight_that_differed_is_not_proof_of_no_difference() {
    let project = Project::with(REFERENCE);
    let row = &compared(&project, "--fights 100 --set heroes.knight.vit+=1")[0];
    assert_eq!(number(row, "difference"), 0.0);
    // The rule of three: what did not happen in n tries may have a chance of 3/n.
    assert!(number(row, "difference_low") <= -0.03 && number(row, "difference_high") >= 0.03);
    assert_eq!(
        compared(&project, "--fights 1 --set heroes.knight.vit+=1")[0]["difference_low"],
        ""
    );
}

#[test]
fn matchups_that_came_or_went_are_listed_with_one_side() {
    let project = Project::with(ROSTER);
    project.write(
        "new.toml",
        &ROSTER.replace("[monsters.imp]", "[monsters.\"=wisp\"]").replace("build", "role"),
    );
    let moves = compared(&project, "fightlab.toml new.toml --metric win_rate --hero knight");
    let shape = |row: &Row| {
        let filled = ["before", "after", "difference"].map(|column| !row[column].is_empty());
        (row["foe"].clone(), row["status"].clone(), filled)
    };
    let expected = [
        ("'=wisp", "added", [false, true, false]),
        ("imp", "removed", [true, false, false]),
        ("ogre", "both", [true; 3]),
    ];
    let expected = expected.map(|(foe, status, filled)| (foe.into(), status.into(), filled));
    assert_eq!(moves.iter().map(shape).collect::<Vec<_>>(), expected);
    assert_eq!((&*moves[0]["hero.role"], &*moves[1]["hero.build"]), ("melee", "melee"));
    assert_eq!(compared(&project, "fightlab.toml new.toml --foe imp")[0]["status"], "removed");
    project.refuses("compare fightlab.toml new.toml --foe nobody", "matches no foe");
}

#[test]
fn each_cause_is_its_change_alone_and_with_the_interplay_they_add_up() {
    let project = Project::with(REFERENCE);
    let changes =
        ["heroes.knight.wc=22", "monsters.ogre.health=3000", "constants.crit.weapon_mult=3"];
    let moved =
        |sets: &str| compared(&project, &format!("--fights 5000 --metric win_rate --set {sets}"));
    let together = changes.join(" --set ");
    let causes = moved(&format!("{together} --causes"));
    // The ogre's `wis` defaults to its health, and is no cause of its own.
    assert_eq!(causes.len(), changes.len() + 1);
    for change in changes {
        let (path, value) = change.split_once('=').unwrap();
        let cause = causes.iter().find(|row| row["cause"] == path).unwrap();
        assert_eq!(cause["value_after"], value);
        let alone = &moved(change)[0];
        assert_eq!(
            DIFFERENCE.map(|column| &cause[column]),
            DIFFERENCE.map(|column| &alone[column])
        );
    }
    assert_eq!(causes[3]["cause"], "interplay");
    let sum: f64 = causes.iter().map(|row| number(row, "difference")).sum();
    assert!((sum - number(&moved(&together)[0], "difference")).abs() < 1e-5);
}

#[test]
fn a_change_that_is_invalid_alone_is_named_and_not_played() {
    let project = Project::with(REFERENCE);
    let changes =
        "--set constants.damage.melee_max_divisor=9 --set constants.damage.melee_min_divisor=10";
    let text = project.ok(&format!("compare --fights 500 {changes}")).stdout;
    let line = text.lines().find(|line| line.contains("not valid alone")).expect(&text);
    assert!(line.contains("melee_max_divisor"), "{text}");
}

#[test]
fn both_sides_have_the_luck_of_the_first_and_say_so() {
    let project = Project::with(ROSTER);
    project.write(
        "other.toml",
        "extends = 'fightlab.toml'\nseed = 9\n[sweep]\n'monsters.ogre.power' = [1, 2]",
    );
    let finished = project.ok("compare fightlab.toml other.toml");
    assert!(finished.stdout.contains("exactly 0"));
    assert!(
        finished.stderr.contains("2,000 fights of seed 1")
            && finished.stderr.contains("only `run` follows [sweep]")
    );
}

#[test]
fn the_terminal_names_what_changed_and_what_it_did() {
    let project = Project::with(ROSTER);
    let text = project.ok("compare --set heroes.knight.wc+=1 --set monsters.imp.power=900").stdout;
    assert_fits_the_terminal(&text);
    for words in
        ["heroes.cleric.wc", "largest moves first", "knight vs imp", "interplay", "ttk_mean"]
    {
        assert!(text.contains(words), "no {words} in\n{text}");
    }
    project.refuses("compare --metric winrate", "did you mean `win_rate`?");
    project.refuses("compare fightlab.toml missing.toml", "missing.toml");
}
