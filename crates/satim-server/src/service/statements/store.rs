//! The SQL that importing, matching and removing share.
//!
//! Each of them writes in short transactions, so that payments go on meanwhile, and can be stopped
//! after any of these.

use std::time::Duration;

use anyhow::Result;
use satim_inbox::{Batch, Param, Transaction};
use satim_payments::internal::{Columns, to_json};

use super::row::{Outcome, Row, Source};

pub(super) const OURS: &str = "app = $1 AND environment = $2";
/// For a lookup by `row_id`. The `|| ''` keeps the planner from walking the merchant's primary key.
pub(super) const OURS_BY_ROW: &str = "app || '' = $1 AND environment || '' = $2";
pub(super) const ROWS_A_COMMIT: usize = 500;
pub(super) const ROWS_A_READ: usize = 5000;
/// For a query that may pass over all the rows of a large statement.
pub(super) const LONG_READ: Duration = Duration::from_secs(25);

const ROW_COLUMNS: [&str; 17] = [
    "id",
    "day",
    "kind",
    "amount",
    "stated_commission",
    "order_number",
    "order_id",
    "approval_code",
    "label",
    "clues",
    "takings_day",
    "state",
    "reason",
    "commission",
    "rate",
    "expected",
    "movement_day",
];
const NEW_OUTCOME: &str = "UPDATE SET state = excluded.state, reason = excluded.reason,
    commission = excluded.commission, rate = excluded.rate, expected = excluded.expected,
    movement_day = excluded.movement_day";

/// Whether a transaction changes what matching reads.
#[derive(Clone, Copy)]
pub(super) enum Effect {
    Unseen = 0,
    Seen = 1,
}

/// Takes the merchant's turn to write, and gives the revision that it had until now.
pub(super) async fn lock(tx: &mut Transaction, effect: Effect) -> Result<i64> {
    let sql = "INSERT INTO server_statement_locks AS ours (app, environment, revision) VALUES ($1, $2, $3)
               ON CONFLICT (app, environment) DO UPDATE SET revision = ours.revision + $3
               RETURNING revision";
    let row = tx.scoped(sql).bind(effect as i64).one().await?;
    Ok(row.get::<i64>("revision")? - effect as i64)
}

/// None if there is no such statement.
pub(super) async fn stage(tx: &mut Transaction, statement: &str) -> Result<Option<String>> {
    let sql = format!("SELECT stage FROM server_statements WHERE {OURS} AND id = $3");
    let row = tx.scoped(sql).bind(statement).optional().await?;
    Ok(row.map(|it| it.get("stage")).transpose()?)
}

pub(super) async fn set_stage(tx: &mut Transaction, statement: &str, stage: &str) -> Result<()> {
    let sql = format!("UPDATE server_statements SET stage = $4 WHERE {OURS} AND id = $3");
    tx.scoped(sql).bind(statement).bind(stage).execute().await?;
    Ok(())
}

/// A row that is already there stays as it is.
pub(super) async fn add_rows(tx: &mut Transaction, rows: &[(&Row, Outcome)]) -> Result<()> {
    write_rows(tx, rows, "NOTHING").await
}

pub(super) async fn set_outcomes(tx: &mut Transaction, rows: &[(&Row, Outcome)]) -> Result<()> {
    write_rows(tx, rows, NEW_OUTCOME).await
}

async fn write_rows(tx: &mut Transaction, rows: &[(&Row, Outcome)], if_there: &str) -> Result<()> {
    fn value<T: Param>(it: T) -> satim_inbox::Value {
        T::encode(Some(&it))
    }
    let batch = Batch::of(rows).columns(ROW_COLUMNS, |(row, outcome)| {
        anyhow::Ok([
            value(&row.id),
            value(row.day.to_string()),
            value(<&str>::from(row.kind)),
            value(row.amount),
            value(row.stated_commission),
            value(&row.order_number),
            value(&row.order_id),
            value(&row.approval_code),
            value(&row.label),
            value(to_json(&row.clues)?),
            value(row.takings_day.map(|it| it.to_string())),
            value(<&str>::from(outcome.reason.state())),
            value(<&str>::from(outcome.reason)),
            value(outcome.commission),
            value(outcome.rate),
            value(outcome.expected),
            value(outcome.movement_day.map(|it| it.to_string())),
        ])
    })?;
    let columns = ROW_COLUMNS.join(", ");
    let sql = format!(
        "INSERT INTO server_statement_rows (app, environment, {columns})
         SELECT $1, $2, {columns} FROM {{batch}} WHERE TRUE
         ON CONFLICT (app, environment, id) DO {if_there}"
    );
    tx.scoped(sql).with_batch(batch).execute().await?;
    Ok(())
}

pub(super) fn read_row(row: &satim_inbox::Row) -> Result<Row> {
    Ok(Row {
        id: row.get("id")?,
        day: row.parsed("day")?,
        kind: row.parsed("kind")?,
        amount: row.get("amount")?,
        stated_commission: row.get("stated_commission")?,
        order_number: row.get("order_number")?,
        order_id: row.get("order_id")?,
        approval_code: row.get("approval_code")?,
        label: row.get("label")?,
        clues: row.json("clues")?,
        takings_day: row.parsed_option("takings_day")?,
        outcome: Outcome {
            reason: row.parsed("reason")?,
            commission: row.get("commission")?,
            rate: row.get("rate")?,
            expected: row.get("expected")?,
            movement_day: row.parsed_option("movement_day")?,
        },
    })
}

/// Each pair is the id of a movement, and that of its row.
pub(super) async fn add_matches(
    tx: &mut Transaction,
    source: Source,
    pairs: &[(&str, &str)],
) -> Result<()> {
    let sql = "INSERT INTO server_statement_matches (app, environment, movement_id, source, row_id)
               SELECT $1, $2, movement_id, $3, row_id FROM {batch}";
    for pairs in pairs.chunks(ROWS_A_READ) {
        let batch = Batch::of(pairs)
            .text("movement_id", |it| Some(it.0))
            .text("row_id", |it| Some(it.1));
        tx.scoped(sql)
            .bind(source.to_string())
            .with_batch(batch)
            .execute()
            .await?;
    }
    Ok(())
}

/// The id of the row that has this movement, for the source in `$3`, or NULL. As a subquery of its
/// own, it is one lookup whatever the planner believes of the tables' sizes.
pub(super) fn row_of(movement: &str) -> String {
    format!(
        "(SELECT row_id FROM server_statement_matches
          WHERE {OURS} AND movement_id = {movement}.id AND source = $3)"
    )
}
