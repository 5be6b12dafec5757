//! From a blow that landed to health lost: the armour that it meets, and a table of what gets through.
//!
//! The passes of one attack hand on a column of blows. A blow that landed is a row of its attack's table; one that did
//! not is that row's complement, and so negative. Armour appends the cover that it met as four more bits.

use fearless_simd::prelude::*;

use super::formulas::{Cover, HelbreathFormulas, Hide, saturated};
use super::round::PassContext;
use super::stats::PIECES;
use crate::engine::{
    Chance, Column, Ints, Layout, MAX_HEALTH, MaskExt, Reals, SelectedVectors, ValueTable, Wave,
};

/// A cover is the place of the struck piece among [`PIECES`], with these flags.
pub(super) const BROKEN: i32 = 4;
pub(super) const BLOCKED: i32 = 8;
pub(super) const COVER_BITS: u32 = 4;

/// What a target sets against physical blows.
#[expect(clippy::large_enum_variant, reason = "one for each attack, read in place by the kernel")]
pub(super) enum Defences {
    None,
    Hide(Hide),
    Gear { pieces: [Option<Cover>; 4], shield: Option<Cover>, armour: Armour },
}

/// The rolls and the wear of a character's armour and shield.
#[derive(Clone, Copy)]
pub(super) struct Armour {
    /// The highest roll that strikes each of the first three pieces.
    locations: [i32; 3],
    pub block: Chance,
    pub wear: Option<Wear>,
}

#[derive(Clone, Copy)]
pub(super) struct Wear {
    /// The endurance left of whatever can break.
    pub pieces: [Option<Column>; 4],
    pub shield: Option<Column>,
    /// A blow's cost to the struck piece; then, on a block, to that piece and to the shield.
    costs: [i32; 3],
}

impl Defences {
    pub fn compile(formulas: &mut HelbreathFormulas<'_>, layout: &mut Layout) -> Self {
        let them = formulas.defender;
        if them.is_monster {
            return formulas.hide().map_or(Self::None, Self::Hide);
        }
        let (pieces, shield) = (formulas.pieces(), formulas.shield());
        if shield.is_none() && pieces.iter().all(Option::is_none) {
            return Self::None;
        }
        let locations = formulas.locations().map(Chance::last_pass);
        let mut endurance = |item: &str| {
            them.optional(&format!("{item}.endurance")).map(|left| layout.add_column(left as i32))
        };
        let (worn, held) =
            (PIECES.map(|piece| endurance(&format!("armour.{piece}"))), endurance("shield"));
        let wear = (held.is_some() || worn.iter().any(Option::is_some)).then(|| Wear {
            pieces: worn,
            shield: held,
            costs: formulas.wear().map(saturated),
        });
        let block = shield.map_or(Chance::NEVER, |(_, chance)| chance);
        Self::Gear {
            pieces,
            shield: shield.map(|(cover, _)| cover),
            armour: Armour { locations, block, wear },
        }
    }

    pub fn armour(&self) -> Option<Armour> {
        if let Self::Gear { armour, .. } = *self { Some(armour) } else { None }
    }

    /// Walks one blow through, for `explain`.
    pub fn show(&self, formulas: &mut HelbreathFormulas<'_>, damage: f64) {
        match *self {
            Self::None => {}
            Self::Hide(hide) => formulas.show_hide(hide, damage),
            Self::Gear { pieces, shield, .. } => {
                let pieces = pieces.map(Option::unwrap_or_default);
                for (name, piece) in PIECES.iter().zip(pieces) {
                    formulas.show_cover(&format!("on the {name}"), piece, Cover::default(), damage);
                }
                if let Some(shield) = shield {
                    formulas.show_cover("chest and block", pieces[0], shield, damage);
                }
            }
        }
    }
}

/// Every size that one attack's blows can have.
pub(super) struct DamageTable {
    /// Each row as it enters the absorption stage.
    pub incoming: Vec<f64>,
    pub armour: Option<Armour>,
    /// The damage that gets through for each row. With `softening`, it is that at the monster's last HP.
    pub table: ValueTable,
    pub softening: Option<Softening>,
}

/// A hide that depends on the monster's health cannot go in the table. The share that gets through is a line.
#[derive(Clone, Copy)]
pub(super) struct Softening {
    at_no_health: f64,
    per_health: f64,
}

impl Softening {
    /// `health` is the target's before the blow.
    #[inline(always)]
    pub fn amounts<S: Simd>(self, incoming: &[f64], blows: Ints<S>, health: Ints<S>) -> Ints<S> {
        let through = Reals::<S>::from_unsigned(health) * self.per_health + self.at_no_health;
        let incoming = Reals::gather(blows.token(), incoming, blows.max(0));
        (incoming * through).floor().at_most(MAX_HEALTH.into()).to_ints().max(1)
    }
}

impl DamageTable {
    pub fn new(incoming: Vec<f64>, defences: &Defences, full_health: i32) -> Self {
        let rows = incoming.iter().copied();
        let mut softening = None;
        let table = match *defences {
            Defences::None => rows.map(saturated).collect(),
            Defences::Hide(hide) if hide.softening == 0.0 => {
                rows.map(|row| saturated(hide.absorb(row, 1.0))).collect()
            }
            Defences::Hide(hide @ Hide { share, softening: lost }) => {
                // The line's rounding errors are under this, so a whole product never comes out a hair short. A product
                // that is not whole stays clear of it while damage times health is below 10^10.
                let margin = 4.0 * f64::EPSILON;
                softening = Some(Softening {
                    at_no_health: 1.0 - share * (1.0 - lost) + margin,
                    per_health: -share * lost / f64::from(full_health),
                });
                rows.map(|row| saturated(hide.absorb(row, 1.0 / f64::from(full_health)))).collect()
            }
            Defences::Gear { pieces, shield, .. } => {
                let through = |row: f64, cover: i32| {
                    let piece = pieces[(cover % BROKEN) as usize].filter(|_| cover & BROKEN == 0);
                    let shield = shield.filter(|_| cover & BLOCKED != 0);
                    saturated(piece.unwrap_or_default().absorb(shield.unwrap_or_default(), row))
                };
                rows.flat_map(|row| (0..1 << COVER_BITS).map(move |cover| through(row, cover)))
                    .collect()
            }
        };
        Self { incoming, armour: defences.armour(), table: ValueTable::new(table), softening }
    }

    /// An upper bound on the size of a blow.
    pub fn largest(&self) -> u32 {
        let can_be = |cover: i32| match self.armour {
            None => true,
            Some(armour) => {
                cover & BROKEN == 0
                    || armour
                        .wear
                        .is_some_and(|wear| wear.pieces[(cover % BROKEN) as usize].is_some())
            }
        };
        let entries = (0..).zip(self.table.entries()).filter(|&(index, _)| can_be(index));
        entries.map(|(_, amount)| amount.cast_unsigned()).max().unwrap_or(0)
    }

    /// Works out the size of each blow that landed.
    #[inline(always)]
    pub fn find_amounts<S: Simd>(&self, pass: PassContext, wave: &mut Wave<'_, S>) {
        let Some(hide) = self.softening else {
            let all = SelectedVectors::all(wave);
            return wave.look_up(&self.table, [pass.blows, pass.amounts], &all);
        };
        for at in wave.vectors() {
            let (blows, health) = (wave.get(pass.blows, at), pass.target_health.get(wave, at));
            wave.set(pass.amounts, at, hide.amounts::<S>(&self.incoming, blows, health));
        }
    }
}

impl Armour {
    /// Rolls the location and the block of each blow, and wears what it meets.
    #[inline(always)]
    pub fn cover<S: Simd>(self, pass: PassContext, wave: &mut Wave<'_, S>) {
        let key = pass.cover_key();
        for at in wave.vectors() {
            let [location, to_block, ..] = pass.dice.draw(wave, key, at).rolls();
            let blows = wave.get(pass.blows, at);
            let [chest, legs, hauberk] = self.locations;
            // A lane that holds is -1.
            let piece = -(location.fails(chest).to_vector()
                + location.fails(legs).to_vector()
                + location.fails(hauberk).to_vector());
            let mut cover = piece | (to_block.passes(self.block).to_vector() & BLOCKED);
            if let Some(wear) = self.wear {
                let landed = !(blows >> 31);
                let [plain_cost, blocked_cost, shield_cost] = wear.costs;
                if let Some(shield) = wear.shield {
                    let left = wave.get(shield, at);
                    cover = left.simd_gt(0).select(cover, piece);
                    let cost = cover.simd_gt(BLOCKED - 1).keep(landed & shield_cost);
                    wave.set(shield, at, (left - cost).max(0));
                }
                let cost =
                    cover.simd_gt(BLOCKED - 1).select(landed & blocked_cost, landed & plain_cost);
                for index in 0..PIECES.len() {
                    let Some(column) = wear.pieces[index] else { continue };
                    let (left, struck) = (wave.get(column, at), piece.simd_eq(index as i32));
                    cover |= (struck & left.simd_eq(0)).to_vector() & BROKEN;
                    wave.set(column, at, (left - struck.keep(cost)).max(0));
                }
            }
            wave.set(pass.blows, at, blows << COVER_BITS | cover);
        }
    }
}
