//! The twin's hero from one fight to the next.

use super::{Fight, State, Twin};

/// The hero, and the time since the start of its last fight.
pub struct Kept {
    pub state: State,
    now: i64,
}

impl Twin {
    pub fn fresh_hero(&self) -> Kept {
        Kept { state: State::new(&self.fighters[0], &self.fighters[1].guard), now: 0 }
    }

    pub fn fight_from(&mut self, kept: &mut Kept, on_blow: impl FnMut(usize, i64)) -> Fight {
        let State { health, mana, stamina, charges, stored, endurance, shield_endurance, .. } =
            kept.state;
        let ours = State {
            health,
            mana,
            stamina,
            charges,
            stored,
            endurance,
            shield_endurance,
            next_ticks: kept.state.next_ticks.map(|time| time - kept.now),
            ..self.fresh_hero().state
        };
        let fight = self.play(ours, on_blow);
        *kept =
            Kept { state: fight.sides[0].clone(), now: fight.rounds * self.fighters[0].attack_ms };
        fight
    }

    pub fn wait(&mut self, kept: &mut Kept, milliseconds: i64) {
        kept.now += milliseconds;
        kept.state.regenerate(&self.fighters[0], kept.now, &mut self.random);
    }

    /// Returns the milliseconds that it took.
    pub fn rest(&mut self, kept: &mut Kept) -> i64 {
        let start = kept.now;
        while kept.state.health < self.hero_health() {
            let until_tick = kept.state.next_ticks[0] - kept.now;
            self.wait(kept, until_tick);
        }
        kept.now - start
    }
}
