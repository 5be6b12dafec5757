//! The search on made-up curves, where the right answer can be worked out by hand.

use super::axis::{Direction, SearchAxis};
use super::evaluator::{Candidate, Evaluator};
use super::infeasibility::{binding_bounds, conflicts};
use super::objective::{
    Accuracy, GoalReading, Interruptible, Objective, Readings, ScoreLimit, Trial,
};
use super::range::{RangeEnd, RangeStop, range_end};
use super::solver::Solver;
use crate::engine::Interrupted;
use crate::scenario::Domain;

/// A function of the point, and the band that it should be in.
type Curve = (fn(&[f64]) -> f64, f64, f64);

struct Curves {
    curves: Vec<Curve>,
    goals: Vec<usize>,
    /// The search is stopped after so many readings.
    readings_left: usize,
}

impl Curves {
    fn new(curves: &[Curve]) -> Self {
        Self {
            curves: curves.into(),
            goals: (0..curves.len()).collect(),
            readings_left: usize::MAX,
        }
    }
}

impl Objective for Curves {
    fn read(&mut self, trials: &[Trial<'_>], _: Accuracy) -> Interruptible<Vec<Readings>> {
        self.readings_left = self.readings_left.checked_sub(1).ok_or(Interrupted::OnRequest)?;
        let read = |point: &[f64], goal: usize| {
            let (curve, min, max) = self.curves[goal];
            let score = 10.0 * (curve(point) - min) / (max - min);
            let (limit, holds) =
                (ScoreLimit::Band { low: 1.0, high: 9.0 }, (0.0..=10.0).contains(&score));
            score.is_finite().then(|| GoalReading {
                scores: vec![score],
                limit,
                is_defined: true,
                holds,
            })
        };
        Ok(trials
            .iter()
            .map(|trial| trial.goals.iter().map(|&goal| read(&trial.point, goal)).collect())
            .collect())
    }

    fn goals_of(&self, _: usize) -> &[usize] {
        &self.goals
    }

    fn rounds_played(&self) -> u64 {
        0
    }
}

fn whole(origin: f64, min: f64, max: f64) -> SearchAxis {
    SearchAxis {
        domain: Domain { min, max, whole: true, step: None, small: 0.1 },
        origin,
        weight: 1.0,
    }
}

fn solve(axes: &[SearchAxis], curves: &[Curve]) -> Candidate {
    let mut objective = Curves::new(curves);
    let goals = objective.goals.clone();
    Solver::new(Evaluator::new(&mut objective, axes, &goals), 1).solve(true).unwrap().unwrap()
}

#[test]
fn a_search_that_is_stopped_has_its_best_so_far() {
    let mut objective = Curves { readings_left: 5, ..Curves::new(&[(|at| at[0], 800.0, 850.0)]) };
    let axes = [whole(420.0, 100.0, 900.0)];
    let mut solver = Solver::new(Evaluator::new(&mut objective, &axes, &[0]), 1);
    assert!(solver.solve(true).is_err());
    let best = solver.best_so_far().unwrap();
    assert!(best.point[0] > 420.0 && !best.holds(), "{best:?}");
}

#[test]
fn it_stops_at_the_first_round_value_a_tenth_inside() {
    let axis = [whole(420.0, 100.0, 900.0)];
    assert_eq!(solve(&axis, &[(|at| at[0], 500.0, 700.0)]).point, [520.0]);
    assert_eq!(solve(&axis, &[(|at| at[0], 400.0, 500.0)]).point, [420.0]);
    assert_eq!(solve(&axis, &[(|at| at[0], 612.6, 613.4)]).point, [613.0]);
}

#[test]
fn it_changes_the_one_value_that_does_most() {
    let axes = [whole(100.0, 10.0, 1000.0), whole(100.0, 10.0, 1000.0), whole(100.0, 10.0, 1000.0)];
    let found = solve(&axes, &[(|at| at[0] + 3.0 * at[1] + at[2], 550.0, 650.0)]);
    assert_eq!(found.point, [100.0, 120.0, 100.0]);
}

#[test]
fn it_crosses_stairs_plateaus_and_invalid_ground() {
    let axis = [whole(20.0, 1.0, 1000.0)];
    assert_eq!(solve(&axis, &[(|at| (at[0] / 5.0).floor(), 6.5, 7.5)]).point, [35.0]);
    assert!(solve(&axis, &[(|at| at[0].max(600.0), 700.0, 800.0)]).is_met);
    let holed = |at: &[f64]| if (25.0..300.0).contains(&at[0]) { f64::NAN } else { at[0] };
    assert!(solve(&axis, &[(holed, 400.0, 450.0)]).is_met);
}

#[test]
fn it_climbs_out_of_a_dip_and_takes_the_nearer_of_two_answers() {
    // Downhill from 500 leads to a dead end at 450, and the answers lie beyond the rise at 560.
    let dip = |at: &[f64]| if at[0] < 560.0 { 50.0 + (at[0] - 450.0).abs() } else { 720.0 - at[0] };
    let found = solve(&[whole(500.0, 100.0, 900.0)], &[(dip, 0.0, 20.0)]);
    assert!(found.is_met && (702.0..=710.0).contains(&found.point[0]), "{found:?}");

    // Downhill reaches the band below 200, but it is also just behind the rise.
    let rise = |at: &[f64]| if at[0] < 560.0 { at[0] } else { 560.0 - 4.0 * (at[0] - 560.0) };
    let found = solve(&[whole(500.0, 100.0, 900.0)], &[(rise, 100.0, 200.0)]);
    assert!(found.is_met && (650.0..=660.0).contains(&found.point[0]), "{found:?}");
}

#[test]
fn a_fine_value_makes_up_for_a_coarse_one() {
    let axes = [whole(5.0, 1.0, 20.0), whole(1000.0, 900.0, 1100.0)];
    let found = solve(&axes, &[(|at| 1.2_f64.powf(at[0] - 5.0) * at[1], 1545.0, 1565.0)]);
    assert!(found.is_met && found.point[0] == 7.0, "{found:?}");
}

#[test]
fn many_values_that_cannot_meet_one_goal_still_meet_the_other() {
    let axes = vec![whole(100.0, 50.0, 200.0); 20];
    let found = solve(&axes, &[(|at| at[0], 300.0, 400.0), (|at| at[1], 120.0, 130.0)]);
    assert!(found.point[0] == 200.0 && found.readings[1].is_met(), "{found:?}");
    assert_eq!(found.point[2..], [100.0; 18]);
}

#[test]
fn it_names_the_goals_that_conflict_and_the_bound_that_binds() {
    let axes = [whole(50.0, 1.0, 100.0), whole(50.0, 1.0, 100.0), whole(50.0, 1.0, 100.0)];
    let curves: [Curve; 4] = [
        (|at| at[0], 10.0, 20.0),
        (|at| at[1], 60.0, 70.0),
        (|at| at[0], 80.0, 90.0),
        (|at| at[2], 200.0, 210.0),
    ];
    let closest = solve(&axes, &curves);
    assert!(closest.readings[1].is_met() && closest.point[2] == 100.0, "{closest:?}");
    let (mut objective, aims) = (Curves::new(&curves), [0, 1, 2, 3].map(|goal| vec![goal]));
    assert_eq!(
        conflicts(&mut objective, &axes, &aims, &closest, 1).unwrap(),
        [vec![3], vec![0, 2]]
    );
    let evaluator = Evaluator::new(&mut objective, &axes, &[0, 1, 2, 3]);
    assert_eq!(binding_bounds(evaluator, &closest).unwrap(), [(2, Direction::Up)]);
}

#[test]
fn a_range_ends_at_the_first_breach_even_if_all_is_well_beyond_it() {
    let axis = whole(420.0, 100.0, 900.0);
    let mut breach =
        |at: f64| Ok((477.0..600.0).contains(&at).then_some(RangeStop::Breaks { check: 0, at }));
    let ends = Direction::BOTH.map(|side| range_end(&axis, side, &mut breach).unwrap());
    let breaks = RangeStop::Breaks { check: 0, at: 477.0 };
    assert_eq!(
        ends,
        [
            RangeEnd { value: 100.0, stop: RangeStop::Bound },
            RangeEnd { value: 476.0, stop: breaks }
        ]
    );
}
