//! The terrain near one point as straight lines, and the cheapest round values that meet the goals on those.

use super::axis::{Axis, Side};
use super::terrain::{KNEE, Limit, Point, Reading, beyond};
use crate::scenario::Roundness;

/// What a margin of penalty is worth, in relative change of the design.
pub(super) const PENALTY_WEIGHT: f64 = 2.0;

const FIRST_ITERATIONS: usize = 1500;
const LATER_ITERATIONS: usize = 300;

/// Rounding that moves no score by more margins than this needs no making up for.
const HARMLESS: f64 = 0.05;
const MOST_ROUNDINGS: usize = 12;

/// A spread's window is one more variable. This gives it about the pull of a real one.
const WINDOW_SLOPE: f64 = -20.0;

/// How each score of one goal moves with an axis's position.
#[derive(Clone, Debug)]
pub(super) struct Slope {
    /// An index into the model's readings.
    pub reading: usize,
    pub per_score: Vec<f64>,
}

pub(super) struct Model<'a> {
    pub axes: &'a [Axis],
    pub slopes: &'a [Vec<Slope>],
    pub point: &'a [f64],
    pub readings: &'a [Reading],
    /// How far the lines are trusted.
    pub radius: f64,
    /// The weight of change against penalty.
    pub thrift: f64,
    pub grain: Roundness,
    /// Whether to leave alone the values whose least step is a leap, such as a class.
    pub is_gentle: bool,
}

impl Model<'_> {
    /// Solves as if values were continuous, then rounds the coarsest first, so that the finer ones
    /// can make up for them.
    pub fn best_point(&self) -> Point {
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
        self.axes[axis].position(value) - self.axes[axis].position(self.point[axis])
    }

    fn rounded(&self, index: usize, moved: f64) -> f64 {
        let axis = &self.axes[index];
        axis.snap(axis.value_at(axis.position(self.point[index]) + moved), self.grain)
    }

    fn harm_of_rounding(&self, axis: usize, variable: &Variable) -> f64 {
        let error = self.move_to(axis, self.rounded(axis, variable.at)) - variable.at;
        variable.column.iter().map(|(_, slope)| (slope * error).abs()).fold(0.0, f64::max)
    }

    /// The values that an axis may take in this step.
    fn trusted(&self, axis: usize) -> [f64; 2] {
        let value = self.point[axis];
        let least = self.axes[axis].domain.step_at(value, Roundness::Finest);
        let least = self.move_to(axis, value + least);
        let mut slopes = self.slopes[axis].iter().flat_map(|slope| &slope.per_score);
        if self.is_gentle && slopes.any(|slope| (slope * least).abs() > KNEE) {
            return [value; 2];
        }
        Side::BOTH
            .map(|side| self.axes[axis].stride(self.point[axis], side, self.radius, self.grain))
    }

    fn program(&self) -> Program {
        let (mut rows, mut first_rows, mut windows) = (Vec::new(), Vec::new(), Vec::new());
        for reading in self.readings {
            let (first, aim) = (rows.len(), reading.aim());
            first_rows.push(first);
            rows.extend(reading.scores.iter().map(|&score| Row { score, aim, price: 0.0 }));
            if matches!(reading.limit, Limit::Spread(_)) {
                windows.push(Variable {
                    column: (first..rows.len()).map(|row| (row, WINDOW_SLOPE)).collect(),
                    range: (f64::NEG_INFINITY, f64::INFINITY),
                    ..Variable::default()
                });
            }
        }
        let variable = |(index, axis): (usize, &Axis)| {
            let entries =
                |slope: &Slope| (first_rows[slope.reading]..).zip(slope.per_score.clone());
            let [low, high] = self.trusted(index).map(|value| self.move_to(index, value));
            Variable {
                column: self.slopes[index].iter().flat_map(entries).collect(),
                at: 0.0,
                range: (low, high),
                origin: self.move_to(index, axis.origin),
                cost: self.thrift * axis.weight,
            }
        };
        Program {
            variables: self.axes.iter().enumerate().map(variable).chain(windows).collect(),
            rows,
        }
    }

    fn improved_by_single_steps(&self, mut point: Point) -> Point {
        let mut readings = self.readings.to_vec();
        for (axis, &value) in point.iter().enumerate() {
            self.shift(&mut readings, axis, self.move_to(axis, value));
        }
        for _ in 0..3 {
            for (index, axis) in self.axes.iter().enumerate() {
                let [low, high] = self.trusted(index);
                let [down, up] = Side::BOTH.map(|side| axis.next(point[index], side, self.grain));
                for value in [axis.home(), down, up] {
                    if value == point[index] || !(low..=high).contains(&value) {
                        continue;
                    }
                    let moved = axis.position(value) - axis.position(point[index]);
                    let before = self.merit(&readings, index, point[index]);
                    self.shift(&mut readings, index, moved);
                    if self.merit(&readings, index, value) < before {
                        point[index] = value;
                    } else {
                        self.shift(&mut readings, index, -moved);
                    }
                }
            }
        }
        point
    }

    fn shift(&self, readings: &mut [Reading], axis: usize, moved: f64) {
        for slope in &self.slopes[axis] {
            for (score, slope) in readings[slope.reading].scores.iter_mut().zip(&slope.per_score) {
                *score += slope * moved;
            }
        }
    }

    /// The part of a point's merit that one axis bears on.
    fn merit(&self, readings: &[Reading], axis: usize, value: f64) -> f64 {
        let penalties = self.slopes[axis].iter().map(|slope| readings[slope.reading].penalty());
        PENALTY_WEIGHT * penalties.sum::<f64>() + self.thrift * self.axes[axis].change(value)
    }
}

/// Minimises the rows' penalties plus each variable's cost times its distance from its origin.
/// A sum of distances, unlike one of squares, leaves most variables exactly at their origin.
struct Program {
    variables: Vec<Variable>,
    rows: Vec<Row>,
}

#[derive(Default)]
struct Variable {
    /// The rows that it moves, and how fast.
    column: Vec<(usize, f64)>,
    at: f64,
    range: (f64, f64),
    origin: f64,
    cost: f64,
}

struct Row {
    score: f64,
    aim: (f64, f64),
    /// The dual variable: how hard the row pushes back.
    price: f64,
}

impl Program {
    /// The primal-dual method of Chambolle and Pock, with their diagonal step sizes. It needs only
    /// the entries that are not zero, so it suits a roster of any size.
    fn iterate(&mut self, iterations: usize) {
        let mut row_sizes = vec![f64::MIN_POSITIVE.sqrt(); self.rows.len()];
        let mut column_sizes = vec![f64::MIN_POSITIVE.sqrt(); self.variables.len()];
        for (variable, size) in self.variables.iter().zip(&mut column_sizes) {
            for &(row, slope) in &variable.column {
                row_sizes[row] += slope.abs();
                *size += slope.abs();
            }
        }
        let mut foreseen = vec![0.0; self.rows.len()];
        for _ in 0..iterations {
            foreseen.iter_mut().zip(&self.rows).for_each(|(score, row)| *score = row.score);
            for (variable, size) in self.variables.iter_mut().zip(&column_sizes) {
                let push: f64 =
                    variable.column.iter().map(|&(row, slope)| slope * self.rows[row].price).sum();
                let reach = variable.cost / size;
                let away = beyond(variable.at - push / size - variable.origin, (-reach, reach));
                let next = (variable.origin + away).max(variable.range.0).min(variable.range.1);
                for &(row, slope) in &variable.column {
                    foreseen[row] += slope * (2.0 * next - variable.at);
                }
                variable.at = next;
            }
            for ((row, score), size) in self.rows.iter_mut().zip(&foreseen).zip(&row_sizes) {
                let miss = beyond(score + row.price * size, row.aim);
                row.price =
                    (miss / (size + KNEE / PENALTY_WEIGHT)).clamp(-PENALTY_WEIGHT, PENALTY_WEIGHT);
            }
        }
    }
}
