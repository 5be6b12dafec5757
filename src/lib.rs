//! A Monte Carlo balance simulator for game combat.
//!
//! Load a [`Scenario`], change a value, [`run`] it and read the metrics:
//!
//! ```
//! use fightlab::{RunOptions, Scenario, run};
//!
//! let mut scenario = Scenario::parse(
//!     r#"
//!     rules = "grinweld"
//!     fights = 10_000
//!     heroes.knight = { vit = 1200, str = 160, dex = 110, wc = 21, ac = 22 }
//!     monsters.ogre = { health = 800, power = 420, dex = 100, ac = 20, wc = 22 }
//!     "#,
//! )?;
//! let before = run(&scenario, &RunOptions::default())?;
//!
//! scenario.set("monsters.ogre.power*=1.5")?;
//! let after = run(&scenario, &RunOptions::default())?;
//!
//! assert_eq!((after[0].hero(), after[0].foe()), ("knight", "ogre"));
//! assert!(after[0].metric("win_rate") < before[0].metric("win_rate"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod cli;
mod commands;
mod engine;
mod files;
mod games;
mod language;
mod metrics;
mod report;
mod scenario;
mod stats;
mod studio;

pub use api::{MatchupResult, RunError, RunOptions, run};
#[doc(hidden)]
pub use cli::command_line;
pub use engine::SimdLevel;
#[doc(hidden)]
pub use engine::fold_random_words;
#[doc(hidden)]
pub use language::fuzz_rules;
pub use scenario::{Scenario, ScenarioError};
pub use stats::distribution::{Bin, Distribution};
