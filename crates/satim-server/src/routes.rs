//! All that the service serves.

use axum::Router;
use axum::http::StatusCode;

use crate::http::{self, Problem};
use crate::service::Service;
use crate::{api, callbacks, checkout, console, health};

pub(crate) fn router(service: &Service) -> anyhow::Result<Router> {
    let router = Router::new()
        .merge(api::router(service)?)
        .merge(checkout::router(service)?)
        .merge(console::router(service)?)
        .merge(health::router(service))
        .merge(callbacks::router(service))
        .merge(service.intake.router())
        .fallback(async || Problem::not_found("route"))
        .method_not_allowed_fallback(async || {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "method_not_allowed",
                "this route does not take that method",
            )
        });
    Ok(http::observe(router, service))
}
