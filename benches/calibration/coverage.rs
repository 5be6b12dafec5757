//! How often the summary's intervals hold the exact solver's answer.

use fightlab::{RunOptions, Scenario, run};

use crate::oracle::exact::Exact;
use crate::oracle::fighters::Duel;

const SEEDS: u64 = 1000;
const FIGHTS: u64 = 10_000;

pub fn summary() {
    for strength in [160, 80, 400] {
        let mut duel = Duel::reference();
        duel.hero.str = strength;
        let exact = Exact::solve(&duel).metrics(&duel);
        let (mut shares, mut means) = (0, 0);
        for seed in 1..=SEEDS {
            let scenario = Scenario::parse(&duel.to_toml(FIGHTS, seed)).unwrap();
            let result = run(&scenario, &RunOptions::default().threads(1)).unwrap().remove(0);
            let metric = |name| result.metric(name).unwrap();
            let win_rates = metric("win_rate_low")..=metric("win_rate_high");
            shares += u64::from(win_rates.contains(&exact["win_rate"]));
            means += u64::from(
                (metric("ttk_mean") - exact["ttk_mean"]).abs() <= 1.96 * metric("ttk_se"),
            );
        }
        let won = exact["win_rate"] * 100.0;
        println!(
            "  won {won:.1}% of the time: win_rate {shares}, ttk_mean {means} of {SEEDS} seeds"
        );
        assert!([shares, means].iter().all(|covered| (930..=980).contains(covered)));
    }
}
