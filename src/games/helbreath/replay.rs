//! Describes the watched fight for `replay`. A roll follows from its key, so it is simply drawn again.

use fearless_simd::prelude::*;

use super::attack::{AttackKind, CRUSHING, Hit, RUN_BITS, STYLE_SHIFT};
use super::compile::CompiledAttack;
use super::damage::{Armour, BLOCKED, BROKEN, COVER_BITS};
use super::regeneration::{Pool, Tick};
use super::round::PassContext;
use super::stats::{PIECES, Style};
use crate::engine::contract::explanation::CompactNumber;
use crate::engine::{Chance, Column, Effect, Event, Roll, Side, Wave};

pub(super) fn attack<S: Simd>(
    attack: &CompiledAttack,
    pass: PassContext,
    [amount, removed]: [i32; 2],
    wave: &Wave<'_, S>,
) -> Event {
    let blow = wave.watched(pass.blows);
    let (lands, armour) = (blow >= 0, attack.damage.armour);
    let marked_row = if armour.is_some() { blow >> COVER_BITS } else { blow };
    let row = if lands { marked_row } else { !marked_row };
    let [to_hit, to_crush, to_dash, _] =
        pass.dice.draw(wave, pass.hit_key(), Wave::<S>::vector_at(0)).rolls();
    let hit = |hit: Hit| {
        let sign = if lands { '≤' } else { '>' };
        format!("hit {} {sign} {}", (to_hit.watched() * 100.0).ceil(), hit.threshold.0)
    };
    let (mut stages, mut style) = (Vec::new(), Style::Normal);
    let action = match &attack.kind {
        AttackKind::Strike(strike) => {
            stages.push(hit(strike.hit));
            if lands && strike.dice.count > 0 {
                let total = strike.dice.lowest() + i64::from(row);
                stages.push(format!("{} rolls {total}", strike.dice));
            }
            "strike"
        }
        AttackKind::Cast(cast) => {
            stages.push(format!("{} MP left", wave.watched(cast.mana.pool)));
            stages.push(hit(cast.hit));
            stages.extend(percentile("crush", to_crush, cast.crush).filter(|_| lands));
            if lands && row == 1 { "crushing spell" } else { "spell" }
        }
        AttackKind::Swing(swing) => {
            style = Style::ALL[(row >> STYLE_SHIFT) as usize];
            if let Some((chance, cost)) = swing.dash.filter(|_| style != Style::Critical) {
                let stamina = wave.watched(cost.pool);
                if style == Style::Dash || stamina >= cost.amount {
                    stages.extend(percentile("dash", to_dash, chance));
                }
                stages.push(format!("{stamina} SP left"));
            }
            stages.push(hit(swing.hits[style as usize]));
            if lands {
                stages.push(format!("hit {} of 4 in a row", (row & RUN_BITS) + 1));
                stages.extend(percentile("crush", to_crush, swing.crush));
            }
            style.name()
        }
    };
    let crushes = lands && matches!(attack.kind, AttackKind::Swing(_)) && row & CRUSHING != 0;
    let action = if crushes { format!("crushing {action}") } else { action.into() };
    if !lands {
        return event(&action, pass, pass.side.other(), stages, Effect::Miss, wave);
    }
    let incoming = attack.damage.incoming[row as usize];
    if incoming != f64::from(amount) {
        stages.push(format!("{incoming} before absorption"));
    }
    if let Some(armour) = armour {
        stages.extend(cover(armour, blow, pass, wave));
    }
    let (amount, removed) = (amount.cast_unsigned(), removed.cast_unsigned());
    let effect = Effect::Blow { amount, removed, critical: style == Style::Critical };
    event(&action, pass, pass.side.other(), stages, effect, wave)
}

fn cover<S: Simd>(armour: Armour, blow: i32, pass: PassContext, wave: &Wave<'_, S>) -> Vec<String> {
    let [_, to_block, ..] = pass.dice.draw(wave, pass.cover_key(), Wave::<S>::vector_at(0)).rolls();
    let (piece, broken, blocked) =
        ((blow % BROKEN) as usize, blow & BROKEN != 0, blow & BLOCKED != 0);
    let mut stages =
        vec![format!("on the {}{}", if broken { "broken " } else { "" }, PIECES[piece])];
    let left = |column: Option<Column>| column.map(|column| wave.watched(column));
    let [piece_left, shield_left] =
        armour.wear.map_or([None; 2], |wear| [wear.pieces[piece], wear.shield].map(left));
    if blocked || shield_left != Some(0) {
        stages.extend(percentile("block", to_block, armour.block));
    }
    for (name, left, is_worn) in
        [(PIECES[piece], piece_left, !broken), ("shield", shield_left, blocked)]
    {
        stages.extend(left.filter(|_| is_worn).map(|left| match left {
            0 => format!("the {name} breaks"),
            _ => format!("{name} endurance {left}"),
        }));
    }
    stages
}

pub(super) fn tick<S: Simd>(
    tick: &Tick,
    pass: PassContext,
    [rolled, restored]: [i32; 2],
    wave: &Wave<'_, S>,
) -> Event {
    let (name, effect) = match tick.pool {
        Pool::Health => ("HP", Effect::Heal { restored: restored.cast_unsigned() }),
        Pool::Mana => ("MP", Effect::Other),
        Pool::Stamina => ("SP", Effect::Other),
    };
    let stages = vec![
        format!("rolls {rolled}"),
        format!("{} of {} {name}", wave.watched(tick.column), tick.full),
    ];
    event(&format!("{name} tick"), pass, pass.side, stages, effect, wave)
}

fn event<S: Simd>(
    action: &str,
    pass: PassContext,
    target: Side,
    mut stages: Vec<String>,
    effect: Effect,
    wave: &Wave<'_, S>,
) -> Event {
    stages.insert(0, format!("at {} s", CompactNumber(pass.occurrence.time_ms as f64 / 1000.0)));
    wave.event([pass.side as usize, target as usize], action, stages, effect)
}

/// Describes a roll against a chance, unless the chance is 0.
fn percentile<S: Simd>(name: &str, roll: Roll<S>, chance: Chance) -> Option<String> {
    (chance != Chance::NEVER).then(|| roll.describe(name, chance))
}
