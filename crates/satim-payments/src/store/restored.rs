//! Having the readings of each order look for refunds that the journal lacks (P11).

use std::time::Instant;

use jiff::{SignedDuration, Timestamp};
use satim_inbox::{Database, Engine, retry_on_deadlock};

use super::{OURS, Store};
use crate::Error;

/// Other apps may be taking payments in the same database, and must not wait for all of them.
const PAYMENTS_A_COMMIT: usize = 1000;
/// No settling period is longer, so a mark of this age makes no refund wait.
const SETTLED: SignedDuration = SignedDuration::from_hours(24);

impl Store {
    pub(crate) async fn mark_restored(&self) -> Result<(), Error> {
        mark(&self.database, self.database.now()).await
    }
}

/// For books that have been copied to another service. For 30 days, a refund is not sent from
/// here if it may repeat one that the gateway shows and these books do not explain.
///
/// # Errors
/// If the database fails. Call it again.
pub async fn expect_refunds_from_a_copy(database: &Database) -> Result<(), Error> {
    mark(database, database.now() - SETTLED).await
}

async fn mark(database: &Database, at: Timestamp) -> Result<(), Error> {
    let mut after = String::new();
    loop {
        let began = Instant::now();
        match retry_on_deadlock(|| mark_next(database, at, &after)).await? {
            Some(last) => after = last,
            None => return Ok(()),
        }
        let_others_write(database, began).await;
    }
}

/// Gives the last payment that it marked, if more may follow.
async fn mark_next(
    database: &Database,
    at: Timestamp,
    after: &str,
) -> Result<Option<String>, Error> {
    let mut tx = database.begin().await?;
    // P1: a change that had already loaded the payment would write the old mark back.
    let lock = format!(
        "SELECT id FROM pay_payments WHERE {OURS} AND id > $3 ORDER BY id LIMIT {PAYMENTS_A_COMMIT}"
    );
    let payments = tx.scoped(lock).bind(after).for_update().all().await?;
    let Some(last) = payments.last() else {
        return Ok(None);
    };
    let last: String = last.get("id")?;
    let update = tx.scoped(format!(
        "UPDATE pay_attempts SET restored_at = $3
         WHERE {OURS} AND payment_id > $4 AND payment_id <= $5
           AND COALESCE(order_id, '') <> '' AND COALESCE(restored_at, 0) < $3"
    ));
    update.bind(at).bind(after).bind(&last).execute().await?;
    tx.commit().await?;
    Ok((payments.len() == PAYMENTS_A_COMMIT).then_some(last))
}

/// SQLite's other processes poll for their turn, so they get one only if it stays free a while.
pub async fn let_others_write(database: &Database, began: Instant) {
    if database.engine() == Engine::Sqlite {
        tokio::time::sleep(began.elapsed()).await;
    }
}
