use super::*;

const SECOND: &str = "s/2/shard.jsonl";

/// Three shards in `s`, and earlier results in `out`.
fn project() -> Project {
    let project = Project::with(&ROSTER.replace("fights = 2000", "fights = 30"));
    play(&project, "", 3, "s");
    project.ok("run --seed 9 --out out");
    project
}

#[track_caller]
fn assert_refused(project: &Project, folders: &str, reasons: &[&str]) {
    let before = project.snapshot("out");
    let merge = project.exits(2, &format!("merge {folders} --out out"));
    assert_eq!(merge.stdout, "");
    assert_has(&merge.stderr, reasons);
    assert!(project.snapshot("out") == before);
}

#[test]
fn what_cannot_be_divided() {
    let project = Project::with(ROSTER);
    for (flags, reason) in [
        ("1/2 --precision 0.01", "--fights"),
        ("1/2 --set precision=0.01", "--precision"),
        ("1/2 --sweep precision=0.1,0.2", "--precision"),
        ("1/2 --per-fight", "run without --shard"),
        ("1/2 --watch", "cannot be used with"),
        ("1/2 --open", "cannot be used with"),
        ("1/2 --sweep heroes.knight.vit=0,1", "vit"),
        ("0/2", "from 1 to N"),
        ("3/2", "from 1 to N"),
        ("-1/2", "from 1 to N"),
        ("1/0", "from 1 to N"),
        ("2", "such as 2/8"),
        ("1/100001", "at most 100000"),
    ] {
        project.refuses(&format!("run --shard {flags}"), reason);
    }
    assert_eq!(project.names_in("."), ["fightlab.toml"]);
}

#[test]
fn a_missing_or_repeated_shard() {
    let project = project();
    assert_refused(&project, "s/1 s/3", &["shard 2/3 is missing", "--shard 2/3"]);
    assert_refused(&project, "s/1", &["shards 2-3 of 3 are missing"]);
    assert_refused(&project, "s/1 s/two s/3", &["2/3 is missing", "no finished shard in s/two"]);
    assert_refused(&project, "s out", &["no finished shard in out"]);
    assert_refused(&project, "s fightlab.toml", &["no finished shard in fightlab.toml"]);
    assert_refused(&project, "nowhere", &["no finished shard in nowhere"]);
    project.write("copy/shard.jsonl", &project.read(SECOND));
    assert_refused(&project, "s copy", &["shard 2/3 is repeated", "copy"]);
    assert_refused(&project, "s/1 s/1 s/3", &["shard 1/3 is repeated"]);
}

#[test]
fn a_shard_of_another_run_wherever_it_stands() {
    let project = project();
    for (flags, cause) in [
        ("2/3 --seed 2", "`seed` is 2, not 1"),
        ("2/3 --fights 31", "`fights` is 31, not 30"),
        ("2/3 --set monsters.imp.power=301", "`monsters.imp.power` is 301"),
        ("2/3 --hero knight", "`only`"),
        ("2/3 --label x", "`label` is \"x\", not absent"),
        ("2/3 --no-distributions", "`distributions` is false"),
        ("2/3 --csv-dialect excel", "`csv_dialect`"),
        ("2/4", "one of 4 shards, not of 3"),
    ] {
        project.ok(&format!("run --shard {flags} --out stranger"));
        assert_refused(&project, "stranger s/1 s/3", &["error: stranger", cause]);
    }
}

#[test]
fn other_dice_are_refused_among_shards_and_only_noted_by_a_later_release() {
    let project = project();
    project.ok("merge s --out ours");
    let with_other_dice = |path| rewrite(&project, path, "\"dice\":\"", "\"dice\":\"other");
    with_other_dice(SECOND);
    assert_refused(&project, "s", &["shard 2/3", "different dice"]);
    with_other_dice("s/1/shard.jsonl");
    with_other_dice("s/3/shard.jsonl");
    assert!(project.ok("merge s --out theirs").stderr.contains("warning: the shards were played"));
    assert!(project.files("ours") == project.files("theirs"));
}

#[test]
fn the_mark_of_the_dice_follows_the_fights_alone() {
    let project = Project::with(ROSTER);
    let dice = |flags: &str| {
        project.ok(&format!("run --shard 1/2 --fights 2 {flags} --out s"));
        let text = project.read("s/shard.jsonl");
        let header: serde_json::Value = serde_json::from_str(text.lines().next().unwrap()).unwrap();
        header["dice"].as_str().unwrap().to_owned()
    };
    assert_eq!(dice(""), dice("--simd scalar --threads 1 --label x"));
    assert_ne!(dice(""), dice("--seed 2"));
}

#[test]
fn a_damaged_shard() {
    let project = project();
    let text = project.read(SECOND);
    let bytes = text.as_bytes();
    let refused = |damaged: &[u8], cause| {
        fs::write(project.path(SECOND), damaged).unwrap();
        assert_refused(&project, "s", &["shard.jsonl is damaged", cause, "run its shard again"]);
    };
    let line_starts = text.match_indices('\n').map(|(at, _)| at + 1).filter(|&at| at < text.len());
    for length in line_starts.chain([5, text.len() / 2, text.len() - 1]) {
        refused(&bytes[..length], "cut short");
    }
    for at in (0..text.len()).step_by(text.len() / 30).chain([text.len() - 5, text.len() - 1]) {
        let mut flipped = bytes.to_vec();
        flipped[at] ^= 1 << (at % 8);
        refused(&flipped, "");
    }
    refused(b"", "empty");
    refused(text.replace("\"shard\":2", "\"shard\":3").as_bytes(), "checksum");
    refused(text.replace("\"timeouts\":0", "\"timeouts\":1").as_bytes(), "checksum");
    refused(text.replace('\n', "\r\n").as_bytes(), "line ends");
    refused(text.repeat(2).as_bytes(), "");
}

#[test]
fn a_shard_with_a_right_checksum_and_wrong_figures() {
    let project = project();
    let text = project.read(SECOND);
    let piece = text.lines().nth(2).unwrap().to_owned() + "\n";
    let last = text.lines().nth_back(1).unwrap().to_owned() + "\n";
    let one_too_many = last.clone() + &last.replace("\"matchup\":3", "\"matchup\":4");
    for (old, new) in [
        ("\"timeouts\":0", "\"timeouts\":1"),
        ("\"width\":", "\"width\":3"),
        ("\"max_rounds\":1000,\"full", "\"max_rounds\":0,\"full"),
        ("\"matchup\":0", "\"matchup\":7"),
        ("\"seed\":1", "\"seed\":2"),
        (&piece, ""),
        (&piece, &piece.repeat(2)),
        (&last, &one_too_many),
    ] {
        rewrite(&project, SECOND, old, new);
        assert_refused(&project, "s", &["shard.jsonl"]);
        project.write(SECOND, &text);
    }
}

#[test]
fn a_newer_format() {
    let project = project();
    project.write(SECOND, "{\"fightlab_shard\":2,\"anything\":0}\n");
    assert_refused(&project, "s", &["shard.jsonl has shard format 2", "newer"]);
}
