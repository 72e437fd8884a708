//! Checking the rows of a file, which anybody may have written.

use anyhow::{Context, bail, ensure};
use jiff::Timestamp;
use satim::Currency;
use satim_inbox::Scope;
use secrecy::ExposeSecret;
use serde_json::Value;
use url::Url;

use super::file::{Cells, Line, Reader};
use super::tables::{
    ACCOUNTS, Column, JOBS, KEYS, Kind, TABLES, TRIES, Table, is_the_services_job,
};

/// Of keys, and of gateway accounts. Every instance holds these in memory.
const MAX_HELD_ROWS: u64 = 1000;

/// A row that has its table's columns, each with a value of its kind.
pub(super) struct Checked {
    pub table: &'static Table,
    pub cells: Cells,
}

/// The rows of a file whose settings have been read.
pub(super) struct Rows<'a> {
    file: &'a mut Reader,
    scope: &'a Scope,
    /// The place in [`TABLES`] of the last row's table.
    reached: usize,
    columns: Vec<Vec<Column>>,
}

impl<'a> Rows<'a> {
    pub(super) fn of(file: &'a mut Reader, scope: &'a Scope) -> Self {
        Self {
            file,
            scope,
            reached: 0,
            columns: TABLES.iter().map(Table::columns).collect(),
        }
    }

    /// None once the whole file has proved sound.
    pub(super) fn next(&mut self) -> anyhow::Result<Option<Checked>> {
        let checked = match self.file.next()? {
            Some(Line::Row { table, cells }) => self.check(&table, cells),
            Some(_) => Err(anyhow::anyhow!("it should be a row")),
            None => return Ok(None),
        };
        let place = self.file.place;
        checked
            .map(Some)
            .with_context(|| format!("line {place} is damaged"))
    }

    fn check(&mut self, name: &str, mut cells: Cells) -> anyhow::Result<Checked> {
        let place = TABLES
            .iter()
            .position(|it| it.name == name && it.is_carried());
        let place = place.context("an export has no row of that table")?;
        match name {
            TRIES => ensure!(TABLES[self.reached].name == JOBS, "it follows no job"),
            _ if place < self.reached => bail!("it is out of order"),
            _ => self.reached = place,
        }
        let columns = &self.columns[place];
        ensure!(
            cells.len() == columns.len(),
            "it does not have the columns of {name}"
        );
        for Column { name, kind } in columns {
            let is_fit = cells
                .get(*name)
                .is_some_and(|value| fits(name, *kind, value));
            ensure!(
                is_fit,
                "its {name} is missing, or has a value that it cannot have"
            );
        }
        let is_held = [KEYS, ACCOUNTS].contains(&name);
        ensure!(
            !is_held || self.file.counts[name] <= MAX_HELD_ROWS,
            "{name} has more than {MAX_HELD_ROWS} rows (MAX_HELD_ROWS)"
        );
        if name == ACCOUNTS {
            let secret = self
                .file
                .key
                .unseal(self.scope, ACCOUNTS, text(&cells, "secret"))?;
            cells.insert("secret".into(), secret.expose_secret().into());
        }
        let is_the_services = name == JOBS && is_the_services_job(text(&cells, "kind"));
        ensure!(!is_the_services, "that job is not a merchant's");
        Ok(Checked {
            table: &TABLES[place],
            cells,
        })
    }
}

/// Customers are sent to the links, and times and currencies are read together with other merchants'.
fn fits(column: &str, kind: Kind, value: &Value) -> bool {
    match (kind, value) {
        (_, Value::Null) | (Kind::Boolean, Value::Bool(_)) => true,
        (Kind::Text, Value::String(text)) => match column {
            "form_url" | "return_url" => {
                Url::parse(text).is_ok_and(|it| matches!(it.scheme(), "http" | "https"))
            }
            "currency" => text.parse::<Currency>().is_ok(),
            _ => true,
        },
        (Kind::Integer, Value::Number(number)) => {
            (number.as_i64()).is_some_and(|it| Timestamp::from_microsecond(it).is_ok())
        }
        _ => false,
    }
}

pub(super) fn text<'a>(cells: &'a Cells, column: &str) -> &'a str {
    cells
        .get(column)
        .and_then(Value::as_str)
        .unwrap_or_default()
}
