//! Stats that are formulas, words, lists and dice.

use fightlab::{RunOptions, Scenario, run};

use crate::support::metric;

const RULES: &str = r#"
stat health = vigour * 10
stat vigour: whole = 3, might: whole = 5 from 1, level: whole = 2
stat attack: whole = might + growth * level + modifier(self.vigour) from 0 to 50
stat is_strong = attack > 12
stat kind: element = "fire", skills: list of element = ["ice"], weapon: dice = "2d1+1"
state mana = attack * 2
const growth = 2
choice element { fire, ice, wood }
table weakness(element, element) = 1 { fire: { ice: 2 }, ice: { wood: 5 } }
fn modifier(score) { floor(score / 2) }
action swing(with: dice, of: element) { self.n += roll(with) * weakness(of, foe.kind) }
counter n
monster turn { }
"#;

fn changed(turn: &str, changes: &[&str]) -> Result<Scenario, String> {
    let text = format!(
        "rules = {{ file = 'test.rules', text = '''{RULES}hero turn {{ {turn} }}''' }}\nfights = 20\nmax_rounds = 1\n\
         heroes.hero = {{}}\nmonsters.monster = {{ kind = 'ice', health = 99 }}"
    );
    let mut scenario = Scenario::parse(&text).unwrap();
    changes
        .iter()
        .try_for_each(|change| scenario.set(change))
        .map_err(|error| error.to_string())?;
    Ok(scenario)
}

#[test]
fn each_kind_of_stat_has_its_value_and_follows_a_change() {
    for (turn, changes, answer) in [
        ("self.n += self.attack", &[][..], 10),
        ("self.n += self.attack", &["heroes.hero.might=7", "constants.growth=2.25"], 13),
        ("self.n += self.attack", &["heroes.hero.attack=3", "heroes.hero.might=7"], 3),
        ("self.n += self.attack", &["heroes.hero.level=3", "heroes.hero.attack*=2"], 24),
        ("self.n += self.health + foe.health", &["heroes.hero.vigour=4"], 139),
        (
            "self.n += self.mana + if self.is_strong { 100 } else { 0 }",
            &["heroes.hero.might=8"],
            126,
        ),
        ("swing(self.weapon, self.kind)", &[], 6),
        (
            "swing(self.weapon, self.kind)",
            &["constants.weakness.fire.ice=3", "heroes.hero.weapon=4"],
            12,
        ),
        (
            "let w = if round > 1 { self.weapon } else { \"5d1\" }; swing(w, \"ice\")",
            &["monsters.monster.kind=wood"],
            25,
        ),
        (
            "if has(self.skills, foe.kind) and not has(self.skills, \"wood\") { self.n += 1 }",
            &[],
            1,
        ),
        (
            "if has(self.skills, \"ice\") or foe.kind != \"ice\" { self.n += 1 }",
            &["heroes.hero.skills=[\"fire\"]"],
            0,
        ),
    ] {
        let results = run(&changed(turn, changes).unwrap(), &RunOptions::default().threads(1));
        let found = metric(&results.unwrap()[0], "hero_n_per_fight");
        assert_eq!(found, f64::from(answer), "{turn} with {changes:?}");
    }
}

#[test]
fn a_value_that_does_not_fit_is_refused_where_it_was_written() {
    for (change, words) in [
        ("heroes.hero.might=60", "comes to 65, which is not from 0 to 50"),
        ("heroes.hero.vigour=0", "the default of `health`"),
        ("heroes.hero.kind=fier", "did you mean `fire`?"),
        ("heroes.hero.skills=[\"wod\"]", "did you mean `wood`?"),
        ("heroes.hero.weapon=\"101d6\"", "limit of 100 dice"),
        ("constants.weakness.fire.icy=2", "did you mean `ice`?"),
    ] {
        let message = changed("", &[change]).unwrap_err();
        assert!(message.contains(words) && message.contains(change), "{message}");
    }
    let message = changed("", &["constants.growth=30"]).unwrap_err();
    assert!(
        message.contains("the default of `attack`") && message.contains("test.rules:3:"),
        "{message}"
    );
}
