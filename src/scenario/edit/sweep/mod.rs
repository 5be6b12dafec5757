//! Sweeps: every combination of some values, each made only when it is asked for.

mod axis;
pub(crate) mod save;
mod series;

use std::collections::HashMap;
use std::sync::Arc;

use super::change::{Change, Operation, new_key_warning, replacement};
use super::locate::{Located, locate};
use super::{ValuePath, draft};
use crate::scenario::model::{MAX_MATCHUPS, Model, Owner};
use crate::scenario::source::{Member, Node, Result, Span, printable, quoted, wording};
use axis::{SweepAxis, SweptPath, quoted_path};

pub(crate) use series::SweepValue;

/// Without axes it has one point: the scenario as it is.
#[derive(Clone, Default)]
pub(crate) struct Sweep {
    /// The last axis changes fastest from point to point.
    axes: Arc<[SweepAxis]>,
}

impl Sweep {
    pub fn is_empty(&self) -> bool {
        self.axes.is_empty()
    }

    /// There are at most [`MAX_MATCHUPS`] points.
    pub fn points(&self) -> usize {
        self.axes.iter().fold(1, |points, axis| points.saturating_mul(axis.len()))
    }

    /// Names a column for each swept path.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        // The summary has a metric of that name.
        self.paths().map(|swept| {
            if swept.path.text == "fights" { "sweep.fights" } else { &swept.path.text }
        })
    }

    /// Gives a point's value for each column.
    pub fn levels(&self, point: usize) -> Vec<SweepValue> {
        self.positions(point).flat_map(|(axis, index)| axis.levels(index)).collect()
    }

    /// Gives each axis's own path and its number of values.
    pub fn axes(&self) -> impl Iterator<Item = (&str, usize)> {
        self.axes.iter().map(|axis| (axis.paths[0].path.text.as_str(), axis.len()))
    }

    /// Gives a point's index on each axis.
    pub fn coordinates(&self, point: usize) -> impl Iterator<Item = usize> {
        self.positions(point).map(|(_, index)| index)
    }

    /// Gives the value of an axis's own path at an index.
    pub fn level(&self, axis: usize, index: usize) -> SweepValue {
        self.axes[axis].paths[0].level(index)
    }

    /// Describes a point, as in `monsters.ogre.power = 300, heroes.knight.wc = 20`.
    pub fn describe(&self, point: usize) -> String {
        let levels = self.paths().zip(self.levels(point));
        let settings = levels.map(|(swept, level)| format!("{} = {level}", swept.path.text));
        Vec::from_iter(settings).join(", ")
    }

    /// Tells whether its points may differ in who fights whom, or in their tags.
    pub fn changes_tags(&self) -> bool {
        self.paths().any(|swept| swept.is_tag)
    }

    fn paths(&self) -> impl Iterator<Item = &SweptPath> {
        self.axes.iter().flat_map(|axis| &axis.paths)
    }

    fn positions(&self, point: usize) -> impl Iterator<Item = (&SweepAxis, usize)> {
        let mut stride = self.points();
        self.axes.iter().map(move |axis| {
            stride /= axis.len();
            (axis, point / stride % axis.len())
        })
    }

    /// Refuses more matchups, over all points, than a run may have.
    pub fn check_size(&self, matchups: usize, remedy: &str) -> Result<()> {
        let Some(largest) = self.axes.iter().max_by_key(|axis| axis.len()) else { return Ok(()) };
        if matchups <= MAX_MATCHUPS {
            return Ok(());
        }
        let sizes: Vec<_> =
            self.axes.iter().map(|axis| wording::number(axis.len() as f64)).collect();
        let error = largest.paths[0].path.span.error(format!(
            "this sweep of {} points passes the limit of {} matchups times points",
            sizes.join(" × "),
            wording::number(MAX_MATCHUPS as f64),
        ));
        Err(error.help(remedy))
    }

    pub fn read(root: &Node, model: &Model) -> Result<Self> {
        let Some(table) = root.get("sweep") else { return Ok(Self::default()) };
        let axes = table
            .table("sweep")?
            .iter()
            .map(|(key, node)| SweepAxis::of(quoted_path(key, node)?, node, model));
        Self::of(axes.collect::<Result<_>>()?, model)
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
        Self::of(axes, model)
    }

    fn of(axes: Vec<SweepAxis>, model: &Model) -> Result<Self> {
        let sweep = Self { axes: axes.into() };
        sweep.check_size(sweep.points(), "take larger steps")?;
        sweep.check_overlap(model)?;
        Ok(sweep)
    }

    /// Refuses two paths to one value, since the first would have a column and no effect.
    fn check_overlap(&self, model: &Model) -> Result<()> {
        let mut seen: HashMap<Owner, Vec<(Vec<Member>, &Span)>> = HashMap::new();
        for SweptPath { path, .. } in self.paths() {
            for located in locate(model, path)? {
                let (owner, members) = located.address();
                let earlier = seen.entry(owner).or_default();
                let overlaps = |other: &[Member]| other.iter().zip(&members).all(|(a, b)| a == b);
                if let Some((_, first)) = earlier.iter().find(|(other, _)| overlaps(other)) {
                    let problem = format!("{} is swept twice", quoted(&located.path(model)));
                    let error = path.span.error(problem).also(first, "first here");
                    return Err(error.help("sweep each value by one path only"));
                }
                earlier.push((members, &path.span));
            }
        }
        Ok(())
    }

    /// Writes a point as changes, such as `monsters.ogre.power=300`.
    pub fn changes_at(&self, point: usize) -> Vec<String> {
        self.values_at(point).map(|(path, value)| replacement(path, &value)).collect()
    }

    fn values_at(&self, point: usize) -> impl Iterator<Item = (&ValuePath, Node)> {
        self.positions(point).flat_map(|(axis, index)| {
            axis.paths.iter().map(move |swept| (&swept.path, swept.series.node(index)))
        })
    }

    pub fn at_point(&self, point: usize, model: &Model) -> Result<Model> {
        if self.is_empty() {
            return Ok(model.clone());
        }
        let changes = self.values_at(point).map(|(path, operand)| Change {
            path: path.clone(),
            operation: Operation::Replace,
            operand,
        });
        draft::changed(model, &changes.collect::<Vec<_>>()).map_err(|error| {
            error.help(format!("this is at the sweep's point {}", self.describe(point)))
        })
    }

    /// Gives the warning of a command that plays no sweep. `set` names the option that changes a value.
    pub fn ignored_warning(&self, set: &str) -> Option<String> {
        let paths: Vec<_> = self.paths().map(|swept| quoted(&swept.path.text)).collect();
        (!paths.is_empty()).then(|| {
            format!(
                "only `run` follows [sweep]; this command takes {} as written outside it\nChoose another point with {set}.",
                printable(&paths.join(", "))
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
        for SweptPath { path, .. } in self.paths() {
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
