//! Going through one merchant's rows of a table, a few at a time.

use std::time::Duration;

use satim_inbox::{Executor, Query, Result, Row};
use serde_json::Value;

use super::tables::{Column, EVENTS, Kind, Table, names};

/// A page may have to pass over very many rows of other merchants. It holds no lock meanwhile.
pub(super) const READING_TIMEOUT: Duration = Duration::from_secs(600);
const ROWS: usize = 500;
/// An event's body may have a megabyte.
const EVENT_ROWS: usize = 32;

pub(super) struct Pages {
    table: &'static Table,
    /// What to select beside the key.
    selected: Option<String>,
    /// The key of the last row that was given.
    after: Vec<Value>,
}

impl Pages {
    pub(super) fn of(table: &'static Table, selected: Option<String>) -> Self {
        Self {
            table,
            selected,
            after: Vec::new(),
        }
    }

    /// Empty at the end.
    pub(super) async fn next(&mut self, mut on: Executor<'_>) -> Result<Vec<Row>> {
        let (table, key) = (self.table, self.table.key());
        let order = names(&key);
        let (selected, rows) = match &self.selected {
            Some(selected) if table.name == EVENTS => (selected, EVENT_ROWS),
            Some(selected) => (selected, ROWS),
            None => (&order, ROWS),
        };
        let after = match self.after.len() {
            0 => String::new(),
            length => format!("AND ({order}) > ({})", places(3, length)),
        };
        let mut query = on.scoped(format!(
            "SELECT {selected} FROM {} WHERE {} {after} ORDER BY {order} LIMIT {rows}",
            table.name,
            table.ours()
        ));
        for (column, value) in key.iter().zip(&self.after) {
            query = bind(query, column.kind, value);
        }
        let page = query.timeout(READING_TIMEOUT).all().await?;
        if let Some(last) = page.last() {
            self.after = key.iter().map(|it| cell(last, it)).collect::<Result<_>>()?;
        }
        Ok(page)
    }
}

pub(super) fn cell(row: &Row, column: &Column) -> Result<Value> {
    Ok(match column.kind {
        Kind::Text => row.get::<Option<String>>(column.name)?.into(),
        Kind::Integer => row.get::<Option<i64>>(column.name)?.into(),
        Kind::Boolean => row.get::<Option<bool>>(column.name)?.into(),
    })
}

pub(super) fn bind<'a>(query: Query<'a>, kind: Kind, value: &Value) -> Query<'a> {
    match kind {
        Kind::Text => query.bind(value.as_str()),
        Kind::Integer => query.bind(value.as_i64()),
        Kind::Boolean => query.bind(value.as_bool()),
    }
}

/// Such as `$3, $4, $5`.
pub(super) fn places(first: usize, count: usize) -> String {
    Vec::from_iter((first..first + count).map(|place| format!("${place}"))).join(", ")
}
