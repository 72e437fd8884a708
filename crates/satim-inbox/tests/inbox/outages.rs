use futures_util::future::join_all;
use satim_inbox::{Database, JobState, Outbox};
use testkit::{Cluster, Receiver, TestDatabase, eventually};

use crate::fixtures::*;
use crate::sender::*;

testkit::on_both_engines!(
    async fn j1_a_locked_database_gives_503_and_recovers(place: &TestDatabase) {
        let (database, other_process) = (open(place).await, open(place).await);
        let sender = Sender::to_monedo_source(&Outbox::new(database.clone())).await;
        let mut lock = other_process.begin().await.unwrap();
        if place.is_postgres() {
            lock.query("LOCK TABLE inbox_events")
                .execute()
                .await
                .unwrap();
        }
        let ids = ["a", "b", "c"];
        for response in join_all(ids.map(|id| sender.post("monedo", paid(id, "ord_1")))).await {
            assert_eq!(response.headers()["retry-after"], "5");
            assert_problem(response, 503, "send it again").await;
        }
        drop(lock);
        assert_eq!(join_all(ids.map(|id| sender.send(id))).await, [204; 3]);
        assert_eq!(count(&database, "inbox_events").await, 3);
    }
);

#[tokio::test]
async fn j1_a_full_disk_gives_503_and_loses_nothing() {
    let place = TestDatabase::sqlite();
    let database = open(&place).await;
    let sender = Sender::to_monedo_source(&Outbox::new(database.clone())).await;
    // SQLite reports this limit exactly as it reports a full disk.
    let limit_pages = async |pages| {
        database
            .query(format!("PRAGMA max_page_count = {pages}"))
            .execute()
            .await
            .unwrap()
    };
    limit_pages(1).await;
    let mut stored = 0;
    while sender.send(&format!("evt_{stored}")).await == 204 {
        stored += 1;
        assert!(stored < 1000, "the disk never filled");
    }
    assert_eq!(sender.send(&format!("evt_{stored}")).await, 503);
    assert!(
        begin_effect(&database, &"x".repeat(100_000))
            .await
            .unwrap_err()
            .is_outage()
    );
    assert_eq!(count(&database, "inbox_events").await, stored);

    limit_pages(1_000_000).await;
    assert_eq!(sender.send(&format!("evt_{stored}")).await, 204);
    begin_effect(&database, "transactions work again")
        .await
        .unwrap()
        .commit()
        .await
        .unwrap();
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL's initdb and pg_ctl"]
async fn intake_and_worker_outlast_a_stopped_database() {
    let (cluster, receiver) = (Cluster::launch(), Receiver::start().await);
    let database = open_as(&cluster.url(), shop()).await;
    let outbox = outbox_to(&database, webhook("shop", &receiver));
    let sender = Sender::to_monedo_source(&outbox).await;
    assert_eq!(sender.send("before").await, 204);

    cluster.stop();
    let _running = Running::start(courier(&outbox));
    let (status, ping) = tokio::join!(sender.send("during"), database.ping());
    assert!(status == 503 && ping.unwrap_err().is_outage());
    let error = Database::open(&cluster.url().replace('@', ":hunter2@"), shop())
        .await
        .unwrap_err();
    assert!(
        error.is_outage() && !format!("{error:?}").contains("hunter2"),
        "{error}"
    );

    cluster.start();
    eventually("intake recovers", || async {
        sender.send("during").await == 204
    })
    .await;
    assert_eq!(receiver.wait_for(2).await.len(), 2);
    wait_until(&database, jobs(&database).await[0].id, JobState::Done).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn a_statement_that_was_given_up_does_not_go_on_waiting() {
    let place = TestDatabase::postgres().await;
    let database = open(&place).await;
    enqueue(&database, "work").await;
    let mut lock = database.begin().await.unwrap();
    for statement in [
        "SET LOCAL idle_in_transaction_session_timeout = 0",
        "LOCK TABLE inbox_jobs",
    ] {
        lock.query(statement).execute().await.unwrap();
    }
    let claimed = worker(&database, work(), finish).claim().await;
    assert!(claimed.unwrap_err().is_outage());
    eventually("no session waits", || async {
        lock_waiters(&database).await == 0
    })
    .await;
    lock.commit().await.unwrap();
    assert_eq!(only_job(&database).await.tries, 0);
}
