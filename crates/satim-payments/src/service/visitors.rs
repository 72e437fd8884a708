//! Reads that anyone with a payment's link can ask for.
//!
//! However many ask, a payment has one such hint waiting at a time, and all payments together get
//! a bounded number of repeated reads. So reloading cannot crowd out an acknowledgement.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep, timeout_at};

use super::reads::{Synced, Ticket};
use crate::model::{Payment, PaymentId};
use crate::store::Reach;
use crate::{Error, Payments};

/// So many hints about an attempt need no turn. The return from the bank is among them, even if
/// the customer first opened the link again, or clicked twice.
const FIRST_HINTS: u64 = 4;
/// With [`SHORTEST_TURN`], it allows 64 repeated reads a second, in a quarter of the jobs' slots.
const REPEATS_AT_ONCE: usize = super::JOBS_AT_ONCE / 4;
const SHORTEST_TURN: Duration = Duration::from_millis(500);
/// Hints are stored a few at a time, so a crowd waits here and not in the jobs' queue, where it
/// would stand in front of a refund.
const HINTS_AT_ONCE: usize = 6;

/// One payment's visitors stand in line for it. It holds the last read: when that was asked for,
/// and what it gave.
type Line = tokio::sync::Mutex<Option<(Instant, Synced)>>;

#[derive(Debug)]
pub(super) struct Visitors {
    lines: Mutex<HashMap<PaymentId, Weak<Line>>>,
    turns: Arc<Semaphore>,
    hints: Semaphore,
}

impl Visitors {
    pub(super) fn new() -> Self {
        Self {
            lines: Mutex::default(),
            turns: Arc::new(Semaphore::new(REPEATS_AT_ONCE)),
            hints: Semaphore::new(HINTS_AT_ONCE),
        }
    }

    fn line(&self, id: &PaymentId) -> Arc<Line> {
        let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(line) = lines.get(id).and_then(Weak::upgrade) {
            return line;
        }
        // Swept only when it would have to grow, which spreads the cost thinly.
        if lines.len() == lines.capacity() {
            lines.retain(|_, line| line.strong_count() > 0);
            let in_use = lines.len();
            lines.reserve(in_use);
        }
        let line = Arc::default();
        lines.insert(id.clone(), Arc::downgrade(&line));
        line
    }

    async fn turn(&self) -> Option<Arc<OwnedSemaphorePermit>> {
        let turn = Arc::new(Arc::clone(&self.turns).acquire_owned().await.ok()?);
        let held = Arc::clone(&turn);
        tokio::spawn(async move {
            sleep(SHORTEST_TURN).await;
            drop(held);
        });
        Some(turn)
    }
}

impl Payments {
    /// As [`sync`](Self::sync), for a page that anyone with the link can reload. Visitors of one
    /// payment share a read, and an order's first few reads go ahead of repeated ones.
    ///
    /// # Errors
    /// If the database fails. A visitor whose turn does not come gets a result that is not fresh, and
    /// no read is asked for: have the page ask again.
    pub async fn sync_for_visitor(&self, payment: &Payment) -> Result<Synced, Error> {
        let arrived = Instant::now();
        let deadline = arrived + self.inner.max_wait;
        let line = self.inner.visitors.line(&payment.id);
        let Ok(mut last) = timeout_at(deadline, line.lock()).await else {
            return Ok(stale(payment.clone()));
        };
        // A read speaks only for those who came before it was asked for.
        if let Some((_, synced)) = last.as_ref().filter(|(asked, _)| *asked > arrived) {
            return Ok(synced.clone());
        }
        let known = last.as_ref().map_or(payment, |(_, synced)| &synced.payment);
        let (asked, synced) = self.read_in_turn(known.clone(), deadline).await?;
        // One that ran out of this visitor's time may still end within the next one's.
        let asked = asked.filter(|_| Ticket::of(&synced.payment).is_served(&synced.payment));
        *last = Some((asked.unwrap_or(arrived), synced.clone()));
        Ok(synced)
    }

    /// Also gives when the read was asked for, if one was.
    async fn read_in_turn(
        &self,
        mut payment: Payment,
        deadline: Instant,
    ) -> Result<(Option<Instant>, Synced), Error> {
        let time_left = || deadline.saturating_duration_since(Instant::now());
        let waiting_hints = Ticket::of(&payment);
        if !waiting_hints.is_served(&payment) {
            let synced = self.redeem(waiting_hints, time_left()).await?;
            // A read that was under way may be too early only for a page that is still open.
            if !synced.is_fresh || !synced.payment.may_be_paid() {
                return Ok((None, synced));
            }
            payment = synced.payment;
        }

        let mut turn = None;
        if payment
            .last_attempt()
            .is_none_or(|it| it.watch.hints >= FIRST_HINTS)
        {
            let mut watch = self.inner.store.watch(&payment.id, Reach::ThisProcess);
            let has_moved = |it: &Payment| it.status != payment.status;
            tokio::select! {
                biased;
                taken = self.inner.visitors.turn() => turn = taken,
                () = watch.hear(has_moved) => return Ok((None, stale(self.get(&payment.id).await?))),
                () = sleep(time_left()) => return Ok((None, stale(payment.clone()))),
            }
        }
        // With or without its turn, the hint is stored: it may be all that tells of a payment.
        let storing = timeout_at(deadline, self.inner.visitors.hints.acquire()).await;
        let asked = Instant::now();
        let ticket = self.hint_all(&payment.id).await?;
        drop(storing);
        let synced = self.redeem(ticket, time_left()).await?;
        drop(turn);
        Ok((Some(asked), synced))
    }
}

fn stale(payment: Payment) -> Synced {
    Synced {
        payment,
        is_fresh: false,
    }
}
