//! Finding a customer, exporting what is held on them, and erasing it.

use axum::Json;
use axum::http::StatusCode;
use axum::response::Response;
use satim_payments::{Customer, CustomerId, Payment, PaymentId, PaymentSnapshot};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::input::{Body, Id, Nothing, Parameters};
use super::list::{DEFAULT_PAGE_SIZE, List};
use super::{schemas, values};
use crate::web::dossier;
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new()
        .routes(routes!(list_customers))
        .routes(routes!(get_customer, erase_customer))
        .routes(routes!(export_customer))
        .routes(routes!(erase_payment))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct CustomerQuery {
    /// Any part of the name, the e-mail address or the phone number, however it is written.
    matching: Option<String>,
    #[serde(default, deserialize_with = "values::limit")]
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<usize>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
}

/// List customers, newest first
#[utoipa::path(get, path = "/v1/customers", tag = "Customers", security(("api_key" = ["read"])), params(CustomerQuery), responses(
    (status = 200, description = "A page of customers", body = schemas::CustomerList),
))]
async fn list_customers(
    caller: Caller<needs::Read>,
    Parameters(query): Parameters<CustomerQuery>,
) -> Result<Json<List<Customer>>, Problem> {
    let (text, cursor) = (query.matching.unwrap_or_default(), query.cursor.as_deref());
    let limit = query.limit.unwrap_or(DEFAULT_PAGE_SIZE);
    let (data, next_cursor) = caller
        .payments()?
        .find_customers(&text, cursor, limit)
        .await?;
    Ok(Json(List { data, next_cursor }))
}

/// Get a customer
#[utoipa::path(get, path = "/v1/customers/{id}", tag = "Customers", security(("api_key" = ["read"])), params(("id" = String, Path)), responses(
    (status = 200, description = "Their details", body = Customer),
))]
async fn get_customer(
    caller: Caller<needs::Read>,
    Id(id): Id<CustomerId>,
    _: Parameters<Nothing>,
) -> Result<Json<Customer>, Problem> {
    Ok(Json(caller.payments()?.customer(&id).await?))
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "only describes the body")]
struct CustomerExport {
    customer: Customer,
    /// Newest first. Each also has its `answers`, its `receipts_sent_to` and its `timeline`.
    #[schema(value_type = Vec<Object>)]
    payments: (),
    /// Newest first.
    #[schema(value_type = Vec<Object>)]
    bills: (),
}

/// Export all that is held on a customer
#[utoipa::path(get, path = "/v1/customers/{id}/export", tag = "Customers", security(("api_key" = ["read"])), params(("id" = String, Path)), responses(
    (status = 200, description = "Their details, payments and bills", body = CustomerExport),
))]
async fn export_customer(
    caller: Caller<needs::Read>,
    Id(id): Id<CustomerId>,
    _: Parameters<Nothing>,
) -> Result<Response, Problem> {
    let customer = caller.payments()?.customer(&id).await?;
    Ok(dossier::download(caller.billing()?, &customer))
}

/// Erase a customer
///
/// Deletes their details, and erases each of their payments and bills. The amounts, dates,
/// references and order numbers stay. It cannot be undone.
#[utoipa::path(delete, path = "/v1/customers/{id}", tag = "Customers", security(("api_key" = ["payments"])), params(("id" = String, Path)), responses(
    (status = 204, description = "They are erased"),
))]
async fn erase_customer(
    caller: Caller<needs::Payments>,
    Id(id): Id<CustomerId>,
    _: Parameters<Nothing>,
) -> Result<StatusCode, Problem> {
    caller.erase_customer(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Erase a payment's details
///
/// Removes its description, items, answers, metadata, return URLs, notes and refunds' reasons, from
/// its stored events too. Its money, its reference and its customer stay. Safe to repeat.
#[utoipa::path(post, path = "/v1/payments/{id}/erase", tag = "Payments", security(("api_key" = ["payments"])), params(("id" = String, Path)), responses(
    (status = 200, description = "The payment as it now stands", body = PaymentSnapshot),
))]
async fn erase_payment(
    caller: Caller<needs::Payments>,
    Id(id): Id<PaymentId>,
    _: Body<Nothing>,
) -> Result<Json<Payment>, Problem> {
    Ok(Json(caller.erase_payment(&id).await?))
}
