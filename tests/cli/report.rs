//! report.html: its model, and what it shows without scripts. `browser` loads it.

use serde_json::{Value, json};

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

/// Everyone strikes the first enemy who stands, and a ghost ends its fight in a draw.
const DOOMED_RULES: &str = "stat might: whole
monster target { first(foes) }
turn { if self.max_health == 7 { draw() } else { hit(self.might) } }";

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

/// Reads what the page's scripts draw.
pub fn model_of(report: &str) -> Value {
    serde_json::from_str(between(report, "type=\"application/json\">", "</script>")[0]).unwrap()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub fn texts(list: &Value) -> Vec<&str> {
    items(list).iter().map(|text| text.as_str().unwrap()).collect()
}

pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list).iter().find(|it| it["name"] == name).unwrap_or_else(|| panic!("no {name}"))
}

pub fn claims(model: &Value) -> Vec<&str> {
    items(&model["findings"]).iter().map(|note| note["claim"].as_str().unwrap()).collect()
}

/// Holds each of the model's names, tags and figures against the summary's, which must have the same rows.
pub fn assert_has_the_summary(model: &Value, summary: &[Row]) {
    assert_eq!(items(&model["ids"]).len(), summary.len());
    for (at, row) in summary.iter().enumerate() {
        for dimension in items(&model["dimensions"]) {
            let label = &dimension["labels"][dimension["codes"][at].as_u64().unwrap() as usize];
            let cell = &row[dimension["name"].as_str().unwrap()];
            assert_eq!(label, if cell.is_empty() { "(none)" } else { cell });
        }
        for metric in items(&model["metrics"]) {
            let name = metric["name"].as_str().unwrap();
            match metric["values"][at].as_f64() {
                Some(it) => {
                    assert!((it - number(row, name)).abs() <= 1e-6 + it.abs() * 1e-5, "{name}")
                }
                None => assert_eq!(row[name], "", "{name}"),
            }
        }
    }
}

fn report_of(scenario: &str, flags: &str) -> (Project, String) {
    let project = Project::with(scenario);
    project.ok(&format!("run --out out {flags}"));
    let report = project.read("out/report.html");
    (project, report)
}

fn run_model(scenario: &str, flags: &str) -> (Project, Value) {
    let (project, report) = report_of(scenario, flags);
    (project, model_of(&report))
}

#[test]
fn the_page_has_each_row_of_the_summary_with_or_without_scripts() {
    let (project, report) = report_of(ROSTER, "--set monsters.imp.power=600");
    let summary = project.rows("out/summary.csv");
    assert_has_the_summary(&model_of(&report), &summary);
    let table = between(&report, "<figcaption>Matchups", "</table>")[0];
    let rows = between(table, "<tr", "</tr>");
    assert_eq!(rows.len(), summary.len() + 1);
    for (shown, row) in rows[1..].iter().zip(&summary) {
        let cells = between(shown, "<td", "</td>");
        let cells = Vec::from_iter(cells.iter().map(|it| it.rsplit('>').next().unwrap()));
        assert_eq!(cells[..2], [&row["hero"], &row["foe"]]);
        let percent: f64 = cells[2].trim_end_matches('%').parse().unwrap();
        assert!((percent - number(row, "win_rate") * 100.0).abs() < 0.051);
    }
}

#[test]
fn a_detail_has_the_figures_of_the_files_and_the_words_of_explain_and_replay() {
    let (project, model) = run_model(ROSTER, "--hero knight --foe ogre --fights 1000");
    let detail = &model["details"]["0"];
    let rounds = &detail["charts"][0];
    assert_eq!([&rounds["width"], &rounds["total"]], [1, 1000]);
    for row in project.rows("out/ttk.csv") {
        let bar = number(&row, "rounds") as usize - rounds["start"].as_u64().unwrap() as usize;
        let counts = ["wins", "losses", "draws"].map(|column| number(&row, column) as u64);
        assert_eq!(rounds["counts"][bar], json!(counts));
    }

    let dealt = items(&detail["damage"][0]["rows"]).iter();
    let dealt: f64 = dealt.map(|row| texts(row)[2].replace(',', "").parse::<f64>().unwrap()).sum();
    let expected = number(&project.rows("out/summary.csv")[0], "hero_damage_per_fight_mean");
    assert!((dealt / expected - 1.0).abs() < 0.005, "{dealt} {expected}");
    assert!(items(&detail["stats"][0][0]["values"]).contains(&json!(["vit", "1200"])));

    let steps = project.table("explain --hero knight --foe ogre");
    let listed = items(&detail["odds"]).iter().flat_map(|section| items(&section["rows"]));
    assert!(listed.map(|row| texts(row)[0]).eq(steps.iter().map(|step| step["step"].as_str())));

    let told = Vec::from_iter(items(&detail["fight"]).iter().flat_map(texts)).join(" ");
    let fight = between(&told, ": fight ", " ")[0];
    let replayed = project.ok(&format!("replay --hero knight --foe ogre --fight {fight}")).stdout;
    assert!(told.split_whitespace().eq(replayed.split_whitespace()), "{told}\n{replayed}");
}

const LOPSIDED: &str = r#"
    rules = "grinweld"
    fights = 500
    max_rounds = 50
    heroes.giant = { vit = 5000, str = 400, dex = 100, tags.build = "brute" }
    heroes.titan = { extends = "giant" }
    heroes.child = { vit = 1, str = 1, tags.build = "scout" }
    monsters.rat = { health = 900, power = 30, dex = 10, xp = 5 }
    monsters.wall = { health = 2000000000, power = 1, dex = 1 }
    matchups = [{ foe = "rat" }, { hero = "titan", foe = "wall" }]
"#;

#[test]
fn findings_name_what_is_lopsided_and_who_is_strongest() {
    let (_, report) = report_of(LOPSIDED, "");
    let expected = [
        "The strongest build is brute, and the weakest is scout",
        "The hardest foe is wall, and the easiest is rat",
        "XP per hour is highest for brute, and lowest for scout",
        "1 matchup is stalled",
        "1 matchup is hopeless",
        "2 matchups are trivial",
    ];
    assert_eq!(claims(&model_of(&report)), expected);
    assert_eq!(between(&report, "<strong>", "</strong>"), expected);
    // Only the brutes meet the wall, which is not held against them.
    assert!(
        report.contains("brute wins 100% of the time") && report.contains("only the 1 opponent")
    );
    assert!(report.contains("titan vs wall: 100% time out"));
}

#[test]
fn findings_never_warn_of_what_a_target_wants() {
    let targets = "targets = [
        { hero = 'child', win_rate.max = 0.1 },
        { foe = 'wall', timeout_rate.min = 0.9 },
        { foe = 'rat', mean_by = ['hero.build'], win_rate.min = 0.9 },
    ]";
    let (_, model) = run_model(&format!("{LOPSIDED}{targets}"), "");
    assert!(
        items(&model["findings"]).iter().all(|note| note["tone"] == "plain"),
        "{:?}",
        claims(&model)
    );
}

#[test]
fn a_hero_is_not_marked_down_for_a_fight_that_the_other_does_not_have() {
    let scenario = r#"
        rules = "grinweld"
        fights = 2000
        heroes.h1 = { vit = 100, str = 40, wc = 0, ac = 0, tags.level = 1 }
        heroes.h2 = { vit = 100, str = 30, wc = 8, ac = 8, tags.level = 2 }
        monsters.m1 = { health = 80, power = 30, dex = 10, wc = 0, ac = 0, tags.tier = 1 }
        monsters.m2 = { health = 80, power = 30, dex = 10, wc = 8, ac = 8, tags.tier = 2 }
        matchups = [
            { name = "own tier", where = "foe.tier == hero.level" },
            { name = "one up", where = "foe.tier == hero.level + 1" },
        ]"#;
    let (_, model) = run_model(scenario, "");
    assert_eq!(claims(&model)[0], "In “own tier”, the strongest hero is h1, and the weakest is h2");
}

#[test]
fn findings_cover_draws_doomed_members_and_the_deadliest_stage() {
    let project = Project::with(
        r#"rules = "game.rules"
        fights = 100
        heroes = { squire = { health = 1, might = 0 }, knight = { health = 100, might = 10 } }
        monsters = { rat = { health = 20, might = 1 }, dragon = { health = 900, might = 90 }, ghost = { health = 7, might = 0 } }
        parties.pair.members = ["squire", "knight"]
        gauntlets.cave.stages = ["rat", "dragon", "rat"]
        matchups = [{ hero = "pair", foe = "rat" }, { hero = "knight", foe = "cave" }, { hero = "squire", foe = "ghost" }]"#,
    );
    project.write("game.rules", DOOMED_RULES);
    project.ok("run --out out");
    let model = model_of(&project.read("out/report.html"));
    for claim in [
        "Stage 2 (dragon) ends most attempts",
        "squire nearly always dies in 1 matchup",
        "1 matchup is often drawn",
    ] {
        assert!(claims(&model).contains(&claim), "{claim}: {:?}", claims(&model));
    }
}

#[test]
fn a_round_robin_has_its_tier_list() {
    let hero = |(name, vit)| format!("heroes.{name} = {{ vit = {vit}, str = 60 }}\n");
    let heroes = String::from_iter([("frail", 100), ("stout", 900), ("fair", 300)].map(hero));
    let matchups = "matchups = [{ hero = 'heroes.*', foe = 'heroes.*' }]";
    let (_, model) =
        run_model(&format!("rules = 'grinweld'\nfights = 500\n{heroes}{matchups}"), "");
    assert_eq!(claims(&model)[0], "stout leads the round robin, and frail comes last");
    let listed = items(&model["tiers"][0]["rows"]).iter().map(|row| texts(row)[..2].join(" "));
    assert_eq!(Vec::from_iter(listed), ["1 stout", "2 fair", "3 frail"]);
}

#[test]
fn missed_targets_come_first_and_give_their_matchups_a_band() {
    let (project, report) = report_of(&format!("{ROSTER}{TARGETS}"), "");
    let (model, rows) = (model_of(&report), project.rows("out/summary.csv"));
    let missed = rows.iter().filter(|row| !(0.6..=0.8).contains(&number(row, "win_rate"))).count();
    assert!((1..4).contains(&missed));
    assert_eq!(between(&report, "<strong>", "</strong>")[0], "1 of 2 targets is missed");
    assert!(report.contains(&format!("{} of 4 met", 4 - missed)));
    assert_eq!(items(&model["targets"][0]["examples"]).len(), missed);
    let win_rate = named(&model["metrics"], "win_rate");
    assert_eq!(win_rate["bands"], json!([{ "min": 0.6, "max": 0.8 }]));
    assert_eq!(win_rate["bandOf"], json!([0, 0, 0, 0]));

    let (_, report) = report_of(&format!("{ROSTER}{TARGETS}"), "--hero knight --foe ogre");
    assert!(report.contains("Every target is met"));
}

#[test]
fn a_title_heads_the_page_through_extends_run_json_and_shards_and_is_no_input() {
    let project = Project::with(&format!("title = 'Act 1 <draft>'\n{ROSTER}"));
    project.write("child.toml", "extends = 'fightlab.toml'");
    project.write("own.toml", "extends = 'fightlab.toml'\ntitle = 'Act 2'");
    project.ok("run --fights 50 --shard 1/1 --out shard");
    for command in [
        "run child.toml --fights 50 --out out",
        "run out/run.json --out out",
        "merge shard --out out",
    ] {
        project.ok(command);
        assert!(
            project.read("out/report.html").contains("<h1>Act 1 &lt;draft&gt;</h1>"),
            "{command}"
        );
    }
    project.ok("run own.toml --fights 50 --out out");
    assert_eq!(model_of(&project.read("out/report.html"))["title"], "Act 2");
    project.ok("compare fightlab.toml own.toml --fights 50 --markdown review.md --html page.html");
    assert!(project.read("page.html").contains("No matchup has changed"));
    assert!(!project.read("review.md").contains("title"));
    assert!(project.ok("schema").stdout.contains("The heading of the report"));
    project.write("own.toml", "extends = 'fightlab.toml'\ntitle = 2");
    project.refuses("run own.toml", "title");
}

#[test]
fn names_stay_text() {
    let (_, report) = report_of(AWKWARD, "--label <u>x");
    assert!(report.contains("&lt;b&gt;Fée&lt;/b&gt; &amp; &quot;&lt;img src=x&gt;&quot;"));
    for markup in ["<script>alert", "<img", "<b>Fée", "<u>", "\u{202e}"] {
        assert!(!report.contains(markup), "{markup}");
    }
    let model = model_of(&report);
    let builds = &named(&model["dimensions"], "hero.build")["labels"];
    assert_eq!(builds[0], "</style><script>alert(1)</script>");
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
    let model = model_of(&report);
    assert_eq!(summary.len(), 6);
    for (at, row) in summary.into_iter().enumerate() {
        let is_same = |other: &&Row| ["hero", "matchup"].iter().all(|&key| other[key] == row[key]);
        let ended: Vec<_> = ttk.iter().filter(is_same).collect();
        let commands = texts(&model["details"][at.to_string()]["commands"]);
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
    for (scenario, all) in [(tagged(40, 50), 2000), (long, 2000), (tagged(200, 250), 50_000)] {
        let (project, report) = report_of(&scenario, "--no-distributions --fights 20");
        assert!(report.len() < 5_000_000, "{}", report.len());
        let (model, summary) = (model_of(&report), project.rows("out/summary.csv"));
        let (left_out, kept) = (texts(&model["leftOut"]).join(" "), items(&model["ids"]));
        let details = model["details"].as_object().unwrap().len();
        assert!(
            details > 20 && left_out.contains(&format!("sample fight of {details} of")),
            "{left_out}"
        );
        assert_eq!(left_out.contains("evenly spread matchups of the 50,000"), all > 2000);
        assert!(kept.len() >= all.min(10_000));
        // What it draws is true, and what it finds rests on every matchup.
        let rates = &named(&model["metrics"], "win_rate")["values"];
        for (id, rate) in kept.iter().zip(items(rates)) {
            assert_eq!(*rate, number(&summary[id.as_u64().unwrap() as usize], "win_rate"));
        }
        let lost =
            summary.iter().filter(|row| row["wins"] == "0" && row["timeouts"] == "0").count();
        let claim = format!("{lost} matchups are hopeless");
        assert!(claims(&model).iter().any(|it| it.replace(',', "") == claim), "{claim}");
    }
}

#[test]
fn a_run_without_a_report_removes_the_earlier_one() {
    let (project, _) = report_of(ROSTER, "");
    project.ok("run --out out --no-report");
    assert!(!project.path("out/report.html").exists());
    project.refuses("run --no-report --open", "cannot be used with");
}
