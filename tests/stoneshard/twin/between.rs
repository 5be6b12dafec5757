//! The twin's hero from one fight to the next. Time passes turn by turn.

use super::{Fight, Rules, Twin};

/// All that the hero keeps. Each pair is for health and for energy.
#[derive(Clone, Copy, Default)]
pub struct Kept {
    pub levels: [i64; 2],
    meters: [f64; 2],
    bandages: i64,
    medicines: i64,
}

impl<R: Rules> Twin<R> {
    pub fn fresh_hero(&self) -> Kept {
        let hero = &self.actors[0];
        Kept {
            levels: [hero.health, hero.energy],
            meters: [0.0; 2],
            bandages: hero.tactics.bandages.count,
            medicines: hero.tactics.medicines.count,
        }
    }

    pub fn fight_from(&mut self, kept: &mut Kept, on_blow: impl FnMut(usize, i64)) -> Fight {
        self.reset();
        let hero = &mut self.states[0];
        [hero.health, hero.energy] = kept.levels;
        (hero.meter, hero.bandages, hero.medicines) =
            (kept.meters[1], kept.bandages, kept.medicines);
        let fight = self.play(on_blow);
        let hero = &self.states[0];
        kept.levels = [hero.health, hero.energy];
        (kept.meters[1], kept.bandages, kept.medicines) =
            (hero.meter, hero.bandages, hero.medicines);
        fight
    }

    pub fn walk(&self, kept: &mut Kept, turns: u64) {
        (0..turns).for_each(|_| self.pass_turn(kept, self.walk));
    }

    /// Returns the turns that it took.
    pub fn rest(&self, kept: &mut Kept) -> u64 {
        let mut turns = 0;
        while kept.levels[0] < self.actors[0].health {
            self.pass_turn(kept, self.rest);
            turns += 1;
        }
        turns
    }

    fn pass_turn(&self, kept: &mut Kept, rates: [(f64, i64); 2]) {
        let full = [self.actors[0].health, self.actors[0].energy];
        for (pool, (per_turn, per_meter)) in rates.into_iter().enumerate() {
            kept.meters[pool] += per_turn;
            while kept.meters[pool] > 99.999_999 {
                kept.meters[pool] -= 100.0;
                kept.levels[pool] = full[pool].min(kept.levels[pool] + per_meter);
            }
        }
    }
}
