//! Gives each request an id, and room and a deadline for its body, then counts and logs it.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn, from_fn_with_state, map_request};
use axum::response::{IntoResponse, Response};
use satim_inbox::request_id;
use tokio::sync::Semaphore;
use tower::ServiceBuilder;
use tower_http::catch_panic::CatchPanicLayer;
use tracing::Instrument;

use super::Problem;
use super::body::{MAX_HELD_BODY_BYTES, reserve_room, set_deadline};
use super::unread::close_if_unread;
use crate::service::Service;

/// The intake logs its own line, and probes and scrapes would drown the rest.
const UNLOGGED_ROUTES: [&str; 4] = ["/hooks/{source}", "/healthz", "/readyz", "/metrics"];

/// Where whoever finds a request's merchant leaves its name, for the request's line in the log.
#[derive(Clone, Default)]
struct ForMerchant(Arc<OnceLock<String>>);

pub(crate) fn note_merchant(request: &Parts, name: &str) {
    if let Some(ForMerchant(noted)) = request.extensions.get() {
        noted.get_or_init(|| name.into());
    }
}

pub(crate) fn observe(router: Router, service: &Service) -> Router {
    let panicked = |_| {
        Problem::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "internal",
            "this is a bug",
        )
        .into_response()
    };
    let room = Arc::new(Semaphore::new(MAX_HELD_BODY_BYTES));
    let router = router.layer(
        ServiceBuilder::new()
            .layer(from_fn(close_if_unread))
            .layer(from_fn_with_state(service.clone(), record))
            .layer(CatchPanicLayer::custom(panicked))
            .layer(from_fn_with_state(room, reserve_room))
            .layer(map_request(set_deadline)),
    );
    request_id::on_every_route(router)
}

async fn record(State(service): State<Service>, mut request: Request, next: Next) -> Response {
    let started = Instant::now();
    // The pattern, never the path or the query: those hold checkout tokens and signatures.
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("unknown", MatchedPath::as_str);

    let response = if UNLOGGED_ROUTES.contains(&route) {
        next.run(request).await
    } else {
        let method = request.method().clone();
        let request_id = request_id::of(request.headers()).to_owned();
        let noted = ForMerchant::default();
        request.extensions_mut().insert(noted.clone());
        let response = next
            .run(request)
            .instrument(tracing::info_span!("request", request_id))
            .await;
        let (status, ms) = (
            response.status().as_u16(),
            started.elapsed().as_millis() as u64,
        );
        let cause = response.extensions().get::<Problem>().map(Problem::for_log);
        let merchant = noted.0.get().filter(|name| *name != service.name());
        tracing::info!(request_id, merchant, %method, route, status, ms, cause, "request");
        response
    };
    service
        .metrics
        .count_request(route, response.status(), started.elapsed());
    response
}
