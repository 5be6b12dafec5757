//! Timing the product against a twin, side by side.
//!
//! A shared machine changes speed from one second to the next. So the contenders take turns in short laps, and a
//! ratio is the median over laps of two times taken next to each other.

use std::hint::black_box;
use std::time::Instant;

use fightlab::{RunOptions, Scenario, SimdLevel, run};

pub const LAPS: usize = 15;

/// One lap of the product is a whole default run, so that it samples the damage files as a user's run does.
const PRODUCT_FIGHTS: u64 = 1_000_000;
const TWIN_FIGHTS: u64 = 100_000;

/// Something that plays fights, and says how many.
pub type Contender<'a> = Box<dyn Fn() -> u64 + 'a>;

/// A contender and its name in a table.
pub type Entrant<'a> = (String, Contender<'a>);

/// One contender's fights a second, lap by lap.
pub struct Laps(Vec<f64>);

impl Laps {
    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// This contender's speed over another's in each lap.
    pub fn over(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(mine, theirs)| mine / theirs).collect())
    }

    /// The median, and the range of the middle half.
    pub fn summary(&self, decimals: usize) -> String {
        let [low, median, high] = [0.25, 0.5, 0.75].map(|share| self.quantile(share));
        format!("{median:.decimals$} ({low:.decimals$} to {high:.decimals$})")
    }

    fn quantile(&self, share: f64) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[((sorted.len() - 1) as f64 * share).round() as usize]
    }
}

pub fn race(contenders: &[Contender<'_>]) -> Vec<Laps> {
    race_for(LAPS, contenders)
}

pub fn race_for(count: usize, contenders: &[Contender<'_>]) -> Vec<Laps> {
    let mut laps: Vec<_> = contenders.iter().map(|_| Laps(Vec::new())).collect();
    for _ in 0..count {
        for (contender, laps) in contenders.iter().zip(&mut laps) {
            let start = Instant::now();
            let fights = contender();
            laps.0.push(fights as f64 / start.elapsed().as_secs_f64());
        }
    }
    laps
}

/// A whole run of the scenario, with every metric and distribution.
pub fn product(scenario: &Scenario, threads: usize, simd: SimdLevel) -> Contender<'_> {
    Box::new(move || {
        let results = run(scenario, &RunOptions::default().threads(threads).simd(simd)).unwrap();
        results.iter().filter_map(|result| result.metric("fights")).sum::<f64>() as u64
    })
}

/// `play` takes a seed and a number of fights. Each thread plays a lap's worth of its own.
pub fn twin<T>(play: &(impl Fn(u64, u64) -> T + Sync), threads: u64) -> Contender<'_> {
    Box::new(move || {
        std::thread::scope(|scope| {
            for seed in 0..threads {
                scope.spawn(move || drop(black_box(play(black_box(seed), black_box(TWIN_FIGHTS)))));
            }
        });
        threads * TWIN_FIGHTS
    })
}

/// Leaves out the scalar level if there is another, since it is a fallback and would take most of the time.
pub fn vector_levels() -> Vec<SimdLevel> {
    let mut levels = SimdLevel::available();
    levels.truncate((levels.len() - 1).max(1));
    levels
}

/// Loads a scenario at a lap's number of fights.
pub fn scenario(text: &str) -> Scenario {
    let mut scenario = Scenario::parse(text).unwrap();
    scenario.set(&format!("fights={PRODUCT_FIGHTS}")).unwrap();
    scenario
}

/// Prints one matchup's speed on one thread: the twin's, and the product's at each vector level.
pub fn against_twin<T>(scenario_text: &str, play_twin: impl Fn(u64, u64) -> T + Sync) {
    against_twin_and(Vec::new(), scenario_text, play_twin);
}

/// The same, with further entrants.
pub fn against_twin_and<T>(
    others: Vec<Entrant<'static>>,
    scenario_text: &str,
    play_twin: impl Fn(u64, u64) -> T + Sync,
) {
    let scenario = scenario(scenario_text);
    let mut entrants: Vec<Entrant<'_>> = vec![("plain Rust twin".into(), twin(&play_twin, 1))];
    for level in vector_levels() {
        entrants.push((format!("fightlab {}", level.name()), product(&scenario, 1, level)));
    }
    for other in others {
        entrants.push(other);
    }
    let (names, contenders): (Vec<_>, Vec<_>) = entrants.into_iter().unzip();
    let all_laps = race(&contenders);
    println!("  {:<20}{:>12}   times the twin", "", "M fights/s");
    for (name, laps) in names.iter().zip(&all_laps) {
        let ratio = laps.over(&all_laps[0]).summary(1);
        println!("  {name:<20}{:>12.2}   {ratio}", laps.median() / 1e6);
    }
}
