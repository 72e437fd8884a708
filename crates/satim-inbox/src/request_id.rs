//! `X-Request-Id`: the caller's own if it is fit for a log, and otherwise a new one.
//!
//! The server shares this with the intake, so that both go by one rule. It is not a public interface.

use axum::Router;
use axum::extract::Request;
use http::HeaderMap;
use tower::ServiceBuilder;
use tower_http::request_id::{MakeRequestUuid, PropagateRequestIdLayer, SetRequestIdLayer};

const HEADER: &str = "x-request-id";
const MAX_REQUEST_ID_BYTES: usize = 64;

/// Gives every request an id, and every response the id of its request.
pub fn on_every_route<S: Clone + Send + Sync + 'static>(router: Router<S>) -> Router<S> {
    router.layer(
        ServiceBuilder::new()
            .map_request(drop_unfit_id)
            .layer(SetRequestIdLayer::x_request_id(MakeRequestUuid))
            .layer(PropagateRequestIdLayer::x_request_id()),
    )
}

/// The id of a request that has passed [`on_every_route`].
pub fn of(headers: &HeaderMap) -> &str {
    let id = headers.get(HEADER).and_then(|id| id.to_str().ok());
    id.unwrap_or_default()
}

fn drop_unfit_id(mut request: Request) -> Request {
    let id = of(request.headers());
    let is_fit = (1..=MAX_REQUEST_ID_BYTES).contains(&id.len())
        && id.bytes().all(|byte| byte.is_ascii_graphic());
    if !is_fit {
        request.headers_mut().remove(HEADER);
    }
    request
}
