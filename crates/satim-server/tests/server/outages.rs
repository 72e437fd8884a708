//! A database that is stopped, locked or full gives 503, and nothing that was accepted is lost.

use futures_util::future::join_all;
use reqwest::Method;
use satim_inbox::{Database, Environment, Scope};
use satim_simulator::{CALLBACK_SECRET, cards};
use serde_json::json;
use testkit::{Cluster, TestDatabase, eventually, on_both_engines};

use crate::harness::inbox::{order_paid, source};
use crate::harness::{Folder, Inbox, Reply, SHORT_LEASE, Server, Shop, text};
use crate::operating::readiness::{DOWN, health};

fn assert_unavailable(reply: &Reply) {
    let problem = reply.json(503);
    assert_eq!(problem["code"], "database_unavailable");
    assert!(text(&problem, "detail").ends_with("again"), "{problem}");
    assert_eq!(reply.header("retry-after"), "5");
}

fn create(server: &Server) -> impl Future<Output = Reply> {
    server.post(
        "/v1/payments",
        json!({ "reference": "during the outage", "amount": "1500" }),
    )
}

on_both_engines!(
    async fn j1_a_locked_database_gives_503_until_it_is_free(database: &TestDatabase) {
        let shop = Shop::open_with(database, &source("monedo")).await;
        let intruder = Database::open(
            database.url(),
            Scope::new("other", Environment::Test).unwrap(),
        )
        .await
        .unwrap();
        let mut lock = intruder.begin().await.unwrap();
        if database.is_postgres() {
            lock.query("LOCK TABLE inbox_jobs").execute().await.unwrap();
        }
        let hook = Reply::to(shop.server.hook("monedo", &order_paid("evt_1")));
        let (hook, payment, health) =
            tokio::join!(hook, create(&shop.server), shop.server.get("/healthz"));
        assert_unavailable(&hook);
        assert_unavailable(&payment);
        assert_eq!(health.status, 200);

        drop(lock);
        assert_eq!(shop.server.offer("evt_1").await, 204);
        shop.paid("during the outage").await;
        shop.server.until_delivered(2).await;
    }
);

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn j1_a_full_disk_gives_503_and_loses_nothing() {
    let database = TestDatabase::sqlite();
    let mut inbox = Inbox::open_in(Folder::new(&database), SHORT_LEASE).await;
    inbox.server.kill().await;
    // Past 2 MiB, no file of this process can grow.
    inbox.server = inbox
        .folder
        .serve_after("trap '' XFSZ; ulimit -f 4096")
        .await;

    let (mut accepted, mut refused) = (Vec::new(), Vec::new());
    for number in 1000.. {
        let id = format!("evt_{number}");
        let reply = Reply::to(inbox.server.hook("monedo", &order_paid(&id))).await;
        if reply.status == 204 {
            accepted.push(id);
            assert!(number < 5000, "the disk never filled");
        } else {
            assert_unavailable(&reply);
            assert_eq!(health(&inbox.server).await, DOWN);
            refused.push(id);
            if refused.len() == 20 {
                break;
            }
        }
    }
    assert_eq!(inbox.server.get("/healthz").await.status, 200);
    assert!(!accepted.is_empty());

    inbox.restart_with("").await;
    inbox.server.until_delivered(accepted.len()).await;
    assert_eq!(inbox.delivered(), accepted);
    assert_eq!(inbox.server.offer(&refused[0]).await, 204);
    inbox.server.until_delivered(accepted.len() + 1).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL's initdb and pg_ctl"]
async fn j1_a_stopped_database_gives_503_and_the_service_recovers_with_no_restart() {
    let (cluster, unused) = (Cluster::launch(), TestDatabase::sqlite());
    let url = cluster.url().replace('@', ":the-database-password@");
    let settings = format!(
        "{SHORT_LEASE}database = '{url}'\ngateway.callback_secrets = ['{CALLBACK_SECRET}']\n"
    );
    let shop = Shop::open_with(&unused, &(settings + &source("monedo"))).await;
    let (server, id) = (&shop.server, shop.create("order-1").await);
    let order = shop.attempt(&id).await;
    assert_eq!(server.offer("before").await, 204);

    cluster.stop();
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    let callback = format!("/callbacks/satim?{}", shop.gateway.callbacks()[0].query);
    let mut requests: Vec<_> = (0..50)
        .map(|_| server.hook("monedo", &order_paid("during")))
        .collect();
    requests.extend(
        ["/readyz", "/v1/events", "/v1/payments", &callback]
            .map(|path| server.api(Method::GET, path)),
    );
    let (replies, payment, metrics) = tokio::join!(
        join_all(requests.into_iter().map(Reply::to)),
        create(server),
        server.get("/metrics")
    );
    replies
        .iter()
        .chain([&payment])
        .for_each(assert_unavailable);
    assert!(metrics.text().contains("\nsatim_database_up 0\n"));
    assert_eq!(server.get("/healthz").await.status, 200);

    cluster.start();
    eventually("/readyz", || async {
        server.get("/readyz").await.status == 200
    })
    .await;
    eventually("the intake", || async {
        server.offer("during").await == 204
    })
    .await;
    shop.delivered(&id, "payment.paid").await;
    server.until_delivered(3).await;

    let logs = server.process.output();
    assert!(
        (1..50).contains(&logs.matches("event not stored").count()),
        "an outage is logged, with no flood"
    );
    assert!(!logs.contains("the-database-password"));
}
