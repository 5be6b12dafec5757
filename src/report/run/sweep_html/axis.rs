//! Laying out the values of a swept axis.

use crate::report::chart::axis::Axis;
use crate::report::run::data::SweepData;
use crate::report::unit::DisplayUnit;
use crate::scenario::SweepValue;

/// An axis of the sweep, as it is drawn.
pub(super) struct SweptAxis {
    pub axis: Axis,
    /// Each mark has a coordinate on the axis, and its value as text.
    pub coordinates: Vec<f64>,
    pub labels: Vec<String>,
}

impl SweptAxis {
    /// Numbers that only rise or only fall are drawn to scale, and anything else evenly spaced.
    pub fn of(data: &SweepData<'_>, axis: usize) -> Self {
        let (marks, title) = (&data.marks[axis], data.path(axis));
        let labels: Vec<_> = marks.iter().map(|&position| data.value_at(axis, position)).collect();
        let number = |&position: &usize| match data.scenario.sweep().level(axis, position) {
            SweepValue::Whole(whole) => Some(whole as f64),
            SweepValue::Number(number) => Some(number),
            SweepValue::AmongText(_) | SweepValue::Text(_) => None,
        };
        let is_in_order = |coordinates: &Vec<f64>| {
            coordinates.len() > 1
                && (coordinates.is_sorted_by(|a, b| a < b)
                    || coordinates.is_sorted_by(|a, b| a > b))
        };
        let Some(coordinates) =
            marks.iter().map(number).collect::<Option<Vec<_>>>().filter(is_in_order)
        else {
            let coordinates = (0..marks.len()).map(|mark| mark as f64).collect();
            return Self { axis: Axis::of_names(title, &labels), coordinates, labels };
        };
        let ends = [edges(&coordinates, 0).0, edges(&coordinates, coordinates.len() - 1).1];
        let axis =
            Axis::between(title, DisplayUnit::Plain, ends[0].min(ends[1]), ends[0].max(ends[1]));
        let is_whole = coordinates.iter().all(|coordinate| coordinate.fract() == 0.0);
        Self { axis: if is_whole { axis.whole() } else { axis }, coordinates, labels }
    }

    pub fn edges(&self, mark: usize) -> (f64, f64) {
        edges(&self.coordinates, mark)
    }
}

/// A mark reaches halfway to each neighbour, and at an end as far out as the smallest gap allows.
fn edges(coordinates: &[f64], mark: usize) -> (f64, f64) {
    let gaps = || coordinates.windows(2).map(|pair| pair[1] - pair[0]);
    let margin = || gaps().min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0) / 2.0;
    let coordinate = coordinates[mark];
    let before = mark.checked_sub(1).map(|before| coordinates[before].midpoint(coordinate));
    let after = coordinates.get(mark + 1).map(|after| after.midpoint(coordinate));
    (
        before.unwrap_or_else(|| coordinate - margin()),
        after.unwrap_or_else(|| coordinate + margin()),
    )
}
