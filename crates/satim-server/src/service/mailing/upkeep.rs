//! What a new schedule, the end of a suspension and a restore do to the e-mails about bills.

use std::time::Instant;

use jiff::civil::Date;
use satim_inbox::{Database, Result, Transaction};
use satim_payments::internal::let_others_write;

use super::schedule::{day_of, days_after};
use super::{JOB_KEY, OURS, REMINDERS_JOB, SENDER_JOB};

/// Payments must not wait for all of a merchant's bills.
pub(super) const BILLS_A_COMMIT: usize = 500;

/// Its steps count from today on, so a step that it puts in the past mails nobody.
pub(in crate::service) async fn follow_new_schedule(tx: &mut Transaction) -> Result<()> {
    if remind_from(tx, day_of(tx.now())).await? {
        tx.wake(REMINDERS_JOB, JOB_KEY).await?;
    }
    Ok(())
}

/// Both jobs end while their merchant is suspended.
pub(in crate::service) async fn resume(tx: &mut Transaction) -> Result<()> {
    let sql = format!("SELECT remind_from FROM server_mailings WHERE {OURS}");
    if tx.scoped(sql).optional().await?.is_some() {
        tx.wake(REMINDERS_JOB, JOB_KEY).await?;
        tx.wake(SENDER_JOB, JOB_KEY).await?;
    }
    Ok(())
}

/// Whatever was waiting in the backup, and any step up to today, may have been sent since.
pub(in crate::service) async fn after_restore(database: &Database) -> Result<()> {
    let mut tx = database.begin().await?;
    remind_from(&mut tx, days_after(day_of(database.now()), 1)).await?;
    for sql in [
        format!(
            "UPDATE server_bill_mails SET state = 'unknown', ended_at = $3 WHERE {OURS} AND state = 'sending'"
        ),
        format!("UPDATE server_mailings SET restored_at = $3 WHERE {OURS}"),
    ] {
        tx.scoped(sql).bind(database.now()).execute().await?;
    }
    tx.commit().await?;
    loop {
        let skip = database.scoped(format!(
            "UPDATE server_bill_mails SET state = 'skipped', ended_at = $3
             WHERE {OURS} AND (bill_id, occasion) IN (
                 SELECT bill_id, occasion FROM server_bill_mails WHERE {OURS} AND state = 'waiting'
                 LIMIT {BILLS_A_COMMIT})"
        ));
        let began = Instant::now();
        if skip.bind(database.now()).execute().await? == 0 {
            return Ok(());
        }
        let_others_write(database, began).await;
    }
}

/// Leaves the steps of earlier days behind. It only moves forward, unless a wrong clock had put it
/// beyond tomorrow. Gives false for a merchant that has never sent a bill.
pub(super) async fn remind_from(tx: &mut Transaction, day: Date) -> Result<bool> {
    let tomorrow = days_after(day_of(tx.now()), 1);
    let update = tx.scoped(format!(
        "UPDATE server_mailings
         SET remind_from = CASE WHEN remind_from BETWEEN $3 AND $4 THEN remind_from ELSE $3 END WHERE {OURS}"
    ));
    Ok(update
        .bind(day.to_string())
        .bind(tomorrow.to_string())
        .execute()
        .await?
        == 1)
}
