//! What an erasure takes from a payment, and what it leaves (B4).
//!
//! Every text that a person chose goes, except the reference. No figure, date or order changes, so
//! no other rule needs to know of it. An erased payment takes no new text.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::Draft;
use crate::model::{EntryKind, Metadata, Payment, Status};

/// The state of the timeline's entry.
pub(crate) const ERASED: &str = "erased";

/// How much an erasure takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extent {
    /// The payment's own texts.
    Texts,
    /// Also the id of its customer.
    TextsAndCustomer,
}

pub(crate) fn erase(draft: &mut Draft, extent: Extent, at: Timestamp) {
    if draft.payment.erased_at.is_none() {
        draft.record(
            EntryKind::Payment,
            draft.payment.id.to_string(),
            ERASED,
            None,
        );
    }
    strip(&mut draft.payment, extent, at);
}

pub(crate) fn strip(payment: &mut Payment, extent: Extent, at: Timestamp) {
    payment.erased_at.get_or_insert(at);
    payment.description = None;
    payment.metadata = Metadata::default();
    (payment.items, payment.answers) = (Vec::new(), Vec::new());
    (payment.return_url, payment.success_url, payment.failure_url) = (None, None, None);
    for closure in payment.reviews.iter_mut().flat_map(|it| &mut it.closure) {
        closure.note = None;
    }
    for operation in &mut payment.operations {
        operation.reason = None;
    }
    if extent == Extent::TextsAndCustomer {
        payment.customer_id = None;
    }
}

/// The same for a copy in an event, of any release. `payment` has been erased.
pub(crate) fn strip_copy(copy: &mut Value, payment: &Payment) {
    let blanks = [
        ("description", Value::Null),
        ("metadata", json!({})),
        ("items", json!([])),
        ("return_url", Value::Null),
        ("success_url", Value::Null),
        ("failure_url", Value::Null),
        ("customer_id", json!(payment.customer_id)),
    ];
    for (name, blank) in blanks {
        if let Some(field) = copy.get_mut(name) {
            *field = blank;
        }
    }
    if let Some(fields) = copy.as_object_mut() {
        fields.insert("erased_at".into(), json!(payment.erased_at));
    }
}

/// Whether nobody waits for anything about it: neither its payer, the gateway nor a reviewer.
pub(crate) fn has_ended(payment: &Payment) -> bool {
    !matches!(payment.status, Status::Open | Status::Authorized)
        && payment.review().is_none()
        && !payment.operations.iter().any(|it| it.step.is_open())
}
