//! No mechanic can be taken out of the kernel unnoticed: for each there is a matchup in which the product agrees with
//! the twin, and disagrees with the same twin without that mechanic.

use rayon::prelude::*;

use crate::judge::{disagreements, duel, play};
use crate::twin::{All, Rule, Without};

const FIGHTS: u64 = 8_000;

/// A duel of two plain fighters with these fields besides, and these top-level keys.
fn scenario([hero, foe, rest]: [&str; 3]) -> String {
    let fighter = |fields: &str, health| {
        let weapon =
            if fields.contains("main_hand.damage") { "" } else { "main_hand.damage.slashing = 12" };
        format!("health = {health}; accuracy = 80; {weapon}; {fields}")
    };
    let pack = if rest.contains("matchups") { "" } else { "matchups = [{ foe = ['foe'] }]" };
    duel(&fighter(hero, 70), &fighter(foe, 60), &format!("max_rounds = 30; {pack}; {rest}"))
}

/// The hero's fields, the foe's, and the top-level keys. What stands in «» is the mechanic: the twin that lacks it is
/// not given that text.
const BY_FIELD: &[[&str; 3]] = &[
    // Hitting, fumbles and crits.
    ["", "«dodge = 20»", ""],
    ["«fumble = 30»", "", ""],
    ["«crit = 30»", "", ""],
    ["crit = 50; «crit_efficiency = 200»", "", ""],
    ["crit = 50; «main_hand.type = 'sword'»", "", ""],
    ["crit = 50; «main_hand.type = 'claws'»", "", ""],
    ["crit = 50; «main_hand.type = 'greatsword'»", "", ""],
    ["crit = 60; «main_hand.type = 'mace'»", "", ""],
    ["crit = 60; «main_hand.type = 'two_handed_mace'»", "", ""],
    ["crit = 50; «main_hand.type = 'dagger'»", "", ""],
    ["crit = 60; «main_hand.type = 'spear'»", "", ""],
    ["crit = 60; «main_hand.type = 'bow'»", "", ""],
    // Defences.
    ["", "block_power = 8; «block = 40»", ""],
    ["main_hand.damage.fire = 12", "block_power = 8; «block = 40»", ""],
    ["main_hand.range = 3", "block = 40; block_power = 8; «shield = true»", ""],
    [
        "off_hand.damage.piercing = 20",
        "block = 70; block_power = 10",
        "«constants.block.pool = true»",
    ],
    ["", "block = 80; block_power = 20", "constants.block = { pool = true«, recovery = 10» }"],
    ["", "«protection = 3»", ""],
    ["", "«resistances.slashing = 25»", ""],
    ["", "«resistances.physical = 25»", ""],
    ["main_hand.damage.frost = 12", "«resistances.nature = 25»", ""],
    ["main_hand.damage.unholy = 12", "«resistances.magic = -25»", ""],
    ["", "resistances = { slashing = 30, physical = 30 }", "«constants.resistance.cap = 40»"],
    ["main_hand.effects.bleed = 50", "«resistances.bleed = 60»", ""],
    ["main_hand.effects.stun = 50", "«resistances.control = 60»", ""],
    ["main_hand.effects.immobilise = 70", "«resistances.move = 80»", ""],
    ["«resistances.pain = 30»", "", ""],
    // Hands.
    ["«main_hand.efficiency = 130»", "", ""],
    ["«off_hand.damage.piercing = 10»", "", ""],
    ["off_hand.damage.piercing = 10", "", "«constants.dual_wield.fumble = 0»"],
    [
        "off_hand.damage.piercing = 10; skills = [{ kind = 'weapon' }]; «dual_wielding_training = true»",
        "",
        "",
    ],
    // Skills.
    ["skills = [{ kind = 'weapon'«, damage_percent = 150» }]", "", ""],
    ["skills = [{ kind = 'weapon'«, damage.fire = 20» }]", "", ""],
    ["skills = [{ kind = 'weapon'«, effects.bleed = 50» }]", "", ""],
    ["skills = [{ kind = 'weapon', damage_percent = 150«, cooldown = 2» }]", "", ""],
    ["skills = [{ kind = 'weapon', damage_percent = 150«, energy = 60» }]", "", ""],
    [
        "«energy_restoration = 250»; skills = [{ kind = 'weapon', damage_percent = 150, energy = 60 }]",
        "",
        "",
    ],
    ["«skills = [{ kind = 'spell', damage.fire = 14 }]»", "", ""],
    [
        "crit = 40; skills = [{ kind = 'spell', damage.fire = 9«, crit.damage_percent = 200» }]",
        "",
        "",
    ],
    ["crit = 40; skills = [{ kind = 'spell', damage.fire = 9«, crit.effects.stun = 80» }]", "", ""],
    [
        "crit = 50; skills = [{ kind = 'spell', cooldown = 9, effects.stun = 100«, crit.extra_turns = 2» }]",
        "",
        "",
    ],
    [
        "fumble = 50; skills = [{ kind = 'spell', damage.fire = 15, energy = 30 }]",
        "",
        "«constants.fumble.spell_energy = 0»",
    ],
    [
        "fumble = 50; skills = [{ kind = 'spell', damage.fire = 15 }]",
        "",
        "«constants.fumble.spell_cooldown = 0»",
    ],
    // Counters, distance and tactics.
    ["«counter = 30»", "", ""],
    ["counter = 50; off_hand.damage.piercing = 10", "«counter = 50»", ""],
    ["main_hand.range = 4", "", "matchups = [{ «distance = 4» }]"],
    [
        "skills = [{ kind = 'spell', damage.fire = 9«, range = 2» }]",
        "",
        "matchups = [{ distance = 6 }]",
    ],
    ["«tactics.bandages.count = 2»", "main_hand.effects.bleed = 50", ""],
    ["«tactics.medicines.count = 1»", "", ""],
    ["", "tactics.medicines = { count = 1, below = 70 }; «healing_efficiency = 200»", ""],
    ["main_hand.range = 4; «tactics.steps_away.count = 2»", "", ""],
    // Conditions.
    ["«main_hand.effects.bleed = 40»", "", ""],
    ["«main_hand.effects.stun = 40»", "", ""],
    ["«main_hand.effects.daze = 40»", "skills = [{ kind = 'weapon', damage_percent = 150 }]", ""],
    ["«main_hand.effects.immobilise = 60»", "dodge = 20", ""],
    // Triggers.
    ["«triggers = [{ effects.stun = 50 }]»", "", ""],
    ["crit = 30; triggers = [{ effects.stun = 50«, on = 'crit'» }]", "", ""],
    [
        "buffs.b.damage_percent = 90; «triggers = [{ on = 'kill', buff = 'b' }]»",
        "main_hand.damage.slashing = 3",
        "matchups = [{ foe = ['foe', 'foe'] }]",
    ],
    [
        "main_hand.effects.bleed = 20; triggers = [{ effects.stun = 70«, target_has = 'bleed'» }]",
        "",
        "",
    ],
    [
        "skills = [{ kind = 'weapon', energy = 20 }]; triggers = [{ effects.stun = 70«, energy_below = 50» }]",
        "",
        "",
    ],
    ["triggers = [{ effects.stun = 70«, health_below = 50» }]", "", ""],
    [
        "«main_hand.durability = 80»; triggers = [{ effects.stun = 70, durability_above = 80 }]",
        "",
        "",
    ],
    ["triggers = [{ effects.stun = 70«, chance = 40» }]", "", ""],
    [
        "off_hand.damage.piercing = 10; triggers = [{ effects.bleed = 30«, with = 'off_hand'» }]",
        "",
        "",
    ],
    [
        "skills = [{ kind = 'weapon', damage_percent = 150, energy = 70 }]; triggers = [{ «restores_energy = 40» }]",
        "",
        "",
    ],
    // Buffs and stances.
    ["buffs.b = { dodge = 30«, at_start = true» }", "", ""],
    ["buffs.b = { dodge = 30, at_start = true«, turns = 2» }", "", ""],
    ["buffs.b = { damage_percent = 20«, max_stacks = 4» }; triggers = [{ buff = 'b' }]", "", ""],
    ["buffs.b = { protection = 6, turns = 3 }; «skills = [{ kind = 'buff', buff = 'b' }]»", "", ""],
    [
        "buffs.b = { block = 70, block_power = 9, turns = 1 }; skills = [{ kind = 'weapon'«, buff = 'b'» }]",
        "",
        "",
    ],
    ["buffs.b = { at_start = true, turns = 9«, effects.bleed = 50» }", "", ""],
    [
        "counter = 50; buffs.b = { at_start = true, stacks = 4, damage_percent = 20«, stance = true» }",
        "",
        "",
    ],
    [
        "buffs.b = { at_start = true, stacks = 5, turns = 1, dodge = 10, stance = true }",
        "",
        "«constants.stance.turns_added = 0»",
    ],
    // Packs and rest.
    ["main_hand.damage.slashing = 60", "", "matchups = [{ foe = ['foe', 'foe'«, 'foe'»] }]"],
    [
        "main_hand.damage.slashing = 60",
        "main_hand.damage.slashing = 2",
        "matchups = [{ foe = ['foe', 'foe', 'foe', 'foe', 'foe', 'foe', 'foe'«, 'foe'»] }]",
    ],
    ["«health_restoration = 25»", "", ""],
    ["", "", "«constants.rest.multiplier = 3»"],
    ["skills = [{ kind = 'weapon', energy = 5 }]; «energy_restoration = 5»", "", ""],
];

/// The hero follows a runner, and so walks away from the foe.
const CHASE: [&str; 3] = [
    "main_hand.damage.slashing = 30",
    "",
    "matchups = [{ foe = ['runner', 'foe'] }]; monsters.runner = { health = 70, tactics.steps_away.count = 2 }",
];

const BY_RULE: &[(Rule, [&str; 3])] = &[
    (Rule::SpellsAlwaysHit, ["skills = [{ kind = 'spell', damage.fire = 9 }]", "", ""]),
    (Rule::FumbleComesFirst, ["fumble = 50; crit = 50", "", ""]),
    (
        Rule::OnlyPhysicalIsScaled,
        ["fumble = 30; crit = 30; main_hand.damage = { slashing = 6, fire = 8 }", "", ""],
    ),
    (Rule::FumblesInflictNothing, ["fumble = 60; main_hand.effects.stun = 60", "", ""]),
    (
        Rule::SpellsAreNotBlocked,
        [
            "skills = [{ kind = 'spell', damage.fire = 9 }]",
            "block = 50; block_power = 8; shield = true",
            "",
        ],
    ),
    (
        Rule::BlockComesBeforeProtection,
        [
            "main_hand.damage = { slashing = 8, fire = 10 }",
            "block = 50; block_power = 8; protection = 6",
            "",
        ],
    ),
    (
        Rule::ProtectionCountsOnce,
        ["main_hand.damage = { slashing = 8, crushing = 8 }", "protection = 3", ""],
    ),
    (
        Rule::ControlShortens,
        ["main_hand.effects.stun = 60", "resistances.control = 60", "constants.stun.turns = 3"],
    ),
    (Rule::DazingTheDazedStuns, ["main_hand.effects.daze = 60", "", ""]),
    (
        Rule::DazeStopsSkills,
        ["main_hand.effects.daze = 30", "skills = [{ kind = 'spell', damage.fire = 20 }]", ""],
    ),
    (Rule::StunStopsActions, ["main_hand.effects.stun = 40", "", ""]),
    (
        Rule::StunStopsDodge,
        ["main_hand.effects.stun = 70", "dodge = 30", "constants.stun.turns = 2"],
    ),
    (
        Rule::StunStopsBlock,
        ["main_hand.effects.stun = 70", "block = 70; block_power = 8", "constants.stun.turns = 2"],
    ),
    (Rule::StunStopsCounters, ["main_hand.effects.stun = 50", "counter = 60", ""]),
    (
        Rule::StunStopsTheOtherHand,
        ["off_hand.damage.piercing = 30", "counter = 60; main_hand.effects.stun = 50", ""],
    ),
    (
        Rule::ImmobiliseStopsSteps,
        [
            "main_hand.range = 5; main_hand.effects.immobilise = 50",
            "",
            "matchups = [{ distance = 4 }]",
        ],
    ),
    (Rule::TheFirstTurnIsFree, ["", "counter = 80; main_hand.effects.stun = 40", ""]),
    (Rule::OneCounterATurn, ["off_hand.damage.piercing = 10", "counter = 70", ""]),
    (Rule::OnlyMeleeIsCountered, ["main_hand.range = 3", "counter = 50", ""]),
    (Rule::AttacksOfOpportunity, ["tactics.medicines = { count = 2, below = 70 }", "", ""]),
    (Rule::AttacksOfOpportunity, ["", "tactics.steps_away.count = 2", ""]),
    (
        Rule::AttacksOfOpportunity,
        ["main_hand.effects.bleed = 50", "tactics.bandages.count = 2", ""],
    ),
    (
        Rule::OnlyTheAdjacentGetAnOpportunity,
        [
            "tactics.medicines = { count = 2, below = 100 }; main_hand.range = 9",
            "skills = [{ kind = 'spell', damage.fire = 5 }]",
            "matchups = [{ distance = 4 }]",
        ],
    ),
    (Rule::AStepCloserGivesAnOpportunity, CHASE),
    (Rule::AStepCloserLeavesTheAdjacent, CHASE),
    (
        Rule::TheFirstLivingFoeIsTheTarget,
        [
            "main_hand.damage.slashing = 30",
            "",
            "matchups = [{ foe = ['foe', 'dummy'] }]; monsters.dummy.health = 60",
        ],
    ),
];

/// What is wrong, if anything.
fn judge(
    scenario: &str,
    lacks: impl FnOnce(&fightlab::MatchupResult) -> Vec<String>,
) -> Option<String> {
    let result = play(scenario, FIGHTS);
    let found = disagreements(&result, scenario, All);
    if found.is_empty() {
        lacks(&result)
            .is_empty()
            .then(|| format!("nothing tells the mechanic's absence in\n{scenario}"))
    } else {
        Some(format!("{}\nin\n{scenario}", found.join("\n")))
    }
}

#[test]
fn each_mechanic_that_a_field_brings_is_needed() {
    let faults = BY_FIELD.par_iter().filter_map(|&parts| {
        let marked = scenario(parts);
        let (before, rest) = marked.split_once('«').unwrap();
        let (mechanic, after) = rest.split_once('»').unwrap();
        judge(&[before, mechanic, after].concat(), |result| {
            disagreements(result, &[before, after].concat(), All)
        })
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_rule_that_no_field_switches_is_needed() {
    let faults = BY_RULE.par_iter().filter_map(|&(rule, parts)| {
        let scenario = scenario(parts);
        let fault = judge(&scenario, |result| disagreements(result, &scenario, Without(rule)))?;
        Some(format!("{rule:?}: {fault}"))
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
