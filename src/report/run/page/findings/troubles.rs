//! What may be wrong with some matchups, unless a target asks for it.

use std::collections::HashSet;

use super::brief::{Brief, NEGLIGIBLE};
use crate::commands::run::CheckResult;
use crate::report::page::{Tone, capitalised, count_with_verb};
use crate::report::run::labels::{versus, win_rate};
use crate::report::run::page::note::{Example, Note, quoted};
use crate::report::text::counted;
use crate::report::unit::DisplayUnit;
use crate::scenario::{Scenario, Statistic, TargetCheck};

/// Draws are worth a word from this share up.
const MANY_DRAWS: f64 = 0.05;

/// A member nearly always dies if it survives less often than this, even in a fight that the party wins.
const SELDOM: f64 = 0.1;

struct Troubles<'a> {
    scenario: &'a Scenario,
    briefs: &'a [Brief],
    checks: &'a [CheckResult],
}

pub(super) fn troubles(scenario: &Scenario, briefs: &[Brief], checks: &[CheckResult]) -> Vec<Note> {
    let run = Troubles { scenario, briefs, checks };
    let notes = [run.deadliest_stage(), run.doomed_members(), run.stalled(), run.drawn()];
    notes.into_iter().chain(run.lopsided()).flatten().collect()
}

fn share(share: f64) -> String {
    DisplayUnit::Share.figure(share)
}

impl Troubles<'_> {
    /// Finds the matchups in which a target has the last word on a metric. One on the matchup itself either wants its
    /// value or reports it as a miss. One on a group wants any value within its band.
    fn settled(&self, metric: &str, value: impl Fn(&Brief) -> Option<f64>) -> HashSet<usize> {
        let is_about =
            |it: &&TargetCheck| it.metric.name == metric && it.statistic == Statistic::Value;
        let mut settled = HashSet::new();
        for check in self.checks.iter().map(|result| &result.check).filter(is_about) {
            let is_within = |at: usize| check.band.excess(value(&self.briefs[at])) <= 0.0;
            settled.extend(
                check.matchups().filter(|&at| check.only_matchup().is_some() || is_within(at)),
            );
        }
        settled
    }

    /// Lists the matchups that have some trouble, the worst first.
    fn worst(
        &self,
        settled: &HashSet<usize>,
        badness: impl Fn(&Brief) -> Option<f64>,
    ) -> Vec<usize> {
        let all = self.briefs.iter().enumerate().filter(|(at, _)| !settled.contains(at));
        let mut found = Vec::from_iter(all.filter_map(|(at, brief)| Some((at, badness(brief)?))));
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        found.into_iter().map(|(at, _)| at).collect()
    }

    fn listing(&self, note: Note, found: &[usize], text: impl Fn(&Brief) -> String) -> Note {
        let example = |&at: &usize| Example::of_matchup(self.scenario, at, text(&self.briefs[at]));
        note.with_examples(found.iter().map(example), found.len())
    }

    /// Words `3 matchups of “one down” are trivial`.
    fn counting(
        &self,
        found: &[usize],
        adjective: &str,
        meaning: String,
        text: impl Fn(&Brief) -> String,
    ) -> Option<Note> {
        let name_of = |at: usize| self.scenario.matchups()[at].name.as_deref();
        let name = name_of(*found.first()?)
            .filter(|&name| found.iter().all(|&at| name_of(at) == Some(name)));
        let place = name.map(|name| format!(" of {}", quoted(name))).unwrap_or_default();
        let [one, several] = [format!("matchup{place} is"), format!("matchups{place} are")];
        let claim = format!("{} {adjective}", count_with_verb(found.len() as u64, &one, &several));
        Some(self.listing(Note::new(Tone::Doubtful, claim, meaning), found, text))
    }

    fn stalled(&self) -> Option<Note> {
        let settled = self.settled("timeout_rate", |it| Some(it.stall_rate));
        let found =
            self.worst(&settled, |it| Some(it.stall_rate).filter(|&rate| rate >= NEGLIGIBLE));
        let rounds = counted(self.scenario.settings().max_rounds.into(), "round");
        let meaning = format!(
            "At least {} of fights are still going after {rounds}.",
            DisplayUnit::Share.exact(NEGLIGIBLE)
        );
        self.counting(&found, "stalled", meaning, |it| {
            let cause = if it.had_no_damage { "; neither side ever hurts the other" } else { "" };
            format!("{} time out{cause}", share(it.stall_rate))
        })
    }

    fn drawn(&self) -> Option<Note> {
        let settled = self.settled("draw_rate", |it| Some(it.draw_rate));
        let found =
            self.worst(&settled, |it| Some(it.draw_rate).filter(|&rate| rate >= MANY_DRAWS));
        let meaning = format!(
            "Neither side wins at least {} of fights.",
            DisplayUnit::Share.exact(MANY_DRAWS)
        );
        self.counting(&found, "often drawn", meaning, |it| format!("{} drawn", share(it.draw_rate)))
    }

    fn lopsided(&self) -> [Option<Note>; 2] {
        let mut settled = self.settled("win_rate", |it| Some(it.win_rate.estimate));
        settled.extend(
            self.settled("loss_rate", |it| Some(1.0 - it.win_rate.estimate - it.draw_rate)),
        );
        // A matchup with a `max_rounds` of its own, such as one against a training dummy, need not be won.
        let matchups = self.scenario.matchups().iter().enumerate();
        settled.extend(matchups.filter(|(_, it)| it.sets_max_rounds()).map(|(at, _)| at));
        let rate = |it: &Brief| {
            let is_decided = it.stall_rate < NEGLIGIBLE && it.draw_rate < 0.5 && !it.survives_death;
            Some(it.win_rate.estimate).filter(|_| is_decided)
        };
        let hopeless =
            self.worst(&settled, |it| Some(-rate(it).filter(|&rate| rate < NEGLIGIBLE)?));
        let trivial = self.worst(&settled, |it| rate(it).filter(|&rate| rate > 1.0 - NEGLIGIBLE));
        let kinds = [
            (hopeless, "hopeless", "under", NEGLIGIBLE),
            (trivial, "trivial", "over", 1.0 - NEGLIGIBLE),
        ];
        kinds.map(|(found, adjective, side, bound)| {
            let bound = DisplayUnit::Share.exact(bound);
            let meaning =
                format!("The hero wins {side} {bound} of fights, and no target asks for that.");
            self.counting(&found, adjective, meaning, |it| format!("{} won", win_rate(it.win_rate)))
        })
    }

    fn doomed_members(&self) -> Option<Note> {
        let survival = |it: &Brief| it.frailest.as_ref().map_or(1.0, |(_, rate)| *rate);
        // Only an upper bound on the survivors asks for a death.
        let bounds_survivors = |it: &&CheckResult| {
            it.check.metric.name == "hero_survivors_mean" && it.check.band.max.is_some()
        };
        let targeted = self.settled("hero_survivors_mean", |it| it.survivors);
        let bounded =
            self.checks.iter().filter(bounds_survivors).flat_map(|it| it.check.matchups());
        let settled = bounded.filter(|at| targeted.contains(at)).collect();
        let found = self.worst(&settled, |it| {
            let wins = it.win_rate.estimate;
            (wins >= SELDOM && survival(it) < SELDOM * wins).then(|| -survival(it) / wins)
        });
        let name =
            |it: &Brief| it.frailest.as_ref().map(|(name, _)| name.clone()).unwrap_or_default();
        let first = name(&self.briefs[*found.first()?]);
        let is_always_the_same = found.iter().all(|&at| name(&self.briefs[at]) == first);
        let who = if is_always_the_same { &first } else { "One hero" };
        let claim =
            format!("{who} nearly always dies in {}", counted(found.len() as u64, "matchup"));
        let note =
            Note::new(Tone::Doubtful, claim, "The party can win, but seldom with everyone.".into());
        Some(self.listing(note, &found, |it| {
            let (survives, wins) = (share(survival(it)), win_rate(it.win_rate));
            format!("{} survives {survives}, and the party wins {wins}", name(it))
        }))
    }

    fn deadliest_stage(&self) -> Option<Note> {
        let found = self.worst(&HashSet::new(), |it| {
            let failures = Some(1.0 - it.win_rate.estimate).filter(|&rate| rate >= NEGLIGIBLE)?;
            Some(it.deadliest.as_ref()?.1 * failures)
        });
        let toll = |it: &Brief| {
            let part = it.deadliest.as_ref().map_or(0.0, |(_, part)| *part);
            let whole = if it.survives_death { "the deaths" } else { "the failed attempts" };
            format!("accounts for {} of {whole}", share(part))
        };
        let first = &self.briefs[*found.first()?];
        let title = versus(self.scenario, &self.scenario.matchups()[found[0]]);
        let verb = if first.survives_death { "kills most often" } else { "ends most attempts" };
        let claim = format!("{} {verb}", capitalised(&first.deadliest.as_ref()?.0));
        let evidence = format!("In {title}, it {}.", toll(first));
        let toll =
            |it: &Brief| format!("{} {}", it.deadliest.clone().unwrap_or_default().0, toll(it));
        Some(self.listing(Note::new(Tone::Plain, claim, evidence), &found, toll))
    }
}
