//! What fighters, sets and endings mean, by figures worked out by hand.

use fightlab::MatchupResult;

use crate::support::{assert_share, metric, play};

/// Heroes of 10 and 20 health face monsters of 5, 7 and 5, for one round. The counter `n` holds a test's answer.
fn battle(rules: &str) -> MatchupResult {
    play(&format!(
        "rules = {{ file = 'test.rules', text = '''counter n\nstate x = 0\n{rules}''' }}\nfights = 2000\nmax_rounds = 1\n\
         heroes = {{ a.health = 10, b.health = 20 }}\nmonsters = {{ c.health = 5, d.health = 7 }}\n\
         [[matchups]]\nhero = ['a', 'b']\nfoe = ['c', 'd', 'c']"
    ))
}

#[test]
fn sets_and_fighters_give_what_a_person_counts() {
    for (statements, answer) in [
        ("self.n += 100 * count(allies) + 10 * count(foes) + count(everyone)", 235),
        ("hit(9); self.n += 10 * count(foes) + count(all_foes)", 23),
        (
            "self.n += sum(foes where it.health < 6 or it.position == 9, it.health * it.position)",
            20,
        ),
        (
            "self.n += 10 * lowest(foes, it.health).position + highest(foes, -it.health).position",
            11,
        ),
        ("self.n += (first(foes where it.health > 9) or highest(everyone, it.health)).health", 20),
        ("if not any(foes where false) and not exists(pick(foes where false)) { self.n += 1 }", 1),
        ("if self == first(allies) and foe != self { self.n += 1 }", 1),
        ("let all = foes; hit(9); self.n += count(all)", 3),
        ("for m in foes { damage(highest(foes, it.position), 9); self.n += m.position }", 6),
        ("for m in everyone { m.x += m.health }; self.n += sum(all_foes, it.x)", 17),
        ("pick(foes).x += 1; pick(foes).x += 1; self.n += sum(foes, it.x)", 2),
        ("self.n += hit(9) + hit(9); repeat 1 { self.n += 10 * hit(9) }", 75),
        ("as first(foes) { self.x = foe.health }; self.n += foe.x + self.x", 10),
        ("let m = foe; hit(9); self.n += heal(m, 3) + 10 * revive(m, 9) + revive(m, 9)", 50),
        (
            "together { hit(9); self.n += 10 * count(foes) + heal(foe, 2) }; self.n += 100 * count(foes)",
            332,
        ),
        ("together { together { hit(9) }; self.n += 10 * count(foes) }; self.n += count(foes)", 32),
        ("repeat count(foes) { self.n += 1 }; repeat self.health { self.n += 10 }", 103),
        ("win(); self.n += 1 + hit(1); repeat 2 { self.n += 10 }", 1),
    ] {
        let result = battle(&format!("opening {{ {statements} }}"));
        assert_eq!(metric(&result, "hero_n_per_fight"), f64::from(answer), "{statements}");
    }
}

#[test]
fn stages_come_in_their_order_and_for_their_members() {
    const LOG: &str = "fight state log = 0\naction note() { fight.log = 100 * fight.log + self.max_health }\n\
        hero finish { if self.position == 1 { self.n += fight.log } }\n";
    for (stages, log) in [
        ("turn { note() }", 1_020_050_705_u64),
        (
            "initiative { if self.max_health == 7 { 2 } else { mod(self.position, 2) } }\nturn { note() }",
            710_050_520,
        ),
        ("hero turn { hit(9) }\nmonster turn { note() }\nend { note() }", 5_102_005),
        (
            "hero start { if self.position == 1 { self.health = 0 } }\nopening { note() }\nhero turn { note() }\nmonster turn { }",
            1020,
        ),
        (
            "target { highest(foes, it.health) }\nopening { as foe { note(); as foe { note() } } }",
            720,
        ),
        (
            "hero start { self.max_health = 3 * self.position }\nopening { for m in allies { as m { note() } } }",
            306,
        ),
    ] {
        assert_eq!(
            metric(&battle(&format!("{LOG}{stages}")), "hero_n_per_fight"),
            log as f64,
            "{stages}"
        );
    }
}

#[test]
fn each_ending_has_its_outcome_and_finish_sees_it() {
    for (statements, outcome, of_heroes, of_monsters) in [
        ("for m in foes { hit(m, 99) }", "win_rate", 2.0, 30.0),
        ("for m in everyone { damage(m, 99) }", "loss_rate", 20.0, 3.0),
        ("together { for m in everyone { damage(m, 99) } }", "draw_rate", 0.0, 0.0),
        ("as foe { win() }", "loss_rate", 20.0, 3.0),
        ("as foe { lose() }; draw()", "win_rate", 2.0, 30.0),
        ("draw(); win()", "draw_rate", 0.0, 0.0),
        ("miss()", "timeout_rate", 0.0, 0.0),
    ] {
        let finish = "finish { if won { self.n += 1 }; if lost { self.n += 10 } }";
        let result = battle(&format!("opening {{ {statements} }}\n{finish}"));
        let found =
            [outcome, "hero_n_per_fight", "foe_n_per_fight"].map(|name| metric(&result, name));
        assert_eq!(found, [1.0, of_heroes, of_monsters], "{statements}");
    }
}

#[test]
fn a_pick_is_uniform_and_each_member_rolls_for_itself() {
    for (condition, chance) in [
        ("pick(foes).position == 3", 1.0 / 3.0),
        ("pick(everyone where it.health > 5) == self", 1.0 / 3.0),
        ("count(foes where chance(50%)) == 3", 0.125),
    ] {
        let result = battle(&format!("opening {{ if {condition} {{ self.n += 1 }} }}"));
        assert_share(metric(&result, "hero_n_per_fight"), 2000, chance);
    }
}

#[test]
fn the_new_words_are_free_for_a_file_of_its_own() {
    let rules = "const foes = 2, won = 3\nstat position = 4, where = 1\nfn count(set) { set }\n\
        action as(it) { self.n += it }\naction together() { let for = 5; for += 1; as(for) }\n\
        opening { let fight = 7; let d20kh1 = 1; together(); as(count(foes + won + self.position + fight + d20kh1)) }";
    assert_eq!(metric(&battle(rules), "hero_n_per_fight"), 23.0);
}
