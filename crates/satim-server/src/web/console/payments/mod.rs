//! Finding payments, and acting on one.

pub(super) mod cancel;
mod comparison;
pub(super) mod detail;
pub(super) mod erase;
pub(super) mod export;
mod fault;
mod lines;
pub(super) mod link;
pub(super) mod list;
mod metadata;
pub(super) mod operations;
pub(super) mod review;
mod set_aside;
mod timeline;

use axum::response::Response;
use satim_payments::{OperationId, Payment};

use super::visit::Visit;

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
