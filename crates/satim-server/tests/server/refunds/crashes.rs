//! `kill -9` at each step of a refund.

use satim_simulator::{Endpoint, Fault, Target};
use testkit::{TestDatabase, on_both_engines};

use super::{assert_refunded_once, refund};
use crate::harness::{NO_TIMER, SHORT_LEASE, Shop};

async fn doomed(database: &TestDatabase) -> Shop {
    let mut shop = Shop::open_with(database, &[NO_TIMER, SHORT_LEASE].concat()).await;
    // For the instance that comes after.
    shop.folder.set(
        "jobs.lease = '30s'\ngateway.poll_interval = '250ms'\ngateway.settling_period = '10ms'",
    );
    shop
}

/// Asks for a refund, and returns once the gateway holds the call that the fault meets.
async fn stall(shop: &Shop, (id, order): &(String, String), on: impl Into<Target>, fault: Fault) {
    shop.gateway.fault(on, fault);
    tokio::spawn(refund(shop, id, "key").send());
    shop.until_held(order).await;
}

on_both_engines!(
    async fn p8_a_refund_that_was_only_journalled_is_sent_after_a_kill(database: &TestDatabase) {
        let mut shop = Shop::open_with(database, NO_TIMER).await;
        let (id, order) = shop.paid_and_synced("order-1").await;
        shop.restart_without_worker().await;
        tokio::spawn(refund(&shop, &id, "key").send());
        shop.until_operation(&id, "pending").await;
        assert_eq!(shop.calls(&order, Endpoint::Refund), 0);

        shop.restart().await;
        assert_refunded_once(&shop, &id, &order).await;
    }

    async fn p8_a_kill_at_any_call_of_a_refund_moves_the_money_at_most_once(
        database: &TestDatabase,
    ) {
        let mut shop = doomed(database).await;
        let reading = shop.paid_and_synced("reading the balance").await;
        let lost = shop.paid_and_synced("sent, and lost on the way").await;
        let unanswered = shop.paid_and_synced("applied, and not answered").await;
        let confirming = shop.paid_and_synced("reading the new totals").await;

        stall(&shop, &confirming, Endpoint::Refund, Fault::HoldAfter).await;
        shop.gateway.fault(Target::Any, Fault::HoldAfter);
        shop.gateway.release();
        shop.until_held(&confirming.1).await;
        stall(&shop, &reading, Target::Any, Fault::HoldAfter).await;
        stall(&shop, &lost, Endpoint::Refund, Fault::HoldBefore).await;
        stall(&shop, &unanswered, Endpoint::Refund, Fault::HoldAfter).await;
        assert_eq!(shop.calls(&reading.1, Endpoint::Refund), 0);
        shop.restart().await;
        shop.gateway.discard_held();

        for (id, order) in [reading, unanswered, confirming] {
            assert_refunded_once(&shop, &id, &order).await;
        }
        // Nothing can tell that this one will never land, so a person has to say it.
        let (id, order) = lost;
        let review = shop.until_review(&id, "operation_unknown").await;
        assert_eq!(
            super::accepted(refund(&shop, &id, "key")).await["status"],
            "unknown"
        );
        assert_eq!(
            shop.close_review(&review, "failed").await.json(200)["operations"][0]["status"],
            "failed"
        );
        shop.assert_books(&id, &order, 1500, 0).await;
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
    }

    async fn p9_a_refund_that_lands_after_its_sender_was_killed_ends_its_review(
        database: &TestDatabase,
    ) {
        let mut shop = doomed(database).await;
        let payment = shop.paid_and_synced("order-1").await;
        stall(&shop, &payment, Endpoint::Refund, Fault::HoldBefore).await;
        shop.restart().await;

        let (id, order) = payment;
        shop.until_review(&id, "operation_unknown").await;
        shop.gateway.release();
        assert_refunded_once(&shop, &id, &order).await;
    }
);
