//! Every relative link in the README and docs/ leads to a file, and to a heading if it names one.

#[path = "support/files.rs"]
mod files;

use std::fs;
use std::path::Path;

/// Reads a page without its code blocks, in which a comment would look like a heading.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// Gives the anchor that GitHub makes of a heading: "Paths and `--set`" becomes `paths-and---set`.
fn anchor(heading: &str) -> String {
    let dashed = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    dashed.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let is_named = |line: &str| line.starts_with('#') && anchor(line) == fragment;
    target.exists() && (fragment.is_empty() || prose(&target).lines().any(is_named))
}

#[test]
fn every_relative_link_resolves() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages = files::files_under(&root.join("docs"), &["md"]);
    pages.push(root.join("README.md"));
    let (mut checked, mut broken) = (0, Vec::new());
    for page in &pages {
        let text = prose(page);
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            checked += 1;
            if !resolves(page, link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(checked > pages.len(), "only {checked} links were found");
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}
