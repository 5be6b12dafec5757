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
}

impl Mark {
    fn other(self) -> Self {
        if self == Self::Point { Self::Comma } else { Self::Point }
    }

    pub fn sign(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }
}

impl Numeral {
    pub fn parse(text: &str) -> Option<Self> {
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

    /// Finds the number that starts a text such as `45 (6d10 + 12)`. There is none in `2d6`, `1/2`, `10 to 20` or `12k`.
    pub fn leading(text: &str) -> Option<&str> {
        const LONGEST_NUMBER: usize = 40;
        let mut starts =
            (1..=text.len().min(LONGEST_NUMBER)).rev().filter_map(|end| text.get(..end));
        let is_number = |start: &&str| {
            start.ends_with(|it: char| it.is_numeric() || it == '%') && Self::parse(start).is_some()
        };
        let number = starts.find(is_number)?;
        let rest = text[number.len()..].trim_start();
        let word = rest.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        let is_scaled = ["k", "K", "M", "thousand", "million", "billion"].contains(&word);
        let joins = |sign: &str| match sign.chars().count() {
            0 | 1 => !["(", "["].contains(&sign),
            _ => ["to", "or", "..", "...", "->", "+/-"].contains(&sign),
        };
        let goes_on = rest.split_once(char::is_numeric).is_some_and(|(gap, _)| joins(gap.trim()));
        (!is_scaled && !goes_on && !text.starts_with(',') && !looks_like_date(text))
            .then_some(number)
    }

    pub fn with(&self, mark: Mark) -> Option<f64> {
        if mark == Mark::Point { self.with_point } else { self.with_comma }
    }

    pub fn preferring(&self, mark: Mark) -> f64 {
        self.with(mark).or(self.with(mark.other())).expect("it reads under one of the marks")
    }

    /// Gives its number with a decimal point and with a decimal comma. They are equal unless it reads two ways.
    pub fn readings(&self) -> [f64; 2] {
        [Mark::Point, Mark::Comma].map(|mark| self.preferring(mark))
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

/// A tag such as `007` is a label, and no number.
pub(super) fn is_padded(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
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

    /// Gives the mark that the entry states or the file's numbers agree on.
    pub fn known(&self) -> Option<Mark> {
        let shown = if self.shows_point { Mark::Point } else { Mark::Comma };
        self.stated.or((self.shows_point != self.shows_comma).then_some(shown))
    }

    pub fn likely(&self) -> Mark {
        self.known().or(self.customary).unwrap_or(Mark::Point)
    }

    /// Whether it is a number only with a decimal comma, in a file that uses the point. In a tag, `3,10` is then a
    /// list of the designer's own.
    pub fn rules_out(&self, numeral: &Numeral) -> bool {
        let seems_point =
            !self.shows_comma && (self.shows_point || self.customary == Some(Mark::Point));
        numeral.with_point.is_none() && self.stated.map_or(seems_point, |mark| mark == Mark::Point)
    }

    /// Gives `None` for a numeral that lacks the stated mark, or that could be either of its readings. `among_bare`
    /// tells whether its column has numbers without any mark.
    pub fn read(&self, numeral: &Numeral, is_whole: bool, among_bare: bool) -> Option<f64> {
        let [with_point, with_comma] = numeral.readings();
        if self.stated.is_some() || with_point == with_comma {
            return self.stated.map_or(Some(with_point), |mark| numeral.with(mark));
        }
        let shows_none = !self.shows_point && !self.shows_comma;
        let is_usual = |&mark: &Mark| shows_none && !is_whole && !numeral.is_grouped_under(mark);
        let mark = self.known().or(self.customary.filter(is_usual))?;
        // A whole number is `2.000` only in a column that gives every number three decimals.
        numeral.with(mark).filter(|_| !(is_whole && among_bare) || numeral.is_grouped_under(mark))
    }
}

/// Knows dates such as `01-Mar`, `1/3/2024`, `2024-03-01` and `01. Mai`.
pub(super) fn looks_like_date(text: &str) -> bool {
    const MONTHS: [&str; 16] = [
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "mrz",
        "mai", "okt", "dez",
    ];
    let parts: Vec<&str> = text.split(['-', '/', '.', ' ']).filter(|it| !it.is_empty()).collect();
    let numbers =
        parts.iter().filter(|part| part.bytes().all(|byte| byte.is_ascii_digit())).count();
    let has_month = parts.iter().any(|part| MONTHS.contains(&&*part.to_lowercase()));
    numbers > 0 && has_month || numbers == 3 && parts.len() == 3 && !text.contains(' ')
}
