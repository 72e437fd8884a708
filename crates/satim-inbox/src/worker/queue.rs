use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::{Semaphore, SemaphorePermit};

use super::lane::Lane;
use super::shares::Share;
use super::{Claim, Worker, lock};
use crate::database::QueueId;
use crate::jobs::{Due, Room, Wanted, assured_slots};
use crate::{Job, Priority, Result};

/// The jobs of one app and kind that a worker holds. It lasts as long as they do, whichever
/// handler they began with. Queues never wait for each other (J8).
pub(super) struct Queue {
    pub(super) id: QueueId,
    held: Mutex<HashMap<(i64, i64), Job>>,
    /// One for each handler that may run. A kind that claims ahead holds more jobs than this.
    turns: Semaphore,
    turns_made: Mutex<usize>,
}

#[derive(Default)]
pub(super) struct Claimed {
    pub(super) claims: Vec<Claim>,
    /// Whether a lack of slots may have left due jobs behind.
    pub(super) short_of_slots: bool,
}

/// The queues that are in use.
#[derive(Default)]
pub(super) struct Queues(Mutex<HashMap<QueueId, Weak<Queue>>>);

impl Queues {
    pub(super) fn get(&self, id: &QueueId) -> Arc<Queue> {
        let mut queues = lock(&self.0);
        queues.get(id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let queue = Arc::new(Queue {
                id: id.clone(),
                held: Mutex::default(),
                turns: Semaphore::new(0),
                turns_made: Mutex::new(0),
            });
            queues.insert(id.clone(), Arc::downgrade(&queue));
            queue
        })
    }

    pub(super) fn forget_unused(&self) {
        lock(&self.0).retain(|_, queue| queue.strong_count() > 0);
    }

    pub(super) fn held(&self) -> Vec<Job> {
        let mut jobs = Vec::new();
        for queue in lock(&self.0).values().filter_map(Weak::upgrade) {
            jobs.extend(lock(&queue.held).values().cloned());
        }
        jobs
    }
}

impl Queue {
    /// Claims what the limits allow. `lease` is how the request reaches the database.
    pub(super) async fn claim<Leasing: Future<Output = Result<Vec<Job>>>>(
        self: &Arc<Self>,
        worker: &Worker,
        lane: &Arc<Lane>,
        due: Due,
        lease: impl FnOnce(Wanted) -> Leasing,
    ) -> Result<Claimed> {
        let (kind, now) = (&lane.kind, lane.database.now());
        self.fit_turns(kind.concurrency);
        let (ahead, own_tokens) = {
            let mut pace = lane.pace();
            let tokens = pace.rate.as_mut().map(|rate| rate.available(now));
            (pace.reserve.earned(), tokens.unwrap_or(usize::MAX))
        };
        let (holds, in_background) = {
            let held = lock(&self.held);
            (held.len(), count_background(held.values()))
        };
        let most = kind.concurrency.saturating_add(ahead);
        let mut share = if self.id.app == worker.database.scope().app() {
            Share::outside_the_bound(most.saturating_sub(holds))
        } else {
            worker.shares.take(&self.id.app, holds, most)
        };
        let free = room(kind.concurrency, holds, in_background, share.slots());

        let mut tokens = free.background.min(own_tokens);
        if let Some(cap) = &kind.shared_cap {
            tokens = (worker.rates).take(cap, &self.id, tokens, due.background, now);
        }
        if free.total == 0 || (tokens == 0 && !due.urgent) {
            return Ok(Claimed {
                claims: Vec::new(),
                short_of_slots: free.background == 0,
            });
        }
        let leased = lease(Wanted {
            database: lane.database.clone(),
            kind: Arc::clone(kind),
            room: Room {
                background: tokens,
                ..free
            },
            lease: worker.lease,
        })
        .await;

        let background = count_background(leased.iter().flatten());
        if let Some(cap) = &kind.shared_cap {
            let unused = tokens.saturating_sub(background);
            worker.rates.give_back(cap, &self.id, unused);
        }
        if let Some(rate) = &mut lane.pace().rate {
            rate.spend(background);
        }
        let jobs = leased?;
        lock(&self.held).extend(jobs.iter().map(|job| (job.fence(), job.clone())));
        let claim = |job| Claim::new(Arc::clone(lane), Arc::clone(self), share.split_one(), job);
        Ok(Claimed {
            short_of_slots: jobs.len() >= free.startable || background == free.background,
            claims: jobs.into_iter().map(claim).collect(),
        })
    }

    pub(super) async fn turn(&self) -> Option<SemaphorePermit<'_>> {
        self.turns.acquire().await.ok()
    }

    pub(super) fn release(&self, job: &Job) {
        lock(&self.held).remove(&job.fence());
    }

    /// A turn that is in use cannot be taken away. A later claim takes it.
    fn fit_turns(&self, concurrency: usize) {
        let wanted = concurrency.min(Semaphore::MAX_PERMITS);
        let mut made = lock(&self.turns_made);
        if wanted > *made {
            self.turns.add_permits(wanted - *made);
            *made = wanted;
        } else {
            *made -= self.turns.forget_permits(*made - wanted);
        }
    }
}

/// Shares out `total` more jobs. Urgent jobs keep their part of the slots even when the worker
/// gives the queue fewer than its kind asks for.
fn room(concurrency: usize, holds: usize, in_background: usize, total: usize) -> Room {
    let slots = concurrency.min(holds.saturating_add(total));
    let assured = assured_slots(slots);
    Room {
        total,
        startable: slots.saturating_sub(holds),
        background: (slots - assured).saturating_sub(in_background).min(total),
        owed: assured.saturating_sub(in_background),
    }
}

fn count_background<'a>(jobs: impl Iterator<Item = &'a Job>) -> usize {
    jobs.filter(|job| job.priority() != Priority::Urgent)
        .count()
}
