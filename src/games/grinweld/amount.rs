//! The size of a blow or a heal: a real roll, rounded; on a crit multiplied and rounded again.
//!
//! Doubles can play any matchup. Single precision is twice as fast but rounds some products wrongly, so it is used
//! only where the matchup's numbers prove it right.

use fearless_simd::prelude::*;

use crate::engine::contract::rounding;
use crate::engine::{Ints, MAX_HEALTH, Mask, MaskExt, OUTCOMES, Reals, Roll, small_product};

const LARGEST: f64 = MAX_HEALTH as f64;

/// The bounds of the real roll.
#[derive(Clone, Copy)]
pub(super) struct Range {
    /// STR, NTL or power as the fight starts.
    pub stat: f64,
    /// The low and high bound for each point of the stat.
    pub per_point: [f64; 2],
}

impl Range {
    pub fn low(self) -> f64 {
        self.stat * self.per_point[0]
    }

    pub fn high(self) -> f64 {
        self.stat * self.per_point[1]
    }

    /// The lowest and highest whole roll. A range that ends on a half never quite reaches it.
    pub fn rounded(self) -> [f64; 2] {
        let lowest = rounding::round(self.low());
        [lowest, rounding::ceil(self.high() - 0.5).max(lowest)]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Amount {
    pub range: Range,
    pub crit_mult: f64,
    least: i32,
    /// Whether a roll at the starting stat can fall below `least`. One at a stolen stat always may.
    falls_short: bool,
    narrow: Option<Narrow>,
}

impl Amount {
    pub fn new(range: Range, crit_mult: f64, least: i32) -> Self {
        let lowest = rounding::round(range.rounded()[0] * crit_mult.min(1.0));
        let falls_short = lowest < least.into();
        Self { range, crit_mult, least, falls_short, narrow: Narrow::prove(range, crit_mult) }
    }

    /// Returns the amount if it is narrow and needs no minimum, rebuilt with constants that the compiler can fold.
    #[inline(always)]
    pub fn as_narrow(self) -> Option<Self> {
        let (Some(narrow), false) = (self.narrow, self.falls_short) else { return None };
        Some(Self {
            narrow: Some(Narrow { small_mult: None, ..narrow }),
            falls_short: false,
            ..self
        })
    }

    /// Returns the amount, rebuilt likewise, if a crit also multiplies by a whole number and every result fits 16 bits.
    #[inline(always)]
    pub fn as_small(self) -> Option<Self> {
        let small = Narrow { small_mult: Some(self.narrow?.small_mult?), ..self.narrow? };
        Some(Self { narrow: Some(small), ..self.as_narrow()? })
    }

    /// The lowest and highest result at the starting stat.
    pub fn bounds(&self, critical: bool) -> [f64; 2] {
        let mult = if critical { self.crit_mult } else { 1.0 };
        self.range
            .rounded()
            .map(|roll| rounding::round(roll * mult).clamp(self.least.into(), LARGEST))
    }

    /// Rolls the amount, which is 0 where the use does not land. `stat` is each fight's own, where it can be stolen.
    #[inline(always)]
    pub fn roll<S: Simd>(
        &self,
        roll: Roll<S>,
        lands: Mask<S>,
        critical: Mask<S>,
        stat: Option<Ints<S>>,
    ) -> Ints<S> {
        let amounts = match (self.narrow, stat) {
            (Some(narrow), None) => narrow.roll(roll, lands, critical),
            _ => {
                let whole = rounding::round_lanes(self.real_roll(roll, stat));
                let crit = rounding::round_lanes(whole * self.crit_mult);
                lands.keep(
                    critical
                        .select(crit.at_most(LARGEST).to_ints(), whole.at_most(LARGEST).to_ints()),
                )
            }
        };
        if self.falls_short || stat.is_some() {
            lands.keep(amounts.max(self.least))
        } else {
            amounts
        }
    }

    /// The rounded roll, before the crit and the minimum.
    pub fn whole_roll<S: Simd>(&self, roll: Roll<S>, stat: Option<Ints<S>>) -> Ints<S> {
        let all = Mask::<S>::splat(roll.centred().token(), true);
        Self { least: 0, ..*self }.roll(roll, all, !all, stat)
    }

    #[inline(always)]
    fn real_roll<S: Simd>(&self, roll: Roll<S>, stat: Option<Ints<S>>) -> Reals<S> {
        let [low, high] = self.range.per_point;
        let per_point = roll.unit() * (high - low) + low;
        match stat {
            Some(stat) => per_point * Reals::from_unsigned(stat),
            None => per_point * self.range.stat,
        }
    }
}

/// `round(share × amount)`, for lifesteal.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub value: f64,
    /// With this half, single precision rounds as doubles do.
    narrow_half: Option<f32>,
}

impl Share {
    pub fn new(value: f64, largest_amount: i32) -> Self {
        Self { value, narrow_half: denominator(value, largest_amount.into()).map(half) }
    }

    #[inline(always)]
    pub fn of<S: Simd>(self, amounts: Ints<S>) -> Ints<S> {
        match self.narrow_half {
            Some(half) => (amounts.to_float::<S::f32s>() * self.value as f32 + half).to_int(),
            None => {
                let shares = Reals::<S>::from_unsigned(amounts) * self.value;
                rounding::round_lanes(shares).at_most(LARGEST).to_ints()
            }
        }
    }
}

/// Gives q for a factor of p/q, if single precision can round its product with every whole number up to `highest`.
///
/// The products lie on multiples of 1/q, and halves on those of 1/2q. So a quarter of 1/q added to the [`half`] puts each
/// product that far from a boundary: more than the error, below this size.
fn denominator(factor: f64, highest: f64) -> Option<f64> {
    let is_denominator = |q: &f64| (factor * q - libm::round(factor * q)).abs() < 1e-12;
    let denominator =
        [1.0, 2.0, 4.0, 10.0, 20.0, 100.0, 1000.0].into_iter().find(is_denominator)?;
    ((highest * factor.max(1.0) + 1.0) * denominator < f64::from(1 << 20)).then_some(denominator)
}

fn half(denominator: f64) -> f32 {
    (0.5 + 0.25 / denominator) as f32
}

/// The roll in single precision. Its operations are exactly rounded and never fused, so every processor agrees.
#[derive(Clone, Copy)]
struct Narrow {
    scale: f32,
    /// The middle of the range, plus the half that turns truncating into rounding.
    centre: f32,
    crit_mult: f32,
    crit_half: f32,
    /// The crit's multiplier, if it is whole and every result fits 16 bits.
    small_mult: Option<u16>,
}

impl Narrow {
    /// Rounding errors are under three steps of 2^-24 of the range's top. While that top is within this many times
    /// the range's width, they move the distribution function by under 0.000003.
    const TOP_OVER_WIDTH: f64 = 16.0;

    /// Pulls in the ends of a range, where a rounding error would let an impossible value through.
    const SHRINK: f64 = 1.0 - 6e-6;

    fn prove(range: Range, crit_mult: f64) -> Option<Self> {
        let [lowest, highest] = range.rounded();
        let denominator = denominator(crit_mult, highest)?;
        let is_small =
            denominator == 1.0 && highest.max(1.0) * crit_mult.max(1.0) <= u16::MAX.into();
        let with = |centre: f64, width: f64| Self {
            scale: (width / OUTCOMES) as f32,
            centre: (centre + 0.5) as f32,
            crit_mult: crit_mult as f32,
            crit_half: half(denominator),
            small_mult: is_small.then_some(libm::round(crit_mult) as u16),
        };
        if lowest == highest {
            return Some(with(lowest, 0.0));
        }
        let width = range.high() - range.low();
        if range.high() + 0.5 > width * Self::TOP_OVER_WIDTH {
            return None;
        }
        let stays_in_range = |narrow: &Self| {
            let end =
                |roll: i32| f64::from(libm::truncf(roll as f32 * narrow.scale + narrow.centre));
            end(i32::MIN) >= lowest && end(i32::MAX) <= highest
        };
        [width, width * Self::SHRINK]
            .map(|used| with(range.low() + width / 2.0, used))
            .into_iter()
            .find(stays_in_range)
    }

    #[inline(always)]
    fn roll<S: Simd>(self, roll: Roll<S>, lands: Mask<S>, critical: Mask<S>) -> Ints<S> {
        let real = roll.centred() * self.scale + self.centre;
        if let Some(crit_mult) = self.small_mult {
            // A lane that lands is -1, so this is 0 for a miss, 1 for a hit and the multiplier for a crit.
            let times = (critical.to_vector() & (i32::from(crit_mult) - 1)) - lands.to_vector();
            return small_product::<S>(real.to_int(), times);
        }
        let whole = real.trunc();
        lands.keep(critical.select(whole * self.crit_mult + self.crit_half, whole).to_int())
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Fallback, mask32x4};
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn rolled(amount: &Amount, roll: i64, critical: bool) -> i64 {
        let simd = Fallback::new();
        let [lands, critical] = [true, critical].map(|holds| mask32x4::splat(simd, holds));
        amount.roll(Roll::fixed(simd, roll as i32), lands, critical, None)[0].into()
    }

    /// Rolls rise with the random number, so bisection gives the exact share of all 2^32 that are at most `value`.
    fn share_up_to(amount: &Amount, value: i64) -> f64 {
        let (mut low, mut high) = (i64::from(i32::MIN), 1_i64 << 31);
        while low < high {
            let middle = (low + high) >> 1;
            if rolled(amount, middle, false) <= value { low = middle + 1 } else { high = middle }
        }
        low as f64 / OUTCOMES + 0.5
    }

    #[test]
    fn the_distribution_is_within_a_hundred_thousandth_and_never_leaves_its_range() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut narrow_ranges = 0;
        for case in 0..3000 {
            let top = 10_f64.powf(random.random_range(0.0..9.0));
            let bounds = [top * random.random_range(0.0..0.999), top];
            // A third of the ranges start and end exactly on a rounding boundary.
            let [low, high] = if case % 3 == 0 {
                [bounds[0].floor() + 0.5, bounds[1].floor() + 1.5]
            } else {
                bounds
            };
            let amount = Amount::new(Range { stat: 1.0, per_point: [low, high] }, 4.5, 0);
            narrow_ranges += u32::from(amount.narrow.is_some());
            let (first, last) =
                (rolled(&amount, i32::MIN.into(), false), rolled(&amount, i32::MAX.into(), false));
            assert!(
                first as f64 > low - 0.5 && last as f64 <= high + 0.5,
                "{low}..{high} gives {first}..{last}"
            );
            for value in [first, last - 1, random.random_range(first..=last)] {
                let ideal = ((value as f64 + 0.5 - low) / (high - low)).clamp(0.0, 1.0);
                assert!(
                    (share_up_to(&amount, value) - ideal).abs() < 1e-5,
                    "{value} of {low}..{high}"
                );
            }
        }
        assert!((1000..2000).contains(&narrow_ranges), "both paths are tried: {narrow_ranges}");
    }

    #[test]
    fn a_share_rounds_as_integer_arithmetic_does() {
        let (mut random, mut narrow) = (Xoshiro256PlusPlus::seed_from_u64(3), 0);
        for _ in 0..200_000 {
            let thousandths = random.random_range(0..200) * [1, 10, 50][random.random_range(0..3)];
            let amount = 10_f64.powf(random.random_range(0.0..7.0)) as i64;
            let share = Share::new(thousandths as f64 / 1000.0, amount as i32);
            narrow += u32::from(share.narrow_half.is_some());
            let found =
                share.of::<Fallback>(Ints::<Fallback>::splat(Fallback::new(), amount as i32))[0];
            assert_eq!(
                i64::from(found),
                (amount * thousandths + 500) / 1000,
                "{amount} × {thousandths}"
            );
        }
        assert!((50_000..150_000).contains(&narrow), "both paths are tried: {narrow}");
    }

    #[test]
    fn a_crit_rounds_as_integer_arithmetic_does() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        for _ in 0..200_000 {
            let thousandths =
                random.random_range(0..200) * [1, 10, 50, 500][random.random_range(0..4)];
            let roll = 10_f64.powf(random.random_range(0.0..9.5)) as i64;
            let amount = Amount::new(
                Range { stat: roll as f64, per_point: [1.0; 2] },
                thousandths as f64 / 1000.0,
                1,
            );
            let rounding = ((roll * thousandths + 500) / 1000).clamp(1, MAX_HEALTH.into());
            assert_eq!(rolled(&amount, 0, true), rounding, "{roll} × {thousandths} / 1000");
        }
    }
}
