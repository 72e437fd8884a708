//! Creating and reading payments.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{AppendHeaders, IntoResponse};
use jiff::Timestamp;
use satim::{Amount, Currency, Language};
use satim_payments::{
    Capture, Created, CustomerId, Filter, Metadata, NewPayment, Payment, PaymentId, PaymentPage,
    PaymentSnapshot, Status, TimelineEntry,
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::customer_request::CustomerRequest;
use super::input::{Body, Id, Nothing, Parameters};
use super::item_request::ItemRequest;
use super::list::{DEFAULT_PAGE_SIZE, List};
use super::{schemas, values};
use crate::web::http::Problem;

const IGNORED_FIELDS: &str = "satim-ignored-fields";

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new()
        .routes(routes!(create_payment, list_payments))
        .routes(routes!(get_payment))
        .routes(routes!(start_attempt))
        .routes(routes!(sync_payment))
        .routes(routes!(get_timeline))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PaymentRequest {
    /// The shop's own name for what is paid, such as its order number.
    #[schema(min_length = 1, max_length = 128, example = "order-1042")]
    reference: String,
    #[serde(deserialize_with = "values::amount")]
    #[schema(value_type = schemas::RequestedAmount)]
    amount: Amount,
    /// `DZD` by default.
    currency: Option<Currency>,
    /// Shown to the customer.
    #[schema(max_length = 512)]
    description: Option<String>,
    /// The language of the customer's pages. `fr` by default.
    language: Option<Language>,
    /// `automatic` by default. With `manual`, paying only places a hold.
    #[serde(default, deserialize_with = "values::parsed")]
    capture: Option<Capture>,
    /// The shop's page that the result page leads back to.
    #[schema(format = "uri")]
    return_url: Option<String>,
    /// Where it leads instead once the payment is paid or authorized.
    #[schema(format = "uri")]
    success_url: Option<String>,
    /// Where it leads instead when the payment was not made.
    #[schema(format = "uri")]
    failure_url: Option<String>,
    customer: Option<CustomerRequest>,
    /// What it is for. The lines add up to `amount`, and a discount is a negative line.
    #[schema(max_items = 200)]
    items: Option<Vec<ItemRequest>>,
    /// The shop's own data, given back as it came. At most 8 KiB.
    #[serde(default, deserialize_with = "values::metadata")]
    #[schema(value_type = Option<Object>)]
    metadata: Metadata,
    /// No attempt starts from then on. In 24 hours by default.
    #[serde(default, deserialize_with = "values::time")]
    expires_at: Option<Timestamp>,
}

/// Create a payment
///
/// Safe to repeat: the same reference, amount, currency and capture give the same payment. A
/// reference is free again once its payment is cancelled, expired or reversed. A repeat changes
/// nothing, so look at the `unpayable_reason` of its answer before you send the link.
#[utoipa::path(post, path = "/v1/payments", tag = "Payments", security(("api_key" = ["payments"])), request_body = PaymentRequest, responses(
    (status = 201, description = "A new payment. Send the customer to its `checkout_url`", body = PaymentSnapshot),
    (status = 200, description = "The payment that this reference already has", body = PaymentSnapshot, headers(
        ("Satim-Ignored-Fields" = Option<String>, description = "The fields of the request that differ from the payment's, if any, with commas between them"),
    )),
))]
async fn create_payment(
    caller: Caller<needs::Payments>,
    Body(request): Body<PaymentRequest>,
) -> Result<impl IntoResponse, Problem> {
    let mut new = NewPayment::new(request.reference, request.amount);
    new.currency = request.currency.unwrap_or_default();
    new.description = request.description;
    new.language = request.language.unwrap_or_default();
    new.capture = request.capture.unwrap_or_default();
    new.return_url = request.return_url;
    new.success_url = request.success_url;
    new.failure_url = request.failure_url;
    new.customer = request.customer.map(Into::into);
    new.items = Vec::from_iter(request.items.into_iter().flatten().map(Into::into));
    new.metadata = request.metadata;
    new.expires_at = request.expires_at;
    let mut created = caller.payments()?.create(new).await?;
    // The default language is not one that the shop asked for.
    (created.ignored_fields).retain(|it| *it != "language" || request.language.is_some());
    let ignored = Some(created.ignored_fields.join(", ")).filter(|it| !it.is_empty());
    let headers = AppendHeaders(ignored.map(|fields| (IGNORED_FIELDS, fields)));
    Ok((status_of(&created), headers, Json(created.payment)))
}

pub(super) fn status_of(created: &Created) -> StatusCode {
    match created.is_new {
        true => StatusCode::CREATED,
        false => StatusCode::OK,
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct PaymentQuery {
    /// Exactly this reference.
    reference: Option<String>,
    /// Exactly this text as the id, the reference, an order number or an order id.
    search: Option<String>,
    /// Any part of the reference, of the customer's name, e-mail address or phone number, of an
    /// item's name or of an answer. Letter case, accents and spaces make no difference.
    matching: Option<String>,
    /// Of this customer.
    #[serde(default, deserialize_with = "values::customer_id")]
    #[param(value_type = Option<String>)]
    customer_id: Option<CustomerId>,
    #[serde(default, deserialize_with = "values::parsed")]
    status: Option<Status>,
    /// With an open review, or with none.
    #[serde(default, deserialize_with = "values::parsed")]
    review: Option<bool>,
    /// With money that is set aside, and has not been given back.
    #[serde(default, deserialize_with = "values::only_true")]
    #[param(value_type = Option<schemas::OnlyTrue>, inline)]
    set_aside: bool,
    /// Created at this time or later. A date means the start of that day in Algiers.
    #[serde(default, deserialize_with = "values::period_start")]
    #[param(value_type = Option<String>, example = "2027-01-01")]
    from: Option<Timestamp>,
    /// Created before this time. A date includes that day in Algiers.
    #[serde(default, deserialize_with = "values::period_end")]
    #[param(value_type = Option<String>, example = "2027-01-31")]
    to: Option<Timestamp>,
    #[serde(default, deserialize_with = "values::limit")]
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<usize>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
}

/// List payments, newest first
#[utoipa::path(get, path = "/v1/payments", tag = "Payments", security(("api_key" = ["read"])), params(PaymentQuery), responses(
    (status = 200, description = "A page of payments", body = schemas::PaymentList),
))]
async fn list_payments(
    caller: Caller<needs::Read>,
    Parameters(query): Parameters<PaymentQuery>,
) -> Result<Json<List<Payment>>, Problem> {
    let mut filter = Filter::default();
    filter.reference = query.reference;
    filter.search = query.search;
    filter.matching = query.matching;
    filter.customer_id = query.customer_id;
    filter.status = query.status;
    filter.in_review = query.review;
    filter.set_aside = query.set_aside;
    filter.created_from = query.from;
    filter.created_before = query.to;
    let limit = query.limit.unwrap_or(DEFAULT_PAGE_SIZE);
    let page = caller
        .payments()?
        .list(&filter, query.cursor.as_deref(), limit)
        .await?;
    Ok(Json(List {
        data: page.payments,
        next_cursor: page.next_cursor,
    }))
}

/// Get a payment
#[utoipa::path(get, path = "/v1/payments/{id}", tag = "Payments", security(("api_key" = ["read"])), params(("id" = String, Path)), responses(
    (status = 200, description = "The payment as it stands", body = PaymentSnapshot),
))]
async fn get_payment(
    caller: Caller<needs::Read>,
    Id(id): Id<PaymentId>,
    _: Parameters<Nothing>,
) -> Result<Json<Payment>, Problem> {
    Ok(Json(caller.payments()?.get(&id).await?))
}

/// Start an attempt
///
/// For a shop with its own checkout page. Repeats share one gateway page while it can be used.
/// After a restore it answers 503 `recovering`, until the lost orders have been found.
#[utoipa::path(post, path = "/v1/payments/{id}/attempts", tag = "Payments", security(("api_key" = ["payments"])), params(("id" = String, Path)), responses(
    (status = 200, description = "Send the customer to `form_url`", body = PaymentPage),
))]
async fn start_attempt(
    caller: Caller<needs::Payments>,
    Id(id): Id<PaymentId>,
    _: Body<Nothing>,
) -> Result<Json<PaymentPage>, Problem> {
    Ok(Json(caller.payments()?.start_attempt(&id).await?))
}

/// Read the gateway again
///
/// Waits a few seconds for the answer. If the gateway is down, the reading goes on in the
/// background.
#[utoipa::path(post, path = "/v1/payments/{id}/sync", tag = "Payments", security(("api_key" = ["payments"])), params(("id" = String, Path)), responses(
    (status = 200, description = "The payment as it stands", body = PaymentSnapshot),
))]
async fn sync_payment(
    caller: Caller<needs::Payments>,
    Id(id): Id<PaymentId>,
    _: Body<Nothing>,
) -> Result<Json<Payment>, Problem> {
    Ok(Json(caller.payments()?.sync(&id).await?.payment))
}

/// Get a payment's timeline
#[utoipa::path(get, path = "/v1/payments/{id}/timeline", tag = "Payments", security(("api_key" = ["read"])), params(("id" = String, Path)), responses(
    (status = 200, description = "All that happened to it, oldest first, on one page", body = schemas::Timeline),
))]
async fn get_timeline(
    caller: Caller<needs::Read>,
    Id(id): Id<PaymentId>,
    _: Parameters<Nothing>,
) -> Result<Json<List<TimelineEntry>>, Problem> {
    Ok(Json(List {
        data: caller.payments()?.timeline(&id).await?,
        next_cursor: None,
    }))
}
