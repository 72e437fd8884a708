use futures_util::future::join_all;
use satim_payments::{Capture, NewOperation, OperationStatus, PaymentId, Resolution};
use satim_simulator::{Endpoint, Fault, Target};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{LEASE, POLL_INTERVAL, Shop, dinars, minutes};

async fn status(shop: &Shop, id: &PaymentId) -> OperationStatus {
    shop.get(id).await.operations.last().unwrap().status
}

/// Runs the job until its refund is held at the gateway, and kills it there.
async fn crash_while_sending(shop: &Shop, id: &PaymentId, fault: Fault) {
    shop.gateway.fault(Endpoint::Refund, fault);
    shop.payments
        .refund(id, NewOperation::new("key").amount(dinars(300)))
        .await
        .unwrap();
    tokio::select! {
        () = shop.work() => panic!("the refund is held"),
        _ = shop.gateway.held_call() => {}
    }
}

on_both_engines!(
    async fn refunds_in_a_row_follow_the_gateway_down_to_nothing(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        assert_eq!(
            shop.refund(&id, "a", Some(100)).await.unwrap().status,
            OperationStatus::Succeeded
        );
        assert_eq!(shop.agreed_status(&id, &order).await, "partially_refunded");
        shop.refund(&id, "b", Some(100)).await.unwrap();
        assert_eq!(
            shop.refund(&id, "c", Some(801)).await.unwrap_err().code(),
            "amount_over_balance"
        );
        assert_eq!(
            shop.refund(&id, "c", None).await.unwrap().amount,
            dinars(800)
        );
        assert_eq!(
            shop.refund(&id, "d", None).await.unwrap_err().code(),
            "amount_over_balance"
        );

        assert_eq!(shop.agreed_status(&id, &order).await, "refunded");
        assert_eq!(
            shop.events(&id).await,
            ["paid", "refunded", "refunded", "refunded"]
        );
    }

    async fn p8_one_key_is_one_operation_and_one_is_open_at_a_time(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        let clicks =
            join_all((0..10).map(|_| shop.payments.refund(&id, NewOperation::new("key")))).await;
        assert!(clicks.iter().all(Result::is_ok));
        assert_eq!(
            shop.refund(&id, "other", Some(100))
                .await
                .unwrap_err()
                .code(),
            "operation_open"
        );
        shop.work().await;

        // The key is compared on the request as it was sent, and before the balance.
        assert_eq!(
            shop.refund(&id, "key", None).await.unwrap().status,
            OperationStatus::Succeeded
        );
        assert_eq!(
            shop.refund(&id, "key", Some(1000))
                .await
                .unwrap_err()
                .code(),
            "idempotency_key_reused"
        );
        assert_eq!(
            (
                shop.get(&id).await.operations.len(),
                shop.calls(&order, Endpoint::Refund)
            ),
            (1, 1)
        );
    }

    async fn p8_the_balance_is_read_before_sending(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        shop.gateway.refund(&order, 90_000).unwrap();
        assert_eq!(
            shop.refund(&id, "key", Some(300)).await.unwrap().status,
            OperationStatus::Failed
        );
        assert_eq!(
            shop.events(&id).await,
            ["paid", "refunded", "operation_failed"]
        );
        assert_eq!(shop.calls(&order, Endpoint::Refund), 0);
    }

    async fn p8_a_refund_waits_out_an_outage_and_is_then_sent_once(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        shop.gateway
            .fault_until_cleared(Target::Any, Fault::Http(503));
        assert_eq!(
            shop.refund(&id, "key", Some(300)).await.unwrap().status,
            OperationStatus::Pending
        );
        shop.pass(minutes(30)).await;
        shop.gateway.clear_faults();

        shop.pass(POLL_INTERVAL * 4).await;
        assert_eq!(
            (
                status(&shop, &id).await,
                shop.calls(&order, Endpoint::Refund)
            ),
            (OperationStatus::Succeeded, 1)
        );
    }

    async fn p8_a_crash_while_sending_never_leads_to_a_second_request(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        for (fault, ends) in [
            (Fault::HoldAfter, OperationStatus::Succeeded),
            (Fault::HoldBefore, OperationStatus::Unknown),
        ] {
            let (id, order) = shop.settled(Capture::Automatic).await;
            crash_while_sending(&shop, &id, fault).await;
            shop.gateway.discard_held();
            shop.pass(LEASE + minutes(60)).await;
            assert_eq!(
                (
                    status(&shop, &id).await,
                    shop.calls(&order, Endpoint::Refund)
                ),
                (ends, 1)
            );
            assert_eq!(
                shop.review(&id).await.is_some(),
                ends == OperationStatus::Unknown
            );
            shop.agreed_status(&id, &order).await;
        }
    }

    async fn p9_a_lost_reply_is_settled_by_reading(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        shop.gateway.fault(Endpoint::Refund, Fault::LoseReply);
        assert_eq!(
            shop.refund(&id, "key", Some(300)).await.unwrap().status,
            OperationStatus::Succeeded
        );
        assert_eq!(shop.events(&id).await, ["paid", "refunded"]);
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);

        // That may have been a colleague's refund, and this one ours, landing late.
        shop.gateway.refund(&order, 30_000).unwrap();
        shop.sync(&id).await;
        assert_eq!(shop.review(&id).await, Some("possible_duplicate"));
        shop.agreed_status(&id, &order).await;
    }

    async fn p9_a_refund_applied_late_is_unknown_until_it_lands(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        shop.gateway
            .fault(Endpoint::Refund, Fault::ApplyLate(minutes(8)));
        assert_eq!(
            shop.refund(&id, "key", Some(300)).await.unwrap().status,
            OperationStatus::Unknown
        );
        assert_eq!(
            shop.refund(&id, "again", Some(300))
                .await
                .unwrap_err()
                .code(),
            "operation_open"
        );
        assert_eq!(
            shop.close(&id, Resolution::Failed)
                .await
                .unwrap_err()
                .code(),
            "waiting_period"
        );
        assert_eq!(
            shop.close(&id, Resolution::Dismiss)
                .await
                .unwrap_err()
                .code(),
            "resolution_not_possible"
        );

        shop.pass(minutes(10)).await;
        assert_eq!(
            (status(&shop, &id).await, shop.review(&id).await),
            (OperationStatus::Succeeded, None)
        );
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
        shop.agreed_status(&id, &order).await;
    }

    async fn p9_no_usable_answer_is_unknown_and_a_refusal_is_failed(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let unknown = [
            Fault::Http(500),
            Fault::Http(429),
            Fault::Html,
            Fault::Empty,
            Fault::Oversized,
        ];
        let failed = [
            Fault::ErrorCode(6),
            Fault::ErrorCode(5),
            Fault::Http(401),
            Fault::Http(403),
            Fault::Http(404),
        ];
        for (faults, ends) in [
            (unknown, OperationStatus::Unknown),
            (failed, OperationStatus::Failed),
        ] {
            for fault in faults {
                let (id, order) = shop.settled(Capture::Automatic).await;
                shop.gateway.fault(Endpoint::Refund, fault);
                assert_eq!(
                    shop.refund(&id, "key", Some(300)).await.unwrap().status,
                    ends,
                    "{fault}"
                );
                assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
            }
        }
    }

    async fn p9_marking_failed_needs_a_fresh_read_and_still_watches_for_the_request(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        shop.gateway
            .fault(Endpoint::Refund, Fault::ApplyLate(minutes(120)));
        shop.refund(&id, "key", Some(300)).await.unwrap();
        shop.pass(minutes(15)).await;

        shop.gateway.fault(Endpoint::Status, Fault::Http(503));
        assert_eq!(
            shop.close(&id, Resolution::Failed)
                .await
                .unwrap_err()
                .code(),
            "gateway_unavailable"
        );
        shop.close(&id, Resolution::Failed).await.unwrap();
        assert_eq!(
            shop.events(&id).await,
            ["paid", "needs_review", "operation_failed"]
        );

        shop.pass(minutes(240)).await;
        assert_eq!(shop.review(&id).await, Some("possible_duplicate"));
        shop.agreed_status(&id, &order).await;
    }

    async fn p9_a_retry_is_not_sent_once_the_refund_marked_failed_is_seen_to_land(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        shop.gateway
            .fault(Endpoint::Refund, Fault::ApplyLate(minutes(20)));
        shop.refund(&id, "key", Some(300)).await.unwrap();
        shop.pass(minutes(15)).await;
        shop.close(&id, Resolution::Failed).await.unwrap();
        shop.skip(minutes(6));

        let retry = shop.refund(&id, "retry", Some(300)).await.unwrap();
        assert_eq!(retry.status, OperationStatus::Failed);
        assert_eq!(shop.review(&id).await, Some("possible_duplicate"));
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);

        shop.close(&id, Resolution::Dismiss).await.unwrap();
        let another = shop.refund(&id, "another", Some(100)).await.unwrap();
        assert_eq!(another.status, OperationStatus::Succeeded);
    }

    async fn p9_a_request_that_may_land_is_watched_for_after_the_orders_month(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        shop.skip(minutes(40 * 24 * 60));
        shop.gateway
            .fault(Endpoint::Refund, Fault::ApplyLate(minutes(60)));
        shop.refund(&id, "key", Some(300)).await.unwrap();
        shop.pass(minutes(15)).await;
        shop.close(&id, Resolution::Failed).await.unwrap();

        shop.pass(minutes(120)).await;
        assert_eq!(shop.review(&id).await, Some("possible_duplicate"));
        shop.agreed_status(&id, &order).await;
    }

    async fn an_actor_that_cannot_be_stored_is_refused_by_name(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, _) = shop.settled(Capture::Automatic).await;
        for actor in ["a\0b".into(), "a".repeat(256)] {
            let refund = shop
                .payments
                .refund(&id, NewOperation::new("key").actor(&actor))
                .await;
            assert_eq!(refund.unwrap_err().field(), Some("actor"));
            assert_eq!(
                shop.payments
                    .cancel(&id, Some(&actor))
                    .await
                    .unwrap_err()
                    .field(),
                Some("actor")
            );
        }
        assert_eq!(shop.get(&id).await.operations, []);
    }

    async fn p9_another_change_is_left_to_a_person_and_booked_as_the_gateway_shows_it(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        crash_while_sending(&shop, &id, Fault::HoldAfter).await;
        shop.gateway.refund(&order, 5_000).unwrap();
        shop.pass(LEASE * 2).await;
        assert_eq!(
            (status(&shop, &id).await, shop.review(&id).await),
            (OperationStatus::Unknown, Some("operation_unknown"))
        );

        let closed = shop.close(&id, Resolution::Succeeded).await.unwrap();
        assert_eq!(
            (closed.operations[0].status, closed.amount_refunded),
            (OperationStatus::Succeeded, dinars(350).into())
        );
    }
);
