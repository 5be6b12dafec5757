//! An attempt whose line-ups are compiled. To the layers above it is one more compiled matchup.

use super::course::Course;
use super::explanation::explain;
use super::player::Player;
use super::watch::Watch;
use super::{AttemptBounds, AttemptTally};
use crate::engine::contract::{
    Attempt, CompiledMatchup, DEATHS_MEAN, DEATHS_PER_HOUR, ExplanationSection, Game, KILLS_MEAN,
    KILLS_PER_HOUR, RESTING_SHARE, Ratio, TTK_SECONDS_MEAN, Total, Warning,
};
use crate::engine::kernel::Kernel;
use crate::engine::simulation::{Batch, Played};
use crate::engine::{
    Control, Event, Extremes, FightSettings, Interrupted, Layout, ReplayedFight, Side, Simulation,
};

pub(crate) struct CompiledAttempt {
    pub line_ups: Vec<CompiledLineUp>,
    pub(super) course: Course,
    /// What the carried columns hold as an attempt starts, and after a death.
    pub(super) carried_starts: Vec<i32>,
}

pub(crate) struct CompiledLineUp {
    pub name: String,
    /// These are the names of the heroes and then of the foes.
    pub fighters: Vec<String>,
    pub fight: Box<dyn CompiledMatchup>,
}

impl Attempt<'_> {
    /// Compiles an attempt that has passed [`check`](Self::check).
    pub fn compile(&self, game: &dyn Game) -> Box<dyn CompiledMatchup> {
        let timing = game.timing(&self.line_ups[0].setup);
        let line_ups = self.line_ups.iter().zip(game.compile_line_ups(self));
        let line_ups = line_ups.map(|(line_up, fight)| {
            let fighters = line_up.setup.heroes.iter().chain(&line_up.setup.foes);
            let fighters = fighters.map(|fighter| fighter.name.into()).collect();
            CompiledLineUp { name: line_up.name.clone(), fighters, fight }
        });
        let (line_ups, course) = (line_ups.collect(), Course::new(self, &timing));
        let mut compiled = CompiledAttempt { line_ups, course, carried_starts: Vec::new() };
        let starts = |layout: &Layout| Vec::from_iter(layout.carried().map(|it| layout.start(it)));
        let first = starts(compiled.kernel(0).layout());
        assert!(compiled.layouts().all(|it| starts(it) == first), "line-ups carry the same");
        compiled.carried_starts = first;
        Box::new(compiled)
    }
}

impl CompiledAttempt {
    pub(super) fn kernel(&self, line_up: usize) -> &dyn Kernel {
        self.line_ups[line_up].fight.simulation().kernel().expect("a line-up is a single fight")
    }

    pub(super) fn layouts(&self) -> impl Iterator<Item = &Layout> {
        (0..self.line_ups.len()).map(|line_up| self.kernel(line_up).layout())
    }

    /// Whether an attempt goes on after a death.
    pub fn survives_death(&self) -> bool {
        self.course.death.is_some()
    }

    /// Whether a stored tally has these stages and line-ups.
    pub fn fits(&self, tally: &AttemptTally) -> bool {
        (tally.stages.len(), tally.line_ups.len())
            == (self.course.stages.len(), self.line_ups.len())
    }

    /// Names each stage after the line-ups that it may hold, as in `whelp or brute`.
    pub fn stage_names(&self) -> Vec<String> {
        let name = |choices: &Vec<(usize, u64)>| {
            Vec::from_iter(choices.iter().map(|choice| &*self.line_ups[choice.0].name)).join(" or ")
        };
        self.course.stages.iter().map(name).collect()
    }

    /// Bounds the attempts that a tally has been too small to see.
    pub fn bounds(&self, seen: &AttemptTally) -> AttemptBounds<'_> {
        let heroes = self.kernel(0).layout().members(Side::Hero).len();
        AttemptBounds::new(&self.course, seen, self.carried_starts.len() == heroes)
    }

    /// Joins the line-ups' recipes. A total that several of them name counts once.
    fn metric_of_the_game(&self, name: &str) -> Option<Ratio> {
        let mut recipes = self.line_ups.iter().filter_map(|line_up| line_up.fight.metric(name));
        let mut joined = recipes.next()?;
        for term in recipes.flat_map(|recipe| recipe.numerator) {
            if joined.numerator.iter().all(|known| known.1 != term.1) {
                joined.numerator.push(term);
            }
        }
        Some(joined)
    }
}

impl CompiledMatchup for CompiledAttempt {
    fn simulation(&self) -> &dyn Simulation {
        self
    }

    fn attempt(&self) -> Option<&CompiledAttempt> {
        Some(self)
    }

    fn explain(&self) -> Vec<ExplanationSection> {
        explain(self)
    }

    fn metric(&self, name: &str) -> Option<Ratio> {
        let ratio = |term, denominator| Ratio { numerator: vec![term], denominator };
        let on_the_clock = match name {
            KILLS_MEAN => return Some(ratio((1.0, Total::Kills), Total::Fights)),
            DEATHS_MEAN => return Some(ratio((1.0, Total::Deaths), Total::Fights)),
            KILLS_PER_HOUR => Ratio::per_hour(1.0, Total::Kills),
            DEATHS_PER_HOUR => Ratio::per_hour(1.0, Total::Deaths),
            RESTING_SHARE => ratio((1.0, Total::NanosecondsOfRest), Total::Nanoseconds),
            TTK_SECONDS_MEAN => ratio((1e-9, Total::NanosecondsOfWins), Total::Wins),
            _ => return self.metric_of_the_game(name),
        };
        (self.course.round_seconds > 0.0).then_some(on_the_clock)
    }

    fn warnings(&self) -> Vec<Warning> {
        self.line_ups.iter().flat_map(|line_up| line_up.fight.warnings()).collect()
    }

    fn has_unworkable_formula(&self) -> bool {
        self.line_ups.iter().any(|line_up| line_up.fight.has_unworkable_formula())
    }
}

impl Simulation for CompiledAttempt {
    fn play(&self, batch: &Batch<'_>) -> Result<Played, Interrupted> {
        let play = |batch: &Batch<'_>| Player::new(self, batch, Watch::new(None)).play();
        play(batch).map_err(|error| batch.lowest_failure(error, &play))
    }

    fn full_health(&self) -> Vec<u32> {
        self.line_ups[0].fight.simulation().full_health()
    }

    /// Gives the largest of any line-up, for one fight.
    fn extremes(&self) -> Extremes {
        let widest = |mut all: Extremes, more: Extremes| {
            for side in Side::BOTH.map(|side| side as usize) {
                all.members[side] = all.members[side].max(more.members[side]);
                all.full_health[side] = all.full_health[side].max(more.full_health[side]);
                all.can_heal[side] |= more.can_heal[side];
                all.expected_blow[side] = all.expected_blow[side].max(more.expected_blow[side]);
                all.damage_per_round[side] =
                    all.damage_per_round[side].max(more.damage_per_round[side]);
            }
            all.best_scores.extend(more.best_scores);
            all
        };
        self.layouts().map(Layout::extremes).reduce(widest).expect("there is a line-up")
    }

    fn replay(
        &self,
        settings: FightSettings,
        fight: u64,
        control: &Control,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<ReplayedFight, Interrupted> {
        let batch = Batch::of_replay(settings, fight, control);
        let records = Player::new(self, &batch, Watch::new(Some(on_event))).play()?.records;
        Ok(ReplayedFight { full_health: self.full_health(), record: records[0] })
    }

    fn most_fights(&self) -> u64 {
        self.course.most_fights
    }

    fn kernel(&self) -> Option<&dyn Kernel> {
        None
    }
}
