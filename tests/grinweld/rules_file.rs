//! Grinweld's melee as a rules file, before the same exact solver as the built-in game.

use crate::fighters::Duel;
use crate::judge::disagreements_with_exact;
use crate::support::play_file;

fn disagreements(changes: &[&str]) -> Vec<String> {
    let result = play_file("scenarios/custom/reference.toml", changes).remove(0);
    let mut found = disagreements_with_exact(&result, &Duel::reference());
    // The file has no rewards.
    found.retain(|fault| !fault.contains("_per_hour"));
    found
}

#[test]
fn the_reference_fight_in_sixty_lines_agrees_with_the_exact_solution() {
    assert!(include_str!("../../scenarios/custom/grinweld.rules").lines().count() <= 60);
    assert_eq!(disagreements(&["fights=500k"]), [""; 0]);
    assert_ne!(disagreements(&["fights=100k", "heroes.knight.doublehit=37"]), [""; 0]);
}
