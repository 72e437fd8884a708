//! Bills and their reminders, by e-mail (B5).
//!
//! Each e-mail is one row, whose key is its bill and its occasion, so nothing is asked for twice.
//! A person asks through [`Mailing`], [`reminders`] asks on the merchant's schedule, and [`series`]
//! for a repeated bill. One job for each merchant, [`sender`], then sends them one at a time, when
//! [`pace`] gives it a turn.

mod asking;
mod mails;
mod pace;
mod progress;
mod reminders;
mod schedule;
mod sender;
mod series;
#[cfg(test)]
mod tests;
mod upkeep;

use satim_billing::{Bill, Billing};
use satim_inbox::{Database, Executor, Kind, Retries, Worker};
use satim_payments::{Customer, Error};

pub(crate) use self::asking::Asked;
pub(crate) use self::mails::{BillMail, State};
pub(crate) use self::progress::Progress;
use self::reminders::Reminders;
use self::sender::Sender;
pub(super) use self::upkeep::{after_restore, follow_new_schedule, resume};
use super::merchants::{Record, Status};
use super::{Merchant, Service};
use crate::notices::bill::{BillMessage, short_text};
use crate::settings::Mail;

const SENDER_JOB: &str = "bill_mail";
const REMINDERS_JOB: &str = "bill_reminders";
/// A merchant has one job of each kind.
const JOB_KEY: &str = "all";
const OURS: &str = "app = $1 AND environment = $2";

/// One merchant's e-mails about bills.
pub(crate) struct Mailing<'a> {
    /// The service's view of the database, which holds the pace.
    line: &'a Database,
    merchant: &'a Merchant,
    billing: &'a Billing,
}

impl<'a> Mailing<'a> {
    pub(crate) fn new(service: &'a Service, merchant: &'a Merchant, billing: &'a Billing) -> Self {
        Self {
            line: &service.database,
            merchant,
            billing,
        }
    }

    /// Fails if nothing can be sent for this merchant.
    pub(crate) fn settings(&self) -> Result<&'a Mail, Error> {
        let Some(mail) = &self.merchant.settings.mail else {
            let message =
                "the service's settings have no [mail]: share the bill's message by phone instead";
            return Err(Error::conflict("mail_not_set_up", message));
        };
        match self.merchant.is_suspended {
            true => Err(Error::suspended()),
            false => Ok(mail),
        }
    }

    /// Oldest first.
    pub(crate) async fn mails_of(&self, bill: &Bill) -> Result<Vec<BillMail>, Error> {
        mails::of_bills(self.database(), &[&bill.id]).await
    }

    /// None unless the bill is open.
    pub(crate) fn message(&self, bill: &Bill, customer: Option<&Customer>) -> Option<BillMessage> {
        let (texts, shop) = (&self.merchant.texts, &self.merchant.settings.shop.name);
        let text = short_text(texts, shop, bill, self.billing.today())?;
        let phone = customer.and_then(|it| it.details.phone.as_deref());
        Some(BillMessage::new(text, phone))
    }

    fn database(&self) -> &'a Database {
        &self.merchant.database
    }
}

impl Service {
    /// Without `[mail]` the jobs still run, and end, so that none is left waiting for a worker.
    pub(super) fn register_bill_jobs(
        &self,
        merchant: &Merchant,
        worker: Worker,
    ) -> anyhow::Result<Worker> {
        let Ok(billing) = merchant.billing() else {
            return Ok(worker);
        };
        let sender = Sender {
            line: self.database.clone(),
            billing: billing.clone(),
            texts: merchant.texts.clone(),
            post: merchant.settings.mail.clone().zip(self.mail_transport()?),
        };
        Ok(register(worker, sender)?)
    }
}

fn register(worker: Worker, sender: Sender) -> satim_inbox::Result<Worker> {
    let reminders = Reminders {
        has_mail: sender.post.is_some(),
    };
    let worker = sender
        .billing
        .register_series_job_with(worker, series::send_new_bills)?;
    worker
        .register(kind(SENDER_JOB)?, sender)?
        .register(kind(REMINDERS_JOB)?, reminders)
}

/// Each e-mail counts its own tries, so these jobs never become dead letters.
fn kind(name: &str) -> satim_inbox::Result<Kind> {
    let [first, longest] = [1, 60].map(std::time::Duration::from_secs);
    Ok(Kind::new(name)?
        .concurrency(1)
        .retries(Retries::forever(first, longest)))
}

/// M8. From the database, because an instance may learn of a suspension, or of its end, late.
async fn is_active(on: Executor<'_>) -> anyhow::Result<bool> {
    Ok(Record::read(on)
        .await?
        .is_none_or(|it| it.status == Status::Active))
}

/// Fails unless the customer may be asked for this bill's money now. Gives their name and address.
async fn recipient(
    billing: &Billing,
    bill: &Bill,
) -> Result<(Option<String>, lettre::Address), Error> {
    billing.ensure_may_be_asked_for(bill).await?;
    let details = billing
        .customer_of(bill)
        .await?
        .map(|it| it.details)
        .unwrap_or_default();
    match details.email.and_then(|it| it.parse().ok()) {
        Some(address) => Ok((details.name, address)),
        None => Err(Error::conflict(
            "no_email_address",
            "the bill's customer has no e-mail address",
        )),
    }
}
