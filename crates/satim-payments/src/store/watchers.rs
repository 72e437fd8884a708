//! Telling those who wait for a payment that it has changed.
//!
//! A commit in this process tells them at once. Those of other instances are found by one task,
//! which looks at all the awaited payments together. So waiting costs the database almost nothing.
//! All the stores on a pool share the watchers, so one opening of an app hears of another's commit.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use satim_inbox::Database;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use super::commons::Commons;
use super::{Store, whole};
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
    payments: HashMap<(String, PaymentId), Watched>,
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
    key: (String, PaymentId),
    reach: Reach,
    latest: watch::Receiver<Option<Payment>>,
}

impl Store {
    pub(crate) fn watch(&self, id: &PaymentId, reach: Reach) -> Watch<'_> {
        let (watchers, key) = (&self.commons.watchers, (self.app().to_owned(), id.clone()));
        let mut state = watchers.state();
        let watched = state.payments.entry(key.clone()).or_default();
        watched.waiters += 1;
        watched.far_reaching += usize::from(reach == Reach::AnyInstance);
        let latest = watched.latest.subscribe();
        if reach == Reach::AnyInstance && state.looker.as_ref().is_none_or(JoinHandle::is_finished)
        {
            state.looker = Some(tokio::spawn(look(
                Arc::clone(&self.commons),
                self.database.clone(),
            )));
        }
        Watch {
            watchers,
            key,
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
        if let Some(watched) = payments.get_mut(&self.key) {
            watched.waiters -= 1;
            watched.far_reaching -= usize::from(self.reach == Reach::AnyInstance);
            if watched.waiters == 0 {
                payments.remove(&self.key);
            }
        }
    }
}

impl Watchers {
    pub(super) fn tell(&self, app: &str, payment: &Payment) {
        let key = (app.to_owned(), payment.id.clone());
        if let Some(watched) = self.state().payments.get(&key) {
            let is_news = |latest: &mut Option<Payment>| {
                latest.replace(payment.clone()).as_ref() != Some(payment)
            };
            watched.latest.send_if_modified(is_news);
        }
    }

    /// The payments to look at. If there is none, the task that asks must end.
    fn to_look_at(&self) -> Vec<(String, PaymentId)> {
        let mut state = self.state();
        let wanted = state.payments.iter().filter(|(_, it)| it.far_reaching > 0);
        let keys: Vec<_> = wanted.map(|(key, _)| key.clone()).collect();
        if keys.is_empty() {
            state.looker = None;
        }
        keys
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn look(commons: Arc<Commons>, database: Database) {
    let mut pause = SHORTEST_PAUSE;
    loop {
        sleep(pause).await;
        let (began, keys) = (Instant::now(), commons.watchers.to_look_at());
        if keys.is_empty() {
            return;
        }
        let keys: Vec<_> = keys.iter().map(|(app, id)| (app.as_str(), id)).collect();
        for keys in keys.chunks(PAYMENTS_AT_ONCE) {
            // A waiter reads its payment when its patience ends, and meets any fault then.
            for (app, payment) in whole::find_all(&database, keys).await.unwrap_or_default() {
                commons.watchers.tell(&app, &payment);
            }
        }
        pause = (began.elapsed() * REST_PER_WORK).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use satim::{Amount, Client, Credentials, Environment};
    use satim_inbox::{Outbox, Scope};

    use super::*;
    use crate::{NewPayment, Payments};

    #[tokio::test]
    async fn a_commit_is_heard_by_another_opening_of_its_app_and_by_no_other_app() {
        let place = testkit::TestDatabase::sqlite();
        let scope = Scope::new("shop", satim_inbox::Environment::Test).unwrap();
        let database = Database::open(place.url(), scope).await.unwrap();
        let open = async |app| {
            let login = Credentials::new("user", "password", "E000000001").unwrap();
            let client = Client::builder(Environment::Test, login).base_url("http://127.0.0.1:9");
            let builder = Payments::builder(client.build().unwrap(), "https://pay.example.dz");
            let outbox = Outbox::new(database.for_app(app).unwrap());
            builder.open(outbox).await.unwrap()
        };
        let (old, new, other) = (open("shop").await, open("shop").await, open("other").await);
        let sale = NewPayment::new("cart", Amount::from_dinars(1000).unwrap());
        let id = old.create(sale).await.unwrap().payment.id;

        let watches = [&old, &other].map(|it| it.inner.store.watch(&id, Reach::ThisProcess));
        new.cancel(&id, None).await.unwrap();
        let heard = watches.map(|mut it| it.hear(|_| true).now_or_never().is_some());
        assert_eq!(heard, [true, false]);
    }
}
