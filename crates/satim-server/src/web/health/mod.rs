//! What a load balancer and Prometheus ask.

mod probe;

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::from_fn_with_state;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Router};

use self::probe::Probe;
use crate::service::Service;
use crate::web::api::require_api_key;
use crate::web::http::Problem;

pub(crate) fn router(service: &Service) -> Router {
    Router::new()
        .route(
            "/metrics",
            get(metrics).route_layer(from_fn_with_state(service.clone(), require_api_key)),
        )
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .layer(Extension(Arc::<Probe>::default()))
        .with_state(service.clone())
}

/// The gateway is not asked: while it is down, events must still be taken and pages shown.
async fn ready(
    State(service): State<Service>,
    Extension(probe): Extension<Arc<Probe>>,
) -> Result<&'static str, Problem> {
    probe.ask(&service.database).await?;
    Ok("ok\n")
}

async fn metrics(
    State(service): State<Service>,
    Extension(probe): Extension<Arc<Probe>>,
) -> impl IntoResponse {
    let takes_writes = async { probe.ask(&service.database).await.is_ok() };
    let text = service
        .metrics
        .render(
            &service.database,
            service.home().gateway.as_ref(),
            takes_writes,
        )
        .await;
    (
        [(
            CONTENT_TYPE,
            "application/openmetrics-text; version=1.0.0; charset=utf-8",
        )],
        text,
    )
}
