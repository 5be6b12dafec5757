//! The shapes that random programs have only if they are for parties.
//!
//! Besides the letters of the other shapes, `S` stands for a set, `M` for a fighter who may be nobody, `K` for a word,
//! `I` and `J` for a number and a condition that may read `it`, and `U` for dice.

pub const DECLARATIONS: &str = r#"choice element { fire, ice, wood }
table beats(element, element) = 1 { fire: { wood: 2, ice: 0.5 }, ice: { fire: 3 } }
table cost(element) { fire: 1, ice: 4, wood: -2 }
const bolt: dice = "2d4-1", sky: element = "ice"
stat kind: element, skills: list of element, weapon: dice
stat b: whole = clamp(a * 2 + cost(kind), 0, 4)
state mana = b + 1, mood: element = kind
fight state pool = k * 2, alarm = false
fn power(who: fighter, group: set) { who.b + count(group where it != who) }
fn weakest(group: set) { let n = 0; for m in group { n += m.health }; lowest(group, abs(it.health - n / 3)) }
action strike(who: fighter, with: dice, of: element) { hit(who, roll(with) * beats(of, who.kind)); foe.x += 1 }
"#;

/// Each gives somebody while the fight lasts, and none can fail.
pub const TARGETS: &[&str] = &[
    "pick(foes)",
    "lowest(foes, it.health)",
    "highest(foes, it.b + d3)",
    "first(foes where it.on) or pick(foes)",
    "if self.keen { pick(all_foes) } else { weakest(foes) }",
    "pick(everyone where it != self and chance(70%)) or first(foes)",
];
pub const SETS: &[&str] = &[
    "allies",
    "foes",
    "foes",
    "everyone",
    "all_allies",
    "all_foes",
    "(foes where J)",
    "(all_allies where it.health == 0)",
    "(S where J)",
    "(if C { S } else { S })",
];
pub const FIGHTERS: &[&str] = &[
    "first(S)",
    "pick(S)",
    "lowest(S, I)",
    "highest(S, I)",
    "lowest(S, it.health)",
    "weakest(S)",
    "(if C { W } else { first(S) })",
];
pub const WORDS: &[&str] = &["\"fire\"", "\"wood\"", "sky", "W.kind", "W.mood"];
pub const DICE: &[&str] =
    &["bolt", "W.weapon", "self.weapon", "(if C { W.weapon } else { \"d3+1\" })"];
pub const NUMBERS: &[&str] = &[
    "W.a",
    "W.b",
    "W.x",
    "W.y",
    "W.mana",
    "W.health",
    "W.health",
    "W.max_health",
    "W.position",
    "fight.pool",
    "count(S)",
    "sum(S, I)",
    "power(W, S)",
    "beats(K, K)",
    "cost(K)",
    "roll(U)",
    "4d6kh3",
    "3d20kl1",
    "2d3!",
    "d2!2",
    "successes(clamp(N, 0, 40), 30%)",
    "successes(900, N / 9)",
];
pub const CONDITIONS: &[&str] = &[
    "W.on",
    "W.keen",
    "fight.alarm",
    "any(S)",
    "exists(M)",
    "(M == M)",
    "(W != foe)",
    "(W.kind == K)",
    "has(W.skills, K)",
];
/// These may stand in `finish` too.
pub const NOTES: &[&str] = &[
    "W.mana += 1",
    "W.mood = K",
    "W.seen += count(S)",
    "fight.pool += d4",
    "fight.alarm = C",
    "self.seen += mod(N * 1000, 1000) + 1",
];
pub const DEEDS: &[&str] = &[
    "hit(W, N)",
    "hit(W, d20, C)",
    "hit(2d10)",
    "miss(W)",
    "strike(W, U, K)",
    "revive(pick(all_allies), d10 - 1)",
    "W.y = revive(W, N)",
    "if chance(8%) and C { if C { win() } else if C { lose() } else { draw() } }",
    "if chance(3%) { damage(M, 1) }",
];
pub const STRUCTURES: &[&str] = &[
    "as W B",
    "together B",
    "together { for each in everyone { as each { hit(d30) } } }",
    "repeat self.b B",
    "repeat count(S) B",
    "repeat N at most 40 { hit(d4) }",
];
pub const OPENINGS: &[&str] =
    &["self.max_health = 3d20", "self.health = d40 - 1", "self.health -= 2; self.max_health += N"];
pub const CLOSING: &str = "if won { self.seen += 1000 } else if lost { self.seen += foe.b }\n";
