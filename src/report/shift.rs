//! Metrics and their differences, as cells and as text.

use super::number::{decimals_to_show, rounded};
use super::table::Cell;
use crate::metrics::{Metric, Scale};
use crate::stats::paired::Difference;

pub(crate) fn metric_cell(metric: &Metric, value: Option<f64>) -> Cell<'static> {
    match (value, metric.scale) {
        (Some(value), Scale::Whole) => Cell::Whole(value as u64),
        (value, scale) => figure_cell(scale, value),
    }
}

/// Makes the cell of a figure that need not be whole even if its metric is, such as a mean.
pub(crate) fn figure_cell(scale: Scale, value: Option<f64>) -> Cell<'static> {
    value.map_or(Cell::Empty, if scale == Scale::Share { Cell::Share } else { Cell::Real })
}

/// Gives the difference, its lower bound and its upper bound.
pub(crate) fn shift_cells<'a>(shift: Option<Difference>) -> [Cell<'a>; 3] {
    let bounds = shift.and_then(|shift| shift.bounds);
    [shift.map(|shift| shift.value), bounds.map(|(low, _)| low), bounds.map(|(_, high)| high)]
        .map(|figure| figure.map_or(Cell::Empty, Cell::Real))
}

/// How one metric reads on a terminal: shares as percentages and their differences as points, all
/// with the decimals that a difference's interval supports.
#[derive(Clone, Copy)]
pub(crate) struct Notation {
    is_share: bool,
    decimals: usize,
}

impl Notation {
    /// Suits the widest of these intervals.
    pub fn of(metric: &Metric, shifts: impl IntoIterator<Item = Option<Difference>>) -> Self {
        let plain = Self { is_share: metric.scale == Scale::Share, decimals: 0 };
        let margins = shifts.into_iter().filter_map(|shift| shift?.margin());
        let margin = plain.scaled(margins.fold(0.0, f64::max));
        match metric.scale {
            Scale::Whole => plain,
            _ => Self { decimals: decimals_to_show(margin, 2, 1.0).min(12), ..plain },
        }
    }

    /// Does the same for means, which are not whole even where their metric is. Large ones need no decimals.
    pub fn of_means(metric: &Metric, means: impl IntoIterator<Item = Option<Difference>>) -> Self {
        let plain = Self { is_share: metric.scale == Scale::Share, decimals: 2 };
        let margins = means.into_iter().filter_map(|mean| mean?.margin());
        match plain.scaled(margins.fold(0.0, f64::max)) {
            0.0 => plain,
            margin => Self { decimals: decimals_to_show(margin, 0, 10.0).min(12), ..plain },
        }
    }

    pub fn value(self, value: Option<f64>) -> String {
        let Some(value) = value else { return "none".into() };
        // Rounding must not turn "rarely" into "never".
        let distance = if self.is_share { value.min(1.0 - value) } else { value.abs() };
        let decimals = decimals_to_show(self.scaled(distance), self.decimals, 1.0);
        format!("{:.decimals$}{}", self.scaled(value), if self.is_share { "%" } else { "" })
    }

    pub fn shift(self, shift: Option<Difference>) -> String {
        match shift.map(|shift| self.scaled(shift.value)) {
            None => String::new(),
            Some(0.0) => "0".into(),
            Some(value) => format!("{value:+.0$}", self.decimals),
        }
    }

    /// Gives nothing for what is exact, and `?` where the fights were too few to tell.
    pub fn margin(self, shift: Option<Difference>) -> String {
        match shift.map(Difference::margin) {
            None | Some(Some(0.0)) => String::new(),
            Some(None) => "?".into(),
            Some(Some(margin)) => rounded(self.scaled(margin), self.decimals, f64::ceil),
        }
    }

    fn scaled(self, figure: f64) -> f64 {
        if self.is_share { figure * 100.0 } else { figure }
    }
}
