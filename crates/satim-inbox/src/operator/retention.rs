use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::sync::Mutex;

use crate::clock::microseconds;
use crate::database::Batch;
use crate::{
    Database, Error, Handler, HandlerError, Job, Kind, Outcome, Priority, Result, Retries,
};

const DAY: Duration = Duration::from_secs(24 * 3600);
/// Senders retry for about three days, and an event's row is what stops its duplicates.
const MIN_EVENT_RETENTION: Duration = DAY.saturating_mul(7);
const PASS_INTERVAL: Duration = Duration::from_secs(6 * 3600);
/// Rows looked at in one step. Small, so that other writers hardly wait.
const STEP_ROWS: i64 = 500;
/// Steps in one run of the job. Few, so that a shutdown hardly waits.
const STEPS_PER_RUN: usize = 20;

/// Deletes only jobs that are done: a dead or discarded job is the record of lost work (J7).
const DELETE_JOBS: &str = "
    DELETE FROM inbox_jobs
    WHERE id > $3 AND id <= $4 AND (app = $1 OR app {in batch}) AND environment = $2
      AND state = 'done' AND finished_at < $5
    RETURNING id";

const DELETE_ATTEMPTS: &str =
    "DELETE FROM inbox_attempts WHERE job {in batch} AND environment = $2";

/// The `|| ''` keeps the planner on the range of keys, away from indexes that start with the app.
const DELETE_EVENTS: &str = "
    DELETE FROM inbox_events
    WHERE seq > $3 AND seq <= $4 AND environment || '' = $2
      AND (app || '' = $1 OR app || '' {in batch})
      AND created_at < $5 AND subject IS NULL
      AND NOT EXISTS (SELECT 1 FROM inbox_jobs WHERE event = inbox_events.seq)";

/// How long finished work is kept: by default, 30 days for done jobs and 90 for events.
///
/// Unfinished, dead and discarded jobs, their events, and events with a subject are kept for ever (J7).
#[derive(Clone, Copy, Debug)]
pub struct Retention {
    jobs: Duration,
    events: Duration,
}

impl Default for Retention {
    fn default() -> Self {
        Self {
            jobs: DAY * 30,
            events: DAY * 90,
        }
    }
}

impl Retention {
    /// How long a done job and its attempts are kept.
    #[must_use]
    pub fn jobs(self, jobs: Duration) -> Self {
        Self { jobs, ..self }
    }

    /// How long an event is kept, and so how long its duplicates are stopped.
    /// Fails under 7 days.
    pub fn events(self, events: Duration) -> Result<Self> {
        if events < MIN_EVENT_RETENTION {
            return Err(Error::invalid(
                "events must be kept for at least 7 days (MIN_EVENT_RETENTION), longer than any sender retries",
            ));
        }
        Ok(Self { events, ..self })
    }

    /// Prunes now, as [`Worker::prune`](crate::Worker::prune) does by itself. Fails in an outage.
    pub async fn prune(self, database: &Database) -> Result<()> {
        self.prune_apps(database, &[]).await
    }

    /// Like [`prune`](Self::prune), in one pass for the database's own app and these others.
    #[doc(hidden)]
    pub async fn prune_apps(self, database: &Database, apps: &[String]) -> Result<()> {
        let mut place = Place::START;
        while let Some(next) = self.step(database, apps, place).await? {
            place = next;
        }
        Ok(())
    }

    /// A pass walks each table by its key, oldest first, so that writes pay for no index of its own.
    async fn step(
        self,
        database: &Database,
        apps: &[String],
        place: Place,
    ) -> Result<Option<Place>> {
        let apps = Batch::of(apps).text("owner", |app| Some(app));
        let cutoff = |age| database.now().as_microsecond() - microseconds(age);
        match place {
            Place::Jobs { after } => {
                let cutoff = cutoff(self.jobs);
                let Some(last) = last_old(database, "inbox_jobs", "id", after, cutoff).await?
                else {
                    return Ok(Some(Place::Events { after: 0 }));
                };
                let mut tx = database.begin().await?;
                let gone = tx
                    .scoped(DELETE_JOBS)
                    .bind(after)
                    .bind(last)
                    .bind(cutoff)
                    .with_batch(apps)
                    .all()
                    .await?;
                let gone = gone
                    .iter()
                    .map(|row| row.get("id"))
                    .collect::<Result<Vec<i64>>>()?;
                let gone = Batch::of(&gone).integer("gone", |id| Some(*id));
                tx.scoped(DELETE_ATTEMPTS)
                    .with_batch(gone)
                    .execute()
                    .await?;
                tx.commit().await?;
                Ok(Some(Place::Jobs { after: last }))
            }
            Place::Events { after } => {
                let cutoff = cutoff(self.events);
                let Some(last) = last_old(database, "inbox_events", "seq", after, cutoff).await?
                else {
                    return Ok(None);
                };
                database
                    .scoped(DELETE_EVENTS)
                    .bind(after)
                    .bind(last)
                    .bind(cutoff)
                    .with_batch(apps)
                    .execute()
                    .await?;
                Ok(Some(Place::Events { after: last }))
            }
        }
    }
}

/// The end of the next range of keys, if it holds a row made before `cutoff`. All apps share
/// the keys; the deletions are what keep to ours.
async fn last_old(
    database: &Database,
    table: &str,
    key: &str,
    after: i64,
    cutoff: i64,
) -> Result<Option<i64>> {
    let sql = format!(
        "SELECT MAX({key}) AS last
         FROM (SELECT {key}, created_at FROM {table} WHERE {key} > $1 ORDER BY {key} LIMIT $2) AS step
         WHERE created_at < $3"
    );
    database
        .query(sql)
        .bind(after)
        .bind(STEP_ROWS)
        .bind(cutoff)
        .one()
        .await?
        .get("last")
}

#[derive(Clone, Copy)]
enum Place {
    Jobs { after: i64 },
    Events { after: i64 },
}

impl Place {
    const START: Self = Self::Jobs { after: 0 };
}

/// Names the apps to prune beside the pruner's own.
type OtherApps =
    Box<dyn Fn() -> BoxFuture<'static, Result<Vec<String>, HandlerError>> + Send + Sync>;

/// The job that prunes. Its place in a pass is not stored: starting again is harmless.
pub(crate) struct Pruner {
    retention: Retention,
    apps: OtherApps,
    place: Mutex<Place>,
}

impl Pruner {
    pub(crate) fn new(retention: Retention, apps: OtherApps) -> Self {
        Self {
            retention,
            apps,
            place: Mutex::new(Place::START),
        }
    }

    pub(crate) fn kind() -> Kind {
        Kind::built_in("inbox", "retention")
            .retries(Retries::forever(Duration::from_secs(60), PASS_INTERVAL))
    }

    pub(crate) async fn schedule(database: &Database) -> Result<()> {
        database
            .schedule_now(Self::kind().name(), "retention")
            .await
    }
}

impl Handler for Pruner {
    async fn run(&self, job: Job) -> Result<Outcome, HandlerError> {
        let database = job.database();
        let apps = (self.apps)().await?;
        let mut place = self.place.lock().await;
        for _ in 0..STEPS_PER_RUN {
            let Some(next) = self.retention.step(database, &apps, *place).await? else {
                *place = Place::START;
                return Ok(Outcome::snooze(
                    database.now().checked_add(PASS_INTERVAL)?,
                    Priority::Low,
                ));
            };
            *place = next;
        }
        Ok(Outcome::snooze(database.now(), Priority::Low))
    }
}
