//! Parses each `choice`, and reads the words and dice that stand in quotes.

use super::fields::KINDS;
use crate::engine::contract::DiceExpression;
use crate::language::syntax::error::{Result, quoted, refuse, unknown};
use crate::language::syntax::tokens::{Token, Tokens};
use crate::language::syntax::tree::{Choice, MAX_DICE, Names, TextRange};

const MAX_WORDS: usize = 200;

/// Parses `NAME { WORD, ... }` after `choice`.
pub(super) fn choice(tokens: &mut Tokens<'_>, earlier: &[Choice]) -> Result<Choice> {
    const ADVICE: &str = "a choice is written `choice element { fire, ice }`, without quotes";
    let name = tokens.name()?;
    let is_built_in = KINDS.contains(&name.text) || ["fighter", "set"].contains(&name.text);
    if is_built_in || earlier.iter().any(|choice| choice.name == name.text) {
        let problem = format!("there is a kind called {} already", quoted(name.text));
        return refuse(&name.span, problem, "choose another name");
    }
    tokens.expect("{", ADVICE)?;
    let mut words: Vec<String> = Vec::new();
    while words.is_empty() || !tokens.eat("}") {
        if !tokens.peek().is_name() {
            return tokens.unexpected("a word", ADVICE);
        }
        let word = tokens.take();
        if words.iter().any(|other| other == word.text) {
            let problem = format!("{} is here twice", quoted(word.text));
            return refuse(&word.span, problem, "remove one");
        }
        if words.len() == MAX_WORDS {
            let problem = format!("this choice has more than the limit of {MAX_WORDS} words");
            return refuse(&word.span, problem, "split it in two");
        }
        words.push(word.text.into());
        if !tokens.eat(",") && !tokens.peek().starts_line && tokens.peek().text != "}" {
            return tokens.unexpected("`,` or `}`", ADVICE);
        }
    }
    Ok(Choice { name: name.text.into(), words })
}

pub(super) fn find_choice(names: &Names, name: &Token<'_>) -> Result<usize> {
    let problem = format!("no `choice` is called {}", quoted(name.text));
    match names.choices.iter().position(|choice| choice.name == name.text) {
        Some(choice) => Ok(choice),
        None if names.choices.is_empty() => {
            refuse(&name.span, problem, format!("declare it: `choice {} {{ a, b }}`", name.text))
        }
        None => unknown(&name.span, problem, names.choices.iter().map(|choice| &choice.name)),
    }
}

pub(super) fn find_word(choice: &Choice, word: &str, span: &TextRange) -> Result<usize> {
    let problem = || format!("{} is no word of {}", quoted(word), quoted(&choice.name));
    let found = choice.words.iter().position(|other| other == word);
    found.map_or_else(|| unknown(span, problem(), &choice.words), Ok)
}

/// Gives the index of a word such as `"fire"`. The text is that of a token.
pub(crate) fn word_in_quotes(choice: &Choice, text: &str, span: &TextRange) -> Result<usize> {
    let Some(word) = inside_quotes(text) else {
        let example = choice.words.iter().find(|word| *word == text).unwrap_or(&choice.words[0]);
        let problem = format!("expected a word of {}", quoted(&choice.name));
        return refuse(span, problem, format!("write it in quotes, as in `\"{example}\"`"));
    };
    find_word(choice, word, &(span.start + 1..span.end - 1))
}

/// Reads dice such as `"2d6+3"`. The text is that of a token.
pub(crate) fn dice_in_quotes(text: &str, span: &TextRange) -> Result<DiceExpression> {
    let advice = match inside_quotes(text).map(DiceExpression::parse) {
        Some(Ok(dice)) if dice.count as usize <= MAX_DICE => return Ok(dice),
        Some(Ok(_)) => format!("the limit is {MAX_DICE} dice; roll fewer, and add a bonus"),
        Some(Err(advice)) => advice,
        None => "write them in quotes, as in `\"2d6+3\"`".into(),
    };
    refuse(span, format!("expected dice, found {}", quoted(text)), advice)
}

fn inside_quotes(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"')
}
