//! What a load balancer and Prometheus ask.

mod probe;

use std::sync::Arc;

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Router};

use self::probe::Probe;
use crate::service::Service;
use crate::web::api::{Caller, Door, needs};
use crate::web::http::Problem;

pub(super) fn router(service: &Service, door: Door) -> Router {
    Router::new()
        .route("/metrics", get(metrics))
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .layer(Extension(Arc::new(Probe::new(service.database.clone()))))
        .with_state(door)
}

/// The gateway is not asked: while it is down, events must still be taken and pages shown.
async fn ready(Extension(probe): Extension<Arc<Probe>>) -> Result<&'static str, Problem> {
    probe.ask().await?;
    Ok("ok\n")
}

async fn metrics(
    caller: Caller<needs::Metrics>,
    Extension(probe): Extension<Arc<Probe>>,
) -> Result<impl IntoResponse, Problem> {
    let text = caller.metrics(async { probe.ask().await.is_ok() }).await?;
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(CONTENT_TYPE, media_type)], text))
}
