//! Finds each `repeat` without `at most` whose count could grow for as long as a fight lasts.
//!
//! Only `round` and the states can grow so. All else that is finite has bounds in each matchup.

use std::ops::BitOr;

use super::error::{Result, quoted, refuse};
use super::tree::{Expr, ExprKind, Primitive, Rules, TextRange, Type};

/// A state has bounds if it is only given values that have them. Chains of states are followed this far.
const LONGEST_CHAIN: usize = 4;

/// The directions in which a value may have no bound.
#[derive(Clone, Copy, Default, PartialEq)]
struct Growth {
    up: bool,
    down: bool,
}

const NONE: Growth = Growth { up: false, down: false };
const BOTH: Growth = Growth { up: true, down: true };

impl BitOr for Growth {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { up: self.up || other.up, down: self.down || other.down }
    }
}

impl Growth {
    fn negated(self) -> Self {
        Self { up: self.down, down: self.up }
    }

    fn least(self, other: Self) -> Self {
        Self { up: self.up && other.up, down: self.down || other.down }
    }

    fn greatest(self, other: Self) -> Self {
        self.negated().least(other.negated()).negated()
    }
}

pub(super) fn check(rules: &Rules) -> Vec<Result<()>> {
    if !rules.routines.iter().any(|routine| has_open_repeat(&routine.body)) {
        return Vec::new();
    }
    let states = rules.names.states.len() + rules.names.fight_states.len();
    let mut flow = Flow::settled(rules, vec![BOTH; states]);
    for _ in 0..LONGEST_CHAIN {
        flow = Flow::settled(rules, flow.assigned);
    }
    let refusal = |span: &TextRange| {
        let count = rules.excerpt(span);
        let problem =
            format!("this loop has no bounds, since {} could keep growing", quoted(&count));
        refuse(span, problem, "add a limit after the count, such as `at most 10`")
    };
    flow.unbounded.iter().map(refusal).collect()
}

fn has_open_repeat(expr: &Expr) -> bool {
    expr.kind == ExprKind::Repeat(None) || expr.parts.iter().any(has_open_repeat)
}

/// How growth spreads through a file, given that of its states. The fight's states follow the fighters'.
struct Flow<'a> {
    rules: &'a Rules,
    states: Vec<Growth>,
    /// This holds the growth of all that each state is given.
    assigned: Vec<Growth>,
    /// Each routine has an entry for each local, and a last one for its result.
    locals: Vec<Vec<Growth>>,
    has_spread: bool,
    unbounded: Vec<TextRange>,
}

impl<'a> Flow<'a> {
    fn settled(rules: &'a Rules, states: Vec<Growth>) -> Self {
        let locals = rules.routines.iter().map(|it| vec![NONE; it.locals.len() + 1]).collect();
        let assigned = vec![NONE; states.len()];
        let mut flow =
            Self { rules, states, assigned, locals, has_spread: true, unbounded: Vec::new() };
        while std::mem::take(&mut flow.has_spread) {
            flow.unbounded.clear();
            for (index, routine) in rules.routines.iter().enumerate() {
                let result = flow.of(&routine.body, index);
                flow.spread(index, routine.locals.len(), result);
            }
        }
        flow
    }

    fn spread(&mut self, routine: usize, local: usize, growth: Growth) {
        let known = &mut self.locals[routine][local];
        self.has_spread |= *known | growth != *known;
        *known = *known | growth;
    }

    fn of(&mut self, expr: &Expr, routine: usize) -> Growth {
        let parts = Vec::from_iter(expr.parts.iter().map(|part| self.of(part, routine)));
        let (last, own_states) =
            (parts.last().copied().unwrap_or(NONE), self.rules.names.states.len());
        let mut assign = |state: usize| self.assigned[state] = self.assigned[state] | last;
        match expr.kind {
            ExprKind::SetState(state) => assign(state),
            ExprKind::SetFightState(state) => assign(own_states + state),
            ExprKind::Let(local) | ExprKind::SetLocal(local) => self.spread(routine, local, last),
            ExprKind::Call(called, _) => {
                (0..).zip(&parts).for_each(|(local, &part)| self.spread(called, local, part));
            }
            ExprKind::Repeat(None) if parts[0].up => {
                self.unbounded.push(expr.parts[0].span.clone())
            }
            _ => {}
        }
        match expr.kind {
            _ if expr.ty != Type::Number => NONE,
            ExprKind::Round => Growth { up: true, down: false },
            ExprKind::State(state) => self.states[state],
            ExprKind::FightState(state) => self.states[own_states + state],
            ExprKind::Local(local) => self.locals[routine][local],
            ExprKind::Call(called, _) => self.locals[called][self.locals[called].len() - 1],
            ExprKind::Block | ExprKind::Sum(_) => last,
            ExprKind::If => parts[1] | parts[2],
            ExprKind::Roll(..) => parts.into_iter().fold(NONE, Growth::bitor),
            ExprKind::Apply(function) => applied(function, &parts),
            _ => NONE,
        }
    }
}

fn applied(function: Primitive, parts: &[Growth]) -> Growth {
    use Primitive::*;
    let first = parts[0];
    match function {
        Add => first | parts[1],
        Subtract => first | parts[1].negated(),
        Min => parts.iter().copied().fold(first, Growth::least),
        Max => parts.iter().copied().fold(first, Growth::greatest),
        Clamp => first.greatest(parts[1]).least(parts[2]),
        Floor | Ceil | Trunc | Round => first,
        Mod => parts[1],
        Divide => first | first.negated(),
        _ if parts.iter().all(|&part| part == NONE) => NONE,
        _ => BOTH,
    }
}
