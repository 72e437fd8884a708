//! What a load balancer and Prometheus ask.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::from_fn_with_state;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Router};
use tokio::sync::Mutex;

use crate::service::Service;
use crate::web::api::require_api_key;
use crate::web::http::Problem;

/// When the database was last asked, and what it answered.
type LastPing = Mutex<Option<(Instant, satim_inbox::Result<()>)>>;

pub(crate) fn router(service: &Service) -> Router {
    Router::new()
        .route(
            "/metrics",
            get(metrics).route_layer(from_fn_with_state(service.clone(), require_api_key)),
        )
        .route("/healthz", get(async || "ok\n"))
        .route(
            "/readyz",
            get(ready).layer(Extension(Arc::<LastPing>::default())),
        )
        .with_state(service.clone())
}

/// The gateway is not asked: while it is down, events must still be taken and pages shown.
async fn ready(
    State(service): State<Service>,
    Extension(last): Extension<Arc<LastPing>>,
) -> Result<&'static str, Problem> {
    // Anyone can ask, so those who ask during one ping share the next.
    let arrived = Instant::now();
    let mut last = last.lock().await;
    let (began, answer) = match last.take().filter(|(began, _)| *began > arrived) {
        Some(shared) => shared,
        None => (Instant::now(), service.database.ping().await),
    };
    *last = Some((began, answer.clone()));
    Ok(answer.map(|()| "ok\n")?)
}

async fn metrics(State(service): State<Service>) -> impl IntoResponse {
    let text = service
        .metrics
        .render(&service.database, service.gateway.as_ref())
        .await;
    (
        [(
            CONTENT_TYPE,
            "application/openmetrics-text; version=1.0.0; charset=utf-8",
        )],
        text,
    )
}
