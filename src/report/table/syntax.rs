//! What the encodings of a table differ in.

/// How one encoding spells a table.
pub(crate) struct Syntax {
    /// All that comes before the first row.
    pub header: fn(&mut Vec<u8>, &[String]),
    /// What comes before the cell of the column with this index and name.
    pub lead_in: fn(&mut Vec<u8>, usize, &str),
    pub text: fn(&mut Vec<u8>, &str),
    pub decimal_comma: bool,
    pub empty: &'static str,
    pub row_end: &'static str,
    pub between_rows: &'static str,
    pub footer: &'static str,
}
