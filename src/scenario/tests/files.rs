//! Scenarios on disk: encodings, and one file extending another.

use std::fs;

use tempfile::TempDir;

use super::{DUEL, Scenario, ScenarioError, at, pairs, parse};

/// Writes the files, and loads the first.
fn load(files: &[(&str, &[u8])]) -> Result<Scenario, ScenarioError> {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    Scenario::load(folder.path().join(files[0].0))
}

#[track_caller]
fn assert_says(outcome: Result<Scenario, ScenarioError>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "no {words:?} in:\n{message}");
}

#[test]
fn every_way_that_notepad_saves_loads_alike() {
    let clean = DUEL.replace("ogre", "'Fée 龍'");
    for text in [clean.clone(), clean.replace('\n', "\r\n"), clean.replace('\n', "\r")] {
        for text in [text.clone(), format!("\u{feff}{text}")] {
            let utf16 =
                |to_bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to_bytes).collect();
            for bytes in
                [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
            {
                let scenario = load(&[("a.toml", &bytes)]).unwrap();
                assert_eq!(scenario.to_json(), parse(&clean).to_json());
                assert!(scenario.reading_warnings().is_empty());
            }
        }
    }
}

#[test]
fn a_legacy_encoding_loads_with_a_warning() {
    let bytes: Vec<u8> = DUEL.replace("ogre", "'Fée'").chars().map(|c| c as u8).collect();
    let scenario = load(&[("a.toml", &bytes)]).unwrap();
    assert_eq!(pairs(&scenario), ["knight v Fée"]);
    assert!(scenario.warnings()[0].contains("a.toml:4 is not UTF-8"));
}

#[test]
fn what_cannot_be_read_is_named() {
    assert_says(load(&[("a.toml", b"")]), "a.toml:1:1");
    assert_says(load(&[("a.toml", b"\xff\xfe\0\0r\0\0\0")]), "UTF-32");
    assert_says(load(&[("a.toml", b"\xff\xfer\0u")]), "cut short");
    assert_says(load(&[("a.xlsx", b"PK\x03\x04\0\0")]), "workbook");
    assert_says(load(&[("a.toml", b"extends = 'bsae.toml'"), ("base.toml", b"")]), "base.toml`?");
    let folder = TempDir::new().unwrap();
    assert_says(Scenario::load(folder.path()), "it is a folder");
    assert_says(Scenario::load(folder.path().join("a.toml")), "no such file");
}

#[test]
fn a_huge_file_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((64 << 20) + 1).unwrap();
    assert_says(Scenario::load(file.path()), "64 MiB");
    #[cfg(unix)]
    assert_says(Scenario::load("/dev/zero"), "64 MiB");
}

#[test]
fn a_file_builds_on_those_that_it_extends() {
    let scenario = load(&[
        ("top/a.toml", b"extends = '../common/b.toml'\nmonsters.ogre.power = 1\nmatchups = [{ hero = 'page' }]"),
        ("common/b.toml", b"extends = 'c.toml'\nseed = 5\nheroes.page.extends = 'knight'\n[[matchups]]"),
        ("common/c.toml", DUEL.as_bytes()),
    ])
    .unwrap();
    assert_eq!(pairs(&scenario), ["page v ogre"]);
    let values = ["/seed", "/monsters/ogre/power", "/monsters/ogre/health"]
        .map(|pointer| at(&scenario, pointer));
    assert_eq!(values, [5, 1, 2400]);
}

#[test]
fn an_error_in_a_base_points_there() {
    let base = format!("{DUEL}ac = -1");
    assert_says(
        load(&[("a.toml", b"extends = 'b.toml'"), ("b.toml", base.as_bytes())]),
        "b.toml:7:6",
    );
}

#[test]
fn cycles_and_long_chains_of_files_are_named() {
    let cycle =
        || load(&[("a.toml", b"extends = 'x/b.toml'"), ("x/b.toml", b"extends = '../a.toml'")]);
    assert_says(cycle(), "makes a cycle");
    assert_says(cycle(), "b.toml:1:11");

    let chain = |links: usize| {
        let text =
            |n: usize| if n < links { format!("extends = '{}'", n + 1) } else { DUEL.into() };
        let files: Vec<_> = (0..=links).map(|n| (n.to_string(), text(n))).collect();
        load(&files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect::<Vec<_>>())
    };
    chain(64).unwrap();
    assert_says(chain(65), "limit of 64");
}
