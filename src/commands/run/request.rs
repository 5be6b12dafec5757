//! What a run is asked to do.

use std::path::Path;

use crate::commands::{Context, Overrides};
use crate::scenario::{Scenario, ScenarioError};

pub(crate) struct Request {
    pub scenario: Scenario,
    /// Without them the damage histograms stay empty, which is quicker.
    pub distributions: bool,
    /// Whether the sink also gets a record of each fight.
    pub per_fight: bool,
    /// Whether the outcome says which targets are met.
    pub judge_targets: bool,
}

/// How a run departs from the scenario as it is written.
pub(crate) struct RunOverrides {
    pub common: Overrides,
    pub no_sweep: bool,
    /// Each is a further axis, such as `monsters.ogre.power=300:500:50`.
    pub sweeps: Vec<String>,
    pub precision: Option<f64>,
}

impl RunOverrides {
    pub fn load(&self, path: &Path, context: &Context) -> Result<Scenario, ScenarioError> {
        // The settings change last, so that a sweep of one is checked against the file's own value.
        let values = Overrides { fights: None, seed: None, ..self.common.clone() };
        let mut scenario = values.load_with_sweep(path, context)?;
        if self.no_sweep {
            scenario.drop_sweep();
        }
        scenario.add_sweeps(&context.option("sweep"), &self.sweeps)?;
        let warnings = scenario.sweep().warnings(&context.option("no_sweep"), &scenario.model);
        warnings.into_iter().for_each(|warning| context.warn(warning));
        self.common.change_settings(&mut scenario);
        self.precision.into_iter().for_each(|precision| scenario.set_precision(precision));
        Ok(scenario)
    }
}
