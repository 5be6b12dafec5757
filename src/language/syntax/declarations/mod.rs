//! The first pass, which collects what a file declares. It skips bodies, so that they can use later names.

mod choices;
mod fields;
mod members;
mod routines;
mod tables;

use std::collections::HashMap;

pub(super) use self::choices::{dice_in_quotes, word_in_quotes};
pub(super) use self::fields::{is_share, kind_of};
use super::error::{Mistakes, Result, give_up, quoted, refuse, unknown};
use super::tokens::{Token, TokenKind, Tokens};
use super::tree::{Names, Stage, Type};
use crate::engine::MAX_HEALTH;
use crate::engine::contract::{Field, Number, Role};

/// This is the newest `format` of rules file that the program reads.
const FORMAT: f64 = 1.0;
const MAX_NAMES: usize = 1000;

pub(super) const DECLARATION_WORDS: [&str; 8] =
    ["const", "stat", "state", "counter", "choice", "table", "fn", "action"];

const PREFIXES: [&str; 3] = ["hero", "monster", "fight"];

/// Every fighter has these names without any declaration, in the rules or in a scenario.
const RESERVED_NAMES: [&str; 5] = ["health", "max_health", "name", "extends", "tags"];

#[derive(Default)]
pub(crate) struct Declarations<'a> {
    pub names: Names,
    pub globals: HashMap<&'a str, Symbol>,
    /// These names follow `self.` or `foe.`, and so never clash with the globals.
    pub members: HashMap<&'a str, Symbol>,
    /// These names follow `fight.`.
    pub fight_members: HashMap<&'a str, Symbol>,
    /// This holds the routine of each stat whose default is a formula.
    pub stat_formulas: HashMap<usize, usize>,
    pub mistakes: Mistakes<'a>,
    pub headers: Vec<RoutineHeader<'a>>,
    /// These choices have a mistake, so it is no news that they are unknown as kinds.
    broken_choices: Vec<&'a str>,
    /// Each stage may have a routine for both roles, one for heroes and one for monsters.
    stages: [[Option<usize>; 3]; Stage::ALL.len()],
}

#[derive(Clone, Copy)]
pub(crate) enum Symbol {
    Constant(usize),
    Table(usize),
    Chart(usize),
    Routine(usize),
    Stat(usize),
    State(usize),
    FightState(usize),
    Counter(usize),
}

#[derive(Clone)]
pub(crate) struct RoutineHeader<'a> {
    pub name: Token<'a>,
    pub purpose: Purpose,
    pub parameters: Vec<(&'a str, Type)>,
    /// This is the index of the body's first token.
    pub body: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Function,
    Action,
    Stage(Stage),
    /// The routine is a formula without braces, which stops before the token `end`. Its type may be declared.
    Default {
        owner: Owner,
        ty: Option<Type>,
        end: usize,
    },
}

/// What a default is the default of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Stat(usize),
    State(usize),
    FightState(usize),
}

impl Purpose {
    pub fn has_effects(self) -> bool {
        match self {
            Self::Stage(stage) => !matches!(stage, Stage::Initiative | Stage::Target),
            other => other == Self::Action,
        }
    }
}

impl<'a> Declarations<'a> {
    /// A declaration with a mistake is passed over, and the mistake is kept.
    pub fn read(tokens: &mut Tokens<'a>) -> Result<Self> {
        check_format(tokens)?;
        let (mut declared, first) = (Self::default(), tokens.at);
        let health = Number::whole(1.0, MAX_HEALTH.into());
        declared.names.stats.push(Field::new("health", health, "Maximum health"));
        declared.names.stat_types.push(Type::Number);
        declared.read_choices(tokens)?;
        tokens.at = first;
        while tokens.peek().kind != TokenKind::End {
            declared.read_or_skip(tokens, Self::declaration)?;
        }
        if declared.mistakes.is_empty() {
            for stage in [Stage::Turn, Stage::Initiative] {
                let checked = declared.check_both_roles_have(stage, &tokens.peek().span);
                declared.mistakes.note(checked)?;
            }
        }
        Ok(declared)
    }

    /// The choices are read first, since a declaration above one may use it as a kind.
    fn read_choices(&mut self, tokens: &mut Tokens<'a>) -> Result<()> {
        while tokens.peek().kind != TokenKind::End {
            let name = tokens.peek_second();
            if tokens.peek().text == "choice" && name.is_name() && !name.starts_line {
                let (name, earlier) = (name.text, self.names.choices.len());
                self.read_or_skip(tokens, |declared, tokens| {
                    tokens.take();
                    let choice = choices::choice(tokens, &declared.names.choices)?;
                    declared.names.choices.push(choice);
                    Ok(())
                })?;
                self.broken_choices.extend((self.names.choices.len() == earlier).then_some(name));
            } else {
                tokens.skip_formula(&[]);
                _ = tokens.eat(";") || tokens.eat("}");
            }
        }
        Ok(())
    }

    /// Reads one declaration. After a mistake, it goes on to the next line that surely starts one.
    fn read_or_skip(
        &mut self,
        tokens: &mut Tokens<'a>,
        read: fn(&mut Self, &mut Tokens<'a>) -> Result<()>,
    ) -> Result<()> {
        let first = tokens.at;
        let Err(error) = read(self, tokens).and_then(|()| tokens.end_statement()) else {
            return Ok(());
        };
        let is_echo = self.broken_choices.contains(&&tokens.text[error.span.clone()]);
        tokens.at = first;
        while tokens.at == first || !starts_declaration(tokens.peek()) {
            tokens.skip_formula(&[]);
            _ = tokens.eat(";") || tokens.eat("}");
        }
        let header = tokens.taken_since(first).iter().take_while(|token| token.text != "{");
        let names = header.filter(|token| token.is_name()).map(|token| token.text);
        self.mistakes.doubtful.extend(names);
        self.mistakes.note(if is_echo { Ok(()) } else { Err(error) })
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
            "const" | "stat" | "state" | "counter" => self.values(tokens, keyword.text),
            "fight" => {
                tokens.expect("state", "write `fight state name = 0`")?;
                self.values(tokens, "fight state")
            }
            "choice" if tokens.peek().is_name() && !tokens.peek().starts_line => {
                tokens.skip_formula(&[]);
                Ok(())
            }
            "choice" => tokens.unexpected("a name", "write `choice element { fire, ice }`"),
            "table" => self.table(tokens),
            "fn" => self.routine(tokens, Purpose::Function),
            "action" => self.routine(tokens, Purpose::Action),
            "hero" => self.stage(tokens.take(), tokens, Some(Role::Hero)),
            "monster" => self.stage(tokens.take(), tokens, Some(Role::Monster)),
            word if stages.contains(&word) => self.stage(keyword, tokens, None),
            "format" => refuse(&keyword.span, "`format` must come first", "move it to the top"),
            word if !keyword.is_name() => {
                let advice = "put it inside a block such as `turn { ... }`, or look above for a `}` too many";
                refuse(&keyword.span, format!("`{word}` cannot stand outside a block"), advice)
            }
            word => {
                let valid = DECLARATION_WORDS.into_iter().chain(stages).chain(PREFIXES);
                unknown(&keyword.span, format!("{} starts no declaration", quoted(word)), valid)
            }
        }
    }

    fn table(&mut self, tokens: &mut Tokens<'a>) -> Result<()> {
        let name = tokens.name()?;
        if tokens.eat("(") {
            let chart = tables::chart(tokens, &name, &self.names)?;
            self.declare(&name, Symbol::Chart(self.names.charts.len()))?;
            self.names.charts.push(chart);
        } else {
            let table = tables::table(tokens, &name)?;
            self.declare(&name, Symbol::Table(self.names.tables.len()))?;
            self.names.tables.push(table);
        }
        Ok(())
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
        let count = self.globals.len() + self.members.len() + self.fight_members.len();
        let symbols = match symbol {
            Symbol::FightState(_) => &mut self.fight_members,
            _ if is_member => &mut self.members,
            _ => &mut self.globals,
        };
        if symbols.contains_key(name.text) {
            let advice = "rename or remove one of the two";
            return refuse(&name.span, format!("{shown} is declared twice"), advice);
        }
        if count == MAX_NAMES {
            let problem = format!("the file declares more than the limit of {MAX_NAMES} names");
            return give_up(&name.span, problem, "values that belong together can be one `table`");
        }
        symbols.insert(name.text, symbol);
        Ok(())
    }
}

fn starts_declaration(token: &Token<'_>) -> bool {
    let mut words =
        DECLARATION_WORDS.into_iter().chain(PREFIXES).chain(Stage::ALL.map(Stage::name));
    token.kind == TokenKind::End || token.starts_line && words.any(|word| word == token.text)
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
