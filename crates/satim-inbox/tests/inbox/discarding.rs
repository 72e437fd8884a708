use satim_inbox::{
    Database, Discard, Environment, ErrorKind, JobId, JobState, Outcome, Replay, Retention, Scope,
};
use testkit::TestDatabase;

use crate::fixtures::*;

async fn dead_job(database: &Database) -> JobId {
    let id = enqueue(database, "work").await;
    let quitter = worker(database, work(), |_| async {
        Ok(Outcome::give_up("hopeless"))
    });
    quitter.run_due().await.unwrap();
    id
}

testkit::on_both_engines!(
    async fn j7_a_discarded_job_is_no_dead_letter_and_stays_on_the_record(place: &TestDatabase) {
        let database = open_frozen(place).await;
        let (id, other) = (dead_job(&database).await, dead_job(&database).await);
        database.clock().advance(HOUR);
        let then = database.now();
        assert_eq!(
            database.discard(id, "accounts").await.unwrap(),
            Discard::Discarded
        );
        assert_eq!(database.stats().await.unwrap().dead, 1);

        database.clock().advance(DAY * 400);
        Retention::default().prune(&database).await.unwrap();
        assert_eq!(
            database.discard(id, "support").await.unwrap(),
            Discard::AlreadyDiscarded
        );
        assert_eq!(database.replay_dead(None, None).await.unwrap(), 1);
        assert_eq!(worker(&database, work(), apply).run_due().await.unwrap(), 1);
        assert_eq!(effects(&database).await, [other.to_string()]);

        let job = database.job(id).await.unwrap().unwrap();
        assert_eq!((job.state, job.attempts.len()), (JobState::Discarded, 1));
        assert_eq!(
            (job.discarded_by.as_deref(), job.discarded_at),
            (Some("accounts"), Some(then))
        );
    }

    async fn a_job_that_was_discarded_by_mistake_can_be_replayed(place: &TestDatabase) {
        let database = open(place).await;
        let id = dead_job(&database).await;
        database.discard(id, "accounts").await.unwrap();
        assert_eq!(database.replay(id).await.unwrap(), Replay::Queued);
        worker(&database, work(), finish).run_due().await.unwrap();

        let job = only_job(&database).await;
        assert_eq!((job.state, job.tries, job.runs), (JobState::Done, 0, 2));
        assert_eq!(job.discarded_by.as_deref(), Some("accounts"));
    }

    async fn only_a_dead_job_of_this_app_can_be_discarded(place: &TestDatabase) {
        let database = open(place).await;
        let dead = dead_job(&database).await;
        let other_app = open_as(place.url(), Scope::new("other", Environment::Test).unwrap()).await;
        assert_eq!(
            other_app.discard(dead, "them").await.unwrap(),
            Discard::NotFound
        );
        assert_eq!(
            database.discard(dead, "").await.unwrap_err().kind(),
            ErrorKind::Invalid
        );

        let (id, worker) = (
            enqueue(&database, "work").await,
            worker(&database, work(), finish),
        );
        let discard = async || database.discard(id, "accounts").await.unwrap();
        assert_eq!(discard().await, Discard::NotDead(JobState::Pending));
        let claim = worker.claim().await.unwrap().remove(0);
        assert_eq!(discard().await, Discard::NotDead(JobState::Running));
        claim.run().await.unwrap();
        assert_eq!(discard().await, Discard::NotDead(JobState::Done));
        assert!(
            jobs(&database)
                .await
                .iter()
                .all(|job| job.discarded_at.is_none())
        );
    }
);
