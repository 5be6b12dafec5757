//! What parts of the language a file uses, which decides how it is compiled.

use crate::language::syntax::tree::{Expr, ExprKind, Rules, Stage, Type};

/// A file is [classic](Usage::is_classic) only if each stage, with its repeats written out, has no more operations.
const MAX_WRITTEN_OUT: usize = 50_000;

#[derive(Clone, Copy)]
pub(crate) struct Usage {
    /// It chooses fighters, or something other than their healths may decide who stands and when the fight is over.
    pub tracks_standing: bool,
    /// A fight may end otherwise than by one side's fall.
    pub has_endings: bool,
    pub revives: bool,
    pub sets_maximums: bool,
    /// Its repeats are short enough to be written out, and it does not track who stands.
    pub is_classic: bool,
}

impl Usage {
    pub fn of(rules: &Rules) -> Self {
        use ExprKind::*;
        let stages = || rules.stages.iter().flatten().flatten().map(|&it| &rules.routines[it].body);
        let uses = |test: &dyn Fn(&Expr) -> bool| stages().any(|it| reaches(rules, it, true, test));
        let has = |stage: Stage| rules.stages[stage as usize] != [None; 2];
        let has_endings = uses(&|it| matches!(it.kind, Together | End(_)));
        let chooses =
            |it: &Expr| matches!(it.ty, Type::Fighter | Type::Set) && !matches!(it.kind, Own | Foe);
        let tracks_standing = has_endings
            || [Stage::Target, Stage::Finish, Stage::Between].into_iter().any(has)
            || uses(&|it| {
                chooses(it) || matches!(it.kind, As(_) | Revive | SetHealth | SetMaxHealth)
            });
        let is_short = stages().all(|body| written_out(rules, body) <= MAX_WRITTEN_OUT);
        let revives = uses(&|it| it.kind == Revive);
        let sets_maximums = uses(&|it| it.kind == SetMaxHealth);
        Self {
            tracks_standing,
            has_endings,
            revives,
            sets_maximums,
            is_classic: is_short && !tracks_standing,
        }
    }
}

/// Whether code reads the `foe` that is chosen as it starts.
pub(crate) fn reads_foe(rules: &Rules, expr: &Expr) -> bool {
    reaches(rules, expr, false, &|it| it.kind == ExprKind::Foe)
}

/// Whether a test holds for any expression within this one or its calls.
fn reaches(rules: &Rules, expr: &Expr, enters_as: bool, test: &dyn Fn(&Expr) -> bool) -> bool {
    let within = |part| reaches(rules, part, enters_as, test);
    match expr.kind {
        _ if test(expr) => true,
        ExprKind::As(_) if !enters_as => within(&expr.parts[0]),
        ExprKind::Call(routine, _) if within(&rules.routines[routine].body) => true,
        _ => expr.parts.iter().any(within),
    }
}

fn written_out(rules: &Rules, expr: &Expr) -> usize {
    let beyond_size = |part: &Expr| written_out(rules, part).saturating_sub(part.size);
    let further = match expr.kind {
        ExprKind::Repeat(None) => return usize::MAX,
        ExprKind::Repeat(Some(most)) => {
            let body = written_out(rules, &expr.parts[1]).saturating_mul(most);
            body.saturating_add(written_out(rules, &expr.parts[0])).saturating_add(1)
        }
        ExprKind::Call(routine, _) => {
            expr.size.saturating_add(beyond_size(&rules.routines[routine].body))
        }
        _ => expr.size,
    };
    let parts = if let ExprKind::Repeat(_) = expr.kind { &[] } else { &expr.parts[..] };
    parts.iter().map(beyond_size).fold(further, usize::saturating_add)
}
