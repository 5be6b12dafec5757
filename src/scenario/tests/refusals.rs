//! Bad scenarios. In each case, `§` marks where the message must point.

use super::{DUEL, ROSTER, Scenario, assert_refused};

#[track_caller]
fn assert_all_refused(frame: impl Fn(&str) -> String, cases: &[(&str, &str)]) {
    for (text, words) in cases {
        assert_refused(&frame(text), words, Scenario::parse);
    }
}

#[test]
fn a_message_shows_the_place_the_text_and_the_remedy() {
    let error = Scenario::parse(&format!("{DUEL}spell_share = 25  # often")).unwrap_err();
    let expected = r#"error: `monsters.ogre.spell_share` cannot be 25
 --> <scenario>:7:15
  |
7 | spell_share = 25  # often
  |               ^^ expected a share from 0 to 1
  |
  = help: for 25 in a hundred, write "25%""#;
    assert_eq!(error.to_string(), expected);
    assert!(error.styled().contains('\x1b'));
}

#[test]
fn incomplete_scenarios() {
    assert_all_refused(
        str::to_owned,
        &[
            ("§", "is empty"),
            ("§# nothing yet\n", "is empty"),
            ("§seed = 1", "which game"),
            ("rules = §'Grinwald'", "did you mean `grinweld`?"),
            ("§rules = 'grinweld'", "no heroes"),
            ("§rules = 'grinweld'\nheroes.a.vit = 1", "no monsters"),
            ("rules = 'grinweld'\n[heroes.§a]\nstr = 1", "`heroes.a` needs `vit`"),
            ("rules = 'grinweld'\n[heroes]\nvit = §1", "a table of its own"),
        ],
    );
}

#[test]
fn top_level_keys_and_constants() {
    assert_all_refused(
        |text| format!("{text}\n{DUEL}"),
        &[
            ("novelty = 1\nformat = §2", "format 2 is newer"),
            ("format = §'one'", "expected 1"),
            ("§fihgts = 1", "did you mean `fights`?"),
            ("fights = §0", "from 1 to"),
            ("fights = §1_000_000_000_001", "1,000,000,000,000"),
            ("max_rounds = §1_000_001", "1,000,000"),
            ("seed = §-1", "18446744073709551615"),
            ("seed = §18446744073709551616", "18446744073709551615"),
            ("seed = §1e19", "in digits"),
            ("precision = §0", "a share"),
            ("constants.armour.mastery_divisor = §0", "cannot be 0"),
            ("constants.damage.melee_max_divisor = §9", "upside down"),
            ("constants.§class_base = 1", "did you mean `damage.class_base`?"),
            ("constants.§'hit.melee_base' = 1", "without quotes"),
            ("constants.crit.whole_steps = §1", "`true` or `false`"),
        ],
    );
}

#[test]
fn fighters() {
    assert_all_refused(
        |text| format!("{DUEL}{text}"),
        &[
            ("ac = §-1", "from 0 to"),
            ("ac = §1.5", "a whole number"),
            ("xp = §nan", "not finite"),
            ("xp = §-inf", "not finite"),
            ("xp = §1e999", "not finite"),
            ("ac = §'3'", "without quotes"),
            ("ac = §'3%'", "not a percentage"),
            ("spell_share = §'nan%'", "a share"),
            ("speed = §2_000_000_001", "2,000,000,000"),
            ("§sped = 1", "did you mean `speed`?"),
            ("§fights = 1", "above the first table"),
            ("§power = 1", "written twice"),
            ("[monsters.§ogre]", "written twice"),
            ("[monsters.§knight]", "names two fighters"),
            ("[monsters.§' ']", "needs a name"),
            ("tags.boss = §true", "text in quotes, or a number"),
            ("tags.tier = §inf", "not finite"),
            ("[heroes.b]\nvit = 1\nslots = [§'wepon']", "did you mean `weapon`?"),
            ("[heroes.b]\nvit = 1\nslots = §[]", "1 to 4"),
            ("[heroes.b]\nvit = 1\nslots = §'heal'", "square brackets"),
            ("[heroes.b]\nextends = §'knigt'", "did you mean `knight`?"),
            ("extends = §'knight'", "different fields"),
            ("extends = §'ogre'", "cycle: ogre -> ogre"),
            (
                "extends = 'a'\n[monsters.a]\nextends = §'b'\n[monsters.b]\nextends = 'a'",
                "a -> b -> a",
            ),
            ("tags.a = §“tank”", "smart"),
            ("ac: §1", "equals sign"),
            ("```§", "Markdown fence"),
            ("ac = §−1", "plain minus"),
            ("§[matchups]", "[[matchups]]"),
        ],
    );
}

#[test]
fn matchups() {
    assert_all_refused(
        |text| format!("{ROSTER}[[matchups]]\n{text}"),
        &[
            ("§heros = 'mage'", "did you mean `hero`?"),
            ("name = §''", "blank"),
            ("in_a_row.times = 2\nbetween.§rest_per_second = 0.1", "say when to rest"),
            ("hero = §'ogre'", "one of the monsters"),
            ("foe = §'Ogre'", "did you mean `ogre`?"),
            ("foe = §'dragon*'", "no monster or hero matches"),
            ("foe = §['ogre', 'twin']", "plays only one on the foe's side"),
            ("foe = §[]", "an empty list"),
            ("where = §'foe.tier > 9'", "matches no hero and foe"),
            ("where = 'foe.tier == §hero.levle'", "did you mean `level`?"),
            ("where = '§monster.tier == 1'", "`hero` or `foe`"),
            ("where = '§tier == 1'", "names no tag"),
            ("where = 'foe.tier != §level'", "text with a number"),
            ("where = '§hero.build < 1'", "no order"),
            ("where = 'foe.tier == 1 §or foe.tier == 2'", "an entry for each"),
            ("where = 'foe.tier§'", "comparison is missing"),
            ("where = 'foe.tier == hero.level + §x'", "not a number"),
            ("where = 'hero.build == §“melee”'", "smart"),
            ("where = '§'", "a value is missing"),
        ],
    );
}

#[test]
fn saved_runs() {
    assert_all_refused(
        str::to_owned,
        &[
            ("{\n  \"format\": §2\n}", "newer"),
            ("{ \"seed\": 1, §\"seed\": 2 }", "written twice"),
            ("{ \"seed\": §null }", "null"),
            ("{ \"seed\": §1", "cut short"),
            (
                "{ \"rules\": \"grinweld\",\n \"heroes\": { \"é\": { \"vit\": §0 } } }",
                "cannot be 0",
            ),
        ],
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    for text in [
        "\"\\u001b[2J\\u009b\\u202e\" = 1",
        "ac = \x1b[2J\x07",
        "ac = -1 # \u{9b}2J",
        "extends = \"\\r\\b\"",
    ] {
        let message = Scenario::parse(&format!("{DUEL}{text}")).unwrap_err().to_string();
        assert!(
            !message.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
            "{message:?}"
        );
    }
}
