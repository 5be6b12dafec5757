//! What a valid scenario means.

use serde_json::json;

use super::{DUEL, ROSTER, at, pairs, parse, rows};
use crate::scenario::{Settings, parse_count};

#[test]
fn settings_have_defaults_and_many_spellings() {
    let defaults = Settings {
        seed: 1,
        fights: 1_000_000,
        max_rounds: 1000,
        damage_fights: 65_536,
        precision: None,
    };
    assert_eq!(*parse(DUEL).settings(), defaults);
    let written = "seed = 18446744073709551615\nfights = 5e9\nmax_rounds = 20.0\ndamage_fights = '2k'\nprecision = '0.1%'";
    assert_eq!(
        *parse(&format!("{written}\n{DUEL}")).settings(),
        Settings {
            seed: u64::MAX,
            fights: 5_000_000_000,
            max_rounds: 20,
            damage_fights: 2000,
            precision: Some(0.001)
        }
    );
}

#[test]
fn counts_are_read_exactly() {
    for text in ["1500000", "1_500_000", "1.5e6", "1.5M", "1500k", "0.0015B", "1500000.0"] {
        assert_eq!(parse_count(text), Ok(1_500_000), "{text}");
    }
    assert_eq!(parse_count("18446744073709551615"), Ok(u64::MAX));
    for text in
        ["", "M", "-1", "1.5", "1e-3", "1,000", "nan", "18446744073709551616", "1e200", "1e999"]
    {
        assert!(parse_count(text).is_err(), "{text}");
    }
}

#[test]
fn numbers_follow_their_fields() {
    let scenario = parse(ROSTER);
    assert_eq!(at(&scenario, "/constants/hit/melee_base"), 60);
    assert_eq!(at(&scenario, "/monsters/ogre/drops/club"), 0.011);
    assert_eq!(at(&scenario, "/monsters/ogre/health"), 2400);
    assert_eq!(at(&scenario, "/heroes/mage/vit"), 800);
    assert_eq!(
        at(&scenario, "/heroes/knight/slots"),
        json!([{ "kind": "weapon" }, { "kind": "heal", "class": 3 }])
    );
}

#[test]
fn extends_merges_tables_and_replaces_the_rest() {
    let scenario = parse(&format!("{ROSTER}[heroes.squire]\nextends = 'veteran'\nshields = [1]"));
    assert_eq!(at(&scenario, "/heroes/squire/gems/jade"), 9);
    assert_eq!(at(&scenario, "/heroes/squire/gems/azurite"), 2);
    assert_eq!(at(&scenario, "/heroes/squire/shields"), json!([1]));
    assert_eq!(at(&scenario, "/heroes/squire/tags"), json!({ "build": "melee", "level": 2 }));
    assert_eq!(at(&scenario, "/monsters/chief/speed"), 3000);
}

#[test]
fn without_matchups_every_hero_meets_every_monster_in_written_order() {
    let scenario = parse(ROSTER);
    let columns = ["hero", "foe", "hero.build", "hero.level", "foe.archetype", "foe.tier"];
    assert_eq!(scenario.key_columns().columns(), columns);
    let rows = rows(&scenario);
    assert_eq!(rows.len(), 12);
    assert_eq!(rows[..2], ["knight,chief,melee,1,tank,3", "knight,ogre,melee,1,tank,2"]);
    assert_eq!(rows[11], "mage,Lv. 1 Rat?,caster,2,fast,1");
}

#[test]
fn entries_select_by_name_glob_and_tags() {
    let cases: [(&str, &[&str]); 9] = [
        ("hero = 'm*'\nfoe = '*g?e'", &["mage v ogre"]),
        ("hero = 'mage'\nfoe = '*ge'", &["mage v mage"]),
        ("hero = 'mage'\nfoe = 'heroes.*t*'", &["mage v knight", "mage v veteran"]),
        ("hero = 'mage'\nfoe = 'Lv. 1 Rat?'", &["mage v Lv. 1 Rat?"]),
        ("hero = 'mage'\nfoe = 'Lv*'", &["mage v Lv. 1 Rat?", "mage v Lv. 1 Rats"]),
        ("hero = 'mage'\nfoe = '*\\?'", &["mage v Lv. 1 Rat?"]),
        ("where = 'foe.tier == hero.level + 1 and hero.build != \"melee\"'", &["mage v chief"]),
        ("where = 'hero.level-1>=foe.tier'", &["veteran v Lv. 1 Rat?", "mage v Lv. 1 Rat?"]),
        ("hero = 'knight'\nwhere = 'foe.archetype != tank'", &["knight v Lv. 1 Rat?"]),
    ];
    for (entry, expected) in cases {
        let rats = "[monsters.'Lv. 1 Rats']\nhealth = 1\npower = 1";
        assert_eq!(
            pairs(&parse(&format!("{ROSTER}{rats}\n[[matchups]]\n{entry}"))),
            expected,
            "{entry}"
        );
    }
}

#[test]
fn an_accent_matches_however_it_was_stored() {
    let (one, two) = ("F\u{e9}e", "Fe\u{301}e");
    let fairy = format!("[monsters.'{one}']\nextends = 'ogre'\ntags.kin = '{one}'");
    let entry = format!("[[matchups]]\nfoe = '{two}'\nwhere = 'foe.kin == \"{two}\"'");
    let mut scenario = parse(&format!("{DUEL}{fairy}\n{entry}"));
    scenario.keep_sides(None, Some(two)).unwrap();
    scenario.set(&format!("monsters.{two}*.ac=1")).unwrap();
    assert_eq!(pairs(&scenario), [format!("knight v {one}")]);
}

#[test]
fn offsets_add_up_as_by_hand() {
    let text = format!(
        "{DUEL}tags.x = 0.3\n[heroes.knight.tags]\nx = 0.1\n[[matchups]]\nwhere = 'foe.x == hero.x + 0.2'"
    );
    assert_eq!(pairs(&parse(&text)), ["knight v ogre"]);
}

#[test]
fn a_matchup_listed_twice_runs_once_for_each_name() {
    let scenario = parse(&format!(
        "matchups = [{{}}, {{ foe = 'ogre' }}, {{ name = 'a' }}, {{ name = 'a' }}]\n{DUEL}"
    ));
    assert_eq!(rows(&scenario), ["knight,ogre,", "knight,ogre,a"]);
}

#[test]
fn filters_keep_rows_as_they_were() {
    let mut scenario = parse(&format!("{ROSTER}[monsters.odd]\nextends = 'ogre'\ntags.extra = 1"));
    let all = rows(&scenario);
    scenario.keep_sides(Some("k*"), Some("ogre")).unwrap();
    assert_eq!(rows(&scenario), all[1..2]);
    super::assert_refused("§kinght", "did you mean `knight`?", |hero| {
        scenario.keep_sides(Some(hero), None)
    });
    assert_eq!(rows(&scenario), all[1..2]);
}
