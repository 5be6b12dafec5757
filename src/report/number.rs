//! Numbers as text: never an exponent in a file, and never a rounding that turns "rarely" into "never".

use crate::commands::wording::rounded_percent;
pub(crate) use crate::commands::wording::{decimals_to_show, grouped, percent, rounded};

const FILE_DECIMALS: usize = 6;
const MILLION: u64 = 10_u64.pow(FILE_DECIMALS as u32);

/// From here on a double has no units digit to trust, so a person is shown an exponent.
pub(super) const HUGE: f64 = 1e15;

/// A figure in a file shows at least three significant digits.
const FILE_LEAST_DIGITS: f64 = 100.0;

pub(crate) fn push_whole(out: &mut Vec<u8>, whole: u64) {
    out.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
}

pub(crate) fn push_share(out: &mut Vec<u8>, share: f64) {
    let from_an_end = share.min(1.0 - share);
    push_fixed(out, share, decimals_to_show(from_an_end, FILE_DECIMALS, FILE_LEAST_DIGITS));
}

pub(crate) fn push_real(out: &mut Vec<u8>, real: f64) {
    push_fixed(out, real, decimals_to_show(real.abs(), FILE_DECIMALS, FILE_LEAST_DIGITS));
}

pub(crate) fn push_exact(out: &mut Vec<u8>, exact: f64) {
    // Adding zero takes the sign off a negative zero.
    out.extend_from_slice((exact + 0.0).to_string().as_bytes());
}

fn push_fixed(out: &mut Vec<u8>, value: f64, decimals: usize) {
    if decimals == FILE_DECIMALS && (0.0..1e6).contains(&value) {
        // A run's files hold millions of these, and integers print several times faster than doubles.
        let millionths = (value * MILLION as f64).round() as u64;
        push_whole(out, millionths / MILLION);
        let point = out.len();
        push_whole(out, MILLION + millionths % MILLION);
        out[point] = b'.';
    } else {
        out.extend_from_slice(format!("{value:.decimals$}").as_bytes());
    }
}

/// Writes a bound as `<0.0004%`, rounded so that it stays true.
pub(crate) fn percent_below(bound: f64) -> String {
    format!("<{}", rounded_percent(bound, f64::ceil))
}

/// Writes a bound as `>99.9996%`, rounded so that it stays true.
pub(crate) fn percent_above(bound: f64) -> String {
    format!(">{}", rounded_percent(bound, f64::floor))
}

/// Writes an interval's margin in points, rounded up to two digits: `0.088`, `2.3`.
pub(crate) fn points(margin: f64) -> String {
    let points = margin * 100.0;
    // From above 9.9, the digits round up to 10 and need no further decimal.
    rounded(points, decimals_to_show(points, 1, 9.901), f64::ceil)
}

/// Writes a step of arithmetic for a person, with up to four decimals, more for what is small, and no trailing zeros.
pub(crate) fn brief(value: f64) -> String {
    let decimals = decimals_to_show(value.abs(), 4, FILE_LEAST_DIGITS);
    match value {
        _ if !value.is_finite() => "too large".into(),
        _ if value != 0.0 && !(1e-9..HUGE).contains(&value.abs()) => format!("{value:.3e}"),
        _ => {
            format!("{:.decimals$}", value + 0.0).trim_end_matches('0').trim_end_matches('.').into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pushed(push: fn(&mut Vec<u8>, f64), value: f64) -> String {
        let mut out = Vec::new();
        push(&mut out, value);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn only_never_and_always_print_as_zero_and_one() {
        let shares = [0.0, 1.0, 0.726_780_3, 0.0001, 0.000_003_841, 1e-12, 1.0 - 1e-12];
        let expected = [
            "0.000000",
            "1.000000",
            "0.726780",
            "0.000100",
            "0.00000384",
            "0.00000000000100",
            "0.999999999999000",
        ];
        assert_eq!(shares.map(|share| pushed(push_share, share)), expected);
        assert!(pushed(push_share, 1_f64.next_down()).parse::<f64>().unwrap() < 1.0);
    }

    #[test]
    fn no_figure_in_a_file_has_an_exponent() {
        let reals = [8.280_690_2, 0.999_999_7, -0.5, -0.0, 2e21, 5e-9];
        let expected = [
            "8.280690",
            "1.000000",
            "-0.500000",
            "0.000000",
            "2000000000000000000000.000000",
            "0.00000000500",
        ];
        assert_eq!(reals.map(|real| pushed(push_real, real)), expected);
        assert_eq!(
            [3.0, 1e-7, -0.0].map(|exact| pushed(push_exact, exact)),
            ["3", "0.0000001", "0"]
        );
    }

    #[test]
    fn percentages_keep_their_distance_from_the_ends() {
        assert_eq!(
            [0.7268, 0.0004, 0.99997, 1e-6].map(percent),
            ["72.7%", "0.04%", "99.997%", "0.0001%"]
        );
        assert_eq!([3.84e-6, 0.0031, 0.2775].map(percent_below), ["<0.0004%", "<0.4%", "<27.8%"]);
        assert_eq!(
            [0.000_874, 0.000_996, 0.001_24, 0.022_5].map(points),
            ["0.088", "0.10", "0.13", "2.3"]
        );
        assert_eq!(percent_above(1.0 - 3.1e-6), ">99.9996%");
        assert_eq!([0, 999, 1000, 12_003_004].map(grouped), ["0", "999", "1,000", "12,003,004"]);
    }
}
