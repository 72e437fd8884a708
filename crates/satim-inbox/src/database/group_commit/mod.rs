mod lines;

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::sync::oneshot;
use tokio::time::Instant;

use self::lines::Lines;
use super::retry_on_deadlock;
use crate::{Error, ErrorKind, Result, Scope};

const MAX_GROUP_BYTES: usize = 1024 * 1024;
/// A write that has waited this long behind an outage is not made to wait for a second one.
const PATIENCE_IN_AN_OUTAGE: Duration = Duration::from_secs(1);

/// A write that can share its commit with others of its type.
#[doc(hidden)]
pub trait Grouped: Sized + Send + Sync + 'static {
    /// What it is written to.
    type Target: Clone + Send + Sync;
    /// What its caller gets.
    type Receipt: Send;
    /// The most that share one commit.
    const MAX_GROUP: usize = 512;

    /// Whose it is, if the writes of several apps share the writer. Each app then has its own
    /// bounded line, and groups are filled from the lines in turn.
    fn scope(&self) -> Option<&Scope> {
        None
    }

    /// About how much memory it holds.
    fn bytes(&self) -> usize {
        size_of::<Self>()
    }

    /// Commits all or none, and gives a receipt for each, in order.
    fn commit(
        target: &Self::Target,
        group: &[Self],
    ) -> impl Future<Output = Result<Vec<Self::Receipt>>> + Send;
}

/// One writer that takes whatever is waiting, with no timer, so that one sync to disk serves all.
/// The more there is to write, the less each write costs.
///
/// The writer is a task that lives only while something waits, so a caller that is dropped never
/// interrupts the commit of another.
#[doc(hidden)]
pub struct GroupCommit<T: Grouped>(Arc<Mutex<Queue<T>>>);

struct Queue<T: Grouped> {
    waiting: Lines<(T, Caller<T>)>,
    has_writer: bool,
}

struct Caller<T: Grouped> {
    reply: oneshot::Sender<Result<T::Receipt>>,
    since: Instant,
}

impl<T: Grouped> GroupCommit<T> {
    /// Returns once the item is on disk. Any caller's target may serve for the whole group.
    pub async fn write(&self, target: &T::Target, item: T) -> Result<T::Receipt> {
        let (reply, receipt) = oneshot::channel();
        let since = Instant::now();
        let app = item.scope().map(Scope::shared_app).unwrap_or_default();
        let had_writer = {
            let mut queue = self.queue();
            queue.waiting.check_room(&app)?;
            queue.waiting.push(app, (item, Caller { reply, since }));
            std::mem::replace(&mut queue.has_writer, true)
        };
        if !had_writer {
            let writer = Writer {
                shared: Self(Arc::clone(&self.0)),
                is_done: false,
            };
            tokio::spawn(writer.run(target.clone()));
        }
        receipt
            .await
            .unwrap_or_else(|_| Err(Error::new(ErrorKind::Outage, "the writer has stopped")))
    }

    fn queue(&self) -> MutexGuard<'_, Queue<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Grouped> Default for GroupCommit<T> {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Queue {
            waiting: Lines::default(),
            has_writer: false,
        })))
    }
}

impl<T: Grouped> fmt::Debug for GroupCommit<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GroupCommit").finish_non_exhaustive()
    }
}

struct Writer<T: Grouped> {
    shared: GroupCommit<T>,
    is_done: bool,
}

impl<T: Grouped> Writer<T> {
    async fn run(mut self, target: T::Target) {
        while let Some((group, callers)) = self.gather() {
            self.write(&target, group, callers).await;
        }
    }

    fn gather(&mut self) -> Option<(Vec<T>, Vec<Caller<T>>)> {
        let mut queue = self.shared.queue();
        let (mut group, mut callers, mut bytes) = (Vec::new(), Vec::new(), 0);
        while group.len() < T::MAX_GROUP
            && bytes < MAX_GROUP_BYTES
            && let Some((item, caller)) = queue.waiting.pop()
        {
            // Whoever stopped waiting was promised nothing.
            if !caller.reply.is_closed() {
                bytes += item.bytes();
                group.push(item);
                callers.push(caller);
            }
        }
        self.is_done = group.is_empty();
        queue.has_writer = !self.is_done;
        queue.has_writer.then_some((group, callers))
    }

    async fn write(&self, target: &T::Target, group: Vec<T>, callers: Vec<Caller<T>>) {
        let commit = AssertUnwindSafe(retry_on_deadlock(|| T::commit(target, &group)));
        let panicked = |_| Err(Error::new(ErrorKind::Database, "the write panicked"));
        match commit.catch_unwind().await.unwrap_or_else(panicked) {
            Ok(receipts) => {
                for (caller, receipt) in callers.into_iter().zip(receipts) {
                    drop(caller.reply.send(Ok(receipt)));
                }
            }
            Err(error) if error.is_outage() || group.len() == 1 => {
                let overdue = error.is_outage().then(|| self.overdue());
                for caller in callers.into_iter().chain(overdue.into_iter().flatten()) {
                    drop(caller.reply.send(Err(error.clone())));
                }
            }
            // J1: an item that the database refuses must not fail its neighbours.
            Err(_) => {
                for (item, caller) in group.into_iter().zip(callers) {
                    Box::pin(self.write(target, vec![item], vec![caller])).await;
                }
            }
        }
    }

    fn overdue(&self) -> Vec<Caller<T>> {
        let waiting = &mut self.shared.queue().waiting;
        let overdue = waiting.take_oldest(|(_, it)| it.since.elapsed() >= PATIENCE_IN_AN_OUTAGE);
        overdue.into_iter().map(|(_, caller)| caller).collect()
    }
}

/// A writer goes down with its runtime. The queue may outlive that, and must then start another.
impl<T: Grouped> Drop for Writer<T> {
    fn drop(&mut self) {
        if !self.is_done {
            let mut queue = self.shared.queue();
            queue.waiting = Lines::default();
            queue.has_writer = false;
        }
    }
}
