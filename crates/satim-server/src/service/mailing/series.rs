//! A series of which one bill was sent by e-mail has its next bills sent too.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jiff::Timestamp;
use satim_billing::Bill;
use satim_billing::limits::SERIES_LEAD_DAYS;
use satim_inbox::Transaction;
use satim_payments::Error;

use super::mails::{self, Lane};
use super::schedule::{days_after, morning_of};

const IF_EVER_SENT: &str = "
    SELECT restored_at FROM server_mailings WHERE app = $1 AND environment = $2 AND EXISTS (
        SELECT 1 FROM billing_bills AS bill WHERE app = $1 AND environment = $2 AND series_id = $3 AND EXISTS (
            SELECT 1 FROM server_bill_mails AS mail
            WHERE mail.app = $1 AND mail.environment = $2 AND mail.bill_id = bill.id AND state <> 'skipped'))";

/// `made` are the new bills of one series, in the transaction that stores them.
pub(super) fn send_new_bills<'a>(
    tx: &'a mut Transaction,
    made: &'a [Bill],
) -> BoxFuture<'a, Result<(), Error>> {
    async move {
        let Some(series) = made.first().and_then(|it| it.series_id.as_ref()) else {
            return Ok(());
        };
        let Some(row) = tx
            .scoped(IF_EVER_SENT)
            .bind(series.as_str())
            .optional()
            .await?
        else {
            return Ok(());
        };
        let restored_at: Option<Timestamp> = row.get("restored_at")?;
        // B5: a bill that a restore lost, and that is now made again, has had its e-mail.
        let is_new = |bill: &&Bill| {
            let made_on = bill
                .due_on
                .map(|due| days_after(due, (-SERIES_LEAD_DAYS).into()));
            made_on.map(morning_of) > restored_at
        };
        let wanted = Vec::from_iter(made.iter().filter(is_new).map(|it| (it.id.clone(), None)));
        mails::ask(tx, Lane::Automatic, &wanted).await.map(drop)
    }
    .boxed()
}
