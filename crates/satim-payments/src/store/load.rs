//! Finding an app's payments.

use satim::OrderId;
use satim_inbox::{Engine, Row, Transaction};

use super::whole::{assemble, attempt_columns, has_more_parts};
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
    pub(super) fn sql(self) -> (&'static str, &'a str) {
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
        let mut payment = self.with_url(rows::read_payment(first)?);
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

    /// As [`find`](Self::find), for a payment that must be there.
    pub(crate) async fn require(&self, lookup: Lookup<'_>) -> Result<Payment, Error> {
        self.find(lookup)
            .await?
            .ok_or_else(|| Error::not_found("payment"))
    }

    /// Makes whole payments of this app's rows of `pay_payments`.
    pub(super) async fn assemble(
        &self,
        tx: &mut Transaction,
        found: &[Row],
    ) -> Result<Vec<Payment>, Error> {
        let payments = assemble(tx, found).await?.into_iter();
        Ok(payments
            .map(|(_, payment)| self.with_url(payment))
            .collect())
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

/// Stands for `table` in a `FROM`, with only the rows whose `column` is among the query `ids`.
pub fn rows_of(engine: Engine, table: &str, column: &str, ids: &str) -> String {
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
