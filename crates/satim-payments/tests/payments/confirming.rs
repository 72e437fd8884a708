//! Requests that are tied to what a person saw.

use satim_payments::{Capture, NewOperation, Status};
use satim_simulator::{Endpoint, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, dinars};

on_both_engines!(
    async fn p14_a_refund_is_not_sent_on_a_balance_that_nobody_saw(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        let confirm = async |key, seen| {
            let request = NewOperation::new(key)
                .amount(dinars(300))
                .expected_balance(Some(dinars(seen).into()));
            let answer = shop.payments.refund(&id, request).await;
            shop.work().await;
            answer.map(drop).map_err(|error| error.code())
        };
        shop.gateway.refund(&order, 30_000).unwrap();
        assert_eq!(
            confirm("before the service has seen it", 1000).await,
            Ok(())
        );
        assert_eq!(confirm("after", 1000).await, Err("payment_changed"));
        assert_eq!(shop.calls(&order, Endpoint::Refund), 0);
        for _ in 0..2 {
            assert_eq!(confirm("with the new balance", 700).await, Ok(()));
        }
        assert_eq!(shop.statuses(&id).await, ["failed", "succeeded"]);
    }

    async fn p14_cancelling_an_open_payment_releases_no_hold_that_came_meanwhile(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Manual).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        shop.sync(&id).await;
        let error = shop
            .payments
            .cancel_if(&id, Status::Open, None)
            .await
            .unwrap_err();
        assert_eq!(error.code(), "payment_changed");
        for _ in 0..2 {
            shop.payments
                .cancel_if(&id, Status::Authorized, None)
                .await
                .unwrap();
            shop.work().await;
        }
        assert_eq!(shop.statuses(&id).await, ["succeeded"]);
    }
);
