//! Finds the due jobs that no signal announces: timers, and the work of other processes.

use jiff::{SignedDuration, Timestamp};

use super::Worker;
use crate::Result;
use crate::database::QueueId;
use crate::jobs::{self, DueQueues};

/// A job is dated before its commit, so each look goes back this far behind the last one.
const COMMIT_DELAY: SignedDuration = SignedDuration::from_secs(1);
/// A sweep of every queue finds the rest: a slower commit, a lapsed lease, an imported job.
const SWEEP_INTERVAL: SignedDuration = SignedDuration::from_secs(5);
/// The same interval, for a clock that stands still.
const LOOKS_PER_SWEEP: u32 = 25;

#[derive(Default)]
pub(super) struct Lookout {
    last: Option<Last>,
    /// A backlog is not read again: its queue is remembered, and its first job is looked up.
    backlogs: Vec<QueueId>,
}

#[derive(Clone, Copy)]
struct Last {
    look: Timestamp,
    sweep: Timestamp,
    looks_since_sweep: u32,
}

impl Lookout {
    /// One query, however many apps there are. The first look misses nothing.
    pub(super) async fn look(&mut self, worker: &Worker) -> Result<DueQueues> {
        let database = &worker.database;
        if worker.worker_of.is_none() {
            return jobs::due_in(database, &worker.own_queues()).await;
        }
        let now = database.now();
        let recent = self.last.filter(|last| {
            last.looks_since_sweep < LOOKS_PER_SWEEP
                && now.duration_since(last.sweep).abs() < SWEEP_INTERVAL
        });
        let (due, sweep, looks_since_sweep) = match recent {
            Some(last) => {
                let since = (last.look.min(now).checked_sub(COMMIT_DELAY)).unwrap_or(now);
                let due = jobs::due_lately(database, &self.backlogs, since).await?;
                (due, last.sweep, last.looks_since_sweep + 1)
            }
            None => (jobs::due_anywhere(database).await?, now, 0),
        };
        self.last = Some(Last {
            look: now,
            sweep,
            looks_since_sweep,
        });
        self.backlogs = due.keys().cloned().collect();
        Ok(due)
    }
}
