//! Entries of `[tune]` resolved to variables: the numbers that a search varies, and the values that each sets.

use super::domain::{Domain, Roundness};
use super::entry::{LinkedValues, TuneEntry, VariableKind};
use crate::engine::contract::{Number, Unit};
use crate::scenario::edit::Parameter;
use crate::scenario::model::{decimal, numbers};
use crate::scenario::source::wording::number;
use crate::scenario::source::{KeyPath, Node, Result, quoted};

const FACTOR: Number = Number::real(0.0, 1e9).unit(Unit::Share);
const LARGEST: f64 = 1e15;

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct SearchVariable {
    /// This is the path of its value, or for a shared variable the path as written.
    pub name: String,
    pub kind: VariableKind,
    /// At this number it changes nothing. Shared values that differ have none, and use their mean.
    pub origin: f64,
    pub domain: Domain,
    #[serde(skip)]
    assignments: Vec<Assignment>,
}

/// One value that a variable sets.
#[derive(Clone, Debug)]
struct Assignment {
    parameter: Parameter,
    /// The value becomes the variable's number, moves in proportion to it, or moves by as much.
    kind: VariableKind,
    domain: Domain,
}

impl SearchVariable {
    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.assignments.iter().map(|assignment| &assignment.parameter)
    }

    /// Lists the values that it sets at this number.
    pub fn values(&self, at: f64) -> impl Iterator<Item = (&Parameter, f64)> {
        self.assignments.iter().map(move |it| (&it.parameter, self.follow(it, at)))
    }

    fn follow(&self, Assignment { parameter, kind, domain }: &Assignment, at: f64) -> f64 {
        let value = match kind {
            VariableKind::Value => return at,
            _ if at == self.origin => return parameter.value,
            VariableKind::Offset => {
                let sum = decimal::sum(parameter.value, decimal::sum(at, -self.origin));
                if domain.whole { sum.round() } else { sum }
            }
            // A product is as round as the number that made it.
            VariableKind::Scale => {
                let digits = Domain { step: None, ..self.domain };
                let fits = |&roundness: &Roundness| {
                    roundness >= Roundness::ThreeDigits && digits.round(at, roundness) == at
                };
                let roundness = Roundness::ALL.into_iter().find(fits).unwrap_or(Roundness::Finest);
                domain.round(parameter.value * at / self.origin, roundness)
            }
        };
        value.clamp(domain.min, domain.max)
    }
}

impl TuneEntry {
    /// The variable is the value itself, however its bounds were given, so that it comes out round.
    pub fn own_variable(&self, linked: LinkedValues) -> Result<SearchVariable> {
        let lead = &linked[0];
        let [low, high] = self.ends_for(lead)?;
        let (ends, roundest) = match self.kind {
            VariableKind::Value => ([low, high], None),
            VariableKind::Offset => ([low, high].map(|end| decimal::sum(lead.value, end)), None),
            VariableKind::Scale => (scaled(lead.value, [low, high]), Some(Roundness::ThreeDigits)),
        };
        let (min, max) = (ends[0].max(lead.bounds.min), ends[1].min(lead.bounds.max));
        let domain = Domain { min, max, step: self.step_for(lead.bounds)?, ..field_domain(lead) };
        let mut domain = self.tidied(domain, roundest, lead.value, &lead.path)?;
        // Rounding the bounds must not shut out the designer's own value.
        if (min..=max).contains(&lead.value) {
            (domain.min, domain.max) = (domain.min.min(lead.value), domain.max.max(lead.value));
        }
        let (name, origin) = (lead.path.clone(), lead.value);
        let assignments = self.led_by_value(linked, origin)?;
        Ok(SearchVariable { name, kind: VariableKind::Value, origin, domain, assignments })
    }

    pub fn shared_variable(&self, matches: Vec<LinkedValues>) -> Result<SearchVariable> {
        let (name, kind) = (self.path.text.clone(), self.kind);
        let leads = || matches.iter().map(|linked| &linked[0]);
        leads().try_for_each(|lead| self.ends_for(lead).map(drop))?;
        let (first, count) = (&matches[0][0], matches.len() as f64);
        let [min, max] = self.ends_for(first)?;
        let whole = kind != VariableKind::Scale && leads().any(|lead| lead.bounds.whole);
        let allowed =
            if kind == VariableKind::Scale { FACTOR } else { Number { whole, ..first.bounds } };
        let domain = Domain { min, max, whole, step: self.step_for(allowed)?, small: 1.0 };
        let origin = match kind {
            VariableKind::Scale => 1.0,
            VariableKind::Offset => 0.0,
            VariableKind::Value if leads().all(|lead| lead.value == first.value) => first.value,
            VariableKind::Value => domain
                .round(leads().map(|lead| lead.value).sum::<f64>() / count, Roundness::ThreeDigits),
        };
        let mut domain = self.tidied(domain, None, origin, &name)?;
        let size = leads().map(|lead| lead.value.abs()).sum::<f64>() / count;
        if kind == VariableKind::Offset && size > 0.0 {
            domain.small = size;
        }
        let assignment = |parameter: Parameter| {
            let field = field_domain(&parameter);
            let [min, max] = scaled(parameter.value, [min, max]);
            let within = Domain { min: min.max(field.min), max: max.min(field.max), ..field };
            let within =
                within.inwards(Roundness::ThreeDigits).filter(|_| kind == VariableKind::Scale);
            Assignment { parameter, kind, domain: within.unwrap_or(field) }
        };
        let mut assignments = Vec::new();
        for linked in matches {
            match kind {
                VariableKind::Value => assignments.extend(self.led_by_value(linked, origin)?),
                _ => assignments.extend(linked.into_iter().map(assignment)),
            }
        }
        Ok(SearchVariable { name, kind, origin, domain, assignments })
    }

    /// The first value becomes the variable's number. The others keep their distance from it under an
    /// `offset`, and else their proportion to it.
    fn led_by_value(&self, linked: LinkedValues, origin: f64) -> Result<Vec<Assignment>> {
        let follower = match self.kind {
            VariableKind::Offset => VariableKind::Offset,
            _ => VariableKind::Scale,
        };
        if linked.len() > 1 && follower == VariableKind::Scale && origin == 0.0 {
            let lead = quoted(&linked[0].path);
            let error =
                self.span.error(format!("{lead} is 0, so nothing can keep in proportion to it"));
            return Err(error.help("with `offset`, they move by the same amount"));
        }
        let kinds = std::iter::once(VariableKind::Value).chain(std::iter::repeat(follower));
        let assignment =
            |(parameter, kind)| Assignment { domain: field_domain(&parameter), parameter, kind };
        Ok(linked.into_iter().zip(kinds).map(assignment).collect())
    }

    /// Reads the entry's two bounds in the unit of this value.
    fn ends_for(&self, parameter: &Parameter) -> Result<[f64; 2]> {
        let (names, allowed) = match self.kind {
            VariableKind::Value => (["min", "max"], Number { whole: false, ..parameter.bounds }),
            VariableKind::Scale => (["scale"; 2], FACTOR),
            VariableKind::Offset => {
                (["offset"; 2], Number::real(-LARGEST, LARGEST).unit(parameter.bounds.unit))
            }
        };
        let read = |end: usize| numbers::read(&self.ends[end], &allowed, KeyPath::Top(names[end]));
        let (low, high) = (read(0)?, read(1)?);
        if low < high {
            return Ok([low, high]);
        }
        let (path, from, to) = (quoted(&self.path.text), number(low), number(high));
        let error = self.span.error(format!("the range of {path}, from {from} to {to}, is empty"));
        Err(error.help(if low == high {
            "widen it, or set the value itself"
        } else {
            "put the lesser bound first"
        }))
    }

    fn step_for(&self, allowed: Number) -> Result<Option<f64>> {
        let read = |node: &Node| {
            if numbers::in_unit(node, allowed.unit).is_some_and(|step| step <= 0.0) {
                let error = node.span.error(format!("a step of {} goes nowhere", node.summary()));
                return Err(error.expected("a number above 0"));
            }
            let min = if allowed.whole { 1.0 } else { 1e-9 };
            numbers::read(node, &Number { min, max: LARGEST, ..allowed }, KeyPath::Top("step"))
        };
        self.step.as_ref().map(read).transpose()
    }

    /// Moves the bounds inwards to values that the domain can take, and sets what counts as near zero.
    fn tidied(
        &self,
        domain: Domain,
        roundest: Option<Roundness>,
        origin: f64,
        name: &str,
    ) -> Result<Domain> {
        let small = match () {
            () if domain.min > 0.0 => domain.min / 1000.0,
            () if origin != 0.0 => origin.abs() / 4.0,
            () => (domain.max - domain.min) / 10.0,
        };
        let domain = Domain { small: small.max(1e-12), ..domain };
        let tidied = match roundest {
            Some(roundness) => domain.inwards(roundness),
            None if domain.step.is_some() => domain.inwards(Roundness::Finest),
            None if domain.whole => {
                Some(Domain { min: domain.min.ceil(), max: domain.max.floor(), ..domain })
            }
            None => Some(domain),
        };
        tidied.filter(|domain| domain.min <= domain.max).ok_or_else(|| {
            let kind = match domain.step {
                _ if domain.min > domain.max => "value that its field allows".into(),
                Some(step) => format!("multiple of {}", number(step)),
                None => "whole number".into(),
            };
            let problem = format!("the range of {} is empty: it holds no {kind}", quoted(name));
            self.span.error(problem).help("widen it")
        })
    }
}

fn field_domain(parameter: &Parameter) -> Domain {
    let Number { min, max, whole, .. } = parameter.bounds;
    Domain { min, max, whole, step: None, small: (parameter.value.abs() / 1000.0).max(1e-12) }
}

/// Gives the lesser product first, since a negative value swaps the two.
fn scaled(value: f64, factors: [f64; 2]) -> [f64; 2] {
    let [first, second] = factors.map(|factor| decimal::product(value, factor));
    [first.min(second), first.max(second)]
}
