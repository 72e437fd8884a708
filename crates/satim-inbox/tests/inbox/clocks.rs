//! Clocks that are set back, and machines that disagree with the database.

use jiff::{SignedDuration, Timestamp};
use satim_inbox::{Clock, Job, Outcome, Priority};
use testkit::TestDatabase;

use crate::fixtures::*;

testkit::on_both_engines!(
    async fn j10_a_clock_that_is_set_back_makes_no_timer_or_lease_longer(place: &TestDatabase) {
        let database = open_frozen(place).await;
        for is_restarted in [false, true] {
            let mut runner = worker(&database, work(), finish);
            database
                .wake("work", "leased by a worker that died")
                .await
                .unwrap();
            drop(runner.claim().await.unwrap());
            enqueue(&database, "work").await;
            let mut tx = database.begin().await.unwrap();
            tx.schedule("work", "timer", database.now() + HOUR, Priority::Low)
                .await
                .unwrap();
            tx.commit().await.unwrap();

            database.clock().set_back(DAY);
            if is_restarted {
                runner = worker(&database, work(), finish);
            }
            assert_eq!(runner.run_due().await.unwrap(), 1);
            for wait in [PAST_THE_LEASE, HOUR - PAST_THE_LEASE] {
                database.clock().advance(wait - SECOND * 2);
                assert_eq!(runner.run_due().await.unwrap(), 0);
                database.clock().advance(SECOND * 2);
                assert_eq!(runner.run_due().await.unwrap(), 1);
            }
        }
    }

    async fn j10_a_timer_that_was_chosen_just_before_the_step_is_no_longer(place: &TestDatabase) {
        let database = open_frozen(place).await;
        let runner = worker(&database, work(), |job: Job| async move {
            let until = job.database().now() + HOUR;
            job.database().clock().set_back(DAY);
            Ok(Outcome::snooze(until, Priority::Low))
        });
        let mut tx = database.begin().await.unwrap();
        let at = tx.now() + HOUR;
        database.clock().set_back(DAY);
        tx.schedule("work", "timer", at, Priority::Low)
            .await
            .unwrap();
        tx.commit().await.unwrap();

        for _ in ["scheduled", "snoozed"] {
            assert_eq!(runner.run_due().await.unwrap(), 0);
            database.clock().advance(HOUR);
            assert_eq!(runner.run_due().await.unwrap(), 1);
        }
    }

    async fn j3_a_machine_with_a_wrong_clock_goes_by_the_databases(place: &TestDatabase) {
        for minutes in [-30, 30] {
            let skew = SignedDuration::from_mins(minutes);
            let database = open(place)
                .await
                .with_clock(Clock::system().on_a_machine_off_by(skew));
            let tx = database.begin().await.unwrap();
            assert_eq!(tx.now().duration_since(Timestamp::now()).as_mins(), 0);
            drop(tx);
            let difference = database.clock_difference().await.unwrap();
            assert_eq!((difference - skew).as_mins(), 0);
        }
        let right = open(place).await.clock_difference().await.unwrap();
        assert_eq!(right.as_mins(), 0);
    }
);
