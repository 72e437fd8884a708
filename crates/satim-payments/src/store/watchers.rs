//! Telling those who wait for a payment that it has changed.
//!
//! A commit in this process tells them at once. Those of other instances are found by one task,
//! which looks at all the awaited payments together. So waiting costs the database almost nothing.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use super::Store;
use crate::model::{Payment, PaymentId};

const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// The task rests this many times as long as it worked, so a crowd makes it slower and not busier.
const REST_PER_WORK: u32 = 20;
const PAYMENTS_AT_ONCE: usize = 200;

/// Whose commits a waiter hears of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    ThisProcess,
    AnyInstance,
}

#[derive(Debug, Default)]
pub(super) struct Watchers(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    payments: HashMap<PaymentId, Watched>,
    looker: Option<JoinHandle<()>>,
}

#[derive(Debug, Default)]
struct Watched {
    latest: watch::Sender<Option<Payment>>,
    waiters: usize,
    /// How many of them have [`Reach::AnyInstance`].
    far_reaching: usize,
}

/// One waiter's place among the watchers.
pub(crate) struct Watch<'a> {
    watchers: &'a Watchers,
    id: &'a PaymentId,
    reach: Reach,
    latest: watch::Receiver<Option<Payment>>,
}

impl Store {
    pub(crate) fn watch<'a>(self: &'a Arc<Self>, id: &'a PaymentId, reach: Reach) -> Watch<'a> {
        let mut state = self.watchers.state();
        let watched = state.payments.entry(id.clone()).or_default();
        watched.waiters += 1;
        watched.far_reaching += usize::from(reach == Reach::AnyInstance);
        let latest = watched.latest.subscribe();
        if reach == Reach::AnyInstance && state.looker.as_ref().is_none_or(JoinHandle::is_finished)
        {
            state.looker = Some(tokio::spawn(look(Arc::downgrade(self))));
        }
        Watch {
            watchers: &self.watchers,
            id,
            reach,
            latest,
        }
    }
}

impl Watch<'_> {
    /// Returns at the next news of which `done` holds. News can arrive out of order, so it is
    /// only a reason to read the payment again.
    pub(crate) async fn hear(&mut self, done: impl Fn(&Payment) -> bool) {
        while self.latest.changed().await.is_ok() {
            if self.latest.borrow_and_update().as_ref().is_some_and(&done) {
                return;
            }
        }
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let payments = &mut self.watchers.state().payments;
        if let Some(watched) = payments.get_mut(self.id) {
            watched.waiters -= 1;
            watched.far_reaching -= usize::from(self.reach == Reach::AnyInstance);
            if watched.waiters == 0 {
                payments.remove(self.id);
            }
        }
    }
}

impl Watchers {
    pub(super) fn tell(&self, payment: &Payment) {
        if let Some(watched) = self.state().payments.get(&payment.id) {
            let is_news = |latest: &mut Option<Payment>| {
                latest.replace(payment.clone()).as_ref() != Some(payment)
            };
            watched.latest.send_if_modified(is_news);
        }
    }

    /// The payments to look at. If there is none, the task that asks must end.
    fn to_look_at(&self) -> Vec<PaymentId> {
        let mut state = self.state();
        let wanted = state.payments.iter().filter(|(_, it)| it.far_reaching > 0);
        let ids: Vec<_> = wanted.map(|(id, _)| id.clone()).collect();
        if ids.is_empty() {
            state.looker = None;
        }
        ids
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn look(store: Weak<Store>) {
    let mut pause = SHORTEST_PAUSE;
    loop {
        sleep(pause).await;
        let Some(store) = store.upgrade() else {
            return;
        };
        let (began, ids) = (Instant::now(), store.watchers.to_look_at());
        if ids.is_empty() {
            return;
        }
        for ids in Vec::from_iter(&ids).chunks(PAYMENTS_AT_ONCE) {
            // A waiter reads its payment when its patience ends, and meets any fault then.
            let found = store.find_all(ids).await.unwrap_or_default();
            found
                .iter()
                .for_each(|payment| store.watchers.tell(payment));
        }
        pause = (began.elapsed() * REST_PER_WORK).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
    }
}
