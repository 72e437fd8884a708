//! Series. One keyed job makes each series' bills (B5), which the customer pays like any other (B6).
//!
//! A series is only its bills. The first has the date that the others count from, and its row is
//! the series' lock. The latest is the one that has `next_due_on`, and the one that is copied.

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use satim_inbox::{
    HandlerError, Job, Kind, Outcome, Priority, Retries, Transaction, Worker, retry_on_deadlock,
};
use satim_payments::internal::centimes;
use satim_payments::{ALGIERS, BillId, Error};

use super::history::{self, Deed};
use super::repeat::{making_day, references};
use super::{Bill, Repeat, rows};
use crate::handle::{Billing, OURS, digest};

const JOB_KIND: &str = "bill-series";
/// A new bill may be mailed at once, and nobody should get that at midnight.
const MAKING_HOUR: i8 = 8;
const WAIT_WHILE_SUSPENDED: SignedDuration = SignedDuration::from_hours(1);

const INSERT: &str = "
    INSERT INTO billing_bills (app, environment, id, reference, token, amount, description, customer_id,
                               language, due_on, created_at, status, amount_paid, version)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 'open', 0, 1)
    ON CONFLICT DO NOTHING RETURNING *";

/// What else happens in the transaction that gives a series these new bills.
type Sequel = for<'a> fn(&'a mut Transaction, &'a [Bill]) -> BoxFuture<'a, Result<(), Error>>;

impl Bill {
    /// The day on which the next bill of its series is made, if this is the latest and it repeats.
    pub fn next_made_on(&self) -> Option<Date> {
        self.next_due_on.map(making_day)
    }
}

impl Billing {
    /// Lets a worker make the next bills of the series. Without it, no bill repeats.
    ///
    /// # Errors
    /// If the worker already runs this kind of job.
    pub fn register_series_job(&self, worker: Worker) -> satim_inbox::Result<Worker> {
        self.register_series_job_with(worker, |_, _| async { Ok(()) }.boxed())
    }

    /// For the service, which mails the new bills.
    #[doc(hidden)]
    pub fn register_series_job_with(
        &self,
        worker: Worker,
        sequel: Sequel,
    ) -> satim_inbox::Result<Worker> {
        let retries = Retries::forever(Duration::from_secs(5), Duration::from_secs(3600));
        // Thousands may be due in the same second, and payments must go on meanwhile.
        let kind = Kind::new(JOB_KIND)?.concurrency(1).retries(retries);
        let billing = self.clone();
        worker.register(kind, move |job: Job| {
            let billing = billing.clone();
            async move { billing.run_series(&job, sequel).await }
        })
    }

    async fn run_series(&self, job: &Job, sequel: Sequel) -> Result<Outcome, HandlerError> {
        if self.payments.is_suspended() {
            let later = self.payments.now() + WAIT_WHILE_SUSPENDED;
            return Ok(Outcome::snooze(later, Priority::Low));
        }
        let series: BillId = job.key()?.parse()?;
        let run = || async {
            let mut tx = self.database().begin().await?;
            let outcome = match self.advance(&mut tx, &series, sequel).await? {
                Some(due) => Outcome::snooze(making_time(due), Priority::Low),
                None => Outcome::finish(),
            };
            Ok::<_, Error>(job.complete(tx, outcome).await?)
        };
        Ok(retry_on_deadlock(run).await?)
    }

    /// Makes the bills that are missing, and gives the next due date unless the series has ended.
    async fn advance(
        &self,
        tx: &mut Transaction,
        series: &BillId,
        sequel: Sequel,
    ) -> Result<Option<Date>, Error> {
        let Some(first) = rows::lock(tx, "id", series.as_str()).await? else {
            return Ok(None);
        };
        let latest = rows::lock_latest(tx, series).await?;
        let repeat = latest.as_ref().and_then(|it| it.repeat);
        let (Some(mut latest), Some(repeat), Some(start)) = (latest, repeat, first.period) else {
            return end(tx, series).await.map(|()| None);
        };
        let (owed, next) = repeat.owed(start, self.today());
        let mut made = Vec::new();
        for period in owed {
            if has_bill_for(tx, series, period).await? {
                continue;
            }
            let references = references(&first.reference, start, period);
            let mut bill = self
                .bill_for(tx, &first, &latest, references, period)
                .await?;
            (bill.series_id, bill.period) = (Some(series.clone()), Some(period));
            (bill.repeat, bill.next_due_on) = (Some(repeat), latest.next_due_on.take());
            rows::write(tx, &mut latest).await?;
            rows::write(tx, &mut bill).await?;
            made.push(bill.clone());
            latest = bill;
        }
        if latest.next_due_on != next {
            latest.next_due_on = next;
            rows::write(tx, &mut latest).await?;
        }
        sequel(tx, &made).await?;
        Ok(next)
    }

    /// A new bill, unless the merchant has already made the same one under its reference.
    async fn bill_for(
        &self,
        tx: &mut Transaction,
        first: &Bill,
        latest: &Bill,
        references: [String; 2],
        period: Date,
    ) -> Result<Bill, Error> {
        // After a restore the bill is made again, and the address that was sent must still work.
        // No customer is shown the first bill's id, so none can work out the next address.
        let mut token = digest(&[first.id.as_str(), &first.token, &period.to_string()]);
        token.truncate(first.token.len());
        for reference in &references {
            if let Some(bill) = self
                .store_next_bill(tx, latest, reference, &token, period)
                .await?
            {
                return Ok(bill);
            }
            if let Some(holder) = rows::lock(tx, "reference", reference).await?
                && holder.series_id.is_none()
                && self.is_same_debt(tx, &holder, latest).await?
            {
                return Ok(holder);
            }
        }
        Err(Error::reference_in_use(
            "other bills have both references of this series' next bill",
        ))
    }

    /// None if the reference is taken.
    async fn store_next_bill(
        &self,
        tx: &mut Transaction,
        latest: &Bill,
        reference: &str,
        token: &str,
        period: Date,
    ) -> Result<Option<Bill>, Error> {
        let now = tx.now();
        // Lists go by id, and several bills may be made in one instant.
        let id = BillId::new(now + SignedDuration::from_micros(count(tx, latest).await?));
        let insert = tx
            .scoped(INSERT)
            .bind(id.as_str())
            .bind(reference)
            .bind(token)
            .bind(centimes(latest.amount))
            .bind(&latest.description)
            .bind(latest.customer_id.as_ref().map(|it| it.as_str()))
            .bind(latest.language.as_str())
            .bind(period.to_string())
            .bind(now);
        let row = insert.optional().await?;
        row.map(|row| self.read_bill(&row)).transpose()
    }

    async fn is_same_debt(&self, tx: &mut Transaction, a: &Bill, b: &Bill) -> Result<bool, Error> {
        let ids = Vec::from_iter(a.customer_id.iter().chain(&b.customer_id));
        let customers = self.payments.customers_in(tx, &ids).await?;
        let who = |bill: &Bill| {
            let customer = customers.get(bill.customer_id.as_ref()?)?;
            Some(customer.details.fingerprint())
        };
        Ok(a.amount == b.amount && a.erased_at.is_none() && who(a) == who(b))
    }

    /// Any bill of the series can stop it. The bills that were made stay as they are.
    pub(super) async fn stop_series(
        &self,
        id: &BillId,
        actor: Option<&str>,
        seen: Option<i64>,
    ) -> Result<Bill, Error> {
        let never = || Error::conflict("bill_not_repeating", "the bill is not part of a series");
        let series = self.bill(id).await?.series_id.ok_or_else(never)?;
        retry_on_deadlock(|| async {
            let mut tx = self.database().begin().await?;
            rows::lock(&mut tx, "id", series.as_str()).await?;
            let bill = rows::lock(&mut tx, "id", id.as_str()).await?;
            let mut bill = bill.ok_or_else(|| Error::not_found("bill"))?;
            if rows::lock_latest(&mut tx, &series).await?.is_some() {
                bill.ensure_version(seen)?;
                (bill.repeat, bill.next_due_on) = (None, None);
                rows::write(&mut tx, &mut bill).await?;
                history::record(&mut tx, &bill, Deed::Stopped, actor, None).await?;
                end(&mut tx, &series).await?;
                tx.wake(JOB_KIND, series.as_str()).await?;
                tx.commit().await?;
            }
            Ok(self.with_url(bill))
        })
        .await
    }
}

/// Makes a locked bill the first of a series that counts from `start`. The caller stores the bill.
pub(super) async fn begin(
    tx: &mut Transaction,
    bill: &mut Bill,
    repeat: Repeat,
    start: Date,
) -> Result<(), Error> {
    (bill.series_id, bill.period) = (Some(bill.id.clone()), Some(start));
    (bill.repeat, bill.next_due_on) = (Some(repeat), repeat.dates_after(start).next());
    if let Some(due) = bill.next_due_on {
        let (key, at) = (bill.id.as_str(), making_time(due));
        tx.schedule(JOB_KIND, key, at, Priority::Low).await?;
    }
    Ok(())
}

async fn end(tx: &mut Transaction, series: &BillId) -> Result<(), Error> {
    let sql = format!(
        "UPDATE billing_bills SET repeat = NULL, next_due_on = NULL, version = version + 1
         WHERE {OURS} AND series_id = $3 AND repeat IS NOT NULL"
    );
    tx.scoped(sql).bind(series.as_str()).execute().await?;
    Ok(())
}

async fn has_bill_for(tx: &mut Transaction, series: &BillId, period: Date) -> Result<bool, Error> {
    let sql =
        format!("SELECT id FROM billing_bills WHERE {OURS} AND series_id = $3 AND period = $4");
    let query = tx
        .scoped(sql)
        .bind(series.as_str())
        .bind(period.to_string());
    Ok(query.optional().await?.is_some())
}

/// How many bills this one's series has.
async fn count(tx: &mut Transaction, bill: &Bill) -> Result<i64, Error> {
    let sql =
        format!("SELECT COUNT(*) AS bills FROM billing_bills WHERE {OURS} AND series_id = $3");
    let series = bill.series_id.as_ref().map(BillId::as_str);
    Ok(tx.scoped(sql).bind(series).one().await?.get("bills")?)
}

fn making_time(due: Date) -> Timestamp {
    let morning = making_day(due).at(MAKING_HOUR, 0, 0, 0);
    ALGIERS.to_timestamp(morning).unwrap_or(Timestamp::MAX)
}
