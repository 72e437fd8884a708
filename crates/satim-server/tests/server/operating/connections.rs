//! Clients that connect, and then do little or nothing.

use std::time::Duration;

use futures_util::future::join_all;
use reqwest::Method;
use satim_simulator::cards;
use testkit::TestDatabase;

use crate::harness::inbox::source;
use crate::harness::{API_KEY, Folder, Reply, Shop, until_closed};

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_crowd_of_idle_clients_leaves_the_jobs_their_sockets() {
    let database = TestDatabase::sqlite();
    let mut shop = Shop::open(&database).await;
    shop.server.kill().await;
    shop.server = shop.folder.serve_after("ulimit -n 64").await;
    shop.server.process.line_with("ulimit -n").await;
    let id = shop.create("order-1").await;
    let order = shop.attempt(&id).await;

    let _crowd = join_all((0..100).map(|_| shop.server.connect(""))).await;
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    shop.delivered(&id, "payment.paid").await;
    assert!(!shop.server.process.output().contains("job failed"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_low_limit_on_open_files_is_raised_if_the_system_allows() {
    let database = TestDatabase::sqlite();
    let server = Folder::new(&database).serve_after("ulimit -S -n 64").await;
    let _crowd = join_all((0..100).map(|_| server.connect(""))).await;
    // Well within the time that it would take the crowd to be timed out and make room.
    let health = server
        .request(Method::GET, "/healthz")
        .timeout(Duration::from_secs(25));
    assert_eq!(Reply::to(health).await.status, 200);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "waits out the 30 s that a client is given"]
async fn slow_and_idle_connections_are_closed_and_hold_up_nobody() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open_with(&database, &source("monedo")).await;
    let half_a_body = |path| {
        format!(
            "POST {path} HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer {API_KEY}\r\nContent-Length: 9\r\n\r\n{{"
        )
    };
    let clients = [
        (String::new(), ""),
        ("GET /healthz HTTP/1.1\r\nHost: sh".into(), ""),
        ("GET /healthz HTTP/1.1\r\nHost: shop\r\n\r\n".into(), "ok\n"),
        (half_a_body("/v1/payments"), "incomplete_body"),
        (half_a_body("/hooks/monedo"), "incomplete_body"),
    ];
    let sockets = join_all(clients.iter().map(|(sent, _)| shop.server.connect(sent))).await;
    shop.paid("meanwhile").await;
    for (socket, (sent, last_words)) in sockets.into_iter().zip(&clients) {
        let answer = until_closed(socket).await;
        assert!(answer.contains(last_words), "{sent:?} got {answer:?}");
    }
}
