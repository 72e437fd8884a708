//! The shop's API, under `/v1`: one file for each resource. Each route carries its own part of
//! the OpenAPI document.

mod amendments;
mod events;
mod generators;
mod input;
mod jobs;
mod key;
mod list;
mod openapi;
mod operations;
mod payments;
mod receipt;
mod reviews;
mod schemas;
mod values;

use axum::Router;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::middleware::from_fn_with_state;
use satim_payments::Payments;
use utoipa_axum::router::OpenApiRouter;

pub(crate) use self::jobs::JobView;
pub(crate) use self::key::require_api_key;
use crate::service::Service;
use crate::web::http::Problem;

pub(crate) fn router(service: &Service) -> anyhow::Result<Router> {
    let (router, routes) = OpenApiRouter::new()
        .merge(payments::routes())
        .merge(amendments::routes())
        .merge(operations::routes())
        .merge(receipt::routes())
        .merge(reviews::routes())
        .merge(events::routes())
        .merge(jobs::routes())
        .split_for_parts();
    Ok(router
        .route_layer(from_fn_with_state(service.clone(), require_api_key))
        .route("/openapi.json", openapi::route(routes)?)
        .with_state(service.clone()))
}

/// The service's payments, which an inbox alone does not have.
struct Books(Payments);

impl FromRequestParts<Service> for Books {
    type Rejection = Problem;

    async fn from_request_parts(_: &mut Parts, service: &Service) -> Result<Self, Problem> {
        let absent = |cause| Problem::new(StatusCode::NOT_FOUND, "not_found", cause);
        service.home().payments().cloned().map(Self).map_err(absent)
    }
}
