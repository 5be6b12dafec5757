//! Sweeps: every combination of some values, each made only when it is asked for.

mod axis;
pub(crate) mod save;
mod series;
mod variants;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::change::{Change, Operation, new_key_warning};
use super::locate::{Located, locate};
use super::{ValuePath, draft};
use crate::scenario::model::{MAX_MATCHUPS, Model, Owner};
use crate::scenario::roster::variants::VARIANT;
use crate::scenario::source::{
    Member, Node, Result, ScenarioError, Span, printable, quoted, wording,
};
use axis::{SweepAxis, SweptPath, swept_key};
use variants::Variants;

pub(crate) use series::SweepValue;

/// Without variants or axes it has one point: the scenario as it is.
#[derive(Clone, Default)]
pub(crate) struct Sweep {
    /// They count as the first axis, and their changes are made first.
    variants: Option<Arc<Variants>>,
    /// The last axis changes fastest from point to point.
    axes: Arc<[SweepAxis]>,
}

impl Sweep {
    pub fn is_empty(&self) -> bool {
        self.variants.is_none() && self.axes.is_empty()
    }

    pub fn has_only_variants(&self) -> bool {
        self.variants.is_some() && self.axes.is_empty()
    }

    /// There are at most [`MAX_MATCHUPS`] points.
    pub fn points(&self) -> usize {
        self.axes().fold(1, |points, (_, length)| points.saturating_mul(length))
    }

    /// Names a column for the variants, and one for each swept path.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        // The summary has a metric of that name.
        self.names().map(|name| if name == "fights" { "sweep.fights" } else { name })
    }

    /// Gives a point's value for each column.
    pub fn levels(&self, point: usize) -> Vec<SweepValue> {
        let variant = self.variant(point).map(|(_, index)| self.level(0, index));
        let levels = self.positions(point).flat_map(|(axis, index)| axis.levels(index));
        variant.into_iter().chain(levels).collect()
    }

    /// Gives each axis's name and its number of values.
    pub fn axes(&self) -> impl Iterator<Item = (&str, usize)> {
        let variants = self.variants.iter().map(|variants| (VARIANT, variants.changes.len()));
        variants.chain(self.axes.iter().map(|axis| (axis.paths[0].name.as_str(), axis.len())))
    }

    /// Gives a point's index on each axis.
    pub fn coordinates(&self, point: usize) -> impl Iterator<Item = usize> {
        let mut stride = self.points();
        self.axes().map(move |(_, length)| {
            stride /= length;
            point / stride % length
        })
    }

    /// Gives the value of an axis's own path at an index.
    pub fn level(&self, axis: usize, index: usize) -> SweepValue {
        match &self.variants {
            Some(variants) if axis == 0 => SweepValue::Text(variants.name(index).into()),
            variants => self.axes[axis - variants.iter().len()].paths[0].level(index),
        }
    }

    /// Describes a point, as in `monsters.ogre.power = 300, heroes.knight.wc*=1.1`.
    pub fn describe(&self, point: usize) -> String {
        let setting = |(name, level): (&str, SweepValue)| {
            format!("{name}{}{level}", if name.ends_with('=') { "" } else { " = " })
        };
        Vec::from_iter(self.names().zip(self.levels(point)).map(setting)).join(", ")
    }

    /// Tells whether its points may differ in who fights whom, or in their tags.
    pub fn changes_tags(&self) -> bool {
        self.variants.iter().any(|it| it.changes_tags) || self.paths().any(|swept| swept.is_tag)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.variants.iter().map(|_| VARIANT).chain(self.paths().map(|swept| &*swept.name))
    }

    fn paths(&self) -> impl Iterator<Item = &SweptPath> {
        self.axes.iter().flat_map(|axis| &axis.paths)
    }

    fn paths_of_variants(&self) -> impl Iterator<Item = &ValuePath> {
        self.variants.iter().flat_map(|variants| variants.paths.values())
    }

    fn variant(&self, point: usize) -> Option<(&Variants, usize)> {
        self.variants.as_deref().zip(self.coordinates(point).next())
    }

    fn positions(&self, point: usize) -> impl Iterator<Item = (&SweepAxis, usize)> {
        self.axes.iter().zip(self.coordinates(point).skip(self.variants.iter().len()))
    }

    /// Refuses more matchups, over all points, than a run may have.
    pub fn check_size(&self, matchups: usize, remedy: &str) -> Result<()> {
        if self.is_empty() || matchups <= MAX_MATCHUPS {
            return Ok(());
        }
        let sizes: Vec<_> = self.axes().map(|(_, length)| wording::number(length as f64)).collect();
        let largest = self.axes.iter().max_by_key(|axis| axis.len());
        let span = largest.map(|axis| axis.paths[0].path.span.clone()).unwrap_or_default();
        let error = span.error(format!(
            "this sweep of {} points passes the limit of {} matchups times points",
            sizes.join(" × "),
            wording::number(MAX_MATCHUPS as f64),
        ));
        Err(error.help(remedy))
    }

    pub fn read(root: &Node, model: &Model) -> Result<Self> {
        let Some(table) = root.get("sweep") else { return Ok(Self::default()) };
        let variants = table.get(VARIANT).map(|tree| Variants::read(tree, model)).transpose()?;
        let axes = table.table("sweep")?.iter().filter(|(key, _)| *key != VARIANT);
        let axes = axes.map(|(key, node)| SweepAxis::of(swept_key(key, node)?, node, model));
        Self::of(variants.map(Arc::new), axes.collect::<Result<_>>()?, model)
    }

    /// Takes the variants of a file, in place of any others.
    pub fn with_variants(
        &self,
        origin: &str,
        path: &Path,
        model: &Model,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let named_at = Span::of_argument(origin, &path.to_string_lossy());
        let variants = Variants::of_file(path, &named_at, model, warnings)?;
        Self::of(Some(variants.into()), self.axes.to_vec(), model)
    }

    /// Adds an axis for each argument. One for a path that the file sweeps replaces the file's axis.
    pub fn with_arguments(
        &self,
        origin: &str,
        arguments: &[String],
        model: &Model,
    ) -> Result<Self> {
        let values = |axis: &SweepAxis| {
            let matches = locate(model, &axis.paths[0].path).unwrap_or_default();
            matches.iter().map(Located::address).collect::<Vec<_>>()
        };
        let mut axes = self.axes.to_vec();
        for argument in arguments {
            let axis = SweepAxis::of_argument(origin, argument, model)?;
            let is_replaced = |old: &SweepAxis| {
                !old.paths[0].path.span.is_argument() && values(old) == values(&axis)
            };
            match axes.iter().position(is_replaced) {
                Some(old) => axes[old] = axis,
                None => axes.push(axis),
            }
        }
        Self::of(self.variants.clone(), axes, model)
    }

    fn of(variants: Option<Arc<Variants>>, axes: Vec<SweepAxis>, model: &Model) -> Result<Self> {
        let sweep = Self { variants, axes: axes.into() };
        sweep.check_size(sweep.points(), "take larger steps")?;
        sweep.check_overlap(model)?;
        sweep.check_names()?;
        Ok(sweep)
    }

    /// Refuses an axis that replaces a value which an earlier one has changed, since that would have no effect.
    fn check_overlap(&self, model: &Model) -> Result<()> {
        let mut seen: HashMap<Owner, Vec<(Vec<Member>, &Span)>> = HashMap::new();
        let of_axes = self.paths().map(|it| (&it.path, it.operation == Operation::Replace));
        for (path, replaces) in self.paths_of_variants().map(|path| (path, false)).chain(of_axes) {
            for located in locate(model, path)? {
                let (owner, members) = located.address();
                let earlier = seen.entry(owner).or_default();
                let overlaps = |other: &[Member]| other.iter().zip(&members).all(|(a, b)| a == b);
                if replaces && let Some((_, first)) = earlier.iter().find(|it| overlaps(&it.0)) {
                    return Err(swept_twice(&located.path(model), &path.span, first));
                }
                earlier.push((members, &path.span));
            }
        }
        Ok(())
    }

    /// Two adjustments may overlap, but each needs a name of its own for its column and in `run.json`.
    fn check_names(&self) -> Result<()> {
        let mut seen = HashMap::new();
        for SweptPath { name, path, .. } in self.paths() {
            if let Some(first) = seen.insert(name, &path.span) {
                return Err(swept_twice(name, &path.span, first));
            }
        }
        Ok(())
    }

    /// Writes a point as changes, such as `monsters.ogre.power=300`.
    pub fn changes_at(&self, point: usize) -> Vec<String> {
        self.changes(point).iter().map(Change::text).collect()
    }

    fn changes(&self, point: usize) -> Vec<Change> {
        let of_variant = self.variant(point).map(|(all, index)| all.changes[index].clone());
        let of_axes = self.positions(point).flat_map(|(axis, index)| {
            axis.paths.iter().map(move |SweptPath { path, operation, series, .. }| Change {
                path: path.clone(),
                operation: *operation,
                operand: series.node(index),
            })
        });
        of_variant.into_iter().flatten().chain(of_axes).collect()
    }

    pub fn at_point(&self, point: usize, model: &Model) -> Result<Model> {
        if self.is_empty() {
            return Ok(model.clone());
        }
        draft::changed(model, &self.changes(point)).map_err(|error| {
            error.help(format!("this is at the sweep's point {}", self.describe(point)))
        })
    }

    /// Gives the warning of a command that plays no sweep. `set` names the option that changes a value.
    pub fn ignored_warning(&self, set: &str) -> Option<String> {
        let paths = self.paths_of_variants().chain(self.paths().map(|swept| &swept.path));
        let paths = Vec::from_iter(paths.map(|path| quoted(&path.text)));
        let mut variants = self.variants.iter().flat_map(|variants| &variants.changes);
        let example = variants.find(|(_, changes)| !changes.is_empty()).map(|(name, changes)| {
            let changes = Vec::from_iter(changes.iter().map(|change| quoted(&change.text())));
            let (name, changes) = (quoted(name), changes.join(" and "));
            format!(", once for each of a variant's changes: {name} has {changes}")
        });
        (!paths.is_empty()).then(|| {
            format!(
                "only `run` follows [sweep]; this command takes {} as written outside it\nChoose another point with {set}{}.",
                printable(&paths.join(", ")),
                printable(&example.unwrap_or_default())
            )
        })
    }

    /// Lists what the sweep does that its author may not mean. `settings` are those that options of
    /// their own will set, and `option` spells an option's name.
    pub fn warnings(
        &self,
        model: &Model,
        settings: &[&str],
        option: impl Fn(&str) -> String,
    ) -> Vec<String> {
        let (mut warnings, no_sweep) = (Vec::new(), option("no_sweep"));
        warnings.extend(self.paths_of_variants().filter_map(|path| new_key_warning(model, path)));
        for SweptPath { path, .. } in self.paths().filter(|it| it.operation == Operation::Replace) {
            warnings.extend(new_key_warning(model, path));
            let matches = locate(model, path).unwrap_or_default();
            let mut spans =
                matches.iter().flat_map(|located| &located.current).map(|node| &node.span);
            let swept = matches.iter().filter(|located| located.is_count());
            let mut names = swept.map(|located| located.field.name.as_str());
            let own_option = names.find(|name| settings.contains(name)).map(&option);
            if let Some(origin) = own_option.as_deref().or(spans.find_map(Span::origin)) {
                warnings.push(format!(
                    "the sweep of {} replaces what {origin} gave it\nTo run that one value, add {no_sweep}.",
                    printable(&quoted(&path.text))
                ));
            }
        }
        warnings
    }
}

fn swept_twice(name: &str, span: &Span, first: &Span) -> ScenarioError {
    let error = span.error(format!("{} is swept twice", quoted(name)));
    error.also(first, "first here").help("sweep each value by one path only")
}
