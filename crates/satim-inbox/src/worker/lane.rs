use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::Claim;
use super::handler::AnyHandler;
use super::rate::Rate;
use super::reserve::Reserve;
use crate::database::GroupCommit;
use crate::jobs::{self, Completion, Room};
use crate::throttle::{Throttle, throttled_warn};
use crate::{Database, Handler, Job, Kind, Priority, Result};

/// One kind of job in a worker. Lanes share no slot and never wait for each other (J8).
pub(super) struct Lane {
    pub(super) kind: Arc<Kind>,
    pub(super) handler: Box<dyn AnyHandler>,
    pub(super) failures: Throttle,
    pub(super) deaths: Throttle,
    /// One for each handler that may run. A lane that claims ahead holds more jobs than this.
    pub(super) turns: Semaphore,
    slots: Mutex<Slots>,
}

struct Slots {
    held: HashMap<(i64, i64), Job>,
    rate: Option<Rate>,
    reserve: Reserve,
}

pub(super) struct Claimed {
    pub(super) claims: Vec<Claim>,
    /// Whether a lack of slots may have left due jobs behind.
    short_of_slots: bool,
}

impl Lane {
    pub(super) fn new(database: &Database, kind: Kind, handler: impl Handler) -> Self {
        let rate = kind.rate_cap.map(|cap| Rate::new(cap, database.now()));
        let reserve = Reserve::for_slots(kind.concurrency);
        Self {
            turns: Semaphore::new(kind.concurrency.min(Semaphore::MAX_PERMITS)),
            kind: Arc::new(kind),
            handler: Box::new(handler),
            failures: Throttle::default(),
            deaths: Throttle::default(),
            slots: Mutex::new(Slots {
                held: HashMap::new(),
                rate,
                reserve,
            }),
        }
    }

    /// Claims and runs jobs until `stop`, then waits for those in flight.
    pub(super) async fn run(
        self: &Arc<Self>,
        database: &Database,
        lease: Duration,
        completions: &Arc<GroupCommit<Completion>>,
        stop: &CancellationToken,
    ) {
        let mut work = database.signals().listen(self.kind.name());
        let mut running = JoinSet::new();
        while !stop.is_cancelled() {
            work.mark_unchanged();
            let mut short_of_slots = false;
            match self.claim(database, lease).await {
                Ok(claimed) => {
                    short_of_slots = claimed.short_of_slots;
                    for claim in claimed.claims {
                        running.spawn(claim.run_sharing(Arc::clone(completions), stop.clone()));
                    }
                }
                Err(error) => {
                    throttled_warn!(self.failures, kind = self.kind.name(), %error, "cannot claim jobs");
                }
            }
            loop {
                tokio::select! {
                    () = stop.cancelled() => break,
                    _ = work.changed() => break,
                    Some(_) = running.join_next() => if short_of_slots { break },
                }
            }
            while running.try_join_next().is_some() {}
        }
        while running.join_next().await.is_some() {}
    }

    pub(super) async fn claim(
        self: &Arc<Self>,
        database: &Database,
        lease: Duration,
    ) -> Result<Claimed> {
        let (free, tokens) = self.room(database);
        if free.total == 0 {
            return Ok(Claimed {
                claims: Vec::new(),
                short_of_slots: true,
            });
        }
        let room = Room {
            background: free.background.min(tokens),
            ..free
        };
        let jobs = jobs::claim(database, &self.kind, room, lease).await?;

        let background = count_background(jobs.iter());
        let short_of_slots = jobs.len() >= free.startable || background == free.background;
        let mut slots = self.slots();
        slots
            .held
            .extend(jobs.iter().map(|job| (job.fence(), job.clone())));
        if let Some(rate) = &mut slots.rate {
            rate.spend(background);
        }
        let claims = jobs
            .into_iter()
            .map(|job| Claim::new(Arc::clone(self), job))
            .collect();
        Ok(Claimed {
            claims,
            short_of_slots,
        })
    }

    /// The free slots, and how many background jobs the rate cap allows.
    fn room(&self, database: &Database) -> (Room, usize) {
        let mut slots = self.slots();
        let most = self.kind.concurrency.saturating_add(slots.reserve.earned());
        let total = most.saturating_sub(slots.held.len());
        let running = count_background(slots.held.values());
        let background = self.kind.background_slots().saturating_sub(running);
        let tokens = slots
            .rate
            .as_mut()
            .map_or(usize::MAX, |rate| rate.available(database.now()));
        (
            Room {
                total,
                startable: self.kind.concurrency.saturating_sub(slots.held.len()),
                background: background.min(total),
                owed: self.kind.assured_slots().saturating_sub(running),
            },
            tokens,
        )
    }

    pub(super) fn note_run(&self, job: &Job, took: Duration) {
        let event_bytes = job.event().map_or(0, |event| event.body().len());
        self.slots().reserve.note_run(took, event_bytes);
    }

    pub(super) fn held(&self) -> Vec<Job> {
        self.slots().held.values().cloned().collect()
    }

    pub(super) fn release(&self, job: &Job) {
        self.slots().held.remove(&job.fence());
    }

    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn count_background<'a>(jobs: impl Iterator<Item = &'a Job>) -> usize {
    jobs.filter(|job| job.priority() != Priority::Urgent)
        .count()
}
