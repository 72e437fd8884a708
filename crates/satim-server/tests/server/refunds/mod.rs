//! Moving money through the API, with the simulator's ledger as the judge.

mod crashes;
mod holds;
mod reviews;
mod set_aside;
mod system_errors;

use std::time::Duration;

use futures_util::future::join_all;
use reqwest::RequestBuilder;
use satim_simulator::{Endpoint, Fault};
use serde_json::{Value, json};
use testkit::{TestDatabase, on_both_engines};

use crate::harness::{Reply, Shop};

/// A refund of 300 dinars, still to be sent.
fn refund(shop: &Shop, id: &str, key: &str) -> RequestBuilder {
    shop.operation(id, "refunds", key, json!({ "amount": "300.00" }))
}

/// The operation, settled or not: that depends on how busy the machine is.
async fn accepted(request: RequestBuilder) -> Value {
    let reply = Reply::once_available(request).await;
    let operation = reply.json(if reply.status == 200 { 200 } else { 202 });
    assert_eq!(
        reply.status == 200,
        operation["status"] == "succeeded" || operation["status"] == "failed"
    );
    operation
}

/// The refund under `key` succeeds, its retry says so, and the gateway was asked once.
async fn assert_refunded_once(shop: &Shop, id: &str, order: &str) {
    shop.until_operation(id, "succeeded").await;
    assert_eq!(
        Reply::to(refund(shop, id, "key")).await.json(200)["status"],
        "succeeded"
    );
    shop.assert_books(id, order, 1500, 300).await;
    assert_eq!(shop.calls(order, Endpoint::Refund), 1);
    let events = shop.event_types(id).await;
    assert_eq!(
        events
            .iter()
            .filter(|event| *event == "payment.refunded")
            .count(),
        1
    );
    assert_eq!(shop.payment(id).await["review"], Value::Null);
}

on_both_engines!(
    async fn refunds_in_a_row_and_one_at_the_gateway_add_up(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.paid("order-1").await;
        accepted(refund(&shop, &id, "key")).await;
        assert_refunded_once(&shop, &id, &order).await;

        shop.gateway.refund(&order, 20_000).unwrap();
        shop.assert_books(&id, &order, 1500, 500).await;
        let too_much = shop.operation(&id, "refunds", "too much", json!({ "amount": "1001" }));
        Reply::to(too_much)
            .await
            .problem(422, "amount_over_balance");

        assert_eq!(
            accepted(shop.operation(&id, "refunds", "the rest", json!({}))).await["amount"],
            "1000.00"
        );
        shop.assert_books(&id, &order, 1500, 1500).await;
        assert_eq!(shop.payment(&id).await["status"], "refunded");
        shop.server.until_delivered(4).await;
    }

    async fn p8_a_double_click_on_two_instances_is_one_refund(database: &TestDatabase) {
        let mut shop = Shop::open(database).await;
        let (id, order) = shop.paid("order-1").await;
        let mut clicks: Vec<_> = (0..5).map(|_| refund(&shop, &id, "key")).collect();
        let _first = std::mem::replace(&mut shop.server, shop.folder.serve().await);
        clicks.extend((0..5).map(|_| refund(&shop, &id, "key")));

        let operations = join_all(clicks.into_iter().map(accepted)).await;
        assert!(
            operations
                .iter()
                .all(|operation| operation["id"] == operations[0]["id"])
        );
        assert_refunded_once(&shop, &id, &order).await;
        let other_terms = shop.operation(&id, "refunds", "key", json!({ "amount": "400.00" }));
        Reply::to(other_terms)
            .await
            .problem(409, "idempotency_key_reused");
    }

    async fn p8_a_second_key_is_refused_while_a_refund_is_on_its_way(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.paid("order-1").await;
        shop.gateway.fault(Endpoint::Refund, Fault::HoldBefore);
        // The shop gives up waiting, which must not stop the refund half-way.
        tokio::select! {
            () = async { drop(refund(&shop, &id, "key").send().await); std::future::pending().await } => {}
            () = shop.until_held(&order) => {}
        }
        Reply::to(refund(&shop, &id, "second click"))
            .await
            .problem(409, "operation_open");
        shop.gateway.release();
        assert_refunded_once(&shop, &id, &order).await;
    }

    async fn p9_a_refund_whose_reply_is_lost_is_settled_by_reading(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.paid("order-1").await;
        shop.gateway.fault(Endpoint::Refund, Fault::LoseReply);
        accepted(refund(&shop, &id, "key")).await;
        assert_refunded_once(&shop, &id, &order).await;
    }

    async fn p9_a_refund_applied_late_is_in_review_until_it_lands(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.paid("order-1").await;
        shop.gateway
            .fault(Endpoint::Refund, Fault::ApplyLate(Duration::from_mins(10)));
        accepted(refund(&shop, &id, "key")).await;
        let review = shop.until_review(&id, "operation_unknown").await;
        shop.assert_books(&id, &order, 1500, 0).await;

        assert_eq!(
            Reply::to(refund(&shop, &id, "key")).await.json(202)["status"],
            "unknown"
        );
        Reply::to(refund(&shop, &id, "another key"))
            .await
            .problem(409, "operation_open");
        shop.close_review(&review, "failed")
            .await
            .problem(409, "waiting_period");

        shop.gateway.advance(Duration::from_mins(10));
        assert_refunded_once(&shop, &id, &order).await;
    }

    async fn p9_a_refused_refund_fails_and_only_a_new_key_tries_again(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.paid("order-1").await;
        shop.gateway.fault(Endpoint::Refund, Fault::ErrorCode(5));
        accepted(refund(&shop, &id, "key")).await;
        shop.delivered(&id, "payment.operation_failed").await;
        assert_eq!(
            Reply::to(refund(&shop, &id, "key")).await.json(200)["status"],
            "failed"
        );
        shop.assert_books(&id, &order, 1500, 0).await;

        accepted(refund(&shop, &id, "new key")).await;
        shop.assert_books(&id, &order, 1500, 300).await;
        assert_eq!(shop.calls(&order, Endpoint::Refund), 2);
    }
);
