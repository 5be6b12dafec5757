use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::*;

fn spawn(project: &Project, arguments: &str) -> Child {
    project.command(arguments).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn shards_started_together_spare_each_other_and_a_finished_run() {
    let project = Project::with(ROSTER);
    project.ok("run");
    let finished = project.files("results/fightlab");
    let shards = [1, 2, 3, 4].map(|shard| spawn(&project, &format!("run --shard {shard}/4")));
    for mut shard in shards {
        assert!(shard.wait().unwrap().success());
    }
    assert!(project.files("results/fightlab") == finished);
    assert_eq!(project.names_in("results/fightlab.shards/2-of-4"), ["shard.jsonl"]);
    project.ok("merge results/fightlab.shards --out merged");
    assert!(project.files("merged") == finished);
}

#[test]
fn a_shard_replaces_an_earlier_run_but_neither_its_fellow_nor_a_file_of_the_users() {
    let project = Project::with(ROSTER);
    project.ok("run --out out");
    project.write("out/notes.txt", "mine");
    for shard in ["2/3", "1/2", "1/2"] {
        project.ok(&format!("run --shard {shard} --out out"));
        assert_eq!(project.names_in("out"), ["notes.txt", "shard.jsonl"]);
    }
    let before = project.files("out");
    project.refuses("run --shard 2/2 --out out", "the folder of shard 1/2");
    project.ok("run --shard 2/2 --out other");
    project.refuses("merge out other --out ./out", "would take the place of");
    project.refuses("merge out other --out out/notes.txt", "cannot write");
    project.refuses("run --shard 1/2 --fights 1e12 --out out/notes.txt", "cannot write");
    assert!(project.files("out") == before);

    project.ok("run --out out");
    assert!(!project.path("out/shard.jsonl").exists());
    project.write("out/shard.jsonl", "mine");
    project.refuses("run --shard 1/2 --out out", "not a file that fightlab wrote");
}

#[test]
fn a_running_shard_keeps_its_folder_and_a_killed_one_leaves_nothing_to_merge() {
    let project = Project::with(ROSTER);
    let mut task = spawn(&project, "run --fights 1e12 --threads 1 --shard 1/2 --out s/1");
    let has_begun = |stage: fs::DirEntry| {
        fs::read(stage.path().join("shard.jsonl")).is_ok_and(|bytes| bytes.contains(&b'\n'))
    };
    let deadline = Instant::now() + Duration::from_secs(60);
    while !fs::read_dir(project.path("s/1")).into_iter().flatten().flatten().any(has_begun) {
        assert!(Instant::now() < deadline, "the shard never began");
        std::thread::sleep(Duration::from_millis(2));
    }
    project.refuses("run --fights 1e12 --shard 2/2 --out s/1", "the folder of shard 1/2");
    task.kill().unwrap();
    task.wait().unwrap();

    project.ok("run --shard 2/2 --out s/2");
    project.refuses("merge s --out out", "shard 1/2 is missing");
    project.refuses("merge s/1 s/2 --out out", "no finished shard in s/1");
    project.ok("run --shard 1/2 --out s/1");
    assert_eq!(project.names_in("s/1"), ["shard.jsonl"]);
    project.ok("merge s --out out");
}

#[test]
fn a_fault_ends_the_shard_that_has_the_fight_as_it_ends_a_single_run() {
    let project = Project::with("rules = 'game.rules'\nheroes.a.health = 1\nmonsters.b.health = 1");
    project.write("game.rules", "turn { hit(100 / (d100 - 1) + 1) }");
    let single = project.run("run");
    assert!(single.stderr.contains("divides by zero"), "{}", single.stderr);
    let fight: u64 = single.stderr.split_whitespace().last().unwrap().parse().unwrap();

    // The faulty fight is the last, so the other shard is sound.
    let run = |shard| format!("run --fights {} --shard {shard}/2 --out s/{shard}", fight + 1);
    let mut shards = [1, 2].map(|shard| project.run(&run(shard)));
    shards.sort_by_key(|shard| shard.code);
    assert_eq!([shards[0].code, shards[1].code], [Some(0), Some(2)]);
    assert_eq!(shards[1].stderr, single.stderr);
    project.refuses("merge s --out out", "/2 is missing");
}
