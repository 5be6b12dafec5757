//! `[items]`: numbers that are added to the fighters whose `gear` names them.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use super::formulas::{ParsedFormulas, replace_formulas};
use super::variables::LARGEST;
use crate::engine::contract::{Field, FieldDefault, Fields, Kind, Number, Record};
use crate::scenario::model::glob::composed;
use crate::scenario::model::{tag, validate};
use crate::scenario::source::{KeyPath, Node, Result, ScenarioError, Span, quoted};

/// This declares `gear` as a field, so that paths and rosters' columns lead into it.
pub(crate) static GEAR: LazyLock<Field> = LazyLock::new(|| {
    Field::new("gear", Kind::list(Kind::Text, 0, 100), "Items whose numbers are added")
        .or(FieldDefault::Empty)
});

#[derive(Clone)]
pub(crate) struct ItemDef {
    pub name: String,
    pub tree: Node,
    /// A formula counts as 0 here, since its value depends on who has the item.
    pub numbers: Record,
}

#[derive(Clone)]
pub(crate) struct Items {
    /// These are the numeric fields of heroes and monsters, each optional and of any size.
    pub fields: Arc<[Field]>,
    pub all: Arc<Vec<Arc<ItemDef>>>,
    by_name: Arc<HashMap<String, usize>>,
}

impl Items {
    pub(super) fn read(root: &Node, game: &Fields, formulas: &ParsedFormulas) -> Result<Self> {
        let (mut all, mut by_name) = (Vec::<Arc<ItemDef>>::new(), HashMap::new());
        let tables = root.get("items").map(|items| items.table("items")).transpose()?;
        for (name, tree) in tables.into_iter().flatten() {
            if let Some(first) = by_name.insert(composed(name).into_owned(), all.len()) {
                let error = tree.key_span.error(format!("{} names two items", quoted(name)));
                return Err(error.also(&all[first].tree.key_span, "the other").help("rename one"));
            }
            let (name, tree) = (name.clone(), tree.clone());
            all.push(Arc::new(ItemDef { name, tree, numbers: Record::default() }));
        }
        let fields = item_fields(game).into();
        let mut items = Self { fields, all: all.into(), by_name: by_name.into() };
        (0..items.all.len()).try_for_each(|index| items.validate(index, game, formulas))?;
        Ok(items)
    }

    pub fn get_mut(&mut self, index: usize) -> &mut ItemDef {
        Arc::make_mut(&mut Arc::make_mut(&mut self.all)[index])
    }

    pub(super) fn validate(
        &mut self,
        index: usize,
        game: &Fields,
        formulas: &ParsedFormulas,
    ) -> Result<()> {
        let ItemDef { name, tree, .. } = &*self.all[index];
        let key_path = KeyPath::Key(&KeyPath::Top("items"), name);
        let remedy = "each item has a table of its own: [items.NAME]";
        for (key, node) in tree.table(key_path).map_err(|error| error.help(remedy))? {
            let is_called = |field: &Field| field.name == *key;
            if game.hero.iter().chain(&game.monster).any(is_called)
                && !self.fields.iter().any(is_called)
            {
                let error = node.key_span.error(format!("an item cannot add to {}", quoted(key)));
                return Err(error.help("only numbers add up, so write this for the fighter"));
            }
        }
        tag::read(tree, key_path)?;
        let mut plain = tree.clone();
        replace_formulas(&mut plain, &self.fields, &mut Vec::new(), &mut |_, node, _| {
            formulas.of(node).map(|_| 0.0)
        })?;
        let numbers = validate::record(&plain, &self.fields, &["tags"], key_path)?;
        self.get_mut(index).numbers = numbers;
        Ok(())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|item| item.name.as_str())
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.by_name.get(&*composed(name)).copied()
    }

    pub fn no_match(&self, name: &str, span: &Span) -> ScenarioError {
        let error = span.error(format!("there is no item {}", quoted(name)));
        let remedy = "give each item a table, [items.NAME], or list them in `items` of [rosters]";
        error.suggest(name, self.names()).help_if(self.all.is_empty().then_some(remedy))
    }

    /// Finds the items in a fighter's `gear`. One that is listed twice counts twice.
    pub(super) fn listed_in(&self, gear: &Node, fighter: KeyPath<'_>) -> Result<Vec<usize>> {
        validate::value(gear, &GEAR.kind, KeyPath::Key(&fighter, "gear"))?;
        let find = |node: &Node| {
            let name = node.as_text().map_or_else(|| node.to_json().to_string(), String::from);
            self.position(&name).ok_or_else(|| self.no_match(&name, &node.span))
        };
        gear.one_or_many().iter().map(find).collect()
    }
}

/// Where heroes and monsters have a number of the same name, an item takes the hero's unit.
pub(crate) fn item_fields(game: &Fields) -> Vec<Field> {
    let mut fields = addable(&game.hero);
    for field in addable(&game.monster) {
        if fields.iter().all(|other| other.name != field.name) {
            fields.push(field);
        }
    }
    fields
}

fn addable(fields: &[Field]) -> Vec<Field> {
    let optional = |field: &Field| {
        let default = FieldDefault::Absent("nothing is added".into());
        Some(Field { kind: addable_kind(&field.kind)?, default, ..field.clone() })
    };
    fields.iter().filter_map(optional).collect()
}

fn addable_kind(kind: &Kind) -> Option<Kind> {
    match kind {
        Kind::Number(bounds) => Some(Number { min: -LARGEST, max: LARGEST, ..*bounds }.into()),
        Kind::Map(item) => Some(Kind::Map(Box::new(addable_kind(item)?))),
        Kind::Table { fields, .. } => {
            let fields = Some(addable(fields)).filter(|fields| !fields.is_empty())?;
            Some(Kind::Table { fields, shorthand: None })
        }
        _ => None,
    }
}
