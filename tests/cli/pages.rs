//! The reports of sweeps, and `--html`, read as text.

use crate::harness::*;
use crate::report::{AWKWARD, TARGETS, assert_has_the_summary, between, items, model_of, tagged};

/// A command for each kind of page, and where it writes it. They suit `ROSTER` with `TARGETS`.
pub const PAGES: &[(&str, &str)] = &[
    ("run --hero knight --foe ogre --out one", "one/report.html"),
    ("run --sweep monsters.ogre.power=300:500:50 --out lines", "lines/report.html"),
    (
        "run --fights 50 --sweep monsters.ogre.power=200:900:100 --sweep heroes.knight.wc=18:24:1 --out map",
        "map/report.html",
    ),
    ("check --max-fights 20k --html check.html", "check.html"),
    ("compare --set heroes.knight.str*=1.1 --set monsters.ogre.ac=21 --html a/b.html", "a/b.html"),
    ("weights --hero knight --foe ogre --html weights.html", "weights.html"),
    (TUNE, "tune.html"),
];

const TUNE: &str = "tune --hero knight --foe ogre --vary monsters.ogre.power=300:900 --set monsters.ogre.power=600 --html tune.html";

fn project() -> Project {
    Project::with(&format!("{ROSTER}{TARGETS}"))
}

#[test]
fn every_page_is_the_same_on_any_threads() {
    let project = project();
    for (command, page) in PAGES {
        let [one, three] = [1, 3].map(|threads| {
            project.verdict(&format!("{command} --threads {threads}"));
            project.read(page)
        });
        assert!(one == three && (one.contains("<svg") || one.contains("<script")), "{command}");
    }
}

#[test]
fn html_replaces_only_a_page_of_ours_and_says_so_before_any_fight() {
    let project = project();
    project.write("notes.html", "<title>mine</title>");
    let before = project.snapshot(".");
    for command in
        ["check", "compare --set seed=2", "weights", "tune --vary monsters.ogre.power=1:900"]
    {
        for (file, reason) in [
            ("notes.html", "not a page that fightlab wrote"),
            ("fightlab.toml", "not a page that fightlab wrote"),
            (".", "it is a folder"),
        ] {
            project.refuses(&format!("{command} --fights 1e12 --html {file}"), reason);
        }
    }
    assert_eq!(project.snapshot("."), before);
}

#[test]
fn names_stay_text_on_every_page() {
    let project =
        Project::with(&format!("{AWKWARD}targets = [{{ name = '<u>', win_rate.max = 0.5 }}]"));
    for command in [
        "run --sweep monsters.*.power=30,60 --out .",
        "check --max-fights 1k --html report.html",
        "compare --set monsters.*.power=60 --html report.html",
        "weights --of monsters.*.power --html report.html",
        "tune --vary monsters.*.power=30:31 --max-fights 1k --html report.html",
    ] {
        project.verdict(command);
        let page = project.read("report.html");
        std::fs::remove_file(project.path("report.html")).unwrap();
        assert!(page.contains("&lt;b&gt;Fée"), "{command}");
        for markup in ["<script>alert", "<img", "<b>Fée", "<u>", "\u{202e}"] {
            assert!(!page.contains(markup), "{command}: {markup}");
        }
    }
}

#[test]
fn a_sweeps_lines_and_findings_have_the_figures_of_its_summary() {
    let project = project();
    project.ok(
        "run --fights 1k --hero knight --foe ogre --sweep monsters.ogre.power=350:550:25 --out out",
    );
    let (page, rows) = (project.read("out/report.html"), project.rows("out/summary.csv"));
    let model = model_of(&page);
    assert_has_the_summary(&model, &rows);
    let meets = rows.iter().map(|row| (0.6..=0.8).contains(&number(row, "win_rate")));
    assert!(items(&model["meetsTargets"]).iter().map(|it| *it == true).eq(meets));
    let met = rows.iter().filter(|row| (0.6..=0.8).contains(&number(row, "win_rate"))).count();
    assert!(met > 0 && page.contains(&format!("Every target is met at {met} of 9 points")));

    #[cfg(unix)]
    {
        crate::report::paste(&project, between(&page, "<code>", "</code>")[0]);
        assert_eq!(project.rows("out/point/summary.csv")[0]["wins"], rows[8]["wins"]);
    }
}

#[test]
fn a_sweep_of_two_axes_has_each_point() {
    let project = project();
    let sweeps = "--sweep heroes.knight.vit=1000:1300:50 --sweep monsters.ogre.power=400:470:10";
    project.ok(&format!("run --hero knight --foe ogre --fights 500 {sweeps} --out out"));
    let model = model_of(&project.read("out/report.html"));
    assert_has_the_summary(&model, &project.rows("out/summary.csv"));
}

#[test]
fn a_large_sweep_stays_under_5_mb_and_says_what_it_leaves_out() {
    let project = Project::with(&tagged(2, 2));
    project
        .ok("run --fights 1 --sweep heroes.h0.vit=1:201:1 --sweep heroes.h0.str=1:80:1 --out out");
    let page = project.read("out/report.html");
    assert!(page.len() < 5_000_000);
    let model = model_of(&page);
    assert!(model["leftOut"][0].to_string().contains("evenly spread matchups of the 64,320"));
    // Every kept value of one axis meets every kept value of the others, so that a map has no holes.
    let sizes = items(&model["dimensions"])
        .iter()
        .filter(|it| !it["name"].to_string().contains("hero.") && it["name"] != "foe.tier");
    assert_eq!(
        sizes.map(|it| items(&it["labels"]).len()).product::<usize>(),
        items(&model["ids"]).len()
    );
}

#[test]
fn a_check_draws_its_failures_and_its_drift() {
    let project = project();
    let check = |flags: &str| project.run(&format!("check --hero knight --foe ogre {flags}")).code;
    assert_eq!(check("--html page.html"), Some(0));
    assert!(project.read("page.html").contains("<h1>Balance check: passed</h1>"));
    project.verdict("check --accept --fights 20k --max-fights 20k");
    assert_eq!(check("--set monsters.ogre.power=700 --fights 20k --html page.html"), Some(1));
    let page = project.read("page.html");
    for words in [
        "Balance check: failed",
        "win rate 60% to 80%: 0 of 1 passed",
        "Win rate against the baseline",
        "monsters.ogre.power",
    ] {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn a_comparison_draws_the_figures_that_it_prints() {
    let project = project();
    let command = "compare --hero knight --foe ogre --set heroes.knight.str*=1.1 --set monsters.ogre.power=400 --format csv";
    let printed = project.ok(&format!("{command} --html page.html")).stdout;
    assert_eq!(printed, project.ok(command).stdout);
    let row = rows(&printed).into_iter().find(|row| row["metric"] == "win_rate").unwrap();
    let [before, after] = ["before", "after"].map(|column| number(&row, column) * 100.0);
    let page = project.read("page.html");
    assert!(page.contains(&format!("knight vs ogre: {before:.2}% → {after:.2}%")));
    assert!(page.contains("What each value does alone"));
}

#[test]
fn a_comparison_says_whether_the_targets_still_hold() {
    let project = project();
    for (flags, words) in [
        ("--set monsters.ogre.power=900", "The change brings new misses of 1 target"),
        ("--set monsters.ogre.power+=1", "The targets that could be judged hold"),
        ("--set monsters.ogre.power=900 --metric ttk_mean", "No target could be judged"),
    ] {
        project.ok(&format!("compare --hero knight --foe ogre {flags} --html page.html"));
        assert!(project.read("page.html").contains(words), "{words}");
    }
    project.ok("compare --set heroes.knight.vit+=1 --html page.html");
    assert!(project.read("page.html").contains("Nothing breaks, but it still misses 1 target"));
}

#[test]
fn a_comparison_has_the_means_of_each_tag_that_by_prints() {
    let project = Project::with(&tagged(6, 2));
    let command = "compare --set heroes.*.vit*=1.5 --metric rounds_mean";
    project.ok(&format!("{command} --html page.html"));
    let page = project.read("page.html");
    let drawn = between(&page, "By hero.build", "</figure>")[0];
    for row in project.table(&format!("{command} --by hero.build")) {
        let means =
            between(drawn, &format!("<span>{}<small>", row["hero.build"]), " in 4 matchups")[0];
        for (mean, column) in means.split(" → ").zip(["before", "after"]) {
            assert!(
                (mean.parse::<f64>().unwrap() / number(&row, column) - 1.0).abs() < 0.005,
                "{means}"
            );
        }
    }
}

#[test]
fn weights_are_drawn_in_their_order() {
    let project = project();
    let printed =
        project.ok("weights --hero knight --foe ogre --format csv --html page.html").stdout;
    let weighed = rows(&printed).into_iter().filter(|row| row["shape"] != "none");
    let names: Vec<_> = weighed.map(|row| row["path"].replace("heroes.knight.", "")).collect();
    assert_eq!(between(&project.read("page.html"), "\"><span>", "<"), names);
}

#[test]
fn a_tuning_shows_the_new_value_or_what_is_in_the_way() {
    let project = project();
    project.ok(TUNE);
    let page = project.read("tune.html");
    assert!(
        page.contains("The targets that the filters keep are met")
            && page.contains("monsters.ogre.power</td><td class=\"\">600<")
    );
    project.exits(1, &TUNE.replace("300:900", "590:900"));
    assert!(project.read("tune.html").contains("monsters.ogre.power is at its lower bound, 590"));
}

/// Eight foes, each stronger than the last, against targets that the hero cannot meet.
fn outmatched() -> Project {
    let foe = |index: u32| {
        format!("monsters.m{index} = {{ health = 500, power = {}, dex = 100 }}\n", 100 + 40 * index)
    };
    Project::with(&format!(
        "rules = 'grinweld'\nfights = 2000\nheroes.knight = {{ vit = 500, str = 100, dex = 100 }}\n{}\
         targets = [{{ win_rate.min = 0.99 }}, {{ name = 'quick', rounds_mean.max = 2 }}]",
        String::from_iter((0..8).map(foe))
    ))
}

#[test]
fn misses_are_drawn_and_listed_worst_first_beside_a_band_that_shows() {
    let project = outmatched();
    for command in ["tune --vary heroes.knight.vit=500:501", "check"] {
        let command = format!("{command} --max-fights 8k --html page.html");
        project.exits(1, &command);
        let page = project.read("page.html");
        let drawn = between(&page, "<span>knight vs ", "<");
        // The strongest foe is beaten least, and the weakest takes longest.
        assert!(drawn[0] > "m4" && drawn[7] == "m0" && drawn[8] < "m2", "{drawn:?}");
        let widths = between(&page, "<rect class=\"band\"", "%\" height");
        let width = widths[8].rsplit('"').next().unwrap();
        assert!(width.parse::<f64>().unwrap() > 5.0, "{width}");
        if command.starts_with("check") {
            assert_eq!(between(&page, "<td class=\"text\">knight vs ", "<"), drawn);
        }
    }
}

#[test]
fn the_findings_of_many_rankings_rest_on_them_all() {
    let project = outmatched();
    project.ok("weights --of heroes.knight.ac --metric foe_damage_per_round --html page.html");
    assert!(project.read("page.html").contains("ac weighs most in 8 of 8 rankings"));
}
