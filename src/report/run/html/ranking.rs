//! Builds and foes in order of their mean win rate.

use maud::{Markup, html};

use super::context::RunPage;
use crate::commands::run::WinRates;
use crate::report::chart::axis::Axis;
use crate::report::chart::dot_plot::{Dot, dot_plot};
use crate::report::number::grouped;
use crate::report::page::{section, shown};
use crate::report::run::data::{GridHeader, grouped_by_tag};
use crate::report::run::labels::mean_and_range;
use crate::report::unit::DisplayUnit;
use crate::scenario::Tag;

/// How many show at each end of a ranking that is too long to show whole.
const ENDS: usize = 8;

pub(super) struct Ranking {
    /// It is `hero`, `foe`, or the tag by which heroes are grouped.
    pub noun: String,
    /// The strongest comes first.
    pub entries: Vec<(String, WinRates)>,
}

impl Ranking {
    /// Groups heroes by the `build` tag, or else by the first tag that is text, if several heroes share a value of it.
    pub fn of_heroes(page: &RunPage<'_>) -> Self {
        let heroes = &page.overview.heroes;
        let headers: Vec<_> =
            heroes.keys().map(|hero| GridHeader::of(page.data.scenario, hero)).collect();
        let is_text = |name: &&str| matches!(headers[0].tags.get(name), Some(Tag::Text(_)));
        let tags = ["build"].into_iter().chain(headers[0].tags.keys().copied()).filter(is_text);
        let mut groupings = tags.map(|tag| (tag, grouped_by_tag(tag, headers.iter())));
        let (noun, groups) = groupings
            .find(|(_, groups)| (2..headers.len()).contains(&groups.len()))
            .unwrap_or_else(|| {
                let alone =
                    headers.iter().zip(0..).map(|(header, at)| (header.label.clone(), vec![at]));
                ("hero", alone.collect())
            });
        let entries = groups.into_iter().map(|(label, members)| {
            let mut rates = WinRates::NONE;
            members.iter().for_each(|&member| rates.merge(&heroes[member].1));
            (shown(&label), rates)
        });
        Self::sorted(noun, entries.collect(), -1.0)
    }

    pub fn of_foes(page: &RunPage<'_>) -> Self {
        let entries = page.overview.foes.values().map(|(name, rates)| (shown(name), *rates));
        Self::sorted("foe", entries.collect(), 1.0)
    }

    fn sorted(noun: &str, mut entries: Vec<(String, WinRates)>, sign: f64) -> Self {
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
                    (dot_plot(&Axis::between("Hero's win rate", DisplayUnit::Share, 0.0, 1.0), &dots))
                }
            }
        }
    }
}

fn dot((label, rates): &(String, WinRates)) -> Dot {
    Dot {
        label: label.clone(),
        hover: format!("{label}: {}", mean_and_range(rates)),
        figure: DisplayUnit::Share.figure(rates.mean()),
        value: Some(rates.mean()),
        range: Some((rates.lowest, rates.highest)),
        ..Dot::default()
    }
}

pub(super) fn rankings([heroes, foes]: &[Ranking; 2]) -> Markup {
    let plots = [heroes.plot("strongest"), foes.plot("hardest")];
    if plots.iter().all(|plot| plot.0.is_empty()) {
        return html! {};
    }
    section(
        "Strongest and weakest",
        "The dot is the mean over each one's matchups. The line runs from the lowest to the highest.",
        html! { div.figures { @for plot in &plots { (plot) } } },
    )
}
