//! The frame of every report, and the findings with which it opens.

use maud::{DOCTYPE, Markup, PreEscaped, Render, html};
use serde::Serialize;

use super::number::grouped;
use super::text::{counted, printable, truncated};

const STYLE: &str = include_str!("style.css");

/// With this, even a flaw in our escaping could fetch nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/// A page's scripts can then turn no text into markup.
const SCRIPT_POLICY: &str = "; script-src 'unsafe-inline'; require-trusted-types-for 'script'";

const GENERATOR: &str = r#"<meta name="generator" content="fightlab">"#;

/// A name is cut to this many characters, so that no name can swell the file.
const LONGEST_NAME: usize = 80;

/// A finding names this many examples.
pub(crate) const MOST_NAMED: usize = 3;

/// A longer table opens with this many rows.
const UNFOLDED_ROWS: usize = 10;

/// On a phone, a table with more columns gives each row two lines.
const NARROW_COLUMNS: usize = 4;

/// A body may take this much. The whole page then stays under 5 MB, which any phone opens and any mail server carries.
pub(crate) const MOST_BYTES: usize = 4_700_000;

/// What a page has besides its body and the shared style.
#[derive(Default)]
pub(crate) struct Frame<'a> {
    pub styles: &'a [&'a str],
    pub scripts: &'a [&'a str],
    /// A page with a panel is served, and may call its server.
    pub panel: Option<Markup>,
}

/// `facts` say what was simulated.
pub(crate) fn page(title: &str, facts: &[String], body: Markup) -> String {
    Frame::default().around(title, facts, body)
}

impl Frame<'_> {
    pub fn around(self, title: &str, facts: &[String], body: Markup) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    (PreEscaped(GENERATOR))
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content={
                        (POLICY)
                        @if !self.scripts.is_empty() { (SCRIPT_POLICY) }
                        @if self.panel.is_some() { "; connect-src 'self'" }
                    };
                    // Without an icon of its own, a page that is served makes the browser ask for one.
                    link rel="icon" href="data:,";
                    title { (title) " · fightlab" }
                    style { (PreEscaped(STYLE)) @for style in self.styles { (PreEscaped(style)) } }
                }
                body {
                    @if let Some(panel) = self.panel { aside #panel { (panel) } }
                    div #page {
                        header {
                            p.brand { "fightlab" }
                            h1 { (title) }
                            ul.facts { @for fact in facts { li { (fact) } } }
                        }
                        main { (body) }
                    }
                    @for code in self.scripts { script { (PreEscaped(code)) } }
                }
            }
        };
        page.into_string() + "\n"
    }
}

/// Whether a file that starts like this is one of these pages.
pub(crate) fn is_report(start: &str) -> bool {
    start.split_once("<title>").is_some_and(|(head, _)| head.contains(GENERATOR))
}

pub(crate) fn section(heading: &str, lead: &str, body: Markup) -> Markup {
    html! {
        section {
            h2 { (heading) }
            @if !lead.is_empty() { p.lead { (lead) } }
            (body)
        }
    }
}

/// Shows as many of `count` parts as fit in the greater part of a page, and a note if that is not all.
pub(crate) fn as_many_as_fit(
    parts: impl Iterator<Item = Markup>,
    count: usize,
    noun: &str,
) -> Markup {
    let mut bytes = 0;
    let fits = |part: &Markup| {
        bytes += part.0.len();
        bytes <= MOST_BYTES / 10 * 9
    };
    let parts: Vec<_> = parts.take_while(fits).collect();
    html! {
        @for part in &parts { (part) }
        @if let more @ 1.. = count - parts.len() {
            p.aside { "To stay small, this page leaves out " (counted(more as u64, noun)) "." }
        }
    }
}

/// The first `text_columns` hold names, and the others figures.
pub(crate) fn table(
    caption: &str,
    columns: &[&str],
    text_columns: usize,
    rows: &[Vec<String>],
    notes: Markup,
) -> Markup {
    let (stacks, folds) = (columns.len() > NARROW_COLUMNS, rows.len() > UNFOLDED_ROWS + 2);
    html! {
        figure.listing.stacks[stacks] {
            figcaption { (caption) }
            div.scroll {
                table {
                    tr { @for (at, name) in columns.iter().enumerate() { th.text[at < text_columns] { (name) } } }
                    @for (index, row) in rows.iter().enumerate() {
                        tr.folded[folds && index >= UNFOLDED_ROWS] {
                            @for (at, cell) in row.iter().enumerate() {
                                @let is_text = at < text_columns;
                                td.text[is_text] data-of=[columns.get(at).filter(|_| stacks && !is_text)] { (printable(cell)) }
                            }
                        }
                    }
                }
            }
            @if folds { details { summary { "Show " (rows.len() - UNFOLDED_ROWS) " more rows" } } }
            (notes)
        }
    }
}

/// Makes users' text fit to show. Maud escapes it.
pub(crate) fn shown(text: &str) -> String {
    printable(&truncated(text, LONGEST_NAME, "…")).into()
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Makes the words agree with the count, as in `1 matchup is` and `2 matchups are`.
pub(crate) fn count_with_verb(count: u64, one: &str, several: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { several })
}

/// Each tone has a sign of its own as well as a colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tone {
    Good,
    Bad,
    Doubtful,
    /// The figure is within noise.
    Faint,
    #[default]
    Plain,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Doubtful => "doubtful",
            Self::Faint => "faint",
            Self::Plain => "plain",
        }
    }
}

pub(crate) struct Finding {
    pub tone: Tone,
    pub claim: String,
    pub evidence: Markup,
}

pub(crate) fn findings(findings: &[Finding]) -> Markup {
    html! {
        ul.findings {
            @for finding in findings {
                li class=(finding.tone.class()) {
                    strong { (finding.claim) }
                    div { (finding.evidence) }
                }
            }
        }
    }
}

/// Lists the first few of `count` things, a line each.
pub(crate) fn examples(lines: impl Iterator<Item = impl Render>, count: usize) -> Markup {
    let lines = Vec::from_iter(lines.take(MOST_NAMED));
    html! {
        ul {
            @for line in &lines { li { (line) } }
            @if let more @ 1.. = count - lines.len() { li { "and " (grouped(more as u64)) " more" } }
        }
    }
}

/// Takes the first `most` items of ranked lists, list by list. Each list gives one in turn, so that a long
/// one hides no other.
pub(crate) fn round_robin<T>(
    lists: impl IntoIterator<Item = impl IntoIterator<Item = T>>,
    most: usize,
) -> Vec<T> {
    let mut items = Vec::new();
    for (list, ranked) in lists.into_iter().enumerate() {
        items.extend((0..most).zip(ranked).map(|(rank, item)| (rank, list, item)));
    }
    items.sort_by_key(|&(rank, ..)| rank);
    items.truncate(most);
    items.sort_by_key(|&(_, list, _)| list);
    items.into_iter().map(|(.., item)| item).collect()
}
