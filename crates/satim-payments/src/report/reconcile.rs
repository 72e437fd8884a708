use std::time::Duration;

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray, VariantNames};
use tokio::time::{MissedTickBehavior, interval};

use crate::model::{
    EntryKind, EventType, Payment, PaymentId, Period, Step, TimelineEntry, stable_names,
};
use crate::store::{Activity, Place};
use crate::{Error, Payments, Synced};

/// Few enough to leave the worker's slots to customers who are waiting.
const READS_AT_ONCE: usize = 8;
/// The events that tell of a change which a reading made in a payment's status or totals.
const CHANGES: [EventType; 5] = [
    EventType::Authorized,
    EventType::Paid,
    EventType::Refunded,
    EventType::Reversed,
    EventType::Expired,
];

/// What reconciling found about a payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum FindingKind {
    /// The books differed from the gateway, and now agree.
    Mended,
    /// The gateway did not answer about it.
    Unreadable,
    /// The gateway shows something that the books do not believe.
    Inconsistent,
    /// A review is open.
    Review,
    /// An operation is not settled.
    UnsettledOperation,
}

stable_names!(pub FindingKind, "kind");

/// One difference between the books and the gateway.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What kind it is.
    pub kind: FindingKind,
    /// The figures, for a person to read.
    pub detail: String,
}

impl Finding {
    /// Whether it is left for a person.
    pub fn needs_a_person(&self) -> bool {
        self.kind != FindingKind::Mended
    }
}

/// One payment, after its orders were read again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reconciled {
    /// The payment as it now stands.
    pub payment: Payment,
    /// Empty if the books already agreed with the gateway.
    pub findings: Vec<Finding>,
}

impl Payments {
    /// How many payments [`reconcile`](Self::reconcile) would read.
    ///
    /// # Errors
    /// If the database fails.
    pub async fn count_to_reconcile(&self, period: Period) -> Result<u64, Error> {
        self.inner.store.count_active_in(period).await
    }

    /// Reads again every payment that had an attempt or was paid in the period, a few at a time
    /// and within the cap on background reads.
    ///
    /// The reads are made by each payment's own job, so a worker must be running, here or in
    /// another process, and what they mend is announced by the usual events. Whatever a reading
    /// changes after this call counts as mended, so start a worker of your own after it.
    pub fn reconcile(
        &self,
        period: Period,
    ) -> impl Stream<Item = Result<Reconciled, Error>> + Send + use<> {
        let payments = self.clone();
        let ids =
            stream::iter(Activity::ALL).flat_map(move |activity| payments.walk(period, activity));

        let cap = Some(self.inner.reads_per_second)
            .filter(|cap| *cap > 0)
            .unwrap_or(u32::MAX);
        let mut pace = None;
        let turns = stream::poll_fn(move |context| {
            // Made at the first poll: a timer needs a runtime, and this call does not.
            let pace = pace.get_or_insert_with(|| {
                let mut pace =
                    interval((Duration::from_secs(1) / cap).max(Duration::from_micros(1)));
                pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
                pace
            });
            pace.poll_tick(context).map(Some)
        });

        let (payments, started) = (self.clone(), self.now());
        let reconcile_one = move |(id, _turn): (Result<PaymentId, Error>, _)| {
            let payments = payments.clone();
            async move { payments.reconcile_one(&id?, started).await }
        };
        ids.zip(turns)
            .map(reconcile_one)
            .buffer_unordered(READS_AT_ONCE)
    }

    fn walk(
        &self,
        period: Period,
        activity: Activity,
    ) -> impl Stream<Item = Result<PaymentId, Error>> + Send + use<> {
        let payments = self.clone();
        let batches = stream::try_unfold(None, move |after: Option<Place>| {
            let payments = payments.clone();
            async move {
                let batch = payments
                    .inner
                    .store
                    .active_in(period, activity, after.as_ref())
                    .await?;
                let last = batch.last().cloned();
                let ids: Vec<_> = batch.into_iter().map(|(_, id)| Ok(id)).collect();
                Ok::<_, Error>(last.map(|last| (stream::iter(ids), Some(last))))
            }
        });
        batches.try_flatten()
    }

    async fn reconcile_one(&self, id: &PaymentId, started: Timestamp) -> Result<Reconciled, Error> {
        let before = self.get(id).await?;
        let synced = self
            .sync_within(id, self.inner.client.timeout() * 2)
            .await?;
        // A timed read that was overdue can mend a payment before its turn comes.
        let is_change = |entry: &TimelineEntry| {
            entry.kind == EntryKind::Event
                && entry.at > started
                && CHANGES.iter().any(|kind| kind.as_str() == entry.state)
        };
        let changed = self.inner.store.history(id).await?.iter().any(is_change);
        Ok(Reconciled {
            findings: findings(&before, &synced, changed),
            payment: synced.payment,
        })
    }
}

fn findings(before: &Payment, synced: &Synced, changed: bool) -> Vec<Finding> {
    let after = &synced.payment;
    let mut findings = Vec::new();
    let mut found = |kind, detail| findings.push(Finding { kind, detail });

    let books = |it: &Payment| {
        format!(
            "{} ({} captured, {} refunded)",
            it.status, it.amount_captured, it.amount_refunded
        )
    };
    if books(before) != books(after) {
        found(
            FindingKind::Mended,
            format!("was {}, is {}", books(before), books(after)),
        );
    } else if changed {
        found(FindingKind::Mended, format!("is now {}", books(after)));
    }
    if !synced.is_fresh {
        found(FindingKind::Unreadable, "the gateway did not answer".into());
    }
    for attempt in after
        .attempts
        .iter()
        .filter(|attempt| attempt.watch.doubted_since.is_some())
    {
        let shown = attempt
            .watch
            .last_seen
            .as_ref()
            .map_or("no such order".into(), ToString::to_string);
        // Once a person has been asked about it, the review speaks for it.
        if !after.reviews.iter().any(|it| {
            it.attempt_id == attempt.id && Some(it.created_at) >= attempt.watch.doubted_since
        }) {
            found(
                FindingKind::Inconsistent,
                format!("{}: the gateway shows {shown}", attempt.id),
            );
        }
    }
    for operation in after.operations.iter().filter(|it| !it.step.is_final()) {
        let state = match operation.step {
            Step::Accepted => "accepted, and not yet in the gateway's totals",
            _ => operation.status.as_str(),
        };
        let detail = format!(
            "{}: {} of {} is {state}",
            operation.id, operation.kind, operation.amount
        );
        found(FindingKind::UnsettledOperation, detail);
    }
    for review in after.reviews.iter().filter(|review| review.is_open()) {
        let asked = review
            .expected
            .as_ref()
            .map(|terms| format!("; we asked for {terms}"));
        found(
            FindingKind::Review,
            format!(
                "{}: {}; the gateway shows {}{}",
                review.id,
                review.reason,
                review.evidence,
                asked.unwrap_or_default()
            ),
        );
    }
    findings
}
