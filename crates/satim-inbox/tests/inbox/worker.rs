//! Workers that run in the background, on the real clock.

use std::sync::Arc;
use std::time::Duration;

use satim_inbox::{Database, Job, JobState, Kind, Outcome, Retries};
use testkit::{TestDatabase, eventually};
use tokio::sync::Semaphore;

use crate::fixtures::*;

/// A handler that waits at a gate. The gate's reference count tells how many are waiting.
fn gated(gate: &Arc<Semaphore>) -> impl satim_inbox::Handler + use<> {
    let gate = Arc::downgrade(gate);
    move |job: Job| {
        let gate = gate.upgrade().unwrap();
        async move {
            gate.acquire().await?.forget();
            apply(job).await
        }
    }
}

async fn wait_for_waiters(gate: &Arc<Semaphore>, count: usize) {
    eventually(&format!("{count} handlers wait"), || async {
        Arc::strong_count(gate) == count + 1
    })
    .await;
}

async fn lease_end(database: &Database) -> jiff::Timestamp {
    database
        .query("SELECT run_at FROM inbox_jobs")
        .one()
        .await
        .unwrap()
        .get("run_at")
        .unwrap()
}

testkit::on_both_engines!(
    async fn j3_a_lease_is_renewed_while_the_work_runs(place: &TestDatabase) {
        let database = open(place).await;
        let gate = Arc::new(Semaphore::new(0));
        let _running = Running::start(
            worker(&database, work(), gated(&gate))
                .lease(SECOND * 4)
                .unwrap(),
        );
        let id = enqueue(&database, "work").await;
        wait_for_waiters(&gate, 1).await;
        let first_end = lease_end(&database).await;
        eventually("the first lease is over", || async {
            database.now() > first_end + SECOND
        })
        .await;

        assert_eq!(only_job(&database).await.tries, 1);
        gate.add_permits(1);
        wait_until(&database, id, JobState::Done).await;
    }

    async fn j3_the_handler_is_dropped_when_its_job_is_taken(place: &TestDatabase) {
        // On a manual clock a lease never lapses by itself: the renewal has to notice.
        let database = open_frozen(place).await;
        let gate = Arc::new(Semaphore::new(0));
        let _running = Running::start(
            worker(&database, work(), gated(&gate))
                .lease(SECOND)
                .unwrap(),
        );
        enqueue(&database, "work").await;
        wait_for_waiters(&gate, 1).await;
        database
            .query("UPDATE inbox_jobs SET claims = claims + 1")
            .execute()
            .await
            .unwrap();
        wait_for_waiters(&gate, 0).await;
    }

    async fn j3_the_handler_is_dropped_when_its_lease_lapses(place: &TestDatabase) {
        let database = open(place).await;
        let gate = Arc::new(Semaphore::new(0));
        enqueue(&database, "work").await;
        let worker = worker(&database, work(), gated(&gate))
            .lease(SECOND / 5)
            .unwrap();
        worker.claim().await.unwrap().remove(0).run().await.unwrap();
        assert_eq!(Arc::strong_count(&gate), 1);
        assert_eq!(only_job(&database).await.state, JobState::Running);
    }

    async fn j3_each_effect_happens_once_though_workers_race_and_crash(place: &TestDatabase) {
        let database = open(place).await;
        let mut expected = Vec::new();
        let mut tx = database.begin().await.unwrap();
        for _ in 0..150 {
            expected.push(tx.enqueue("work", &()).await.unwrap().to_string());
        }
        tx.commit().await.unwrap();

        let start = async || {
            let kind = work()
                .concurrency(4)
                .retries(Retries::forever(Duration::ZERO, Duration::ZERO));
            Running::start(
                worker(&open(place).await, kind, apply)
                    .lease(SECOND * 2)
                    .unwrap(),
            )
        };
        for done in [20, 50, 80] {
            let _crashes = [start().await, start().await];
            eventually("some progress", || async {
                count(&database, "effects").await >= done
            })
            .await;
        }
        let _survivors = [start().await, start().await];
        eventually("all are done", || async {
            count(&database, "inbox_jobs WHERE state <> 'done'").await == 0
        })
        .await;
        let mut happened = effects(&database).await;
        happened.sort();
        expected.sort();
        assert_eq!(happened, expected);
    }

    async fn j8_a_kind_that_is_stuck_starves_no_other(place: &TestDatabase) {
        let database = open(place).await;
        let gate = Arc::new(Semaphore::new(0));
        for key in ["a", "b", "c", "d", "e"] {
            database.wake("work", key).await.unwrap();
        }
        let worker = worker(&database, work().concurrency(2), gated(&gate));
        let _running = Running::start(
            worker
                .register(Kind::new("other").unwrap(), finish)
                .unwrap(),
        );
        wait_for_waiters(&gate, 2).await;

        wait_until(&database, enqueue(&database, "other").await, JobState::Done).await;
        assert_eq!(
            count(&database, "inbox_jobs WHERE state = 'running'").await,
            2
        );
        gate.add_permits(5);
        eventually("the rest follow", || async {
            count(&database, "effects").await == 5
        })
        .await;
    }

    async fn shutdown_finishes_what_is_in_flight_and_claims_no_more(place: &TestDatabase) {
        let database = open(place).await;
        let gate = Arc::new(Semaphore::new(0));
        database.wake("work", "first").await.unwrap();
        database.wake("work", "second").await.unwrap();
        let worker = worker(&database, work().concurrency(1), gated(&gate));
        worker
            .run(async {
                wait_for_waiters(&gate, 1).await;
                gate.add_permits(2);
            })
            .await;
        let states: Vec<_> = jobs(&database).await.iter().map(|job| job.state).collect();
        assert_eq!(states, [JobState::Done, JobState::Pending]);
    }

    async fn a_worker_sees_what_another_process_replays(place: &TestDatabase) {
        let (service, shell) = (open(place).await, open(place).await);
        let running = Running::start(worker(&service, work(), |_| async {
            Ok(Outcome::give_up("no"))
        }));
        let id = enqueue(&shell, "work").await;
        wait_until(&shell, id, JobState::Dead).await;
        shell.replay(id).await.unwrap();
        eventually("a second try", || async {
            only_job(&shell).await.attempts.len() == 2
        })
        .await;
        running.stop().await;
    }
);
