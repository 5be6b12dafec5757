//! Arithmetic and dice, one number at a time. `None` is a fault of the rules.

use crate::engine::contract::rounding::{ceil, floor, less, round, trunc};
use crate::language::syntax::tree::{Primitive, RollKind};

pub fn flag(holds: bool) -> f64 {
    holds.into()
}

pub fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

pub fn apply(function: Primitive, parts: &[f64]) -> Option<f64> {
    let (a, b) = (parts[0], parts[parts.len().min(2) - 1]);
    Some(match function {
        Primitive::Add => a + b,
        Primitive::Subtract => a - b,
        Primitive::Multiply => a * b,
        Primitive::Divide => a / b,
        Primitive::Power if b == 2.0 => a * a,
        Primitive::Power if a < 0.0 && !less(a, 0.0) => libm::pow(0.0, b),
        Primitive::Power => libm::pow(a, b),
        Primitive::Mod => {
            let left = finite(a - finite(floor(finite(a / b)?) * b)?)?;
            if b < 0.0 { left.min(0.0) } else { left.max(0.0) }
        }
        Primitive::Min => parts.iter().copied().fold(a, f64::min),
        Primitive::Max => parts.iter().copied().fold(a, f64::max),
        Primitive::Clamp => a.max(b).min(parts[2]),
        Primitive::Abs => a.abs(),
        Primitive::Floor => floor(a),
        Primitive::Ceil => ceil(a),
        Primitive::Trunc => trunc(a),
        Primitive::Round => round(a),
        Primitive::Sqrt if less(a, 0.0) => return None,
        Primitive::Sqrt => a.max(0.0).sqrt(),
        Primitive::Exp => return apply(Primitive::Power, &[std::f64::consts::E, a]),
        Primitive::Ln => libm::log(a),
        Primitive::Log => finite(libm::log(a))? / finite(libm::log(b))?,
        Primitive::Less => flag(less(a, b)),
        Primitive::AtMost => flag(!less(b, a)),
        Primitive::Greater => flag(less(b, a)),
        Primitive::AtLeast => flag(!less(a, b)),
        Primitive::Equal => flag(!less(a, b) && !less(b, a)),
        Primitive::Unequal => flag(less(a, b) || less(b, a)),
        Primitive::Not => flag(a == 0.0),
    })
}

/// `unit` gives the roll of each die, between 0 and 1.
pub fn rolled(roll: RollKind, parts: &[f64], unit: impl Fn(usize) -> f64) -> Option<f64> {
    let (count, sides) = (floor(parts[0]), floor(parts.get(1).copied().unwrap_or(0.0)));
    let face = |die: usize| (unit(die) * sides).floor() + 1.0;
    let faces = || (0..count as usize).map(face);
    match roll {
        RollKind::Chance => Some(flag(unit(0) < parts[0])),
        RollKind::Uniform => {
            (!less(parts[1], parts[0])).then(|| parts[0] + unit(0) * (parts[1] - parts[0]))
        }
        RollKind::Random => {
            let (low, high) = (ceil(parts[0]), floor(parts[1]));
            (low <= high).then(|| low + (unit(0) * (high - low + 1.0)).floor())
        }
        RollKind::Dice => {
            let is_sound = count == 0.0 || (1.0..=100.0).contains(&count) && sides >= 1.0;
            is_sound.then(|| faces().sum::<f64>() + parts.get(2).unwrap_or(&0.0))
        }
        RollKind::KeepHighest | RollKind::KeepLowest => {
            let mut faces = Vec::from_iter(faces());
            faces.sort_by(f64::total_cmp);
            if roll == RollKind::KeepHighest {
                faces.reverse();
            }
            Some(faces[..parts[2] as usize].iter().sum())
        }
        RollKind::Exploding => {
            let mut sum = 0.0;
            for die in 0..count as usize {
                for shown in (0..=parts[2] as usize).map(|again| face(die + 1000 * again)) {
                    sum += shown;
                    if shown < sides {
                        break;
                    }
                }
            }
            Some(sum)
        }
        RollKind::Successes => {
            (0.0..=1000.0).contains(&count).then(|| successes(count, parts[1], unit(0)))
        }
    }
}

fn successes(count: f64, chance: f64, unit: f64) -> f64 {
    if chance <= 0.0 || chance >= 1.0 {
        return if chance <= 0.0 { 0.0 } else { count };
    }
    let ln_factorial = |n: f64| libm::lgamma(n + 1.0);
    let (mut found, mut up_to) = (0.0, 0.0);
    while found < count {
        let ways = ln_factorial(count) - ln_factorial(found) - ln_factorial(count - found);
        up_to +=
            libm::exp(ways + found * libm::log(chance) + (count - found) * libm::log1p(-chance));
        if up_to >= unit {
            break;
        }
        found += 1.0;
    }
    found
}
