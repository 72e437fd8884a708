//! Closing reviews.

use axum::Json;
use satim_payments::{Payment, PaymentSnapshot, Resolution, ReviewId};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::input::{Body, Id};
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new().routes(routes!(close_review))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ClosureRequest {
    resolution: Resolution,
    /// Why, for the payment's timeline.
    #[schema(max_length = 1000)]
    note: Option<String>,
}

/// Close a review
///
/// `accept` counts the attempt's money and `refund` gives it back. `succeeded` and `failed` settle
/// an unknown operation. `dismiss` changes nothing else.
#[utoipa::path(
    post, path = "/v1/reviews/{id}/close", tag = "Reviews", security(("api_key" = ["refunds"])), params(("id" = String, Path)), request_body = ClosureRequest,
    responses((status = 200, description = "The review's payment", body = PaymentSnapshot)),
)]
async fn close_review(
    caller: Caller<needs::Refunds>,
    Id(id): Id<ReviewId>,
    Body(request): Body<ClosureRequest>,
) -> Result<Json<Payment>, Problem> {
    let closed = caller.payments()?.close_review(
        &id,
        request.resolution,
        caller.actor(),
        request.note.as_deref(),
    );
    Ok(Json(closed.await?))
}
