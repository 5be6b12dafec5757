//! What report.html shows of a run. However many matchups there are, it keeps a few thousand.

mod card;
mod grid;
mod run;
mod sweep;

pub(crate) use card::{ChartBins, MatchupCard, NEGLIGIBLE};
pub(crate) use grid::{GridCell, GridHeader, grouped_by_tag};
pub(crate) use run::RunData;
pub(crate) use sweep::{MOST_LINES, Panel, PanelPoint, SweepData};
