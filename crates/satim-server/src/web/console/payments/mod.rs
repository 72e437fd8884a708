//! Finding payments, and acting on one.

pub(super) mod cancel;
mod comparison;
pub(super) mod detail;
pub(super) mod link;
pub(super) mod list;
pub(super) mod operations;
pub(super) mod review;
mod set_aside;
mod timeline;

use axum::response::Response;
use satim_payments::limits::{MAX_DESCRIPTION_CHARS, MAX_NOTE_CHARS, MAX_REFERENCE_CHARS};
use satim_payments::{Error, ErrorKind, OperationId, Payment};

use super::failure::Failure;
use super::visit::Visit;
use crate::text::i18n::Translator;

fn page_of(payment: &Payment) -> String {
    format!("/payments/{}", payment.id)
}

/// Leads to the payment's page, with the notice of this name.
fn show_notice(visit: &Visit, payment: &Payment, done: &str) -> Response {
    visit.redirect(&format!("{}?done={done}", page_of(payment)))
}

fn show_outcome(visit: &Visit, payment: &Payment, operation: &OperationId) -> Response {
    visit.redirect(&format!("{}?operation={operation}", page_of(payment)))
}

/// Why the books refused a request, in the operator's language. Any other error is a failure.
fn explain(error: Error, t: Translator) -> Result<String, Failure> {
    let bad_text = |key, most: usize| t.with(key, &[("most", &most.to_string())]);
    Ok(match (error.code(), error.field()) {
        ("amount_over_balance", _) => t.get("console-fault-over-balance"),
        ("operation_open", _) => t.get("console-fault-operation-open"),
        ("too_many_operations", _) => t.get("console-fault-too-many-operations"),
        ("reference_in_use", _) => t.get("console-fault-reference-in-use"),
        ("waiting_period", _) => t.get("console-fault-waiting-period"),
        ("gateway_unavailable", _) => t.get("console-fault-gateway"),
        (_, Some("attempt_id")) => t.get("console-done-changed"),
        (_, Some("amount")) => t.get("console-fault-amount"),
        (_, Some("reference")) => bad_text("console-fault-reference", MAX_REFERENCE_CHARS),
        (_, Some("description")) => bad_text("console-fault-text", MAX_DESCRIPTION_CHARS),
        (_, Some("note")) => bad_text("console-fault-text", MAX_NOTE_CHARS),
        // The pages offer only what a payment allows, so it has changed since they were drawn.
        _ if error.kind() == ErrorKind::Conflict => t.get("console-done-changed"),
        _ => return Err(error.into()),
    })
}
