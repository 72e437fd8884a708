//! What is held on one customer, as a download.

use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use satim_billing::Billing;
use satim_payments::Customer;

use crate::service::dossier;

pub(super) fn download(billing: &Billing, customer: &Customer) -> Response {
    let disposition = format!("attachment; filename=\"{}.json\"", customer.id);
    let headers = [
        (CONTENT_TYPE, "application/json"),
        (CONTENT_DISPOSITION, &disposition),
        (CACHE_CONTROL, "no-store"),
    ];
    (
        headers,
        Body::from_stream(dossier::export(billing, customer)),
    )
        .into_response()
}
