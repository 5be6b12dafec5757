//! The page as a file: the model, the scripts that draw it, and what a reader without scripts sees.

use std::collections::HashSet;

use indexmap::IndexSet;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use super::data::PageData;
use super::detail::{Detail, replay_commands};
use super::model::PageModel;
use super::note::{Example, Listing, Note};
use crate::commands::CommandError;
use crate::commands::run::{Inspection, Outcome};
use crate::report::number::grouped;
use crate::report::page::{Finding, Frame, MOST_BYTES, examples, findings, table};

/// They share one scope, and none does anything until it is called.
const SCRIPTS: &str = concat!(
    include_str!("../../scripts/dom.js"),
    include_str!("../../scripts/format.js"),
    include_str!("../../scripts/view.js"),
    include_str!("../../scripts/groups.js"),
    include_str!("../../scripts/layout.js"),
    include_str!("../../scripts/controls.js"),
    include_str!("../../scripts/chart.js"),
    include_str!("../../scripts/map.js"),
    include_str!("../../scripts/lines.js"),
    include_str!("../../scripts/table.js"),
    include_str!("../../scripts/summary.js"),
    include_str!("../../scripts/matchup.js"),
    include_str!("../../scripts/page.js"),
);

const STYLE: &str = include_str!("../../run.css");

const START: &str = "fightlab.show(JSON.parse(document.getElementById('model').textContent));";

/// The table for readers without scripts has at most so many rows and metrics.
const MOST_STATIC_ROWS: usize = 2500;
const MOST_STATIC_METRICS: usize = 4;

/// Details are worked out this many at a time, until the file is full.
const DETAIL_CHUNK: usize = 32;

/// What a front end adds to the page. Its script runs after the page's own, and calls `fightlab.show`.
#[derive(Default)]
pub(crate) struct Extras<'a> {
    pub style: &'a str,
    pub script: &'a str,
    /// It stands beside the page, in an `aside`, and the page's scripts leave it alone.
    pub panel: Option<Markup>,
}

/// Gives the page, with `body` in it until the first `fightlab.show`. With a panel, it may call its own server.
pub(crate) fn shell(title: &str, facts: &[String], body: Markup, extras: Extras<'_>) -> String {
    let Extras { style, script, panel } = extras;
    let frame = Frame { styles: &[STYLE, style], scripts: &[SCRIPTS, script], panel };
    frame.around(title, facts, body)
}

impl PageData {
    /// Gives report.html. `inspect` looks into the matchups with the given numbers.
    pub fn report(
        mut self,
        outcome: &Outcome,
        label: Option<&str>,
        inspect: impl FnMut(&[usize]) -> Result<Vec<Inspection>, CommandError>,
    ) -> Result<String, CommandError> {
        let (mut model, fallback, room) = loop {
            let model = self.model(outcome, label);
            let fallback = without_scripts(&model);
            let room = MOST_BYTES.saturating_sub(json(&model).len() + fallback.0.len());
            match room {
                0 if !self.has_only_chief => self.has_only_chief = true,
                0 if self.rows.kept.len() > 1 => self.rows.thin(),
                _ => break (model, fallback, room),
            }
        };
        if self.scenario.sweep().is_empty() {
            self.add_details(&mut model, room, inspect)?;
        }
        let body = html! { (fallback) script #model type="application/json" { (PreEscaped(json(&model))) } };
        Ok(shell(&model.title, &model.facts, body, Extras { script: START, ..Extras::default() }))
    }

    fn add_details(
        &self,
        model: &mut PageModel,
        mut room: usize,
        mut inspect: impl FnMut(&[usize]) -> Result<Vec<Inspection>, CommandError>,
    ) -> Result<(), CommandError> {
        let (scenario, mut met) = (&self.scenario, HashSet::new());
        let has_rematches = !scenario.matchups().iter().all(|it| met.insert((&it.hero, &it.foe)));
        for chunk in self.by_interest(model).chunks(DETAIL_CHUNK) {
            for (&id, inspection) in chunk.iter().zip(inspect(chunk)?) {
                let played = self.played.get(&id);
                let mut detail = Detail::new(&inspection, played.map(|(it, bins)| (it, bins)));
                if let Some((summary, _)) = played {
                    detail.commands = replay_commands(scenario, summary, has_rematches);
                }
                let Some(left) = room.checked_sub(json(&detail).len() + 16) else {
                    let [some, all] =
                        [model.details.len(), self.rows.seen].map(|it| grouped(it as u64));
                    model.left_out.push(format!(
                        "It has the stats, odds and a sample fight of {some} of the {all} matchups: those that it names, and then the closest fights."
                    ));
                    return Ok(());
                };
                room = left;
                model.details.insert(id, detail);
            }
        }
        Ok(())
    }

    fn by_interest(&self, model: &PageModel) -> Vec<usize> {
        let of_targets = model.targets.iter().flat_map(|target| &target.examples);
        let named = model.findings.iter().flat_map(|note| &note.examples).chain(of_targets);
        let named =
            named.filter_map(|it| it.matchup).filter(|id| model.ids.binary_search(id).is_ok());
        let imbalance = |id: &usize| {
            let summary = self.played.get(id).map(|(summary, _)| summary);
            summary.map_or(1.0, |it| (it.win_rate.estimate - 0.5).abs()).to_bits()
        };
        let mut closest = model.ids.clone();
        closest.sort_by_cached_key(imbalance);
        IndexSet::<_>::from_iter(named.chain(closest)).into_iter().collect()
    }
}

/// Without a `<`, no text can end the element that holds it.
fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("its keys are text or numbers").replace('<', "\\u003c")
}

fn without_scripts(model: &PageModel) -> Markup {
    let notes = Vec::from_iter(model.verdict.iter().chain(&model.findings).map(finding));
    let mut targets = Listing::new("Targets", &["target", "wants", "verdict", "result"], 3);
    for target in &model.targets {
        let verdict = if target.missed == 0 { "met" } else { "missed" };
        targets.rows.push(
            [&*target.name, &target.wanted, verdict, &target.result].map(String::from).into(),
        );
    }
    let listings = [&targets].into_iter().chain(&model.tiers);
    html! {
        (findings(&notes))
        @for listing in listings.chain([&figures(model)]).filter(|it| !it.rows.is_empty()) {
            @let columns = Vec::from_iter(listing.columns.iter().map(String::as_str));
            (table(&listing.caption, &columns, listing.names, &listing.rows, html! { p.aside { (listing.note) } }))
        }
        p.aside { "In a browser that runs scripts, this page also has charts and the detail of each matchup." }
    }
}

fn finding(note: &Note) -> Finding {
    let line = |it: &Example| html! { (it.subject) @if !it.text.is_empty() { ": " (it.text) } };
    let evidence = html! {
        (note.evidence)
        (examples(note.examples.iter().map(line), note.examples.len() + note.more))
        @if let Some(command) = &note.command { code { (command) } }
    };
    Finding { tone: note.tone, claim: note.claim.clone(), evidence }
}

fn figures(model: &PageModel) -> Listing {
    let is_name = |name: &str| ["hero", "foe", "matchup"].contains(&name);
    let names =
        Vec::from_iter(model.dimensions.iter().filter(|it| it.is_swept || is_name(&it.name)));
    let metrics = model.metrics.iter().filter(|metric| metric.is_chief).take(MOST_STATIC_METRICS);
    let columns = names.iter().map(|it| &*it.name).chain(metrics.clone().map(|it| &*it.title));
    let mut listing = Listing::new("Matchups", &Vec::from_iter(columns), names.len());
    for row in 0..model.ids.len().min(MOST_STATIC_ROWS) {
        let labels = names.iter().map(|it| it.labels[it.codes[row]].clone());
        let figures = metrics.clone().map(|it| it.values[row].map(|value| it.unit.figure(value)));
        listing.rows.push(labels.chain(figures.map(Option::unwrap_or_default)).collect());
    }
    listing.note = "summary.csv has every figure of every matchup.".into();
    listing
}
