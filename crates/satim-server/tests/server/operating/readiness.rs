//! `/readyz` and `satim_database_up` follow the database, with no other write to prompt them.

use std::time::Instant;

use futures_util::future::join_all;
use testkit::{Cluster, TestDatabase, eventually};
use tokio::process::Command;

use crate::harness::inbox::source;
use crate::harness::{Folder, Server, open_tables};

const UP: (u16, bool) = (200, true);
pub(crate) const DOWN: (u16, bool) = (503, false);

/// The status of `/readyz`, and whether `satim_database_up` is 1.
pub(crate) async fn health(server: &Server) -> (u16, bool) {
    let (ready, metrics) = tokio::join!(server.get("/readyz"), server.get("/metrics"));
    let scrape = metrics.text();
    let up = scrape
        .lines()
        .find_map(|line| line.strip_prefix("satim_database_up "));
    (ready.status, up.unwrap() == "1")
}

async fn until(server: &Server, expected: (u16, bool)) {
    eventually(&format!("{expected:?}"), || async {
        health(server).await == expected
    })
    .await;
}

#[tokio::test]
async fn a_sqlite_file_that_another_process_has_locked_is_down_until_it_is_free() {
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database);
    let server = folder.serve().await;
    assert_eq!(health(&server).await, UP);

    let other = open_tables(database.url()).await;
    let lock = other.begin().await.unwrap();
    assert_eq!(health(&server).await, DOWN);
    let line = server.process.line_with("takes no writes").await;
    assert!(line.contains("locked"), "{line}");
    // What can still be read is still reported.
    assert!(
        server
            .get("/metrics")
            .await
            .text()
            .contains("\nsatim_dead_jobs 0\n")
    );

    lock.commit().await.unwrap();
    assert_eq!(health(&server).await, UP);
    server.process.line_with("takes writes again").await;
}

#[tokio::test]
#[ignore = "needs prlimit"]
async fn a_full_disk_is_down_until_there_is_room() {
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database).with(&source("monedo"));
    let server = folder.serve_after("trap '' XFSZ").await;
    let limit_files_to = async |size: &str| {
        let limit = [
            format!("--pid={}", server.process.id()),
            format!("--fsize={size}:"),
        ];
        assert!(
            Command::new("prlimit")
                .args(limit)
                .status()
                .await
                .unwrap()
                .success()
        );
    };
    assert_eq!(health(&server).await, UP);

    let log = std::fs::metadata(format!("{}-wal", database.url())).unwrap();
    limit_files_to(&log.len().to_string()).await;
    assert_eq!(health(&server).await, DOWN);
    assert_eq!(server.offer("evt_1").await, 503);

    limit_files_to("unlimited").await;
    assert_eq!(health(&server).await, UP);
    assert_eq!(server.offer("evt_1").await, 204);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL's initdb and pg_ctl"]
async fn a_read_only_postgres_is_down_until_it_takes_writes() {
    let (cluster, unused) = (Cluster::launch(), TestDatabase::sqlite());
    let settings = format!("database = '{}'\n{}", cluster.url(), source("monedo"));
    let folder = Folder::new(&unused).with(&settings);
    let server = folder.serve().await;

    let end_sessions = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                        WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()";
    // The first changes the open sessions. Under the second, each stays as it began.
    for (scope, then) in [
        ("SYSTEM", "SELECT pg_reload_conf()"),
        ("DATABASE postgres", end_sessions),
    ] {
        assert_eq!(health(&server).await, UP);
        cluster.run(&format!(
            "ALTER {scope} SET default_transaction_read_only = on"
        ));
        cluster.run(then);
        eventually("reads, and no writes", || async {
            let lists = join_all((0..20).map(|_| server.get("/v1/jobs"))).await;
            lists.iter().all(|list| list.status == 200) && health(&server).await == DOWN
        })
        .await;
        assert_eq!(server.offer(scope).await, 503);
        let check = folder.run(&["check"]).await;
        assert!(
            check.code == 1 && check.stdout.contains("read-only"),
            "{check:?}"
        );

        cluster.run(&format!(
            "ALTER {scope} RESET default_transaction_read_only"
        ));
        cluster.run("SELECT pg_reload_conf()");
        until(&server, UP).await;
        eventually("writes on every connection", || async {
            let mut statuses = Vec::new();
            for _ in 0..20 {
                statuses.push(server.offer(scope).await);
            }
            statuses == [204; 20]
        })
        .await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_flood_of_probes_makes_five_writes_a_second_at_most() {
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database);
    let server = folder.serve().await;
    let started = Instant::now();
    join_all((0..30).map(|_| async {
        for _ in 0..10 {
            assert_eq!(server.get("/readyz").await.status, 200);
        }
    }))
    .await;
    // A slow machine only raises the allowance.
    let allowed = 1 + started.elapsed().as_millis() as i64 / 200;
    let tables = open_tables(database.url()).await;
    let row = tables.query("SELECT pings FROM inbox_pings").one().await;
    let pings: i64 = row.unwrap().get("pings").unwrap();
    assert!((10..=allowed).contains(&pings), "{pings} of {allowed}");
}
