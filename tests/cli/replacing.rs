//! The one rule on what a write may replace, and the streams that are appended to instead.

use std::fs;
use std::path::Path;

use crate::harness::*;

const BASELINE: &str = "fightlab.baseline.csv";

/// Each flag comes with the release's report of that kind.
const REPORTS: [(&str, &str); 4] =
    [("--junit", "a.xml"), ("--markdown", "a.md"), ("--json", "a.json"), ("--html", "a.html")];

fn project() -> Project {
    Project::with(&format!("{ROSTER}[[targets]]\nrounds_mean.max = 500"))
}

fn released(name: &str) -> String {
    let reports = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compat/af5c74b/reports");
    fs::read_to_string(reports.join(name)).unwrap()
}

#[test]
fn a_report_replaces_nobody_elses_file_nor_one_of_another_kind() {
    let project = project();
    let theirs = [
        "my notes\n",
        "# Notes\n\n## Balance check: passed\n",
        r#"{ "format": 1, "status": "draft", "scenarios": ["cave"] }"#,
        "<?xml version=\"1.0\"?>\n<testsuites name=\"pytest tests\"/>",
    ];
    for (flag, own) in REPORTS {
        let others =
            REPORTS.iter().filter(|(_, name)| *name != own).map(|(_, name)| released(name));
        for text in others.chain(theirs.map(String::from)) {
            project.write("taken", &text);
            project
                .refuses(&format!("check --accept --fights 1e12 {flag} taken"), "not be replaced");
            assert!(project.read("taken") == text);
        }
    }
}

#[test]
fn a_report_replaces_its_own_kind_the_releases_too_and_an_empty_file() {
    let project = project();
    for (flag, own) in REPORTS {
        project.ok(&format!("check {flag} {own}"));
        let fresh = project.read(own);
        let utf16 = format!("\u{feff}{fresh}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts = [released(own), fresh.clone(), String::new(), "\r\n".into()];
        for earlier in texts.map(String::into_bytes).into_iter().chain([utf16]) {
            fs::write(project.path(own), earlier).unwrap();
            project.ok(&format!("check {flag} {own}"));
            assert!(project.read(own) == fresh, "{flag}");
        }
    }
}

#[test]
fn an_empty_file_gives_way_to_a_result_and_otherwise_stays() {
    let project = project();
    project.write("out/summary.csv", "");
    project.write("out/fights.csv", "");
    project.ok("run --out out");
    assert_eq!(
        (project.rows("out/summary.csv").len(), project.read("out/fights.csv").len()),
        (4, 0)
    );
}

#[test]
fn accepting_mends_a_damaged_baseline_and_replaces_nothing_else() {
    let project = project();
    project.ok("check --accept");
    let whole = project.read(BASELINE);
    for damaged in [
        format!("<<<<<<< HEAD\n{whole}=======\n{whole}>>>>>>> other\n"),
        whole.split_once('\n').unwrap().1.into(),
        whole[..30].replace(',', ";"),
        String::new(),
    ] {
        project.write(BASELINE, &damaged);
        project.ok("check --accept");
        assert!(project.read(BASELINE) == whole);
    }
    let notes = "hero,foe,notes\nknight,ogre,our fightlab baseline\n";
    project.write(BASELINE, notes);
    let refused = project.run("check --accept --fights 1e12");
    assert!(
        refused.stderr.starts_with("error: fightlab.baseline.csv is not a baseline"),
        "{}",
        refused.stderr
    );
    assert_eq!((refused.code, project.read(BASELINE).as_str()), (Some(2), notes));
}

#[test]
fn a_report_does_not_replace_what_appeared_during_the_fights() {
    let project = project();
    project.exits(2, &format!("check --accept --markdown {BASELINE}"));
    assert!(project.read(BASELINE).starts_with("kind,hero,foe"));
}

#[test]
fn a_lock_file_that_is_held_does_not_hang_a_run_and_one_that_is_left_is_removed() {
    let project = project();
    project.write("out/.fightlab-lock", "");
    let lock = fs::File::open(project.path("out/.fightlab-lock")).unwrap();
    lock.lock().unwrap();
    project.ok("run --out out");
    assert!(project.path("out/.fightlab-lock").exists());
    drop(lock);
    project.ok("run --out out");
    assert!(!project.path("out/.fightlab-lock").exists());
}

#[cfg(unix)]
#[test]
fn a_stream_is_appended_to() {
    let project = project();
    let [table, report, json] = ["table", "markdown", "json"]
        .map(|format| project.ok(&format!("check --format {format}")).stdout);
    for (script, expected) in [
        ("check --markdown /dev/stdout >> log", format!("earlier\n{report}{table}")),
        ("check --markdown /dev/stdout > log", format!("{report}{table}")),
        ("check --markdown log >> log", format!("earlier\n{report}{table}")),
        ("check --markdown /dev/stderr 2>> log", format!("earlier\n{report}")),
        ("check --markdown /dev/fd/3 3>> log", format!("earlier\n{report}")),
        (
            "check --markdown /dev/stdout --json /dev/stdout | cat > log",
            format!("{report}{json}{table}"),
        ),
        ("mkfifo pipe; cat pipe >> log & check --json pipe; wait", format!("earlier\n{json}")),
    ] {
        project.write("log", "earlier\n");
        let script = format!("check() {{ \"$0\" check --quiet \"$@\"; }}; {script}");
        let finished = finish(project.program("sh").args(["-c", &script, FIGHTLAB]));
        assert_eq!((finished.code, project.read("log")), (Some(0), expected), "{script}");
    }
}

#[cfg(unix)]
#[test]
fn a_report_is_written_through_a_link_even_before_its_file_exists() {
    let project = project();
    std::os::unix::fs::symlink("reports/today.md", project.path("latest.md")).unwrap();
    for _ in 0..2 {
        project.ok("check --markdown latest.md");
        assert!(project.path("latest.md").is_symlink());
        assert!(project.read("reports/today.md").starts_with("## Balance check"));
    }
}
