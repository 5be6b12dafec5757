//! `[variables]`: the designer's own numbers, which formulas read.

use std::sync::Arc;

use super::formulas::{check_name, formula_text};
use crate::engine::contract::{Field, Number, Record, Unit};
use crate::scenario::source::{Node, Result};

const MAX_VARIABLES: usize = 1000;

/// This is far more than any field allows, and whole numbers up to it are exact.
pub(super) const LARGEST: f64 = 1e15;

#[derive(Clone)]
pub(crate) struct Variables {
    pub tree: Node,
    /// Each variable is a field of the tree, so that it is validated and changed as any number is.
    pub fields: Arc<[Field]>,
    pub values: Arc<Record>,
}

impl Variables {
    /// Reads the names, and leaves the values to be worked out.
    pub(super) fn declared(root: &Node) -> Result<Self> {
        let tree = root.get("variables").cloned().unwrap_or_else(Node::empty_table);
        let table = tree.table("variables")?;
        if table.len() > MAX_VARIABLES {
            let problem = format!("there are more than the limit of {MAX_VARIABLES} variables");
            return Err(tree.key_span.error(problem).help("single values belong in the fighters"));
        }
        let fields = table.iter().map(|(name, node)| field(name, node)).collect::<Result<_>>()?;
        Ok(Self { tree, fields, values: Arc::default() })
    }
}

fn field(name: &str, node: &Node) -> Result<Field> {
    check_name(name, node, "variable")?;
    let is_share = node.as_text().is_some() && formula_text(node).is_none();
    let unit = if is_share { Unit::Share } else { Unit::Plain };
    let has_sign = |text: &str| text.trim_end().ends_with('%');
    if is_share && !node.as_text().is_some_and(has_sign) {
        let expected = "a number, a share such as \"25%\", or a formula that starts with `=`";
        return Err(node.mismatch(format!("variables.{name}"), expected));
    }
    Ok(Field::new(name, Number::real(-LARGEST, LARGEST).unit(unit), ""))
}
