//! `[sweep]` and `--sweep`: every combination of some values, each made only when it is asked for.

mod axis;
mod save;
mod series;

use std::collections::HashMap;
use std::sync::Arc;

pub(crate) use save::schema;
pub(crate) use series::Level;

use super::change::{Change, Operation};
use super::locate::{Located, Member, Owner};
use crate::scenario::Scenario;
use crate::scenario::model::matchups::MAX_MATCHUPS;
use crate::scenario::source::{Node, Result, ScenarioError, printable, quoted, wording};
use axis::{Axis, SweptPath};

/// Without axes it has one point: the scenario as it is.
#[derive(Clone, Default)]
pub(crate) struct Sweep {
    /// The last one turns fastest.
    axes: Arc<[Axis]>,
}

impl Sweep {
    pub fn is_empty(&self) -> bool {
        self.axes.is_empty()
    }

    /// At most [`MAX_MATCHUPS`].
    pub fn points(&self) -> usize {
        self.axes.iter().fold(1, |points, axis| points.saturating_mul(axis.len()))
    }

    /// A column's name for each swept path.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        // The summary has a metric of that name.
        self.paths().map(|swept| {
            if swept.path.text == "fights" { "sweep.fights" } else { &swept.path.text }
        })
    }

    /// A point's value for each column.
    pub fn levels(&self, point: usize) -> Vec<Level> {
        self.positions(point).flat_map(|(axis, index)| axis.levels(index)).collect()
    }

    /// For each axis, its own path and how many places it has.
    pub fn axes(&self) -> impl Iterator<Item = (&str, usize)> {
        self.axes.iter().map(|axis| (axis.paths[0].path.text.as_str(), axis.len()))
    }

    /// Where a point lies on each axis.
    pub fn coordinates(&self, point: usize) -> impl Iterator<Item = usize> {
        self.positions(point).map(|(_, index)| index)
    }

    /// The value of an axis's own path at one of its places.
    pub fn level(&self, axis: usize, index: usize) -> Level {
        self.axes[axis].paths[0].level(index)
    }

    /// `monsters.ogre.power = 300, heroes.knight.wc = 20`.
    pub fn describe(&self, point: usize) -> String {
        let settings = self.paths().zip(self.levels(point));
        settings
            .map(|(swept, level)| format!("{} = {level}", swept.path.text))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Whether its points may differ in who fights whom, or in their tags.
    pub fn changes_tags(&self) -> bool {
        self.paths().any(|swept| swept.is_tag)
    }

    fn paths(&self) -> impl Iterator<Item = &SweptPath> {
        self.axes.iter().flat_map(|axis| &axis.paths)
    }

    fn positions(&self, point: usize) -> impl Iterator<Item = (&Axis, usize)> {
        let mut stride = self.points();
        self.axes.iter().map(move |axis| {
            stride /= axis.len();
            (axis, point / stride % axis.len())
        })
    }

    /// The refusal of more matchups, over all points, than a run may have.
    pub fn check_size(&self, matchups: usize) -> Result<()> {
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
        Err(error.help("take larger steps, or fewer matchups with --hero and --foe"))
    }
}

impl Scenario {
    pub(crate) fn read_sweep(&mut self, root: &Node) -> Result<()> {
        let Some(table) = root.get("sweep") else { return Ok(()) };
        let axes = table.table("sweep")?.iter().map(|(key, node)| Axis::read(key, node, self));
        self.set_axes(axes.collect::<Result<_>>()?)
    }

    /// Adds the axes of `--sweep` flags. One for a path that the file sweeps takes that axis's place.
    pub(crate) fn add_sweeps(&mut self, flags: &[String]) -> Result<()> {
        let mut axes = self.sweep.axes.to_vec();
        for flag in flags {
            let axis = Axis::of_flag(flag, self)?;
            let values = |axis: &Axis| {
                let matches = self.locate(&axis.paths[0].path).unwrap_or_default();
                matches.iter().map(address).collect::<Vec<_>>()
            };
            let is_replaced =
                |old: &Axis| !old.paths[0].path.span.is_flag() && values(old) == values(&axis);
            match axes.iter().position(is_replaced) {
                Some(old) => axes[old] = axis,
                None => axes.push(axis),
            }
        }
        self.set_axes(axes)
    }

    fn set_axes(&mut self, axes: Vec<Axis>) -> Result<()> {
        let sweep = Sweep { axes: axes.into() };
        sweep.check_size(sweep.points())?;
        self.check_overlap(&sweep)?;
        self.sweep = sweep;
        Ok(())
    }

    /// Of two paths to one value, the first would have a column and no effect.
    fn check_overlap(&self, sweep: &Sweep) -> Result<()> {
        let mut seen: HashMap<Owner, Vec<(Vec<Member>, &SweptPath)>> = HashMap::new();
        for swept in sweep.paths() {
            for located in self.locate(&swept.path)? {
                let (owner, members) = address(&located);
                let earlier = seen.entry(owner).or_default();
                let overlap = earlier
                    .iter()
                    .find(|(other, _)| other.iter().zip(&members).all(|(a, b)| a == b));
                if let Some((_, first)) = overlap {
                    let error = swept
                        .path
                        .span
                        .error(format!("{} is swept twice", quoted(&self.path_of(&located))));
                    return Err(error
                        .also(&first.path.span, "first here")
                        .help("sweep each value by one path only"));
                }
                earlier.push((members, swept));
            }
        }
        Ok(())
    }

    pub(crate) fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    pub(crate) fn drop_sweep(&mut self) {
        self.sweep = Sweep::default();
    }

    /// The scenario at one point of its sweep.
    pub(crate) fn at_point(&self, point: usize) -> Result<Self> {
        if self.sweep.is_empty() {
            return Ok(self.clone());
        }
        let changes = self.sweep.positions(point).flat_map(|(axis, index)| {
            axis.paths.iter().map(move |swept| Change {
                path: swept.path.clone(),
                operation: Operation::Replace,
                operand: swept.series.node(index),
            })
        });
        let name_the_point = |error: ScenarioError| {
            error.help(format!("this is at the sweep's point {}", self.sweep.describe(point)))
        };
        self.changed(&changes.collect::<Vec<_>>()).map_err(name_the_point)
    }

    /// The warning of a command that takes the values as they are written.
    pub(crate) fn sweep_left_aside(&self) -> Option<String> {
        let paths: Vec<_> =
            self.sweep.paths().map(|swept| printable(&quoted(&swept.path.text))).collect();
        (!paths.is_empty()).then(|| {
            format!(
                "only `run` follows [sweep]; this command takes {} as written outside it\nChoose another point with --set.",
                paths.join(", ")
            )
        })
    }

    /// What a sweep does that its author may not mean.
    pub(crate) fn sweep_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for SweptPath { path, .. } in self.sweep.paths() {
            warnings.extend(self.new_key_warning(path));
            let is_set = |located: &Located<'_>| {
                located.current.as_ref().is_some_and(|node| node.span.is_flag())
            };
            if self.locate(path).is_ok_and(|matches| matches.iter().any(is_set)) {
                let path = printable(&quoted(&path.text));
                warnings.push(format!(
                    "the sweep of {path} replaces what --set gave it\nTo run that one value, add --no-sweep."
                ));
            }
        }
        warnings
    }
}

fn address(located: &Located<'_>) -> (Owner, Vec<Member>) {
    (located.owner, located.steps.iter().map(|step| step.member.clone()).collect())
}
