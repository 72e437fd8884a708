//! Asking the payment's job to read the gateway, and waiting for it.

use std::time::Duration;

use satim::OrderId;
use tokio::time::{Instant, timeout_at};

use crate::model::{Payment, PaymentId};
use crate::rules::{Draft, schedule};
use crate::store::Reach;
use crate::{Error, Payments};

/// What [`Payments::sync`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Synced {
    /// The payment as it stands.
    pub payment: Payment,
    /// Whether the gateway answered in time about every attempt. If not, the job keeps asking.
    pub is_fresh: bool,
}

/// The hints that a caller waits to see served, by attempt.
pub(crate) struct Ticket {
    payment: PaymentId,
    hints: Vec<u64>,
}

impl Ticket {
    pub(crate) fn of(payment: &Payment) -> Self {
        let hints = payment
            .attempts
            .iter()
            .map(|attempt| attempt.watch.hints)
            .collect();
        Self {
            payment: payment.id.clone(),
            hints,
        }
    }

    pub(super) fn is_served(&self, payment: &Payment) -> bool {
        payment
            .attempts
            .iter()
            .zip(&self.hints)
            .all(|(attempt, hints)| attempt.watch.hints_served >= *hints)
    }
}

impl Payments {
    /// Has every attempt read again, and waits a few seconds for that.
    ///
    /// # Errors
    /// `not_found`. A gateway that is down is no error: see [`Synced::is_fresh`].
    pub async fn sync(&self, id: &PaymentId) -> Result<Synced, Error> {
        self.sync_within(id, self.inner.max_wait).await
    }

    pub(crate) async fn sync_within(
        &self,
        id: &PaymentId,
        patience: Duration,
    ) -> Result<Synced, Error> {
        self.redeem(self.hint_all(id).await?, patience).await
    }

    pub(super) async fn hint_all(&self, id: &PaymentId) -> Result<Ticket, Error> {
        let hint_all = |draft: &mut Draft| {
            schedule::hint_all(draft);
            Ok(())
        };
        let (payment, ()) = self.inner.store.change(id, None, hint_all).await?;
        Ok(Ticket::of(&payment))
    }

    /// Stores a hint that this order of the payment has changed, as a callback gives, and
    /// returns without waiting. The job then asks the gateway what is true.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn wake(&self, id: &PaymentId, order_id: &OrderId) -> Result<(), Error> {
        let order_id = order_id.clone();
        let hint = move |draft: &mut Draft| {
            let mut attempts = draft.payment.attempts.iter();
            let position =
                attempts.position(|attempt| attempt.order_id.as_ref() == Some(&order_id));
            schedule::hint(draft, position.ok_or_else(|| Error::not_found("order"))?);
            Ok(())
        };
        self.inner.store.change(id, None, hint).await.map(drop)
    }

    pub(super) async fn redeem(&self, ticket: Ticket, patience: Duration) -> Result<Synced, Error> {
        let payment = self
            .wait_until(&ticket.payment, patience, |it| ticket.is_served(it))
            .await?;
        let answered = payment
            .attempts
            .iter()
            .all(|attempt| attempt.failing_since.is_none());
        Ok(Synced {
            is_fresh: answered && ticket.is_served(&payment),
            payment,
        })
    }

    /// The payment as soon as `done` holds of it, or as it stands when patience runs out.
    pub(super) async fn wait_until(
        &self,
        id: &PaymentId,
        patience: Duration,
        done: impl Fn(&Payment) -> bool,
    ) -> Result<Payment, Error> {
        let deadline = Instant::now() + patience;
        let mut watch = self.inner.store.watch(id, Reach::AnyInstance);
        loop {
            let payment = self.get(id).await?;
            if done(&payment) || Instant::now() >= deadline {
                return Ok(payment);
            }
            timeout_at(deadline, watch.hear(&done)).await.ok();
        }
    }
}
