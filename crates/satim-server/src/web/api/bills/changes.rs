//! Correcting, settling, voiding and reopening a bill, and stopping its series.

use axum::Json;
use jiff::civil::Date;
use satim::{Amount, Language};
use satim_billing::{Bill, BillAction, BillChanges, BillId, Method, Settlement};
use serde::{Deserialize, Deserializer};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::web::api::access::{Caller, Door, needs};
use crate::web::api::customer_request::CustomerRequest;
use crate::web::api::input::{Body, Id};
use crate::web::api::{schemas, values};
use crate::web::http::Problem;

type Answer = Result<Json<Bill>, Problem>;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new()
        .routes(routes!(correct_bill))
        .routes(routes!(settle_bill))
        .routes(routes!(void_bill))
        .routes(routes!(reopen_bill))
        .routes(routes!(stop_bill))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BillCorrectionRequest {
    #[serde(default, deserialize_with = "values::optional_amount")]
    #[schema(value_type = Option<schemas::RequestedAmount>)]
    amount: Option<Amount>,
    /// It replaces all three details, for this bill only. Null removes the customer.
    #[serde(default, deserialize_with = "removable_customer")]
    customer: Option<CustomerRequest>,
    /// Null, or an empty text, removes it.
    #[serde(default, deserialize_with = "values::removable_text")]
    #[schema(max_length = 512)]
    description: Option<String>,
    /// The language of its page and of its messages.
    language: Option<Language>,
    /// Null removes it.
    #[serde(default, deserialize_with = "removable_day")]
    #[schema(value_type = Option<String>, format = Date)]
    due_on: Option<Option<Date>>,
    /// The bill's `version` as you saw it. If it has another by now, nothing is done.
    version: Option<i64>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SettlementRequest {
    /// How it was paid.
    method: Option<Method>,
    /// Your own words, such as a cheque's number. The customer does not see them.
    note: Option<String>,
    /// The bill's `version` as you saw it. If it has another by now, nothing is done.
    version: Option<i64>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BillVersionRequest {
    /// The bill's `version` as you saw it. If it has another by now, nothing is done.
    version: Option<i64>,
}

/// Correct an open bill
///
/// Safe to repeat. A field that is left out stays as it is, and so does the bill's `url`. Its open
/// payment is cancelled, unless only `due_on` changes.
#[utoipa::path(
    patch, path = "/v1/bills/{id}", tag = "Bills", security(("api_key" = ["payments"])), params(("id" = String, Path)), request_body = BillCorrectionRequest,
    responses((status = 200, description = "The bill as it stands", body = Bill)),
)]
async fn correct_bill(
    caller: Caller<needs::Payments>,
    Id(id): Id<BillId>,
    Body(request): Body<BillCorrectionRequest>,
) -> Answer {
    let mut changes = BillChanges::default();
    (changes.amount, changes.due_on) = (request.amount, request.due_on);
    (changes.description, changes.language) = (request.description, request.language);
    changes.customer = request.customer.map(Into::into);
    change(&caller, &id, BillAction::Correct(changes), request.version).await
}

/// Settle a bill
///
/// Records that it was paid in cash, by cheque or by transfer. Safe to repeat. Card money that
/// still arrives for it opens a review.
#[utoipa::path(
    post, path = "/v1/bills/{id}/settle", tag = "Bills", security(("api_key" = ["payments"])), params(("id" = String, Path)), request_body = SettlementRequest,
    responses((status = 200, description = "The bill as it stands", body = Bill)),
)]
async fn settle_bill(
    caller: Caller<needs::Payments>,
    Id(id): Id<BillId>,
    Body(request): Body<SettlementRequest>,
) -> Answer {
    let mut settlement = Settlement::default();
    (settlement.method, settlement.note) = (request.method, request.note);
    change(
        &caller,
        &id,
        BillAction::Settle(settlement),
        request.version,
    )
    .await
}

/// Make a bill void
///
/// Safe to repeat. Card money that still arrives for it opens a review. Its series goes on.
#[utoipa::path(
    post, path = "/v1/bills/{id}/void", tag = "Bills", security(("api_key" = ["payments"])), params(("id" = String, Path)), request_body = BillVersionRequest,
    responses((status = 200, description = "The bill as it stands", body = Bill)),
)]
async fn void_bill(
    caller: Caller<needs::Payments>,
    Id(id): Id<BillId>,
    Body(request): Body<BillVersionRequest>,
) -> Answer {
    change(&caller, &id, BillAction::Void, request.version).await
}

/// Undo a settlement or a voiding
///
/// The bill is open again, or paid if a review has accepted card money for it meanwhile.
#[utoipa::path(
    post, path = "/v1/bills/{id}/reopen", tag = "Bills", security(("api_key" = ["payments"])), params(("id" = String, Path)), request_body = BillVersionRequest,
    responses((status = 200, description = "The bill as it stands", body = Bill)),
)]
async fn reopen_bill(
    caller: Caller<needs::Payments>,
    Id(id): Id<BillId>,
    Body(request): Body<BillVersionRequest>,
) -> Answer {
    change(&caller, &id, BillAction::Reopen, request.version).await
}

/// Stop a bill's series
///
/// Any bill of the series will do. Safe to repeat. The bills that were made stay as they are.
#[utoipa::path(
    post, path = "/v1/bills/{id}/stop", tag = "Bills", security(("api_key" = ["payments"])), params(("id" = String, Path)), request_body = BillVersionRequest,
    responses((status = 200, description = "The bill as it stands", body = Bill)),
)]
async fn stop_bill(
    caller: Caller<needs::Payments>,
    Id(id): Id<BillId>,
    Body(request): Body<BillVersionRequest>,
) -> Answer {
    change(&caller, &id, BillAction::Stop, request.version).await
}

async fn change(
    caller: &Caller<needs::Payments>,
    id: &BillId,
    action: BillAction,
    seen: Option<i64>,
) -> Answer {
    let (billing, actor) = (caller.billing()?, Some(caller.actor()));
    Ok(Json(billing.change_bill(id, action, actor, seen).await?))
}

fn removable_customer<'de, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<CustomerRequest>, D::Error> {
    Ok(Some(Option::deserialize(field)?.unwrap_or_default()))
}

fn removable_day<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Option<Date>>, D::Error> {
    values::day(field).map(Some)
}
