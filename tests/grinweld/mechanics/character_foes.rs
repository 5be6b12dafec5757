use super::{Setup, Story, lost, story, won};
use crate::fighters::SlotKind::{Heal, Spell, Weapon};
use crate::fighters::{Character, Duel, Slot};

/// A scripted fight of two characters, who are alike until edited.
#[track_caller]
fn mirror(max_rounds: u32, edit: impl FnOnce(&mut Character, &mut Character)) -> Story {
    let mut duel = Setup::scripted().duel(max_rounds);
    let mut foe = duel.hero.clone();
    edit(&mut duel.hero, &mut foe);
    story(&Duel { foe: foe.into(), ..duel })
}

#[test]
fn the_hero_beats_its_double_by_moving_first() {
    assert_eq!(mirror(99, |_, _| {}), won(10, 100, [1000, 900]));
}

#[test]
fn the_foe_takes_a_whole_turn() {
    let story = mirror(99, |_, foe| {
        (foe.slots, foe.doublehit) = (vec![Weapon.into(), Spell.into()], 100.0)
    });
    assert_eq!(story, lost(3, [300, 1000]));
}

#[test]
fn health_that_the_foe_heals_has_to_be_removed_again() {
    let story = mirror(99, |_, foe| (foe.slots, foe.vit, foe.ntl) = (vec![Heal.into()], 200, 50));
    assert_eq!(story, won(3, 1000, [300, 0]));
}

#[test]
fn the_heros_bonus_damage_comes_first() {
    let story =
        mirror(99, |hero, foe| (hero.gems.bonus_damage, foe.gems.bonus_damage) = (900, 900));
    assert_eq!(story, won(1, 900, [1000, 100]));
}

#[test]
fn the_foes_bonus_damage_can_kill_but_comes_after_the_heros_lifesteal() {
    assert_eq!(mirror(99, |_, foe| foe.gems.bonus_damage = 900), lost(1, [100, 1000]));
    assert_eq!(
        mirror(99, |hero, foe| (hero.gems.lifesteal, foe.gems.bonus_damage) = (0.5, 900)),
        lost(2, [200, 1050])
    );
}

#[test]
fn str_and_ntl_are_stolen_each_down_to_one() {
    // 9 STR and 40 NTL move after the first round.
    let story = |kind| {
        mirror(2, |hero, foe| {
            (hero.slots, foe.slots) = (vec![Slot::from(kind)], vec![Slot::from(kind)]);
            (hero.gems.steal, foe.str) = (40, 10);
        })
    };
    assert_eq!(story(Weapon).removed, [100 + 109, 10 + 1]);
    assert_eq!(story(Spell).removed, [100 + 140, 100 + 60]);
}

#[test]
fn the_foe_steals_back_from_what_the_hero_has_just_stolen() {
    // 199 against 1, then 49 against 151.
    let story = mirror(2, |hero, foe| (hero.gems.steal, foe.gems.steal) = (150, 150));
    assert_eq!(story.removed, [100 + 49, 100 + 151]);
}
