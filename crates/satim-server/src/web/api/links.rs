//! Permanent links.

use axum::Json;
use axum::http::StatusCode;
use satim_billing::{Link, LinkId};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::{Caller, Door, needs};
use super::idempotency::{OptionalKey, blame_the_header};
use super::input::{Body, Id, Nothing, Parameters};
use super::link_request::{LinkChangeRequest, LinkRequest};
use super::list::{DEFAULT_PAGE_SIZE, List};
use super::{schemas, values};
use crate::web::http::Problem;

pub(super) fn routes() -> OpenApiRouter<Door> {
    OpenApiRouter::new()
        .routes(routes!(create_link, list_links))
        .routes(routes!(get_link, update_link))
}

/// Create a permanent link
///
/// One address, at which each payer gets a payment of their own. Without an `Idempotency-Key`, each
/// request makes another link.
#[utoipa::path(post, path = "/v1/links", tag = "Links", security(("api_key" = ["payments"])), params(OptionalKey), request_body = LinkRequest, responses(
    (status = 201, description = "A new link. Share its `url`", body = Link),
    (status = 200, description = "The link that this idempotency key already has", body = Link),
))]
async fn create_link(
    caller: Caller<needs::Payments>,
    OptionalKey { key }: OptionalKey,
    Body(request): Body<LinkRequest>,
) -> Result<(StatusCode, Json<Link>), Problem> {
    let created = (caller.billing()?).create_link_once(request.terms(), key.as_deref());
    let created = created.await.map_err(blame_the_header)?;
    let status = match created.is_new {
        true => StatusCode::CREATED,
        false => StatusCode::OK,
    };
    Ok((status, Json(created.link)))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct LinkQuery {
    #[serde(default, deserialize_with = "values::limit")]
    #[param(minimum = 1, maximum = 100, default = 50)]
    limit: Option<usize>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
}

/// List links, newest first
#[utoipa::path(get, path = "/v1/links", tag = "Links", security(("api_key" = ["read"])), params(LinkQuery), responses(
    (status = 200, description = "A page of links", body = schemas::LinkList),
))]
async fn list_links(
    caller: Caller<needs::Read>,
    Parameters(query): Parameters<LinkQuery>,
) -> Result<Json<List<Link>>, Problem> {
    let limit = query.limit.unwrap_or(DEFAULT_PAGE_SIZE);
    let page = caller
        .billing()?
        .links(query.cursor.as_deref(), limit)
        .await?;
    Ok(Json(List {
        data: page.items,
        next_cursor: page.next_cursor,
    }))
}

/// Get a link
#[utoipa::path(get, path = "/v1/links/{id}", tag = "Links", security(("api_key" = ["read"])), params(("id" = String, Path)), responses(
    (status = 200, description = "The link, and what it has collected", body = Link),
))]
async fn get_link(
    caller: Caller<needs::Read>,
    Id(id): Id<LinkId>,
    _: Parameters<Nothing>,
) -> Result<Json<Link>, Problem> {
    Ok(Json(caller.billing()?.link(&id).await?))
}

/// Change, pause or resume a link
///
/// Safe to repeat. A field that is left out stays as it is, and null removes an optional term. The
/// link keeps its address, and the payments that it has made do not change.
#[utoipa::path(
    patch, path = "/v1/links/{id}", tag = "Links", security(("api_key" = ["payments"])), params(("id" = String, Path)), request_body = LinkChangeRequest,
    responses((status = 200, description = "The link as it stands", body = Link)),
)]
async fn update_link(
    caller: Caller<needs::Payments>,
    Id(id): Id<LinkId>,
    Body(request): Body<LinkChangeRequest>,
) -> Result<Json<Link>, Problem> {
    let billing = caller.billing()?;
    // The terms go first: a refusal then changes nothing, and a link resumes with its new price.
    let link = billing
        .change_link(&id, |terms| request.apply(terms))
        .await?;
    Ok(Json(match request.paused {
        Some(paused) => billing.pause_link(&id, paused).await?,
        None => link,
    }))
}
