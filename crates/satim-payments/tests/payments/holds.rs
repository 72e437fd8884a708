use satim_payments::{Capture, NewOperation, OperationStatus, Resolution};
use satim_simulator::{Endpoint, Fault, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, dinars, minutes};

on_both_engines!(
    async fn p10_a_hold_is_authorized_once_and_captured_in_full_or_in_part(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        for (asked, captured) in [(None, 1000), (Some(400), 400)] {
            let (id, order) = shop.settled(Capture::Manual).await;
            shop.pass(minutes(60)).await;
            assert_eq!(
                shop.refund(&id, "early", None).await.unwrap_err().code(),
                "payment_not_paid"
            );
            let too_much = shop
                .payments
                .capture(&id, NewOperation::new("key").amount(dinars(1001)))
                .await;
            assert_eq!(too_much.unwrap_err().code(), "amount_over_balance");

            shop.payments
                .capture(&id, NewOperation::new("key").amount(asked.map(dinars)))
                .await
                .unwrap();
            shop.work().await;
            assert_eq!(shop.get(&id).await.amount_captured, dinars(captured).into());
            let again = shop.payments.capture(&id, NewOperation::new("again")).await;
            assert_eq!(again.unwrap_err().code(), "payment_not_authorized");

            shop.refund(&id, "part", Some(100)).await.unwrap();
            assert_eq!(shop.agreed_status(&id, &order).await, "partially_refunded");
            assert_eq!(shop.events(&id).await, ["authorized", "paid", "refunded"]);
        }
    }

    async fn p9_a_capture_whose_reply_is_lost_is_not_sent_again(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Manual).await;
        shop.gateway.fault(Endpoint::Deposit, Fault::LoseReply);
        shop.payments
            .capture(&id, NewOperation::new("key").amount(dinars(400)))
            .await
            .unwrap();
        shop.pass(minutes(30)).await;
        assert_eq!(
            shop.get(&id).await.operations[0].status,
            OperationStatus::Succeeded
        );
        assert_eq!(
            (
                shop.agreed_status(&id, &order).await,
                shop.calls(&order, Endpoint::Deposit)
            ),
            ("paid", 1)
        );
    }

    async fn cancelling_a_hold_reverses_it_once(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Manual).await;
        shop.gateway.fault(Endpoint::Reverse, Fault::LoseReply);
        shop.payments.cancel(&id, None).await.unwrap();
        shop.payments.cancel(&id, None).await.unwrap();
        shop.work().await;
        shop.payments.cancel(&id, None).await.unwrap();
        assert_eq!(shop.events(&id).await, ["authorized", "reversed"]);
        assert_eq!(shop.calls(&order, Endpoint::Reverse), 1);
    }

    async fn a_reversal_that_the_gateway_failed_is_not_sent_again(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Manual).await;
        shop.gateway.fault(Endpoint::Reverse, Fault::ErrorCode(7));
        for _ in 0..2 {
            shop.payments.cancel(&id, None).await.unwrap();
            shop.pass(minutes(30)).await;
        }
        assert_eq!(shop.statuses(&id).await, ["failed"]);
        assert_eq!(shop.calls(&order, Endpoint::Reverse), 1);
        let advice = shop.get(&id).await.operations[0].message.clone().unwrap();
        assert!(advice.contains("no second reversal, so capture the hold and then refund it"));

        shop.payments
            .capture(&id, NewOperation::new("take"))
            .await
            .unwrap();
        shop.work().await;
        shop.refund(&id, "give back", None).await.unwrap();
        assert_eq!(shop.agreed_status(&id, &order).await, "refunded");
    }

    async fn a_reversal_that_the_gateway_never_tried_may_be_sent_again(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, _) = shop.settled(Capture::Manual).await;
        shop.gateway.fault(Endpoint::Reverse, Fault::ErrorCode(5));
        for _ in 0..2 {
            shop.payments.cancel(&id, None).await.unwrap();
            shop.work().await;
        }
        assert_eq!(shop.statuses(&id).await, ["failed", "succeeded"]);
    }

    async fn a_hold_that_is_set_aside_gets_no_second_reversal_either(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        shop.leave_pages_open();
        let (id, order) = shop.at_the_gateway(Capture::Manual).await;
        shop.payments.cancel(&id, None).await.unwrap();
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        shop.sync(&id).await;
        shop.gateway.fault(Endpoint::Reverse, Fault::ErrorCode(7));
        for _ in 0..2 {
            shop.close(&id, Resolution::Refund).await.unwrap();
            shop.pass(minutes(30)).await;
        }
        assert_eq!(shop.calls(&order, Endpoint::Reverse), 1);
        assert_eq!(shop.review(&id).await, Some("refund_failed"));
        let advice = shop.get(&id).await.operations[1].message.clone().unwrap();
        assert!(
            advice.starts_with("not sent") && advice.contains("ask SATIM"),
            "{advice}"
        );
    }

    async fn a_paid_payment_cannot_be_cancelled(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, _) = shop.settled(Capture::Automatic).await;
        assert_eq!(
            shop.payments.cancel(&id, None).await.unwrap_err().code(),
            "payment_not_open"
        );
    }
);
