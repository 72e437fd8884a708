//! Finding the payments and the customers whose details have been kept long enough.
//!
//! A pass walks each table by its key, a step at a time, so that writes pay for no index of its own.

use jiff::Timestamp;
use satim_inbox::{Batch, Transaction, retry_on_deadlock};

use super::columns::Columns;
use super::erasure::ERASED_A_COMMIT;
use super::{OURS, Store};
use crate::Error;
use crate::model::{CustomerId, PaymentId};
use crate::rules::erasure::{self, ERASED, Extent};

const ROWS_A_STEP: usize = 500;

/// One step of a pass over a table, oldest first.
#[derive(Debug)]
pub struct Step<Id> {
    /// The rows to look at more closely.
    pub due: Vec<Id>,
    /// The id after which the next step begins. None at the end of the pass.
    pub next: Option<String>,
}

impl<Id: std::str::FromStr<Err: std::fmt::Display>> Step<Id> {
    /// Reads the rows that follow `after`. In the SQL of `is_due`, `$4` is `before`.
    pub async fn take(
        database: &satim_inbox::Database,
        (table, is_due): (&str, &str),
        before: Timestamp,
        after: &str,
    ) -> Result<Self, Error> {
        let sql = format!(
            "SELECT id, created_at < $4 AS is_old, ({is_due}) AS is_due FROM {table}
             WHERE {OURS} AND id > $3 ORDER BY id LIMIT {ROWS_A_STEP}"
        );
        let (mut due, mut next) = (Vec::new(), None);
        for row in database.scoped(sql).bind(after).bind(before).all().await? {
            if row.get("is_old")? && due.len() < ERASED_A_COMMIT {
                next = Some(row.get("id")?);
                if row.get::<Option<bool>>("is_due")? == Some(true) {
                    due.push(row.parsed("id")?);
                }
            }
        }
        Ok(Self { due, next })
    }
}

impl Store {
    /// One step. Gives where the next one begins.
    pub(crate) async fn erase_ended_payments(
        &self,
        before: Timestamp,
        after: &str,
    ) -> Result<Option<String>, Error> {
        let due = "status NOT IN ('open', 'authorized') AND (erased_at IS NULL OR customer_id IS NOT NULL)";
        let step = Step::take(&self.database, ("pay_payments", due), before, after).await?;
        if !step.due.is_empty() {
            retry_on_deadlock(|| self.erase_if_ended(&step.due, before)).await?;
        }
        Ok(step.next)
    }

    async fn erase_if_ended(&self, ids: &[PaymentId], before: Timestamp) -> Result<(), Error> {
        let mut tx = self.database.begin().await?;
        let mut payments = self.lock_all(&mut tx, ids).await?;
        let recent = changed_since(&mut tx, ids, before).await?;
        payments.retain(|it| erasure::has_ended(it) && !recent.contains(&it.id));
        self.erase(&mut tx, payments, Extent::TextsAndCustomer, None)
            .await?;
        Ok(tx.commit().await?)
    }

    /// One step. Gives where the next one begins.
    pub(crate) async fn release_unused_customers(
        &self,
        before: Timestamp,
        after: &str,
    ) -> Result<Option<String>, Error> {
        let due = "used_at < $4 AND (SELECT 1 FROM pay_payments
                       WHERE app = $1 AND environment = $2 AND customer_id = pay_customers.id LIMIT 1) IS NULL";
        let table = ("pay_customers", due);
        let step = Step::<CustomerId>::take(&self.database, table, before, after).await?;
        let release = || async {
            let mut tx = self.database.begin().await?;
            for id in &step.due {
                self.release_customer(&mut tx, id).await?;
            }
            Ok::<_, Error>(tx.commit().await?)
        };
        if !step.due.is_empty() {
            retry_on_deadlock(release).await?;
        }
        Ok(step.next)
    }
}

/// A refund, a review or anything else on its timeline starts a payment's period again.
async fn changed_since(
    tx: &mut Transaction,
    ids: &[PaymentId],
    since: Timestamp,
) -> Result<Vec<PaymentId>, Error> {
    let sql = format!(
        "SELECT DISTINCT payment_id FROM pay_history
         WHERE {OURS} AND payment_id {{in batch}} AND at >= $3 AND state <> '{ERASED}'"
    );
    let batch = Batch::of(ids).text("wanted", |it| Some(it.as_str()));
    let rows = tx.scoped(sql).bind(since).with_batch(batch).all().await?;
    rows.iter().map(|row| row.parsed("payment_id")).collect()
}
