//! Three instances on one PostgreSQL.

use std::cell::Cell;
use std::time::Duration;

use futures_util::future::join_all;
use nix::sys::signal::Signal;
use satim_simulator::{Endpoint, Fault, Target};
use serde_json::json;
use testkit::{Receiver, TestDatabase, eventually};

use crate::harness::inbox::{source, webhook_to};
use crate::harness::{Folder, NO_TIMER, SHORT_LEASE, Shop};

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn three_instances_share_the_work() {
    let (database, webhook) = (TestDatabase::postgres().await, Receiver::start().await);
    let folder = Folder::new(&database)
        .with(&source("monedo"))
        .with(&(webhook_to(&webhook) + "concurrency = 1"));
    let servers = join_all((0..3).map(|_| folder.serve())).await;
    webhook.delay(Duration::from_millis(200));

    let offered = Cell::new(0);
    eventually(
        "each instance has delivered some of the first one's events",
        || async {
            assert_eq!(
                servers[0]
                    .offer(&format!("evt_{}", offered.replace(offered.get() + 1)))
                    .await,
                204
            );
            servers
                .iter()
                .all(|server| server.process.output().contains("webhook:shop"))
        },
    )
    .await;
    webhook.delay(Duration::ZERO);
    servers[2].until_delivered(offered.get()).await;
    assert_eq!(webhook.received().len(), offered.get());
}

/// The frozen instance wakes up holding a balance which says that the refund is still to be sent.
#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn j3_an_instance_frozen_past_its_lease_changes_nothing_when_it_resumes() {
    let database = TestDatabase::postgres().await;
    let mut shop = Shop::open_with(
        &database,
        &[NO_TIMER, SHORT_LEASE, "gateway.timeout = '2m'"].concat(),
    )
    .await;
    let (id, order) = shop.paid_and_synced("order-1").await;
    shop.gateway.fault(Target::Any, Fault::HoldAfter);
    tokio::spawn(
        shop.operation(&id, "refunds", "key", json!({ "amount": "300" }))
            .send(),
    );
    shop.until_held(&order).await;
    shop.server.process.signal(Signal::SIGSTOP);

    shop.folder.set("jobs.lease = '30s'");
    let (second, _third) = tokio::join!(shop.folder.serve(), shop.folder.serve());
    let frozen = std::mem::replace(&mut shop.server, second);
    shop.until_operation(&id, "succeeded").await;
    shop.assert_books(&id, &order, 1500, 300).await;
    shop.server.until_delivered(2).await;
    let timeline = format!("/v1/payments/{id}/timeline");
    let state = async || {
        (
            shop.payment(&id).await,
            shop.server.get(&timeline).await.json(200),
            shop.server.events().await,
        )
    };
    let before = state().await;

    shop.gateway.release();
    frozen.process.signal(Signal::SIGCONT);
    frozen.process.line_with("lease_lost").await;
    assert!(frozen.process.end(Signal::SIGTERM).await.success());
    assert_eq!(state().await, before);
    assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
}
