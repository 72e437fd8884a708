//! What a Rust shop meets besides the calls: typed events, names and errors.

use std::error::Error as _;
use std::fmt::{Debug, Display};
use std::str::FromStr;

use satim_inbox::{ErrorKind, HandlerError, MaybeDeadlock};
use satim_payments::{
    Capture, EntryKind, Error, EventType, FindingKind, NewPayment, OperationKind, OperationStatus,
    PaymentEvent, PaymentSnapshot, RecoveryObstacle, Resolution, ReviewReason, Status,
    UnpayableReason,
};
use satim_simulator::cards;
use serde::Serialize;
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, dinars};

#[tokio::test]
async fn every_event_reads_as_a_typed_value_that_loses_nothing() {
    const METADATA: &str = r#"{"cart":12345678901234567890123.10}"#;
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    shop.leave_pages_open();
    let mut new = NewPayment::new("late", dinars(1000));
    new.metadata = METADATA.parse().unwrap();
    let id = shop.payments.create(new).await.unwrap().payment.id;
    let order = shop.click(&id).await.unwrap();
    shop.payments.cancel(&id, None).await.unwrap();
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    shop.sync(&id).await;
    shop.close(&id, Resolution::Accept).await.unwrap();
    shop.refund(&id, "return-1", Some(300)).await.unwrap();

    let mut kinds = Vec::new();
    for history in shop.outbox.timeline(id.as_str()).await.unwrap() {
        let event: PaymentEvent = serde_json::from_str(history.event.body()).unwrap();
        assert_eq!(serde_json::to_string(&event).unwrap(), history.event.body());
        let payment: PaymentSnapshot = history.event.data().unwrap();
        assert_eq!(
            (payment.id, payment.version),
            (id.clone(), event.data.version)
        );
        assert_eq!(event.data.metadata.as_json(), METADATA);
        kinds.push(event.kind);
    }
    use EventType::{Cancelled, NeedsReview, Paid, Refunded};
    assert_eq!(kinds, [Cancelled, NeedsReview, Paid, Refunded]);
}

#[tokio::test]
async fn a_field_or_a_refusal_of_a_later_release_does_not_hide_a_payment() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let (id, _) = shop.settled(Capture::Automatic).await;
    let mut json = serde_json::to_value(shop.get(&id).await).unwrap();
    json["not_invented_yet"] = true.into();
    json["attempts"][0]["refusal"] = "not_invented_yet".into();

    let payment: PaymentSnapshot = serde_json::from_value(json).unwrap();
    assert_eq!(payment.status, Status::Paid);
    assert_eq!(
        payment.attempts[0].refusal,
        Some(satim::RefusalCause::Declined)
    );
}

#[test]
fn json_and_the_database_give_each_value_the_same_name() {
    fn agree<T: Serialize + Display + FromStr<Err = Error> + PartialEq + Debug>(values: &[T]) {
        for value in values {
            let name = value.to_string();
            assert_eq!(serde_json::to_value(value).unwrap(), name);
            assert_eq!(&name.parse::<T>().unwrap(), value);
        }
    }
    agree(Capture::ALL);
    agree(EntryKind::ALL);
    agree(EventType::ALL);
    agree(FindingKind::ALL);
    agree(OperationKind::ALL);
    agree(OperationStatus::ALL);
    agree(RecoveryObstacle::ALL);
    agree(Resolution::ALL);
    agree(ReviewReason::ALL);
    agree(Status::ALL);
    agree(UnpayableReason::ALL);
}

on_both_engines!(
    async fn an_error_keeps_the_database_s_as_its_source(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        // PostgreSQL can be asked for a deadlock's code. SQLite has none, and refuses the statement.
        let lose = "DO 'BEGIN RAISE deadlock_detected; END'";
        let refused = shop.outbox.database().query(lose).execute().await;
        let error = Error::from(refused.unwrap_err());
        let source: &satim_inbox::Error = error.source().unwrap().downcast_ref().unwrap();
        assert_eq!(source.kind() == ErrorKind::Deadlock, database.is_postgres());
        assert_eq!(
            HandlerError::from(error).is_deadlock(),
            database.is_postgres()
        );
    }
);
