use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::job::Held;
use super::lease::{Lease, Moment};
use super::{Job, JobId, Kind, Priority};
use crate::clock::microseconds;
use crate::database::Batch;
use crate::{Database, Event, Result, Row};

/// The largest event that may be claimed before its job has a slot.
pub(crate) const SMALL_EVENT_BYTES: usize = 16 * 1024;

/// How many jobs a claim may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub(crate) total: usize,
    /// How many of them have a free slot. The others wait in memory, so they must be small.
    pub(crate) startable: usize,
    /// How many of them may be other than urgent.
    pub(crate) background: usize,
    /// How many of those go ahead of urgent jobs, which would otherwise starve them (J8).
    pub(crate) owed: usize,
}

/// One range of the index. A running job's `run_at` is the end of its lease, so the claim itself
/// takes back what a dead worker held (J3).
fn due(kind: &str, priority: &str) -> String {
    format!(
        "FROM inbox_jobs
         WHERE app = $1 AND environment = $2 AND kind = {kind} AND priority = {priority}
           AND finished_at IS NULL AND run_at <= {{now}}
         ORDER BY run_at, id"
    )
}

static CLAIM: LazyLock<String> = LazyLock::new(|| {
    let [urgent, normal, low] = ["0", "1", "2"].map(|priority| due("$3", priority));
    let event = Event::COLUMNS
        .map(|column| {
            format!(
                "(SELECT {column} FROM inbox_events WHERE seq = inbox_jobs.event) AS event_{column}"
            )
        })
        .join(", ");
    format!(
        "WITH urgent AS (SELECT id, priority, run_at, event {urgent} LIMIT $4 {{lock}}),
              normal AS (SELECT id, priority, run_at, event {normal} LIMIT $5 {{lock}}),
              low AS (SELECT id, priority, run_at, event {low} LIMIT $5 {{lock}}),
              background AS (
                  SELECT * FROM normal UNION ALL SELECT * FROM low ORDER BY priority, run_at, id LIMIT $5),
              owed AS (SELECT id FROM background ORDER BY priority, run_at, id LIMIT $7),
              chosen AS MATERIALIZED (
                  SELECT * FROM (SELECT * FROM urgent UNION ALL SELECT * FROM background) AS due
                  ORDER BY id NOT IN (SELECT id FROM owed), priority, run_at, id LIMIT $4)
         UPDATE inbox_jobs SET
             last_error = CASE WHEN state = 'running' THEN 'its worker stopped, or lost the lease' ELSE last_error END,
             state = 'running', run_at = {{now}} + $6, timed_at = {{now}},
             due_by = NULL, claims = claims + 1, tries = tries + 1
         WHERE id {{among chosen}}
         RETURNING id, key, payload, priority, claims, tries, wakes, {event}"
    )
});

/// The chosen jobs that can start, and those behind them as far as the first large event.
static CHOSEN_AHEAD: LazyLock<String> = LazyLock::new(|| {
    format!(
        "SELECT id FROM (
             SELECT id, COUNT(*) OVER so_far AS place, MAX(bytes) OVER so_far AS largest
             FROM (SELECT id, priority, run_at,
                          (SELECT octet_length(body) FROM inbox_events WHERE seq = event) AS bytes
                   FROM chosen) AS sized
             WINDOW so_far AS (ORDER BY priority, run_at, id ROWS UNBOUNDED PRECEDING)) AS line
         WHERE place <= $8 OR largest <= {SMALL_EVENT_BYTES}"
    )
});

/// Leases the due jobs of one kind that fit, highest priority and longest due first.
pub(crate) async fn claim(
    database: &Database,
    kind: &Arc<Kind>,
    room: Room,
    lease: Duration,
) -> Result<Vec<Job>> {
    let claimed = Moment::now(database.clock());
    let claims_ahead = room.startable < room.total;
    let chosen = if claims_ahead {
        &*CHOSEN_AHEAD
    } else {
        "SELECT id FROM chosen"
    };
    // Given an array, PostgreSQL uses the primary key whatever it guesses of the limits.
    let among_chosen = match database.engine() {
        crate::Engine::Sqlite => format!("IN ({chosen})"),
        crate::Engine::Postgres => format!("= ANY (ARRAY({chosen}))"),
    };
    let mut query = database
        .scoped(CLAIM.replace("{among chosen}", &among_chosen))
        .planned_once()
        .bind(kind.name())
        .bind(i64::try_from(room.total).unwrap_or(i64::MAX))
        .bind(i64::try_from(room.background).unwrap_or(i64::MAX))
        .bind(microseconds(lease))
        .bind(i64::try_from(room.owed).unwrap_or(i64::MAX));
    if claims_ahead {
        query = query.bind(i64::try_from(room.startable).unwrap_or(i64::MAX));
    }
    let rows = query
        .with_now()
        .with_lock("FOR UPDATE SKIP LOCKED")
        .writing()
        .all()
        .await?;

    let claimed_at = database.now();
    let read = |row: &Row| -> Result<Job> {
        Ok(Job(Arc::new(Held {
            database: database.clone(),
            kind: Arc::clone(kind),
            id: JobId(row.get("id")?),
            claim: row.get("claims")?,
            wakes: row.get("wakes")?,
            tries: row.get("tries")?,
            priority: match row.get::<i64>("priority")? {
                0 => Priority::Urgent,
                1 => Priority::Normal,
                _ => Priority::Low,
            },
            key: row.get("key")?,
            payload: row.get("payload")?,
            event: row
                .get::<Option<String>>("event_id")?
                .map(|_| Event::read(row))
                .transpose()?,
            claimed,
            claimed_at,
            began: Default::default(),
            lease: Lease::new(claimed, lease, database.clock().clone()),
            committing: Default::default(),
            completion: Default::default(),
        })))
    };
    let mut jobs = rows.iter().map(read).collect::<Result<Vec<_>>>()?;
    jobs.sort_by_key(|job| (job.priority() as i64, job.id()));
    Ok(jobs)
}

static DUE_KINDS: LazyLock<String> = LazyLock::new(|| {
    let tests = ["0", "1", "2"].map(|priority| {
        format!(
            "(SELECT id {} LIMIT 1) IS NOT NULL",
            due("batch.name", priority)
        )
    });
    format!("SELECT name FROM {{batch}} WHERE {}", tests.join(" OR "))
});

/// One read that takes no lock, so that an idle worker costs next to nothing.
pub(crate) async fn kinds_with_due_jobs(
    database: &Database,
    kinds: &[&str],
) -> Result<Vec<String>> {
    let batch = Batch::of(kinds).text("name", |name| Some(name));
    let rows = database
        .scoped(DUE_KINDS.as_str())
        .planned_once()
        .with_batch(batch)
        .with_now()
        .all()
        .await?;
    rows.iter().map(|row| row.get("name")).collect()
}
