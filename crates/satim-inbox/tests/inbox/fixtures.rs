//! Databases, handlers and workers as most tests want them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use satim_inbox::{
    Clock, Database, Environment, Handler, HandlerError, Job, JobFilter, JobId, JobRecord,
    JobState, Kind, Migration, NewEvent, Outbox, Outcome, Priority, Scope, SigningSecret,
    Transaction, Webhook, Worker,
};
use testkit::{Receiver, TestDatabase, eventually};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

pub(crate) const WEBHOOK_SECRET: &str = "whsec_b25lLXNlY3JldC1mb3ItdGhlLXRlc3Rz";
pub(crate) const OTHER_WEBHOOK_SECRET: &str = "whsec_YW5vdGhlci1zZWNyZXQtZm9yLXRlc3Rz";
pub(crate) const SECOND: Duration = Duration::from_secs(1);
pub(crate) const HOUR: Duration = Duration::from_secs(3600);
pub(crate) const DAY: Duration = Duration::from_secs(24 * 3600);
/// Longer than the default lease.
pub(crate) const PAST_THE_LEASE: Duration = Duration::from_secs(31);

pub(crate) type Ran = Result<Outcome, HandlerError>;

pub(crate) fn shop() -> Scope {
    Scope::new("shop", Environment::Test).unwrap()
}

pub(crate) async fn open(place: &TestDatabase) -> Database {
    open_as(place.url(), shop()).await
}

/// With a table of `effects`, which has no constraint to hide a repeat.
pub(crate) async fn open_as(url: &str, scope: Scope) -> Database {
    let database = Database::open(url, scope).await.unwrap();
    let table = "CREATE TABLE effects (name TEXT NOT NULL)";
    database
        .migrate("test_migrations", &[Migration::new(table, table)])
        .await
        .unwrap();
    database
}

pub(crate) async fn open_frozen(place: &TestDatabase) -> Database {
    let start = Timestamp::from_second(Timestamp::now().as_second()).unwrap();
    open(place).await.with_clock(Clock::manual(start))
}

pub(crate) async fn begin_effect(
    database: &Database,
    name: &str,
) -> satim_inbox::Result<Transaction> {
    let mut tx = database.begin().await?;
    tx.query("INSERT INTO effects VALUES ($1)")
        .bind(name)
        .execute()
        .await?;
    Ok(tx)
}

pub(crate) async fn effects(database: &Database) -> Vec<String> {
    let rows = database
        .query("SELECT name FROM effects ORDER BY name")
        .all()
        .await
        .unwrap();
    rows.iter().map(|row| row.get("name").unwrap()).collect()
}

pub(crate) async fn count(database: &Database, table: &str) -> i64 {
    let row = database
        .query(format!("SELECT COUNT(*) AS n FROM {table}"))
        .one()
        .await;
    row.unwrap().get("n").unwrap()
}

/// How many of PostgreSQL's sessions wait for a lock in this database.
pub(crate) async fn lock_waiters(database: &Database) -> i64 {
    let waiting =
        "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    count(database, waiting).await
}

/// A handler that writes its job's id as an effect.
pub(crate) async fn apply(job: Job) -> Ran {
    let tx = begin_effect(job.database(), &job.id().to_string()).await?;
    Ok(job.complete(tx, Outcome::finish()).await?)
}

pub(crate) async fn finish(_: Job) -> Ran {
    Ok(Outcome::finish())
}

pub(crate) fn work() -> Kind {
    Kind::new("work").unwrap()
}

pub(crate) fn worker(database: &Database, kind: Kind, handler: impl Handler) -> Worker {
    Worker::new(database.clone())
        .register(kind, handler)
        .unwrap()
}

pub(crate) async fn enqueue(database: &Database, kind: &str) -> JobId {
    let mut tx = database.begin().await.unwrap();
    let id = tx.enqueue(kind, &"a payload").await.unwrap();
    tx.commit().await.unwrap();
    id
}

/// The latest hundred, oldest first.
pub(crate) async fn jobs(database: &Database) -> Vec<JobRecord> {
    let page = database
        .jobs(&JobFilter::default(), None, 100)
        .await
        .unwrap();
    page.jobs.into_iter().rev().collect()
}

pub(crate) async fn only_job(database: &Database) -> JobRecord {
    let mut jobs = jobs(database).await;
    assert_eq!(jobs.len(), 1, "{jobs:?}");
    jobs.remove(0)
}

pub(crate) async fn wait_until(database: &Database, id: JobId, state: JobState) {
    eventually(&format!("{id} is {state}"), || async {
        database
            .job(id)
            .await
            .is_ok_and(|job| job.unwrap().state == state)
    })
    .await;
}

pub(crate) fn webhook(name: &str, receiver: &Receiver) -> Webhook {
    Webhook::new(name, &receiver.url(), [SigningSecret::new(WEBHOOK_SECRET)]).unwrap()
}

pub(crate) fn outbox_to(database: &Database, webhook: Webhook) -> Outbox {
    Outbox::new(database.clone()).with_webhook(webhook).unwrap()
}

pub(crate) fn courier(outbox: &Outbox) -> Worker {
    Worker::new(outbox.database().clone())
        .deliver(outbox)
        .unwrap()
}

pub(crate) fn event(id: &str) -> NewEvent {
    NewEvent::new(id, "order.shipped", &serde_json::json!({ "item": "thé" })).unwrap()
}

pub(crate) async fn publish(outbox: &Outbox, event: NewEvent) -> bool {
    let mut tx = outbox.database().begin().await.unwrap();
    let is_new = outbox.publish(&mut tx, event).await.unwrap();
    tx.commit().await.unwrap();
    is_new
}

/// The workers of the apps that a service knows.
#[derive(Clone, Default)]
pub(crate) struct Apps(Arc<Mutex<HashMap<String, Arc<Worker>>>>);

impl Apps {
    /// Opens an app, or opens it anew, and gives its database.
    pub(crate) fn open(
        &self,
        database: &Database,
        app: &str,
        kind: Kind,
        handler: impl Handler,
    ) -> Database {
        let database = database.for_app(app).unwrap();
        let worker = Arc::new(worker(&database, kind, handler));
        self.0.lock().unwrap().insert(app.to_owned(), worker);
        database
    }

    pub(crate) fn get(&self, app: &str) -> Option<Arc<Worker>> {
        self.0.lock().unwrap().get(app).cloned()
    }

    pub(crate) fn close(&self, app: &str) {
        self.0.lock().unwrap().remove(app);
    }

    pub(crate) fn served_by(&self, database: &Database) -> Worker {
        let apps = self.clone();
        Worker::new(database.clone()).serve_apps(move |app| std::future::ready(Ok(apps.get(&app))))
    }
}

/// Makes `jobs` keyed jobs of the kind `work`, due after `wait`.
pub(crate) async fn schedule(database: &Database, jobs: usize, wait: Duration, priority: Priority) {
    let mut tx = database.begin().await.unwrap();
    let keys: Vec<_> = (0..jobs)
        .map(|job| format!("{priority:?}-{wait:?}-{job}"))
        .collect();
    let timers: Vec<_> = keys
        .iter()
        .map(|key| {
            (
                (database.scope().app(), key.as_str()),
                tx.now() + wait,
                priority,
            )
        })
        .collect();
    tx.schedule_all("work", &timers).await.unwrap();
    tx.commit().await.unwrap();
}

/// Waits until this many rows of `inbox_jobs` meet the condition.
pub(crate) async fn wait_for_jobs(database: &Database, jobs: i64, condition: &str) {
    let matching = format!("inbox_jobs WHERE {condition}");
    eventually(&format!("{jobs} {matching}"), || async {
        count(database, &matching).await == jobs
    })
    .await;
}

/// A worker in the background. Dropping it is a crash.
pub(crate) struct Running {
    shutdown: Option<oneshot::Sender<()>>,
    task: JoinHandle<()>,
}

impl Running {
    pub(crate) fn start(worker: Worker) -> Self {
        let (shutdown, asked) = oneshot::channel();
        let task = tokio::spawn(worker.run(async { drop(asked.await) }));
        Self {
            shutdown: Some(shutdown),
            task,
        }
    }

    pub(crate) async fn stop(mut self) {
        self.shutdown.take();
        (&mut self.task).await.unwrap();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.task.abort();
    }
}
