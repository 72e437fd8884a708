//! Operations that a restore leaves in doubt, or takes out of the journal.

use satim_payments::{Capture, NewOperation, OperationStatus, Resolution};
use satim_simulator::{Endpoint, Fault, Misreport};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, dinars, minutes};

on_both_engines!(
    async fn p11_a_refund_that_was_queued_in_the_backup_is_not_sent_again(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        let request = NewOperation::new("key").amount(dinars(300));
        shop.payments.refund(&id, request).await.unwrap();
        let backup = shop.back_up().await;
        shop.work().await;
        let told = shop.event_ids(&id, "refunded").await;

        let shop = shop.restore(&backup).await;
        assert_eq!(shop.statuses(&id).await, ["unknown"]);
        shop.pass(minutes(30)).await;
        assert_eq!(shop.statuses(&id).await, ["succeeded"]);
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
        assert_eq!(
            (told.len(), shop.event_ids(&id, "refunded").await),
            (1, told)
        );
    }

    async fn p11_retrying_a_refund_that_is_newer_than_the_backup_goes_to_a_person(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        let backup = shop.back_up().await;
        shop.refund(&id, "key", Some(300)).await.unwrap();

        let shop = shop.restore(&backup).await;
        shop.refund(&id, "key", Some(300)).await.unwrap();
        assert_eq!(shop.statuses(&id).await, ["unknown"]);
        shop.close(&id, Resolution::Succeeded).await.unwrap();
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);

        shop.refund(&id, "new", Some(300)).await.unwrap();
        assert_eq!(shop.statuses(&id).await, ["succeeded", "pending"]);
        shop.pass(minutes(15)).await;
        assert_eq!(shop.statuses(&id).await, ["succeeded", "succeeded"]);
        assert_eq!(shop.agreed_status(&id, &order).await, "partially_refunded");
    }

    async fn p11_a_lost_refund_that_only_a_later_read_shows_is_not_sent_again(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        let backup = shop.back_up().await;
        shop.refund(&id, "lost", Some(300)).await.unwrap();
        shop.gateway.misreport(&order, Misreport::Older).unwrap();

        let shop = shop.restore(&backup).await;
        shop.sync(&id).await;
        shop.pass(minutes(60)).await;
        shop.gateway.clear_misreports(&order).unwrap();
        shop.refund(&id, "lost", Some(300)).await.unwrap();
        assert_eq!(shop.review(&id).await, Some("operation_unknown"));
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
    }

    async fn p11_a_retry_waits_for_a_lost_refund_that_is_still_on_its_way(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        let backup = shop.back_up().await;
        shop.gateway
            .fault(Endpoint::Refund, Fault::ApplyLate(minutes(14)));
        shop.refund(&id, "lost", Some(300)).await.unwrap();

        let shop = shop.restore(&backup).await;
        shop.refund(&id, "lost", Some(300)).await.unwrap();
        shop.pass(minutes(30)).await;
        assert_eq!(shop.review(&id).await, Some("operation_unknown"));
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
    }

    async fn p11_clearing_a_new_refund_does_not_clear_the_retry_of_a_lost_one(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        let backup = shop.back_up().await;
        shop.refund(&id, "lost", Some(300)).await.unwrap();

        let shop = shop.restore(&backup).await;
        shop.pass(minutes(20)).await;
        let refund = async |key, amount| shop.refund(&id, key, Some(amount)).await.unwrap().status;
        assert_eq!(refund("new", 100).await, OperationStatus::Unknown);
        shop.close(&id, Resolution::Failed).await.unwrap();
        assert_eq!(refund("new again", 100).await, OperationStatus::Succeeded);

        assert_eq!(refund("lost", 300).await, OperationStatus::Unknown);
        assert_eq!(shop.gateway.order(&order).unwrap().refunded, 40_000);
    }

    async fn p11_a_hold_captured_and_refunded_after_the_backup_is_not_refunded_again(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Manual).await;
        let backup = shop.back_up().await;
        shop.payments
            .capture(&id, NewOperation::new("capture"))
            .await
            .unwrap();
        shop.work().await;
        shop.refund(&id, "lost", Some(300)).await.unwrap();

        let shop = shop.restore(&backup).await;
        shop.sync(&id).await;
        shop.close(&id, Resolution::Accept).await.unwrap();
        let retry = shop.refund(&id, "lost", Some(300)).await.unwrap();
        assert_eq!(retry.status, OperationStatus::Unknown);
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
    }
);
