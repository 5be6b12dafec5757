//! Formulas record each step as they compute it, so that `explain` cannot differ from what is played.

use std::fmt::{self, Arguments};

use super::Unit;

/// One part of an explanation, such as one fighter's attack.
#[derive(Debug)]
pub(crate) struct ExplanationSection {
    pub title: String,
    pub steps: Vec<ExplanationStep>,
}

/// One line of arithmetic: `hit %`, `110 / 100 × 55 × 1.4`, `84.7`.
#[derive(Debug, PartialEq)]
pub(crate) struct ExplanationStep {
    pub label: String,
    pub formula: String,
    pub value: f64,
    /// A [`Unit::Share`] is shown as a percentage.
    pub unit: Unit,
}

/// Records the steps, or when disabled ignores them without formatting anything.
pub(crate) struct Explanation(Option<Vec<ExplanationSection>>);

impl Explanation {
    pub fn disabled() -> Self {
        Self(None)
    }

    /// Gives the sections that `work` records.
    pub fn record<T>(work: impl FnOnce(&mut Self) -> T) -> Vec<ExplanationSection> {
        let mut explanation = Self(Some(Vec::new()));
        work(&mut explanation);
        explanation.0.unwrap_or_default()
    }

    pub fn section(&mut self, title: Arguments<'_>) {
        if let Some(sections) = &mut self.0 {
            sections.push(ExplanationSection { title: title.to_string(), steps: Vec::new() });
        }
    }

    /// Records a step of the current section, and returns its value.
    pub fn step(&mut self, label: &str, unit: Unit, value: f64, formula: Arguments<'_>) -> f64 {
        if let Some(section) = self.0.as_mut().and_then(|sections| sections.last_mut()) {
            let (label, formula) = (label.into(), formula.to_string());
            section.steps.push(ExplanationStep { label, formula, value, unit });
        }
        value
    }
}

/// Shows a number within a formula, to at most four decimals.
pub(crate) struct CompactNumber(pub f64);

impl fmt::Display for CompactNumber {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 != 0.0 && !(1e-3..1e12).contains(&self.0.abs()) {
            return write!(formatter, "{:.3e}", self.0);
        }
        formatter.write_str(format!("{:.4}", self.0).trim_end_matches('0').trim_end_matches('.'))
    }
}
