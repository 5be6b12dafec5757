//! Reads the headers of functions, actions and stages, and passes over their bodies.

use super::choices::find_choice;
use super::{Declarations, Purpose, RoutineHeader, Symbol};
use crate::engine::contract::Role;
use crate::language::syntax::error::{Result, give_up, quoted, refuse, unknown};
use crate::language::syntax::tokens::{Token, Tokens};
use crate::language::syntax::tree::{Names, Stage, TextRange, Type};

const PARAMETER_KINDS: [(&str, Type); 5] = [
    ("number", Type::Number),
    ("flag", Type::Flag),
    ("fighter", Type::Fighter),
    ("set", Type::Set),
    ("dice", Type::Dice),
];

impl<'a> Declarations<'a> {
    pub(super) fn routine(&mut self, tokens: &mut Tokens<'a>, purpose: Purpose) -> Result<()> {
        let name = tokens.name()?;
        let (parameters, body) = (parameters(tokens, &self.names)?, skip_body(tokens)?);
        self.declare(&name, Symbol::Routine(self.headers.len()))?;
        self.headers.push(RoutineHeader { name, purpose, parameters, body });
        Ok(())
    }

    pub(super) fn stage(
        &mut self,
        name: Token<'a>,
        tokens: &mut Tokens<'a>,
        role: Option<Role>,
    ) -> Result<()> {
        let Some(stage) = Stage::ALL.into_iter().find(|stage| stage.name() == name.text) else {
            let problem = "only a stage can be for heroes or monsters alone".into();
            return unknown(&name.span, problem, Stage::ALL.map(Stage::name));
        };
        if stage == Stage::Opening && role.is_some() {
            let advice = "leave out the word before it; `for` and `as` reach each fighter";
            return refuse(&name.span, "`opening` is played once, for the whole fight", advice);
        }
        let body = skip_body(tokens)?;
        let slot = &mut self.stages[stage as usize][role.map_or(0, |role| 1 + role as usize)];
        if slot.is_some() {
            let problem = format!("this `{}` is the second of its kind", name.text);
            return refuse(&name.span, problem, "join the two into one");
        }
        *slot = Some(self.headers.len());
        let purpose = Purpose::Stage(stage);
        self.headers.push(RoutineHeader { name, purpose, parameters: Vec::new(), body });
        Ok(())
    }

    pub(super) fn check_both_roles_have(
        &self,
        stage: Stage,
        end_of_file: &TextRange,
    ) -> Result<()> {
        let name = stage.name();
        let (written, lacking) = match self.routines_of(stage) {
            [None, None]
                if stage == Stage::Turn && self.routines_of(Stage::Opening)[0].is_none() =>
            {
                let advice = "say what a fighter does each round: `turn { hit(d6) }`";
                return refuse(end_of_file, "the rules have no `turn` and no `opening`", advice);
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
                return give_up(&opening, "this `{` is never closed", advice);
            }
            _ => {}
        }
    }
    Ok(body)
}

fn parameters<'a>(tokens: &mut Tokens<'a>, names: &Names) -> Result<Vec<(&'a str, Type)>> {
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
        let takes =
            if tokens.eat(":") { parameter_type(&tokens.name()?, names)? } else { Type::Number };
        parameters.push((name.text, takes));
        if tokens.peek().text != ")" {
            tokens.expect(",", ADVICE)?;
        }
    }
    Ok(parameters)
}

fn parameter_type(kind: &Token<'_>, names: &Names) -> Result<Type> {
    if let Some(&(_, ty)) = PARAMETER_KINDS.iter().find(|(name, _)| *name == kind.text) {
        return Ok(ty);
    }
    find_choice(names, kind).map(Type::Word).or_else(|_| {
        let choices = names.choices.iter().map(|choice| choice.name.as_str());
        let valid = PARAMETER_KINDS.map(|(name, _)| name).into_iter().chain(choices);
        unknown(&kind.span, format!("a parameter cannot be {}", quoted(kind.text)), valid)
    })
}
