//! Dice as designers write them: `8d8`, `2d6+3`, or a plain number.

use std::fmt;

use super::{Number, Value};
use crate::engine::MAX_HEALTH;

/// The sum of `count` dice and a bonus. A plain number is a bonus with no dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DiceExpression {
    pub count: u32,
    pub faces: u32,
    pub bonus: i64,
}

impl DiceExpression {
    /// These are the bounds of a plain number.
    pub const NUMBER: Number = Number::whole(0.0, MAX_HEALTH as f64);

    /// Every total's chance is worked out for each matchup, and these keep that quick.
    const MAX_COUNT: u64 = 1000;
    const MAX_TOTAL: u64 = 100_000;

    /// The error tells a designer what to write instead.
    pub fn parse(text: &str) -> Result<Self, String> {
        let shape = || "write how many dice, `d`, their faces and any bonus, as in \"2d6+3\"";
        let digits = |part: &str| {
            let part = part.trim();
            let is_whole = !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
            // Digits fail to parse only if there are too many.
            is_whole.then(|| part.parse().unwrap_or(u64::MAX)).ok_or_else(shape)
        };
        let (count, faces, sign, bonus) = match text.split_once(['d', 'D']) {
            None => (0, 1, 1, digits(text)?),
            Some((count, rest)) => {
                let (faces, bonus) = rest.split_once(['+', '-']).unwrap_or((rest, "0"));
                let count = if count.trim().is_empty() { 1 } else { digits(count)? };
                let (faces, bonus) = (digits(faces)?, digits(bonus)?);
                if count == 0 || faces == 0 {
                    let advice =
                        "roll at least one die of at least one face, or write a plain number";
                    return Err(advice.into());
                }
                (count, faces, if rest.contains('-') { -1 } else { 1 }, bonus)
            }
        };
        if count > Self::MAX_COUNT {
            Err("the limit is 1,000 dice; roll fewer, and add the rest as a bonus".into())
        } else if count.saturating_mul(faces) > Self::MAX_TOTAL {
            Err("the limit of dice times faces is 100,000; add the rest as a bonus".into())
        } else if bonus > MAX_HEALTH.into() {
            Err("the limit of a bonus or a plain number is 2,000,000,000".into())
        } else {
            Ok(Self { count: count as u32, faces: faces as u32, bonus: sign * bonus as i64 })
        }
    }

    /// Reads the value of a [`Kind::Dice`](super::Kind::Dice) field.
    pub fn read(value: &Value) -> Self {
        match value {
            &Value::Number(number) => Self { count: 0, faces: 1, bonus: number as i64 },
            _ => value.as_text().and_then(|text| Self::parse(text).ok()).expect("validated dice"),
        }
    }

    pub fn lowest(self) -> i64 {
        i64::from(self.count) + self.bonus
    }

    pub fn highest(self) -> i64 {
        i64::from(self.count) * i64::from(self.faces) + self.bonus
    }

    /// Gives a rising function from a uniform number in 0..1 to the total's excess over [`lowest`](Self::lowest), so
    /// that one roll serves any number of dice.
    pub fn excess(self) -> impl Fn(f64) -> i32 + Send + Sync + 'static {
        let faces = self.faces as usize;
        // `up_to` is the cumulative distribution. One more die averages it over a window as wide as the die.
        let mut up_to = vec![1.0];
        for _ in 0..self.count {
            let chance = |excess: usize| up_to.get(excess).copied().unwrap_or(1.0);
            let mut window = 0.0;
            let averaged = (0..up_to.len() + faces - 1).map(|excess| {
                window += chance(excess) - excess.checked_sub(faces).map_or(0.0, chance);
                window / faces as f64
            });
            up_to = averaged.collect();
        }
        // The last entry should be 1, but rounding may have left it just short.
        up_to.pop();
        move |unit| up_to.partition_point(|&chance| chance < unit) as i32
    }
}

impl fmt::Display for DiceExpression {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { count: 0, bonus, .. } => write!(formatter, "{bonus}"),
            Self { count, faces, bonus: 0 } => write!(formatter, "{count}d{faces}"),
            Self { count, faces, bonus } => write!(formatter, "{count}d{faces}{bonus:+}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dice_read_as_written() {
        for (text, tidy) in
            [("8d8", "8d8"), (" 2D6 + 3 ", "2d6+3"), ("d20-1", "1d20-1"), ("12", "12")]
        {
            assert_eq!(DiceExpression::parse(text).unwrap().to_string(), tidy);
        }
        let huge = "9".repeat(30);
        let too_large = [format!("{huge}d6"), format!("6d{huge}"), format!("1d6-{huge}"), huge];
        let malformed =
            ["", "d", "8d", "0d6", "2d0", "-2d6", "2d6+", "2d6+-1", "2d6+1d4", "1.5d6", "２d6"];
        for text in
            too_large.iter().map(String::as_str).chain(malformed).chain(["1001d2", "2d50001"])
        {
            assert!(DiceExpression::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn each_total_begins_where_counting_every_throw_puts_it() {
        for (count, faces) in [(0, 1), (3, 1), (1, 6), (2, 6), (3, 3), (8, 8), (10, 10), (30, 12)] {
            let mut throws = vec![1_u128];
            for _ in 0..count {
                let mut more = vec![0; throws.len() + faces - 1];
                for (excess, &ways) in throws.iter().enumerate() {
                    more[excess..excess + faces].iter_mut().for_each(|sum| *sum += ways);
                }
                throws = more;
            }
            let excess = DiceExpression { count, faces: faces as u32, bonus: 5 }.excess();
            let (all, mut so_far) = (throws.iter().sum::<u128>() as f64, 0);
            for (expected, ways) in (0..).zip(throws) {
                let [low, high] = [so_far, so_far + ways].map(|throws| throws as f64 / all);
                so_far += ways;
                if high - low > 1e-11 {
                    assert_eq!([excess(low + 1e-12), excess(high - 1e-12)], [expected; 2]);
                }
            }
        }
    }
}
