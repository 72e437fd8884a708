//! One value of a document, by a key such as `shop.name`.

use toml::{Table, Value};

use super::Document;

impl Document {
    pub(crate) fn get(&self, key: &str) -> Option<&Value> {
        let mut names = key.split('.');
        let first = self.0.get(names.next()?)?;
        names.try_fold(first, |table, name| table.get(name))
    }

    /// None removes it, with the tables that it leaves empty.
    pub(crate) fn set(&mut self, key: &str, value: Option<Value>) {
        set_in(&mut self.0, key, value);
    }
}

fn set_in(table: &mut Table, key: &str, value: Option<Value>) {
    let (name, value) = match key.split_once('.') {
        None => (key, value),
        Some((name, rest)) => {
            let mut inner = match table.remove(name) {
                Some(Value::Table(inner)) => inner,
                _ => Table::new(),
            };
            set_in(&mut inner, rest, value);
            (name, (!inner.is_empty()).then_some(inner.into()))
        }
    };
    match value {
        Some(value) => table.insert(name.into(), value),
        None => table.remove(name),
    };
}
