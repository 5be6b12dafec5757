//! report.html, read as text. `browser` loads it.

use std::collections::HashSet;

use crate::harness::*;

pub const TARGETS: &str = r#"
[[targets]]
name = "fair fights"
win_rate = { min = 0.6, max = 0.8 }

[[targets]]
name = "no build dominates"
mean_by = ["hero.build"]
win_rate = { spread = 1 }
"#;

pub const AWKWARD: &str = r#"
rules = "grinweld"
fights = 300
heroes."=1+1" = { vit = 90, str = 40, tags = { build = "</style><script>alert(1)</script>" } }
heroes."-x 'y' $HOME `z`!" = { vit = 95, str = 40 }
heroes."k*" = { vit = 100, str = 40 }
heroes.knight = { vit = 105, str = 40 }
heroes."two\nlines\u202e\\" = { vit = 110, str = 40 }
monsters."<b>Fée</b> & \"<img src=x>\"" = { health = 50, power = 30, dex = 10 }
matchups = [{}, { name = "it's again", hero = "knight" }]
"#;

/// This many heroes against this many monsters, with tags, from hopeless to trivial.
pub fn tagged(heroes: usize, monsters: usize) -> String {
    let hero = |index: usize| {
        let (vit, build) = (60 + index * 12, ["melee", "tank", "mage"][index % 3]);
        format!("heroes.h{index} = {{ vit = {vit}, str = 60, tags.build = '{build}' }}\n")
    };
    let monster = |index: usize| {
        let (power, tier) = (15 + index * 4, index / 10);
        format!(
            "monsters.m{index} = {{ health = 300, power = {power}, dex = 10, tags.tier = {tier} }}\n"
        )
    };
    let fighters: String = (0..heroes).map(hero).chain((0..monsters).map(monster)).collect();
    format!("rules = 'grinweld'\nfights = 200\n{fighters}")
}

/// Each stretch between an opening and the next closing.
pub fn between<'a>(text: &'a str, opening: &str, closing: &str) -> Vec<&'a str> {
    text.split(opening).skip(1).map(|rest| rest.split(closing).next().unwrap()).collect()
}

pub fn unescaped(html: &str) -> String {
    html.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

fn report_of(scenario: &str, flags: &str) -> (Project, String) {
    let project = Project::with(scenario);
    project.ok(&format!("run --out out {flags}"));
    let report = project.read("out/report.html");
    (project, report)
}

fn assert_links_lead_somewhere(report: &str) {
    let ids: HashSet<_> = between(report, " id=\"", "\"").into_iter().chain(["_"]).collect();
    let links = between(report, "href=\"#", "\"");
    assert!(!links.is_empty() && links.iter().all(|link| ids.contains(link)));
}

#[test]
fn each_cell_and_card_has_its_row_of_the_summary() {
    let (project, report) = report_of(ROSTER, "--set monsters.imp.power=600");
    for (index, row) in project.rows("out/summary.csv").iter().enumerate() {
        let title = format!("{} vs {}", row["hero"], row["foe"]);
        let cell = between(&report, &format!("href=\"#m{index}\" title=\"{title}: "), "%")[0];
        let shown: f64 = unescaped(cell).trim_start_matches(['<', '>']).parse().unwrap();
        assert!((shown - number(row, "win_rate") * 100.0).abs() < 0.21, "{title}: {shown}");
        let card = between(&report, &format!("<article id=\"m{index}\""), "</article>")[0];
        assert!(card.contains(&format!("<h2>{title}</h2>")));
    }
    assert_links_lead_somewhere(&report);
}

#[test]
fn the_chart_of_rounds_has_the_counts_of_ttk_csv() {
    let (project, report) = report_of(ROSTER, "--hero knight --foe ogre --fights 1000");
    let hovers = between(&report, "<title>", "</title>");
    for row in project.rows("out/ttk.csv") {
        let shares = [("wins", "won"), ("losses", "lost")].into_iter();
        let shares: Vec<_> = shares
            .filter(|(column, _)| row[*column] != "0")
            .map(|(column, word)| format!("{:.1}% {word}", number(&row, column) / 10.0))
            .collect();
        let expected = format!("{}: {}", row["rounds"], shares.join(", "));
        assert!(hovers.contains(&expected.as_str()), "{expected}");
    }
}

#[test]
fn findings_name_what_is_lopsided_and_who_is_strongest() {
    let scenario = r#"
        rules = "grinweld"
        fights = 500
        max_rounds = 50
        heroes.giant = { vit = 5000, str = 400, dex = 100, tags.build = "brute" }
        heroes.titan = { extends = "giant" }
        heroes.child = { vit = 1, str = 1, tags.build = "scout" }
        monsters.rat = { health = 900, power = 30, dex = 10 }
        monsters.wall = { health = 2000000000, power = 1, dex = 1 }
        matchups = [{ foe = "rat" }, { hero = "titan", foe = "wall" }]
    "#;
    let (_, report) = report_of(scenario, "");
    let claims = between(&report, "<strong>", "</strong>");
    for claim in [
        "The strongest build is brute, and the weakest is scout",
        "The hardest foe is wall, and the easiest is rat",
        "1 matchup is stalled",
        "1 matchup is hopeless",
        "2 matchups are trivial",
    ] {
        assert!(claims.contains(&claim), "{claim}: {claims:?}");
    }
    assert!(report.contains("titan vs wall</a>: 100% time out") && !report.contains("NaN"));
}

#[test]
fn missed_targets_come_first_and_are_marked() {
    let (project, report) = report_of(&format!("{ROSTER}{TARGETS}"), "");
    let rows = project.rows("out/summary.csv");
    let missed = rows.iter().filter(|row| !(0.6..=0.8).contains(&number(row, "win_rate"))).count();
    assert!((1..4).contains(&missed));
    assert_eq!(
        between(&report, "<strong>", "</strong>")[0],
        format!("Targets are missed in {missed} of 5 checks")
    );
    assert_eq!(report.matches(" missed\"><a").count(), missed);

    let (_, report) = report_of(&format!("{ROSTER}{TARGETS}"), "--hero knight --foe ogre");
    assert!(report.contains("Every target is met"));
}

#[test]
fn names_stay_text() {
    let (_, report) = report_of(AWKWARD, "--label <u>x");
    assert!(report.contains("&lt;b&gt;Fée&lt;/b&gt; &amp; &quot;&lt;img src=x&gt;&quot;"));
    for markup in ["<script", "<img", "<b>Fée", "<u>", "\u{202e}"] {
        assert!(!report.contains(markup), "{markup}");
    }
}

/// Runs a command of a report as its reader would, from the report's folder.
#[cfg(unix)]
pub fn paste(project: &Project, command: &str) -> String {
    let script = format!("cd out; fightlab() {{ \"$0\" \"$@\"; }}; {}", unescaped(command));
    let pasted = finish(project.program("bash").args(["-c", &script, FIGHTLAB]));
    assert_eq!(pasted.code, Some(0), "{command}: {}", pasted.stderr);
    pasted.stdout
}

#[cfg(unix)]
#[test]
fn each_replay_command_finds_that_fight_of_that_run() {
    let flags =
        "--seed 18446744073709551615 --set monsters.*.health*=3 --precision 4% --fights 9000";
    let (project, report) = report_of(AWKWARD, flags);
    let (summary, ttk) = (project.rows("out/summary.csv"), project.rows("out/ttk.csv"));
    let cards = between(&report, "<article", "</article>");
    assert_eq!(cards.len(), 6);
    for (card, row) in cards.into_iter().zip(summary) {
        let is_same = |other: &&Row| ["hero", "matchup"].iter().all(|&key| other[key] == row[key]);
        let ended: Vec<_> = ttk.iter().filter(is_same).collect();
        let commands = between(card, "<code>", "</code>");
        for (command, expected) in commands.iter().zip([ended[0], ended[ended.len() - 1]]) {
            let events = rows(&paste(&project, &format!("{command} --format csv")));
            let last = events.last().unwrap();
            assert!(is_same(&last) && last["round"] == expected["rounds"], "{command}: {last:?}");
        }
        paste(&project, commands.last().unwrap());
    }
}

#[test]
fn a_large_report_stays_under_5_mb_and_says_what_it_leaves_out() {
    let long = tagged(40, 50).replace("heroes.h", &format!("heroes.{}", "h".repeat(2000)));
    for (scenario, cells, words) in [
        (tagged(40, 50), 2000, "of the 2,000 matchups"),
        (long, 2000, "It has no figures for"),
        (tagged(30, 120), 30 * 12, "too many matchups to give each a cell"),
    ] {
        let (_, report) = report_of(&scenario, "--no-distributions");
        assert!(report.len() < 5_000_000, "{}", report.len());
        assert!(
            report.contains("What this report leaves out") && report.contains(words),
            "{words}"
        );
        assert_eq!(report.matches("\"><a ").count() - report.matches("<article").count(), cells);
        assert_links_lead_somewhere(&report);
    }
}

#[test]
fn a_run_without_a_report_removes_the_earlier_one() {
    let (project, _) = report_of(ROSTER, "");
    project.ok("run --out out --no-report");
    assert!(!project.path("out/report.html").exists());
    project.refuses("run --no-report --open", "cannot be used with");
}
