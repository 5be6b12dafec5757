//! `where`: comparisons of the two sides' tags, such as `foe.tier == hero.level + 1 and hero.build
//! != 'tank'`, or of their names, as in `hero != foe`.

use std::borrow::Cow;

use indexmap::IndexSet;

use super::entrant::side_key;
use super::tag::Comparator;
use super::{Entrant, Entrants, Matchup, Tag, Tags, decimal};
use crate::engine::Side;
use crate::scenario::source::wording::SMART_QUOTES;
use crate::scenario::source::{Cursor, Node, Result, Span, quoted};

pub(crate) struct Condition(Vec<Comparison>);

struct Comparison {
    left: Operand,
    comparator: Comparator,
    right: Operand,
}

struct Operand {
    term: Term,
    offset: f64,
    span: Span,
}

enum Term {
    Tag(Side, String),
    /// This is the name of a side, as its column has it.
    Name(Side),
    Literal(Tag),
}

/// Holds each operand's value for one entrant. It is `None` for a missing tag, and for the other side's.
#[derive(Debug)]
pub(crate) struct OperandValues<'a>(Vec<Option<Cow<'a, Tag>>>);

impl Condition {
    pub fn parse(node: &Node) -> Result<Self> {
        let cursor = &mut Cursor::new(node.text("where")?, &node.span);
        let mut comparisons = Vec::new();
        loop {
            let (mut left, comparator, mut right) =
                (operand(cursor)?, Comparator::parse(cursor)?, operand(cursor)?);
            // Beside a tag, a bare `hero` or `foe` is text like any other word.
            if let (Term::Tag(..), word) | (word, Term::Tag(..)) = (&mut left.term, &mut right.term)
                && let Term::Name(side) = *word
            {
                *word = Term::Literal(Tag::Text(side_key(side).into()));
            }
            if matches!((&left.term, &right.term), (Term::Literal(_), Term::Literal(_))) {
                let error = left.span.error("this comparison names no tag");
                return Err(error.help("write a tag with its side: `hero.level` or `foe.tier`"));
            }
            comparisons.push(Comparison { left, comparator, right });
            if cursor.is_done() {
                return Ok(Self(comparisons));
            }
            let span = cursor.here();
            let word = name(cursor);
            if !word.eq_ignore_ascii_case("and") {
                let error = span.error("`where` cannot go on like this");
                let remedy = (word == "or").then_some("write an entry for each alternative");
                return Err(error.expected("`and`, or the end").help_if(remedy));
            }
        }
    }

    /// Reads a condition that picks among these matchups.
    pub fn among<'a>(
        node: &Node,
        matchups: impl Iterator<Item = &'a Matchup> + Clone,
        entrants: Entrants<'_>,
    ) -> Result<Self> {
        let [heroes, foes] = Side::BOTH.map(|side| {
            let named = matchups.clone().flat_map(|matchup| matchup.side(side).iter());
            Vec::from_iter(named.map(|&entrant| entrants.tags(entrant)))
        });
        let condition = Self::parse(node)?;
        condition.check(&heroes, &foes, entrants).map(|()| condition)
    }

    pub fn holds_in(&self, matchup: &Matchup, entrants: Entrants<'_>) -> bool {
        let [heroes, foes] = Side::BOTH.map(|side| self.read(side, matchup.side(side), entrants));
        self.holds_for_all(&heroes, &foes)
    }

    pub fn comparisons(&self) -> usize {
        self.0.len()
    }

    /// Refuses a tag that none of its side's candidates has, and a comparison that their tags make
    /// meaningless.
    pub fn check(&self, heroes: &[&Tags], foes: &[&Tags], entrants: Entrants<'_>) -> Result<()> {
        for Comparison { left, comparator, right } in &self.0 {
            for (one, other) in [(left, right), (right, left)] {
                if let (Term::Name(_), Term::Literal(Tag::Text(name))) = (&one.term, &other.term)
                    && !name.contains(" + ")
                {
                    entrants.find(name, &other.span)?;
                }
            }
            let tags = [left.tags(heroes, foes)?, right.tags(heroes, foes)?];
            let is_text = |tag: &&Tag| matches!(tag, Tag::Text(_));
            let has_number = tags.each_ref().map(|tags| !tags.iter().all(is_text));
            for (operand, has_number) in [left, right].into_iter().zip(has_number) {
                if !has_number && (comparator.needs_numbers() || operand.offset != 0.0) {
                    let problem = "this is text, which has no order and takes no offset";
                    return Err(operand.span.error(problem).help("compare text with `==` or `!=`"));
                }
            }
            if has_number.contains(&false) && !tags.iter().all(|tags| tags.iter().any(is_text)) {
                let problem = "this compares text with a number, and the two are never equal";
                let remedy = "a number has no quotes, and a tag starts with `hero.` or `foe.`";
                return Err(right.span.error(problem).help(remedy));
            }
        }
        Ok(())
    }

    /// Gives the values for each entrant of one side of a matchup.
    pub fn read<'a>(
        &'a self,
        side: Side,
        lineup: &[Entrant],
        entrants: Entrants<'a>,
    ) -> Vec<OperandValues<'a>> {
        let values = |&entrant: &Entrant| {
            let operands = self.0.iter().flat_map(|it| [&it.left, &it.right]);
            let (tags, name) = (entrants.tags(entrant), || entrants.joined_name(lineup));
            OperandValues(operands.map(|operand| operand.value(side, tags, name)).collect())
        };
        lineup.iter().map(values).collect()
    }

    /// With a list on either side, it must hold for each hero against each foe.
    pub fn holds_for_all(&self, heroes: &[OperandValues<'_>], foes: &[OperandValues<'_>]) -> bool {
        heroes.iter().all(|hero| foes.iter().all(|foe| self.holds(hero, foe)))
    }

    /// A comparison with a tag that the entrant lacks does not hold.
    fn holds(&self, hero: &OperandValues<'_>, foe: &OperandValues<'_>) -> bool {
        let value = |operand: usize| hero.0[operand].as_deref().or(foe.0[operand].as_deref());
        self.0.iter().enumerate().all(|(index, comparison)| {
            value(2 * index)
                .zip(value(2 * index + 1))
                .is_some_and(|(left, right)| comparison.comparator.holds(left, right))
        })
    }
}

impl Operand {
    fn value<'a>(
        &'a self,
        side: Side,
        tags: &'a Tags,
        name: impl Fn() -> String,
    ) -> Option<Cow<'a, Tag>> {
        let tag = match &self.term {
            Term::Name(own_side) => {
                return (*own_side == side).then(|| Cow::Owned(Tag::Text(name())));
            }
            Term::Literal(tag) => tag,
            Term::Tag(own_side, name) => tags.get(name).filter(|_| *own_side == side)?,
        };
        match tag {
            _ if self.offset == 0.0 => Some(Cow::Borrowed(tag)),
            Tag::Number(number) => {
                Some(Cow::Owned(Tag::Number(decimal::sum(*number, self.offset))))
            }
            Tag::Text(_) => None,
        }
    }

    /// Lists its values among the candidates, before any offset.
    fn tags<'a>(&'a self, heroes: &[&'a Tags], foes: &[&'a Tags]) -> Result<Vec<&'a Tag>> {
        static ANY_NAME: Tag = Tag::Text(String::new());
        let (side, name) = match &self.term {
            Term::Name(_) => return Ok(vec![&ANY_NAME]),
            Term::Literal(tag) => return Ok(vec![tag]),
            Term::Tag(side, name) => (*side, name),
        };
        let (noun, candidates) = (side_key(side), [heroes, foes][side as usize]);
        let tags: Vec<&Tag> = candidates.iter().filter_map(|tags| tags.get(name)).collect();
        if tags.is_empty() {
            let error = self.span.error(format!("no {noun} here has the tag {}", quoted(name)));
            return Err(error.suggest(name, tag_names(candidates.iter().copied())));
        }
        Ok(tags)
    }
}

/// Lists the tags that any of these entrants has, in written order.
pub(crate) fn tag_names<'a>(entrants: impl Iterator<Item = &'a Tags>) -> IndexSet<&'a str> {
    entrants.flat_map(|tags| tags.keys()).map(String::as_str).collect()
}

fn operand(cursor: &mut Cursor<'_>) -> Result<Operand> {
    let start = cursor.start();
    let term = term(cursor)?;
    let span = cursor.since(start);
    let mut offset = 0.0;
    while let Some((_, sign)) = [("+", 1.0), ("-", -1.0)].into_iter().find(|it| cursor.eat(it.0)) {
        offset = decimal::sum(offset, sign * number(cursor)?);
    }
    Ok(Operand { term, offset, span })
}

fn term(cursor: &mut Cursor<'_>) -> Result<Term> {
    if let Some(text) = cursor.string()? {
        return Ok(Term::Literal(Tag::Text(text)));
    }
    if cursor.rest().starts_with(|c: char| c.is_ascii_digit() || c == '-') {
        let sign = if cursor.eat("-") { -1.0 } else { 1.0 };
        return Ok(Term::Literal(Tag::Number(sign * number(cursor)?)));
    }
    if cursor.rest().starts_with(SMART_QUOTES) {
        let error = cursor.here().error("these are curly (smart) quotes");
        return Err(error.expected("'text' in straight quotes"));
    }
    let start = cursor.start();
    let word = name(cursor);
    if word.is_empty() {
        let error = cursor.here().error("a value is missing");
        return Err(error.expected("`hero.TAG`, `foe.TAG`, a number or 'text'"));
    }
    let span = cursor.since(start);
    let side = Side::BOTH.into_iter().find(|&side| side_key(side) == word);
    if !cursor.eat(".") {
        return Ok(side.map_or_else(|| Term::Literal(Tag::Text(word.into())), Term::Name));
    }
    let unknown = || span.error(format!("unknown side {}", quoted(word)));
    let side = side.ok_or_else(|| unknown().expected("`hero` or `foe`"))?;
    cursor.eat("tags.");
    Ok(Term::Tag(side, cursor.string()?.unwrap_or_else(|| name(cursor).into())))
}

/// A hyphen belongs to a name if a letter follows it: `damage-type` is a tag, and `level-1` a tag
/// less one.
fn name<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let rest = cursor.rest();
    let ends = |&(at, c): &(usize, char)| {
        !(c.is_alphanumeric()
            || c == '_'
            || c == '-' && rest[at + 1..].starts_with(char::is_alphabetic))
    };
    cursor.take(rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at))
}

fn number(cursor: &mut Cursor<'_>) -> Result<f64> {
    cursor.start();
    let span = cursor.here();
    let digits =
        cursor.take_while(|c| c.is_alphanumeric() || c == '.' || c == '_').replace('_', "");
    let number = digits.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| span.error("this is not a number").expected("a number such as 1 or 0.5"))
}
