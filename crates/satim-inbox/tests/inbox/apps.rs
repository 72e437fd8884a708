//! One worker for many apps.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use satim_inbox::{ErrorKind, Job, JobState, Outcome, Priority, Retention, Worker};
use testkit::{TestDatabase, eventually};
use tokio::sync::Semaphore;

use crate::fixtures::*;

testkit::on_both_engines!(
    async fn m7_each_app_s_jobs_run_with_its_own_handler_and_a_stranger_s_are_left(
        place: &TestDatabase,
    ) {
        let (database, apps) = (open(place).await, Apps::default());
        // Other connections, whose signals the worker does not hear.
        let elsewhere = open(place).await;
        for app in ["shop", "bakery", "florist"] {
            apps.open(&database, app, work(), move |job: Job| async move {
                let name = format!("{app} ran {}", job.database().scope().app());
                let tx = begin_effect(job.database(), &name).await?;
                Ok(job.complete(tx, Outcome::finish()).await?)
            });
        }
        enqueue(&database.for_app("stranger").unwrap(), "work").await;
        enqueue(&database.for_app("bakery").unwrap(), "unknown").await;
        enqueue(&database, "work").await;
        let running = Running::start(apps.served_by(&database));
        wait_for_jobs(&database, 1, "state = 'done'").await;
        enqueue(&database.for_app("bakery").unwrap(), "work").await;
        enqueue(&elsewhere.for_app("florist").unwrap(), "work").await;
        wait_for_jobs(&database, 3, "state = 'done'").await;
        running.stop().await;
        assert_eq!(
            effects(&database).await,
            ["bakery ran bakery", "florist ran florist", "shop ran shop"]
        );
        assert_eq!(count(&database, "inbox_jobs WHERE claims = 0").await, 2);
    }

    async fn m7_an_app_that_cannot_be_opened_harms_no_other_and_is_asked_for_again(
        place: &TestDatabase,
    ) {
        let (database, apps) = (open(place).await, Apps::default());
        for app in ["broken", "slow", "panicky", "mistaken", "healthy"] {
            enqueue(&apps.open(&database, app, work(), finish), "work").await;
        }
        let mended = Arc::new(Semaphore::new(0));
        let gate = Arc::clone(&mended);
        let serving = Worker::new(database.clone()).serve_apps(move |app| {
            let (apps, gate) = (apps.clone(), Arc::clone(&gate));
            async move {
                match (app.as_str(), gate.is_closed()) {
                    ("broken", false) => return Err("its key is wrong".into()),
                    ("mistaken", false) => return Ok(apps.get("healthy")),
                    ("panicky", false) => std::panic::resume_unwind(Box::new(())),
                    ("slow", false) => drop(gate.acquire().await),
                    _ => {}
                }
                Ok(apps.get(&app))
            }
        });
        let _running = Running::start(serving);
        wait_for_jobs(&database, 1, "state = 'done' AND app = 'healthy'").await;
        assert_eq!(count(&database, "inbox_jobs WHERE claims = 0").await, 4);
        mended.close();
        wait_for_jobs(&database, 5, "state = 'done' AND claims = 1").await;
    }

    async fn m7_an_idle_app_is_never_asked_for_and_nothing_of_it_is_kept(place: &TestDatabase) {
        let (database, apps) = (open(place).await, Apps::default());
        schedule(
            &apps.open(&database, "idle", work(), finish),
            3,
            HOUR,
            Priority::Normal,
        )
        .await;
        let token = Arc::new(());
        let held = Arc::clone(&token);
        let busy = apps.open(&database, "busy", work(), move |job| {
            let _ = &held;
            finish(job)
        });
        let asked = Arc::<Mutex<Vec<String>>>::default();
        let (known, noted) = (apps.clone(), Arc::clone(&asked));
        let _running = Running::start(Worker::new(database.clone()).serve_apps(move |app| {
            noted.lock().unwrap().push(app.clone());
            std::future::ready(Ok(known.get(&app)))
        }));
        schedule(&busy, 1, SECOND / 2, Priority::Normal).await;
        wait_for_jobs(&database, 1, "state = 'done'").await;
        apps.close("busy");
        eventually("the handler is dropped", || async {
            Arc::strong_count(&token) == 1
        })
        .await;
        assert!(asked.lock().unwrap().iter().all(|app| app == "busy"));
    }

    async fn m7_a_new_handler_takes_over_while_old_jobs_keep_their_slots_and_leases(
        place: &TestDatabase,
    ) {
        let (database, apps) = (open(place).await, Apps::default());
        let gate = Arc::new(Semaphore::new(0));
        let handler = |name: &'static str| {
            let gate = Arc::clone(&gate);
            move |job: Job| {
                let gate = Arc::clone(&gate);
                async move {
                    drop(gate.acquire().await);
                    let tx = begin_effect(job.database(), name).await?;
                    Ok(job.complete(tx, Outcome::finish()).await?)
                }
            }
        };
        let bakery = apps.open(&database, "bakery", work().concurrency(3), handler("old"));
        let florist = apps.open(&database, "florist", work(), handler("other"));
        schedule(&bakery, 2, Duration::ZERO, Priority::Urgent).await;
        enqueue(&florist, "work").await;
        let _running = Running::start(apps.served_by(&database).lease(SECOND * 3).unwrap());
        wait_for_jobs(&database, 3, "state = 'running'").await;

        apps.open(&database, "bakery", work().concurrency(3), handler("new"));
        for key in ["third", "fourth"] {
            bakery.wake("work", key).await.unwrap();
        }
        wait_for_jobs(&database, 4, "state = 'running'").await;
        let latest = database.query("SELECT MAX(run_at) AS latest FROM inbox_jobs");
        let latest: i64 = latest.one().await.unwrap().get("latest").unwrap();
        wait_for_jobs(
            &database,
            4,
            &format!("state = 'running' AND run_at > {latest}"),
        )
        .await;
        assert_eq!(count(&database, "inbox_jobs WHERE claims = 0").await, 1);
        gate.close();
        wait_for_jobs(&database, 5, "state = 'done' AND claims = 1").await;
        assert_eq!(
            effects(&database).await,
            ["new", "new", "old", "old", "other"]
        );
    }

    async fn m7_timers_and_lapsed_leases_of_served_apps_are_found(place: &TestDatabase) {
        let (database, apps) = (open_frozen(place).await, Apps::default());
        let bakery = apps.open(&database, "bakery", work(), finish);
        enqueue(&bakery, "work").await;
        drop(apps.served_by(&database).claim().await.unwrap());
        schedule(&bakery, 1, SECOND * 2, Priority::Low).await;
        enqueue(&apps.open(&database, "florist", work(), finish), "work").await;
        let _running = Running::start(apps.served_by(&database));
        for (done, wait) in [(1, SECOND * 2), (2, PAST_THE_LEASE), (3, HOUR)] {
            wait_for_jobs(&database, done, "state = 'done'").await;
            database.clock().advance(wait);
        }
    }

    async fn m7_a_clock_that_is_set_back_delays_no_served_app_and_moves_no_stranger_s_job(
        place: &TestDatabase,
    ) {
        let (database, apps) = (open_frozen(place).await, Apps::default());
        let stranger = database.for_app("stranger").unwrap();
        for database in [&apps.open(&database, "bakery", work(), finish), &stranger] {
            schedule(database, 1, HOUR, Priority::Low).await;
        }
        let (stepped, first_time) = (apps.served_by(&database), database.now() + HOUR);
        assert_eq!(stepped.run_due().await.unwrap(), 0);
        database.clock().set_back(DAY);
        assert_eq!(stepped.run_due().await.unwrap(), 0);
        let due_in_an_hour = || format!("run_at = {}", (database.now() + HOUR).as_microsecond());
        wait_for_jobs(&database, 1, &due_in_an_hour()).await;

        database.clock().set_back(DAY);
        let _running = Running::start(apps.served_by(&database));
        wait_for_jobs(&database, 1, &due_in_an_hour()).await;
        database.clock().advance(HOUR);
        wait_for_jobs(&database, 1, "state = 'done' AND app = 'bakery'").await;
        let unmoved = format!(
            "app = 'stranger' AND run_at = {}",
            first_time.as_microsecond()
        );
        wait_for_jobs(&database, 1, &unmoved).await;
    }

    async fn m7_jobs_of_several_apps_share_a_commit_under_their_own_fences(place: &TestDatabase) {
        let (database, apps) = (open_frozen(place).await, Apps::default());
        for app in ["a", "b", "c"] {
            enqueue(&apps.open(&database, app, work(), finish), "work").await;
        }
        let serving = apps.served_by(&database);
        let stale = serving.claim().await.unwrap();
        database.clock().advance(PAST_THE_LEASE);
        let fresh = serving.claim().await.unwrap();
        let failed = Outcome::give_up("no flour");
        let commit = async |first: &Job| {
            let jobs = [
                (first, Some(&failed)),
                (fresh[1].job(), Some(&failed)),
                (fresh[2].job(), None),
            ];
            Job::commit_together(database.begin().await.unwrap(), &jobs).await
        };
        assert_eq!(
            commit(stale[0].job()).await.unwrap_err().kind(),
            ErrorKind::LeaseLost
        );
        assert_eq!(
            count(&database, "inbox_jobs WHERE state = 'running'").await,
            3
        );
        commit(fresh[0].job()).await.unwrap();
        for (app, state, attempts) in [
            ("a", JobState::Dead, 1),
            ("b", JobState::Dead, 1),
            ("c", JobState::Running, 0),
        ] {
            assert_eq!(only_job(&database.for_app(app).unwrap()).await.state, state);
            assert_eq!(
                count(&database, &format!("inbox_attempts WHERE app = '{app}'")).await,
                attempts
            );
        }
        let of_another_app = database.begin().await.unwrap();
        assert!(
            fresh[2]
                .job()
                .complete(of_another_app, Outcome::finish())
                .await
                .is_err()
        );
    }

    async fn m7_the_stats_of_all_apps_are_those_of_each(place: &TestDatabase) {
        let (database, apps) = (open_frozen(place).await, Apps::default());
        let give_up = |_| async { Ok(Outcome::give_up("no flour")) };
        let bakery = apps.open(&database, "bakery", work(), give_up);
        schedule(&bakery, 2, Duration::ZERO, Priority::Urgent).await;
        enqueue(&apps.open(&database, "idle", work(), finish), "work").await;
        assert_eq!(apps.served_by(&database).run_due().await.unwrap(), 3);
        let florist = database.for_app("florist").unwrap();
        enqueue(&florist, "other").await;
        schedule(&florist, 1, DAY, Priority::Low).await;
        database.clock().advance(HOUR);

        let stats = database.stats_of_apps().await.unwrap();
        assert_eq!(stats.keys().collect::<Vec<_>>(), ["bakery", "florist"]);
        assert_eq!(
            (stats["bakery"].dead, stats["florist"].kinds[0].oldest_due),
            (2, HOUR)
        );
        for (app, stats) in stats {
            let alone = database.for_app(&app).unwrap().stats().await.unwrap();
            assert_eq!(format!("{stats:?}"), format!("{alone:?}"));
        }
    }

    async fn m9_one_pass_prunes_every_app_of_the_service_and_no_other(place: &TestDatabase) {
        let (database, apps) = (open_frozen(place).await, Apps::default());
        for app in ["shop", "bakery", "florist", "stranger"] {
            let fails_once = |job: Job| async move {
                Ok(if job.tries() == 1 {
                    Outcome::retry("not yet")
                } else {
                    Outcome::finish()
                })
            };
            let database = apps.open(&database, app, work(), fails_once);
            enqueue(&database, "work").await;
            publish(&satim_inbox::Outbox::new(database), event("old")).await;
        }
        for wait in [HOUR, DAY * 100] {
            assert_eq!(apps.served_by(&database).run_due().await.unwrap(), 4);
            database.clock().advance(wait);
        }
        let passes = Arc::<AtomicUsize>::default();
        let counted = Arc::clone(&passes);
        let ours = move || {
            counted.fetch_add(1, Ordering::SeqCst);
            async { Ok(vec!["bakery".to_owned(), "florist".to_owned()]) }
        };
        let _running = Running::start(
            apps.served_by(&database)
                .prune_apps(Retention::default(), ours)
                .unwrap(),
        );
        wait_for_jobs(
            &database,
            1,
            "key = 'retention' AND claims = 1 AND state = 'pending'",
        )
        .await;
        for rows in [
            "inbox_jobs WHERE kind = 'work'",
            "inbox_attempts WHERE TRUE",
            "inbox_events WHERE TRUE",
        ] {
            assert_eq!(count(&database, rows).await, 1, "{rows}");
            assert_eq!(
                count(&database, &format!("{rows} AND app = 'stranger'")).await,
                1
            );
        }
        assert_eq!(passes.load(Ordering::SeqCst), 1);
    }
);
