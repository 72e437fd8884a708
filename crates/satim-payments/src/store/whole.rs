//! Loading many payments with their parts, whatever their apps, in one statement a table.

use std::collections::HashMap;

use satim_inbox::{Batch, Database, Engine, Row, Transaction};

use super::columns::Columns;
use super::commons::Key;
use super::rows;
use crate::Error;
use crate::model::{Payment, PaymentId};

/// What to do about a payment that another transaction has locked.
#[derive(Clone, Copy)]
pub(super) enum IfLocked {
    Wait,
    Skip,
}

/// A payment with its app. It has no link's address until that app's store gives it one.
type Owned = (String, Payment);

/// Those of the payments that exist, as one moment saw them.
pub(super) async fn find_all(database: &Database, keys: &[Key<'_>]) -> Result<Vec<Owned>, Error> {
    let mut snapshot = database.snapshot().await?;
    let found = rows_by(&mut snapshot, "*", "pay_payments", "id", keys, "").await?;
    assemble(&mut snapshot, &found).await
}

/// The payments, locked until the transaction ends (P1). Their parts are read after the locks
/// are won, and only a holder of a payment's lock writes them.
pub(super) async fn lock(
    tx: &mut Transaction,
    keys: &[Key<'_>],
    if_locked: IfLocked,
) -> Result<Vec<Owned>, Error> {
    let lock = match (tx.database().engine(), if_locked) {
        (Engine::Postgres, IfLocked::Wait) => "FOR UPDATE",
        (Engine::Postgres, IfLocked::Skip) => "FOR UPDATE SKIP LOCKED",
        _ => "",
    };
    let found = rows_by(tx, "*", "pay_payments", "id", keys, lock).await?;
    assemble(tx, &found).await
}

/// Gives rows of `pay_payments` their parts, with one query a table however many they are.
pub(super) async fn assemble(tx: &mut Transaction, found: &[Row]) -> Result<Vec<Owned>, Error> {
    let apps = found.iter().map(|row| row.get("app"));
    let apps = apps.collect::<Result<Vec<String>, _>>()?;
    let payments = found.iter().map(rows::read_payment);
    let mut payments = payments.collect::<Result<Vec<_>, _>>()?;
    let ids: Vec<_> = payments.iter().map(|it| it.id.clone()).collect();
    let keys: Vec<_> = apps.iter().map(String::as_str).zip(&ids).collect();
    let places: HashMap<_, _> = keys.iter().copied().zip(0..).collect();
    let owner = |row: &Row| -> Result<usize, Error> {
        let (app, id): (String, PaymentId) = (row.get("app")?, row.parsed("payment_id")?);
        let place = places.get(&(app.as_str(), &id)).copied();
        place.ok_or_else(|| Error::corrupt("payment_id", "it was not asked for"))
    };

    let (columns, mut with_more) = (format!("app, {}", attempt_columns()), Vec::new());
    for row in parts(tx, &columns, "pay_attempts", &keys).await? {
        let place = owner(&row)?;
        if payments[place].attempts.is_empty() && has_more_parts(&row)? {
            with_more.push(keys[place]);
        }
        payments[place].attempts.push(rows::read_attempt(&row)?);
    }
    for row in parts(tx, "*", "pay_operations", &with_more).await? {
        payments[owner(&row)?]
            .operations
            .push(rows::read_operation(&row)?);
    }
    for row in parts(tx, "*", "pay_reviews", &with_more).await? {
        let payment = &mut payments[owner(&row)?];
        payment.reviews.push(rows::read_review(&row, payment)?);
    }
    let now = tx.now();
    for payment in &mut payments {
        payment.note_whether_payable(now);
    }
    Ok(apps.into_iter().zip(payments).collect())
}

/// Operations and reviews concern an attempt, and few payments have any. So an attempt's row says
/// whether to look for them.
pub(super) fn attempt_columns() -> String {
    let first = |table| {
        format!(
            "(SELECT position FROM {table} AS part
              WHERE part.app = pay_attempts.app AND part.environment = pay_attempts.environment
                AND part.payment_id = pay_attempts.payment_id AND part.position = 0)"
        )
    };
    format!(
        "{}, COALESCE({}, {}) AS first_other_part",
        rows::ATTEMPT_COLUMNS,
        first("pay_operations"),
        first("pay_reviews")
    )
}

pub(super) fn has_more_parts(attempt: &Row) -> Result<bool, Error> {
    Ok(attempt.get::<Option<i64>>("first_other_part")?.is_some())
}

async fn parts(
    tx: &mut Transaction,
    columns: &str,
    table: &str,
    payments: &[Key<'_>],
) -> Result<Vec<Row>, Error> {
    let found = rows_by(tx, columns, table, "payment_id", payments, "").await?;
    let placed = found
        .into_iter()
        .map(|row| Ok((row.get::<i64>("position")?, row)));
    let mut placed = placed.collect::<Result<Vec<_>, Error>>()?;
    placed.sort_by_key(|(position, _)| *position);
    Ok(placed.into_iter().map(|(_, row)| row).collect())
}

/// The rows of `table` whose app and `column` are among `keys`, in no order. No key is given twice.
async fn rows_by(
    tx: &mut Transaction,
    columns: &str,
    table: &str,
    column: &str,
    keys: &[Key<'_>],
    lock: &str,
) -> Result<Vec<Row>, Error> {
    let rows = format!("SELECT {columns} FROM {table} WHERE");
    let query = match keys {
        [] => return Ok(Vec::new()),
        [(app, id)] => {
            let sql = format!("{rows} environment = $1 AND app = $2 AND {column} = $3 {lock}");
            tx.across_apps(sql)
                .planned_once()
                .bind(app)
                .bind(id.as_str())
        }
        _ => {
            let sql = match tx.database().engine() {
                // One lookup for each key, as in `rows_of`.
                Engine::Postgres => format!(
                    "SELECT found.* FROM {{batch}}, LATERAL (
                         {rows} app = owner AND environment = $1 AND {column} = wanted OFFSET 0 {lock}) AS found"
                ),
                _ => format!("{rows} (app, environment, {column}) IN (SELECT owner, $1, wanted FROM {{batch}})"),
            };
            let wanted = Batch::of(keys)
                .text("owner", |(app, _)| Some(app))
                .text("wanted", |(_, id)| Some(id.as_str()));
            tx.across_apps(sql).planned_once().with_batch(wanted)
        }
    };
    Ok(query.all().await?)
}
