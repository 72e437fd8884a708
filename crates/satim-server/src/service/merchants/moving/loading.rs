//! Storing the rows of a file, under the ids that this database gives them.

use anyhow::{Context, bail, ensure};
use satim_inbox::Transaction;
use serde_json::Value;

use super::pages::{bind, places};
use super::rows::{Checked, Rows, text};
use super::stage::Hold;
use super::tables::{BILLS, EVENTS, JOBS, LETTERS, LINKS, PAYMENTS, TRIES, names};
use crate::notices::mail::letters;

/// One transaction stores this much at most, and the other merchants' writes wait no longer.
const STEP_ROWS: usize = 250;
const STEP_BYTES: usize = 1024 * 1024;

impl Rows<'_> {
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
            PAYMENTS | LINKS | BILLS => {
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

/// An address names no merchant, so a row with another's token could take that one's customers.
async fn ensure_links_unused(tx: &mut Transaction, rows: &[Checked]) -> anyhow::Result<()> {
    let table = rows[0].table.name;
    let (column, what) = match table {
        LINKS => ("token", "permanent link"),
        BILLS => ("token", "bill"),
        _ => ("checkout_token", "payment"),
    };
    let sql = format!(
        "SELECT app FROM {table} WHERE app <> $1 AND environment = $2 AND {column} IN ({})",
        places(3, rows.len())
    );
    let tokens = rows.iter().map(|it| text(&it.cells, column));
    let holder = tokens.fold(tx.scoped(sql), |query, token| query.bind(token));
    if let Some(holder) = holder.optional().await? {
        let holder: String = holder.get("app")?;
        bail!("one of its links belongs to a {what} of {holder:?} in this database");
    }
    Ok(())
}
