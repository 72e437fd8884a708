use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use satim_inbox::limits::MAX_BODY_BYTES;

use super::{Problem, SEND_TIMEOUT};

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
