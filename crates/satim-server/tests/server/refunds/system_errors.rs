//! Code 7 may mean "system error", so it is neither a yes nor a no.

use std::time::Duration;

use satim_simulator::{Endpoint, Fault};
use serde_json::Value;
use testkit::{TestDatabase, on_both_engines};

use super::{accepted, assert_refunded_once, refund};
use crate::harness::{Reply, Shop};

const LATE: Duration = Duration::from_mins(10);

on_both_engines!(
    async fn p9_a_refund_that_lands_after_code_7_is_made_once(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.paid("order-1").await;
        shop.gateway
            .fault(Endpoint::Refund, Fault::ErrorThenApply(7, LATE));
        accepted(refund(&shop, &id, "key")).await;
        shop.until_operation(&id, "unknown").await;
        assert_eq!(shop.sync(&id).await["review"], Value::Null);
        assert_eq!(
            Reply::to(refund(&shop, &id, "key")).await.json(202)["status"],
            "unknown"
        );
        Reply::to(refund(&shop, &id, "new key"))
            .await
            .problem(409, "operation_open");

        shop.gateway.advance(LATE);
        assert_refunded_once(&shop, &id, &order).await;
    }

    async fn p9_after_code_7_a_refund_fails_by_itself_and_a_later_landing_is_noticed(
        database: &TestDatabase,
    ) {
        let shop = Shop::open_with(database, "gateway.settling_period = '1s'").await;
        let (id, _) = shop.paid("order-1").await;
        shop.gateway
            .fault(Endpoint::Refund, Fault::ErrorThenApply(7, LATE));
        accepted(refund(&shop, &id, "key")).await;
        shop.until_operation(&id, "failed").await;
        assert_eq!(
            shop.event_types(&id).await,
            ["payment.paid", "payment.operation_failed"]
        );

        shop.gateway.advance(LATE);
        shop.until_review(&id, "possible_duplicate").await;
    }

    async fn the_balance_goes_with_a_refund_only_if_the_settings_say_so(database: &TestDatabase) {
        let mut shop = Shop::open(database).await;
        shop.gateway
            .switch(|switches| switches.honour_expected_deposited_amount = true);
        let (id, order) = shop.paid("order-1").await;
        accepted(refund(&shop, &id, "first")).await;
        shop.assert_books(&id, &order, 1500, 300).await;

        shop.folder
            .set("gateway.send_expected_deposited_amount = true");
        shop.server
            .process
            .end(nix::sys::signal::Signal::SIGTERM)
            .await;
        shop.server = shop.folder.serve().await;
        accepted(refund(&shop, &id, "second")).await;
        shop.assert_books(&id, &order, 1500, 600).await;
        let order = shop.order(&order);
        let refunds = order.calls_to(Endpoint::Refund);
        let sent: Vec<_> = refunds
            .iter()
            .map(|call| call.field("expectedDepositedAmount"))
            .collect();
        assert_eq!(sent, [None, Some("120000".into())]);
    }
);
