//! Commands that can be pasted into bash, zsh, PowerShell or cmd. Double quotes are the only kind that all four read.

use std::fmt::Write;
use std::path::{MAIN_SEPARATOR, Path};

use super::text::is_unprintable;
use crate::commands::TracedFault;
use crate::scenario::{Matchup, MatchupSide, Scenario};

/// Spells a request's option, such as `max_fights`, as a flag.
pub(crate) fn flag(name: &str) -> String {
    format!("--{}", name.replace('_', "-"))
}

pub(crate) fn fault_message(fault: &TracedFault) -> String {
    format!("{}\nTo watch that fight, run:\n  {}", fault.failed, replay_command(fault))
}

/// Gives the command that shows the fight in which the rules failed.
pub(crate) fn replay_command(TracedFault { failed, scenario, matchup }: &TracedFault) -> String {
    let mut command = String::from("fightlab replay");
    command.extend(scenario.files().first().map(|file| format!(" {}", path(file))));
    command += &set_options(&scenario.changes());
    command += &fighter_options(scenario, matchup);
    let is_rematch = |other: &Matchup| {
        (&other.hero, &other.foe) == (&matchup.hero, &matchup.foe) && other != matchup
    };
    if scenario.unfiltered_matchups().iter().any(is_rematch) {
        command += &option("--matchup", matchup.name.as_deref().unwrap_or_default());
    }
    format!("{command} --seed {} --fight {}", failed.seed, failed.fight)
}

/// Writes ` --hero NAME --foe NAME`. A `?` stands for each character that the shells read differently, if that picks
/// nobody else.
pub(crate) fn fighter_options(scenario: &Scenario, matchup: &Matchup) -> String {
    let side_option = |(flag, side): (&str, &MatchupSide)| {
        let name = scenario.side_name(side);
        let glob =
            name.replace(|character| is_special(character) || "\\!%".contains(character), "?");
        let needs_glob = !is_portable(&name) || name.matches('%').count() > 1;
        let has_glob = needs_glob && scenario.filter_picks_only(&glob, side);
        option(flag, if has_glob { &glob } else { &name })
    };
    [("--hero", &matchup.hero), ("--foe", &matchup.foe)].into_iter().map(side_option).collect()
}

/// Writes ` --set CHANGE` for each. Text within a change goes in single quotes where that means the same.
pub(crate) fn set_options(changes: &[String]) -> String {
    let set_option = |change: &String| {
        let can_swap =
            !change.contains(['\'', '\\']) && change.matches('"').count().is_multiple_of(2);
        option("--set", &if can_swap { change.replace('"', "'") } else { change.clone() })
    };
    changes.iter().map(set_option).collect()
}

/// Writes ` --flag value`, quoted as little as will do.
pub(crate) fn option(flag: &str, value: &str) -> String {
    match value {
        // Windows PowerShell drops an empty argument.
        "" => format!(" {flag}="),
        // After a space, the value would pass for another flag.
        _ if value.starts_with('-') => format!(" {flag}={}", quoted(value)),
        _ => format!(" {flag} {}", quoted(value)),
    }
}

/// Writes a path with `/`, which Windows takes too, and so that it passes for no flag.
pub(crate) fn path(path: &Path) -> String {
    let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    quoted(&if path.starts_with('-') { format!("./{path}") } else { path })
}

/// A word that has no spelling for all four shells gets that of bash and zsh.
fn quoted(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-./".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if is_portable(word) {
        format!("\"{word}\"")
    } else if word.contains(is_unprintable) {
        spelled_out(word)
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Whether the shells all take the word as it stands, once it is in double quotes.
fn is_portable(word: &str) -> bool {
    let recalls_history = word.split('!').skip(1).any(|rest| !rest.starts_with(['=', ' ']));
    let has_escape = word.split('\\').skip(1).any(|rest| rest.is_empty() || rest.starts_with('!'));
    !word.contains(is_special) && !recalls_history && !has_escape
}

/// PowerShell takes typographic quotes for plain ones.
fn is_special(character: char) -> bool {
    "\"$`“”„".contains(character) || is_unprintable(character)
}

/// Spells out, byte by byte, what would not survive a page and a clipboard.
fn spelled_out(word: &str) -> String {
    let mut spelled = String::from("$'");
    for character in word.chars() {
        match character {
            // No argument can hold it, but a glob can stand for it.
            '\0' => spelled.push('?'),
            '\'' | '\\' => spelled.extend(['\\', character]),
            _ if is_unprintable(character) => {
                character.to_string().bytes().for_each(|byte| _ = write!(spelled, "\\{byte:03o}"));
            }
            _ => spelled.push(character),
        }
    }
    spelled + "'"
}
