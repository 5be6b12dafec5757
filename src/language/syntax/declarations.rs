//! The first pass, which collects what a file declares. It skips bodies, so that they can use later names.

use std::collections::HashMap;

use super::error::{Result, quoted, refuse, unknown};
use super::fields;
use super::tokens::{Token, TokenKind, Tokens};
use super::tree::{Names, Stage, TextRange, Type};
use crate::engine::MAX_HEALTH;
use crate::engine::contract::{Field, FieldDefault, Number, Role};

/// This is the newest `format` of rules file that the program reads.
const FORMAT: f64 = 1.0;
const MAX_NAMES: usize = 1000;

pub(super) const DECLARATION_WORDS: [&str; 7] =
    ["const", "stat", "state", "counter", "table", "fn", "action"];

/// Every fighter has these names without any declaration, in the rules or in a scenario.
const RESERVED_NAMES: [&str; 5] = ["health", "max_health", "name", "extends", "tags"];

#[derive(Default)]
pub(crate) struct Declarations<'a> {
    pub names: Names,
    pub globals: HashMap<&'a str, Symbol>,
    /// These names follow `self.` or `foe.`, and so never clash with the globals.
    pub members: HashMap<&'a str, Symbol>,
    pub headers: Vec<RoutineHeader<'a>>,
    /// Each stage may have a routine for both roles, one for heroes and one for monsters.
    stages: [[Option<usize>; 3]; 4],
}

#[derive(Clone, Copy)]
pub(crate) enum Symbol {
    Constant(usize),
    Table(usize),
    Routine(usize),
    Stat(usize),
    State(usize),
    Counter(usize),
}

#[derive(Clone)]
pub(crate) struct RoutineHeader<'a> {
    pub name: Token<'a>,
    pub has_effects: bool,
    pub parameters: Vec<(&'a str, Type)>,
    /// This is the index of the body's `{` among the tokens.
    pub body: usize,
}

impl<'a> Declarations<'a> {
    pub fn read(tokens: &mut Tokens<'a>) -> Result<Self> {
        check_format(tokens)?;
        let mut declared = Self::default();
        let health = Number::whole(1.0, MAX_HEALTH.into());
        declared.names.stats.push(Field::new("health", health, "Maximum health"));
        while tokens.peek().kind != TokenKind::End {
            declared.declaration(tokens)?;
            tokens.end_statement()?;
        }
        for stage in [Stage::Turn, Stage::Initiative] {
            declared.check_both_roles_have(stage, &tokens.peek().span)?;
        }
        Ok(declared)
    }

    /// Gives the routine that plays a stage for each role.
    pub fn routines_of(&self, stage: Stage) -> [Option<usize>; 2] {
        let [both, hero, monster] = self.stages[stage as usize];
        [hero.or(both), monster.or(both)]
    }

    fn declaration(&mut self, tokens: &mut Tokens<'a>) -> Result<()> {
        if tokens.peek().kind != TokenKind::Word {
            let advice =
                "start with `const`, `stat`, `fn` or `turn`, or look above for a `}` too many";
            return tokens.unexpected("a declaration", advice);
        }
        let (keyword, stages) = (tokens.take(), Stage::ALL.map(Stage::name));
        match keyword.text {
            "const" | "stat" | "state" | "counter" => loop {
                self.value(tokens, keyword.text)?;
                if !tokens.eat(",") {
                    return Ok(());
                }
            },
            "table" => {
                let name = tokens.name()?;
                self.declare(&name, Symbol::Table(self.names.tables.len()))?;
                self.names.tables.push(fields::table(tokens, &name)?);
                Ok(())
            }
            "fn" | "action" => {
                let name = tokens.name()?;
                self.declare(&name, Symbol::Routine(self.headers.len()))?;
                let parameters = parameters(tokens)?;
                let (has_effects, body) = (keyword.text == "action", skip_body(tokens)?);
                self.headers.push(RoutineHeader { name, has_effects, parameters, body });
                Ok(())
            }
            "hero" => self.stage(tokens.take(), tokens, Some(Role::Hero)),
            "monster" => self.stage(tokens.take(), tokens, Some(Role::Monster)),
            word if stages.contains(&word) => self.stage(keyword, tokens, None),
            "format" => refuse(&keyword.span, "`format` must come first", "move it to the top"),
            word if !keyword.is_name() => {
                let advice = "put it inside a block such as `turn { ... }`, or look above for a `}` too many";
                refuse(&keyword.span, format!("`{word}` cannot stand outside a block"), advice)
            }
            word => {
                let valid = DECLARATION_WORDS.into_iter().chain(stages).chain(["hero", "monster"]);
                unknown(&keyword.span, format!("{} starts no declaration", quoted(word)), valid)
            }
        }
    }

    fn value(&mut self, tokens: &mut Tokens<'a>, keyword: &str) -> Result<()> {
        let name = tokens.name()?;
        let Names { constants, stats, states, counters, .. } = &mut self.names;
        let (symbol, earlier) = match keyword {
            "const" => (Symbol::Constant(constants.len()), constants),
            "stat" => (Symbol::Stat(stats.len()), stats),
            "state" => (Symbol::State(states.len()), states),
            _ => {
                let symbol = Symbol::Counter(counters.len());
                counters.push(name.text.into());
                if ["=", ":"].contains(&tokens.peek().text) {
                    let advice = format!("write only `counter {}`", name.text);
                    return refuse(&tokens.peek().span, "a counter always starts at 0", advice);
                }
                return self.declare(&name, symbol);
            }
        };
        let after_name = tokens.at;
        let field = fields::field(tokens, &name, if keyword == "stat" { earlier } else { &[] })?;
        let advice = format!("write `{keyword} {} = 0`, or `= false`", name.text);
        if keyword != "stat" && matches!(field.default, FieldDefault::Required) {
            return refuse(&name.span, format!("{} needs a value", quoted(name.text)), advice);
        }
        // Nothing would enforce a state's kind or bounds, so it may have only `=`, a sign and a value.
        let written = tokens.since(name.span.end);
        if keyword == "state" && tokens.at - after_name > 3 {
            let problem = "a state has only its first value, and no kind or bounds";
            return refuse(&written, problem, advice);
        }
        earlier.push(field);
        self.declare(&name, symbol)
    }

    fn declare(&mut self, name: &Token<'a>, symbol: Symbol) -> Result<()> {
        let shown = quoted(name.text);
        let is_member = matches!(symbol, Symbol::Stat(_) | Symbol::State(_) | Symbol::Counter(_));
        if is_member && RESERVED_NAMES.contains(&name.text) {
            let advice = "leave it out, or choose another name";
            return refuse(&name.span, format!("every fighter has {shown} already"), advice);
        }
        if is_member {
            self.names.member_spans.insert(name.text.into(), name.span.clone());
        }
        let symbols = if is_member { &mut self.members } else { &mut self.globals };
        if symbols.insert(name.text, symbol).is_some() {
            let advice = "rename or remove one of the two";
            return refuse(&name.span, format!("{shown} is declared twice"), advice);
        }
        if self.globals.len() + self.members.len() > MAX_NAMES {
            let problem = format!("the file declares more than the limit of {MAX_NAMES} names");
            return refuse(&name.span, problem, "values that belong together can be one `table`");
        }
        Ok(())
    }

    fn stage(
        &mut self,
        name: Token<'a>,
        tokens: &mut Tokens<'a>,
        role: Option<Role>,
    ) -> Result<()> {
        let Some(stage) = Stage::ALL.into_iter().find(|stage| stage.name() == name.text) else {
            let problem = "only a stage can be for heroes or monsters alone".into();
            return unknown(&name.span, problem, Stage::ALL.map(Stage::name));
        };
        let slot = &mut self.stages[stage as usize][role.map_or(0, |role| 1 + role as usize)];
        if slot.replace(self.headers.len()).is_some() {
            let problem = format!("this `{}` is the second of its kind", name.text);
            return refuse(&name.span, problem, "join the two into one");
        }
        let (has_effects, body) = (stage != Stage::Initiative, skip_body(tokens)?);
        self.headers.push(RoutineHeader { name, has_effects, parameters: Vec::new(), body });
        Ok(())
    }

    fn check_both_roles_have(&self, stage: Stage, end_of_file: &TextRange) -> Result<()> {
        let name = stage.name();
        let (written, lacking) = match self.routines_of(stage) {
            [None, None] if stage == Stage::Turn => {
                let advice = "say what a fighter does each round: `turn { hit(d6) }`";
                return refuse(end_of_file, "the rules have no `turn`", advice);
            }
            [Some(written), None] => (written, "monster"),
            [None, Some(written)] => (written, "hero"),
            _ => return Ok(()),
        };
        let advice = format!("add `{lacking} {name} {{ ... }}`, or a plain `{name} {{ ... }}`");
        refuse(&self.headers[written].name.span, format!("a {lacking} has no `{name}`"), advice)
    }
}

/// Gives the index of the body's `{`.
fn skip_body(tokens: &mut Tokens<'_>) -> Result<usize> {
    let (body, opening) = (tokens.at, tokens.peek().span.clone());
    tokens.expect("{", "the body goes between `{` and `}`")?;
    let mut open = 1;
    while open > 0 {
        match tokens.take().text {
            "{" => open += 1,
            "}" => open -= 1,
            "" => {
                let advice = "add the `}` that it, or a block inside it, lacks";
                return refuse(&opening, "this `{` is never closed", advice);
            }
            _ => {}
        }
    }
    Ok(body)
}

fn check_format(tokens: &mut Tokens<'_>) -> Result<()> {
    if !tokens.eat("format") {
        return Ok(());
    }
    match tokens.peek().kind {
        TokenKind::Number(FORMAT) => _ = tokens.take(),
        TokenKind::Number(format) if format > FORMAT => {
            let problem = format!(
                "rules of format {format} are newer than format {FORMAT}, which this fightlab reads"
            );
            return refuse(&tokens.peek().span, problem, "install a newer fightlab");
        }
        _ => {
            let advice = format!("write `format {FORMAT}`");
            return refuse(&tokens.peek().span, "expected the number of a format", advice);
        }
    }
    tokens.end_statement()
}

fn parameters<'a>(tokens: &mut Tokens<'a>) -> Result<Vec<(&'a str, Type)>> {
    const ADVICE: &str =
        "the name is followed by what it takes, as in `(amount, critical: flag)`, or by `()`";
    const MAX_PARAMETERS: usize = 32;
    tokens.expect("(", ADVICE)?;
    let mut parameters = Vec::new();
    while !tokens.eat(")") {
        let name = tokens.name()?;
        if parameters.iter().any(|&(other, _)| other == name.text) {
            let advice = "rename one of the two";
            return refuse(&name.span, format!("{} is declared twice", quoted(name.text)), advice);
        }
        if parameters.len() == MAX_PARAMETERS {
            let problem = format!("this is past the limit of {MAX_PARAMETERS} parameters");
            return refuse(&name.span, problem, "stats and constants need not be passed");
        }
        let kind = if tokens.eat(":") { Some(tokens.name()?) } else { None };
        let takes = match kind {
            Some(kind) if kind.text == "flag" => Type::Flag,
            Some(kind) if kind.text != "number" => {
                let problem = format!("a parameter cannot be {}", quoted(kind.text));
                return unknown(&kind.span, problem, ["number", "flag"]);
            }
            _ => Type::Number,
        };
        parameters.push((name.text, takes));
        if tokens.peek().text != ")" {
            tokens.expect(",", ADVICE)?;
        }
    }
    Ok(parameters)
}
