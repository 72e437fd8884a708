//! A payment's receipt.

use axum::http::StatusCode;
use satim_payments::PaymentId;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::input::{Id, Nothing, Parameters};
use crate::notices::receipt::Pdf;
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new().routes(routes!(get_receipt))
}

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub(super) struct File(#[expect(dead_code, reason = "only describes the body")] Vec<u8>);

/// Get a payment's receipt
///
/// The PDF that the customer can download, in the payment's language.
#[utoipa::path(get, path = "/v1/payments/{id}/receipt.pdf", tag = "Payments", security(("api_key" = ["read"])), params(("id" = String, Path)), responses(
    (status = 200, description = "The receipt", content_type = "application/pdf", body = inline(File)),
    (status = 409, description = "The payment is not paid, or was reversed", content_type = "application/problem+json", body = Problem),
))]
async fn get_receipt(
    caller: Caller<needs::Read>,
    Id(id): Id<PaymentId>,
    _: Parameters<Nothing>,
) -> Result<Pdf, Problem> {
    let payment = caller.payments()?.get(&id).await?;
    let customer = caller.payments()?.customer_of(&payment).await?;
    let receipt = caller
        .merchant()
        .receipts
        .issue(&payment, customer.as_ref());
    let receipt = receipt.ok_or_else(|| {
        let detail = format!(
            "only a paid payment has a receipt, and this one is {}",
            payment.status
        );
        Problem::new(StatusCode::CONFLICT, "payment_not_paid", detail)
    })?;
    caller
        .merchant()
        .receipts
        .pdf(&receipt)
        .await
        .map_err(|error| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", error))
}
