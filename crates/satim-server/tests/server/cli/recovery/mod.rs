//! A restore loses no paid order: `restore`, `reconcile`, `recovery` and `payments adopt` together.

mod by_hand;
mod files;

use satim_simulator::{Endpoint, Fault, cards};
use serde_json::{Value, json};
use testkit::{TestDatabase, on_both_engines};

use super::backups::{back_up, restore};
use super::{assert_says, column, json, run};
use crate::harness::{Reply, Server, Shop, text};
use crate::operating::metrics;

/// The search asks about hundreds of numbers, which takes seconds under the usual cap.
const NO_CAP: &str = "gateway.reads_per_second = 0";

/// A payment that the backup has as open, and that was paid since.
struct Lost {
    id: String,
    order: String,
    event_id: Value,
}

/// Leaves the service stopped.
async fn pay_after_a_backup(shop: &Shop, database: &TestDatabase) -> Lost {
    let id = shop.create("order-1").await;
    back_up(&shop.folder, database).await;
    let order = shop.pay(&id, cards::ACCEPTED).await;
    let event_id = shop.delivered(&id, "payment.paid").await.json()["id"].take();
    shop.server.kill().await;
    Lost {
        id,
        order,
        event_id,
    }
}

/// As when a disk is lost. On PostgreSQL, pg_restore always leaves nothing of the database.
fn lose(database: &TestDatabase) {
    if !database.is_postgres() {
        for suffix in ["", "-wal", "-shm"] {
            drop(std::fs::remove_file(format!("{}{suffix}", database.url())));
        }
    }
}

async fn click(shop: &Shop, id: &str) -> Reply {
    shop.server
        .post(&format!("/v1/payments/{id}/attempts"), json!({}))
        .await
}

async fn assert_paid_once(shop: &Shop, lost: &Lost) {
    shop.assert_books(&lost.id, &lost.order, 1500, 0).await;
    let events = shop.server.events().await;
    let ours = events.iter().filter(|event| event["data"]["id"] == lost.id);
    let ours: Vec<_> = ours
        .map(|event| (text(event, "type"), &event["id"]))
        .collect();
    assert_eq!(ours, [("payment.paid", &lost.event_id)]);
    click(shop, &lost.id).await.problem(409, "payment_not_open");
}

async fn assert_customers_can_pay(shop: &Shop) {
    metrics::until(&shop.server, "satim_recovering", |it| it == 0.0).await;
    assert_eq!(
        json(&shop.folder, "recovery", 0).await,
        json!({ "recovery": null })
    );
    shop.paid("after the recovery").await;
}

on_both_engines!(
    async fn v2_a_payment_paid_since_the_backup_is_paid_once_under_the_same_event_id(
        database: &TestDatabase,
    ) {
        let mut shop = Shop::open_with(database, NO_CAP).await;
        let lost = pay_after_a_backup(&shop, database).await;
        let restored = restore(&shop.folder, database).await;
        assert_eq!(restored["previous_database_error"], Value::Null);
        assert_eq!(
            restored["recovery"]["orders_found"],
            u64::from(!database.is_postgres())
        );

        shop.server = shop.folder.serve().await;
        assert_says(
            &run(&shop.folder, "reconcile", 0).await.stdout,
            &["Read 1 payment ", "match the gateway"],
        );
        assert_paid_once(&shop, &lost).await;
        assert_eq!(shop.gateway.orders().len(), 1);
        assert_customers_can_pay(&shop).await;
    }

    async fn v4_with_only_the_backup_nobody_pays_until_the_gateway_has_been_searched(
        database: &TestDatabase,
    ) {
        let mut shop = Shop::open(database).await;
        let lost = pay_after_a_backup(&shop, database).await;
        lose(database);
        let restored = restore(&shop.folder, database).await;
        assert_eq!(restored["recovery"]["orders_found"], 0);
        assert_eq!(
            restored["previous_database_error"].is_string(),
            !database.is_postgres()
        );

        shop.server = Server::start(shop.folder.command(&["serve", "--no-worker"])).await;
        let held = click(&shop, &lost.id).await;
        held.problem(503, "recovering");
        assert_eq!(held.header("retry-after"), "5");
        metrics::until(&shop.server, "satim_recovering", |it| it == 1.0).await;
        for line in ["check", "recovery"] {
            assert_says(
                &run(&shop.folder, line, 0).await.stdout,
                &["customer can start paying", "ends by itself"],
            );
        }

        let report = json(&shop.folder, "reconcile", 0).await;
        assert_eq!(
            (&report["orders_found"], &report["recovery"]),
            (&json!(1), &Value::Null)
        );
        assert_eq!(column(&report["differences"], "kind"), ["mended"]);
        shop.restart().await;
        assert_paid_once(&shop, &lost).await;
        assert_customers_can_pay(&shop).await;
    }

    async fn v3_a_payment_created_since_the_backup_is_rebuilt_in_review(database: &TestDatabase) {
        let mut shop = Shop::open_with(database, NO_CAP).await;
        back_up(&shop.folder, database).await;
        let (id, order) = shop.paid("order-1").await;
        let event_id = shop.delivered(&id, "payment.paid").await.json()["id"].take();
        shop.server.kill().await;
        restore(&shop.folder, database).await;

        assert_says(
            &run(&shop.folder, "reconcile", 1).await.stdout,
            &[&id, "order-1", "recovered_order"],
        );
        shop.server = shop.folder.serve().await;
        let again = json!({ "reference": "order-1", "amount": "1500" });
        assert_eq!(
            shop.server.post("/v1/payments", again).await.json(200)["id"],
            id
        );
        click(&shop, &id).await.problem(409, "payment_in_review");

        let review = shop.until_review(&id, "recovered_order").await;
        shop.close_review(&review, "accept").await.json(200);
        shop.assert_books(&id, &order, 1500, 0).await;
        assert_eq!(shop.server.events().await.last().unwrap()["id"], event_id);
    }

    async fn reconcile_vouches_for_nothing_while_the_gateway_cannot_be_searched(
        database: &TestDatabase,
    ) {
        let mut shop = Shop::open_with(database, NO_CAP).await;
        let lost = pay_after_a_backup(&shop, database).await;
        lose(database);
        restore(&shop.folder, database).await;

        shop.gateway
            .fault_until_cleared(Endpoint::StatusExtended, Fault::Http(503));
        let said = run(&shop.folder, "reconcile", 1).await.stdout;
        assert_says(&said, &["may still lack orders"]);
        assert!(!said.contains("match the gateway"), "{said}");

        shop.gateway.clear_faults();
        shop.server = shop.folder.serve().await;
        assert_paid_once(&shop, &lost).await;
    }
);
