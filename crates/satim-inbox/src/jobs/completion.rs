use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};

use super::outcome::Step;
use super::{Job, JobState, Outcome, Priority};
use crate::clock::microseconds;
use crate::database::{Batch, Grouped};
use crate::{Database, Result, Scope, Transaction};

/// How many of a job's latest claims keep their line in its log.
const MAX_LOGGED_ATTEMPTS: i64 = 50;

/// Only the latest claim can complete a job (J3). If the job was woken since that claim, it runs
/// again, whatever the outcome (J4).
const COMPLETE: &str = "
    UPDATE inbox_jobs SET
        state = CASE WHEN wakes <> seen_wakes OR due_by IS NOT NULL THEN 'pending' ELSE next_state END,
        finished_at = CASE
            WHEN wakes <> seen_wakes OR due_by IS NOT NULL OR next_state = 'pending' THEN NULL
            ELSE {now} END,
        run_at = CASE
            WHEN wakes <> seen_wakes THEN {now}
            WHEN due_by < {now} + wait OR (due_by IS NOT NULL AND next_state <> 'pending') THEN due_by
            ELSE {now} + wait END,
        priority = CASE
            WHEN wakes <> seen_wakes THEN 0
            WHEN due_by IS NOT NULL AND (priority < next_priority OR next_state <> 'pending') THEN priority
            ELSE next_priority END,
        tries = CASE
            WHEN failure IS NULL THEN 0
            WHEN next_state = 'dead' AND (wakes <> seen_wakes OR due_by IS NOT NULL) THEN 0
            ELSE tries END,
        timed_at = {now}, due_by = NULL, last_error = failure, applied = (effect = 1)
    FROM {batch}
    WHERE app = batch.owner AND environment = $2 AND id {in batch} AND id = batch.job
      AND claims = batch.claim AND state = 'running'
    RETURNING id, claims, app, kind, (finished_at IS NULL AND run_at <= {now}) AS is_due";

const LOG: &str = "
    INSERT INTO inbox_attempts (app, environment, job, claim, started_at, duration_ms, status, error, excerpt)
    SELECT owner, $2, job, claim, started_at, duration_ms, status, error, excerpt FROM {batch}";

const TRIM_LOG: &str =
    "DELETE FROM inbox_attempts WHERE app = $3 AND environment = $2 AND job = $4 AND claim <= $5";

/// An outcome, worked out into what becomes of the job.
#[derive(Clone, Debug)]
pub(crate) struct Completion {
    scope: Scope,
    job: i64,
    claim: i64,
    wakes: i64,
    one_off: bool,
    pub(crate) state: JobState,
    /// In microseconds.
    wait: i64,
    priority: Priority,
    pub(crate) failure: Option<String>,
    applied: bool,
    started_at: Timestamp,
    duration_ms: i64,
    status: Option<u16>,
    excerpt: Option<String>,
}

impl Completion {
    pub(crate) fn new(job: &Job, outcome: Outcome) -> Self {
        let (held, clock) = (&job.0, job.database().clock());
        let (state, wait, priority, failure) = match outcome.step {
            Step::Finish => (JobState::Done, 0, Priority::Normal, None),
            Step::Snooze { until, priority } => (
                JobState::Pending,
                clock.until(until, held.claimed_at),
                priority,
                None,
            ),
            Step::Retry { reason, at_least } => {
                match held.kind.retries.wait_after(held.tries, job.fence()) {
                    Some(wait) => {
                        let priority = if held.priority == Priority::Low {
                            Priority::Low
                        } else {
                            Priority::Normal
                        };
                        (
                            JobState::Pending,
                            microseconds(wait.max(at_least)),
                            priority,
                            Some(reason),
                        )
                    }
                    None => (JobState::Dead, 0, Priority::Normal, Some(reason)),
                }
            }
            Step::GiveUp { reason } => (JobState::Dead, 0, Priority::Normal, Some(reason)),
        };
        let began = *held.began.get().unwrap_or(&held.claimed.wall);
        let took = (clock.machine_now().duration_since(began)).max(SignedDuration::ZERO);
        Self {
            scope: held.database.scope().clone(),
            job: held.id.0,
            claim: held.claim,
            wakes: held.wakes,
            one_off: held.key.is_none(),
            state,
            wait,
            priority,
            failure,
            applied: false,
            started_at: clock.now().checked_sub(took).unwrap_or(began),
            duration_ms: took.as_millis().try_into().unwrap_or(i64::MAX),
            status: outcome.status,
            excerpt: outcome.excerpt,
        }
    }

    /// Marks a one-off job that finishes with an effect, which a replay must not repeat.
    pub(super) fn with_effect(self) -> Self {
        Self {
            applied: self.one_off && self.state == JobState::Done,
            ..self
        }
    }
}

impl Grouped for Completion {
    type Target = Database;
    type Receipt = bool;

    async fn commit(database: &Database, group: &[Self]) -> Result<Vec<bool>> {
        let mut tx = database.begin().await?;
        let held = record(&mut tx, group.iter().collect()).await?;
        tx.commit().await?;
        Ok(group
            .iter()
            .map(|each| held.contains(&(each.job, each.claim)))
            .collect())
    }
}

/// Gives the job and claim of each completion that passed its fence. They may be of several apps.
pub(super) async fn record(
    tx: &mut Transaction,
    mut completions: Vec<&Completion>,
) -> Result<HashSet<(i64, i64)>> {
    if completions.is_empty() {
        return Ok(HashSet::new());
    }
    completions.sort_by_key(|each| each.job);
    let batch = Batch::of(&completions)
        .integer("job", |each| Some(each.job))
        .integer("claim", |each| Some(each.claim))
        .text("owner", |each| Some(each.scope.app()))
        .integer("seen_wakes", |each| Some(each.wakes))
        .text("next_state", |each| Some(each.state.as_str()))
        .integer("wait", |each| Some(each.wait))
        .integer("next_priority", |each| Some(each.priority as i64))
        .text("failure", |each| each.failure.as_deref())
        .integer("effect", |each| Some(each.applied.into()));
    let mut held = HashSet::new();
    for row in tx
        .scoped(COMPLETE)
        .planned_once()
        .with_batch(batch)
        .with_now()
        .all()
        .await?
    {
        held.insert((row.get("id")?, row.get("claims")?));
        if row.get("is_due")? {
            tx.signal_app_on_commit(&row.get::<String>("app")?, &row.get::<String>("kind")?);
        }
    }
    // A good run that spoke to no server leaves no line: a timer would fill the log.
    completions.retain(|each| {
        held.contains(&(each.job, each.claim)) && (each.failure.is_some() || each.status.is_some())
    });
    if !completions.is_empty() {
        log(tx, &completions).await?;
    }
    Ok(held)
}

async fn log(tx: &mut Transaction, completions: &[&Completion]) -> Result<()> {
    let batch = Batch::of(completions)
        .integer("job", |each| Some(each.job))
        .integer("claim", |each| Some(each.claim))
        .text("owner", |each| Some(each.scope.app()))
        .integer("started_at", |each| Some(each.started_at.as_microsecond()))
        .integer("duration_ms", |each| Some(each.duration_ms))
        .integer("status", |each| each.status.map(i64::from))
        .text("error", |each| each.failure.as_deref())
        .text("excerpt", |each| each.excerpt.as_deref());
    tx.scoped(LOG).with_batch(batch).execute().await?;
    let quoting = completions.iter().filter(|each| each.excerpt.is_some());
    tx.drop_excerpts_of_erased(&Vec::from_iter(quoting.map(|each| each.job)))
        .await?;
    for each in completions
        .iter()
        .filter(|each| each.claim > MAX_LOGGED_ATTEMPTS)
    {
        tx.scoped(TRIM_LOG)
            .planned_once()
            .bind(each.scope.app())
            .bind(each.job)
            .bind(each.claim - MAX_LOGGED_ATTEMPTS)
            .execute()
            .await?;
    }
    Ok(())
}
