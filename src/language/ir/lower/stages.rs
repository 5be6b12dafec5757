//! Lowers a phase's stages, each for the members that play it, and `as`, which changes who plays.

use super::loops::Loop;
use super::{Lowering, Phase, RollPath, TraceKind};
use crate::engine::contract::Role;
use crate::engine::{FightOutcome, Side};
use crate::language::ir::graph::{Bounds, NodeId, Op, TRUE, ZERO};
use crate::language::ir::keys::PathPart;
use crate::language::ir::usage::reads_foe;
use crate::language::syntax::tree::{Expr, SiteId, Stage};

impl<'a> Lowering<'a> {
    pub(super) fn is_after_fight(&self) -> bool {
        matches!(self.phase, Phase::Finish | Phase::Between)
    }

    pub(super) fn stages(&mut self) {
        let everyone = self.players();
        match self.phase {
            Phase::Opening if self.has_stage(Stage::Start) => {
                self.count_standing();
                // Those who fell in an earlier fight of an attempt stay down.
                let (stood, may_be_down) =
                    (self.standing(), self.values.is_in_a_row && everyone.len() > 2);
                self.stage_for_each(Stage::Start, &everyone, |this, who| {
                    if may_be_down { this.has(stood, who) } else { TRUE }
                });
            }
            Phase::Round => {
                self.count_standing();
                self.stage(Stage::Opening, ZERO);
                self.turns();
                self.stage_for_each(Stage::End, &everyone, Self::stands_if_going_on);
            }
            Phase::Finish if self.has_stage(Stage::Finish) => {
                self.count_standing();
                let has_ended = self.has_ended();

                self.when(has_ended, |this| {
                    this.stage_for_each(Stage::Finish, &everyone, |_, _| TRUE);
                    ZERO
                });
            }
            Phase::Between if self.values.is_in_a_row && self.has_stage(Stage::Between) => {
                self.count_standing();
                let heroes =
                    Vec::from_iter(everyone.into_iter().filter(|&it| it < self.values.heroes));
                let goes_further = self.load(self.values.slots.after_fight()[0]);
                self.when(goes_further, |this| {
                    this.stage_for_each(Stage::Between, &heroes, |_, _| TRUE);
                    ZERO
                });
            }
            _ => {}
        }
    }

    /// Lists the members whose stages and passes are lowered.
    pub(super) fn players(&self) -> Vec<usize> {
        self.values.pair.map_or_else(|| (0..self.values.fighters.len()).collect(), Vec::from)
    }

    pub(super) fn has_stage(&self, stage: Stage) -> bool {
        self.stage_size(stage) > 0
    }

    /// Counts the operations of the largest routine that a member has for the stage.
    pub(super) fn stage_size(&self, stage: Stage) -> usize {
        let routines =
            self.values.fighters.iter().filter_map(|it| self.rules.stage(stage, it.role));
        routines.map(|routine| routine.body.size).max().unwrap_or(0)
    }

    pub(super) fn stage_loop(&self, stage: Stage) -> Loop<'static> {
        let (passes, size) =
            (self.values.fighters.len(), self.stage_size(stage) + self.stage_size(Stage::Target));
        Loop {
            passes,
            size,
            ends_early: false,
            has_effects: stage != Stage::Initiative,
            carried: &[],
        }
    }

    pub(super) fn stage_for_each(
        &mut self,
        stage: Stage,
        members: &[usize],
        due: impl Fn(&mut Self, NodeId) -> NodeId,
    ) {
        if self.has_stage(stage) {
            self.each_fighter(members, &self.stage_loop(stage), due, |this, who| {
                _ = this.stage(stage, who)
            });
        }
    }

    /// Plays a stage for a fighter who is somebody, if the fight goes on.
    pub(super) fn stage(&mut self, stage: Stage, who: NodeId) -> NodeId {
        self.by_role(stage, who, |this, routine, who| {
            let Some(routine) = routine else { return ZERO };
            let (side, factor) = (this.is_foe_side(who), this.member_factor(0, who));
            (this.actor, this.action, this.path) =
                (who, stage.name(), RollPath::new(side, factor, stage));
            this.if_going_on(|this| {
                this.guard.is_certain = true;
                let body = &this.rules.routines[routine].body;
                let value = this.with_own_foe(body, |this| this.enter(routine, &[], |_| {}));
                if stage == Stage::Initiative {
                    let formula = body.span.start + 1..body.span.end - 1;
                    this.trace(
                        || TraceKind::Value(stage.name().into(), formula, body.ty),
                        [value, ZERO],
                    );
                    this.trace(|| TraceKind::End, [ZERO; 2]);
                }
                value
            })
        })
    }

    /// Lowers a stage's routine once, or once for each role where the fighter may have either and their routines differ.
    pub(super) fn by_role(
        &mut self,
        stage: Stage,
        who: NodeId,
        lower: impl Fn(&mut Self, Option<usize>, NodeId) -> NodeId,
    ) -> NodeId {
        let ([of_heroes, of_monsters], fighters) =
            (self.rules.stages[stage as usize], &self.values.fighters);
        if of_heroes == of_monsters {
            return lower(self, of_heroes, who);
        }
        let mut value = None;
        for (role, routine) in [(Role::Hero, of_heroes), (Role::Monster, of_monsters)] {
            let has_role = |fighter: &usize| fighters[*fighter].role == role;
            let is_due = self.graph.table(who, |fighter| -f64::from(has_role(&fighter)));
            let mut candidates = self.graph[who].bounds.indices().filter(has_role);
            let Some(first) = candidates.next() else { continue };
            let among = first..candidates.next_back().unwrap_or(first) + 1;
            let own = self.when(is_due, |this| {
                let who = this.narrowed(who, among);
                lower(this, routine, who)
            });
            value = match (own, value) {
                (Some(own), Some(other)) => {
                    Some(self.per_entry(&[is_due, own, other], |this, it| {
                        this.graph.select(it[0], it[1], it[2])
                    }))
                }
                _ => own.or(value),
            };
        }
        value.unwrap_or(ZERO)
    }

    pub(super) fn play_as(&mut self, site: SiteId, expr: &'a Expr) -> NodeId {
        let who = self.expr(&expr.parts[0]);
        let (who, body) = (self.somebody(who, &expr.parts[0]), &expr.parts[1]);
        self.trace(|| TraceKind::End, [ZERO; 2]);
        let outer = std::mem::replace(&mut self.actor, who);
        self.path.parts.push(PathPart::Fixed(site.0));
        self.if_going_on(|this| {
            this.with_own_foe(body, |this| this.expr(body));
            this.trace(|| TraceKind::End, [ZERO; 2]);
            ZERO
        });
        self.path.parts.pop();
        self.actor = outer;
        ZERO
    }

    /// Chooses a `foe` for a stage or an `as` block, if it reads one.
    fn with_own_foe(&mut self, body: &Expr, lower: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        let (outer, variables) = (self.foe.take(), self.variables.len());
        if !self.values.usage.tracks_standing || reads_foe(self.rules, body) {
            let foe = self.choose_foe(None);
            self.foe = Some(self.push_variable(foe));
        }
        let value = lower(self);
        self.variables.truncate(variables);
        self.foe = outer;
        value
    }

    fn has_ended(&mut self) -> NodeId {
        let [is_last, is_fight] = [Op::LastRound, Op::HoldsFight]
            .map(|op| self.graph.varying(op, Bounds::CONDITION, false));
        let goes_on = self.goes_on();
        let is_over = self.graph.not(goes_on);
        let ends = self.graph.or(is_over, is_last);
        self.graph.and(is_fight, ends)
    }

    pub(super) fn has_won_or_lost(&mut self, wants_won: bool) -> NodeId {
        let [heroes_win, foes_win] =
            [(Side::Foe, FightOutcome::Win), (Side::Hero, FightOutcome::Loss)].map(
                |(beaten, outcome)| {
                    let (ending, standing) =
                        (self.load(self.values.slots.ending()), self.standing()[beaten as usize]);
                    let code = self.graph.constant(outcome.code().into());
                    let [is_forced, is_open, has_fallen] =
                        [[ending, code], [ending, ZERO], [standing, ZERO]]
                            .map(|[a, b]| self.equal(a, b));
                    let by_health = self.graph.and(is_open, has_fallen);
                    self.graph.or(is_forced, by_health)
                },
            );
        let side = self.is_foe_side(self.actor);
        let [of_foes, of_heroes] =
            if wants_won { [foes_win, heroes_win] } else { [heroes_win, foes_win] };
        self.graph.select(side, of_foes, of_heroes)
    }
}
