//! Storing the rows of a file, which anybody may have written.

use anyhow::{Context, bail, ensure};
use satim_inbox::{Scope, Transaction};
use secrecy::ExposeSecret;
use serde_json::Value;

use super::file::{Cells, Line, Reader};
use super::pages::{bind, places};
use super::stage::Hold;
use super::tables::{
    ACCOUNTS, Column, EVENTS, JOBS, Kind, LETTERS, PAYMENTS, TABLES, TRIES, Table,
    is_the_services_job, names,
};
use crate::notices::mail::letters;

/// One transaction stores this much at most, and the other merchants' writes wait no longer.
const STEP_ROWS: usize = 250;
const STEP_BYTES: usize = 1024 * 1024;
/// The checkout pages send customers to these.
const LINKS: [&str; 2] = ["form_url", "return_url"];

/// A row that has its table's columns, each with a value of its kind.
pub(super) struct Checked {
    table: &'static Table,
    cells: Cells,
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
            let is_fit = match cells.get(*name) {
                Some(Value::Null) => true,
                Some(Value::String(link)) if LINKS.contains(name) => {
                    url::Url::parse(link).is_ok_and(|it| matches!(it.scheme(), "http" | "https"))
                }
                Some(Value::String(_)) => *kind == Kind::Text,
                Some(Value::Number(number)) => *kind == Kind::Integer && number.is_i64(),
                Some(Value::Bool(_)) => *kind == Kind::Boolean,
                _ => false,
            };
            ensure!(
                is_fit,
                "its {name} is missing, or has a value that it cannot have"
            );
        }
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

    /// Stores them all, a few in each transaction.
    pub(super) async fn load(mut self, hold: &Hold) -> anyhow::Result<()> {
        let (mut last_job, mut has_more) = (0, true);
        while has_more {
            let (mut step, mut bytes) = (Vec::new(), 0);
            while has_more && step.len() < STEP_ROWS && bytes < STEP_BYTES {
                let row = self.next()?;
                has_more = row.is_some();
                let texts = row
                    .iter()
                    .flat_map(|it| it.cells.values())
                    .filter_map(Value::as_str);
                bytes += texts.map(str::len).sum::<usize>();
                step.extend(row);
            }
            hold.step(async |tx| store(tx, &step, &mut last_job).await)
                .await?;
        }
        Ok(())
    }
}

async fn store(tx: &mut Transaction, rows: &[Checked], last_job: &mut i64) -> anyhow::Result<()> {
    for run in rows.chunk_by(|a, b| a.table.name == b.table.name) {
        match run[0].table.name {
            JOBS => {
                for job in run {
                    *last_job = insert_job(tx, job).await?;
                }
            }
            TRIES => insert(tx, run, Some(("job", last_job.to_string()))).await?,
            // No job has this id. One that is still kept names its letter when it is stored.
            LETTERS => insert(tx, run, Some(("job_id", "'job_0'".into()))).await?,
            PAYMENTS => {
                ensure_links_unused(tx, run).await?;
                insert(tx, run, None).await?;
            }
            EVENTS => {
                insert(tx, run, None).await?;
                // On SQLite a trigger has just made their deliveries. The file's own come later.
                let sql = "DELETE FROM inbox_jobs WHERE app = $1 AND environment = $2 AND finished_at IS NULL";
                tx.scoped(sql).execute().await?;
            }
            _ => insert(tx, run, None).await?,
        }
    }
    Ok(())
}

/// `more` is one more column, with the SQL of its value.
async fn insert(
    tx: &mut Transaction,
    rows: &[Checked],
    more: Option<(&str, String)>,
) -> anyhow::Result<()> {
    let (table, columns) = (rows[0].table.name, rows[0].table.columns());
    let (name, value) = more.map_or_else(Default::default, |(name, value)| {
        (format!(", {name}"), format!(", {value}"))
    });
    let tuple = |row| {
        format!(
            "($1, $2{value}, {})",
            places(3 + row * columns.len(), columns.len())
        )
    };
    let mut query = tx.scoped(format!(
        "INSERT INTO {table} (app, environment{name}, {}) VALUES {}",
        names(&columns),
        Vec::from_iter((0..rows.len()).map(tuple)).join(", ")
    ));
    for row in rows {
        for column in &columns {
            query = bind(query, column.kind, &row.cells[column.name]);
        }
    }
    let stored = query.execute().await.map(drop);
    stored.with_context(|| format!("its rows of {table} cannot be stored"))
}

/// Gives its new id.
async fn insert_job(
    tx: &mut Transaction,
    Checked { table, cells }: &Checked,
) -> anyhow::Result<i64> {
    let (event, own): (Vec<_>, Vec<_>) =
        (table.columns().into_iter()).partition(|it| it.name.starts_with("event_"));
    let query = tx.scoped(format!(
        "INSERT INTO inbox_jobs (app, environment, event, {}) VALUES ($1, $2, (
             SELECT seq FROM inbox_events WHERE app = $1 AND environment = $2 AND source = $3 AND source_id = $4), {})
         RETURNING id, event",
        names(&own),
        places(5, own.len())
    ));
    let columns = event.iter().chain(&own);
    let query = columns.fold(query.planned_once(), |query, it| {
        bind(query, it.kind, &cells[it.name])
    });
    let stored = query
        .one()
        .await
        .context("one of its jobs cannot be stored")?;
    let (id, event): (i64, Option<i64>) = (stored.get("id")?, stored.get("event")?);
    ensure!(
        event.is_some() || cells["event_source"].is_null(),
        "one of its jobs is about an event that it lacks"
    );
    letters::give_job(tx, text(cells, "kind"), text(cells, "payload"), id).await?;
    Ok(id)
}

/// A link names no merchant, so a payment with another's token would be shown to its customer.
async fn ensure_links_unused(tx: &mut Transaction, payments: &[Checked]) -> anyhow::Result<()> {
    let sql = format!(
        "SELECT app FROM pay_payments WHERE app <> $1 AND environment = $2 AND checkout_token IN ({})",
        places(3, payments.len())
    );
    let tokens = payments.iter().map(|it| text(&it.cells, "checkout_token"));
    let holder = tokens.fold(tx.scoped(sql), |query, token| query.bind(token));
    if let Some(holder) = holder.optional().await? {
        let holder: String = holder.get("app")?;
        bail!("one of its checkout links belongs to a payment of {holder:?} in this database");
    }
    Ok(())
}

fn text<'a>(cells: &'a Cells, column: &str) -> &'a str {
    cells
        .get(column)
        .and_then(Value::as_str)
        .unwrap_or_default()
}
