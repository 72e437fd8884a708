//! Gives each request an id, and room and a deadline for its body, then counts and logs it.

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use tokio::sync::Semaphore;
use tower::ServiceBuilder;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::timeout::RequestBodyDeadlineLayer;
use tracing::Instrument;

use super::body::{MAX_HELD_BODY_BYTES, reserve_room};
use super::{Problem, SEND_TIMEOUT};
use crate::service::Service;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_REQUEST_ID_BYTES: usize = 64;
/// The intake logs its own line, and probes and scrapes would drown the rest.
const UNLOGGED_ROUTES: [&str; 4] = ["/hooks/{source}", "/healthz", "/readyz", "/metrics"];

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
    router.layer(
        ServiceBuilder::new()
            .layer(from_fn_with_state(service.clone(), record))
            .layer(CatchPanicLayer::custom(panicked))
            .layer(from_fn_with_state(room, reserve_room))
            .layer(RequestBodyDeadlineLayer::new(SEND_TIMEOUT)),
    )
}

async fn record(State(service): State<Service>, mut request: Request, next: Next) -> Response {
    let started = Instant::now();
    let id = request_id(&request);
    request.headers_mut().insert(REQUEST_ID, id.clone());
    // The pattern, never the path or the query: those hold checkout tokens and signatures.
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("unknown", MatchedPath::as_str);

    let mut response = if UNLOGGED_ROUTES.contains(&route) {
        next.run(request).await
    } else {
        let (method, request_id) = (request.method().clone(), id.to_str().unwrap_or_default());
        let response = next
            .run(request)
            .instrument(tracing::info_span!("request", request_id))
            .await;
        let (status, ms) = (
            response.status().as_u16(),
            started.elapsed().as_millis() as u64,
        );
        let cause = response.extensions().get::<Problem>().map(Problem::for_log);
        tracing::info!(request_id, %method, route, status, ms, cause, "request");
        response
    };
    service
        .metrics
        .count_request(route, response.status(), started.elapsed());
    response.headers_mut().insert(REQUEST_ID, id);
    response
}

/// The caller's own, if it is fit for a log.
fn request_id(request: &Request) -> HeaderValue {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.".contains(byte);
    let is_fit = |id: &&HeaderValue| {
        (1..=MAX_REQUEST_ID_BYTES).contains(&id.len()) && id.as_bytes().iter().all(is_plain)
    };
    let given = request.headers().get(REQUEST_ID).filter(is_fit).cloned();
    given.unwrap_or_else(|| rand::random::<u64>().into())
}
