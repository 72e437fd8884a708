//! Holds, their capture, and cancellation.

use satim_simulator::{Access, Endpoint, Fault, Status, cards};
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::{accepted, refund};
use crate::harness::{Reply, Shop, text};

async fn manual(shop: &Shop) -> String {
    let request = json!({ "reference": "room-1", "amount": "1500.00", "capture": "manual" });
    text(&shop.create_with(request).await, "id").into()
}

async fn held(shop: &Shop) -> (String, String) {
    let id = manual(shop).await;
    let order = shop.pay(&id, cards::ACCEPTED).await;
    shop.delivered(&id, "payment.authorized").await;
    shop.assert_books(&id, &order, 0, 0).await;
    (id, order)
}

on_both_engines!(
    async fn p10_a_hold_is_captured_once_in_part_even_if_the_reply_is_lost(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = held(&shop).await;
        let capture =
            |key, amount| shop.operation(&id, "capture", key, json!({ "amount": amount }));
        assert_eq!(Reply::to(refund(&shop, &id, "too early")).await.status, 409);
        Reply::to(capture("too much", "1501"))
            .await
            .problem(422, "amount_over_balance");

        shop.gateway.fault(Endpoint::Deposit, Fault::LoseReply);
        accepted(capture("key", "1000")).await;
        shop.until_operation(&id, "succeeded").await;
        shop.assert_books(&id, &order, 1000, 0).await;
        assert_eq!(
            Reply::to(capture("key", "1000")).await.json(200)["status"],
            "succeeded"
        );
        assert_eq!(Reply::to(capture("the rest", "500")).await.status, 409);
        assert_eq!(shop.calls(&order, Endpoint::Deposit), 1);

        accepted(refund(&shop, &id, "refund")).await;
        shop.assert_books(&id, &order, 1000, 300).await;
        assert_eq!(
            shop.event_types(&id).await,
            ["payment.authorized", "payment.paid", "payment.refunded"]
        );
    }

    async fn cancelling_a_hold_reverses_it_once_and_frees_its_reference(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = held(&shop).await;
        let cancel = async || {
            shop.server
                .post(&format!("/v1/payments/{id}/cancel"), json!({}))
                .await
                .json(200)
        };
        tokio::join!(cancel(), cancel());
        shop.delivered(&id, "payment.reversed").await;

        assert_eq!(cancel().await["status"], "reversed");
        assert_eq!(
            (
                shop.order(&order).status,
                shop.calls(&order, Endpoint::Reverse)
            ),
            (Status::Reversed, 1)
        );
        assert_eq!(
            Reply::to(shop.operation(&id, "capture", "key", json!({})))
                .await
                .status,
            409
        );
        assert_ne!(manual(&shop).await, id);
    }

    async fn a_terminal_with_three_calls_pays_and_refunds_but_says_why_it_cannot_hold(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        shop.gateway
            .switch(|switches| switches.undocumented_endpoints = Access::Denied);
        let hold = manual(&shop).await;
        let refusal = shop
            .server
            .post(&format!("/v1/payments/{hold}/attempts"), json!({}))
            .await;
        refusal.problem(409, "holds_unavailable");

        let (id, order) = shop.paid("order-1").await;
        accepted(refund(&shop, &id, "key")).await;
        super::assert_refunded_once(&shop, &id, &order).await;
    }
);
