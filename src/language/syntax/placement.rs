//! Checks that each stage and default reaches only what makes sense there, also through its calls.

use std::collections::HashSet;

use super::error::{Result, quoted, refuse};
use super::tree::{Expr, ExprKind, Rules, Stage};

/// Gives what is wrong with an expression in some place, and the remedy.
type Objection<'a> = &'a dyn Fn(ExprKind) -> Option<(&'static str, &'static str)>;

pub(super) fn check(rules: &Rules) -> Vec<Result<()>> {
    let (names, mut checked) = (&rules.names, Vec::new());
    let mut search = |routine: usize, objection: Objection<'_>| {
        let found = find(rules, &rules.routines[routine].body, objection, &mut HashSet::new());
        checked.extend(found.map(|(expr, (problem, advice))| {
            let name = quoted(&rules.routines[routine].name);
            refuse(&expr.span, problem.replace("NAME", &name), advice)
        }));
    };
    for stage in Stage::ALL {
        for &routine in rules.stages[stage as usize].iter().flatten() {
            search(routine, &|kind| in_stage(stage, kind));
        }
    }
    let of_stats = names.derived_stats.iter().map(|&(_, routine)| routine);
    for routine in of_stats.chain(names.states.iter().map(|state| state.first)) {
        search(routine, &in_default);
    }
    for state in &names.fight_states {
        search(state.first, &in_fight_default);
    }
    checked
}

fn find<'r>(
    rules: &'r Rules,
    expr: &'r Expr,
    objection: Objection<'_>,
    called: &mut HashSet<usize>,
) -> Option<(&'r Expr, (&'static str, &'static str))> {
    let body = match expr.kind {
        ExprKind::Call(routine, _) if called.insert(routine) => Some(&rules.routines[routine].body),
        _ => None,
    };
    let here = objection(expr.kind).map(|found| (expr, found));
    here.or_else(|| {
        expr.parts.iter().chain(body).find_map(|part| find(rules, part, objection, called))
    })
}

fn in_stage(stage: Stage, kind: ExprKind) -> Option<(&'static str, &'static str)> {
    use ExprKind::*;
    Some(match (stage, kind) {
        (Stage::Target, Foe) => (
            "`foe` is what `target` chooses, so it cannot be read there",
            "choose from `foes`, as in `lowest(foes, it.health)`",
        ),
        (_, Won | Lost) if stage != Stage::Finish => {
            ("the outcome is not known in NAME", "ask for it in `finish { ... }`")
        }
        (_, SetHealth | SetMaxHealth) if stage != Stage::Start => (
            "health can be set only in `start`, and NAME reaches this",
            "later it changes through `hit`, `damage` and `heal`",
        ),
        (Stage::Finish, Hit | Miss | Damage | Heal | Revive | End(_) | Together) => (
            "`finish` reaches this, but the fight is over by then",
            "change only states and counters there; heal in `between`",
        ),
        (Stage::Between, Hit | Miss | Damage | End(_) | Together) => (
            "`between` reaches this, but there is no fight then",
            "only heal, revive, and change states and counters there",
        ),
        _ => return None,
    })
}

fn in_default(kind: ExprKind) -> Option<(&'static str, &'static str)> {
    use ExprKind::*;
    match kind {
        Number(_) | Flag(_) | Constant(..) | Lookup(_) | Chart(_) => None,
        Own | Stat(..) | MaxHealth | Has(_) => None,
        Apply(_) | And | Or | If | Block | Call(..) | Local(_) | Let(_) | SetLocal(_) => None,
        Roll(..) | Pick(_) => Some((
            "the default of NAME cannot roll",
            "give a `state` the roll in `start`, where `self.max_health = 3d8` works too",
        )),
        _ => Some((
            "the default of NAME can use only stats, constants and tables",
            "work this out in `start`, and keep it in a `state`",
        )),
    }
}

fn in_fight_default(kind: ExprKind) -> Option<(&'static str, &'static str)> {
    match kind {
        ExprKind::Own => Some((
            "NAME belongs to the whole fight, so its default cannot use a stat",
            "use constants, or set it in `start`",
        )),
        _ => in_default(kind),
    }
}
