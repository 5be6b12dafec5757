//! The results that are committed. `FIGHTLAB_ACCEPT=1 cargo test` rewrites them, for a change made on purpose.

#[path = "../support/files.rs"]
mod files;

use std::fs;
use std::path::{Path, PathBuf};

use fightlab::{Distribution, RunOptions, Scenario, SimdLevel, run};

use crate::harness::{Project, finish};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn scenarios_under(folder: &Path) -> Vec<PathBuf> {
    let found = files::files_under(folder, &["toml"]);
    assert!(!found.is_empty(), "no scenario in {folder:?}");
    found
}

pub fn assert_current(path: &Path, text: &str) {
    if std::env::var("FIGHTLAB_ACCEPT").is_ok_and(|value| value == "1") {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    assert!(
        fs::read_to_string(path).is_ok_and(|committed| committed == text),
        "{path:?} is out of date; if the change is meant, run the tests with FIGHTLAB_ACCEPT=1"
    );
}

#[test]
fn each_shipped_scenario_has_its_summary_in_results() {
    let shipped = Path::new(ROOT).join("scenarios");
    for scenario in scenarios_under(&shipped) {
        let project = Project::empty();
        let finished = finish(project.command("run --out out --no-distributions").arg(&scenario));
        assert_eq!(finished.code, Some(0), "{scenario:?}: {}", finished.stderr);
        let name = scenario.strip_prefix(&shipped).unwrap().with_extension("");
        let summary = Path::new(ROOT).join("results").join(name).join("summary.csv");
        assert_current(&summary, &project.read("out/summary.csv"));
    }
}

/// FNV-1a over every metric's bits and every bin of the scenarios in tests/signature.
fn signature(simd: SimdLevel) -> u64 {
    let mut words = Vec::new();
    for path in scenarios_under(&Path::new(ROOT).join("tests/signature")) {
        let options = RunOptions::default().simd(simd);
        for result in run(&Scenario::load(path).unwrap(), &options).unwrap() {
            words.extend(result.metrics().map(|(_, value)| value.map_or(u64::MAX, f64::to_bits)));
            for &distribution in Distribution::ALL {
                let bins = result.distribution(distribution);
                words.extend(bins.iter().flat_map(|bin| [bin.low, bin.high, bin.count]));
            }
        }
    }
    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

#[test]
fn every_instruction_set_gives_the_committed_signature() {
    let signatures: Vec<_> = SimdLevel::available().into_iter().map(signature).collect();
    assert!(signatures.iter().all(|&other| other == signatures[0]), "{signatures:x?}");
    assert_current(
        &Path::new(ROOT).join("tests/signature/SIGNATURE"),
        &format!("{:016x}\n", signatures[0]),
    );
}
