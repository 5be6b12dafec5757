//! Win rates as colours: orange where the hero loses, blue where the hero wins.
//!
//! It is a table, so that its labels wrap, stay in view and can be read aloud.

use maud::{Markup, html};

/// With more columns than this, the labels stand upright.
const MOST_LEVEL_LABELS: usize = 6;
const MOST_LARGE_CELLS: usize = 22;

/// Rows or columns that belong together.
pub(crate) struct HeadingGroup {
    /// It is empty if the side is not grouped.
    pub label: String,
    pub headings: Vec<Heading>,
}

pub(crate) struct Heading {
    /// What the caller knows this row or column by.
    pub key: usize,
    pub label: String,
    pub note: String,
}

pub(crate) struct HeatTile {
    pub win_rate: f64,
    pub hover: String,
    pub anchor: Option<String>,
    pub is_missed: bool,
    pub is_stalled: bool,
}

/// Gives the CSS class for the tenth in which a share lies.
pub(crate) fn shade(share: f64) -> &'static str {
    const SHADES: [&str; 10] = ["c0", "c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8", "c9"];
    SHADES[((share * 10.0) as usize).min(9)]
}

pub(crate) fn colour_key() -> Markup {
    html! {
        div.key {
            span { "Hero wins 0%" }
            span.ramp {
                @for tenth in 0..10 {
                    i class=(shade(f64::from(tenth) / 10.0 + 0.05))
                        title={ (tenth * 10) " to " (tenth * 10 + 10) "%" } {}
                }
            }
            span { "100%" }
        }
    }
}

pub(crate) fn heat_map(
    rows: &[HeadingGroup],
    columns: &[HeadingGroup],
    tile: impl Fn(usize, usize) -> Option<HeatTile>,
) -> Markup {
    let headings = || columns.iter().flat_map(|block| &block.headings);
    let width = headings().count();
    html! {
        div.scroll {
            table.heat.upright[width > MOST_LEVEL_LABELS].dense[width > MOST_LARGE_CELLS] {
                thead {
                    @if columns.len() > 1 {
                        tr.blocks {
                            td {}
                            @for block in columns {
                                th colspan=(block.headings.len()) title=(block.label) {
                                    div { (block.label) }
                                }
                            }
                        }
                    }
                    tr {
                        td.corner { "hero ↓ foe →" }
                        @for column in headings() { (heading("col", column)) }
                    }
                }
                @for block in rows {
                    tbody {
                        @if rows.len() > 1 {
                            tr.blocks { th scope="rowgroup" { div { (block.label) } } }
                        }
                        @for row in &block.headings {
                            tr {
                                (heading("row", row))
                                (cells(headings().map(|column| tile(row.key, column.key))))
                            }
                        }
                    }
                }
            }
        }
    }
}

fn heading(scope: &str, Heading { label, note, .. }: &Heading) -> Markup {
    html! {
        th scope=(scope) title={ (label) @if !note.is_empty() { " (" (note) ")" } } {
            div {
                @for word in label.split_inclusive('_') { (word) @if word.ends_with('_') { wbr; } }
                @if !note.is_empty() { small { (note) } }
            }
        }
    }
}

/// A stretch without matchups is one cell, so that a sparse map stays small.
fn cells(tiles: impl Iterator<Item = Option<HeatTile>>) -> Markup {
    const LONGEST_SPAN: usize = 1000;
    let tiles: Vec<_> = tiles.collect();
    let stretches = tiles.chunk_by(|a, b| a.is_none() && b.is_none());
    html! {
        @for stretch in stretches.flat_map(|stretch| stretch.chunks(LONGEST_SPAN)) {
            @if let Some(tile) = &stretch[0] {
                td.(shade(tile.win_rate)).missed[tile.is_missed].stalled[tile.is_stalled] {
                    a href=[tile.anchor.as_ref().map(|anchor| format!("#{anchor}"))]
                        title=(tile.hover) { (whole_percent(tile.win_rate)) }
                }
            } @else {
                td colspan=(stretch.len()) {}
            }
        }
    }
}

/// Only never is 0, and only always is 100.
pub(crate) fn whole_percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 0.0 => "<1".into(),
        100.0 if share < 1.0 => ">99".into(),
        percent => percent.to_string(),
    }
}
