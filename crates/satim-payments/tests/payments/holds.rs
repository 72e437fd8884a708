use satim_payments::{Capture, NewOperation, OperationStatus};
use satim_simulator::{Endpoint, Fault};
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

    async fn a_paid_payment_cannot_be_cancelled(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, _) = shop.settled(Capture::Automatic).await;
        assert_eq!(
            shop.payments.cancel(&id, None).await.unwrap_err().code(),
            "payment_not_open"
        );
    }
);
