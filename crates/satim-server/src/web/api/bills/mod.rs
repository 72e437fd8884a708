//! Creating, reading and paying bills.

mod changes;
mod mailing;

use axum::Json;
use axum::http::StatusCode;
use jiff::civil::Date;
use satim::{Amount, Language};
use satim_billing::{
    Bill, BillFilter, BillHistoryEntry, BillId, BillStatus, BillSummary, NewBill, Repeat,
};
use satim_payments::{CustomerId, Payment, PaymentSnapshot};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::customer_request::CustomerRequest;
use super::input::{Body, Id, Nothing, Parameters};
use super::list::{DEFAULT_PAGE_SIZE, List};
use super::payments::status_of;
use super::{schemas, values};
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new()
        .routes(routes!(create_bill, list_bills))
        .routes(routes!(get_bill_summary))
        .routes(routes!(get_bill))
        .routes(routes!(get_bill_history))
        .routes(routes!(pay_bill))
        .merge(changes::routes())
        .merge(mailing::routes())
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BillRequest {
    /// The merchant's own name for it. No other bill ever has it.
    #[schema(min_length = 1, max_length = 100, example = "0012")]
    reference: String,
    #[serde(deserialize_with = "values::amount")]
    #[schema(value_type = schemas::RequestedAmount)]
    amount: Amount,
    /// Who owes it.
    customer: Option<CustomerRequest>,
    /// Shown to the customer.
    #[schema(max_length = 512)]
    description: Option<String>,
    /// The language of its page and of its messages. `fr` by default.
    language: Option<Language>,
    /// The last day, in Algiers, on which it is not late.
    #[serde(default, deserialize_with = "values::day")]
    #[schema(value_type = Option<String>, format = Date, example = "2027-01-31")]
    due_on: Option<Date>,
    /// Makes it the first of a series, which counts from `due_on`, or else from today.
    repeat: Option<Repeat>,
}

/// Create a bill
///
/// Safe to repeat, even after the bill has been corrected, paid or made void. A different bill
/// under the same reference gets 409 `reference_in_use`.
#[utoipa::path(post, path = "/v1/bills", tag = "Bills", security(("api_key" = ["payments"])), request_body = BillRequest, responses(
    (status = 201, description = "A new bill. Give its `url` to the customer", body = Bill),
    (status = 200, description = "The bill that this reference already has", body = Bill),
))]
async fn create_bill(
    caller: Caller<needs::Payments>,
    Body(request): Body<BillRequest>,
) -> Result<(StatusCode, Json<Bill>), Problem> {
    let mut new = NewBill::new(request.reference, request.amount);
    new.customer = request.customer.unwrap_or_default().into();
    new.description = request.description;
    new.language = request.language.unwrap_or_default();
    (new.due_on, new.repeat) = (request.due_on, request.repeat);
    let created = caller
        .billing()?
        .create_bill_as(new, Some(caller.actor()))
        .await?;
    let status = match created.is_new {
        true => StatusCode::CREATED,
        false => StatusCode::OK,
    };
    Ok((status, Json(created.bill)))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct BillQuery {
    /// Exactly this reference.
    reference: Option<String>,
    status: Option<BillStatus>,
    /// Owed by this customer.
    customer_id: Option<String>,
    /// Created by this import.
    import_id: Option<String>,
    /// Part of this series.
    series_id: Option<String>,
    /// Open after its due date, or anything else.
    #[serde(default, deserialize_with = "values::parsed")]
    late: Option<bool>,
    #[serde(default, deserialize_with = "values::limit")]
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<usize>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
}

/// List bills, newest first
#[utoipa::path(get, path = "/v1/bills", tag = "Bills", security(("api_key" = ["read"])), params(BillQuery), responses(
    (status = 200, description = "A page of bills", body = schemas::BillList),
))]
async fn list_bills(
    caller: Caller<needs::Read>,
    Parameters(query): Parameters<BillQuery>,
) -> Result<Json<List<Bill>>, Problem> {
    let no_id =
        |field, noun| Problem::invalid(field, format!("{field} must be the id of a {noun}"));
    let customer = query.customer_id.map(CustomerId::try_from).transpose();
    let series = query.series_id.map(BillId::try_from).transpose();
    let mut filter = BillFilter::default();
    filter.customer_id = customer.map_err(|_| no_id("customer_id", "customer"))?;
    filter.series_id = series.map_err(|_| no_id("series_id", "bill"))?;
    (filter.reference, filter.import_id) = (query.reference, query.import_id);
    (filter.status, filter.late) = (query.status, query.late);
    let (cursor, limit) = (
        query.cursor.as_deref(),
        query.limit.unwrap_or(DEFAULT_PAGE_SIZE),
    );
    let page = caller.billing()?.bills(&filter, cursor, limit).await?;
    Ok(Json(List {
        data: page.items,
        next_cursor: page.next_cursor,
    }))
}

/// Get the totals of bills
#[utoipa::path(get, path = "/v1/bills/summary", tag = "Bills", security(("api_key" = ["read"])), responses(
    (status = 200, description = "What is paid, late and still due, overall and for each import", body = BillSummary),
))]
async fn get_bill_summary(
    caller: Caller<needs::Read>,
    _: Parameters<Nothing>,
) -> Result<Json<BillSummary>, Problem> {
    Ok(Json(caller.billing()?.bill_summary().await?))
}

/// Get a bill
#[utoipa::path(get, path = "/v1/bills/{id}", tag = "Bills", security(("api_key" = ["read"])), params(("id" = String, Path)), responses(
    (status = 200, description = "The bill as it stands", body = Bill),
))]
async fn get_bill(
    caller: Caller<needs::Read>,
    Id(id): Id<BillId>,
    _: Parameters<Nothing>,
) -> Result<Json<Bill>, Problem> {
    Ok(Json(caller.billing()?.bill(&id).await?))
}

/// Get a bill's history
#[utoipa::path(get, path = "/v1/bills/{id}/history", tag = "Bills", security(("api_key" = ["read"])), params(("id" = String, Path)), responses(
    (status = 200, description = "Who changed it: the latest 100 changes, oldest first", body = schemas::BillHistory),
))]
async fn get_bill_history(
    caller: Caller<needs::Read>,
    Id(id): Id<BillId>,
    _: Parameters<Nothing>,
) -> Result<Json<List<BillHistoryEntry>>, Problem> {
    let data = caller.billing()?.bill_history(&id).await?;
    Ok(Json(List {
        data,
        next_cursor: None,
    }))
}

/// Get a bill's open payment
///
/// What the button on the bill's page does. Safe to repeat: a bill has one open payment at a time.
#[utoipa::path(post, path = "/v1/bills/{id}/payments", tag = "Bills", security(("api_key" = ["payments"])), params(("id" = String, Path)), responses(
    (status = 201, description = "A new payment. Send the customer to its `checkout_url`", body = PaymentSnapshot),
    (status = 200, description = "The open payment that the bill already has", body = PaymentSnapshot),
))]
async fn pay_bill(
    caller: Caller<needs::Payments>,
    Id(id): Id<BillId>,
    _: Body<Nothing>,
) -> Result<(StatusCode, Json<Payment>), Problem> {
    let created = caller.billing()?.pay_bill(&id).await?;
    Ok((status_of(&created), Json(created.payment)))
}
