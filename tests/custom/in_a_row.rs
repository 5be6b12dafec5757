//! Fights in a row under a rules file, by figures worked out by hand.

use fightlab::MatchupResult;

use crate::support::{metric, play};

fn gauntlet(rules: &str, stages: &str, matchup: &str) -> MatchupResult {
    play(&format!(
        "rules = {{ file = 'test.rules', text = '''stat blow: whole\n{rules}''' }}
        fights = 20
        heroes.page = {{ health = 4, blow = 1 }}
        heroes.knight = {{ health = 100, blow = 3 }}
        monsters.rat = {{ health = 8, blow = 4 }}
        monsters.imp = {{ health = 1, blow = 1 }}
        parties.rats.members = {{ rat = 2 }}
        gauntlets.cellar.stages = {stages}
        [[matchups]]
        foe = 'cellar'
        {matchup}"
    ))
}

/// The page falls in the first fight, and so opens only that one.
#[test]
fn the_fallen_do_not_start_a_later_fight() {
    let rules = "counter starts\nhero start { self.starts += 1 }\nturn { hit(self.blow) }";
    let result = gauntlet(rules, "['rat', 'rat', 'rat']", "hero = ['page', 'knight']");
    assert_eq!(metric(&result, "hero_starts_per_fight"), 4.0);
}

/// The page falls in the first round of each fight, and is revived once. The fights take 3, 2 and 4 rounds, since each
/// win adds 1 to the heroes' blows, and cost the knight 4, 0 and 16.
#[test]
fn a_party_keeps_its_health_its_fallen_and_its_states() {
    let rules = "const round_seconds = 2
        state wins = 0, potions = 1
        counter starts, rounds_before
        hero start { self.starts += 1 }
        turn { hit(self.blow + self.wins) }
        between {
            self.rounds_before += round
            self.wins += 1
            if self.health == 0 and self.potions > 0 { self.potions -= 1; revive(self, 5) }
        }";
    let result = gauntlet(rules, "['rat', 'rat', 'rats']", "hero = ['page', 'knight']");
    for (name, expected) in [
        ("win_rate", 1.0),
        ("kills_mean", 3.0),
        ("rounds_mean", 9.0),
        ("ttk_seconds_mean", 18.0),
        ("hero_starts_per_fight", 5.0),
        ("hero_rounds_before_per_fight", 2.0 * (3.0 + 2.0)),
        ("hero_survivors_mean", 1.0),
        ("hero_damage_per_round", 32.0 / 9.0),
        ("foe_damage_per_round", 28.0 / 9.0),
    ] {
        assert!(
            (metric(&result, name) - expected).abs() < 1e-9,
            "{name}: {}",
            metric(&result, name)
        );
    }
}

/// Only the rats change the state, and only the imps read it. It passes 10^11 at the 19th rat of 20.
#[test]
fn a_state_may_outgrow_32_bits_over_fights_with_different_foes() {
    let rules = "state might = 1
        counter mighty
        hero start { if foe.blow > 1 { self.might *= foe.blow } else if self.might > 1e11 { self.mighty += 1 } }
        hero turn { hit(10) }
        monster turn { }";
    let result = gauntlet(rules, "['imp', 'rat']", "hero = 'knight'\nin_a_row = { times = 20 }");
    assert_eq!(
        (metric(&result, "kills_mean"), metric(&result, "hero_mighty_per_fight")),
        (40.0, 1.0)
    );
}
