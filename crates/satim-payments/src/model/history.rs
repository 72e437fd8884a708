use jiff::Timestamp;
use serde::Serialize;

use super::named_enum;

named_enum! {
    /// What a line of a timeline is about, and so what its `state` holds.
    pub enum EntryKind in "kind" {
        /// `created`, or `rebuilt` from an order that was found at the gateway.
        Payment = "payment",
        /// `started`, `registered`, `abandoned`, `found` at the gateway, or `closed` there by us.
        Attempt = "attempt",
        /// The order's state, whenever the gateway's answer changed; or `not_found`.
        Reading = "reading",
        /// `queued`, `sending`, `accepted`, `refused`, `unknown`, `succeeded` or `failed`.
        Operation = "operation",
        /// The review's reason.
        ReviewOpened = "review_opened",
        /// The resolution.
        ReviewClosed = "review_closed",
        /// The event's type.
        Event = "event",
        /// `delivered` or `failed`, for each try to hand an event over.
        Delivery = "delivery",
    }
}

/// One line of a payment's timeline.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TimelineEntry {
    /// When it happened.
    pub at: Timestamp,
    /// What it is about.
    pub kind: EntryKind,
    /// The id of the payment, attempt, operation, review or event.
    pub subject: String,
    /// What happened, as a stable word: see [`EntryKind`].
    pub state: String,
    /// Who asked for it, if anybody did.
    pub actor: Option<String>,
    /// Figures or a note, for a person to read.
    pub detail: Option<String>,
}
