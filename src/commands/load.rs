//! Loading a scenario with the changes that one request makes to it.

use std::path::Path;

use super::{CommandError, Context};
use crate::scenario::{FilterKey, Scenario, ScenarioError};

/// The scenario that a command reads when none is named, and that `init` writes.
pub(crate) const DEFAULT_SCENARIO: &str = "fightlab.toml";

/// Gives a missing default scenario a hint of its own, since nobody typed its name.
pub(crate) fn refuse_missing_default(path: &Path) -> Result<(), CommandError> {
    if path == Path::new(DEFAULT_SCENARIO) && !path.exists() {
        return Err(CommandError::Message(format!(
            "there is no {DEFAULT_SCENARIO} in this folder\nName a scenario file, or start one with `fightlab init`."
        )));
    }
    Ok(())
}

/// How a request departs from the scenario as it is written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    /// Each is a change such as `monsters.*.power*=1.1`.
    pub changes: Vec<String>,
    /// Each is a name, a glob or a condition, and only the matchups that they pick are kept.
    pub filters: Vec<(FilterKey, String)>,
    pub fights: Option<u64>,
    pub seed: Option<u64>,
}

impl Overrides {
    /// Loads a scenario for a command that plays no sweep.
    pub fn load(&self, path: &Path, context: &Context) -> Result<Scenario, ScenarioError> {
        let mut scenario = self.load_with_sweep(path, context)?;
        let ignored = scenario.sweep().ignored_warning(&context.option("set"));
        ignored.into_iter().for_each(|warning| context.warn(warning));
        scenario.drop_sweep();
        Ok(scenario)
    }

    pub fn load_with_sweep(
        &self,
        path: &Path,
        context: &Context,
    ) -> Result<Scenario, ScenarioError> {
        let mut scenario = Scenario::load(path)?;
        self.change_values(&mut scenario, context)?;
        self.change_settings(&mut scenario);
        self.filter(&mut scenario, context)?;
        scenario.reading_warnings().iter().for_each(|warning| context.warn(warning));
        Ok(scenario)
    }

    /// Whether the values or the matchups differ from the file's.
    pub fn alter_the_scenario(&self) -> bool {
        !self.changes.is_empty() || !self.filters.is_empty()
    }

    pub(super) fn change_values(
        &self,
        scenario: &mut Scenario,
        context: &Context,
    ) -> Result<(), ScenarioError> {
        scenario.apply_changes(&context.option("set"), &self.changes)
    }

    pub(super) fn change_settings(&self, scenario: &mut Scenario) {
        self.fights.into_iter().for_each(|fights| scenario.set_fights(fights));
        self.seed.into_iter().for_each(|seed| scenario.set_seed(seed));
    }

    pub(super) fn filter(
        &self,
        scenario: &mut Scenario,
        context: &Context,
    ) -> Result<(), ScenarioError> {
        scenario.keep_matchups(&self.filters, |name| context.option(name))
    }
}
