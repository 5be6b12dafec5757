//! Numbers as people and their spreadsheets write them.

/// What sets off the decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Point,
    Comma,
}

/// A cell's number under each decimal mark; there is one under at least one of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Numeral {
    with_point: Option<f64>,
    with_comma: Option<f64>,
    pub is_percentage: bool,
}

/// What is known of a file's decimal mark.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Convention {
    /// By the roster's `decimal` key.
    stated: Option<Mark>,
    /// What usually goes with the file's separator.
    customary: Option<Mark>,
    shows_point: bool,
    shows_comma: bool,
    /// Whether the column in hand has numbers without any mark.
    has_bare_digits: bool,
}

/// Why a numeral has no one value.
#[derive(Debug, PartialEq)]
pub(super) enum Doubt {
    TwoWays { with_point: f64, with_comma: f64 },
    AgainstStated,
}

impl Mark {
    fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    fn sign(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }
}

impl Numeral {
    pub fn parse(text: &str) -> Option<Self> {
        Self::plainly(text).or_else(|| Self::in_any_form(text))
    }

    /// A short cut for the commonest numbers: `1250`, and `0.25` where no thousands can be meant.
    fn plainly(text: &str) -> Option<Self> {
        let (whole, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let (with_point, with_comma) = match rest.as_bytes() {
            // A double holds any 15 digits.
            [] if (1..=15).contains(&whole.len()) => {
                let number = whole.bytes().fold(0, |sum, digit| 10 * sum + i64::from(digit - b'0'));
                (number as f64, Some(number as f64))
            }
            [b'.', decimals @ ..]
                if decimals.len() != 3 && decimals.iter().all(u8::is_ascii_digit) =>
            {
                (text.parse().ok().filter(|number: &f64| number.is_finite())?, None)
            }
            _ => return None,
        };
        Some(Self { with_point: Some(with_point), with_comma, is_percentage: false })
    }

    fn in_any_form(text: &str) -> Option<Self> {
        if !text.contains(char::is_numeric) {
            return None;
        }
        let text: String = text.chars().map(plain).collect();
        // Turkish puts the sign first.
        let percentage = text.strip_suffix('%').or(text.strip_prefix('%'));
        let digits = percentage.unwrap_or(&text).trim();
        let [with_point, with_comma] = [Mark::Point, Mark::Comma].map(|mark| value(digits, mark));
        with_point.or(with_comma)?;
        Some(Self { with_point, with_comma, is_percentage: percentage.is_some() })
    }

    pub fn with(&self, mark: Mark) -> Option<f64> {
        if mark == Mark::Point { self.with_point } else { self.with_comma }
    }

    /// For a numeral that reads two ways: whether this mark makes its sign one of thousands.
    fn is_grouped_under(&self, mark: Mark) -> bool {
        self.with(mark).map(f64::abs) > self.with(mark.other()).map(f64::abs)
    }
}

/// The ASCII character that a typographic or full-width one stands for.
fn plain(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or('?'),
        '−' | '–' => '-',
        '’' => '\'',
        '\u{a0}' | '\u{2007}' | '\u{2009}' | '\u{202f}' => ' ',
        _ => character,
    }
}

fn value(text: &str, mark: Mark) -> Option<f64> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (mantissa, exponent) =
        unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, decimals) = mantissa.split_once(mark.sign()).unwrap_or((mantissa, ""));
    let are_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let mut digits = String::from(&text[..text.len() - unsigned.len()]);
    match whole.chars().find(|character| !character.is_ascii_digit()) {
        None => digits += whole,
        Some(gap) => {
            let groups: Vec<&str> = whole.split(gap).collect();
            let [first, middle @ .., last] = &groups[..] else { return None };
            // India groups by twos, but for the last three digits.
            let fits = |group: &&str| group.len() == 3 || group.len() == 2 && gap == ',';
            let is_grouped = [mark.other().sign(), ' ', '\'', '_'].contains(&gap)
                && groups.iter().all(|group| are_digits(group))
                && (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && middle.iter().all(fits)
                && last.len() == 3
                && exponent.is_empty();
            digits += &is_grouped.then(|| groups.concat())?;
        }
    }
    if !are_digits(decimals) {
        return None;
    }
    format!("{digits}.{decimals}{exponent}").parse().ok().filter(|number: &f64| number.is_finite())
}

impl Convention {
    pub fn new(stated: Option<Mark>, separator: Option<char>) -> Self {
        let customary = match separator {
            Some(',') => Some(Mark::Point),
            Some(';') => Some(Mark::Comma),
            _ => None,
        };
        Self { stated, customary, ..Self::default() }
    }

    /// Learns from one cell of the file, before any is read.
    pub fn observe(&mut self, numeral: &Numeral, is_whole: bool) {
        let mark = match (numeral.with_point, numeral.with_comma) {
            (Some(_), None) => Some(Mark::Point),
            (None, Some(_)) => Some(Mark::Comma),
            // A whole field and the separator agree that this sign sets off thousands.
            (with_point, with_comma) => self.customary.filter(|&mark| {
                is_whole && with_point != with_comma && numeral.is_grouped_under(mark)
            }),
        };
        self.shows_point |= mark == Some(Mark::Point);
        self.shows_comma |= mark == Some(Mark::Comma);
    }

    pub fn in_column(self, has_bare_digits: bool) -> Self {
        Self { has_bare_digits, ..self }
    }

    /// Whether it is a number only with a decimal comma, in a file that uses the point. In a tag, `3,10` is then a
    /// list of the designer's own.
    pub fn rules_out(&self, numeral: &Numeral) -> bool {
        let seems_point =
            !self.shows_comma && (self.shows_point || self.customary == Some(Mark::Point));
        numeral.with_point.is_none() && self.stated.map_or(seems_point, |mark| mark == Mark::Point)
    }

    pub fn read(&self, numeral: &Numeral, is_whole: bool) -> Result<f64, Doubt> {
        let (with_point, with_comma) = match (self.stated, numeral.with_point, numeral.with_comma) {
            (Some(mark), ..) => return numeral.with(mark).ok_or(Doubt::AgainstStated),
            (None, Some(point), Some(comma)) if point != comma => (point, comma),
            (None, point, comma) => return point.or(comma).ok_or(Doubt::AgainstStated),
        };
        let mark = match (self.shows_point, self.shows_comma) {
            (true, false) => Some(Mark::Point),
            (false, true) => Some(Mark::Comma),
            (true, true) => None,
            (false, false) => {
                self.customary.filter(|&mark| !is_whole && !numeral.is_grouped_under(mark))
            }
        };
        // A whole number is `2.000` only in a column that gives every number three decimals.
        let mark = mark
            .filter(|&mark| !(is_whole && self.has_bare_digits) || numeral.is_grouped_under(mark));
        mark.and_then(|mark| numeral.with(mark)).ok_or(Doubt::TwoWays { with_point, with_comma })
    }
}

#[cfg(test)]
mod tests {
    use super::Numeral;

    #[test]
    fn the_short_cut_reads_as_the_long_way_does() {
        let digits = ["", "0", "7", "00", "25", "007", "250", "1250", "999999999999999"];
        let texts = digits.iter().flat_map(|whole| {
            digits
                .iter()
                .flat_map(move |rest| ["", ".", ","].map(|it| format!("{whole}{it}{rest}")))
        });
        let read: Vec<_> =
            texts.filter_map(|text| Some((Numeral::plainly(&text)?, text))).collect();
        assert!(read.len() > 100);
        for (numeral, text) in read {
            assert_eq!(Some(numeral), Numeral::in_any_form(&text), "{text}");
        }
    }
}
