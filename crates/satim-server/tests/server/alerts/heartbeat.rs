//! The heartbeat is called only while the service really works.

use testkit::{Receiver, TestDatabase, eventually, on_both_engines};

use crate::cli::assert_says;
use crate::harness::{Folder, Server};

fn beating(database: &TestDatabase, monitor: &Receiver) -> Folder {
    Folder::new(database).with(&format!(
        "log.level = 'trace'
         jobs.lease = '1s'
         alerts = {{ heartbeat = '{}/ping/the-token', heartbeat_interval = '1s' }}",
        monitor.url()
    ))
}

on_both_engines!(
    async fn it_needs_a_worker_outlasts_a_kill_and_is_never_logged(database: &TestDatabase) {
        let monitor = Receiver::start().await;
        let folder = beating(database, &monitor);
        let idle = Server::start(folder.command(&["serve", "--no-worker"])).await;
        eventually("a beat that is overdue", || async {
            let scrape = idle.get("/metrics").await.text();
            let mut waits = scrape
                .lines()
                .filter_map(|it| it.split_once(r#"{kind="heartbeat"} "#));
            waits.any(|(_, wait)| wait.parse::<f64>().unwrap() > 1.0)
        })
        .await;
        assert!(monitor.received().is_empty());

        let worker = folder.serve().await;
        assert_eq!(monitor.wait_for(2).await[0].target, "/ping/the-token");
        worker.kill().await;
        monitor.go_down();
        let worker = folder.serve().await;
        assert_says(
            &worker.process.line_with("alerts.heartbeat").await,
            &["WARN"],
        );
        let job = idle.jobs("kind=heartbeat").await.remove(0);
        assert!(!format!("{job}{}", worker.process.output()).contains("the-token"));
        let before = monitor.received().len();
        monitor.come_up();
        monitor.wait_for(before + 1).await;

        // Once the setting is gone, no job is left waiting.
        worker.kill().await;
        let _worker = Folder::new(database).serve().await;
        eventually("the end of the job", || async {
            idle.jobs("kind=heartbeat").await[0]["state"] == "done"
        })
        .await;
    }
);

#[tokio::test]
async fn it_stops_while_the_database_takes_no_writes_or_a_payment_is_not_read() {
    let (database, monitor) = (TestDatabase::sqlite(), Receiver::start().await);
    let folder = beating(&database, &monitor);
    let server = folder.serve().await;
    monitor.wait_for(1).await;
    let tables = crate::harness::open_tables(database.url()).await;
    let (lock, before) = (tables.begin().await.unwrap(), monitor.received().len());
    // That takes three seconds. One beat may have been under way.
    eventually("a failed write", || async {
        server.get("/readyz").await.status == 503
    })
    .await;
    assert!(monitor.received().len() <= before + 1);
    drop(lock);
    monitor.wait_for(before + 2).await;

    // Without a gateway, nothing runs this job.
    let overdue =
        "INSERT INTO inbox_jobs (app, environment, kind, key, priority, run_at, created_at)
                   VALUES ($1, $2, 'payment', 'pay_1', 1, 0, 0)";
    tables.scoped(overdue).execute().await.unwrap();
    server.process.line_with("the heartbeat is held back").await;
    let before = monitor.received().len();
    let read = tables.query("DELETE FROM inbox_jobs WHERE kind = 'payment'");
    read.execute().await.unwrap();
    monitor.wait_for(before + 1).await;
}
