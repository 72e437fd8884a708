//! The addresses that events are delivered to.

use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::CACHE_CONTROL;
use axum::response::IntoResponse;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::input::{Body, Id, Nothing, Parameters};
use super::list::List;
use super::schemas;
use crate::service::Refusal;
use crate::service::webhooks::{DEFAULT_OVERLAP, MAX_OVERLAP, NewWebhook, WebhookView};
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new()
        .routes(routes!(create_webhook, list_webhooks))
        .routes(routes!(delete_webhook))
        .routes(routes!(rotate_webhook_secret))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct WebhookRequest {
    /// With HTTPS, on a public host.
    #[schema(
        format = "uri",
        max_length = 2048,
        example = "https://shop.example.dz/satim"
    )]
    url: String,
    /// Types of event, or a prefix such as `payment.*`. Every event by default.
    #[schema(min_items = 1, max_items = 32, example = json!(["payment.paid"]))]
    events: Option<Vec<String>>,
}

/// A webhook, with its new secret.
#[derive(Serialize, ToSchema)]
struct WebhookWithSecret {
    #[serde(flatten)]
    webhook: WebhookView,
    /// It signs each delivery. Store it now: it is not shown again.
    secret: String,
}

fn with_secret((webhook, secret): (WebhookView, SecretString)) -> impl IntoResponse {
    let secret = secret.expose_secret().into();
    let body = Json(WebhookWithSecret { webhook, secret });
    ([(CACHE_CONTROL, "no-store")], body)
}

/// Add a webhook
///
/// It gets every event that is recorded after this answer. Each request adds one more, so after a
/// timeout, list the webhooks before you ask again.
#[utoipa::path(
    post, path = "/v1/webhooks", tag = "Webhooks", security(("api_key" = ["webhooks"])), request_body = WebhookRequest,
    responses((status = 201, description = "The new webhook", body = WebhookWithSecret)),
)]
async fn create_webhook(
    caller: Caller<needs::Webhooks>,
    Body(request): Body<WebhookRequest>,
) -> Result<impl IntoResponse, Problem> {
    let new = NewWebhook {
        request: &rand::random::<u128>().to_string(),
        url: &request.url,
        events: request.events,
    };
    let added = caller.webhooks().add(new).await.map_err(explain)?;
    Ok((StatusCode::CREATED, with_secret(added)))
}

/// List webhooks
#[utoipa::path(get, path = "/v1/webhooks", tag = "Webhooks", security(("api_key" = ["webhooks"])), responses(
    (status = 200, description = "All of them on one page, without their secrets", body = schemas::WebhookList),
))]
async fn list_webhooks(
    caller: Caller<needs::Webhooks>,
    _: Parameters<Nothing>,
) -> Result<Json<List<WebhookView>>, Problem> {
    Ok(Json(List {
        data: caller.webhooks().list().await?,
        next_cursor: None,
    }))
}

/// Remove a webhook
///
/// Its deliveries that have not arrived are given up. Their events stay in the feed.
#[utoipa::path(
    delete, path = "/v1/webhooks/{id}", tag = "Webhooks", security(("api_key" = ["webhooks"])), params(("id" = String, Path)),
    responses((status = 204, description = "It is removed")),
)]
async fn delete_webhook(
    caller: Caller<needs::Webhooks>,
    Id(id): Id<String>,
    _: Body<Nothing>,
) -> Result<StatusCode, Problem> {
    match caller.webhooks().remove(&id).await.map_err(explain)? {
        true => Ok(StatusCode::NO_CONTENT),
        false => Err(Problem::not_found("webhook")),
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RotationRequest {
    /// For how long the earlier secret signs too. One day by default. Send 0 if it has leaked.
    #[schema(maximum = 2_592_000)]
    overlap_seconds: Option<u64>,
}

/// Replace a webhook's secret
///
/// During the overlap each delivery has both signatures, so the shop can change at any moment.
#[utoipa::path(
    post, path = "/v1/webhooks/{id}/rotate", tag = "Webhooks", security(("api_key" = ["webhooks"])),
    params(("id" = String, Path)), request_body = RotationRequest,
    responses((status = 200, description = "The webhook, with its new secret", body = WebhookWithSecret)),
)]
async fn rotate_webhook_secret(
    caller: Caller<needs::Webhooks>,
    Id(id): Id<String>,
    Body(request): Body<RotationRequest>,
) -> Result<impl IntoResponse, Problem> {
    let overlap = (request.overlap_seconds).map_or(DEFAULT_OVERLAP, Duration::from_secs);
    if overlap > MAX_OVERLAP {
        let most = MAX_OVERLAP.as_secs();
        let detail = format!("overlap_seconds must be {most} at most (MAX_OVERLAP)");
        return Err(Problem::invalid("overlap_seconds", detail));
    }
    let rotated = caller.webhooks().rotate(&id, overlap, None).await;
    let rotated = rotated.map_err(explain)?.map(with_secret);
    rotated.ok_or_else(|| Problem::not_found("webhook"))
}

fn explain(error: anyhow::Error) -> Problem {
    let Some(refusal) = error.downcast_ref::<Refusal>() else {
        return error.into();
    };
    let (status, code) = match refusal {
        Refusal::Invalid(faults) => {
            let field = faults.first().map(|it| it.key.as_str());
            return Problem::invalid(field.filter(|it| !it.is_empty()).unwrap_or("url"), refusal);
        }
        Refusal::NoSuchMerchant(_) => return Problem::not_found("merchant"),
        Refusal::NoEncryptionKey => (StatusCode::CONFLICT, "no_encryption_key"),
        Refusal::Conflict(code @ "too_many_requests", _) => (StatusCode::TOO_MANY_REQUESTS, *code),
        Refusal::Conflict(code, _) => (StatusCode::CONFLICT, *code),
    };
    Problem::new(status, code, refusal)
}
