//! Paired intervals against the exact solver.

use crate::differences::{exact_weights, intervals};

#[test]
fn weights_are_the_exact_differences() {
    let measured = intervals("win_rate", 200_000, 1);
    for (stat, exact) in exact_weights("win_rate") {
        let [low, high] = measured[stat];
        // Twice the margin is four standard errors. An interval that holds 0 would prove nothing.
        assert!(low > 0.0 && (low.midpoint(high) - exact).abs() < high - low, "{stat}: {exact}");
    }
}
