//! The rules of jobs, one step at a time.

use std::time::Duration;

use satim_inbox::{Claim, Database, ErrorKind, Job, JobState, Outcome, Priority, Retries, Worker};
use testkit::TestDatabase;

use crate::fixtures::*;

async fn claim_one(worker: &Worker) -> Claim {
    let mut claims = worker.claim().await.unwrap();
    assert_eq!(claims.len(), 1);
    claims.remove(0)
}

async fn schedule(database: &Database, key: &str, after: Duration, priority: Priority) {
    let mut tx = database.begin().await.unwrap();
    tx.schedule("work", key, database.now() + after, priority)
        .await
        .unwrap();
    tx.commit().await.unwrap();
}

fn keys(claims: &[Claim]) -> Vec<&str> {
    claims
        .iter()
        .map(|claim| claim.job().key().unwrap())
        .collect()
}

async fn snooze_a_day(job: Job) -> Ran {
    Ok(Outcome::snooze(job.database().now() + DAY, Priority::Low))
}

testkit::on_both_engines!(
    async fn a_job_exists_only_if_its_transaction_commits(place: &TestDatabase) {
        let database = open(place).await;
        let mut tx = database.begin().await.unwrap();
        tx.enqueue("work", &"lost").await.unwrap();
        tx.wake("work", "lost").await.unwrap();
        drop(tx);
        enqueue(&database, "work").await;

        let claim = claim_one(&worker(&database, work(), finish)).await;
        assert_eq!(claim.job().payload::<String>().unwrap(), "a payload");
        claim.run().await.unwrap();
        assert_eq!(only_job(&database).await.state, JobState::Done);
    }

    async fn j3_a_worker_that_lost_its_lease_changes_nothing(place: &TestDatabase) {
        let database = open(place).await;
        let id = enqueue(&database, "work").await;
        let worker = worker(&database, work(), apply);
        let stale = claim_one(&worker).await;
        assert!(stale.job().holds_lease());
        assert!(worker.claim().await.unwrap().is_empty());

        database.clock().advance(PAST_THE_LEASE);
        assert!(!stale.job().holds_lease());
        let fresh = claim_one(&worker).await;
        let tx = begin_effect(&database, "stale").await.unwrap();
        let refused = stale.job().complete(tx, Outcome::finish()).await;
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::LeaseLost);
        let tx = begin_effect(&database, "stale").await.unwrap();
        assert_eq!(
            stale.job().checkpoint(tx).await.unwrap_err().kind(),
            ErrorKind::LeaseLost
        );
        assert_eq!(only_job(&database).await.state, JobState::Running);

        fresh.run().await.unwrap();
        assert_eq!(effects(&database).await, [id.to_string()]);
    }

    async fn j3_a_stale_outcome_without_an_effect_is_fenced_too(place: &TestDatabase) {
        let database = open_frozen(place).await;
        enqueue(&database, "work").await;
        let worker = worker(&database, work(), |_| async {
            Ok(Outcome::give_up("stale"))
        });
        let stale = claim_one(&worker).await;
        database.clock().advance(PAST_THE_LEASE);
        let _fresh = claim_one(&worker).await;
        stale.run().await.unwrap();
        let job = only_job(&database).await;
        assert_eq!((job.state, job.attempts.len()), (JobState::Running, 0));
    }

    async fn a_checkpoint_commits_renews_the_lease_and_outlives_a_crash(place: &TestDatabase) {
        let database = open_frozen(place).await;
        enqueue(&database, "work").await;
        let worker = worker(&database, work(), finish);
        let claim = claim_one(&worker).await;
        database.clock().advance(SECOND * 20);
        claim
            .job()
            .checkpoint(begin_effect(&database, "sending").await.unwrap())
            .await
            .unwrap();
        database.clock().advance(SECOND * 20);
        assert!(claim.job().holds_lease());

        drop(claim);
        assert!(worker.claim().await.unwrap().is_empty());
        database.clock().advance(SECOND * 10);
        assert_eq!(claim_one(&worker).await.job().tries(), 2);
        assert_eq!(effects(&database).await, ["sending"]);
    }

    async fn j4_a_wake_during_a_run_makes_the_job_run_again(place: &TestDatabase) {
        // The clock stands still, so only a counter can tell the wake from the claim.
        let database = open_frozen(place).await;
        let outcomes = [
            Outcome::finish(),
            Outcome::retry("down"),
            Outcome::give_up("hopeless"),
            Outcome::snooze(database.now() + DAY, Priority::Low),
        ];
        for outcome in outcomes {
            let worker = worker(&database, work(), move |_| {
                std::future::ready(Ok(outcome.clone()))
            });
            database.wake("work", "key").await.unwrap();
            database.wake("work", "key").await.unwrap();
            let running = claim_one(&worker).await;
            database.wake("work", "key").await.unwrap();
            assert!(
                worker.claim().await.unwrap().is_empty(),
                "one run at a time"
            );
            running.run().await.unwrap();

            let again = claim_one(&worker).await;
            assert_eq!(again.job().priority(), Priority::Urgent);
            again.run().await.unwrap();
            assert!(
                worker.claim().await.unwrap().is_empty(),
                "every wake was served"
            );
        }
        only_job(&database).await;
    }

    async fn scheduling_only_ever_brings_a_job_forward(place: &TestDatabase) {
        let database = open_frozen(place).await;
        for hours in [3, 1, 2] {
            schedule(&database, "key", HOUR * hours, Priority::Normal).await;
        }
        assert_eq!(
            only_job(&database).await.run_at,
            Some(database.now() + HOUR)
        );
        assert!(
            worker(&database, work(), finish)
                .claim()
                .await
                .unwrap()
                .is_empty()
        );
    }

    async fn a_run_in_progress_cannot_put_off_a_schedule(place: &TestDatabase) {
        let database = open_frozen(place).await;
        database.wake("work", "key").await.unwrap();
        for worker in [
            worker(&database, work(), finish),
            worker(&database, work(), snooze_a_day),
        ] {
            let running = claim_one(&worker).await;
            schedule(&database, "key", HOUR, Priority::Normal).await;
            schedule(&database, "key", HOUR * 2, Priority::Low).await;
            running.run().await.unwrap();
            assert_eq!(
                only_job(&database).await.run_at,
                Some(database.now() + HOUR)
            );
            database.clock().advance(HOUR);
        }
        let last = claim_one(&worker(&database, work(), finish)).await;
        assert_eq!(last.job().priority(), Priority::Normal);
        last.run().await.unwrap();
        assert_eq!(only_job(&database).await.state, JobState::Done);
    }

    async fn j7_a_job_that_kills_its_worker_ends_dead(place: &TestDatabase) {
        let database = open(place).await;
        enqueue(&database, "work").await;
        let worker = worker(
            &database,
            work().retries(Retries::schedule([SECOND; 6])),
            apply,
        );
        for _ in 0..7 {
            drop(claim_one(&worker).await);
            database.clock().advance(PAST_THE_LEASE);
        }
        claim_one(&worker).await.run().await.unwrap();
        let job = only_job(&database).await;
        assert_eq!(job.state, JobState::Dead);
        assert!(job.last_error.unwrap().contains("worker stopped"));
        assert!(effects(&database).await.is_empty());
    }

    async fn j7_a_good_run_resets_the_count(place: &TestDatabase) {
        let database = open_frozen(place).await;
        database.wake("work", "key").await.unwrap();
        let kind = work().retries(Retries::schedule([SECOND]));
        let worker = worker(&database, kind, |job: Job| async move {
            if job.tries() == 1 {
                Err("down".into())
            } else {
                snooze_a_day(job).await
            }
        });
        for _ in 0..6 {
            assert_eq!(worker.run_due().await.unwrap(), 1);
            database.clock().advance(DAY);
        }
        let job = only_job(&database).await;
        assert_eq!(
            (job.state, job.tries, job.attempts.len()),
            (JobState::Pending, 0, 3)
        );
    }

    async fn a_job_that_retries_forever_never_dies_and_its_log_stays_short(place: &TestDatabase) {
        let database = open_frozen(place).await;
        database.wake("work", "key").await.unwrap();
        let kind = work().retries(Retries::forever(SECOND, HOUR));
        let worker = worker(&database, kind, |_| async { Ok(Outcome::retry("down")) });
        for _ in 0..55 {
            assert_eq!(worker.run_due().await.unwrap(), 1);
            database.clock().advance(HOUR);
        }
        let job = only_job(&database).await;
        assert_eq!(
            (job.state, job.tries, job.attempts.len()),
            (JobState::Pending, 55, 50)
        );
    }

    async fn a_panic_or_a_hang_is_a_failed_try(place: &TestDatabase) {
        let database = open_frozen(place).await;
        enqueue(&database, "work").await;
        let worker = worker(
            &database,
            work().timeout(SECOND / 10),
            |job: Job| async move {
                assert!(job.tries() > 1, "a bug in the handler");
                std::future::pending().await
            },
        );
        for _ in 0..2 {
            worker.run_due().await.unwrap();
            database.clock().advance(HOUR);
        }
        let errors: Vec<_> = only_job(&database)
            .await
            .attempts
            .into_iter()
            .filter_map(|each| each.error)
            .collect();
        assert_eq!(
            errors,
            [
                "the handler panicked",
                "the handler ran for longer than 100ms"
            ]
        );
    }

    async fn higher_priorities_are_claimed_first(place: &TestDatabase) {
        let database = open_frozen(place).await;
        for (key, priority) in [
            ("low", Priority::Low),
            ("normal", Priority::Normal),
            ("woken", Priority::Low),
        ] {
            schedule(&database, key, Duration::ZERO, priority).await;
            database.clock().advance(SECOND);
        }
        database.wake("work", "woken").await.unwrap();
        let worker = worker(&database, work().concurrency(1), finish);
        for key in ["woken", "normal", "low"] {
            let claim = claim_one(&worker).await;
            assert_eq!(claim.job().key().unwrap(), key);
            claim.run().await.unwrap();
        }
    }

    async fn background_jobs_leave_slots_for_urgent_ones(place: &TestDatabase) {
        let database = open_frozen(place).await;
        for key in ["a", "b", "c", "d", "e"] {
            schedule(&database, key, Duration::ZERO, Priority::Normal).await;
        }
        let worker = worker(&database, work().concurrency(4), finish);
        let background = worker.claim().await.unwrap();
        assert_eq!(keys(&background), ["a", "b", "c"]);
        assert!(worker.claim().await.unwrap().is_empty());
        database.wake("work", "x").await.unwrap();
        database.wake("work", "y").await.unwrap();
        assert_eq!(keys(&worker.claim().await.unwrap()), ["x"]);
    }

    async fn j8_a_flood_of_urgent_jobs_starves_no_timer(place: &TestDatabase) {
        let database = open_frozen(place).await;
        for key in ["a", "b", "c", "d", "e", "f"] {
            database.wake("work", key).await.unwrap();
        }
        for key in ["timer", "retry"] {
            schedule(&database, key, Duration::ZERO, Priority::Normal).await;
        }
        let worker = worker(&database, work().concurrency(4), finish);
        let mut running = worker.claim().await.unwrap();
        assert_eq!(keys(&running), ["a", "b", "c", "timer"]);

        running.pop().unwrap().run().await.unwrap();
        let retry = claim_one(&worker).await;
        assert_eq!(retry.job().key().unwrap(), "retry");
        schedule(&database, "another", Duration::ZERO, Priority::Normal).await;
        running.pop().unwrap().run().await.unwrap();
        assert_eq!(keys(&worker.claim().await.unwrap()), ["d"]);
    }

    async fn the_rate_cap_holds_back_only_background_jobs(place: &TestDatabase) {
        let database = open_frozen(place).await;
        for key in 0..20 {
            schedule(
                &database,
                &key.to_string(),
                Duration::ZERO,
                Priority::Normal,
            )
            .await;
        }
        let worker = worker(&database, work().rate_cap(10), finish);
        assert_eq!(worker.run_due().await.unwrap(), 5);
        database.wake("work", "urgent").await.unwrap();
        assert_eq!(worker.run_due().await.unwrap(), 1);
        database.clock().advance(SECOND / 5);
        assert_eq!(worker.run_due().await.unwrap(), 2);
    }
);

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn j9_claims_skip_locked_rows() {
    let place = TestDatabase::postgres().await;
    let database = open(&place).await;
    database.wake("work", "locked").await.unwrap();
    database.wake("work", "free").await.unwrap();
    let worker = worker(&database, work(), finish);

    let mut tx = database.begin().await.unwrap();
    tx.wake("work", "locked").await.unwrap();
    assert_eq!(keys(&worker.claim().await.unwrap()), ["free"]);
    tx.commit().await.unwrap();
    assert_eq!(keys(&worker.claim().await.unwrap()), ["locked"]);
}
