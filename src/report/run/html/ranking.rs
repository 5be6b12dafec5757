//! Builds and foes in order of their mean win rate.

use maud::{Markup, html};

use super::Report;
use crate::report::chart::axis::Axis;
use crate::report::chart::dot_plot::{Dot, dot_plot};
use crate::report::number::grouped;
use crate::report::page::{section, shown};
use crate::report::run::data::{Lane, RunReport, Spread, gathered_by};
use crate::report::text::counted;
use crate::report::unit::Unit;
use crate::scenario::Tag;

/// How many show at each end of a ranking that is too long to show whole.
const ENDS: usize = 8;

pub(super) struct Ranking {
    /// `hero`, or the tag by which heroes are gathered.
    pub noun: String,
    /// The strongest first.
    pub entries: Vec<(String, Spread)>,
}

impl Ranking {
    /// By the `build` tag, or else the first tag that is text, if several heroes share a value of it.
    pub fn of_heroes(gallery: &RunReport<'_>) -> Self {
        let lanes: Vec<_> =
            gallery.heroes.keys().map(|&hero| Lane::of(gallery.scenario, &[hero])).collect();
        let is_text = |name: &&str| matches!(lanes[0].tags.get(name), Some(Tag::Text(_)));
        let tags = ["build"].into_iter().chain(lanes[0].tags.keys().copied()).filter(is_text);
        let mut groupings = tags.map(|tag| (tag, gathered_by(tag, lanes.iter())));
        let (noun, groups) = groupings
            .find(|(_, groups)| (2..lanes.len()).contains(&groups.len()))
            .unwrap_or_else(|| {
                let alone = lanes.iter().zip(0..).map(|(lane, at)| (lane.label.clone(), vec![at]));
                ("hero", alone.collect())
            });
        let entries = groups.into_iter().map(|(label, members)| {
            let mut spread = gallery.heroes[members[0]];
            members[1..].iter().for_each(|&member| spread.merge(gallery.heroes[member]));
            (shown(&label), spread)
        });
        Self::sorted(noun, entries.collect(), -1.0)
    }

    pub fn of_foes(gallery: &RunReport<'_>) -> Self {
        let name = |foes| shown(&Lane::of(gallery.scenario, foes).label);
        let entries = gallery.foes.iter().map(|(&foes, &spread)| (name(foes), spread));
        Self::sorted("foe", entries.collect(), 1.0)
    }

    fn sorted(noun: &str, mut entries: Vec<(String, Spread)>, sign: f64) -> Self {
        entries.sort_by(|a, b| (sign * a.1.mean()).total_cmp(&(sign * b.1.mean())));
        Self { noun: shown(noun), entries }
    }

    fn plot(&self, order: &str) -> Markup {
        let entries = &self.entries[..];
        let dots: Vec<_> = match entries.len().saturating_sub(2 * ENDS) {
            0..=4 => entries.iter().map(dot).collect(),
            more => {
                let gap = Dot { note: format!("{} more", grouped(more as u64)), ..Dot::default() };
                let (first, last) = (&entries[..ENDS], &entries[ENDS + more..]);
                first.iter().map(dot).chain([gap]).chain(last.iter().map(dot)).collect()
            }
        };
        html! {
            @if entries.len() > 1 {
                figure {
                    figcaption { "By " (self.noun) ", " (order) " first" }
                    (dot_plot(&Axis::between("Hero's win rate", Unit::Share, 0.0, 1.0), &dots))
                }
            }
        }
    }
}

fn dot((label, spread): &(String, Spread)) -> Dot {
    let [mean, lowest, highest] =
        [spread.mean(), spread.lowest, spread.highest].map(|share| Unit::Share.figure(share));
    let matchups = counted(spread.matchups, "matchup");
    Dot {
        label: label.clone(),
        hover: format!("{label}: {mean} over {matchups}, from {lowest} to {highest}"),
        figure: mean,
        value: Some(spread.mean()),
        range: Some((spread.lowest, spread.highest)),
        ..Dot::default()
    }
}

impl Report<'_> {
    pub(super) fn rankings(&self) -> Markup {
        let plots = [self.heroes.plot("strongest"), self.foes.plot("hardest")];
        if plots.iter().all(|plot| plot.0.is_empty()) {
            return html! {};
        }
        section(
            "Strongest and weakest",
            "The dot is the mean over each one's matchups. The line runs from the lowest to the highest.",
            html! { div.figures { @for plot in &plots { (plot) } } },
        )
    }
}
