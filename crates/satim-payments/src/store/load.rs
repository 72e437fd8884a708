//! Reading whole payments.

use satim::OrderId;
use satim_inbox::{Engine, Row, Transaction};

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

impl Store {
    /// The payment as one moment saw it, without a lock.
    pub(crate) async fn find(&self, lookup: Lookup<'_>) -> Result<Option<Payment>, Error> {
        let (sql, value) = lookup.sql();
        let mut snapshot = self.database.snapshot().await?;
        let found = snapshot
            .scoped(sql)
            .planned_once()
            .bind(value)
            .all()
            .await?;
        Ok(self.assemble(&mut snapshot, &found).await?.pop())
    }

    /// As [`find`](Self::find), for a payment that must be there.
    pub(crate) async fn require(&self, lookup: Lookup<'_>) -> Result<Payment, Error> {
        self.find(lookup)
            .await?
            .ok_or_else(|| Error::not_found("payment"))
    }

    /// The payment, locked until the transaction ends (P1). Its parts are read after the lock
    /// is won, and only a holder of that lock writes them.
    pub(super) async fn lock(
        &self,
        tx: &mut Transaction,
        id: &PaymentId,
    ) -> Result<Payment, Error> {
        let (sql, value) = Lookup::Id(id).sql();
        let found = tx
            .scoped(sql)
            .planned_once()
            .bind(value)
            .for_update()
            .all()
            .await?;
        self.assemble(tx, &found)
            .await?
            .pop()
            .ok_or_else(|| Error::not_found("payment"))
    }

    /// Gives rows of `pay_payments` their parts, with one query a table however many they are.
    pub(super) async fn assemble(
        &self,
        tx: &mut Transaction,
        found: &[Row],
    ) -> Result<Vec<Payment>, Error> {
        let payments = found.iter().map(|row| rows::read_payment(row, &self.links));
        let mut payments = payments.collect::<Result<Vec<_>, _>>()?;
        fill(
            tx,
            "pay_attempts",
            &mut payments,
            |row, _| rows::read_attempt(row),
            |it| &mut it.attempts,
        )
        .await?;
        // Operations and reviews concern an attempt.
        if payments.iter().any(|payment| !payment.attempts.is_empty()) {
            fill(
                tx,
                "pay_operations",
                &mut payments,
                |row, _| rows::read_operation(row),
                |it| &mut it.operations,
            )
            .await?;
            fill(tx, "pay_reviews", &mut payments, rows::read_review, |it| {
                &mut it.reviews
            })
            .await?;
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

async fn fill<T>(
    tx: &mut Transaction,
    table: &str,
    payments: &mut [Payment],
    read: fn(&Row, &Payment) -> Result<T, Error>,
    parts_of: fn(&mut Payment) -> &mut Vec<T>,
) -> Result<(), Error> {
    if payments.is_empty() {
        return Ok(());
    }
    let engine = tx.database().engine();
    let source = if payments.len() == 1 {
        format!("{table} WHERE {OURS} AND payment_id = $3")
    } else {
        let ids: Vec<_> = (3..payments.len() + 3)
            .map(|number| format!("(${number})"))
            .collect();
        rows_of(
            engine,
            table,
            "payment_id",
            &format!("VALUES {}", ids.join(", ")),
        )
    };
    let mut query = tx
        .scoped(format!("SELECT * FROM {source} ORDER BY position"))
        .planned_once();
    for payment in payments.iter() {
        query = query.bind(payment.id.as_str());
    }
    for row in query.all().await? {
        let owner: String = row.get("payment_id")?;
        if let Some(payment) = payments
            .iter_mut()
            .find(|payment| payment.id.as_str() == owner)
        {
            let part = read(&row, payment)?;
            parts_of(payment).push(part);
        }
    }
    Ok(())
}

/// Stands for `table` in a `FROM`, with only the rows whose `column` is among the query `ids`.
pub(super) fn rows_of(engine: Engine, table: &str, column: &str, ids: &str) -> String {
    let rows = format!("SELECT * FROM {table} WHERE {OURS} AND {column}");
    match engine {
        // One lookup for each id. Given `IN` and old statistics, it would filter the whole table.
        Engine::Postgres => format!(
            "(SELECT found.* FROM (SELECT DISTINCT * FROM ({ids}) AS ids) AS wanted (id),
              LATERAL ({rows} = wanted.id OFFSET 0) AS found) AS {table}"
        ),
        _ => format!("({rows} IN ({ids})) AS {table}"),
    }
}
