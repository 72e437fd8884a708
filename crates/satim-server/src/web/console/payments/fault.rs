//! What is wrong with a form. A fault travels by its name, so that any language can say it.

use satim::Currency;
use satim_payments::limits::{
    MAX_DESCRIPTION_CHARS, MAX_NOTE_CHARS, MAX_OPERATIONS, MAX_REFERENCE_CHARS,
};
use satim_payments::{Error, ErrorKind, OperationStatus, Payment};

use crate::text::typed_amount;
use crate::web::console::failure::Failure;
use crate::web::console::visit::Visit;

/// Why the books refused a request. Any other error is a failure.
pub(super) fn name_of(error: Error) -> Result<&'static str, Failure> {
    Ok(match (error.code(), error.field()) {
        ("amount_over_balance", _) => "over-balance",
        ("operation_open", _) => "operation-open",
        ("too_many_operations", _) => "too-many-operations",
        ("reference_in_use", _) => "reference-in-use",
        ("merchant_suspended", _) => "suspended",
        ("waiting_period", _) => "waiting-period",
        ("link_full", _) => "link-full",
        ("gateway_unavailable", _) => "gateway",
        (_, Some("attempt_id")) => "changed",
        (_, Some(field @ ("amount" | "reference" | "description" | "note" | "reason"))) => field,
        // The pages offer only what a payment allows, so it has changed since they were drawn.
        _ if error.kind() == ErrorKind::Conflict => "changed",
        _ => return Err(error.into()),
    })
}

/// The fault that this visit names, in its language.
pub(super) fn text(visit: &Visit) -> Option<String> {
    let t = visit.t();
    let bad_text = |key, most: usize| t.with(key, &[("most", &most.to_string())]);
    Some(match visit.fault() {
        name @ ("over-balance"
        | "operation-open"
        | "too-many-operations"
        | "reference-in-use"
        | "waiting-period"
        | "suspended"
        | "link-full"
        | "gateway"
        | "amount"
        | "no-resolution") => visit.frame().name("fault", name),
        "amount-unclear" => typed_amount::read(visit.field("amount"), Currency::Dzd)
            .err()?
            .explain(t),
        "reference" => bad_text("console-fault-reference", MAX_REFERENCE_CHARS),
        "description" => bad_text("console-fault-text", MAX_DESCRIPTION_CHARS),
        "note" | "reason" => bad_text("console-fault-text", MAX_NOTE_CHARS),
        "changed" => t.get("console-done-changed"),
        _ => return None,
    })
}

/// Whether an operation still awaits its outcome. No other can begin until then (P8).
pub(super) fn has_open_operation(payment: &Payment) -> bool {
    let mut statuses = payment.operations.iter().map(|operation| operation.status);
    statuses.any(|it| matches!(it, OperationStatus::Pending | OperationStatus::Unknown))
}

/// Why any refund, capture or release would be refused, so that none is offered.
pub(super) fn obstacle(payment: &Payment) -> Option<&'static str> {
    if has_open_operation(payment) {
        Some("operation-open")
    } else {
        (payment.operations.len() >= MAX_OPERATIONS).then_some("too-many-operations")
    }
}
