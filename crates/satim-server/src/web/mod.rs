//! All that the service serves.

mod api;
mod callbacks;
mod checkout;
mod console;
mod dossier;
mod health;
mod http;
mod page;
mod words;

use axum::Router;
use axum::http::StatusCode;

pub(crate) use self::api::JobView;
pub(crate) use self::console::PATH as CONSOLE_PATH;
use self::http::Problem;
pub(crate) use self::http::serve;
use crate::service::Service;

pub(crate) fn router(service: &Service) -> anyhow::Result<Router> {
    let door = api::Door::new(service);
    let router = Router::new()
        .merge(api::router(door.clone())?)
        .merge(checkout::router(service)?)
        .merge(console::router(service)?)
        .merge(health::router(service, door))
        .merge(callbacks::router(service))
        .merge(service.home().intake.router())
        .fallback(async || Problem::not_found("route"))
        .method_not_allowed_fallback(async || {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "method_not_allowed",
                "this route does not take that method",
            )
        });
    Ok(console::with_merchant_paths(http::observe(router, service)))
}
