//! Counts the database's own work, not time, to show that no frequent query scans a table.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use jiff::Timestamp;
use satim_inbox::{
    Clock, Database, JobFilter, JobState, Outbox, Priority, Retention, SigningSecret, Transaction,
    Webhook,
};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};
use testkit::{Receiver, TestDatabase, eventually};
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::fixtures::*;
use crate::sender::Sender;

const ROWS: i64 = 30_000;
const POSTGRES_CONNECTIONS: usize = 16;

/// Half of the jobs are done, and half are a backlog that is due.
const FILL: [&str; 3] = [
    "INSERT INTO inbox_events (app, environment, source, source_id, id, type, subject, recipients, position, created_at, body)
     SELECT $1, $2, '', 'old' || n, 'old' || n, 'old', 'old' || n, '[]', 0, $3, '{}' FROM numbers",
    "INSERT INTO inbox_jobs (app, environment, kind, key, event, state, priority, run_at, created_at, finished_at)
     SELECT $1, $2, 'work', 'old' || n, 1000 + n, CASE WHEN n % 2 = 0 THEN 'done' ELSE 'pending' END, 2, n, $3,
            CASE WHEN n % 2 = 0 THEN $3 END FROM numbers",
    "INSERT INTO inbox_attempts (app, environment, job, claim, started_at, duration_ms)
     SELECT $1, $2, -n, 1, $3, 0 FROM numbers",
];

/// One connection, so that the plans it made for empty tables are still in use when they are full.
struct Metered {
    database: Database,
    sqlite_work: Arc<AtomicI64>,
    _occupied: Vec<Transaction>,
}

impl Metered {
    async fn open(place: &TestDatabase) -> Self {
        let sqlite_work = Arc::<AtomicI64>::default();
        let mut occupied = Vec::new();
        let database = if place.is_postgres() {
            let database = Database::open(place.url(), shop()).await.unwrap();
            for _ in 1..POSTGRES_CONNECTIONS {
                occupied.push(database.snapshot().await.unwrap());
            }
            Ok(database)
        } else {
            let options = SqliteConnectOptions::new()
                .filename(place.url())
                .create_if_missing(true);
            let options = options.journal_mode(SqliteJournalMode::Wal);
            let pool = SqlitePoolOptions::new()
                .max_connections(1)
                .connect_with(options)
                .await
                .unwrap();
            let work = Arc::clone(&sqlite_work);
            // Scanning a row takes SQLite at least three instructions.
            let tick = move || work.fetch_add(10, Ordering::Relaxed) >= 0;
            pool.acquire()
                .await
                .unwrap()
                .lock_handle()
                .await
                .unwrap()
                .set_progress_handler(30, tick);
            Database::from_sqlite_pool(pool, shop()).await
        };
        Self {
            database: database.unwrap(),
            sqlite_work,
            _occupied: occupied,
        }
    }

    /// About as many as the rows read so far.
    async fn work(&self, place: &TestDatabase) -> i64 {
        if !place.is_postgres() {
            return self.sqlite_work.load(Ordering::Relaxed);
        }
        self.database
            .query("SELECT pg_stat_force_next_flush()")
            .execute()
            .await
            .unwrap();
        let read = "SELECT CAST((SELECT SUM(seq_tup_read) FROM pg_stat_user_tables)
                              + (SELECT SUM(idx_tup_read) FROM pg_stat_user_indexes) AS BIGINT) AS work";
        self.database
            .query(read)
            .one()
            .await
            .unwrap()
            .get("work")
            .unwrap()
    }
}

const STEPS: [&str; 12] = [
    "intake",
    "delivery",
    "keyed job",
    "renewal",
    "feed",
    "timeline",
    "failing webhook",
    "removed webhook",
    "dead jobs",
    "all jobs",
    "stats",
    "retention",
];

async fn take_step(step: &str, round: usize, outbox: &Outbox, sender: &Sender) {
    let (database, id) = (outbox.database(), format!("evt_{round}"));
    let one_at_a_time = || work().concurrency(1);
    match step {
        "intake" => assert_eq!(sender.send(&id).await, 204),
        "delivery" => {
            publish(outbox, event(&id).subject(&id)).await;
            assert_eq!(courier(outbox).run_due().await.unwrap(), 2);
        }
        "keyed job" => {
            let mut tx = database.begin().await.unwrap();
            tx.schedule("work", "key", database.now(), Priority::Normal)
                .await
                .unwrap();
            tx.wake("work", "key").await.unwrap();
            tx.commit().await.unwrap();
            let claim = worker(database, one_at_a_time(), finish)
                .claim()
                .await
                .unwrap()
                .remove(0);
            claim
                .job()
                .checkpoint(database.begin().await.unwrap())
                .await
                .unwrap();
            claim.run().await.unwrap();
        }
        "renewal" => {
            let this_job = "app = $1 AND environment = $2 AND kind = 'work' AND key = $3";
            let lease_end = async || {
                let sql = format!("SELECT run_at FROM inbox_jobs WHERE {this_job}");
                let row = database.scoped(sql).bind(&id).one().await.unwrap();
                row.get::<Timestamp>("run_at").unwrap()
            };
            database.wake("work", &id).await.unwrap();
            let slow = worker(database, one_at_a_time(), |_| std::future::pending());
            let _running = Running::start(slow.lease(SECOND * 2).unwrap());
            // Once for the claim, and once for a renewal.
            for _ in 0..2 {
                let before = lease_end().await;
                eventually("a later lease", || async { lease_end().await > before }).await;
            }
            let end = format!(
                "UPDATE inbox_jobs SET state = 'done', finished_at = run_at WHERE {this_job}"
            );
            database.scoped(end).bind(&id).execute().await.unwrap();
        }
        "feed" => {
            outbox.events(None, 100).await.unwrap();
        }
        "timeline" => assert_eq!(outbox.timeline(&id).await.unwrap().len(), 1),
        "failing webhook" => {
            outbox.failing_since(&outbox.webhooks()[0]).await.unwrap();
        }
        "removed webhook" => {
            let secrets = [SigningSecret::new(WEBHOOK_SECRET)];
            let webhook = Webhook::new("stored", "http://localhost/", secrets).unwrap();
            let mut tx = database.begin().await.unwrap();
            tx.store_webhook(&webhook).await.unwrap();
            assert!(tx.remove_webhook("stored", "owner").await.unwrap());
        }
        "dead jobs" => {
            for state in [JobState::Dead, JobState::Discarded] {
                let mut filter = JobFilter::default();
                filter.state = Some(state);
                database.jobs(&filter, None, 100).await.unwrap();
            }
        }
        "all jobs" => {
            let first = database.jobs(&JobFilter::default(), None, 2).await.unwrap();
            let all = JobFilter::default();
            let next = database.jobs(&all, first.next_cursor, 10).await;
            assert!(next.unwrap().jobs[0].id < first.jobs[1].id);
        }
        "stats" => drop(database.stats().await.unwrap()),
        _ => Retention::default().prune(database).await.unwrap(),
    }
}

testkit::on_both_engines!(
    async fn no_frequent_query_reads_a_whole_table(place: &TestDatabase) {
        take_every_step(place, "$1").await;
    }

    async fn m7_no_frequent_query_of_a_small_app_reads_the_rows_of_others(place: &TestDatabase) {
        take_every_step(
            place,
            "CASE WHEN n % 4 < 2 THEN 'large' ELSE 'app' || (n % 100) END",
        )
        .await;
    }

    async fn m7_neither_idle_apps_nor_backlogs_make_the_worker_s_looks_costly(
        place: &TestDatabase,
    ) {
        const IDLE_APPS: i64 = 200;
        let metered = Metered::open(place).await;
        let database = metered
            .database
            .clone()
            .with_clock(Clock::manual(Timestamp::now()));
        let (apps, (started, mut starts)) = (Apps::default(), mpsc::unbounded_channel());
        for app in ["bakery", "hung0", "hung1", "hung2", "hung3"] {
            let started = started.clone();
            apps.open(&database, app, work().concurrency(2), move |job| {
                started.send(()).unwrap();
                async move {
                    if app != "bakery" {
                        std::future::pending::<()>().await;
                    }
                    finish(job).await
                }
            });
        }
        let bakery = database.for_app("bakery").unwrap();
        let _running = Running::start(apps.served_by(&database).lease(DAY).unwrap());
        // The work from one look that finds a timer to the next.
        let cheapest_of_timers = async |starts: &mut mpsc::UnboundedReceiver<()>, timers| {
            let mut cheapest = i64::MAX;
            for _ in 0..timers {
                let before = metered.work(place).await;
                schedule(&bakery, 1, SECOND, Priority::Normal).await;
                database.clock().advance(SECOND);
                timeout(SECOND * 60, starts.recv()).await.unwrap();
                cheapest = cheapest.min(metered.work(place).await - before);
            }
            cheapest
        };
        let with_no_other_app = cheapest_of_timers(&mut starts, 7).await;

        let others = [
            (format!("'idle' || (n % {IDLE_APPS})"), DAY),
            ("'hung' || (n % 4)".to_owned(), HOUR),
            ("'stranger'".to_owned(), HOUR),
        ];
        for (app, wait) in others {
            let jobs = format!(
                "INSERT INTO inbox_jobs (app, environment, kind, priority, run_at, created_at)
                 SELECT {app}, $2, 'work', n / 4 % 3, $3 + n, 0 FROM numbers"
            );
            fill(&database, &jobs, database.now() + wait).await;
        }
        let before = metered.work(place).await;
        database.clock().advance(HOUR * 2);
        for _ in 0..8 {
            timeout(SECOND * 60, starts.recv()).await.unwrap();
        }
        let sweep_and_claims = metered.work(place).await - before;
        assert!(sweep_and_claims < ROWS, "{sweep_and_claims}");
        for statistics in ["stale", "fresh"] {
            let added = cheapest_of_timers(&mut starts, 3).await - with_no_other_app;
            // A slow machine may look twice for one timer, but no look visits every app.
            assert!(added < sweep_and_claims / 3, "{statistics}: {added}");
            database
                .query("ANALYZE")
                .timeout(HOUR)
                .execute()
                .await
                .unwrap();
        }
        let before = metered.work(place).await;
        assert_eq!(
            database.stats_of_apps().await.unwrap().len() as i64 / IDLE_APPS,
            1
        );
        let overview = metered.work(place).await - before;
        assert!(overview < ROWS, "{overview}");
    }
);

async fn fill(database: &Database, insert: &str, time: Timestamp) {
    let numbers = format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {ROWS})"
    );
    let query = database.scoped(format!("{numbers} {insert}")).bind(time);
    query.timeout(HOUR).execute().await.unwrap();
}

/// `app` is the SQL for the owner of each of the many rows.
async fn take_every_step(place: &TestDatabase, app: &str) {
    let (metered, receiver) = (Metered::open(place).await, Receiver::start().await);
    let database = &metered.database;
    let outbox = outbox_to(database, webhook("shop", &receiver));
    let sender = Sender::to_monedo_source(&outbox).await;
    if place.is_postgres() {
        for table in ["inbox_events", "inbox_jobs", "inbox_attempts"] {
            let no_surprises = format!("ALTER TABLE {table} SET (autovacuum_enabled = false)");
            database.query(no_surprises).execute().await.unwrap();
        }
    }
    // PostgreSQL settles on a plan after five runs of a statement.
    for round in 0..7 {
        if round == 1 && place.is_postgres() {
            // The worst that autovacuum can do: note that the tables hold a row or two.
            database.query("ANALYZE").execute().await.unwrap();
        }
        for step in STEPS {
            take_step(step, round, &outbox, &sender).await;
        }
    }
    for insert in FILL {
        fill(database, &insert.replace("$1", app), database.now()).await;
    }

    let mut costly = Vec::new();
    // A new connection makes its plans from the same old figures.
    let plan_again = if place.is_postgres() {
        "DISCARD PLANS"
    } else {
        "SELECT 1"
    };
    for (round, statistics, then) in [
        (7, "stale", plan_again),
        (8, "stale, with new plans", "ANALYZE"),
        (9, "fresh", "SELECT 1"),
    ] {
        for step in STEPS {
            let before = metered.work(place).await;
            take_step(step, round, &outbox, &sender).await;
            let work = metered.work(place).await - before;
            if !(0..ROWS / 2).contains(&work) {
                costly.push((statistics, step, work));
            }
        }
        database.query(then).timeout(HOUR).execute().await.unwrap();
    }
    assert_eq!(costly, []);
}
