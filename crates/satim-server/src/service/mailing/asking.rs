//! What a person asks to have sent. Asking again adds nothing.

use std::time::Instant;

use jiff::civil::Date;
use satim_billing::Bill;
use satim_inbox::{Batch, retry_on_deadlock};
use satim_payments::internal::{Columns, let_others_write};
use satim_payments::{BillId, Error};

use super::mails::{self, BillMail, Lane};
use super::progress::STANDING;
use super::upkeep::BILLS_A_COMMIT;
use super::{Mailing, OURS, recipient};

/// The e-mail that a request stands for.
pub(crate) struct Asked {
    pub mail: BillMail,
    /// False if it had been asked for already.
    pub is_new: bool,
}

impl Mailing<'_> {
    pub(crate) async fn send(&self, bill: &Bill) -> Result<Asked, Error> {
        self.ask_for(bill, None).await
    }

    /// At most one in a day of Algiers.
    pub(crate) async fn remind(&self, bill: &Bill) -> Result<Asked, Error> {
        self.ask_for(bill, Some(self.billing.today())).await
    }

    async fn ask_for(&self, bill: &Bill, reminder_on: Option<Date>) -> Result<Asked, Error> {
        self.settings()?;
        recipient(self.billing, bill).await?;
        let added = self
            .queue(Lane::Single, &[(bill.id.clone(), reminder_on)])
            .await?;
        let mut mails = self.mails_of(bill).await?.into_iter();
        let mail = mails.find(|it| it.reminder_on == reminder_on);
        Ok(Asked {
            mail: mail.ok_or_else(|| Error::not_found("bill"))?,
            is_new: added > 0,
        })
    }

    /// Queues the open bills that have an address and were never sent, and gives their number.
    /// `last` is the newest bill that the person had seen. If this stops half way, asking again
    /// queues the rest.
    pub(crate) async fn send_all(
        &self,
        import: Option<&str>,
        last: Option<&BillId>,
    ) -> Result<u64, Error> {
        self.settings()?;
        let queue = |bills: Vec<BillId>| async move {
            self.queue(
                Lane::Bulk,
                &Vec::from_iter(bills.into_iter().map(|it| (it, None))),
            )
            .await
        };
        self.for_open_bills(import, last, "unsent", queue).await
    }

    /// Gives up what [`send_all`](Self::send_all) queued and has not left, and gives its number.
    pub(crate) async fn cancel_all(&self, import: Option<&str>) -> Result<u64, Error> {
        let cancel = |bills: Vec<BillId>| async move {
            let update = self.database().scoped(format!(
                "UPDATE server_bill_mails SET state = 'skipped', ended_at = $3
                 WHERE {OURS} AND bill_id {{in batch}} AND state || '' = 'waiting' AND lane = 'bulk'"
            ));
            let batch = Batch::of(&bills).text("bill", |it| Some(it.as_str()));
            Ok(update
                .bind(self.database().now())
                .with_batch(batch)
                .execute()
                .await?)
        };
        self.for_open_bills(import, None, "waiting", cancel).await
    }

    /// Runs `work` on those that have this standing, a few at a time, and adds up what it gives.
    async fn for_open_bills<Work: Future<Output = Result<u64, Error>>>(
        &self,
        import: Option<&str>,
        last: Option<&BillId>,
        standing: &str,
        work: impl Fn(Vec<BillId>) -> Work,
    ) -> Result<u64, Error> {
        let sql = format!(
            "SELECT id, {STANDING} AS standing FROM {} AND id > $4 AND id <= $5 ORDER BY id LIMIT {BILLS_A_COMMIT}",
            self.open_bills(import).await?
        );
        let (mut after, last, mut total) = (String::new(), last.map_or("~", BillId::as_str), 0);
        loop {
            let page = self
                .database()
                .scoped(sql.clone())
                .bind(import.unwrap_or_default());
            let rows = page.bind(&after).bind(last).all().await?;
            let mut chosen = Vec::new();
            for row in &rows {
                after = row.get("id")?;
                if row.get::<String>("standing")? == standing {
                    chosen.push(row.parsed("id")?);
                }
            }
            let began = Instant::now();
            if !chosen.is_empty() {
                total += work(chosen).await?;
            }
            if rows.len() < BILLS_A_COMMIT {
                return Ok(total);
            }
            let_others_write(self.database(), began).await;
        }
    }

    async fn queue(&self, lane: Lane, wanted: &[(BillId, Option<Date>)]) -> Result<u64, Error> {
        retry_on_deadlock(|| async {
            let mut tx = self.database().begin().await?;
            let added = mails::ask(&mut tx, lane, wanted).await?;
            tx.commit().await?;
            Ok(added)
        })
        .await
    }
}
