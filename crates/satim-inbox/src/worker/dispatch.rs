//! Gives each queue a task for as long as it has work, and no longer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Notify, mpsc};
use tokio::task::{self, JoinError, JoinSet};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::lane::Lane;
use super::queue::{Claimed, Queue};
use super::{Worker, lock};
use crate::Result;
use crate::database::{GroupCommit, Listener, QueueId};
use crate::jobs::{Completion, Due, DueQueues, Wanted};
use crate::throttle::throttled_warn;

/// How long a queue that we could not run is left alone, unless it is signalled.
const REST: Duration = Duration::from_secs(1);
/// A signal does not say which jobs are due, and is no proof of a backlog.
const SIGNALLED: Due = Due {
    urgent: true,
    background: false,
};

pub(super) struct Dispatcher {
    shared: Arc<Shared>,
    tasks: JoinSet<()>,
    queue_of_task: HashMap<task::Id, QueueId>,
    mailboxes: HashMap<QueueId, Arc<Mailbox>>,
}

struct Shared {
    worker: Arc<Worker>,
    stop: CancellationToken,
    completions: Arc<GroupCommit<Completion>>,
    /// One for each family of kinds, so that a claim of payments never waits for one of webhooks.
    claims: Mutex<HashMap<String, Arc<GroupCommit<Wanted>>>>,
    resting: Mutex<HashMap<QueueId, Instant>>,
}

/// What a queue's task has been told since its last claim.
#[derive(Default)]
struct Mailbox {
    due: Mutex<Option<Due>>,
    bell: Notify,
}

impl Dispatcher {
    pub(super) fn new(worker: Arc<Worker>, stop: CancellationToken) -> Self {
        Self {
            shared: Arc::new(Shared {
                worker,
                stop,
                completions: Arc::default(),
                claims: Mutex::default(),
                resting: Mutex::default(),
            }),
            tasks: JoinSet::new(),
            queue_of_task: HashMap::new(),
            mailboxes: HashMap::new(),
        }
    }

    /// Works until it is stopped, then waits for the jobs in flight.
    pub(super) async fn run(mut self, signals: &Listener, mut looks: mpsc::Receiver<DueQueues>) {
        let shared = Arc::clone(&self.shared);
        for queue in shared.worker.own_queues() {
            self.tell(queue, SIGNALLED);
        }
        loop {
            tokio::select! {
                () = shared.stop.cancelled() => break,
                signalled = signals.next() => {
                    for queue in signalled.into_iter().filter(|it| shared.worker.may_run(it)) {
                        self.tell(queue, SIGNALLED);
                    }
                }
                Some(mut found) = looks.recv() => {
                    shared.leave_out_resting(&mut found);
                    found.into_iter().for_each(|(queue, due)| self.tell(queue, due));
                }
                Some(ended) = self.tasks.join_next_with_id() => self.retire(ended),
            }
        }
        while self.tasks.join_next().await.is_some() {}
    }

    fn tell(&mut self, queue: QueueId, due: Due) {
        if let Some(mailbox) = self.mailboxes.get(&queue) {
            return mailbox.put(due);
        }
        let mailbox = Arc::<Mailbox>::default();
        mailbox.put(due);
        let held = self.shared.worker.queues.get(&queue);
        let work = Arc::clone(&self.shared).work(held, Arc::clone(&mailbox));
        (self.queue_of_task).insert(self.tasks.spawn(work).id(), queue.clone());
        self.mailboxes.insert(queue, mailbox);
    }

    /// A task may have been told of more work just as it ended.
    fn retire(&mut self, ended: Result<(task::Id, ()), JoinError>) {
        let task = ended.map_or_else(|error| error.id(), |(task, ())| task);
        if let Some(queue) = self.queue_of_task.remove(&task)
            && let Some(due) = self.mailboxes.remove(&queue).and_then(|it| it.take())
        {
            self.tell(queue, due);
        }
    }
}

impl Shared {
    fn leave_out_resting(&self, found: &mut DueQueues) {
        let mut resting = lock(&self.resting);
        resting.retain(|_, since| since.elapsed() < REST);
        found.retain(|queue, _| !resting.contains_key(queue));
    }

    /// Claims and runs the jobs of one queue, until it holds none and has heard of no more.
    async fn work(self: Arc<Self>, queue: Arc<Queue>, mailbox: Arc<Mailbox>) {
        let mut running = JoinSet::new();
        let mut short_of_slots = false;
        while !self.stop.is_cancelled() {
            if let Some(due) = mailbox.take() {
                let claimed = self.claim(&queue, due).await;
                short_of_slots = claimed.short_of_slots;
                for claim in claimed.claims {
                    let completions = Arc::clone(&self.completions);
                    running.spawn(claim.run_sharing(completions, self.stop.clone()));
                }
            }
            if running.is_empty() {
                return;
            }
            let mut has_freed_a_slot = tokio::select! {
                () = self.stop.cancelled() => false,
                () = mailbox.bell.notified() => false,
                _ = running.join_next() => true,
            };
            while running.try_join_next().is_some() {
                has_freed_a_slot = true;
            }
            if has_freed_a_slot && short_of_slots {
                mailbox.put(SIGNALLED);
            }
        }
        while running.join_next().await.is_some() {}
    }

    async fn claim(&self, queue: &Arc<Queue>, due: Due) -> Claimed {
        let lane = (self.stop).run_until_cancelled(self.worker.lane_of(&queue.id));
        let Some(lane) = lane.await.flatten() else {
            lock(&self.resting).insert(queue.id.clone(), Instant::now());
            return Claimed::default();
        };
        let claimed = self.claim_for(queue, &lane, due).await;
        claimed.unwrap_or_else(|error| {
            let QueueId { app, kind } = &queue.id;
            throttled_warn!(self.worker.outages, app, kind, %error, "cannot claim jobs");
            Claimed::default()
        })
    }

    async fn claim_for(&self, queue: &Arc<Queue>, lane: &Arc<Lane>, due: Due) -> Result<Claimed> {
        let worker = &self.worker;
        worker.clock.catch_up(&lane.database, &queue.id).await?;
        if worker.worker_of.is_none() {
            return queue.claim(worker, lane, due, Wanted::claim).await;
        }
        let family = lane.kind.family().to_owned();
        let group = Arc::clone(lock(&self.claims).entry(family).or_default());
        let together = |wanted| async { group.write(&worker.database, wanted).await? };
        queue.claim(worker, lane, due, together).await
    }
}

impl Mailbox {
    fn put(&self, due: Due) {
        let mut known = lock(&self.due);
        let known = known.get_or_insert_default();
        known.urgent |= due.urgent;
        known.background |= due.background;
        self.bell.notify_one();
    }

    fn take(&self) -> Option<Due> {
        lock(&self.due).take()
    }
}
