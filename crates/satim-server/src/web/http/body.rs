use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use satim_inbox::limits::MAX_BODY_BYTES;
use tokio::sync::Semaphore;
use tower_http::timeout::DeadlineBody;

use super::{Problem, SEND_TIMEOUT, sheets};

/// A signature is checked only once the whole body is in memory, so anybody can make us hold one.
pub(crate) const MAX_HELD_BODY_BYTES: usize = 256 * MAX_BODY_BYTES;
/// Up to this size the limit on connections is bound enough, so large bodies shut out no usual one.
const SMALL_BODY_BYTES: u64 = 16 * 1024;

/// The room that a large body has been given.
#[derive(Clone, Copy)]
pub(crate) struct HeldBytes(pub usize);

/// Bounds the memory of all bodies together. One of unknown length counts as the largest.
pub(super) async fn reserve_room(
    State(room): State<Arc<Semaphore>>,
    mut request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let largest = MAX_BODY_BYTES as u64;
    let bytes = request.body().size_hint().upper().unwrap_or(largest);
    // One that is longer still is refused unread.
    if bytes <= SMALL_BODY_BYTES || bytes > largest {
        return Ok(next.run(request).await);
    }
    let _reserved = room.try_acquire_many(bytes as u32).map_err(|_| {
        let detail = "too many large bodies are arriving (MAX_HELD_BODY_BYTES): send it again";
        Problem::new(StatusCode::SERVICE_UNAVAILABLE, "too_busy", detail)
    })?;
    request.extensions_mut().insert(HeldBytes(bytes as usize));
    Ok(next.run(request).await)
}

pub(super) async fn set_deadline(request: Request) -> Request {
    let (parts, body) = request.into_parts();
    let deadline = match sheets::is_sent_by(&parts) {
        true => sheets::UPLOAD_TIMEOUT,
        false => SEND_TIMEOUT,
    };
    Request::from_parts(parts, Body::new(DeadlineBody::new(deadline, body)))
}

/// A body that announces itself too long is refused before any of it is read.
pub(crate) async fn read_body(body: Body) -> Result<Bytes, Problem> {
    let too_large = || {
        let detail = format!("the body is longer than {MAX_BODY_BYTES} bytes (MAX_BODY_BYTES)");
        Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "body_too_large", detail)
    };
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match Limited::new(body, MAX_BODY_BYTES).collect().await {
        Ok(whole) => Ok(whole.to_bytes()),
        Err(error) if error.is::<LengthLimitError>() => Err(too_large()),
        Err(_) => {
            let detail =
                format!("the body did not arrive whole within {SEND_TIMEOUT:?} (SEND_TIMEOUT)");
            Err(Problem::new(
                StatusCode::BAD_REQUEST,
                "incomplete_body",
                detail,
            ))
        }
    }
}
