//! Describes the watched fight for `replay`.

use fearless_simd::prelude::*;

use super::compile::{EndOfRound, FighterColumns, Use, UseName};
use super::round::Rolled;
use crate::engine::contract::explanation::CompactNumber;
use crate::engine::{Chance, Effect, Event, Roll, Wave};

pub(super) fn blow<S: Simd>(
    used: &Use,
    rolled: &Rolled<S>,
    removed: i32,
    wave: &Wave<'_, S>,
) -> Event {
    let (amount, removed) = (rolled.amount[0].cast_unsigned(), removed.cast_unsigned());
    let critical = rolled.critical.test(0);
    let blow = Effect::Blow { amount, removed, critical };
    let effect = if rolled.lands.test(0) { blow } else { Effect::Miss };
    wave.event(
        [used.actor.index(), used.target.index()],
        &used.label(),
        stages(used, rolled),
        effect,
    )
}

pub(super) fn heal<S: Simd>(
    used: &Use,
    rolled: &Rolled<S>,
    restored: i32,
    wave: &Wave<'_, S>,
) -> Event {
    let restored = restored.cast_unsigned();
    let effect = if rolled.lands.test(0) { Effect::Heal { restored } } else { Effect::Other };
    wave.event([used.actor.index(); 2], &used.label(), stages(used, rolled), effect)
}

pub(super) fn lifesteal<S: Simd>(
    action: &str,
    owner: FighterColumns,
    share: f64,
    removed: i32,
    restored: i32,
    wave: &Wave<'_, S>,
) -> Event {
    let stages = vec![format!("{}% of {removed}", CompactNumber(share * 100.0))];
    let effect = Effect::Heal { restored: restored.cast_unsigned() };
    wave.event([owner.index(); 2], action, stages, effect)
}

pub(super) fn steal<S: Simd>(
    gems: &EndOfRound,
    mine: [u32; 2],
    theirs: [u32; 2],
    wave: &Wave<'_, S>,
) -> Event {
    let left = match gems.opponent.stats {
        Some([strength, intellect]) if strength == intellect => format!("power {}", theirs[0]),
        _ => format!("STR {}, NTL {}", theirs[0], theirs[1]),
    };
    let stages =
        vec![format!("now has STR {}, NTL {}", mine[0], mine[1]), format!("leaves {left}")];
    wave.event([gems.owner.index(), gems.opponent.index()], "steal", stages, Effect::Other)
}

impl Use {
    /// Gives the name of its action.
    pub fn label(&self) -> String {
        let kind = self.odds.kind;
        match self.name {
            UseName::Slot { index, repeat } => {
                format!("{} {}{}", kind.name(), index + 1, if repeat { " again" } else { "" })
            }
            UseName::Strike { index: 0 } => kind.pick("strike", "spell").into(),
            UseName::Strike { .. } => kind.pick("extra strike", "extra spell").into(),
        }
    }
}

fn stages<S: Simd>(used: &Use, rolled: &Rolled<S>) -> Vec<String> {
    let [size, to_hit, to_crit, to_happen] = rolled.rolls;
    let mut stages = Vec::new();
    if let Some(happens) = used.happens {
        stages.push(match used.name {
            UseName::Slot { .. } => d100("doublehit", to_happen, happens),
            UseName::Strike { .. } => to_happen.describe("speed", happens),
        });
    }
    stages.push(d100("hit", to_hit, used.odds.hit));
    if rolled.lands.test(0) {
        stages.push(to_crit.describe("crit", used.odds.crit));
        let amount = used.odds.amount;
        stages.push(if rolled.critical.test(0) {
            let plain = amount.whole_roll(size, rolled.stat);
            format!("size {} × {}", plain[0], amount.crit_mult)
        } else {
            format!("size {}", rolled.amount[0])
        });
    }
    stages
}

/// Shows a roll as the game's own die would, for a chance that is a whole percentage.
fn d100<S: Simd>(name: &str, roll: Roll<S>, chance: Chance) -> String {
    let sign = if roll.passes(chance).test(0) { '≤' } else { '>' };
    format!("{name} {} {sign} {:.0}", (roll.watched() * 100.0).ceil(), chance.probability() * 100.0)
}
