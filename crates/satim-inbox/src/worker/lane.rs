use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::handler::AnyHandler;
use super::lock;
use super::rate::Rate;
use super::reserve::Reserve;
use crate::throttle::Throttle;
use crate::{Database, Handler, Job, Kind};

/// One kind of job in one app, as it was registered: its handler and its limits.
pub(super) struct Lane {
    pub(super) database: Database,
    pub(super) kind: Arc<Kind>,
    pub(super) handler: Box<dyn AnyHandler>,
    pub(super) failures: Throttle,
    pub(super) deaths: Throttle,
    pace: Mutex<Pace>,
}

/// What a lane remembers while it has no job.
pub(super) struct Pace {
    pub(super) rate: Option<Rate>,
    pub(super) reserve: Reserve,
}

impl Lane {
    pub(super) fn new(database: &Database, kind: Kind, handler: impl Handler) -> Self {
        Self {
            database: database.clone(),
            pace: Mutex::new(Pace {
                rate: kind.rate_cap.map(|cap| Rate::new(cap, database.now())),
                reserve: Reserve::for_slots(kind.concurrency),
            }),
            kind: Arc::new(kind),
            handler: Box::new(handler),
            failures: Throttle::default(),
            deaths: Throttle::default(),
        }
    }

    pub(super) fn note_run(&self, job: &Job, took: Duration) {
        let event_bytes = job.event().map_or(0, |event| event.body().len());
        self.pace().reserve.note_run(took, event_bytes);
    }

    pub(super) fn pace(&self) -> MutexGuard<'_, Pace> {
        lock(&self.pace)
    }
}
