//! Who is strongest, and who earns most. Only like is compared with like: within the matchups of one name, and against
//! the same opponents wherever there are any.

use indexmap::{IndexMap, IndexSet};

use super::brief::Brief;
use crate::commands::run::TierList;
use crate::engine::Side;
use crate::metrics::{Interval, Metric};
use crate::report::page::{MOST_NAMED, Tone, capitalised, shown};
use crate::report::run::labels::{cycle_text, versus, win_rate};
use crate::report::run::page::note::{Example, Note, quoted};
use crate::report::text::counted;
use crate::report::unit::{DisplayUnit, metric_words};
use crate::scenario::{Aggregate, MatchupSide, Scenario, Tag, side_key};

/// A metric without an interval must differ by this share of its value to be worth a word.
const LEAST_GAP: f64 = 0.02;

/// The entrants of one side, each alone or in groups by a tag.
struct Rivals {
    /// It is `hero`, `foe`, or the tag.
    noun: String,
    labels: IndexSet<String>,
    /// Each matchup has the position of its side's label, and a number for that side itself.
    of_matchup: Vec<(usize, usize)>,
}

/// The two ends of a ranking within one name.
struct Ends<'a> {
    name: Option<&'a str>,
    highest: (&'a str, Interval),
    lowest: (&'a str, Interval),
    /// If only some opponents meet every rival, this counts them.
    shared: Option<usize>,
}

pub(super) fn rankings(
    scenario: &Scenario,
    briefs: &[Brief],
    special: &[(usize, Metric)],
    tiers: &[TierList],
) -> Vec<Note> {
    let mut by_name: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (at, matchup) in scenario.matchups().iter().enumerate() {
        by_name.entry(matchup.name.as_deref()).or_default().push(at);
    }
    let rivals = Side::BOTH.map(|side| Rivals::new(scenario, side));
    let rank =
        |side: usize, with_round_robins: bool, value: &dyn Fn(&Brief) -> Option<Interval>| {
            let has_tiers = |name| tiers.iter().any(|list| list.name.as_deref() == name);
            let names = by_name.iter().filter(|(name, _)| with_round_robins || !has_tiers(**name));
            let ends = names.filter_map(|(&name, matchups)| {
                let values = matchups.iter().filter_map(|&at| Some((at, value(&briefs[at])?)));
                rivals[side].ends(name.filter(|_| by_name.len() > 1), values, &rivals[1 - side])
            });
            Vec::from_iter(ends)
        };

    let mut notes = Vec::from_iter(tiers.iter().take(MOST_NAMED).map(round_robin));
    if let [only] = briefs {
        let title = versus(scenario, &scenario.matchups()[0]);
        let claim = format!("{title}: the hero wins {} of {}s", win_rate(only.win_rate), only.noun);
        notes.push(Note::new(Tone::Plain, claim, String::new()));
    }
    let [heroes, foes] = [0, 1].map(|side| rank(side, false, &|it| Some(it.win_rate)));
    let [hero, foe] = rivals.each_ref().map(|it| &it.noun);
    notes.extend(note(&heroes, DisplayUnit::Share, hero, |[best, worst], [high, low]| {
        let claim = format!("the strongest {hero} is {best}, and the weakest is {worst}");
        [claim, format!("{best} wins {high} of the time, and {worst} {low}")]
    }));
    notes.extend(note(&foes, DisplayUnit::Share, foe, |[easiest, hardest], [high, low]| {
        let claim = format!("the hardest {foe} is {hardest}, and the easiest is {easiest}");
        [
            claim,
            format!("Heroes win {low} of the time against {hardest}, and {high} against {easiest}"),
        ]
    }));
    for (index, (_, metric)) in special.iter().enumerate() {
        let value = |it: &Brief| {
            let (estimate, margin) =
                it.special[index].map(|it| (it, it.abs() * LEAST_GAP / 2.0))?;
            Some(Interval { low: estimate - margin, estimate, high: estimate + margin })
        };
        let words = metric_words(&metric.name).0;
        notes.extend([(0, "for"), (1, "against")].into_iter().find_map(|(side, to)| {
            let clear = Vec::from_iter(rank(side, true, &value).into_iter().filter(Ends::is_clear));
            note(&clear, DisplayUnit::of(metric), "", |[most, least], [high, low]| {
                let claim = format!("{words} is highest {to} {most}, and lowest {to} {least}");
                [claim, format!("On average it is {high} {to} {most}, and {low} {to} {least}")]
            })
        }));
    }
    notes
}

/// Tells of the first name in which the rivals clearly differ, and lists the other such names. `word` takes the labels
/// and the figures, the highest first, and gives a claim and its evidence.
fn note(
    all: &[Ends<'_>],
    unit: DisplayUnit,
    noun: &str,
    word: impl Fn([&str; 2], [String; 2]) -> [String; 2],
) -> Option<Note> {
    let figures = |it: &Ends<'_>| [it.highest.1, it.lowest.1].map(|end| unit.figure(end.estimate));
    let clear = Vec::from_iter(all.iter().filter(|ends| ends.is_clear()));
    let Some((first, others)) = clear.split_first() else {
        let evidence = "Their win rates differ by no more than noise.".into();
        return all
            .first()
            .map(|_| Note::new(Tone::Plain, format!("No {noun} stands out"), evidence));
    };
    let [claim, evidence] = word([first.highest.0, first.lowest.0], figures(first));
    let claim =
        first.name.map_or(capitalised(&claim), |name| format!("In {}, {claim}", quoted(name)));
    let basis = match first.shared {
        None => String::new(),
        Some(0) => " Each has its own opponents.".into(),
        Some(count) => format!(
            " This counts only the {} that they all meet.",
            counted(count as u64, "opponent")
        ),
    };
    let example = |it: &&Ends<'_>| {
        let [high, low] = figures(it);
        let subject = format!("In {}", it.name.map_or("the other matchups".into(), quoted));
        Example::new(subject, format!("{} {high}, {} {low}", it.highest.0, it.lowest.0))
    };
    let note = Note::new(Tone::Plain, claim, format!("{evidence}.{basis}"));
    Some(note.with_examples(others.iter().map(example), others.len()))
}

fn round_robin(list: &TierList) -> Note {
    let (rated, name) = (&list.ratings.units, |unit: usize| shown(&list.units[unit]));
    let (first, last) = (&rated[0], &rated[rated.len() - 1]);
    let contest = list.name.as_deref().map_or("the round robin".into(), quoted);
    let claim = match rated.iter().filter(|it| it.tier == 1).count() {
        1 => format!("{} leads {contest}, and {} comes last", name(first.unit), name(last.unit)),
        all if all == rated.len() => format!("Nobody stands out in {contest}"),
        leaders => format!(
            "{leaders} units share the lead in {contest}, and {} comes last",
            name(last.unit)
        ),
    };
    let [high, low] = [first, last].map(|it| DisplayUnit::Share.figure(it.score));
    let cycle = |cycle: &Vec<usize>| Example::new("A cycle".into(), cycle_text(cycle, name));
    let cycles = &list.ratings.cycles;
    Note::new(Tone::Plain, claim, format!("Their scores run from {high} down to {low}."))
        .with_examples(cycles.iter().map(cycle), cycles.len())
}

impl Ends<'_> {
    fn is_clear(&self) -> bool {
        self.highest.1.low > self.lowest.1.high
    }
}

impl Rivals {
    /// Groups by the `build` tag, or else by the first tag that is text, if several entrants share a value of it.
    fn new(scenario: &Scenario, side: Side) -> Self {
        let (entrants, mut sides) = (scenario.entrants(), IndexSet::<&MatchupSide>::new());
        let numbers = scenario.matchups().iter().map(|it| sides.insert_full(it.side(side)).0);
        let numbers = Vec::from_iter(numbers);
        let by_tag = |tag: &str| {
            let text = |named: &&MatchupSide| match (&named[..], entrants.tags(named[0]).get(tag)) {
                ([_], Some(Tag::Text(text))) => Some(text.clone()),
                _ => None,
            };
            let texts = sides.iter().map(text).collect::<Option<Vec<_>>>()?;
            let joins_some = (2..texts.len()).contains(&IndexSet::<_>::from_iter(&texts).len());
            joins_some.then(|| (shown(tag), texts))
        };
        let tags = entrants.tags(sides[0][0]).keys().map(String::as_str);
        let (noun, texts) =
            ["build"].into_iter().chain(tags).find_map(by_tag).unwrap_or_else(|| {
                (side_key(side).into(), sides.iter().map(|it| scenario.side_name(it)).collect())
            });
        let mut labels = IndexSet::new();
        let label_of = Vec::from_iter(texts.iter().map(|text| labels.insert_full(shown(text)).0));
        Self {
            noun,
            labels,
            of_matchup: numbers.into_iter().map(|it| (label_of[it], it)).collect(),
        }
    }

    /// Ranks by the mean over opponents, given the values of some matchups. Gives `None` for fewer than two rivals.
    fn ends<'a>(
        &'a self,
        name: Option<&'a str>,
        values: impl Iterator<Item = (usize, Interval)>,
        opponents: &Self,
    ) -> Option<Ends<'a>> {
        let mut rivals: IndexMap<usize, IndexMap<usize, Vec<Interval>>> = IndexMap::new();
        for (at, value) in values {
            let met = rivals.entry(self.of_matchup[at].0).or_default();
            met.entry(opponents.of_matchup[at].1).or_default().push(value);
        }
        let mut shared =
            IndexSet::<_>::from_iter(rivals.first().filter(|_| rivals.len() > 1)?.1.keys());
        shared.retain(|opponent| rivals.values().all(|met| met.contains_key(*opponent)));
        let means = rivals.iter().map(|(&rival, met)| {
            let counted = met.iter().filter(|(it, _)| shared.is_empty() || shared.contains(it));
            let means = Vec::from_iter(counted.map(|(_, values)| Aggregate::Mean.interval(values)));
            (self.labels[rival].as_str(), Aggregate::Mean.interval(&means))
        });
        let mut means = Vec::from_iter(means);
        means.sort_by(|a, b| b.1.estimate.total_cmp(&a.1.estimate));
        let shared =
            Some(shared.len()).filter(|&count| rivals.values().any(|met| met.len() > count));
        Some(Ends { name, highest: means[0], lowest: means[means.len() - 1], shared })
    }
}
