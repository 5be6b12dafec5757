//! Entries of `[tune]` resolved to dials: the numbers that a search turns, and the values that each sets.

use std::collections::HashMap;

use super::{Grain, Rule, Span};
use crate::rules::{Number, Unit};
use crate::scenario::error::Result;
use crate::scenario::tree::Node;
use crate::scenario::validate::{self, Trail};
use crate::scenario::wording::{number, quoted};
use crate::scenario::{Knob, Owner, Scenario, ValuePath, decimal};

const FACTOR: Number = Number::real(0.0, 1e9).unit(Unit::Share);
const LARGEST: f64 = 1e15;

/// What a dial's number is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Value,
    Scale,
    Offset,
}

#[derive(Clone, Debug)]
pub(crate) struct Dial {
    /// The path of its value, or for a shared dial the path as written.
    pub name: String,
    pub motion: Motion,
    /// The number at which it changes nothing. Shared values that differ have none, and use their mean.
    pub origin: f64,
    pub span: Span,
    links: Vec<Link>,
}

/// One value that a dial sets.
#[derive(Clone, Debug)]
struct Link {
    knob: Knob,
    /// Whether it becomes the dial's number, or moves in proportion to it or by as much.
    motion: Motion,
    span: Span,
}

/// A value that an entry matches, then those that its `with` names.
type Team = Vec<Knob>;

impl Dial {
    pub fn knobs(&self) -> impl Iterator<Item = &Knob> {
        self.links.iter().map(|link| &link.knob)
    }

    /// The values that it sets when turned to this number.
    pub fn values(&self, at: f64) -> impl Iterator<Item = (&Knob, f64)> {
        self.links.iter().map(move |link| (&link.knob, self.follow(link, at)))
    }

    fn follow(&self, Link { knob, motion, span }: &Link, at: f64) -> f64 {
        let value = match motion {
            Motion::Value => return at,
            _ if at == self.origin => return knob.value,
            Motion::Offset => {
                let sum = decimal::sum(knob.value, decimal::sum(at, -self.origin));
                if span.whole { sum.round() } else { sum }
            }
            // A product is as round as the number that made it.
            Motion::Scale => {
                let digits = Span { step: None, ..self.span };
                let fits =
                    |&grain: &Grain| grain >= Grain::ThreeDigits && digits.round(at, grain) == at;
                let grain = Grain::ALL.into_iter().find(fits).unwrap_or(Grain::Finest);
                span.round(knob.value * at / self.origin, grain)
            }
        };
        value.clamp(span.min, span.max)
    }
}

impl Scenario {
    /// The dials of `[tune]` and then of these `--vary` flags. A value that two entries match
    /// belongs to the later one.
    pub(crate) fn dials(&self, flags: &[String]) -> Result<Vec<Dial>> {
        let flags = flags.iter().map(|flag| Rule::of_flag(flag)).collect::<Result<Vec<_>>>()?;
        let rules: Vec<&Rule> = self.tuning.rules.iter().chain(&flags).collect();
        let teams = rules.iter().map(|rule| self.teams(rule)).collect::<Result<Vec<_>>>()?;
        let mut last_rule = HashMap::new();
        for (index, teams) in teams.iter().enumerate() {
            last_rule.extend(teams.iter().map(|team| (team[0].path.clone(), index)));
        }
        let (mut dials, mut taken) = (Vec::new(), HashMap::new());
        for (index, (rule, mut teams)) in rules.into_iter().zip(teams).enumerate() {
            teams.retain(|team| last_rule[&team[0].path] == index);
            for knob in teams.iter().flatten() {
                if let Some(other) = taken.insert(knob.path.clone(), &rule.place) {
                    let error =
                        rule.place.error(format!("{} would be set twice", quoted(&knob.path)));
                    return Err(error
                        .also(other, "it also moves with this")
                        .help("a value that `with` names cannot have bounds of its own"));
                }
            }
            if !rule.is_shared {
                dials.extend(
                    teams
                        .into_iter()
                        .map(|team| rule.own_dial(team))
                        .collect::<Result<Vec<_>>>()?,
                );
            } else if !teams.is_empty() {
                dials.push(rule.shared_dial(teams)?);
            }
        }
        Ok(dials)
    }

    fn teams(&self, rule: &Rule) -> Result<Vec<Team>> {
        let mut knobs = self.knobs(&rule.path)?;
        let error =
            |problem: &str| rule.path.place.error(format!("{} {problem}", quoted(&rule.path.text)));
        if knobs[0].owner == Owner::Settings {
            return Err(error("is a setting of the run, not a value of the game"));
        }
        if rule.motion == Motion::Scale {
            knobs.retain(|knob| knob.value != 0.0);
            if knobs.is_empty() {
                return Err(error("is 0, which no scale can change")
                    .help("use `offset`, or `min` and `max`"));
            }
        }
        let team = |lead: Knob| {
            let (owner, mut team) = (self.owner_path(lead.owner), vec![lead]);
            for field in &rule.with {
                let path = format!("{owner}.{}", field.text("with")?);
                team.extend(self.knobs(&ValuePath::whole(&path, &field.place)?)?);
            }
            Ok(team)
        };
        knobs.into_iter().map(team).collect()
    }
}

impl Rule {
    /// The dial is the value itself, however its bounds were given, so that it comes out round.
    fn own_dial(&self, team: Team) -> Result<Dial> {
        let lead = &team[0];
        let [low, high] = self.ends_for(lead)?;
        let (ends, roundest) = match self.motion {
            Motion::Value => ([low, high], None),
            Motion::Offset => ([low, high].map(|end| decimal::sum(lead.value, end)), None),
            Motion::Scale => (scaled(lead.value, [low, high]), Some(Grain::ThreeDigits)),
        };
        let (min, max) = (ends[0].max(lead.bounds.min), ends[1].min(lead.bounds.max));
        let span = Span { min, max, step: self.step_for(lead.bounds)?, ..field_span(lead) };
        let mut span = self.tidied(span, roundest, lead.value, &lead.path)?;
        // Rounding the bounds must not shut out the designer's own value.
        if (min..=max).contains(&lead.value) {
            (span.min, span.max) = (span.min.min(lead.value), span.max.max(lead.value));
        }
        let (name, origin) = (lead.path.clone(), lead.value);
        Ok(Dial {
            name,
            motion: Motion::Value,
            origin,
            span,
            links: self.led_by_value(team, origin)?,
        })
    }

    fn shared_dial(&self, teams: Vec<Team>) -> Result<Dial> {
        let (name, motion) = (self.path.text.clone(), self.motion);
        let leads = || teams.iter().map(|team| &team[0]);
        leads().try_for_each(|lead| self.ends_for(lead).map(drop))?;
        let (first, count) = (&teams[0][0], teams.len() as f64);
        let [min, max] = self.ends_for(first)?;
        let whole = motion != Motion::Scale && leads().any(|lead| lead.bounds.whole);
        let numbers =
            if motion == Motion::Scale { FACTOR } else { Number { whole, ..first.bounds } };
        let span = Span { min, max, whole, step: self.step_for(numbers)?, small: 1.0 };
        let origin = match motion {
            Motion::Scale => 1.0,
            Motion::Offset => 0.0,
            Motion::Value if leads().all(|lead| lead.value == first.value) => first.value,
            Motion::Value => {
                span.round(leads().map(|lead| lead.value).sum::<f64>() / count, Grain::ThreeDigits)
            }
        };
        let mut span = self.tidied(span, None, origin, &name)?;
        let size = leads().map(|lead| lead.value.abs()).sum::<f64>() / count;
        if motion == Motion::Offset && size > 0.0 {
            span.small = size;
        }
        let link = |knob: Knob| {
            let field = field_span(&knob);
            let [min, max] = scaled(knob.value, [min, max]);
            let within = Span { min: min.max(field.min), max: max.min(field.max), ..field };
            let within = within.inwards(Grain::ThreeDigits).filter(|_| motion == Motion::Scale);
            Link { knob, motion, span: within.unwrap_or(field) }
        };
        let mut links = Vec::new();
        for team in teams {
            match motion {
                Motion::Value => links.extend(self.led_by_value(team, origin)?),
                _ => links.extend(team.into_iter().map(link)),
            }
        }
        Ok(Dial { name, motion, origin, span, links })
    }

    /// The first value becomes the dial's number. The others keep their distance from it under an
    /// `offset`, and else their proportion to it.
    fn led_by_value(&self, team: Team, origin: f64) -> Result<Vec<Link>> {
        let follower = if self.motion == Motion::Offset { Motion::Offset } else { Motion::Scale };
        if team.len() > 1 && follower == Motion::Scale && origin == 0.0 {
            let problem =
                format!("{} is 0, so nothing can keep in proportion to it", quoted(&team[0].path));
            return Err(self
                .place
                .error(problem)
                .help("with `offset`, they move by the same amount"));
        }
        let motions = std::iter::once(Motion::Value).chain(std::iter::repeat(follower));
        let link = |(knob, motion)| Link { span: field_span(&knob), knob, motion };
        Ok(team.into_iter().zip(motions).map(link).collect())
    }

    /// The two numbers as written, in the unit of this value.
    fn ends_for(&self, knob: &Knob) -> Result<[f64; 2]> {
        let (names, numbers) = match self.motion {
            Motion::Value => (["min", "max"], Number { whole: false, ..knob.bounds }),
            Motion::Scale => (["scale"; 2], FACTOR),
            Motion::Offset => {
                (["offset"; 2], Number::real(-LARGEST, LARGEST).unit(knob.bounds.unit))
            }
        };
        let read = |end: usize| validate::number(&self.ends[end], &numbers, Trail::Top(names[end]));
        let (low, high) = (read(0)?, read(1)?);
        if low < high {
            return Ok([low, high]);
        }
        let (path, from, to) = (quoted(&self.path.text), number(low), number(high));
        let error = self.place.error(format!("the range of {path}, from {from} to {to}, is empty"));
        Err(error.help(if low == high {
            "widen it, or set the value itself"
        } else {
            "put the lesser bound first"
        }))
    }

    fn step_for(&self, numbers: Number) -> Result<Option<f64>> {
        let read = |node: &Node| {
            if validate::in_unit(node, numbers.unit).is_some_and(|step| step <= 0.0) {
                return Err(node
                    .place
                    .error(format!("a step of {} goes nowhere", node.summary()))
                    .expected("a number above 0"));
            }
            let min = if numbers.whole { 1.0 } else { 1e-9 };
            validate::number(node, &Number { min, max: LARGEST, ..numbers }, Trail::Top("step"))
        };
        self.step.as_ref().map(read).transpose()
    }

    /// The span with bounds that are values it can take, and its idea of small.
    fn tidied(&self, span: Span, roundest: Option<Grain>, origin: f64, name: &str) -> Result<Span> {
        let small = match () {
            () if span.min > 0.0 => span.min / 1000.0,
            () if origin != 0.0 => origin.abs() / 4.0,
            () => (span.max - span.min) / 10.0,
        };
        let span = Span { small: small.max(1e-12), ..span };
        let tidied = match roundest {
            Some(grain) => span.inwards(grain),
            None if span.step.is_some() => span.inwards(Grain::Finest),
            None if span.whole => {
                Some(Span { min: span.min.ceil(), max: span.max.floor(), ..span })
            }
            None => Some(span),
        };
        tidied.filter(|span| span.min <= span.max).ok_or_else(|| {
            let kind = match span.step {
                _ if span.min > span.max => "value that its field allows".into(),
                Some(step) => format!("multiple of {}", number(step)),
                None => "whole number".into(),
            };
            let error = self
                .place
                .error(format!("the range of {} is empty: it holds no {kind}", quoted(name)));
            error.help("widen it")
        })
    }
}

fn field_span(knob: &Knob) -> Span {
    let Number { min, max, whole, .. } = knob.bounds;
    Span { min, max, whole, step: None, small: (knob.value.abs() / 1000.0).max(1e-12) }
}

/// The lesser and the greater product, which swap for a negative value.
fn scaled(value: f64, factors: [f64; 2]) -> [f64; 2] {
    let [first, second] = factors.map(|factor| decimal::product(value, factor));
    [first.min(second), first.max(second)]
}
