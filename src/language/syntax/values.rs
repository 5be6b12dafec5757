//! Gives a file's names their numbers for one matchup, and works out the defaults that are formulas.
//!
//! A condition is 1 or 0 here, and a word is its index. A constant or a stat is a list of *entries*: dice have three (count,
//! sides, bonus), a list has one for each word of its choice, and the other kinds have one.

use super::error::quoted;
use super::tree::{Chart, Expr, ExprKind, MAX_DICE, Primitive, Rules, State};
use crate::engine::contract::explanation::CompactNumber;
use crate::engine::contract::rounding::{less, round};
use crate::engine::contract::{DiceExpression, Field, InvalidValues, Kind, Record, Value};
use crate::language::formula::Arithmetic;

/// What holds for a whole fight. Each list is in the order of the file's declarations.
#[derive(Clone)]
pub(crate) struct SharedValues {
    pub constants: Vec<Vec<f64>>,
    /// Each table has its keys and values.
    pub tables: Vec<Vec<(f64, f64)>>,
    /// Each chart has its cells, row by row.
    pub charts: Vec<Vec<f64>>,
    /// These are the first values of the fight's states.
    pub fight_states: Vec<f64>,
}

/// What holds for one fighter. Each list is in the order of the file's declarations.
#[derive(Clone)]
pub(crate) struct OwnValues {
    pub stats: Vec<Vec<f64>>,
    /// These are the first values of its states.
    pub states: Vec<f64>,
}

type Result<T> = std::result::Result<T, InvalidValues>;

impl SharedValues {
    /// This is the game's check of its constants too, so it cannot fail for those of a matchup.
    pub fn read(rules: &Rules, constants: &Record) -> Result<Self> {
        let names = &rules.names;
        let defaults = Defaults { rules, constants, stats: Vec::new() };
        let constant = |field: &Field| entries(field, constants.get(&field.name));
        Ok(Self {
            constants: names.constants.iter().map(constant).collect::<Result<_>>()?,
            tables: names.tables.iter().map(|table| rows(table, constants)).collect(),
            charts: names.charts.iter().map(|chart| cells(chart, constants)).collect(),
            fight_states: defaults.first_values(&names.fight_states)?,
        })
    }
}

impl OwnValues {
    /// A fighter's record lacks each stat that is left to a formula, which therefore follows every change of the others.
    /// This is the game's check of a fighter too, so it cannot fail for one of a matchup.
    pub fn read(rules: &Rules, fighter: &Record, constants: &Record) -> Result<Self> {
        let names = &rules.names;
        let stats = names.stats.iter().map(|field| entries(field, fighter.get(&field.name)));
        let mut defaults = Defaults { rules, constants, stats: stats.collect::<Result<_>>()? };
        for &(stat, routine) in &names.derived_stats {
            if defaults.stats[stat].is_empty() {
                defaults.stats[stat] = vec![defaults.stat(stat, routine)?];
            }
        }
        Ok(Self { states: defaults.first_values(&names.states)?, stats: defaults.stats })
    }

    /// Gives the stats whose defaults are formulas, as a scenario would write them.
    pub fn derived(&self, rules: &Rules) -> Record {
        let entry = |&(stat, _): &(usize, usize)| {
            let (field, number) = (&rules.names.stats[stat], self.stats[stat][0]);
            let value = match &field.kind {
                Kind::Flag => Value::Flag(number != 0.0),
                Kind::Choice(words) => Value::Text(words[number as usize].clone()),
                _ => Value::Number(number),
            };
            (field.name.clone(), value)
        };
        Record(rules.names.derived_stats.iter().map(entry).collect())
    }
}

pub(super) fn dice_entries(dice: DiceExpression) -> [f64; 3] {
    [dice.count.into(), dice.faces.into(), dice.bonus as f64]
}

/// A value that is left out has no entries.
fn entries(field: &Field, value: Option<&Value>) -> Result<Vec<f64>> {
    let Some(value) = value else { return Ok(Vec::new()) };
    Ok(match (&field.kind, value) {
        (Kind::Dice, _) => {
            let dice = DiceExpression::read(value);
            if dice.count as usize > MAX_DICE {
                return Err(InvalidValues {
                    paths: vec![field.name.clone()],
                    problem: format!("`{}` is past the limit of {MAX_DICE} dice", field.name),
                    remedy: "roll fewer, and add the rest as a bonus".into(),
                });
            }
            dice_entries(dice).into()
        }
        (Kind::Choice(words), Value::Text(text)) => {
            Vec::from_iter(words.iter().position(|word| word == text).map(|index| index as f64))
        }
        (Kind::List { item, .. }, Value::List(items)) => {
            let Kind::Choice(words) = &**item else { unreachable!("a list holds words") };
            let has = |word: &String| items.iter().any(|item| item.as_text() == Some(word));
            words.iter().map(|word| has(word).into()).collect()
        }
        (_, &Value::Flag(flag)) => vec![flag.into()],
        _ => Vec::from_iter(value.as_number()),
    })
}

fn rows(table: &Field, constants: &Record) -> Vec<(f64, f64)> {
    let row = |(key, value): (&String, &Value)| Some((key.parse().ok()?, value.as_number()?));
    constants.table(&table.name).0.iter().filter_map(row).collect()
}

fn cells(chart: &Chart, constants: &Record) -> Vec<f64> {
    let row = |row: &Value| match row {
        Value::Table(cells) => cells.0.values().filter_map(Value::as_number).collect(),
        cell => Vec::from_iter(cell.as_number()),
    };
    constants.table(&chart.field.name).0.values().flat_map(row).collect()
}

/// Works out the formulas of one fighter's defaults.
struct Defaults<'a> {
    rules: &'a Rules,
    constants: &'a Record,
    stats: Vec<Vec<f64>>,
}

impl<'a> Defaults<'a> {
    fn first_values(&self, states: &[State]) -> Result<Vec<f64>> {
        states.iter().map(|state| self.formula(state.first)).collect()
    }

    fn stat(&self, stat: usize, routine: usize) -> Result<f64> {
        let (field, value) = (&self.rules.names.stats[stat], self.formula(routine)?);
        let Kind::Number(bounds) = field.kind else { return Ok(value) };
        let value = if bounds.whole { round(value) } else { value };
        if less(value, bounds.min) || less(bounds.max, value) {
            let [value, min, max] = [value, bounds.min, bounds.max].map(CompactNumber);
            let problem = format!("comes to {value}, which is not from {min} to {max}");
            return Err(self.invalid(routine, &self.rules.routines[routine].body, &problem));
        }
        Ok(value.clamp(bounds.min, bounds.max))
    }

    fn formula(&self, routine: usize) -> Result<f64> {
        self.call(routine, Vec::new()).map_err(|expr| {
            let problem = match expr.kind {
                ExprKind::Apply(Primitive::Divide | Primitive::Mod) => "divides by zero",
                ExprKind::Lookup(_) => "looks below the table's first key",
                _ => "is not a finite number",
            };
            self.invalid(routine, expr, problem)
        })
    }

    fn invalid(&self, routine: usize, expr: &Expr, problem: &str) -> InvalidValues {
        let (rules, mut paths) = (self.rules, Vec::new());
        let (name, code) = (&rules.routines[routine].name, quoted(&rules.excerpt(&expr.span)));
        self.list_inputs(&rules.routines[routine].body, &mut paths);
        InvalidValues {
            paths,
            problem: format!("the default of `{name}` cannot be used: {code} {problem}"),
            remedy: format!(
                "change the values that it reads, or the formula at {}",
                rules.place(&expr.span)
            ),
        }
    }

    /// Lists what a formula reads of the record that is being checked.
    fn list_inputs(&self, expr: &Expr, paths: &mut Vec<String>) {
        let names = &self.rules.names;
        let field = match expr.kind {
            ExprKind::Stat(stat, _) => Some(&names.stats[stat]),
            ExprKind::Constant(constant, _) if self.stats.is_empty() => {
                Some(&names.constants[constant])
            }
            _ => None,
        };
        paths.extend(field.map(|field| field.name.clone()).filter(|name| !paths.contains(name)));
        expr.parts.iter().for_each(|part| self.list_inputs(part, paths));
    }

    /// The error is the expression that has no value.
    fn call(&self, routine: usize, mut locals: Vec<f64>) -> std::result::Result<f64, &'a Expr> {
        let routine = &self.rules.routines[routine];
        locals.resize(routine.locals.len(), 0.0);
        self.value(&routine.body, &mut locals)
    }

    fn value(&self, expr: &'a Expr, locals: &mut [f64]) -> std::result::Result<f64, &'a Expr> {
        let mut part = |index: usize| self.value(&expr.parts[index], locals);
        match expr.kind {
            ExprKind::If => return if part(0)? != 0.0 { part(1) } else { part(2) },
            ExprKind::And => return Ok((part(0)? != 0.0 && part(1)? != 0.0).into()),
            ExprKind::Or => return Ok((part(0)? != 0.0 || part(1)? != 0.0).into()),
            _ => {}
        }
        let parts = (0..expr.parts.len()).map(part).collect::<std::result::Result<Vec<_>, _>>()?;
        let (names, last) = (&self.rules.names, parts.last().copied().unwrap_or(0.0));
        Ok(match expr.kind {
            ExprKind::Number(number) => number,
            ExprKind::Flag(holds) => holds.into(),
            ExprKind::Constant(constant, entry) => {
                let field = &names.constants[constant];
                entries(field, self.constants.get(&field.name)).map_err(|_| expr)?[entry]
            }
            ExprKind::Stat(stat, entry) => self.stats[stat][entry],
            ExprKind::MaxHealth => self.stats[0][0],
            ExprKind::Has(stat) => self.stats[stat][last as usize],
            ExprKind::Apply(function) => f64::apply(function, &parts).ok_or(expr)?,
            ExprKind::Lookup(table) => {
                let rows = rows(&names.tables[table], self.constants);
                rows.iter().rfind(|row| !less(last, row.0)).ok_or(expr)?.1
            }
            ExprKind::Chart(chart) => {
                let Chart { field, keys } = &names.charts[chart];
                let word =
                    |(&key, &word): (&usize, &f64)| &*names.choices[key].words[word as usize];
                let words = Vec::from_iter(keys.iter().zip(&parts).map(word));
                self.constants.table(&field.name).number(&words.join("."))
            }
            ExprKind::Call(routine, _) => self.call(routine, parts)?,
            ExprKind::Local(local) => locals[local],
            ExprKind::Let(local) | ExprKind::SetLocal(local) => {
                locals[local] = last;
                0.0
            }
            // All that `placement` leaves is a block, and `self`, which needs no value.
            _ => last,
        })
    }
}
