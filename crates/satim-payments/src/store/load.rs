//! Reading whole payments.

use std::collections::HashMap;

use satim::OrderId;
use satim_inbox::{Batch, Engine, Row, Transaction};

use super::columns::Columns;
use super::{OURS, Store, rows};
use crate::Error;
use crate::model::{Payment, PaymentId, ReviewId, TimelineEntry};

/// The ways to name one payment. Each has its own index.
#[derive(Clone, Copy)]
pub(crate) enum Lookup<'a> {
    Id(&'a PaymentId),
    CheckoutToken(&'a str),
    /// The payment that holds this reference.
    Holder(&'a str),
    Order(&'a OrderId),
    Review(&'a ReviewId),
}

impl<'a> Lookup<'a> {
    fn sql(self) -> (&'static str, &'a str) {
        macro_rules! select {
            ($($condition:literal),+) => {
                concat!("SELECT * FROM pay_payments WHERE app = $1 AND environment = $2 AND ", $($condition),+)
            };
        }
        match self {
            Self::Id(id) => (select!("id = $3"), id.as_str()),
            Self::CheckoutToken(token) => (select!("checkout_token = $3"), token),
            Self::Holder(reference) => (
                select!("reference = $3 AND status NOT IN ('cancelled', 'expired', 'reversed')"),
                reference,
            ),
            Self::Order(id) => (
                select!(
                    "id = (SELECT payment_id FROM pay_attempts ",
                    "WHERE app = $1 AND environment = $2 AND order_id = $3)"
                ),
                id.as_str(),
            ),
            Self::Review(id) => (
                select!(
                    "id = (SELECT payment_id FROM pay_reviews ",
                    "WHERE app = $1 AND environment = $2 AND id = $3)"
                ),
                id.as_str(),
            ),
        }
    }
}

/// What to do about a payment that another transaction has locked.
#[derive(Clone, Copy)]
pub(super) enum IfLocked {
    Wait,
    Skip,
}

impl Store {
    /// The payment as one moment saw it, without a lock. Most take one statement.
    pub(crate) async fn find(&self, lookup: Lookup<'_>) -> Result<Option<Payment>, Error> {
        let (sql, value) = lookup.sql();
        self.database.follow_the_clock().await?;
        let attempts = format!(
            "SELECT {} FROM pay_attempts WHERE {OURS}",
            attempt_columns()
        );
        let attempts = match self.database.engine() {
            Engine::Postgres => {
                format!(
                    "LATERAL ({attempts} AND payment_id = payment.id OFFSET 0) AS attempt ON TRUE"
                )
            }
            _ => format!("({attempts}) AS attempt ON payment_id = payment.id"),
        };
        let joined =
            format!("SELECT * FROM ({sql}) AS payment LEFT JOIN {attempts} ORDER BY position");
        let found = self
            .database
            .scoped(joined)
            .planned_once()
            .bind(value)
            .all()
            .await?;
        let Some(first) = found.first() else {
            return Ok(None);
        };
        let mut payment = rows::read_payment(first, &self.links)?;
        let has_attempts = first.get::<Option<i64>>("position")?.is_some();
        if !has_attempts || !has_more_parts(first)? {
            let attempts = found.iter().filter(|_| has_attempts);
            payment.attempts = attempts.map(rows::read_attempt).collect::<Result<_, _>>()?;
            payment.note_whether_payable(self.database.now());
            return Ok(Some(payment));
        }
        let mut snapshot = self.database.snapshot().await?;
        let found = snapshot
            .scoped(sql)
            .planned_once()
            .bind(value)
            .all()
            .await?;
        Ok(self.assemble(&mut snapshot, &found).await?.pop())
    }

    /// Those of the payments that exist, as one moment saw them.
    pub(super) async fn find_all(&self, ids: &[&PaymentId]) -> Result<Vec<Payment>, Error> {
        let mut snapshot = self.database.snapshot().await?;
        let found = rows_by(&mut snapshot, "*", "pay_payments", "id", ids, "").await?;
        self.assemble(&mut snapshot, &found).await
    }

    /// As [`find`](Self::find), for a payment that must be there.
    pub(crate) async fn require(&self, lookup: Lookup<'_>) -> Result<Payment, Error> {
        self.find(lookup)
            .await?
            .ok_or_else(|| Error::not_found("payment"))
    }

    /// The payments, locked until the transaction ends (P1). Their parts are read after the locks
    /// are won, and only a holder of a payment's lock writes them.
    pub(super) async fn lock(
        &self,
        tx: &mut Transaction,
        ids: &[&PaymentId],
        if_locked: IfLocked,
    ) -> Result<Vec<Payment>, Error> {
        let lock = match (self.database.engine(), if_locked) {
            (Engine::Postgres, IfLocked::Wait) => "FOR UPDATE",
            (Engine::Postgres, IfLocked::Skip) => "FOR UPDATE SKIP LOCKED",
            _ => "",
        };
        let found = rows_by(tx, "*", "pay_payments", "id", ids, lock).await?;
        self.assemble(tx, &found).await
    }

    /// Gives rows of `pay_payments` their parts, with one query a table however many they are.
    pub(super) async fn assemble(
        &self,
        tx: &mut Transaction,
        found: &[Row],
    ) -> Result<Vec<Payment>, Error> {
        let payments = found.iter().map(|row| rows::read_payment(row, &self.links));
        let mut payments = payments.collect::<Result<Vec<_>, _>>()?;
        let ids: Vec<_> = payments.iter().map(|it| it.id.clone()).collect();
        let places: HashMap<_, _> = ids.iter().zip(0..).collect();
        let owner = |row: &Row| -> Result<usize, Error> {
            let place = places.get(&row.parsed::<PaymentId>("payment_id")?).copied();
            place.ok_or_else(|| Error::corrupt("payment_id", "it was not asked for"))
        };

        let (all, mut with_more) = (Vec::from_iter(&ids), Vec::new());
        for row in parts(tx, &attempt_columns(), "pay_attempts", &all).await? {
            let place = owner(&row)?;
            if payments[place].attempts.is_empty() && has_more_parts(&row)? {
                with_more.push(&ids[place]);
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
        let now = self.database.now();
        for payment in &mut payments {
            payment.note_whether_payable(now);
        }
        Ok(payments)
    }

    pub(crate) async fn history(&self, id: &PaymentId) -> Result<Vec<TimelineEntry>, Error> {
        let sql = "SELECT * FROM pay_history WHERE app = $1 AND environment = $2 AND payment_id = $3 ORDER BY sequence";
        self.database
            .scoped(sql)
            .planned_once()
            .bind(id.as_str())
            .all()
            .await?
            .iter()
            .map(rows::read_entry)
            .collect()
    }
}

/// Operations and reviews concern an attempt, and few payments have any. So an attempt's row says
/// whether to look for them.
fn attempt_columns() -> String {
    let first = |table| {
        format!(
            "(SELECT position FROM {table} AS part
              WHERE {OURS} AND part.payment_id = pay_attempts.payment_id AND part.position = 0)"
        )
    };
    format!(
        "{}, COALESCE({}, {}) AS first_other_part",
        rows::ATTEMPT_COLUMNS,
        first("pay_operations"),
        first("pay_reviews")
    )
}

fn has_more_parts(attempt: &Row) -> Result<bool, Error> {
    Ok(attempt.get::<Option<i64>>("first_other_part")?.is_some())
}

async fn parts(
    tx: &mut Transaction,
    columns: &str,
    table: &str,
    payments: &[&PaymentId],
) -> Result<Vec<Row>, Error> {
    let found = rows_by(tx, columns, table, "payment_id", payments, "").await?;
    let placed = found
        .into_iter()
        .map(|row| Ok((row.get::<i64>("position")?, row)));
    let mut placed = placed.collect::<Result<Vec<_>, Error>>()?;
    placed.sort_by_key(|(position, _)| *position);
    Ok(placed.into_iter().map(|(_, row)| row).collect())
}

/// The rows of `table` whose `key` is among `ids`, in no order.
async fn rows_by(
    tx: &mut Transaction,
    columns: &str,
    table: &str,
    key: &str,
    ids: &[&PaymentId],
    lock: &str,
) -> Result<Vec<Row>, Error> {
    let query = match ids {
        [] => return Ok(Vec::new()),
        [id] => {
            let sql = format!("SELECT {columns} FROM {table} WHERE {OURS} AND {key} = $3 {lock}");
            tx.scoped(sql).planned_once().bind(id.as_str())
        }
        _ => {
            let engine = tx.database().engine();
            let source = locked_rows_of(engine, table, key, "SELECT wanted FROM {batch}", lock);
            let wanted = Batch::of(ids).text("wanted", |id| Some(id.as_str()));
            let query = tx.scoped(format!("SELECT {columns} FROM {source}"));
            query.planned_once().with_batch(wanted)
        }
    };
    Ok(query.all().await?)
}

/// Stands for `table` in a `FROM`, with only the rows whose `column` is among the query `ids`.
pub(super) fn rows_of(engine: Engine, table: &str, column: &str, ids: &str) -> String {
    locked_rows_of(engine, table, column, ids, "")
}

fn locked_rows_of(engine: Engine, table: &str, column: &str, ids: &str, lock: &str) -> String {
    let rows = format!("SELECT * FROM {table} WHERE {OURS} AND {column}");
    match engine {
        // One lookup for each id. Given `IN` and old statistics, it would filter the whole table.
        Engine::Postgres => format!(
            "(SELECT found.* FROM (SELECT DISTINCT * FROM ({ids}) AS ids) AS wanted (id),
              LATERAL ({rows} = wanted.id OFFSET 0 {lock}) AS found) AS {table}"
        ),
        _ => format!("({rows} IN ({ids})) AS {table}"),
    }
}
