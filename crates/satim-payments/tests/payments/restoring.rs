use satim_payments::{Capture, NewOperation, OperationStatus, PaymentId, Resolution};
use satim_simulator::Endpoint;
use tempfile::TempDir;
use testkit::TestDatabase;

use crate::shop::{Shop, dinars, minutes};

async fn back_up(shop: &Shop) -> TempDir {
    let folder = TempDir::new().unwrap();
    shop.outbox
        .database()
        .backup(&folder.path().join("backup.db"))
        .await
        .unwrap();
    folder
}

async fn restore(shop: &Shop, backup: &TempDir) -> Shop {
    let restored = Shop::reopen(
        backup.path().join("backup.db").to_str().unwrap(),
        shop.gateway.clone(),
    )
    .await;
    restored.payments.after_restore().await.unwrap();
    restored.outbox.database().after_restore().await.unwrap();
    restored
}

async fn event_ids(shop: &Shop, id: &PaymentId) -> Vec<String> {
    let histories = shop.outbox.timeline(id.as_str()).await.unwrap();
    histories
        .iter()
        .map(|history| history.event.id().into())
        .collect()
}

#[tokio::test]
async fn p11_a_refund_that_was_queued_in_the_backup_is_not_sent_again() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let (id, order) = shop.settled(Capture::Automatic).await;
    shop.payments
        .refund(&id, NewOperation::new("key").amount(dinars(300)))
        .await
        .unwrap();
    let backup = back_up(&shop).await;
    shop.work().await;

    let restored = restore(&shop, &backup).await;
    assert_eq!(
        restored.get(&id).await.operations[0].status,
        OperationStatus::Unknown
    );
    restored.pass(minutes(30)).await;
    assert_eq!(
        restored.get(&id).await.operations[0].status,
        OperationStatus::Succeeded
    );
    assert_eq!(restored.calls(&order, Endpoint::Refund), 1);
    assert_eq!(event_ids(&restored, &id).await, event_ids(&shop, &id).await);
}

#[tokio::test]
async fn p11_retrying_a_refund_that_is_newer_than_the_backup_goes_to_a_person() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let (id, order) = shop.settled(Capture::Automatic).await;
    let backup = back_up(&shop).await;
    shop.refund(&id, "key", Some(300)).await.unwrap();

    let restored = restore(&shop, &backup).await;
    assert_eq!(
        restored.refund(&id, "key", Some(300)).await.unwrap().status,
        OperationStatus::Unknown
    );
    restored.close(&id, Resolution::Succeeded).await.unwrap();
    assert_eq!(restored.calls(&order, Endpoint::Refund), 1);

    assert_eq!(
        restored.refund(&id, "new", Some(300)).await.unwrap().status,
        OperationStatus::Succeeded
    );
    assert_eq!(
        restored.agreed_status(&id, &order).await,
        "partially_refunded"
    );
}

#[tokio::test]
async fn p11_clearing_a_new_refund_does_not_clear_the_retry_of_a_lost_one() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let (id, order) = shop.settled(Capture::Automatic).await;
    let backup = back_up(&shop).await;
    shop.refund(&id, "lost", Some(300)).await.unwrap();

    let restored = restore(&shop, &backup).await;
    let refund = async |key, amount| {
        restored
            .refund(&id, key, Some(amount))
            .await
            .unwrap()
            .status
    };
    assert_eq!(refund("new", 100).await, OperationStatus::Unknown);
    restored.close(&id, Resolution::Failed).await.unwrap();
    assert_eq!(refund("new again", 100).await, OperationStatus::Succeeded);

    assert_eq!(refund("lost", 300).await, OperationStatus::Unknown);
    assert_eq!(restored.gateway.order(&order).unwrap().refunded, 40_000);
}

#[tokio::test]
async fn p11_a_hold_captured_and_refunded_after_the_backup_is_not_refunded_again() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let (id, order) = shop.settled(Capture::Manual).await;
    let backup = back_up(&shop).await;
    let capture = shop.payments.capture(&id, NewOperation::new("capture"));
    shop.attend(capture).await.unwrap();
    shop.work().await;
    shop.refund(&id, "lost", Some(300)).await.unwrap();

    let restored = restore(&shop, &backup).await;
    restored.sync(&id).await;
    restored.close(&id, Resolution::Accept).await.unwrap();
    let retry = restored.refund(&id, "lost", Some(300)).await.unwrap();
    assert_eq!(retry.status, OperationStatus::Unknown);
    assert_eq!(restored.calls(&order, Endpoint::Refund), 1);
}
