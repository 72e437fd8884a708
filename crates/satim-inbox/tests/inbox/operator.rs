use std::time::Duration;

use satim_inbox::{
    Database, Environment, JobFilter, JobState, Kind, Outbox, Outcome, Replay, Retention, Scope,
    Subscription, Worker,
};
use testkit::{Receiver, TestDatabase, eventually};

use crate::fixtures::*;

fn quitter(database: &Database) -> Worker {
    worker(database, work(), |_| async {
        Ok(Outcome::give_up("hopeless"))
    })
}

async fn event_ids(outbox: &Outbox) -> Vec<String> {
    outbox
        .events(None, 100)
        .await
        .unwrap()
        .events
        .iter()
        .map(|event| event.id().to_owned())
        .collect()
}

testkit::on_both_engines!(
    async fn jobs_are_listed_newest_first_by_state_and_kind(place: &TestDatabase) {
        let database = open(place).await;
        let dead = [
            enqueue(&database, "work").await,
            enqueue(&database, "work").await,
            enqueue(&database, "work").await,
        ];
        quitter(&database).run_due().await.unwrap();
        let pending = enqueue(&database, "other").await;
        publish(
            &Outbox::new(database.clone())
                .with_subscription(&Subscription::new("a", ["*"]).unwrap())
                .unwrap(),
            event("evt_1"),
        )
        .await;

        let mut filter = JobFilter::default();
        filter.state = Some("dead".parse().unwrap());
        let first = database.jobs(&filter, None, 2).await.unwrap();
        let cursor = Some(first.next_cursor.unwrap().to_string().parse().unwrap());
        let second = database.jobs(&filter, cursor, 1).await.unwrap();
        let listed: Vec<_> = first
            .jobs
            .iter()
            .chain(&second.jobs)
            .rev()
            .map(|job| job.id)
            .collect();
        assert_eq!((listed, second.next_cursor), (dead.to_vec(), None));
        assert_eq!(first.jobs[0].attempts[0].error.as_deref(), Some("hopeless"));

        (filter.state, filter.kind) = (Some(JobState::Pending), Some("other".into()));
        assert_eq!(
            database.jobs(&filter, None, 1).await.unwrap().jobs[0].id,
            pending
        );
        filter.kind = Some("handler:".into());
        let family = database.jobs(&filter, None, 10).await.unwrap().jobs;
        assert_eq!(
            family
                .iter()
                .map(|job| job.event_id.as_deref())
                .collect::<Vec<_>>(),
            [Some("evt_1")]
        );
    }

    async fn j7_replaying_a_job_that_succeeded_repeats_no_effect(place: &TestDatabase) {
        let database = open(place).await;
        let id = enqueue(&database, "work").await;
        let worker = worker(&database, work(), apply);
        let claim = worker.claim().await.unwrap().remove(0);
        assert_eq!(database.replay(id).await.unwrap(), Replay::Running);
        claim.run().await.unwrap();
        assert_eq!(database.replay(id).await.unwrap(), Replay::AlreadyApplied);
        worker.run_due().await.unwrap();
        assert_eq!(effects(&database).await.len(), 1);
    }

    async fn the_jobs_that_died_in_a_period_are_replayed_together(place: &TestDatabase) {
        let database = open_frozen(place).await;
        let start = database.now();
        for _ in 0..4 {
            enqueue(&database, "work").await;
            quitter(&database).run_due().await.unwrap();
            database.clock().advance(HOUR);
        }
        assert_eq!(
            database
                .replay_dead(Some(start + HOUR), Some(start + HOUR * 3))
                .await
                .unwrap(),
            2
        );
        let states: Vec<_> = jobs(&database)
            .await
            .iter()
            .map(|job| job.state.as_str())
            .collect();
        assert_eq!(states, ["dead", "pending", "pending", "dead"]);
        assert_eq!(database.replay_dead(None, None).await.unwrap(), 2);
    }

    async fn stats_give_the_oldest_due_job_of_each_kind_and_the_dead(place: &TestDatabase) {
        let database = open_frozen(place).await;
        enqueue(&database, "work").await;
        quitter(&database).run_due().await.unwrap();
        enqueue(&database, "late").await;
        database.clock().advance(HOUR);
        database.wake("late", "key").await.unwrap();
        enqueue(&database, "busy").await;
        let _running = worker(&database, Kind::new("busy").unwrap(), finish)
            .claim()
            .await
            .unwrap();

        let stats = database.stats().await.unwrap();
        let kinds: Vec<_> = stats
            .kinds
            .iter()
            .map(|each| (&*each.kind, each.oldest_due))
            .collect();
        assert_eq!(
            (kinds, stats.dead),
            (vec![("busy", Duration::ZERO), ("late", HOUR)], 1)
        );
    }

    async fn j7_pruning_removes_only_old_finished_work(place: &TestDatabase) {
        let (database, receiver) = (open(place).await, Receiver::start().await);
        let neighbour =
            Outbox::new(open_as(place.url(), Scope::new("shop", Environment::Live).unwrap()).await);
        publish(&neighbour, event("neighbour")).await;
        let outbox = outbox_to(&database, webhook("shop", &receiver).retry_schedule([]));
        publish(&outbox, event("delivered")).await;
        publish(&outbox, event("payment").subject("pay_1")).await;
        courier(&outbox).run_due().await.unwrap();
        receiver.answer(500);
        publish(&outbox, event("dead")).await;
        courier(&outbox).run_due().await.unwrap();
        publish(&outbox, event("pending")).await;

        let prune_after = async |days| {
            database.clock().advance(DAY * days);
            Retention::default().prune(&database).await.unwrap();
        };
        prune_after(29).await;
        assert_eq!(jobs(&database).await.len(), 4);
        prune_after(2).await;
        let left: Vec<_> = jobs(&database)
            .await
            .into_iter()
            .filter_map(|job| job.event_id)
            .collect();
        assert_eq!(left, ["dead", "pending"]);
        assert_eq!(count(&database, "inbox_attempts").await, 1);
        assert!(
            !publish(&outbox, event("delivered")).await,
            "duplicates are still stopped"
        );
        prune_after(60).await;
        assert_eq!(event_ids(&outbox).await, ["payment", "dead", "pending"]);
        assert_eq!(event_ids(&neighbour).await, ["neighbour"]);
    }

    async fn a_worker_prunes_more_than_one_batch_by_itself(place: &TestDatabase) {
        let database = open(place).await;
        let old_jobs = "
            WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1200)
            INSERT INTO inbox_jobs (app, environment, kind, state, priority, run_at, created_at, finished_at)
            SELECT $1, $2, 'work', CASE WHEN n <= 600 THEN 'dead' ELSE 'done' END, 1, 0, 0, 0 FROM numbers";
        database.scoped(old_jobs).execute().await.unwrap();
        let _running = Running::start(
            Worker::new(database.clone())
                .prune(Retention::default())
                .unwrap(),
        );
        eventually("only the dead are left", || async {
            count(&database, "inbox_jobs WHERE kind = 'work'").await == 600
        })
        .await;
    }
);

#[tokio::test]
async fn a_backup_is_consistent_while_a_write_is_open_and_overwrites_nothing() {
    let (place, copy) = (TestDatabase::sqlite(), TestDatabase::sqlite());
    let database = open(&place).await;
    begin_effect(&database, "committed")
        .await
        .unwrap()
        .commit()
        .await
        .unwrap();
    let _open = begin_effect(&database, "uncommitted").await.unwrap();
    database.backup(copy.url().as_ref()).await.unwrap();

    assert!(database.backup(copy.url().as_ref()).await.is_err());
    assert_eq!(effects(&open(&copy).await).await, ["committed"]);
}
