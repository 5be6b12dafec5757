//! The product agrees with the twin: within chance on random duels, and exactly where nothing is left to chance.

use crate::judge::{play, sample};
use crate::random_duels::{PIECES, Random, SKILLS, TALENTS, close_duel};
use crate::support::{FIGHTS, Project, assert_agreement, assert_same_on_any_machine, metric};
use crate::twin::Twin;
use crate::twin::duel::{Duel, FIGURES, Sheet};

const DUELS: u64 = 52;

#[test]
fn random_duels_agree_on_every_metric() {
    assert_agreement(DUELS, |seed| {
        let duel = close_duel(seed);
        let scenario = duel.to_toml(FIGHTS, seed);
        (scenario, move |result: &_| sample(&duel, FIGHTS, seed).disagreements(result))
    });
}

#[test]
fn random_duels_have_every_skill_and_talent_against_both_kinds_of_foe() {
    let duels: Vec<_> = (0..DUELS).map(close_duel).collect();
    let pairs = duels.iter().flat_map(|duel| [[&duel.hero, &duel.foe], [&duel.foe, &duel.hero]]);
    for against_character in [false, true] {
        let attackers =
            pairs.clone().filter(|[_, them]| Sheet(them).is_character() == against_character);
        let attackers: Vec<_> = attackers.map(|[me, _]| Sheet(me)).collect();
        for skill in SKILLS {
            assert!(attackers.iter().any(|it| it.word("weapon.skill") == Some(skill)), "{skill}");
        }
        for (talent, casts) in
            TALENTS.into_iter().flat_map(|talent| [(talent, false), (talent, true)])
        {
            let fits = |it: &Sheet<'_>| it.has(talent) && it.find("spell").is_some() == casts;
            assert!(attackers.iter().any(fits), "{talent}");
        }
    }
}

#[test]
fn threads_and_instruction_sets_change_nothing() {
    (0..DUELS).for_each(|seed| {
        // A few span several batches; the others end within a vector.
        let fights = if seed < 4 { 40_003 } else { 1_203 };
        assert_same_on_any_machine(&close_duel(seed).to_toml(fights, seed));
    });
}

/// A random duel in which every roll has one outcome, and which ends before the first tick.
fn certain_duel(seed: u64) -> Duel {
    let mut random = Random::new(seed);
    let mut duel = random.duel(seed);
    let mut changes = String::from(
        "max_rounds = 5, constants.hit = { min = 100, max = 100 }, constants.crush.per_luck = 100",
    );
    for talent in ["short_sword", "long_sword", "axe", "earth"] {
        changes += &format!(", constants.talents.{talent}.crush_chance = 0");
    }
    changes += &format!(
        ", constants.shield = {{ block_base = {}, block_per_mastery = 0 }}",
        random.whole(0, 1)
    );
    // Pieces that are alike, and break only if every blow lands on the chest.
    let on_chest = random.often(0.5);
    if on_chest {
        let all = PIECES.map(|piece| format!("{piece}_to = 0")).join(", ");
        changes += &format!(", constants.armour = {{ {all} }}");
    }
    for (side, fighter) in [("hero", &mut duel.hero), ("foe", &mut duel.foe)] {
        changes += &format!(", {side}.health = {}", random.whole(150, 1500));
        if !fighter.contains_key("level") {
            changes += &format!(", foe.damage = {}", random.whole(0, 200));
            continue;
        }
        changes += &format!(
            ", {side}.luck = {}, {side}.dash_chance = {}",
            random.whole(0, 1),
            random.whole(0, 1)
        );
        if !on_chest {
            fighter.remove("armour");
            let alike = format!(
                "{{ absorption = {}, upgrade = {} }}",
                random.whole(0, 90),
                random.whole(0, 5)
            );
            PIECES
                .iter()
                .for_each(|piece| changes += &format!(", {side}.armour.{piece} = {alike}"));
        }
    }
    duel.with(&changes)
}

#[test]
fn without_luck_every_blow_is_the_twins_to_the_point() {
    (0..1200).for_each(|seed| {
        let duel = certain_duel(seed);
        let (result, fight) = (play(&duel, 9), Twin::new(&duel, seed).fight(|_, _| {}));
        let rounds = metric(&result, "rounds_mean");
        let damage = ["hero", "foe"].map(|side| {
            (metric(&result, &format!("{side}_damage_per_round")) * rounds).round() as u64
        });
        let expected = (fight.rounds, fight.sides.map(|side| side.damage));
        assert_eq!((rounds as i64, damage), expected, "{}", duel.to_toml(9, 1));
    });
}

#[test]
fn the_constants_and_their_defaults_are_the_twins() {
    fn numbers(value: &serde_json::Value, path: String, found: &mut Vec<String>) {
        match value {
            serde_json::Value::Object(table) => {
                table
                    .iter()
                    .for_each(|(key, value)| numbers(value, format!("{path}.{key}"), found));
            }
            other => found.push(format!("{path} = {}", other.to_string().trim_end_matches(".0"))),
        }
    }
    let project = Project::with(&Duel::new("level = 1", "level = 1").to_toml(1, 1));
    project.ok("run --out out");
    let saved = project.read("out/run.json");
    let saved: serde_json::Value = serde_json::from_str(&saved).unwrap();
    let twins = serde_json::to_value(FIGURES.parse::<toml::Table>().unwrap()).unwrap();
    let [product, twins] = [&saved["constants"], &twins].map(|constants| {
        let mut found = Vec::new();
        numbers(constants, String::new(), &mut found);
        found.sort();
        found
    });
    assert_eq!(product, twins);
}
