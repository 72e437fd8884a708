//! What a person asks to have sent. Asking again adds nothing.

use std::time::Instant;

use jiff::civil::Date;
use satim_billing::Bill;
use satim_inbox::retry_on_deadlock;
use satim_payments::internal::Columns;
use satim_payments::{BillId, Error};

use super::mails::{self, BillMail, Lane};
use super::tally::{STANDING, open_bills};
use super::upkeep::{BILLS_A_COMMIT, let_others_write};
use super::{Mailing, recipient};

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
        let added = self.queue(Lane::Single, &[(bill.id.clone(), reminder_on)]).await?;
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
    pub(crate) async fn send_all(&self, import: Option<&str>, last: Option<&BillId>) -> Result<u64, Error> {
        self.settings()?;
        let (mut after, mut added) = (String::new(), 0);
        loop {
            let sql = format!(
                "SELECT id, {STANDING} AS standing FROM {} AND id > $4 AND id <= $5
                 ORDER BY id LIMIT {BILLS_A_COMMIT}",
                open_bills(import)?
            );
            let page = self.database().scoped(sql).bind(import.unwrap_or_default());
            let rows = page.bind(&after).bind(last.map_or("~", BillId::as_str)).all().await?;
            let mut unsent = Vec::new();
            for row in &rows {
                after = row.get("id")?;
                if row.get::<String>("standing")? == "unsent" {
                    unsent.push((row.parsed("id")?, None));
                }
            }
            let began = Instant::now();
            if !unsent.is_empty() {
                added += self.queue(Lane::Bulk, &unsent).await?;
            }
            if rows.len() < BILLS_A_COMMIT {
                return Ok(added);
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
