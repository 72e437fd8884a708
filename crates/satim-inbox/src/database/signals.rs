use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;

/// Tells this process's workers that a kind of job has new work.
///
/// Only a shortcut: work from other processes, or whose signal was lost, is found by polling.
#[derive(Default)]
pub(crate) struct Signals(Mutex<HashMap<String, watch::Sender<()>>>);

impl Signals {
    pub(crate) fn listen(&self, kind: &str) -> watch::Receiver<()> {
        self.kinds().entry(kind.to_owned()).or_default().subscribe()
    }

    pub(crate) fn raise(&self, kind: &str) {
        if let Some(listeners) = self.kinds().get(kind) {
            listeners.send_replace(());
        }
    }

    fn kinds(&self) -> MutexGuard<'_, HashMap<String, watch::Sender<()>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
