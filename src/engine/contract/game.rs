//! What the layers above know of any game.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Attempt, ExplanationSection, Fields, Record, Timing};
use crate::engine::{CompiledAttempt, Counter, FightOutcome, Side, Simulation};

pub(crate) trait Game: Send + Sync {
    /// Gives what a scenario writes after `rules =`.
    fn name(&self) -> &str;

    /// Gives the text of the game's rules file, if it has one.
    fn rules_text(&self) -> Option<&str> {
        None
    }

    fn fields(&self) -> &Fields;

    /// Gives the commented scenario that `init` writes.
    fn starter(&self) -> &str;

    /// Finds errors that no single field's bounds can, such as a range whose ends are swapped.
    fn check_constants(&self, _constants: &Record) -> Result<(), InvalidValues> {
        Ok(())
    }

    /// Validates one fighter's values together, whether or not a matchup uses the fighter.
    fn check_fighter(&self, _: &Fighter<'_>, _constants: &Record) -> Result<(), InvalidValues> {
        Ok(())
    }

    /// Gives the fields that the game works out for a fighter whose record leaves them out, if it can.
    fn derived_values(&self, _fighter: &Record, _constants: &Record) -> Record {
        Record::default()
    }

    /// Validates a hero against one of its foes. The error's paths are the hero's.
    fn check_pair(&self, _: [Fighter<'_>; 2], _constants: &Record) -> Result<(), InvalidValues> {
        Ok(())
    }

    /// Finds what is doubtful in a matchup without a fight. `foe_states` tells whether the scenario gives the first
    /// foe a field, rather than leave it to its default.
    fn warnings(&self, _: &Setup<'_>, _foe_states: &dyn Fn(&str) -> bool) -> Vec<Warning> {
        Vec::new()
    }

    /// Gives the game's own columns of the summary, for a scenario with these fighters.
    fn metrics(&self, fighters: &[Fighter<'_>]) -> Vec<GameMetric>;

    /// Works out one matchup's odds. Values that passed the checks always compile.
    fn compile(&self, setup: &Setup<'_>) -> Box<dyn CompiledMatchup>;

    /// Tells how time passes for the hero's side in an [`Attempt`].
    fn timing(&self, setup: &Setup<'_>) -> Timing;

    /// Validates what only the game can judge of an attempt. The error's paths are keys of the `[[matchups]]` entry.
    fn check_attempt(&self, _: &Attempt<'_>) -> Result<(), InvalidValues> {
        Ok(())
    }

    /// Compiles each line-up of an attempt, in order. They come together so that they can agree on what they
    /// [carry](crate::engine::Layout::carry), and on their counters: the same counter is the same total in all of them.
    ///
    /// Nothing may assume that a hero starts at full health, or even stands, or that a carried column has its start.
    ///
    /// A line-up's [`metric`](CompiledMatchup::metric) is a recipe over whole attempts, in which [`Total::Wins`] are won
    /// attempts and [`Total::Kills`] won fights. The attempt joins the terms of all the line-ups, each total once. Its
    /// [`most_added`](CompiledMatchup::most_added) is for one fight with all that follows it, however it starts.
    fn compile_line_ups(&self, attempt: &Attempt<'_>) -> Vec<Box<dyn CompiledMatchup>>;
}

/// One matchup with its odds worked out.
pub(crate) trait CompiledMatchup: Send + Sync {
    fn simulation(&self) -> &dyn Simulation;

    /// This is `None` for a single fight, as a game compiles it.
    fn attempt(&self) -> Option<&CompiledAttempt> {
        None
    }

    /// Shows how the stats become the odds that are played.
    fn explain(&self) -> Vec<ExplanationSection>;

    /// Gives the recipe for one of [`Game::metrics`] or for [`TTK_SECONDS_MEAN`], or `None` where it does not apply.
    fn metric(&self, name: &str) -> Option<Ratio>;

    /// Gives the most that a fight of so many rounds can add to a total, for the totals where the game can prove it.
    fn most_added(&self, _rounds: u32) -> HashMap<Total, f64> {
        HashMap::new()
    }

    /// Tells what the fights played so far have shown to be doubtful. Their order does not matter.
    fn warnings(&self) -> Vec<Warning> {
        Vec::new()
    }

    /// Whether some formula fails wherever it is reached, so that the explanation stops short there.
    fn has_unworkable_formula(&self) -> bool {
        false
    }
}

/// The one common metric that only a game can work out, since it needs the game's clock.
pub(crate) const TTK_SECONDS_MEAN: &str = "ttk_seconds_mean";

pub(crate) struct Setup<'a> {
    pub constants: &'a Record,
    /// Each side lists its members in order. It has at least one, and keeps to [`Fields::sides`].
    pub heroes: Vec<Fighter<'a>>,
    pub foes: Vec<Fighter<'a>>,
    /// These are the values of [`Fields::matchup`].
    pub options: &'a Record,
}

#[derive(Clone, Copy)]
pub(crate) struct Fighter<'a> {
    pub name: &'a str,
    pub role: Role,
    pub values: &'a Record,
}

/// Numbers the names that occur more than once in a fight.
pub(crate) fn numbered(names: &[String]) -> Vec<String> {
    let name = |(position, name): (usize, &String)| {
        let copies = |among: &[String]| among.iter().filter(|&other| other == name).count();
        match copies(names) {
            1 => name.clone(),
            _ => format!("{name} {}", copies(&names[..=position])),
        }
    };
    names.iter().enumerate().map(name).collect()
}

/// Which table a fighter was written in, and so which fields it has. A foe may have either role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Hero,
    Monster,
}

/// Values that are each within bounds but do not work together.
#[derive(Debug)]
pub(crate) struct InvalidValues {
    /// The values at fault, such as `damage.melee_min_divisor` or `skills[1].weapon`, from the record that was
    /// checked. The error points at the first of them that the designer wrote.
    pub paths: Vec<String>,
    pub problem: String,
    pub remedy: String,
}

/// Something that plays, but probably not as the designer meant. Shards store it, so its keys must not change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Warning {
    /// Of all the warnings on one topic, only that with the highest `severity` is told.
    pub topic: String,
    pub severity: i64,
    /// This names the fighter to look at, if there is one.
    pub fighter: Option<String>,
    /// Each of these two is one line.
    pub problem: String,
    pub remedy: String,
}

#[derive(Clone, Debug)]
pub(crate) struct GameMetric {
    pub name: String,
    /// Whether it runs from 0 to 1.
    pub is_share: bool,
}

/// A metric as a recipe over a tally: a weighted sum of totals, divided by another total.
///
/// Unlike a number, a recipe can be taken over any set of fights, and given an interval.
#[derive(Clone, Debug)]
pub(crate) struct Ratio {
    pub numerator: Vec<(f64, Total)>,
    pub denominator: Total,
}

impl Ratio {
    /// Gives `amount` times a total, for each hour that attempts take with all their pauses.
    pub fn per_hour(amount: f64, total: Total) -> Self {
        Self { numerator: vec![(amount * 3.6e12, total)], denominator: Total::Nanoseconds }
    }
}

/// A sum over all the fights of a tally.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Total {
    Fights,
    Wins,
    Losses,
    Draws,
    Timeouts,
    Rounds,
    RoundsOfWins,
    RoundsOfLosses,
    /// The health of the hero's side after each win.
    HealthLeft,
    /// The health that would be left if no win had cost any.
    FullHealthOfWins,
    /// A side's health after each loss or each timeout, and its maximum in those fights.
    HealthAfter(FightOutcome, Side),
    FullHealthAfter(FightOutcome, Side),
    /// The members of a side that stand at the end.
    Survivors(Side),
    /// Health that a side removed.
    Damage(Side),
    Attempts(Side),
    Hits(Side),
    Crits(Side),
    Counter(Counter),
    /// The rest are only for attempts. These are their won fights, those against one line-up, and their lost fights.
    Kills,
    KillsOf(usize),
    Deaths,
    /// Their time on the game's clock, with all pauses.
    Nanoseconds,
    NanosecondsOfWins,
    NanosecondsOfRest,
}
