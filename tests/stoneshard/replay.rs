//! Whom `replay` names as the actor of an event.

use crate::judge::whole;
use crate::support::Project;

#[test]
fn a_bleeding_is_the_deed_of_whoever_last_caused_it() {
    // The wolf cuts once, in round 1, and dies in round 2. The rat cuts in round 3, as its second skill.
    let scenario = "max_rounds = 4; matchups = [{ foe = ['wolf', 'rat'] }]
        heroes.hero = { health = 100, main_hand.damage.slashing = 5 }
        monsters.wolf = { health = 10, main_hand = { damage = {}, effects.bleed = 100 } }
        [monsters.rat]; health = 99
        skills = [{ kind = 'spell', energy = 50 }, { kind = 'spell', effects.bleed = 100 }]";
    let events = Project::with(&whole(scenario, 1)).table("replay");
    let bleedings = events.iter().filter(|row| row["action"] == "bleeding");
    let told = bleedings
        .map(|row| ["round", "side", "actor", "target", "removed"].map(|it| &*row[it]).join(" "));
    assert_eq!(
        Vec::from_iter(told),
        ["2 foe wolf hero 4", "3 foe wolf hero 4", "4 foe rat hero 4"]
    );
}

#[test]
fn in_every_game_health_is_removed_by_an_enemy_and_restored_by_its_owner() {
    for (scenario, hero, foe) in [
        (include_str!("../signature/grinweld.toml"), "thief", "vampire"),
        (include_str!("../signature/helbreath.toml"), "smith", "witch"),
        (include_str!("../signature/stoneshard.toml"), "shield_fighter", "crawler"),
    ] {
        let events =
            Project::with(scenario).table(&format!("replay --hero {hero} --foe {foe} --count 60"));
        for row in &events {
            assert_eq!(row["side"] == "hero", row["actor"] == hero, "{row:?}");
            let is_own = row["actor"] == row["target"];
            assert!(row[if is_own { "removed" } else { "restored" }] == "0", "{row:?}");
        }
        for column in ["removed", "restored"] {
            assert!(events.iter().any(|row| row[column] != "0"), "{hero} {foe}: nothing {column}");
        }
    }
}
