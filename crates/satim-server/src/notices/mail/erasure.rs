//! A receipt's job holds the address that was typed, so it goes when its payment is erased (B4).

use satim_inbox::{Batch, JobId, Transaction};
use satim_payments::{Error, Payment};

use super::JOB_KIND;
use super::letters::Letter;

const DELETE: &str = "
    DELETE FROM server_letters WHERE app = $1 AND environment = $2 AND payment_id {in batch}
    RETURNING job_id";

pub(crate) async fn erase_letters(
    tx: &mut Transaction,
    payments: &[&Payment],
) -> Result<(), Error> {
    let payments = Vec::from_iter(payments.iter().map(|it| it.id.as_str()));
    let batch = Batch::of(&payments).text("wanted", |it| Some(it));
    let mut jobs = Vec::new();
    for letter in tx.scoped(DELETE).with_batch(batch).all().await? {
        // An imported letter whose job had been pruned names none.
        jobs.extend(letter.get::<String>("job_id")?.parse::<JobId>());
    }
    // After a restore, another job may have the same number.
    let is_theirs = |payload: &str| {
        serde_json::from_str(payload).is_ok_and(|it: Letter| payments.contains(&&*it.payment))
    };
    Ok(tx.erase_jobs(JOB_KIND, &jobs, is_theirs).await?)
}
