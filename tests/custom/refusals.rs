//! Mistakes in a rules file: each is refused with its place and a remedy.

use fightlab::{RunOptions, Scenario, run};

use crate::scenario;
use crate::support::{metric, play};

fn refusal(rules: &str) -> String {
    Scenario::parse(&scenario(rules)).expect_err(rules).to_string()
}

/// `@` marks the place that the message must name.
#[track_caller]
fn assert_names(marked: &str, message: impl Fn(&str) -> String, words: &str) {
    let before = marked.split_once('@').unwrap().0;
    let (line, column) =
        (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    let message = message(&marked.replace('@', ""));
    assert!(
        message.contains(&format!("test.rules:{line}:{column}")) && message.contains(words),
        "{marked}\n{message}"
    );
}

#[test]
fn a_mistake_has_its_line_its_column_and_a_suggestion() {
    for (marked, remedy) in [
        ("stat armour = 0\nturn { hit(foe.@armor) }", "did you mean `armour`?"),
        ("const bonus = 1\nturn { hit(@bonsu) }", "did you mean `bonus`?"),
        ("turn { hit(@flor(1)) }", "did you mean `floor`?"),
        ("@stats attack\nturn { }", "did you mean `stat`?"),
        ("stat attack = 1\nturn { hit(@attack) }", "`self.attack`"),
        ("turn { if d6 > 3 { let x = 1 }\n hit(@x) }", "above that block"),
        ("turn { if @d20 { miss() } }", "compare it"),
        ("turn { if @5% { miss() } }", "chance(25%)"),
        ("turn { hit(1 + @chance(5%)) }", "if condition { 1 } else { 0 }"),
        ("turn { hit(1, @2) }", "compare it"),
        ("turn { hit(if d6 > 3 @{ 1 }) }", "add an `else`"),
        ("turn { hit(if d6 > 3 { 1 } else @{ true }) }", "turn it into a number"),
        ("turn { @clamp(1, 2) }", "`clamp(x, low, high)`"),
        ("turn { damage(@3) }", "`damage(foe, amount)`"),
        ("turn { if d6 @= 3 { } }", "`==`"),
        ("turn { if d6 > 1 @&& true { } }", "`and`"),
        ("turn { if 1 < d6 @< 4 { } }", "`a < b and b < c`"),
        ("turn { hit(round @% 2) }", "`mod(a, b)`"),
        ("turn { hit(2 @× 3) }", "write `*`"),
        ("turn { hit(@2x) }", "`2 * x`"),
        ("turn { hit(min(d6, 1,@000)) }", "`1_000`"),
        ("turn { hit(@.5) }", "`0.5`"),
        ("turn { hit(2 @d6) }", "`dice(count, 6)`"),
        ("turn { hit(2@(1 + 2)) }", "with `*`"),
        ("turn { @/* a */ }", "`#`"),
        ("turn { @x = 1 }", "starts with `let`"),
        ("turn { let bonus = 1; @bonsu = 2 }", "did you mean `bonus`?"),
        ("turn { @state x = 1 }", "out of this block"),
        ("turn { if self.health < @30% { } }", "`30% * self.max_health`"),
        ("const low = 30%\nturn { if @low >= foe.health { } }", "`low * foe.max_health`"),
        ("counter c @= 0\nturn { }", "only `counter c`"),
        ("counter c\nturn { self.c += @0.5 }", "smaller units"),
        ("turn { }\n@format 1", "to the top"),
        ("turn { hit(1 @}", "close the `(`"),
        ("turn @{ if true { miss() }", "add the `}`"),
        ("turn { }\n@}", "`}` too many"),
        ("turn { let x = 1\n @- 2 }", "end the line above"),
        ("turn { @foe.health -= 1 }", "`hit`, `damage` and `heal`"),
        ("stat a = 1\nturn { @self.a = 2 }", "declare a `state`"),
        ("state a = 1\nturn { @self.a == 2 }", "write `=`"),
        ("counter a\nturn { hit(self.@a) }", "add to it with `+=`"),
        ("fn f() { @hit(1) }\nturn { }", "`action`"),
        ("fn @f() { let x = 1 }\nturn { }", "end it with its result"),
        ("turn { repeat @round { } }", "at most"),
        ("turn { @while true { } }", "at most"),
        ("turn { if @chance(25) { } }", "`chance(25%)`"),
        ("turn { hit(@101d6) }", "add up"),
        ("stat a = 1\nstate @a = 1\nturn { }", "rename"),
        ("stat @health\nturn { }", "leave it out"),
        ("const @k\nturn { }", "`const k = 0`"),
        ("const k = 1 @/ 3\nturn { }", "plain number"),
        ("stat a: whole = @0.5\nturn { }", "round it"),
        ("table t { 2: 1, @1: 1 }\nturn { }", "above the last"),
        ("hero @turn { }", "`monster turn"),
        ("const k = 1@", "`turn { hit(d6) }`"),
        ("format @2\n¿new syntax?", "newer fightlab"),
        ("fn f() { g() }\nfn g() { @f() }\nturn { }", "recursion"),
        (
            "choice e { fire }\nstat k: e = \"fire\"\nturn { if foe.k == \"@fier\" { } }",
            "did you mean `fire`?",
        ),
        ("stat k: e = \"@fier\"\nchoice e { fire }\nturn { }", "did you mean `fire`?"),
        ("choice e { fire }\ntable t(e) = 1 { @fier: 2 }\nturn { }", "did you mean `fire`?"),
        ("choice e { fire, ice }\ntable t(e) @{ fire: 2 }\nturn { }", "a default"),
        ("choice e { fire }\nstat k: e = \"fire\"\nturn { if foe.k == @fire { } }", "`\"fire\"`"),
        ("turn { hit(@it.health) }", "after `where`"),
        ("turn { hit(@foes, 1) }", "`first`, `pick`"),
        ("turn { if any(foes where @hit(it, 1) > 0) { } }", "`for x in set"),
        ("state s = 0\nturn { self.s += 1; repeat @self.s { } }", "`at most 10`"),
        ("action a(n) { repeat @n { } }\nturn { a(2); a(round) }", "`at most 10`"),
        ("target { @foe }\nturn { }", "choose from `foes`"),
        ("turn { if @won { } }", "`finish"),
        ("action a() { @hit(1) }\nturn { }\nfinish { a() }", "only states and counters"),
        ("turn { @self.health = 3 }", "`hit`, `damage` and `heal`"),
        ("stat a = @d6\nturn { }", "in `start`"),
        ("stat a = b + 1, b = @a + 1\nturn { }", "from other values"),
        ("stat w: dice = \"d6\"\nturn { hit(@self.w) }", "`roll(self.weapon)`"),
        ("fight state tide = 0\nturn { hit(@tide) }", "`fight.tide`"),
        ("turn { hit(@3d6kh4) }", "`4d6kh3`"),
        ("turn { @repeat 1e18 { } }", "repeat less"),
        ("turn { @repeat 2000 { repeat 2000 { miss() } } }", "repeat less"),
    ] {
        let help = |rules: &str| {
            Some(refusal(rules)).filter(|message| message.contains("help: ")).unwrap()
        };
        assert_names(marked, help, remedy);
    }
}

fn places_in(message: &str) -> Vec<&str> {
    message.lines().filter_map(|line| Some(line.split_once("test.rules:")?.1)).collect()
}

#[test]
fn a_mistake_before_a_block_hides_none_in_it() {
    for (statement, places) in [
        (
            "if bonsu > 3 {\nhit(a)\n} else if 1 {\nhit(b)\n} else {\nhit(c)\n}",
            &["2:4", "3:5", "4:11", "5:5", "7:5"][..],
        ),
        ("if round = 3 {\nhit(a)\n}", &["2:10", "3:5"]),
        ("let x = if flor(1) > 2 { 1 } else {\na\n}\nhit(x)", &["2:12", "3:1"]),
        ("repeat tims at most 3 {\nhit(a)\n}", &["2:8", "3:5"]),
        ("for x in fose {\nhit(x, a)\n}", &["2:10", "3:8"]),
        ("as 3 {\nhit(a)\n}", &["2:4", "3:5"]),
        // The condition is only an echo of the line above.
        ("let x = flor(1)\nif x > 1 {\nhit(a)\n}", &["2:9", "4:5"]),
        ("if bonsu > 3\nhit(a)", &["2:4", "3:5"]),
    ] {
        let message = refusal(&format!("turn {{\n{statement}\n}}"));
        assert_eq!(places_in(&message), places, "{message}");
    }
}

#[test]
fn an_unclosed_bracket_hides_no_later_mistake() {
    for (rules, places) in [
        ("turn {\nhit(min(1, 2)\nhit(a)\n}", &["3:1", "3:5"][..]),
        ("turn {\nhit(\nfoe,\nmin(1,\n2)\nhit(a)\n}", &["6:1", "6:5"]),
        ("turn {\nlet x = (1 + 2\nhit(x)\nhit(a)\n}", &["3:1", "4:5"]),
        ("turn {\nif (round > 1 {\nhit(a)\n}\nhit(b)\n}", &["2:15", "3:5", "5:5"]),
        ("stat s = min(1, 2\nturn {\nhit(a)\n}", &["2:1", "3:5"]),
        ("choice e { x }\nstat s: list of e = [\"x\"\nturn {\nhit(a)\n}", &["3:1", "4:5"]),
        ("fn f(x, y { x }\nturn {\nhit(a)\n}", &["1:11", "3:5"]),
    ] {
        let message = refusal(rules);
        assert_eq!(places_in(&message), places, "{message}");
    }
}

#[test]
fn several_mistakes_are_shown_together_without_their_echoes() {
    let message = refusal(
        "stat armour: wole = 0\nchoice e { a b }\nstat k: e\nfn f() { 1 + true }\n\
         turn {\nlet x = flor(1)\nhit(x + foe.armour + f())\nif d6 > 3 { hit(bonsu) } else { miss(1) }\n}",
    );
    assert_eq!(places_in(&message), ["1:14", "2:14", "4:14", "6:9", "8:17", "8:33"], "{message}");
}

#[test]
fn a_count_that_cannot_keep_growing_needs_no_limit() {
    for turn in [
        "repeat self.a + count(foes) + d4 { }",
        "repeat min(round, 3) { }",
        "self.s = min(self.s + 1, 5); repeat self.s { }",
        "let n = 1; repeat 3 { n *= 2 }; repeat n { }",
    ] {
        Scenario::parse(&scenario(&format!("stat a = 1\nstate s = 0\nturn {{ {turn} }}"))).unwrap();
    }
}

#[test]
fn what_is_too_deep_or_too_large_is_refused_by_its_limit() {
    let chain = |link: fn(usize) -> String| {
        (0..900).map(link).collect::<String>() + "fn f900() { 1 }\nturn { }"
    };
    let hit = |amount: String| format!("turn {{ hit({amount}) }}");
    for (rules, limit) in [
        (hit("(".repeat(50_000)), "limit of 64"),
        (hit("-".repeat(50_000)), "limit of 64"),
        (hit("not ".repeat(20_000)), "limit of 64"),
        (hit("2^".repeat(50_000)), "limit of 64"),
        (format!("turn {{ {}{} }}", "if true {".repeat(9000), "}".repeat(9000)), "limit of 64"),
        (format!("turn {{ {}{} }}", "repeat 1 {".repeat(9000), "}".repeat(9000)), "limit of 64"),
        (hit("1+".repeat(50_000)), "limit of 256"),
        (hit("if true {1} else ".repeat(5000) + "{1}"), "limit of 256"),
        (chain(|n| format!("fn f{n}() {{ f{}() }}\n", n + 1)), "limit of 64"),
        (
            chain(|n| format!("fn f{}() {{ f{1}() + f{1}() }}\n", 899 - n, 900 - n)),
            "limit of 20000",
        ),
        (
            format!("turn {{ {} }}", "miss();".repeat(18_000) + &"hit(100d6);".repeat(20)),
            "limit of 20000",
        ),
        ((0..1001).map(|n| format!("counter c{n}\n")).collect(), "limit of 1000"),
        ("#".repeat(200_000), "limit of 128 KiB"),
    ] {
        let message = refusal(&rules);
        assert!(message.contains(limit) && message.len() < 2000, "{message}");
    }
}

#[test]
fn a_mistake_that_ends_the_reading_may_lie_above_its_caller() {
    let too_deep = format!("hit({}1{})", "(".repeat(70), ")".repeat(70));
    let too_many = "hit(nothing)\n".repeat(30);
    for (body, words) in [(too_deep, "nested deeper"), (too_many, "`nothing`")] {
        let rules =
            format!("turn {{ late() }}\naction early() {{ {body} }}\naction late() {{ early() }}");
        assert!(refusal(&rules).contains(words), "{rules}");
    }
}

#[test]
fn the_longest_chain_that_is_allowed_plays() {
    let rules = format!("turn {{ hit(d2{}) }}", " + d2".repeat(250));
    // The mean of 251 such dice over 20 fights is 376.5, with a standard error of 1.8.
    assert!((metric(&play(&scenario(&rules)), "hero_damage_per_round") - 376.5).abs() < 9.0);
}

#[test]
fn a_repeat_counts_towards_the_limit_only_as_often_as_it_plays() {
    let rules = format!("turn {{ {}miss(){} }}", "repeat 2 { ".repeat(10), " }".repeat(10));
    Scenario::parse(&scenario(&rules)).unwrap();
}

#[test]
fn what_breaks_on_a_branch_that_is_taken_names_its_place() {
    let fault = |rules: &str| {
        run(&Scenario::parse(&scenario(rules)).unwrap(), &RunOptions::default())
            .unwrap_err()
            .to_string()
    };
    for (marked, words) in [
        ("turn {\n  let unused = @1 / 0\n}", "`1 / 0` divides by zero"),
        ("turn { hit(@mod(5, d2 - 1)) }", "divides by zero"),
        ("turn { hit(@sqrt(d2 - 2)) }", "not a finite number"),
        ("turn { hit(min(1, @10 ^ (400 * round))) }", "not a finite number"),
        ("table t { 2: 1 }\nturn { hit(@t(d2)) }", "looks up 1"),
        ("turn { hit(@random(3, d4)) }", "nothing between"),
        ("turn { hit(@dice(100 + round, 6)) }", "rolls 101 dice"),
        ("turn { hit(@dice(1, round - 1)) }", "0 sides"),
        ("turn { hit(@first(foes where round > 1), 1) }", "nobody"),
        ("turn { hit(@first(allies where it != self).health) }", "nobody"),
        ("counter c\nturn { @self.c += -d6 }", "can only grow"),
    ] {
        assert_names(marked, fault, words);
    }
}
