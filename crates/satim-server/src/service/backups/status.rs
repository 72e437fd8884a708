//! How the scheduled backups stand, as this instance last saw.

use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;

#[derive(Default)]
pub(in crate::service) struct Status(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    /// None until the first try has ended.
    outcome: Option<Result<(), String>>,
    last_made_at: Option<Timestamp>,
}

impl Status {
    pub(super) fn found(&self, made_at: Timestamp) {
        self.seen().last_made_at = Some(made_at);
    }

    pub(super) fn succeeded(&self) {
        self.seen().outcome = Some(Ok(()));
    }

    pub(super) fn failed(&self, cause: String) {
        self.seen().outcome = Some(Err(cause));
    }

    /// None if it is too early to say.
    pub(in crate::service) fn is_failing(&self) -> Option<bool> {
        self.seen().outcome.as_ref().map(Result::is_err)
    }

    pub(in crate::service) fn failure(&self) -> Option<String> {
        self.seen().outcome.clone()?.err()
    }

    pub(in crate::service) fn register(&self, registry: &mut Registry) {
        registry.register(
            "backup_failing",
            "1 if the last try at a scheduled backup failed",
            ConstGauge::new(u64::from(self.is_failing() == Some(true))),
        );
        if let Some(made_at) = self.seen().last_made_at {
            registry.register(
                "last_backup_timestamp_seconds",
                "When the last scheduled backup was begun",
                ConstGauge::new(made_at.as_second()),
            );
        }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
