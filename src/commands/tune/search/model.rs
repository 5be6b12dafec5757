//! A linear model of the objective near one point, and the cheapest round values that meet the goals in it.

use super::axis::{Direction, SearchAxis};
use super::evaluator::Candidate;
use super::objective::{GoalReading, KNEE, ScoreLimit, SearchPoint, beyond};
use crate::scenario::Roundness;

/// One margin of penalty weighs as much as this relative change of the design.
pub(super) const PENALTY_WEIGHT: f64 = 2.0;

const FIRST_ITERATIONS: usize = 1500;
const LATER_ITERATIONS: usize = 300;

/// Other values need not make up for a rounding that moves no score by more than this many margins.
const HARMLESS: f64 = 0.05;
const MOST_ROUNDINGS: usize = 12;

/// A spread's window is one more variable. This slope gives it about as much influence as a real one.
const WINDOW_SLOPE: f64 = -20.0;

/// How each score of one goal moves with an axis's position.
#[derive(Clone, Debug)]
pub(super) struct Slope {
    /// This is an index into the model's readings.
    pub reading: usize,
    pub per_score: Vec<f64>,
}

pub(super) struct LinearModel<'a> {
    pub axes: &'a [SearchAxis],
    pub slopes: &'a [Vec<Slope>],
    pub from: &'a Candidate,
    /// The model is trusted up to this distance from the candidate.
    pub radius: f64,
    /// It weighs a change of the design against the penalty.
    pub change_cost: f64,
    pub roundness: Roundness,
    /// Whether to hold the values whose smallest step moves a score far, such as a class.
    pub holds_coarse: bool,
}

impl LinearModel<'_> {
    /// Solves as if values were continuous, then rounds the coarsest first, so that the finer ones
    /// can make up for them. It gives the point, and the readings that it expects there.
    pub fn best_point(&self) -> (SearchPoint, Vec<GoalReading>) {
        let mut program = self.program();
        program.iterate(FIRST_ITERATIONS);
        for _ in 0..MOST_ROUNDINGS {
            let mut harmful: Vec<(f64, usize)> = (0..self.axes.len())
                .map(|axis| (self.harm_of_rounding(axis, &program.variables[axis]), axis))
                .filter(|&(harm, _)| harm > HARMLESS)
                .collect();
            if harmful.is_empty() {
                break;
            }
            harmful.sort_by(|a, b| b.0.total_cmp(&a.0));
            for &(_, axis) in &harmful[..harmful.len().div_ceil(3)] {
                let variable = &mut program.variables[axis];
                variable.at = self.move_to(axis, self.rounded(axis, variable.at));
                variable.range = (variable.at, variable.at);
            }
            program.iterate(LATER_ITERATIONS);
        }
        let rounded = |axis| self.rounded(axis, program.variables[axis].at);
        self.improved_by_single_steps((0..self.axes.len()).map(rounded).collect())
    }

    fn move_to(&self, axis: usize, value: f64) -> f64 {
        self.axes[axis].position(value) - self.axes[axis].position(self.from.point[axis])
    }

    fn rounded(&self, index: usize, moved: f64) -> f64 {
        let axis = &self.axes[index];
        axis.snap(axis.value_at(axis.position(self.from.point[index]) + moved), self.roundness)
    }

    fn harm_of_rounding(&self, axis: usize, variable: &ProgramVariable) -> f64 {
        let error = self.move_to(axis, self.rounded(axis, variable.at)) - variable.at;
        variable.column.iter().map(|(_, slope)| (slope * error).abs()).fold(0.0, f64::max)
    }

    /// Gives the lowest and the highest value that an axis may take in this step.
    fn trusted(&self, axis: usize) -> [f64; 2] {
        let value = self.from.point[axis];
        let least = self.axes[axis].domain.step_at(value, Roundness::Finest);
        let least = self.move_to(axis, value + least);
        let mut slopes = self.slopes[axis].iter().flat_map(|slope| &slope.per_score);
        if self.holds_coarse && slopes.any(|slope| (slope * least).abs() > KNEE) {
            return [value; 2];
        }
        Direction::BOTH.map(|side| self.axes[axis].stride(value, side, self.radius, self.roundness))
    }

    fn program(&self) -> ConvexProgram {
        let (mut rows, mut first_rows, mut windows) = (Vec::new(), Vec::new(), Vec::new());
        for reading in &self.from.readings {
            let (first, aim) = (rows.len(), reading.aim());
            first_rows.push(first);
            rows.extend(reading.scores.iter().map(|&score| ProgramRow { score, aim, dual: 0.0 }));
            if matches!(reading.limit, ScoreLimit::Spread(_)) {
                windows.push(ProgramVariable {
                    column: (first..rows.len()).map(|row| (row, WINDOW_SLOPE)).collect(),
                    range: (f64::NEG_INFINITY, f64::INFINITY),
                    ..ProgramVariable::default()
                });
            }
        }
        let variable = |(index, axis): (usize, &SearchAxis)| {
            let entries =
                |slope: &Slope| (first_rows[slope.reading]..).zip(slope.per_score.clone());
            let [low, high] = self.trusted(index).map(|value| self.move_to(index, value));
            ProgramVariable {
                column: self.slopes[index].iter().flat_map(entries).collect(),
                at: 0.0,
                range: (low, high),
                origin: self.move_to(index, axis.origin),
                cost: self.change_cost * axis.weight,
            }
        };
        ConvexProgram {
            variables: self.axes.iter().enumerate().map(variable).chain(windows).collect(),
            rows,
        }
    }

    fn improved_by_single_steps(&self, mut point: SearchPoint) -> (SearchPoint, Vec<GoalReading>) {
        let mut readings = self.from.readings.clone();
        for (axis, &value) in point.iter().enumerate() {
            self.shift(&mut readings, axis, self.move_to(axis, value));
        }
        for _ in 0..3 {
            for (index, axis) in self.axes.iter().enumerate() {
                let [low, high] = self.trusted(index);
                let [down, up] =
                    Direction::BOTH.map(|side| axis.next(point[index], side, self.roundness));
                for value in [axis.start(), down, up] {
                    if value == point[index] || !(low..=high).contains(&value) {
                        continue;
                    }
                    let moved = axis.position(value) - axis.position(point[index]);
                    let before = self.loss(&readings, index, point[index]);
                    self.shift(&mut readings, index, moved);
                    if self.loss(&readings, index, value) < before {
                        point[index] = value;
                    } else {
                        self.shift(&mut readings, index, -moved);
                    }
                }
            }
        }
        (point, readings)
    }

    fn shift(&self, readings: &mut [GoalReading], axis: usize, moved: f64) {
        for slope in &self.slopes[axis] {
            for (score, slope) in readings[slope.reading].scores.iter_mut().zip(&slope.per_score) {
                *score += slope * moved;
            }
        }
    }

    /// Gives the part of a point's loss that depends on one axis.
    fn loss(&self, readings: &[GoalReading], axis: usize, value: f64) -> f64 {
        let penalties = self.slopes[axis].iter().map(|slope| readings[slope.reading].penalty());
        PENALTY_WEIGHT * penalties.sum::<f64>() + self.change_cost * self.axes[axis].change(value)
    }
}

/// Minimises the rows' penalties plus each variable's cost times its distance from its origin.
/// A sum of distances, unlike one of squares, leaves most variables exactly at their origin.
struct ConvexProgram {
    variables: Vec<ProgramVariable>,
    rows: Vec<ProgramRow>,
}

#[derive(Default)]
struct ProgramVariable {
    /// Each entry is a row that the variable moves, with its slope.
    column: Vec<(usize, f64)>,
    at: f64,
    range: (f64, f64),
    origin: f64,
    cost: f64,
}

struct ProgramRow {
    score: f64,
    aim: (f64, f64),
    /// This is the dual variable, which grows while the row misses its aim.
    dual: f64,
}

impl ConvexProgram {
    /// Runs the primal-dual method of Chambolle and Pock, with their diagonal step sizes. It needs only
    /// the entries that are not zero, so it suits a roster of any size.
    fn iterate(&mut self, iterations: usize) {
        // A variable that is fixed moves its rows once, and a row that no other moves is left out.
        let mut scores = Vec::from_iter(self.rows.iter().map(|row| row.score));
        let (mut free, mut row_sizes) = (Vec::new(), vec![0.0; self.rows.len()]);
        for variable in &mut self.variables {
            if variable.range.0 == variable.range.1 {
                variable.at = variable.range.0;
                variable.column.iter().for_each(|&(row, slope)| scores[row] += slope * variable.at);
                continue;
            }
            let mut size = f64::MIN_POSITIVE.sqrt();
            for &(row, slope) in &variable.column {
                row_sizes[row] += slope.abs();
                size += slope.abs();
            }
            free.push((variable, size.recip()));
        }
        let moving = row_sizes.into_iter().enumerate().filter(|&(_, size)| size > 0.0);
        let step = |size: f64| (size + KNEE / PENALTY_WEIGHT).recip();
        let moving = Vec::from_iter(moving.map(|(row, size)| (row, size, step(size))));
        let mut predicted = scores.clone();
        for _ in 0..iterations {
            predicted.copy_from_slice(&scores);
            for (variable, step) in &mut free {
                let push: f64 =
                    variable.column.iter().map(|&(row, slope)| slope * self.rows[row].dual).sum();
                let reach = variable.cost * *step;
                let away = beyond(variable.at - push * *step - variable.origin, (-reach, reach));
                let next = (variable.origin + away).max(variable.range.0).min(variable.range.1);
                let ahead = 2.0 * next - variable.at;
                if ahead != 0.0 {
                    variable
                        .column
                        .iter()
                        .for_each(|&(row, slope)| predicted[row] += slope * ahead);
                }
                variable.at = next;
            }
            for &(at, size, step) in &moving {
                let row = &mut self.rows[at];
                let miss = beyond(predicted[at] + row.dual * size, row.aim);
                row.dual = (miss * step).clamp(-PENALTY_WEIGHT, PENALTY_WEIGHT);
            }
        }
    }
}
