//! Changing an open payment, and renewing a link that cannot be paid.

use axum::Json;
use axum::http::StatusCode;
use jiff::Timestamp;
use satim::Language;
use satim_payments::{Payment, PaymentChanges, PaymentId, PaymentSnapshot};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::input::{Body, Id};
use super::payments::status_of;
use super::values;
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new()
        .routes(routes!(update_payment))
        .routes(routes!(renew_payment))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct UpdateRequest {
    /// The language of the customer's pages.
    language: Option<Language>,
    /// Shown to the customer. Null, or an empty text, removes it.
    #[serde(default, deserialize_with = "values::removable_text")]
    #[schema(max_length = 512)]
    description: Option<String>,
    /// No attempt starts from then on. It must be in the future.
    #[serde(default, deserialize_with = "values::time")]
    expires_at: Option<Timestamp>,
}

/// Change an open payment
///
/// Safe to repeat. A field that is left out stays as it is, and so does a card page that the
/// customer already has.
#[utoipa::path(
    patch, path = "/v1/payments/{id}", tag = "Payments", security(("api_key" = ["payments"])), params(("id" = String, Path)), request_body = UpdateRequest,
    responses((status = 200, description = "The payment as it stands", body = PaymentSnapshot)),
)]
async fn update_payment(
    caller: Caller<needs::Payments>,
    Id(id): Id<PaymentId>,
    Body(request): Body<UpdateRequest>,
) -> Result<Json<Payment>, Problem> {
    let mut changes = PaymentChanges::default();
    changes.language = request.language;
    changes.description = request.description;
    changes.expires_at = request.expires_at;
    Ok(Json(
        caller
            .payments()?
            .update(&id, changes, Some(caller.actor()))
            .await?,
    ))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RenewalRequest {
    /// No attempt starts from then on. By default, a payment that has no time left gets 24 hours.
    #[serde(default, deserialize_with = "values::time")]
    expires_at: Option<Timestamp>,
}

/// Get a link that can be paid
///
/// For a payment whose `unpayable_reason` is `expired` or `too_many_attempts`. Safe to repeat. Use
/// the `id` and the `checkout_url` of the answer, which may be another payment under the same
/// reference.
#[utoipa::path(
    post, path = "/v1/payments/{id}/renew", tag = "Payments", security(("api_key" = ["payments"])), params(("id" = String, Path)), request_body = RenewalRequest,
    responses(
        (status = 200, description = "The payment that holds the reference, whose link can be paid", body = PaymentSnapshot),
        (status = 201, description = "A new payment, in place of one whose status is `expired`", body = PaymentSnapshot),
    ),
)]
async fn renew_payment(
    caller: Caller<needs::Payments>,
    Id(id): Id<PaymentId>,
    Body(request): Body<RenewalRequest>,
) -> Result<(StatusCode, Json<Payment>), Problem> {
    let renewed = caller
        .payments()?
        .renew(&id, request.expires_at, Some(caller.actor()))
        .await?;
    Ok((status_of(&renewed), Json(renewed.payment)))
}
