use satim_inbox::event_id;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray, VariantNames};

use super::{Payment, PaymentSnapshot, stable_names};

/// What an event tells the shop. Its `data` is the payment as that change left it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = PaymentEventType))]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
#[strum(prefix = "payment.", serialize_all = "snake_case")]
pub enum EventType {
    /// The money is held.
    #[serde(rename = "payment.authorized")]
    Authorized,
    /// The money is the shop's. Recorded at most once a payment.
    #[serde(rename = "payment.paid")]
    Paid,
    /// An attempt ended without money; the payment is still open.
    #[serde(rename = "payment.attempt_failed")]
    AttemptFailed,
    /// The refunded total changed.
    #[serde(rename = "payment.refunded")]
    Refunded,
    /// The hold or the payment was undone.
    #[serde(rename = "payment.reversed")]
    Reversed,
    /// The shop closed the payment unpaid.
    #[serde(rename = "payment.cancelled")]
    Cancelled,
    /// Nobody paid in time.
    #[serde(rename = "payment.expired")]
    Expired,
    /// A refund, capture or reversal did not move the money.
    #[serde(rename = "payment.operation_failed")]
    OperationFailed,
    /// A person must look.
    #[serde(rename = "payment.needs_review")]
    NeedsReview,
}

stable_names!(pub EventType, "type");

/// An event on its way to the outbox.
#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub id: String,
    pub kind: EventType,
    pub payment: Payment,
}

impl Event {
    /// `fact` tells events of one type apart, so that the same fact always has the same id (J5).
    pub(crate) fn new(kind: EventType, fact: &str, payment: &Payment) -> Self {
        // V6: after a restore, a payment may be paid by another order, or an order join another payment.
        let charge = payment
            .paying_attempt()
            .filter(|attempt| attempt.watch.names_its_events)
            .filter(|_| matches!(kind, EventType::Paid | EventType::Refunded))
            .and_then(|attempt| attempt.order_id.as_ref());
        let subject = charge.map_or(payment.id.as_str(), |order| order.as_str());
        Self {
            id: event_id(&[subject, kind.as_str(), fact]),
            kind,
            payment: payment.clone(),
        }
    }

    /// What is stored and sent. It leaves out what an operator wrote (B4).
    pub(crate) fn data(&self) -> PaymentSnapshot {
        let mut data = PaymentSnapshot::from(&self.payment);
        for operation in &mut data.operations {
            operation.reason = None;
        }
        data
    }
}
