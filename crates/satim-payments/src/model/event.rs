use satim_inbox::event_id;

use super::{Payment, named_enum};

named_enum! {
    /// What an event tells the shop. Its `data` is the payment as that change left it.
    pub enum EventType in "type" {
        /// The money is held.
        Authorized = "payment.authorized",
        /// The money is the shop's. Recorded at most once a payment.
        Paid = "payment.paid",
        /// An attempt ended without money; the payment is still open.
        AttemptFailed = "payment.attempt_failed",
        /// The refunded total changed.
        Refunded = "payment.refunded",
        /// The hold or the payment was undone.
        Reversed = "payment.reversed",
        /// The shop closed the payment unpaid.
        Cancelled = "payment.cancelled",
        /// Nobody paid in time.
        Expired = "payment.expired",
        /// A refund, capture or reversal did not move the money.
        OperationFailed = "payment.operation_failed",
        /// A person must look.
        NeedsReview = "payment.needs_review",
    }
}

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
}
