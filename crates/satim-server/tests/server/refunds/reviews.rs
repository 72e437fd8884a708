//! Money that does not fit, and what a person does about it.

use satim_simulator::{Endpoint, Fault, cards};
use serde_json::{Value, json};
use testkit::{TestDatabase, on_both_engines};

use super::refund;
use crate::harness::{NO_TIMER, Shop};

on_both_engines!(
    async fn p6_a_payment_made_after_its_cancellation_can_be_accepted(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("order-1").await;
        let order = shop.attempt(&id).await;
        shop.keep_old_pages_open();
        let cancelled = shop
            .server
            .post(&format!("/v1/payments/{id}/cancel"), json!({}))
            .await;
        assert_eq!(cancelled.json(200)["status"], "cancelled");
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();

        let review = shop.until_review(&id, "late_payment").await;
        assert_eq!(
            shop.server.get("/v1/payments?review=true").await.json(200)["data"][0]["id"],
            id
        );
        assert_eq!(
            shop.close_review(&review, "accept").await.json(200)["status"],
            "paid"
        );
        assert_eq!(shop.close_review(&review, "refund").await.status, 409);

        shop.assert_books(&id, &order, 1500, 0).await;
        assert_eq!(
            shop.event_types(&id).await,
            ["payment.cancelled", "payment.needs_review", "payment.paid"]
        );
        let timeline = shop
            .server
            .get(&format!("/v1/payments/{id}/timeline"))
            .await;
        assert!(
            timeline.text().contains("checked with the bank"),
            "{}",
            timeline.text()
        );
    }

    async fn p6_a_second_paid_attempt_is_given_back_and_never_counted(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("order-1").await;
        shop.keep_old_pages_open();
        let first = shop.pay(&id, cards::INSUFFICIENT_FUNDS).await;
        shop.delivered(&id, "payment.attempt_failed").await;
        let second = shop.pay(&id, cards::ACCEPTED).await;
        shop.until_status(&id, "paid").await;
        shop.gateway.pay(&first, cards::ACCEPTED).unwrap();

        let review = shop.until_review(&id, "duplicate_payment").await;
        assert_eq!(shop.close_review(&review, "accept").await.status, 409);
        shop.close_review(&review, "refund").await.json(200);
        shop.until_operation(&id, "succeeded").await;

        assert_eq!(shop.sync(&id).await["review"], Value::Null);
        assert_eq!(
            (
                shop.order(&first).remaining,
                shop.calls(&first, Endpoint::Refund)
            ),
            (0, 1)
        );
        shop.assert_books(&id, &second, 1500, 0).await;
        assert_eq!(
            shop.event_types(&id).await,
            [
                "payment.attempt_failed",
                "payment.paid",
                "payment.needs_review"
            ]
        );
    }

    async fn p9_a_refund_mixed_with_another_is_left_to_a_person(database: &TestDatabase) {
        let shop = Shop::open_with(database, NO_TIMER).await;
        let (id, order) = shop.paid_and_synced("order-1").await;
        shop.gateway.fault(Endpoint::Refund, Fault::HoldAfter);
        tokio::spawn(refund(&shop, &id, "key").send());
        shop.until_held(&order).await;
        shop.gateway.refund(&order, 5_000).unwrap();
        shop.gateway.discard_held();

        let review = shop.until_review(&id, "operation_unknown").await;
        shop.close_review(&review, "dismiss")
            .await
            .problem(409, "resolution_not_possible");
        assert_eq!(
            shop.close_review(&review, "succeeded").await.json(200)["operations"][0]["status"],
            "succeeded"
        );
        shop.assert_books(&id, &order, 1500, 350).await;
    }
);
