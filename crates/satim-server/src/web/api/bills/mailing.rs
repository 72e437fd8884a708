//! Sending bills and reminders by e-mail, and the message to share by phone.

use axum::Json;
use axum::http::StatusCode;
use satim_billing::BillId;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::notices::bill::BillMessage;
use crate::service::mailing::{Asked, BillMail, Progress};
use crate::web::api::access::{Caller, Door, needs};
use crate::web::api::input::{Body, Id, Nothing, Parameters};
use crate::web::api::list::List;
use crate::web::api::schemas;
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new()
        .routes(routes!(send_bill))
        .routes(routes!(remind_of_bill))
        .routes(routes!(list_bill_mails))
        .routes(routes!(get_bill_message))
        .routes(routes!(send_bills))
        .routes(routes!(get_bill_sending))
        .routes(routes!(cancel_bill_sending))
}

/// Send a bill by e-mail
///
/// Safe to repeat: a bill is sent once, unless its e-mail was refused, failed or was skipped.
#[utoipa::path(
    post, path = "/v1/bills/{id}/send", tag = "Bills", security(("api_key" = ["payments"])), params(("id" = String, Path)),
    responses(
        (status = 202, description = "The e-mail, which has been queued", body = BillMail),
        (status = 200, description = "The e-mail that had been asked for already", body = BillMail),
    ),
)]
async fn send_bill(
    caller: Caller<needs::Payments>,
    Id(id): Id<BillId>,
    _: Body<Nothing>,
) -> Result<(StatusCode, Json<BillMail>), Problem> {
    let bill = caller.billing()?.bill(&id).await?;
    Ok(answer(caller.mailing()?.send(&bill).await?))
}

/// Send a reminder now
///
/// Safe to repeat: a bill gets one such reminder a day.
#[utoipa::path(
    post, path = "/v1/bills/{id}/remind", tag = "Bills", security(("api_key" = ["payments"])), params(("id" = String, Path)),
    responses(
        (status = 202, description = "The e-mail, which has been queued", body = BillMail),
        (status = 200, description = "The e-mail that had been asked for already", body = BillMail),
    ),
)]
async fn remind_of_bill(
    caller: Caller<needs::Payments>,
    Id(id): Id<BillId>,
    _: Body<Nothing>,
) -> Result<(StatusCode, Json<BillMail>), Problem> {
    let bill = caller.billing()?.bill(&id).await?;
    Ok(answer(caller.mailing()?.remind(&bill).await?))
}

fn answer(asked: Asked) -> (StatusCode, Json<BillMail>) {
    match asked.is_new {
        true => (StatusCode::ACCEPTED, Json(asked.mail)),
        false => (StatusCode::OK, Json(asked.mail)),
    }
}

/// List a bill's e-mails
#[utoipa::path(
    get, path = "/v1/bills/{id}/mails", tag = "Bills", security(("api_key" = ["read"])), params(("id" = String, Path)),
    responses((status = 200, description = "All of them, oldest first", body = schemas::BillMailList)),
)]
async fn list_bill_mails(
    caller: Caller<needs::Read>,
    Id(id): Id<BillId>,
    _: Parameters<Nothing>,
) -> Result<Json<List<BillMail>>, Problem> {
    let bill = caller.billing()?.bill(&id).await?;
    let data = caller.mailing()?.mails_of(&bill).await?;
    Ok(Json(List {
        data,
        next_cursor: None,
    }))
}

/// Get a message to share by WhatsApp or SMS
#[utoipa::path(
    get, path = "/v1/bills/{id}/message", tag = "Bills", security(("api_key" = ["read"])), params(("id" = String, Path)),
    responses(
        (status = 200, description = "The message", body = BillMessage),
        (status = 409, description = "The bill is not open", content_type = "application/problem+json", body = Problem),
    ),
)]
async fn get_bill_message(
    caller: Caller<needs::Read>,
    Id(id): Id<BillId>,
    _: Parameters<Nothing>,
) -> Result<Json<BillMessage>, Problem> {
    let bill = caller.billing()?.bill(&id).await?;
    let customer = caller.billing()?.customer_of(&bill).await?;
    let message = caller.mailing()?.message(&bill, customer.as_ref());
    let closed = || {
        Problem::new(
            StatusCode::CONFLICT,
            "bill_not_open",
            format!("the bill is {}", bill.status),
        )
    };
    message.map(Json).ok_or_else(closed)
}

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct BillSelection {
    /// Only the bills that this import created. By default, all open bills.
    import_id: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct BillsQueued {
    /// How many e-mails this request added.
    queued: u64,
}

#[derive(Serialize, ToSchema)]
struct BillMailsCancelled {
    /// How many e-mails this request took back.
    cancelled: u64,
}

/// Send many bills by e-mail
///
/// Queues each open bill that has an e-mail address and was never sent. Safe to repeat.
#[utoipa::path(
    post, path = "/v1/bills/send", tag = "Bills", security(("api_key" = ["payments"])), request_body = BillSelection,
    responses((status = 202, description = "They leave at the pace of `mail.per_minute`", body = BillsQueued)),
)]
async fn send_bills(
    caller: Caller<needs::Payments>,
    Body(selection): Body<BillSelection>,
) -> Result<(StatusCode, Json<BillsQueued>), Problem> {
    let queued = caller
        .mailing()?
        .send_all(selection.import_id.as_deref(), None)
        .await?;
    Ok((StatusCode::ACCEPTED, Json(BillsQueued { queued })))
}

/// See how far the sending has come
#[utoipa::path(
    get, path = "/v1/bills/sending", tag = "Bills", security(("api_key" = ["read"])), params(BillSelection),
    responses((status = 200, description = "The open bills, by what became of their latest e-mail", body = Progress)),
)]
async fn get_bill_sending(
    caller: Caller<needs::Read>,
    Parameters(selection): Parameters<BillSelection>,
) -> Result<Json<Progress>, Problem> {
    Ok(Json(
        caller
            .mailing()?
            .progress(selection.import_id.as_deref())
            .await?,
    ))
}

/// Stop sending many bills
///
/// Takes back the e-mails of `POST /v1/bills/send` that have not left. Their bills can be sent later.
#[utoipa::path(
    post, path = "/v1/bills/sending/cancel", tag = "Bills", security(("api_key" = ["payments"])), request_body = BillSelection,
    responses((status = 200, description = "What was taken back", body = BillMailsCancelled)),
)]
async fn cancel_bill_sending(
    caller: Caller<needs::Payments>,
    Body(selection): Body<BillSelection>,
) -> Result<Json<BillMailsCancelled>, Problem> {
    let cancelled = caller
        .mailing()?
        .cancel_all(selection.import_id.as_deref())
        .await?;
    Ok(Json(BillMailsCancelled { cancelled }))
}
