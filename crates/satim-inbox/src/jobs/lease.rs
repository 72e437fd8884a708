use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use crate::Clock;

/// What this process can be sure of about its hold on a job.
#[derive(Debug)]
pub(super) struct Lease {
    pub(super) length: Duration,
    clock: Clock,
    /// `None` once the job is known to be another's.
    start: watch::Sender<Option<Moment>>,
}

/// Taken *before* asking the database, so that the lease ends here no later than it does there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub(super) monotonic: Instant,
    /// The monotonic clock stands still while the machine is suspended; this one does not.
    pub(super) wall: Timestamp,
}

impl Moment {
    pub(super) fn now(clock: &Clock) -> Self {
        Self {
            monotonic: Instant::now(),
            wall: clock.machine_now(),
        }
    }
}

impl Lease {
    pub(super) fn new(start: Moment, length: Duration, clock: Clock) -> Self {
        Self {
            length,
            clock,
            start: watch::Sender::new(Some(start)),
        }
    }

    pub(super) fn is_held(&self) -> bool {
        self.start.borrow().is_some_and(|start| {
            let on_the_wall = self
                .clock
                .machine_now()
                .duration_since(start.wall)
                .unsigned_abs();
            on_the_wall < self.length
                && (self.clock.is_manual() || start.monotonic.elapsed() < self.length)
        })
    }

    pub(super) fn renewed(&self, at: Moment) {
        self.start.send_modify(|start| {
            *start = start.map(|start| {
                if at.monotonic >= start.monotonic {
                    at
                } else {
                    start
                }
            });
        });
    }

    pub(super) fn lose(&self) {
        self.start.send_replace(None);
    }

    /// Returns when the lease is lost, or lapses without renewal.
    pub(super) async fn ended(&self) {
        let mut changes = self.start.subscribe();
        loop {
            let Some(start) = *changes.borrow_and_update() else {
                return;
            };
            tokio::select! {
                biased;
                _ = changes.changed() => {}
                () = sleep_until(start.monotonic + self.length), if !self.clock.is_manual() => return,
            }
        }
    }
}
