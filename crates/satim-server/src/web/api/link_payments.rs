//! The payments of a permanent link.

use axum::Json;
use axum::http::StatusCode;
use satim::{Amount, Language};
use satim_billing::{LinkId, LinkPayment, LinkPaymentFilter, Purchase};
use satim_payments::{Answer, Payment, PaymentSnapshot};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::customer_request::CustomerRequest;
use super::idempotency::{OptionalKey, blame_the_header};
use super::input::{Body, Id, Parameters};
use super::list::{DEFAULT_PAGE_SIZE, List};
use super::payments::status_of;
use super::{schemas, values};
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new().routes(routes!(pay_link, list_link_payments))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LinkPaymentRequest {
    /// What the payer chose, if the link has no amount. Otherwise it is optional, and must be the total.
    #[serde(default, deserialize_with = "values::optional_amount")]
    #[schema(value_type = Option<schemas::RequestedAmount>)]
    amount: Option<Amount>,
    /// How many places. 1 by default.
    #[schema(minimum = 1, maximum = 100)]
    quantity: Option<u32>,
    customer: Option<CustomerRequest>,
    /// What the payer wrote in the link's fields.
    answers: Option<Vec<AnswerRequest>>,
    /// The language of the payer's pages. The link's by default.
    language: Option<Language>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AnswerRequest {
    /// The label of one of the link's fields.
    label: String,
    #[schema(max_length = 200)]
    value: String,
}

/// Create a link's payment
///
/// What the link's page does for a payer. The payment holds its places until it can no longer be
/// paid. It answers 409 `link_full` when too few are left.
#[utoipa::path(
    post, path = "/v1/links/{id}/payments", tag = "Links", security(("api_key" = ["payments"])), params(("id" = String, Path), OptionalKey),
    request_body = LinkPaymentRequest,
    responses(
        (status = 201, description = "A new payment. Send the payer to its `checkout_url`", body = PaymentSnapshot),
        (status = 200, description = "The open or paid payment that this idempotency key already has", body = PaymentSnapshot),
    ),
)]
async fn pay_link(
    caller: Caller<needs::Payments>,
    Id(id): Id<LinkId>,
    OptionalKey { key }: OptionalKey,
    Body(request): Body<LinkPaymentRequest>,
) -> Result<(StatusCode, Json<Payment>), Problem> {
    let answers = request.answers.into_iter().flatten();
    let mut purchase = Purchase::default();
    purchase.amount = request.amount;
    purchase.quantity = request.quantity;
    purchase.customer = request.customer.unwrap_or_default().into();
    purchase.answers = answers.map(|it| Answer::new(it.label, it.value)).collect();
    purchase.language = request.language;
    purchase.idempotency_key = key;
    let created = caller.billing()?.pay_link(&id, purchase).await;
    let created = created.map_err(blame_the_header)?;
    Ok((status_of(&created), Json(created.payment)))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct LinkPaymentQuery {
    /// Only those that were paid, even if they have since been refunded.
    #[serde(default, deserialize_with = "values::only_true")]
    #[param(value_type = Option<schemas::OnlyTrue>, inline)]
    paid: bool,
    #[serde(default, deserialize_with = "values::limit")]
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<usize>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
}

/// List a link's payments, newest first
#[utoipa::path(get, path = "/v1/links/{id}/payments", tag = "Links", security(("api_key" = ["read"])), params(("id" = String, Path), LinkPaymentQuery), responses(
    (status = 200, description = "A page of payments, each with its quantity, customer and answers", body = schemas::LinkPaymentList),
))]
async fn list_link_payments(
    caller: Caller<needs::Read>,
    Id(id): Id<LinkId>,
    Parameters(query): Parameters<LinkPaymentQuery>,
) -> Result<Json<List<LinkPayment>>, Problem> {
    let mut filter = LinkPaymentFilter::default();
    filter.paid = query.paid;
    let (cursor, limit) = (
        query.cursor.as_deref(),
        query.limit.unwrap_or(DEFAULT_PAGE_SIZE),
    );
    let page = caller
        .billing()?
        .link_payments(&id, &filter, cursor, limit)
        .await?;
    Ok(Json(List {
        data: page.items,
        next_cursor: page.next_cursor,
    }))
}
