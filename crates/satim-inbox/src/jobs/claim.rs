use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::job::Held;
use super::lease::{Lease, Moment};
use super::{Job, JobId, Kind, Priority};
use crate::clock::microseconds;
use crate::database::{Batch, Grouped};
use crate::{Database, Engine, Event, Executor, Result, Row};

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

/// A request to lease the due jobs of one app and kind that fit, highest priority and longest due
/// first.
pub(crate) struct Wanted {
    pub(crate) database: Database,
    pub(crate) kind: Arc<Kind>,
    pub(crate) room: Room,
    pub(crate) lease: Duration,
}

/// Selects the ids of the jobs to claim, given the SQL for each part of a request.
///
/// A running job's `run_at` is the end of its lease, so the claim itself takes back what a dead
/// worker held (J3).
fn choice([app, kind, total, background, owed]: [&str; 5], startable: Option<&str>) -> String {
    let [urgent, normal, low] = [0, 1, 2].map(|priority| {
        format!(
            "SELECT id, priority, run_at, event FROM inbox_jobs
             WHERE app = {app} AND environment = $2 AND kind = {kind} AND priority = {priority}
               AND finished_at IS NULL AND run_at <= {{now}}
             ORDER BY run_at, id"
        )
    });
    let ids = startable.map_or_else(|| "SELECT id FROM chosen".to_owned(), ahead);
    format!(
        "WITH urgent AS ({urgent} LIMIT {total} {{lock}}),
              normal AS ({normal} LIMIT {background} {{lock}}),
              low AS ({low} LIMIT {background} {{lock}}),
              background AS (
                  SELECT * FROM normal UNION ALL SELECT * FROM low
                  ORDER BY priority, run_at, id LIMIT {background}),
              owed AS (SELECT id FROM background ORDER BY priority, run_at, id LIMIT {owed}),
              chosen AS MATERIALIZED (
                  SELECT * FROM (SELECT * FROM urgent UNION ALL SELECT * FROM background) AS due
                  ORDER BY id NOT IN (SELECT id FROM owed), priority, run_at, id LIMIT {total})
         {ids}"
    )
}

/// The chosen jobs that can start, and those behind them as far as the first large event.
fn ahead(startable: &str) -> String {
    format!(
        "SELECT id FROM (
             SELECT id, COUNT(*) OVER so_far AS place, MAX(bytes) OVER so_far AS largest
             FROM (SELECT id, priority, run_at,
                          (SELECT octet_length(body) FROM inbox_events WHERE seq = event) AS bytes
                   FROM chosen) AS sized
             WINDOW so_far AS (ORDER BY priority, run_at, id ROWS UNBOUNDED PRECEDING)) AS line
         WHERE place <= {startable} OR largest <= {SMALL_EVENT_BYTES}"
    )
}

/// Leases the jobs of `choice` for `$3` microseconds.
fn statement(engine: Engine, choice: &str) -> String {
    static EVENT: LazyLock<String> = LazyLock::new(|| {
        let column = |column| {
            format!(
                "(SELECT {column} FROM inbox_events WHERE seq = inbox_jobs.event) AS event_{column}"
            )
        };
        Event::COLUMNS.map(column).join(", ")
    });
    // Given an array, PostgreSQL uses the primary key whatever it guesses of the limits.
    let among_chosen = match engine {
        Engine::Sqlite => format!("IN ({choice})"),
        Engine::Postgres => format!("= ANY (ARRAY({choice}))"),
    };
    format!(
        "UPDATE inbox_jobs SET
             last_error = CASE WHEN state = 'running' THEN 'its worker stopped, or lost the lease' ELSE last_error END,
             state = 'running', run_at = {{now}} + $3, timed_at = {{now}},
             due_by = NULL, claims = claims + 1, tries = tries + 1
         WHERE id {among_chosen}
         RETURNING id, app, kind, key, payload, priority, claims, tries, wakes, {}",
        *EVENT
    )
}

fn limit(jobs: usize) -> i64 {
    i64::try_from(jobs).unwrap_or(i64::MAX)
}

impl Wanted {
    /// Claims in a commit of its own.
    pub(crate) async fn claim(self) -> Result<Vec<Job>> {
        let claimed = Moment::now(self.database.clock());
        let rows = self.lease_on((&self.database).into()).await?;
        jobs(&self, &rows, claimed)
    }

    fn claims_ahead(&self) -> bool {
        self.room.startable < self.room.total
    }

    async fn lease_on(&self, mut on: Executor<'_>) -> Result<Vec<Row>> {
        let startable = self.claims_ahead().then_some("$8");
        let choice = choice(["$1", "$4", "$5", "$6", "$7"], startable);
        let scope = self.database.scope();
        let mut query = on
            .query(statement(self.database.engine(), &choice))
            .planned_once()
            .bind(scope.app())
            .bind(scope.environment().as_str())
            .bind(microseconds(self.lease))
            .bind(self.kind.name())
            .bind(limit(self.room.total))
            .bind(limit(self.room.background))
            .bind(limit(self.room.owed));
        if self.claims_ahead() {
            query = query.bind(limit(self.room.startable));
        }
        let query = query.with_now().with_lock("FOR UPDATE SKIP LOCKED");
        query.writing().all().await
    }
}

/// The requests of one worker, which have the same lease, and no queue twice.
impl Grouped for Wanted {
    type Target = Database;
    type Receipt = Result<Vec<Job>>;
    /// Few enough that an app's claim does not wait long for those of a crowd.
    const MAX_GROUP: usize = 64;

    async fn commit(database: &Database, group: &[Self]) -> Result<Vec<Self::Receipt>> {
        let claimed = Moment::now(database.clock());
        let rows = match (group, database.engine()) {
            ([alone], _) => vec![alone.lease_on(database.into()).await?],
            (_, Engine::Postgres) => lease_in_one_statement(database, group).await?,
            // SQLite has no lateral join, and no round trip to save.
            (_, Engine::Sqlite) => {
                let (mut tx, mut rows) = (database.begin().await?, Vec::new());
                for wanted in group {
                    rows.push(wanted.lease_on((&mut tx).into()).await?);
                }
                tx.commit().await?;
                rows
            }
        };
        let receipts = group.iter().zip(rows);
        Ok(receipts
            .map(|(wanted, rows)| jobs(wanted, &rows, claimed))
            .collect())
    }
}

async fn lease_in_one_statement(database: &Database, group: &[Wanted]) -> Result<Vec<Vec<Row>>> {
    let startable = (group.iter().any(Wanted::claims_ahead)).then_some("startable");
    let each = choice(
        ["owner", "name", "in_all", "in_background", "in_front"],
        startable,
    );
    let all = format!("SELECT picked.id FROM {{batch}}, LATERAL ({each}) AS picked");
    let batch = Batch::of(group)
        .text("owner", |it| Some(it.database.scope().app()))
        .text("name", |it| Some(it.kind.name()))
        .integer("in_all", |it| Some(limit(it.room.total)))
        .integer("in_background", |it| Some(limit(it.room.background)))
        .integer("in_front", |it| Some(limit(it.room.owed)))
        .integer("startable", |it| Some(limit(it.room.startable)));
    let query = database
        .scoped(statement(Engine::Postgres, &all))
        .bind(group.first().map(|it| microseconds(it.lease)))
        .with_batch(batch)
        .with_now()
        .with_lock("FOR UPDATE SKIP LOCKED");
    let mut rows: Vec<_> = group.iter().map(|_| Vec::new()).collect();
    for row in query.writing().all().await? {
        let (app, kind): (String, String) = (row.get("app")?, row.get("kind")?);
        let asked = |it: &Wanted| it.database.scope().app() == app && it.kind.name() == kind;
        if let Some(place) = group.iter().position(asked) {
            rows[place].push(row);
        }
    }
    Ok(rows)
}

fn jobs(wanted: &Wanted, rows: &[Row], claimed: Moment) -> Result<Vec<Job>> {
    let (database, kind, lease) = (&wanted.database, &wanted.kind, wanted.lease);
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
