//! Moving money: refunds, captures and cancellations.

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use satim::{Amount, Balance};
use satim_payments::{
    AttemptId, NewOperation, Operation, OperationStatus, Payment, PaymentId, PaymentSnapshot,
    Status,
};
use serde::Deserialize;
use utoipa::{IntoParams, IntoResponses, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::idempotency::{KEY_HEADER, blame_the_header};
use super::input::{Body, Id, Nothing};
use super::{schemas, values};
use crate::service::keys::Scope;
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new()
        .routes(routes!(refund_payment))
        .routes(routes!(capture_payment))
        .routes(routes!(cancel_payment))
}

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
struct Idempotency {
    /// Your name for this one movement of money. However often it is sent, it is one operation.
    #[param(
        rename = "Idempotency-Key",
        min_length = 1,
        max_length = 255,
        example = "return-7"
    )]
    key: String,
}

impl<S: Sync> FromRequestParts<S> for Idempotency {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let key = parts
            .headers
            .get(KEY_HEADER)
            .and_then(|key| str::from_utf8(key.as_bytes()).ok());
        let key = key.filter(|key| !key.trim().is_empty()).ok_or_else(|| {
            let detail = format!(
                "send an {KEY_HEADER} header, in UTF-8, so that a repeat moves no money twice"
            );
            Problem::new(StatusCode::BAD_REQUEST, "missing_idempotency_key", detail).at(KEY_HEADER)
        })?;
        Ok(Self { key: key.into() })
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct OperationRequest {
    /// Leave it out to ask for all that is left.
    #[serde(default, deserialize_with = "values::part_of_amount")]
    #[schema(value_type = schemas::RequestedAmount)]
    amount: Option<Amount>,
}

impl OperationRequest {
    fn under(self, Idempotency { key }: Idempotency, actor: &str) -> NewOperation {
        NewOperation::new(key).amount(self.amount).actor(actor)
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RefundRequest {
    /// Leave it out to ask for all that is left.
    #[serde(default, deserialize_with = "values::part_of_amount")]
    #[schema(value_type = schemas::RequestedAmount)]
    amount: Option<Amount>,
    /// Refunds this charge of the payment's `set_aside`, or releases it if it is a hold.
    #[serde(default, deserialize_with = "values::attempt")]
    #[schema(value_type = String)]
    attempt_id: Option<AttemptId>,
    /// What you saw was left to refund. With any other balance, nothing is refunded.
    #[serde(default, deserialize_with = "values::balance")]
    #[schema(value_type = schemas::RequestedAmount)]
    expected_balance: Option<Balance>,
    /// Why, for your own records. The customer does not see it, and events leave it out.
    #[schema(max_length = 1000)]
    reason: Option<String>,
}

impl RefundRequest {
    fn under(self, key: Idempotency, actor: &str) -> NewOperation {
        let operation = OperationRequest {
            amount: self.amount,
        }
        .under(key, actor);
        operation
            .attempt(self.attempt_id)
            .expected_balance(self.expected_balance)
            .reason(self.reason.unwrap_or_default())
    }
}

#[derive(IntoResponses)]
#[expect(dead_code, reason = "it only describes")]
enum OperationResponses {
    /// The operation has succeeded or failed: see its `status`.
    #[response(status = 200)]
    Settled(Operation),
    /// It is pending or unknown. An event will tell, and so will repeating this request.
    #[response(status = 202)]
    Open(Operation),
}

fn respond(
    asked: Result<Operation, satim_payments::Error>,
) -> Result<(StatusCode, Json<Operation>), Problem> {
    let operation = asked.map_err(blame_the_header)?;
    let status = match operation.status {
        OperationStatus::Succeeded | OperationStatus::Failed => StatusCode::OK,
        _ => StatusCode::ACCEPTED,
    };
    Ok((status, Json(operation)))
}

/// Refund a payment, or part of it
///
/// The refund is sent to the gateway at most once. An outcome that is unknown is settled by
/// reading, or by a person.
#[utoipa::path(
    post, path = "/v1/payments/{id}/refunds", tag = "Operations", security(("api_key" = ["refunds"])), params(("id" = String, Path), Idempotency),
    request_body = RefundRequest, responses(OperationResponses),
)]
async fn refund_payment(
    caller: Caller<needs::Refunds>,
    Id(id): Id<PaymentId>,
    key: Idempotency,
    Body(request): Body<RefundRequest>,
) -> Result<(StatusCode, Json<Operation>), Problem> {
    respond(
        caller
            .payments()?
            .refund(&id, request.under(key, caller.actor()))
            .await,
    )
}

/// Capture a hold, or part of it
///
/// A hold is captured once. What is not captured is let go.
#[utoipa::path(
    post, path = "/v1/payments/{id}/capture", tag = "Operations", security(("api_key" = ["refunds"])), params(("id" = String, Path), Idempotency),
    request_body = OperationRequest, responses(OperationResponses),
)]
async fn capture_payment(
    caller: Caller<needs::Refunds>,
    Id(id): Id<PaymentId>,
    key: Idempotency,
    Body(request): Body<OperationRequest>,
) -> Result<(StatusCode, Json<Operation>), Problem> {
    respond(
        caller
            .payments()?
            .capture(&id, request.under(key, caller.actor()))
            .await,
    )
}

/// Cancel an open payment, or reverse its hold
///
/// Safe to repeat. A hold stays `authorized` until the gateway shows its reversal. Once the gateway
/// has failed a reversal, no other is sent: capture the hold, and refund it.
///
/// An open payment needs the scope `payments`, and a hold needs `refunds`.
#[utoipa::path(post, path = "/v1/payments/{id}/cancel", tag = "Operations", security(("api_key" = ["payments"]), ("api_key" = ["refunds"])), params(("id" = String, Path)), responses(
    (status = 200, description = "The payment as it stands", body = PaymentSnapshot),
))]
async fn cancel_payment(
    caller: Caller<needs::PaymentsOrRefunds>,
    Id(id): Id<PaymentId>,
    _: Body<Nothing>,
) -> Result<Json<Payment>, Problem> {
    let (payments, actor) = (caller.payments()?, Some(caller.actor()));
    if [Scope::Payments, Scope::Refunds]
        .iter()
        .all(|it| caller.scopes().contains(it))
    {
        return Ok(Json(payments.cancel(&id, actor).await?));
    }
    let seen = payments.get(&id).await?.status;
    match seen {
        Status::Authorized => caller.ensure(Scope::Refunds)?,
        // A repeat, which does nothing.
        Status::Reversed => {}
        _ => caller.ensure(Scope::Payments)?,
    }
    // The customer may pay at this very moment, and that hold is not this key's to release (P14).
    Ok(Json(payments.cancel_if(&id, seen, actor).await?))
}
