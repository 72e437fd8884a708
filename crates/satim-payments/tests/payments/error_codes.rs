//! Answers that look like a no, or like a yes, and are neither.

use satim_inbox::Worker;
use satim_payments::{Capture, NewOperation, Payments, Resolution, Status};
use satim_simulator::{Endpoint, Fault, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{POLL_INTERVAL, Shop, client, dinars, minutes};

on_both_engines!(
    async fn p9_a_refund_that_lands_after_a_system_error_is_not_asked_for_twice(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        for code in [7, 99] {
            let (id, order) = shop.settled(Capture::Automatic).await;
            shop.gateway
                .fault(Endpoint::Refund, Fault::ErrorThenApply(code, minutes(14)));
            shop.refund(&id, "first", Some(300)).await.unwrap();
            shop.pass(minutes(10)).await;
            assert_eq!(shop.statuses(&id).await, ["unknown"]);
            let again = shop.refund(&id, "second", Some(300)).await;
            assert_eq!(again.unwrap_err().code(), "operation_open");

            shop.pass(minutes(10)).await;
            assert_eq!(shop.statuses(&id).await, ["succeeded"]);
            assert_eq!(shop.events(&id).await, ["paid", "refunded"]);
            assert_eq!(shop.gateway.order(&order).unwrap().refunded, 30_000);
        }
    }

    async fn p9_a_system_error_fails_by_itself_and_a_later_landing_is_noticed(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        for (capture, endpoint) in [
            (Capture::Automatic, Endpoint::Refund),
            (Capture::Manual, Endpoint::Deposit),
            (Capture::Manual, Endpoint::Reverse),
        ] {
            let (id, _) = shop.settled(capture).await;
            shop.gateway
                .fault(endpoint, Fault::ErrorThenApply(7, minutes(40)));
            let request = NewOperation::new("key").amount(dinars(300));
            match endpoint {
                Endpoint::Refund => drop(shop.payments.refund(&id, request).await.unwrap()),
                Endpoint::Deposit => drop(shop.payments.capture(&id, request).await.unwrap()),
                _ => drop(shop.payments.cancel(&id, None).await.unwrap()),
            }
            shop.work().await;
            shop.pass(minutes(10)).await;
            assert_eq!(shop.statuses(&id).await, ["unknown"]);
            shop.pass(minutes(5)).await;
            assert_eq!(shop.statuses(&id).await, ["failed"]);
            assert_eq!(shop.events(&id).await[1..], ["operation_failed"]);
            shop.pass(minutes(60)).await;
            assert_eq!(shop.review(&id).await, Some("possible_duplicate"));
        }
    }

    async fn p9_a_gateway_that_checks_the_expected_balance_refuses_a_very_late_refund(
        database: &TestDatabase,
    ) {
        let mut shop = Shop::open(database).await;
        shop.gateway
            .switch(|it| it.honour_expected_deposited_amount = true);
        for (sends, refunded) in [(false, 60_000), (true, 30_000)] {
            let builder = Payments::builder(
                client(&shop.gateway).build().unwrap(),
                "https://pay.example.dz",
            );
            let builder = builder
                .poll_interval(POLL_INTERVAL)
                .max_wait(minutes(0))
                .send_expected_deposited_amount(sends);
            shop.payments = builder.open(shop.outbox.clone()).await.unwrap();
            shop.worker = shop
                .payments
                .register_job(Worker::new(shop.outbox.database().clone()))
                .unwrap();

            let (id, order) = shop.settled(Capture::Automatic).await;
            shop.gateway
                .fault(Endpoint::Refund, Fault::ErrorThenApply(7, minutes(40)));
            shop.refund(&id, "first", Some(300)).await.unwrap();
            shop.pass(minutes(20)).await;
            shop.refund(&id, "second", Some(300)).await.unwrap();
            shop.pass(minutes(30)).await;
            assert_eq!(shop.gateway.order(&order).unwrap().refunded, refunded);
        }
    }

    async fn p4_an_acknowledgement_that_met_a_system_error_is_repeated(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.pass(minutes(15)).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        shop.gateway
            .fault_until_cleared(Endpoint::Acknowledge, Fault::ErrorWithOrder(7));
        // Past the end of the page, when an unpaid order is left alone for hours.
        shop.pass(minutes(10)).await;
        assert_eq!(shop.get(&id).await.status, Status::Open);
        assert_eq!(
            shop.click(&id).await.unwrap_err().code(),
            "gateway_unavailable"
        );

        shop.gateway.clear_faults();
        shop.pass(minutes(60)).await;
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
        assert_eq!(shop.events(&id).await, ["paid"]);
    }

    async fn p4_an_order_with_a_refund_is_believed_once_no_acknowledgement_will_count(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        shop.gateway.refund(&order, 30_000).unwrap();
        shop.gateway
            .fault_until_cleared(Endpoint::Acknowledge, Fault::ErrorWithOrder(7));
        shop.pass(minutes(10)).await;
        assert_eq!(shop.get(&id).await.status, Status::Open);
        shop.pass(minutes(10)).await;
        assert_eq!(shop.get(&id).await.status, Status::PartiallyRefunded);
        assert_eq!(shop.review(&id).await, None);

        shop.gateway.clear_faults();
        shop.pass(minutes(30)).await;
        assert!(shop.gateway.order(&order).unwrap().acknowledged);
    }

    async fn p4_a_system_error_from_the_status_call_blocks_no_refund(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, _) = shop.settled(Capture::Automatic).await;
        shop.gateway
            .fault_until_cleared(Endpoint::Status, Fault::ErrorCode(7));
        shop.refund(&id, "key", None).await.unwrap();
        assert_eq!(shop.get(&id).await.status, Status::Refunded);
    }

    async fn p7_a_full_refund_that_the_bank_undoes_is_a_review(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        shop.skip(minutes(40 * 24 * 60));
        shop.refund(&id, "key", None).await.unwrap();
        shop.gateway.undo_refund(&order).unwrap();
        shop.pass(minutes(60)).await;
        assert_eq!(shop.review(&id).await, Some("inconsistent_reading"));
    }

    async fn p10_a_capture_that_is_made_again_is_no_duplicate(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Manual).await;
        shop.gateway.fault(Endpoint::Deposit, Fault::Http(502));
        shop.payments
            .capture(&id, NewOperation::new("first"))
            .await
            .unwrap();
        shop.work().await;
        shop.pass(minutes(15)).await;
        shop.close(&id, Resolution::Failed).await.unwrap();

        shop.payments
            .capture(&id, NewOperation::new("second"))
            .await
            .unwrap();
        shop.work().await;
        assert_eq!(shop.review(&id).await, None);
        shop.refund(&id, "back", None).await.unwrap();
        assert_eq!(shop.agreed_status(&id, &order).await, "refunded");
    }
);
