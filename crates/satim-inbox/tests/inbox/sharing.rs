//! What the apps of one worker share: slots, rate caps and commits.

use std::collections::BTreeMap;
use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use satim_inbox::{Database, Priority, Worker};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};
use testkit::{Receiver, TestDatabase};

use crate::fixtures::*;

/// Runs what one claim gives, and counts it for each app.
async fn step(worker: &Worker, runs: &mut BTreeMap<String, usize>) {
    for claim in worker.claim().await.unwrap() {
        *runs
            .entry(claim.job().database().scope().app().to_owned())
            .or_default() += 1;
        claim.run().await.unwrap();
    }
}

async fn count_sqlite_commits(place: &TestDatabase, commits: &Arc<AtomicI64>) -> Database {
    let options = SqliteConnectOptions::new()
        .filename(place.url())
        .create_if_missing(true);
    let pool = SqlitePoolOptions::new().max_connections(1);
    let pool = pool
        .connect_with(options.journal_mode(SqliteJournalMode::Wal))
        .await
        .unwrap();
    let commits = Arc::clone(commits);
    let note = move || commits.fetch_add(1, Ordering::SeqCst) >= 0;
    (pool.acquire().await.unwrap().lock_handle().await.unwrap()).set_commit_hook(note);
    Database::from_sqlite_pool(pool, shop()).await.unwrap()
}

testkit::on_both_engines!(
    async fn m7_apps_whose_handlers_hang_cannot_take_the_slots_of_a_healthy_one(
        place: &TestDatabase,
    ) {
        let (database, apps) = (open(place).await, Apps::default());
        let greedy = || work().concurrency(1000);
        for app in 0..6 {
            let hung = apps.open(&database, &format!("hung{app}"), greedy(), |_| pending());
            schedule(&hung, 1000, Duration::ZERO, Priority::Urgent).await;
        }
        let serving = apps.served_by(&database);
        let held = serving.claim().await.unwrap();
        assert!((2000..4096).contains(&held.len()), "{}", held.len());
        assert!(serving.claim().await.unwrap().is_empty());

        let _running = Running::start(serving);
        let barrier = Arc::new(tokio::sync::Barrier::new(128));
        let healthy = apps.open(&database, "healthy", work().concurrency(128), move |job| {
            let all_at_once = Arc::clone(&barrier);
            async move {
                all_at_once.wait().await;
                finish(job).await
            }
        });
        schedule(&healthy, 128, Duration::ZERO, Priority::Urgent).await;
        wait_for_jobs(&database, 128, "state = 'done'").await;
    }

    async fn m7_a_shared_rate_cap_holds_for_all_apps_and_goes_round_them(place: &TestDatabase) {
        let (database, apps) = (open_frozen(place).await, Apps::default());
        for (app, host, backlog) in [
            ("a", "bank", 500),
            ("b", "bank", 50),
            ("c", "bank", 50),
            ("d", "other", 50),
        ] {
            let database = apps.open(&database, app, work().shared_rate_cap(host, 2), finish);
            schedule(&database, backlog, Duration::ZERO, Priority::Normal).await;
        }
        let (serving, mut runs) = (apps.served_by(&database), BTreeMap::new());
        for _ in 0..31 {
            step(&serving, &mut runs).await;
            database.clock().advance(SECOND / 2);
        }
        assert_eq!((runs["a"] + runs["b"] + runs["c"], runs["d"]), (31, 31));
        assert!(
            ["a", "b", "c"]
                .iter()
                .all(|app| (10..=11).contains(&runs[*app])),
            "{runs:?}"
        );
    }

    async fn m7_a_shared_rate_cap_spares_urgent_jobs_and_keeps_no_token_for_a_full_app(
        place: &TestDatabase,
    ) {
        let (database, apps) = (open_frozen(place).await, Apps::default());
        let capped = || work().shared_rate_cap("bank", 10);
        let full = apps.open(&database, "full", capped().concurrency(1), finish);
        schedule(&full, 20, Duration::ZERO, Priority::Normal).await;
        let serving = apps.served_by(&database);
        let hanging = serving.claim().await.unwrap();
        assert_eq!(hanging.len(), 1);

        let lifted = capped().shared_rate_cap("bank", 0);
        for (app, kind, priority) in [
            ("lifted", lifted, Priority::Normal),
            ("slow", capped().rate_cap(2), Priority::Normal),
            ("timers", capped(), Priority::Normal),
            ("urgent", capped(), Priority::Urgent),
        ] {
            schedule(
                &apps.open(&database, app, kind, finish),
                12,
                Duration::ZERO,
                priority,
            )
            .await;
        }
        let mut runs = BTreeMap::new();
        for _ in 0..2 {
            database.clock().advance(SECOND / 2);
            step(&serving, &mut runs).await;
        }
        assert_eq!((runs["lifted"], runs["urgent"]), (12, 12));
        assert_eq!(runs["slow"] + runs["timers"], 10, "{runs:?}");
        assert!(runs["slow"] <= 2, "{runs:?}");
    }

    async fn m7_claims_of_different_apps_share_commits_and_each_keeps_its_limits(
        place: &TestDatabase,
    ) {
        let (commits, apps) = (Arc::<AtomicI64>::default(), Apps::default());
        let database = match place.is_postgres() {
            true => open(place).await,
            false => count_sqlite_commits(place, &commits).await,
        };
        for app in 0..40 {
            let database = apps.open(
                &database,
                &format!("app{app}"),
                work().concurrency(4),
                |_| pending(),
            );
            for priority in [Priority::Urgent, Priority::Low] {
                schedule(&database, 5, Duration::ZERO, priority).await;
            }
        }
        commits.store(0, Ordering::SeqCst);
        let _running = Running::start(apps.served_by(&database).lease(HOUR).unwrap());
        wait_for_jobs(&database, 160, "state = 'running'").await;
        let running = "FROM inbox_jobs WHERE state = 'running'";
        let as_shared_out = format!(
            "(SELECT app {running} GROUP BY app HAVING COUNT(*) = 4 AND SUM(priority) = 2) AS apps"
        );
        assert_eq!(count(&database, &as_shared_out).await, 40);
        let commits = match place.is_postgres() {
            true => {
                count(
                    &database,
                    &format!("(SELECT DISTINCT xmin::text {running}) AS commits"),
                )
                .await
            }
            false => commits.load(Ordering::SeqCst),
        };
        assert!((1..=20).contains(&commits), "{commits}");
    }

    async fn m7_two_workers_deliver_the_events_of_many_apps_once(place: &TestDatabase) {
        let (database, receiver) = (open(place).await, Receiver::start().await);
        let outbox_of = |database: &Database, app: &str| {
            outbox_to(
                &database.for_app(app).unwrap(),
                webhook(app, &receiver).concurrency(2),
            )
        };
        let names = ["a", "b", "c", "d"];
        for app in names {
            let (outbox, mut tx) = (
                outbox_of(&database, app),
                database.for_app(app).unwrap().begin().await.unwrap(),
            );
            for number in 0..40 {
                outbox
                    .publish(&mut tx, event(&format!("evt_{number}")))
                    .await
                    .unwrap();
            }
            tx.commit().await.unwrap();
        }
        let mut running = Vec::new();
        for database in [open(place).await, open(place).await] {
            let courier_of = |app| (app, Arc::new(courier(&outbox_of(&database, app))));
            let couriers = BTreeMap::from(names.map(courier_of));
            let worker_of =
                move |app: String| std::future::ready(Ok(couriers.get(app.as_str()).cloned()));
            running.push(Running::start(Worker::new(database).serve_apps(worker_of)));
        }
        wait_for_jobs(&database, 160, "state = 'done' AND claims = 1").await;
        let logged =
            "inbox_attempts JOIN inbox_jobs ON id = job AND inbox_jobs.app = inbox_attempts.app";
        assert_eq!(count(&database, logged).await, 160);
    }
);
