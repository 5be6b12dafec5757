//! What report.html adds to the time of a run.

use crate::command::{LAUNCH, REFERENCE, Run};

const TRIES: usize = 5;

pub fn cost() {
    for scenario in [REFERENCE, LAUNCH] {
        let (mut with, mut without) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..TRIES {
            without = without.min(Run::new(scenario, "--no-report").seconds());
            with = with.min(Run::new(scenario, "").seconds());
        }
        println!("  {scenario}: {:.2} times the {without:.3} s without it", with / without);
    }
}
