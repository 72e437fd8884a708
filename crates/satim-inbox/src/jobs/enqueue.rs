use jiff::Timestamp;
use serde::Serialize;

use super::{JobId, Priority};
use crate::database::Batch;
use crate::limits::{MAX_PAYLOAD_BYTES, check_id, check_name};
use crate::{Database, Error, Executor, Result, Transaction};

/// A running job keeps its lease; its completion sees the counter and makes it due again (J4).
const WAKE: &str = "
    INSERT INTO inbox_jobs AS job (app, environment, kind, key, priority, run_at, created_at)
    SELECT batch.owner, $1, $2, batch.name, 0, {now}, {now} FROM {batch} WHERE TRUE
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
    SELECT batch.owner, $1, $2, batch.name, batch.rank, {now} + batch.wait, {now} FROM {batch} WHERE TRUE
    ON CONFLICT (app, environment, kind, key) WHERE key IS NOT NULL DO UPDATE SET
        priority = CASE
            WHEN (job.state = 'pending' OR job.due_by IS NOT NULL) AND job.priority < excluded.priority
            THEN job.priority ELSE excluded.priority END,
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

/// An app, and the key of one of its jobs.
type Key<'a> = (&'a str, &'a str);

/// Making jobs. Lock your own rows first (J9). Each fails on a bad kind or key, or in an outage.
impl Transaction {
    /// Makes the one job of this kind and key run soon after the commit, urgently. It is created
    /// or revived if need be; if it is running, it runs again (J4).
    pub async fn wake(&mut self, kind: &str, key: &str) -> Result<()> {
        let scope = self.database().scope().clone();
        wake(self.into(), kind, &[(scope.app(), key)]).await
    }

    /// [`wake`](Self::wake) for keys of any apps, none given twice, in one statement.
    #[doc(hidden)]
    pub async fn wake_all(&mut self, kind: &str, keys: &[Key<'_>]) -> Result<()> {
        wake(self.into(), kind, keys).await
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
        let scope = self.database().scope().clone();
        self.schedule_all(kind, &[((scope.app(), key), at, priority)])
            .await
    }

    /// [`schedule`](Self::schedule) for keys of any apps, none given twice, in one statement.
    #[doc(hidden)]
    pub async fn schedule_all(
        &mut self,
        kind: &str,
        timers: &[(Key<'_>, Timestamp, Priority)],
    ) -> Result<()> {
        check_name("kind", kind)?;
        let began_at = self.began_at;
        schedule(self.into(), kind, timers, began_at).await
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
        wake(self.into(), kind, &[(self.scope().app(), key)]).await
    }

    pub(crate) async fn schedule_now(&self, kind: &str, key: &str) -> Result<()> {
        let now = self.now();
        schedule(
            self.into(),
            kind,
            &[((self.scope().app(), key), now, Priority::Low)],
            now,
        )
        .await
    }
}

async fn wake(mut on: Executor<'_>, kind: &str, keys: &[Key<'_>]) -> Result<()> {
    check_name("kind", kind)?;
    if keys.is_empty() {
        return Ok(());
    }
    keys.iter()
        .try_for_each(|(_, key)| check_id("job's key", key))?;
    let batch = Batch::of(keys)
        .text("owner", |(app, _)| Some(app))
        .text("name", |(_, key)| Some(key));
    let query = on.across_apps(WAKE).bind(kind).with_batch(batch);
    query.with_now().execute().await?;
    keys.iter().for_each(|(app, _)| on.signal(app, kind));
    Ok(())
}

async fn schedule(
    mut on: Executor<'_>,
    kind: &str,
    timers: &[(Key<'_>, Timestamp, Priority)],
    began_at: Timestamp,
) -> Result<()> {
    if timers.is_empty() {
        return Ok(());
    }
    let mut waits = Vec::new();
    for &(key, at, priority) in timers {
        check_id("job's key", key.1)?;
        waits.push((
            key,
            on.database().clock().until(at, began_at),
            priority as i64,
        ));
    }
    let batch = Batch::of(&waits)
        .text("owner", |((app, _), ..)| Some(app))
        .text("name", |((_, key), ..)| Some(key))
        .integer("wait", |(_, wait, _)| Some(*wait))
        .integer("rank", |(.., priority)| Some(*priority));
    let query = on.across_apps(SCHEDULE).bind(kind).with_batch(batch);
    query.with_now().execute().await?;
    for ((app, _), ..) in waits.iter().filter(|(_, wait, _)| *wait == 0) {
        on.signal(app, kind);
    }
    Ok(())
}
