//! The ways in which a scenario can be changed. `edit` does the work.
//!
//! Where a method takes an `origin`, that is what messages call its arguments.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;

use super::edit::change::{Change, new_key_warning};
use super::edit::rewrite::{self, CsvStyle, Edit, Rewrite, edits};
use super::edit::sweep::Sweep;
use super::edit::tuning::SearchVariable;
use super::edit::{Parameter, ValuePath, draft, parameter};
use super::loaded::Scenario;
use super::model::filter::{Filter, FilterKey};
use super::model::{Entrants, Model, Owner};
use super::source::{Document, Item, Node, Result, ScenarioError, Span};

impl Scenario {
    /// Makes one change: `PATH=VALUE`, or `+=`, `-=` or `*=` to adjust a number.
    ///
    /// After an error the scenario is as it was.
    pub fn set(&mut self, change: &str) -> Result<(), ScenarioError> {
        self.set_all(&[change])
    }

    /// Makes several changes in order. Only the outcome has to be valid, so both ends of a range
    /// can move.
    ///
    /// After an error the scenario is as it was.
    pub fn set_all(&mut self, changes: &[impl AsRef<str>]) -> Result<(), ScenarioError> {
        self.apply_changes("<change>", changes)
    }

    pub(crate) fn apply_changes(
        &mut self,
        origin: &str,
        changes: &[impl AsRef<str>],
    ) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let texts = changes.iter().map(|change| change.as_ref());
        let changes = texts.clone().map(|change| Change::parse(origin, change));
        let changes = changes.collect::<Result<Vec<_>>>()?;
        let new_keys =
            changes.iter().filter_map(|change| new_key_warning(&self.model, &change.path));
        let warnings: IndexSet<_> = self.warnings.iter().cloned().chain(new_keys).collect();
        self.model = draft::changed(&self.model, &changes)?;
        self.warnings = warnings.into_iter().collect();
        self.changes = self.changes.iter().cloned().chain(texts.map(String::from)).collect();
        self.all_warnings.take();
        Ok(())
    }

    /// Lists the changes that lead from its file to its values, at its point of the sweep.
    pub(crate) fn changes(&self) -> Vec<String> {
        let swept = self.point.into_iter().flat_map(|point| self.sweep.changes_at(point));
        self.changes.iter().cloned().chain(swept).collect()
    }

    /// Overrides the file and earlier changes, as `set_fights` and `set_precision` do. None of them checks its value.
    pub(crate) fn set_seed(&mut self, seed: u64) {
        self.model.settings.seed = seed;
        self.write_setting("seed", Item::Integer(seed.into()));
    }

    /// Also overrides the `[[matchups]]` entries that have their own `fights`.
    pub(crate) fn set_fights(&mut self, fights: u64) {
        let Model { settings, fighters, groups, matchups, .. } = &mut self.model;
        settings.fights = fights;
        matchups.drop_own_fights(Entrants { fighters, groups });
        self.write_setting("fights", Item::Integer(fights.into()));
    }

    pub(crate) fn set_precision(&mut self, precision: f64) {
        self.model.settings.precision = Some(precision);
        self.write_setting("precision", Item::Float(precision));
    }

    /// Keeps the tree up to date, since a later change reads all the settings from it again.
    fn write_setting(&mut self, name: &str, item: Item) {
        if let Item::Table(table) = &mut self.model.settings_tree.item {
            Arc::make_mut(table).entry(name.into()).or_insert_with(Node::empty_table).item = item;
        }
    }

    /// Keeps the matchups that these names, globs and conditions pick. `option` spells a key for a message.
    pub(crate) fn keep_matchups(
        &mut self,
        filters: &[(FilterKey, String)],
        option: impl Fn(&str) -> String,
    ) -> Result<()> {
        if filters.is_empty() {
            return Ok(());
        }
        let mut filter = Filter::default();
        for (key, text) in filters {
            let span = Span::of_argument(&option(key.name()), text);
            filter.0[*key as usize].push(Node::new(Item::Text(text.as_str().into()), span));
        }
        self.all_warnings.take();
        let Model { fighters, groups, matchups, .. } = &mut self.model;
        matchups.keep(filter, Entrants { fighters, groups })
    }

    /// Keeps the matchup at this position, if there is one.
    pub(crate) fn with_only_matchup(mut self, position: usize) -> Option<Self> {
        self.model.matchups.kept = vec![self.matchups().get(position)?.clone()].into();
        self.all_warnings.take();
        Some(self)
    }

    pub(crate) fn add_sweeps(&mut self, origin: &str, arguments: &[String]) -> Result<()> {
        self.sweep = self.sweep.with_arguments(origin, arguments, &self.model)?;
        Ok(())
    }

    /// Takes the variants of a file for its sweep, and gives the warnings about that file.
    pub(crate) fn add_variants(&mut self, origin: &str, path: &Path) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        self.sweep = self.sweep.with_variants(origin, path, &self.model, &mut warnings)?;
        Ok(warnings)
    }

    pub(crate) fn drop_sweep(&mut self) {
        self.sweep = Sweep::default();
    }

    /// Gives the scenario at one point of its sweep.
    pub(crate) fn at_point(&self, point: usize) -> Result<Self> {
        Ok(Self { point: Some(point), ..self.with_model(self.sweep.at_point(point, &self.model)?) })
    }

    pub(crate) fn parameters(&self, path: &ValuePath) -> Result<Vec<Parameter>> {
        Parameter::matching(&self.model, path)
    }

    /// Lists every number of the game: variables, constants, items, fighters, groups and the matchups' own.
    pub(crate) fn all_parameters(&self) -> impl Iterator<Item = Parameter> {
        let model = &self.model;
        let owners = ([Owner::Variables, Owner::Constants].into_iter())
            .chain((0..model.curves.items.all.len()).map(Owner::Item))
            .chain(model.entrants().all().map(Owner::from))
            .chain((0..model.matchups.entries.len()).map(Owner::Matchup));
        owners.flat_map(|owner| Parameter::all_of(model, owner)).filter(|it| !it.is_setting())
    }

    /// Leaves out the values that the scenario has already, or that follow from the others.
    pub(crate) fn fewest_edits(&self, values: &[(&Parameter, f64)]) -> Result<Vec<Edit>> {
        edits::edits(&self.model, values)
    }

    pub(crate) fn with_numbers<'a>(
        &self,
        values: impl IntoIterator<Item = (&'a Parameter, f64)>,
    ) -> Result<Self> {
        Ok(self.with_model(parameter::with_numbers(&self.model, values)?))
    }

    pub(crate) fn variables(
        &self,
        origin: &str,
        arguments: &[String],
    ) -> Result<Vec<SearchVariable>> {
        self.tuning.variables(origin, arguments, &self.model)
    }

    pub(crate) fn pinned(&self, parameters: &[&Parameter]) -> Result<Self> {
        Ok(self.with_model(edits::pinned(&self.model, parameters)?))
    }

    /// Tells whether a new value would go into the scenario's own file.
    pub(crate) fn can_rewrite(&self, parameter: &Parameter) -> bool {
        rewrite::foreign_span(&self.model, &self.file, &self.rosters, parameter).is_none()
    }

    /// Lists the file of each roster, with its sheet if it is a workbook.
    pub(crate) fn roster_sheets(&self) -> impl Iterator<Item = (&Path, Option<&str>)> {
        self.rosters.iter().map(|it| (it.sheet.path.as_path(), it.sheet.tab.as_deref()))
    }

    /// Gives the file and the sheet of the roster that a new value would belong in.
    pub(crate) fn roster_sheet_of(&self, parameter: &Parameter) -> Option<(&Path, Option<&str>)> {
        let (roster, _) = rewrite::row_of(&self.model, &self.rosters, parameter)?;
        Some((&roster.sheet.path, roster.sheet.tab.as_deref()))
    }

    /// Tells whether the rosters of both were read from the same texts.
    pub(crate) fn has_same_rosters(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|scenario| {
            let sheets = scenario.rosters.iter().map(|roster| &*roster.sheet);
            Vec::from_iter(sheets.map(|it| it.original.as_ref().map_or(&it.text, |it| &it.0)))
        });
        own == others
    }

    pub(crate) fn rewrite(&self, values: &[(&Parameter, f64)], style: CsvStyle) -> Result<Rewrite> {
        let edits = edits::edits(&self.model, values)?;
        Rewrite::new(&self.model, &self.file, &self.rosters, &edits, style, |text| {
            Ok(Self::read(Document::with_bases(text, Vec::new())?, self.registry)?.model)
        })
    }

    fn with_model(&self, model: Model) -> Self {
        Self { model, all_warnings: OnceLock::new(), ..self.clone() }
    }
}
