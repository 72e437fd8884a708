use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use tokio::sync::Notify;

/// The jobs of one kind in one app.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct QueueId {
    pub(crate) app: String,
    pub(crate) kind: String,
}

impl QueueId {
    pub(crate) fn new(app: &str, kind: &str) -> Self {
        Self {
            app: app.to_owned(),
            kind: kind.to_owned(),
        }
    }
}

/// Tells this process's workers that a queue has new work.
///
/// Only a shortcut: work from other processes, or whose signal was lost, is found by polling.
#[derive(Default)]
pub(crate) struct Signals(Mutex<Vec<Weak<Listener>>>);

/// The signals that one worker has not yet taken. A repeat takes no room.
#[derive(Default)]
pub(crate) struct Listener {
    raised: Mutex<BTreeSet<QueueId>>,
    bell: Notify,
}

impl Signals {
    pub(crate) fn listen(&self) -> Arc<Listener> {
        let listener = Arc::default();
        lock(&self.0).push(Arc::downgrade(&listener));
        listener
    }

    pub(crate) fn raise(&self, app: &str, kind: &str) {
        lock(&self.0).retain(|listener| {
            let Some(listener) = listener.upgrade() else {
                return false;
            };
            lock(&listener.raised).insert(QueueId::new(app, kind));
            listener.bell.notify_one();
            true
        });
    }
}

impl Listener {
    /// Loses no signal if it is dropped while it waits.
    pub(crate) async fn next(&self) -> BTreeSet<QueueId> {
        self.bell.notified().await;
        std::mem::take(&mut lock(&self.raised))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
