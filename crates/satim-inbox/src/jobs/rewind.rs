//! Keeping jobs on time when the clock is set back (J10).

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use crate::database::follow_the_clock;
use crate::{Database, Result};

/// A shorter step back is not worth a look at every job.
const SHORTEST_STEP: SignedDuration = SignedDuration::from_secs(1);
const TIMEOUT: Duration = Duration::from_secs(60);

/// `$4` is the shortest step. Only the jobs that are still to come are read.
const TIMED_IN_THE_FUTURE: &str = "app = $1 AND environment = $2 AND kind = $3
    AND priority IN (0, 1, 2) AND finished_at IS NULL AND run_at > {now}
    AND COALESCE(timed_at, created_at) > {now} + $4";

/// Notices that the clock has gone back, since its last look or before its first.
#[derive(Default)]
pub(crate) struct ClockWatch(Mutex<Option<Timestamp>>);

impl ClockWatch {
    pub(crate) async fn look(&self, database: &Database, kinds: &[&str]) -> Result<()> {
        follow_the_clock(database.into()).await?;
        let last_look = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = database.now();
        if last_look().is_none_or(|last| last.duration_since(now) > SHORTEST_STEP) {
            for kind in kinds {
                restart_waits(database, kind).await?;
            }
        }
        *last_look() = Some(now);
        Ok(())
    }
}

/// A wait or a lease that began "in the future" begins again now, with the same length.
async fn restart_waits(database: &Database, kind: &str) -> Result<()> {
    let query = |sql: String| {
        let step = SHORTEST_STEP.as_secs() * 1_000_000;
        database
            .scoped(sql)
            .bind(kind)
            .bind(step)
            .with_now()
            .timeout(TIMEOUT)
    };
    // Every worker does this as it starts, so it reads first and blocks no writer.
    let any = format!("SELECT id FROM inbox_jobs WHERE {TIMED_IN_THE_FUTURE} LIMIT 1");
    if query(any).optional().await?.is_none() {
        return Ok(());
    }
    let jobs = query(format!(
        "UPDATE inbox_jobs SET timed_at = {{now}},
             run_at = run_at - COALESCE(timed_at, created_at) + {{now}},
             due_by = due_by - COALESCE(timed_at, created_at) + {{now}}
         WHERE {TIMED_IN_THE_FUTURE}"
    ));
    let jobs = jobs.execute().await?;
    tracing::warn!(
        kind,
        jobs,
        "the clock was set back, so the waits of jobs were started again"
    );
    Ok(())
}
