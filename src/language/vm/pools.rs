//! Turns one roll into the successes of a pool of tries, by inverting their distribution.

use crate::engine::OUTCOMES;
use crate::language::syntax::tree::MAX_POOL;

/// This many distributions are kept. A pool whose size and chance take few values never works one out twice.
const KEPT: usize = 2048;
/// A roll's top bits say where to start looking.
const GUIDE_BITS: u32 = 6;
/// Outcomes that are this much less likely than the likeliest are left out. No roll could give them.
const NEGLIGIBLE: f64 = 1e-18;

#[derive(Default)]
pub(super) struct Pools(Vec<Option<Box<Pool>>>);

struct Pool {
    count: i32,
    chance: f64,
    /// This is the fewest successes that can be rolled.
    least: i32,
    /// For each number from `least` on, this is how many of a roll's outcomes give no more.
    up_to: Vec<u64>,
    guide: [u16; 1 << GUIDE_BITS],
}

impl Pools {
    /// `place` is one of a roll's 2^32 outcomes.
    #[inline(always)]
    pub fn roll(&mut self, count: i32, chance: f64, place: u32) -> i32 {
        let hash = (chance.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize;
        let index = hash.wrapping_add(count as usize) % KEPT;
        let pool = match self.0.get(index) {
            Some(Some(pool)) if (pool.count, pool.chance) == (count, chance) => pool,
            _ => self.work_out(index, count, chance),
        };
        let mut above = usize::from(pool.guide[(place >> (u32::BITS - GUIDE_BITS)) as usize]);
        while pool.up_to[above] <= place.into() {
            above += 1;
        }
        pool.least + above as i32
    }

    #[cold]
    fn work_out(&mut self, index: usize, count: i32, chance: f64) -> &Pool {
        self.0.resize_with(KEPT, || None);
        self.0[index].insert(Box::new(Pool::new(count, chance)))
    }
}

impl Pool {
    fn new(count: i32, chance: f64) -> Self {
        let (least, weights) = weights(count.clamp(0, MAX_POOL as i32), chance);
        let (all, mut so_far) = (weights.iter().sum::<f64>(), 0.0);
        let outcomes = |weight: &f64| {
            so_far += weight;
            // Each outcome stands in the middle of its step.
            (so_far / all * OUTCOMES + 0.5) as u64
        };
        let up_to = Vec::from_iter(weights.iter().map(outcomes));
        let start = |cell: usize| {
            up_to.partition_point(|&it| it <= (cell as u64) << (u32::BITS - GUIDE_BITS))
        };
        Self { count, chance, least, guide: std::array::from_fn(|cell| start(cell) as u16), up_to }
    }
}

/// Gives the fewest successes that matter, and the relative chance of each number from there on.
fn weights(count: i32, chance: f64) -> (i32, Vec<f64>) {
    if !(chance > 0.0 && chance < 1.0) {
        return (if chance >= 1.0 { count } else { 0 }, vec![1.0]);
    }
    let likeliest = count.min((f64::from(count + 1) * chance) as i32);
    let rise =
        |from: i32| f64::from(count - from) / f64::from(from + 1) * (chance / (1.0 - chance));
    let outwards = |weight: &mut f64, factor: f64| {
        *weight *= factor;
        Some(*weight).filter(|&weight| weight > NEGLIGIBLE)
    };
    let mut weights =
        Vec::from_iter((0..likeliest).rev().map(|to| 1.0 / rise(to)).scan(1.0, outwards));
    let least = likeliest - weights.len() as i32;
    weights.reverse();
    weights.push(1.0);
    weights.extend((likeliest..count).map(rise).scan(1.0, outwards));
    (least, weights)
}
