//! Erasures that a person asks for, with their lines in the audit log, and the job that finishes
//! them and that applies the merchant's `erase_after_days` (B4).

use std::time::{Duration, Instant};

use jiff::SignedDuration;
use satim_billing::Billing;
use satim_inbox::{
    Handler, HandlerError, Job, Kind, Outcome, Priority, Retries, Transaction, retry_on_deadlock,
};
use satim_payments::internal::let_others_write;
use satim_payments::{CustomerId, Error, ErrorKind, Payment, PaymentId};
use tokio::sync::Mutex;

use super::Service;
use super::audit::{self, NewEntry};
use super::preferences::Preferences;

/// A job of this kind has a customer's id as its key, or one of the two below.
const JOB_KIND: &str = "erasure";
const RETENTION: &str = "retention";
/// SQLite's files keep old copies of rows until they are rewritten.
const OLD_PAGES: &str = "old_pages";

/// The request does the work, and the job only finishes it. Erasures close together share a job.
const HEAD_START: SignedDuration = SignedDuration::from_secs(2);
const WHILE_THE_LOG_IS_READ: SignedDuration = SignedDuration::from_secs(5);
const PASS_INTERVAL: SignedDuration = SignedDuration::from_hours(24);
/// Few, so that a shutdown hardly waits.
const STEPS_PER_RUN: usize = 40;

impl Service {
    pub(crate) async fn erase_payment(
        &self,
        billing: &Billing,
        id: &PaymentId,
        actor: &str,
    ) -> Result<Payment, Error> {
        let payments = billing.payments();
        retry_on_deadlock(|| async {
            let mut tx = payments.database().begin().await?;
            let erased = payments.erase_in(&mut tx, id, Some(actor)).await?;
            if erased.before.erased_at.is_none() {
                (self.audit_erasure(&mut tx, actor, "payment.erased", id.as_str())).await?;
            }
            schedule(&mut tx, OLD_PAGES).await?;
            tx.commit().await?;
            Ok(erased.after)
        })
        .await
    }

    /// Once it has begun, it is finished even if this process is killed.
    pub(crate) async fn erase_customer(
        &self,
        billing: &Billing,
        id: &CustomerId,
        actor: &str,
    ) -> Result<(), Error> {
        billing.payments().customer(id).await?;
        let mut tx = billing.payments().database().begin().await?;
        (self.audit_erasure(&mut tx, actor, "customer.erased", id.as_str())).await?;
        schedule(&mut tx, id.as_str()).await?;
        tx.commit().await?;
        finish(billing, id, Some(actor)).await
    }

    async fn audit_erasure(
        &self,
        tx: &mut Transaction,
        actor: &str,
        action: &'static str,
        subject: &str,
    ) -> satim_inbox::Result<()> {
        let scope = tx.database().scope().clone();
        let entry = NewEntry {
            merchant: Some(scope.app()),
            actor,
            action,
            subject,
            detail: "",
        };
        audit::record(tx, self.name(), entry).await
    }
}

/// Another request, or the job, may have finished it first.
async fn finish(billing: &Billing, id: &CustomerId, actor: Option<&str>) -> Result<(), Error> {
    match billing.erase_customer(id, actor).await {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        erased => erased,
    }
}

async fn schedule(tx: &mut Transaction, key: &str) -> satim_inbox::Result<()> {
    let at = tx.now() + HEAD_START;
    tx.schedule(JOB_KIND, key, at, Priority::Normal).await
}

/// For the transaction that changes `erase_after_days`.
pub(super) async fn wake_retention(tx: &mut Transaction) -> satim_inbox::Result<()> {
    tx.wake(JOB_KIND, RETENTION).await
}

/// Customers come last, because the others let go of them.
#[derive(Clone, Copy, Default)]
enum Table {
    #[default]
    Bills,
    Payments,
    Customers,
}

/// How far a pass has come. It is not stored, because starting again is harmless.
#[derive(Default)]
struct Place {
    days: u32,
    table: Table,
    after: String,
}

enum Pass {
    Unfinished,
    Finished,
    /// The merchant no longer has a period.
    Unwanted,
}

pub(super) struct Eraser {
    billing: Billing,
    place: Mutex<Place>,
}

impl Eraser {
    pub(super) fn new(billing: Billing) -> Self {
        let place = Mutex::default();
        Self { billing, place }
    }

    pub(super) fn kind() -> satim_inbox::Result<Kind> {
        let retries = Retries::forever(Duration::from_secs(5), Duration::from_secs(3600));
        Ok(Kind::new(JOB_KIND)?.concurrency(2).retries(retries))
    }

    async fn apply_the_period(&self) -> Result<Pass, Error> {
        let database = self.billing.payments().database();
        let mut place = self.place.lock().await;
        for _ in 0..STEPS_PER_RUN {
            // Read at each step, so that a period which was set by mistake can be taken back.
            let Some(days) = Preferences::read(database.into()).await?.erase_after_days else {
                *place = Place::default();
                return Ok(Pass::Unwanted);
            };
            if place.days != days {
                *place = Place {
                    days,
                    ..Place::default()
                };
            }
            let began = Instant::now();
            if !self.step(&mut place).await? {
                *place = Place::default();
                return Ok(Pass::Finished);
            }
            let_others_write(database, began).await;
        }
        Ok(Pass::Unfinished)
    }

    /// False at the end of the pass.
    async fn step(&self, place: &mut Place) -> Result<bool, Error> {
        let (payments, after) = (self.billing.payments(), &place.after);
        let before = payments.now() - SignedDuration::from_hours(24 * i64::from(place.days));
        let next = match place.table {
            Table::Bills => self.billing.erase_ended_bills(before, after).await?,
            Table::Payments => payments.erase_ended_payments(before, after).await?,
            Table::Customers => payments.release_unused_customers(before, after).await?,
        };
        (place.table, place.after) = match (next, place.table) {
            (Some(after), table) => (table, after),
            (None, Table::Bills) => (Table::Payments, String::new()),
            (None, Table::Payments) => (Table::Customers, String::new()),
            (None, Table::Customers) => return Ok(false),
        };
        Ok(true)
    }
}

impl Handler for Eraser {
    async fn run(&self, job: Job) -> Result<Outcome, HandlerError> {
        let database = job.database();
        let outcome = match job.key()? {
            OLD_PAGES if database.drop_old_pages().await? => return Ok(Outcome::finish()),
            OLD_PAGES => {
                let again = database.now() + WHILE_THE_LOG_IS_READ;
                return Ok(Outcome::snooze(again, Priority::Low));
            }
            RETENTION => match self.apply_the_period().await? {
                Pass::Unfinished => return Ok(Outcome::snooze(database.now(), Priority::Low)),
                Pass::Finished => Outcome::snooze(database.now() + PASS_INTERVAL, Priority::Low),
                Pass::Unwanted => Outcome::finish(),
            },
            customer => {
                finish(&self.billing, &customer.parse()?, None).await?;
                Outcome::finish()
            }
        };
        let mut tx = database.begin().await?;
        schedule(&mut tx, OLD_PAGES).await?;
        Ok(job.complete(tx, outcome).await?)
    }
}
