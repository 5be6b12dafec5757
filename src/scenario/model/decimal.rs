//! Decimal arithmetic on doubles: 0.1 + 0.2 is exactly 0.3, and 50 × 1.15 is exactly 57.5.

pub(crate) fn sum(left: f64, right: f64) -> f64 {
    tidied(left + right, left.abs().max(right.abs()))
}

pub(crate) fn product(left: f64, right: f64) -> f64 {
    tidied(left * right, (left * right).abs())
}

/// Computes `from + steps × step`.
pub(crate) fn stepped(from: f64, steps: f64, step: f64) -> f64 {
    sum(from, product(steps, step))
}

/// Drops what lies beyond the fifteenth digit of `scale`, where a double holds only the error of
/// its base.
fn tidied(number: f64, scale: f64) -> f64 {
    if number.fract() == 0.0 || !number.is_finite() {
        return number;
    }
    let decimals = (14.0 - libm::log10(scale).floor()) as usize;
    format!("{number:.decimals$}").parse().unwrap_or(number)
}
