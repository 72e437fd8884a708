//! A receipt's job holds the address that was typed, so it goes when its payment is erased (B4).

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use satim_inbox::{Batch, JobId, Transaction};
use satim_payments::Error;
use satim_payments::internal::{Follower, Transition};

use super::JOB_KIND;
use super::letters::Letter;

const DELETE: &str = "
    DELETE FROM server_letters WHERE app = $1 AND environment = $2 AND payment_id {in batch}
    RETURNING job_id";

#[derive(Debug)]
pub(crate) struct LetterEraser;

impl Follower for LetterEraser {
    fn follow<'a>(
        &'a self,
        _: &'a mut Transaction,
        _: &'a [Transition<'a>],
    ) -> BoxFuture<'a, Result<(), Error>> {
        async { Ok(()) }.boxed()
    }

    fn erase<'a>(
        &'a self,
        tx: &'a mut Transaction,
        payments: &'a [&'a str],
    ) -> BoxFuture<'a, Result<(), Error>> {
        erase(tx, payments).boxed()
    }
}

async fn erase(tx: &mut Transaction, payments: &[&str]) -> Result<(), Error> {
    let batch = Batch::of(payments).text("wanted", |it| Some(it));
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
