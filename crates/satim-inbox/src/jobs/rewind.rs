//! Keeping jobs on time when the clock is set back (J10).

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::due::{EVERY_QUEUE, queue_of};
use crate::database::{QueueId, follow_the_clock};
use crate::{Database, Result};

/// A shorter step back is not worth a look at every job.
const SHORTEST_STEP: SignedDuration = SignedDuration::from_secs(1);
const TIMEOUT: Duration = Duration::from_secs(60);

/// Only the jobs that are still to come are read.
fn timed_in_the_future(app: &str, kind: &str) -> String {
    format!(
        "app = {app} AND environment = $2 AND kind = {kind}
         AND priority IN (0, 1, 2) AND finished_at IS NULL AND run_at > {{now}}
         AND COALESCE(timed_at, created_at) > {{now}} + {}",
        SHORTEST_STEP.as_micros()
    )
}

/// Notices that the clock has gone back, since its last look or before its first.
#[derive(Default)]
pub(crate) struct ClockWatch(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    last_look: Option<Timestamp>,
    /// Queues whose waits must begin again, once they are known to be ours.
    behind: BTreeSet<QueueId>,
}

impl ClockWatch {
    /// Puts right the `kinds` of the database's own app. With `every_app`, it also notes which
    /// other queues are [`behind`](Self::behind), in one query.
    pub(crate) async fn look(
        &self,
        database: &Database,
        kinds: &[&str],
        every_app: bool,
    ) -> Result<()> {
        follow_the_clock(database.into()).await?;
        let (now, last_look) = (database.now(), self.seen().last_look);
        if last_look.is_none_or(|last| last.duration_since(now) > SHORTEST_STEP) {
            for kind in kinds {
                restart_waits(database, kind).await?;
            }
            if every_app {
                let behind = queues_behind(database).await?;
                self.seen().behind = behind;
            }
        }
        self.seen().last_look = Some(now);
        Ok(())
    }

    pub(crate) fn behind(&self) -> BTreeSet<QueueId> {
        self.seen().behind.clone()
    }

    /// Puts a queue of ours right, if it is behind. `database` is that of its app.
    pub(crate) async fn catch_up(&self, database: &Database, queue: &QueueId) -> Result<()> {
        if self.seen().behind.contains(queue) {
            restart_waits(database, &queue.kind).await?;
            self.forget(queue);
        }
        Ok(())
    }

    pub(crate) fn forget(&self, queue: &QueueId) {
        self.seen().behind.remove(queue);
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn queues_behind(database: &Database) -> Result<BTreeSet<QueueId>> {
    let query = database.scoped(format!(
        "{} SELECT owner, name FROM queues
         WHERE (SELECT id FROM inbox_jobs WHERE {} LIMIT 1) IS NOT NULL",
        *EVERY_QUEUE,
        timed_in_the_future("owner", "name")
    ));
    let rows = query.with_now().timeout(TIMEOUT).all().await?;
    rows.iter().map(queue_of).collect()
}

/// A wait or a lease that began "in the future" begins again now, with the same length.
async fn restart_waits(database: &Database, kind: &str) -> Result<()> {
    let query = |sql: String| database.scoped(sql).bind(kind).with_now().timeout(TIMEOUT);
    let in_the_future = timed_in_the_future("$1", "$3");
    // Every worker does this as it starts, so it reads first and blocks no writer.
    let any = format!("SELECT id FROM inbox_jobs WHERE {in_the_future} LIMIT 1");
    if query(any).optional().await?.is_none() {
        return Ok(());
    }
    let jobs = query(format!(
        "UPDATE inbox_jobs SET timed_at = {{now}},
             run_at = run_at - COALESCE(timed_at, created_at) + {{now}},
             due_by = due_by - COALESCE(timed_at, created_at) + {{now}}
         WHERE {in_the_future}"
    ));
    let jobs = jobs.execute().await?;
    tracing::warn!(
        app = database.scope().app(),
        kind,
        jobs,
        "the clock was set back, so the waits of jobs were started again"
    );
    Ok(())
}
