//! Random rules files that use all of the language, with numbers on and beside every boundary that it has.

mod parties;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const SMALL: &[&str] = &[
    "0", "1", "2", "3", "5", "10", "0.5", "1.1", "0.1", "1.15", "0.3", "2.5", "(-1)", "(-2.5)",
    "0.21", "300", "127", "(-128)",
];
const EXTREME: &[&str] = &[
    "32767",
    "(-32768)",
    "32768",
    "32769",
    "16777217",
    "2147483647",
    "2147483648",
    "(-2147483648)",
    "1e9",
    "1e15",
    "1e300",
    "1e-9",
    "0.9999999995",
];
const NAMES: &[&str] = &[
    "k",
    "self.a",
    "foe.a",
    "self.x",
    "foe.x",
    "self.y",
    "foe.y",
    "round",
    "self.health",
    "foe.health",
    "foe.max_health",
];

/// In a shape, `N` stands for a number, `C` for a condition, `B` for a block, `W` for a fighter and
/// `L` for the latest local.
const NUMBERS: &[&str] = &[
    "(N + N)",
    "(N + N)",
    "(N - N)",
    "(N * N)",
    "(N * N)",
    "(-N)",
    "(N / (1 + abs(N)))",
    "(N / 10)",
    "(N ^ 2)",
    "(1.2 ^ clamp(N, -9, 9))",
    "floor(N)",
    "ceil(N)",
    "trunc(N)",
    "round(N)",
    "round(N * 1.15)",
    "floor(N * 0.1 + 0.7)",
    "(N * if C { 1.5 } else { 1 })",
    "(N * if C { 3 } else { 1 })",
    "(d20 * if C { 7 } else { 1 })",
    "round(max(uniform(-9, 7000), 3.5) / 1.1)",
    "ceil(7 - min(N, uniform(0, 50)) * 0.3)",
    "floor((if C { d100 } else { uniform(1, 900) }) * 1.15)",
    "floor(N / 3)",
    "exp(min(N, 5))",
    "min(N, N)",
    "max(N, N, N)",
    "clamp(N, N, N)",
    "abs(N)",
    "mod(N, 3)",
    "mod(N, 0.7)",
    "sqrt(abs(N))",
    "ln(1 + abs(N))",
    "log(2 + abs(N), 10)",
    "t(max(N, -2))",
    "(if C { N } else { N })",
    "(if C { N } else if C { N } else { N })",
    "(if self.x != 0 { N / self.x } else { N })",
    "dice(clamp(N, 0, 4), 6)",
    "dice(2, 1 + abs(N))",
    "random(-3, abs(N))",
    "uniform(-1.5, abs(N))",
];
const RISKY: &[&str] = &[
    "(N / N)",
    "(N ^ N)",
    "mod(N, N)",
    "sqrt(N)",
    "ln(N)",
    "log(N, N)",
    "t(N)",
    "dice((N + 0), (N + 0))",
    "random(N, N)",
    "uniform(N, N)",
    "(1 / (d300 - 7))",
];
const ROLLS: &[&str] = &[
    "d20",
    "2d6",
    "d2",
    "d8000",
    "d32768",
    "d40000",
    "random(-4, 4)",
    "uniform(0, 9)",
    "uniform(0.5, 2.5)",
];
const CONDITIONS: &[&str] = &[
    "(N < N)",
    "(N <= N)",
    "(N > N)",
    "(N >= N)",
    "(N == N)",
    "(N != N)",
    "(C and C)",
    "(C or C)",
    "(not C)",
    "(C == C)",
    "chance(N / 9)",
    "(d20 + 3 >= N)",
    "(N * 0.1 < 0.3)",
    "(L == 2 or L > 5 and L != 9 or L <= 1)",
];
const FLAGS: &[&str] = &[
    "true",
    "false",
    "self.on",
    "foe.on",
    "self.keen",
    "chance(50%)",
    "chance(0.9)",
    "(d6 > 2)",
    "(d10 < 1.1 * 5)",
    "(9 - uniform(0, 3) / 2 >= 8)",
];
const DEEDS: &[&str] = &[
    "hit(N)",
    "hit(N, C)",
    "hit(d6)",
    "miss()",
    "damage(W, min(N, 9))",
    "heal(W, N)",
    "W.x = N",
    "W.x += 1",
    "W.y -= d3",
    "W.y = min(W.y + 1, 4)",
    "W.y = clamp(W.y + N, -5, 40)",
    "W.y -= min(W.y, d6)",
    "if self.y >= 2 and C { self.y -= 2 } else if self.y < 126 { self.y += 3 }",
    "W.y = hit(N)",
    "W.x = heal(W, N) - damage(W, d3)",
    "W.on = C",
    "W.seen += abs(N)",
    "W.seen += mod(N * 1000, 1000) + 1",
];
const STRUCTURES: &[&str] = &["if C B", "if C B else B", "repeat 2 B", "repeat N at most 3 B"];
/// `D` stands for a deed.
const ATTACKS: &[&str] = &[
    "if C { hit(N, C) } else { miss() }",
    "if C { miss() } else { D; hit(N); D }",
    "if C { hit(N) } else { D; miss(); D }",
    "if C { repeat 2 { miss() } } else if C { repeat 2 { hit(N) } } else { miss() }",
];

/// A program that is not `for_parties` keeps to what a duel needs, which the compiler has shorter ways for.
pub fn random_rules(seed: u64, for_parties: bool) -> String {
    let mut writer = ProgramWriter {
        random: Xoshiro256PlusPlus::seed_from_u64(seed),
        locals: Vec::new(),
        named: 0,
        routines: 0,
        has_effects: false,
        for_parties,
        fighters: Vec::new(),
        is_finish: false,
    };
    let mut text = "const k = 1.7\nstat a, keen: flag\n".to_owned();
    text += "state x = 0, y = 2, on = false\ncounter seen\n";
    text += ["table t { -2: 1, 0: 7, 3: -4, 10: 20 }\n", "table t { -2: 0.5, 4: 1e10 }\n"]
        [seed as usize % 2];
    if for_parties {
        text += parties::DECLARATIONS;
    }
    for (header, has_effects, is_needed) in [
        ("fn f(p)", false, true),
        ("action g(p)", true, true),
        ("initiative", false, false),
        ("start", true, false),
        ("turn", true, true),
        ("monster turn", true, false),
        ("end", true, false),
    ] {
        if is_needed || writer.random.random_bool(0.5) {
            writer.locals = Vec::from_iter(header.ends_with("(p)").then(|| "p".to_owned()));
            writer.has_effects = has_effects;
            let mut statements = writer.statements(2);
            if for_parties && header == "start" {
                statements += &(writer.fill_one_of(parties::OPENINGS, 1) + "\n");
            }
            writer.fighters.clear();
            let result = if has_effects { String::new() } else { writer.fill("(N)", 2) };
            text += &format!("{header} {{\n{statements}{result}}}\n");
        }
        writer.routines += 1;
    }
    if for_parties {
        text += &writer.party_stages();
    }
    text
}

struct ProgramWriter {
    random: Xoshiro256PlusPlus,
    locals: Vec<String>,
    named: usize,
    /// How many are written; only those may be called.
    routines: usize,
    has_effects: bool,
    for_parties: bool,
    /// These names stand for somebody here.
    fighters: Vec<String>,
    is_finish: bool,
}

impl ProgramWriter {
    fn party_stages(&mut self) -> String {
        let mut text = String::new();
        for header in ["target", "monster target", "opening", "finish"] {
            (self.locals, self.fighters) = Default::default();
            (self.has_effects, self.is_finish) = (true, header == "finish");
            let body = match header {
                "opening" => self.statements(2),
                "finish" => self.statements(1) + parties::CLOSING,
                _ => self.pick(parties::TARGETS).into(),
            };
            if self.random.random_bool(0.5) {
                text += &format!("{header} {{\n{body}}}\n");
            }
        }
        text
    }

    /// Decides whether a shape for parties comes next.
    fn turns_to_parties(&mut self, chance: f64) -> bool {
        self.for_parties && self.random.random_bool(chance)
    }

    /// At the depth 0, it leaves out the shapes that would go on without end.
    fn fill_one_of(&mut self, shapes: &[&str], depth: u32) -> String {
        let is_shallow = |shape: &&str| depth > 0 || !shape.contains(['N', 'C', 'I', 'J']);
        let shape = self.pick(&Vec::from_iter(shapes.iter().copied().filter(is_shallow)));
        self.fill(shape, depth.saturating_sub(1))
    }

    fn fill_with_fighter(&mut self, name: &str, shape: &str, depth: u32) -> String {
        self.fighters.push(name.into());
        let text = self.fill(shape, depth);
        self.fighters.pop();
        text
    }

    fn somebody(&mut self, depth: u32) -> String {
        if !self.fighters.is_empty() && self.random.random_bool(0.6) {
            return self.fighters[self.random.random_range(0..self.fighters.len())].clone();
        }
        let shape =
            if self.turns_to_parties(0.25) { "(M or self)" } else { self.pick(&["self", "foe"]) };
        self.fill(shape, depth)
    }

    fn party_statement(&mut self, depth: u32) -> String {
        self.named += 1;
        let name = format!("w{}", self.named);
        match self.random.random_range(0..10) {
            0..2 if depth > 0 => {
                let set = self.fill("S", 1);
                format!("for {name} in {set} {}", self.fill_with_fighter(&name, "B", depth))
            }
            2..4 if depth > 0 && self.has_effects && !self.is_finish => {
                let shape = self.pick(parties::STRUCTURES);
                self.fill(shape, depth)
            }
            4..8 if self.has_effects && !self.is_finish => self.fill_one_of(parties::DEEDS, 2),
            2..9 if self.has_effects => self.fill_one_of(parties::NOTES, 2),
            _ => {
                let shape = format!("let {name} = M or foe; if C {{ {name} = W }}");
                let text = self.fill(&shape, 1);
                self.fighters.push(name);
                text
            }
        }
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.random_range(0..choices.len())]
    }

    fn local(&mut self) -> String {
        self.locals[self.random.random_range(0..self.locals.len())].clone()
    }

    fn fill(&mut self, shape: &str, depth: u32) -> String {
        let expand = |letter| match letter {
            'N' => self.number(depth),
            'C' if self.turns_to_parties(0.3) => self.fill_one_of(parties::CONDITIONS, depth),
            'S' => self.fill_one_of(parties::SETS, depth),
            'M' => self.fill_one_of(parties::FIGHTERS, depth),
            'K' => self.fill_one_of(parties::WORDS, depth),
            'U' => self.fill_one_of(parties::DICE, depth),
            'I' => self.fill_with_fighter("it", "(N + W.health)", depth),
            'J' => self.fill_with_fighter("it", "C", depth),
            'C' => {
                let shapes =
                    if depth == 0 || self.random.random_bool(0.3) { FLAGS } else { CONDITIONS };
                let shape = self.pick(shapes);
                self.fill(shape, depth.saturating_sub(1))
            }
            'B' => {
                let (visible, fighters) = (self.locals.len(), self.fighters.len());
                let block = format!("{{\n{}}}", self.statements(depth - 1));
                self.locals.truncate(visible);
                self.fighters.truncate(fighters);
                block
            }
            'D' => {
                let shape = self.pick(DEEDS);
                self.fill(shape, 1)
            }
            'L' => self.locals.last().map_or("d10", String::as_str).into(),
            'W' => self.somebody(depth),
            _ => letter.to_string(),
        };
        shape.chars().map(expand).collect()
    }

    fn number(&mut self, depth: u32) -> String {
        if self.turns_to_parties(0.35) {
            return self.fill_one_of(parties::NUMBERS, depth);
        }
        let shape = match self.random.random_range(if depth == 0 { 0..100 } else { 0..300 }) {
            0..25 => self.pick(SMALL),
            25..29 => self.pick(EXTREME),
            29..50 => self.pick(ROLLS),
            50..70 if !self.locals.is_empty() => return self.local(),
            50..100 => self.pick(NAMES),
            100..104 => self.pick(RISKY),
            104..114 if self.routines > 0 => "f(N)",
            _ => self.pick(NUMBERS),
        };
        self.fill(shape, depth.saturating_sub(1))
    }

    fn statements(&mut self, depth: u32) -> String {
        (0..self.random.random_range(1..4)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        if self.is_finish || self.turns_to_parties(0.55) {
            return self.party_statement(depth);
        }
        let shape = match self.random.random_range(0..10) {
            0..3 if depth > 0 => self.pick(STRUCTURES),
            3 if self.routines > 1 && self.has_effects => "g(N)",
            4 if !self.locals.is_empty() => {
                let shape = self.pick(&[" = N", " += N", " *= N"]);
                return self.local() + &self.fill(shape, 1);
            }
            5 if self.has_effects => self.pick(ATTACKS),
            5.. | 0..3 if self.has_effects => self.pick(DEEDS),
            _ => {
                self.named += 1;
                let depth_of_value = if self.random.random_bool(0.3) { 0 } else { 3 };
                let (name, value) = (format!("v{}", self.named), self.number(depth_of_value));
                self.locals.push(name.clone());
                return format!("let {name} = {value}");
            }
        };
        let depth = if STRUCTURES.contains(&shape) { depth } else { 2 };
        self.fill(shape, depth)
    }
}
