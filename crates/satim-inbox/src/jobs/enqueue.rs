use jiff::Timestamp;
use serde::Serialize;

use super::{JobId, Priority};
use crate::limits::{MAX_PAYLOAD_BYTES, check_id, check_name};
use crate::{Database, Error, Executor, Result, Transaction};

/// A running job keeps its lease; its completion sees the counter and makes it due again (J4).
const WAKE: &str = "
    INSERT INTO inbox_jobs AS job (app, environment, kind, key, priority, run_at, created_at)
    VALUES ($1, $2, $3, $4, 0, {now}, {now})
    ON CONFLICT (app, environment, kind, key) WHERE key IS NOT NULL DO UPDATE SET
        wakes = job.wakes + 1,
        priority = 0,
        state = CASE WHEN job.state = 'running' THEN 'running' ELSE 'pending' END,
        run_at = CASE
            WHEN job.state = 'running' THEN job.run_at
            WHEN job.state = 'pending' AND job.run_at < {now} THEN job.run_at
            ELSE {now} END,
        timed_at = CASE WHEN job.state = 'running' THEN job.timed_at ELSE {now} END,
        tries = CASE WHEN job.finished_at IS NULL THEN job.tries ELSE 0 END,
        finished_at = NULL";

/// A running job keeps its lease; its completion honours `due_by`.
const SCHEDULE: &str = "
    INSERT INTO inbox_jobs AS job (app, environment, kind, key, priority, run_at, created_at)
    VALUES ($1, $2, $3, $4, $5, {now} + $6, {now})
    ON CONFLICT (app, environment, kind, key) WHERE key IS NOT NULL DO UPDATE SET
        priority = CASE
            WHEN (job.state = 'pending' OR job.due_by IS NOT NULL) AND job.priority < $5 THEN job.priority
            ELSE $5 END,
        state = CASE WHEN job.state = 'running' THEN 'running' ELSE 'pending' END,
        run_at = CASE
            WHEN job.state = 'running' THEN job.run_at
            WHEN job.state = 'pending' AND job.run_at < excluded.run_at THEN job.run_at
            ELSE excluded.run_at END,
        due_by = CASE
            WHEN job.state <> 'running' THEN NULL
            WHEN job.due_by < excluded.run_at THEN job.due_by
            ELSE excluded.run_at END,
        timed_at = CASE WHEN job.state = 'running' THEN job.timed_at ELSE {now} END,
        tries = CASE WHEN job.finished_at IS NULL THEN job.tries ELSE 0 END,
        finished_at = NULL";

const ENQUEUE: &str = "
    INSERT INTO inbox_jobs (app, environment, kind, payload, priority, run_at, created_at)
    VALUES ($1, $2, $3, $4, 1, {now}, {now})
    RETURNING id";

/// Making jobs. Lock your own rows first (J9). Each fails on a bad kind or key, or in an outage.
impl Transaction {
    /// Makes the one job of this kind and key run soon after the commit, urgently. It is created
    /// or revived if need be; if it is running, it runs again (J4).
    pub async fn wake(&mut self, kind: &str, key: &str) -> Result<()> {
        wake(self.into(), kind, key).await
    }

    /// Makes the one job of this kind and key run at `at`, unless it is due sooner. It is created
    /// or revived if need be; a run in progress cannot put it off.
    pub async fn schedule(
        &mut self,
        kind: &str,
        key: &str,
        at: Timestamp,
        priority: Priority,
    ) -> Result<()> {
        check_name("kind", kind)?;
        schedule(self.into(), kind, key, at, priority).await
    }

    /// Adds a one-off job with a payload of at most [`MAX_PAYLOAD_BYTES`].
    pub async fn enqueue(&mut self, kind: &str, payload: &impl Serialize) -> Result<JobId> {
        check_name("kind", kind)?;
        let payload = serde_json::to_string(payload)
            .map_err(|error| Error::invalid(error).context("the job's payload is not JSON"))?;
        if payload.len() > MAX_PAYLOAD_BYTES {
            return Err(Error::invalid(format_args!(
                "the job's payload is longer than {MAX_PAYLOAD_BYTES} bytes (MAX_PAYLOAD_BYTES)"
            )));
        }
        let row = self
            .scoped(ENQUEUE)
            .bind(kind)
            .bind(payload)
            .with_now()
            .one()
            .await?;
        self.signal_on_commit(kind);
        row.get("id").map(JobId)
    }
}

impl Database {
    /// [`Transaction::wake`], as one statement that commits by itself.
    pub async fn wake(&self, kind: &str, key: &str) -> Result<()> {
        wake(self.into(), kind, key).await
    }

    pub(crate) async fn schedule_now(&self, kind: &str, key: &str) -> Result<()> {
        schedule(self.into(), kind, key, self.now(), Priority::Low).await
    }
}

async fn wake(mut on: Executor<'_>, kind: &str, key: &str) -> Result<()> {
    check_name("kind", kind)?;
    check_id("job's key", key)?;
    on.scoped(WAKE)
        .bind(kind)
        .bind(key)
        .with_now()
        .execute()
        .await?;
    on.signal(kind);
    Ok(())
}

async fn schedule(
    mut on: Executor<'_>,
    kind: &str,
    key: &str,
    at: Timestamp,
    priority: Priority,
) -> Result<()> {
    check_id("job's key", key)?;
    let wait = on.database().clock().until(at);
    let query = on
        .scoped(SCHEDULE)
        .bind(kind)
        .bind(key)
        .bind(priority as i64)
        .bind(wait);
    query.with_now().execute().await?;
    if wait == 0 {
        on.signal(kind);
    }
    Ok(())
}
