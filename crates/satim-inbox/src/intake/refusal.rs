use axum::response::{IntoResponse, Response};
use http::header::{CONNECTION, CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderValue, StatusCode};

use crate::limits::MAX_BODY_BYTES;
use crate::{Error, SignatureError};

const RETRY_AFTER_SECONDS: u16 = 5;

/// Why a request was not acknowledged. It answers as an RFC 9457 problem document.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("there is no such source")]
    UnknownSource,
    #[error("the body is longer than {MAX_BODY_BYTES} bytes (MAX_BODY_BYTES)")]
    TooLarge,
    #[error("the body did not arrive whole, or in time")]
    Incomplete,
    #[error(transparent)]
    Signature(#[from] SignatureError),
    #[error(transparent)]
    Event(Error),
    #[error(transparent)]
    Storage(Error),
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, code) = match self {
            Self::UnknownSource => (StatusCode::NOT_FOUND, "not_found"),
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "body_too_large"),
            Self::Incomplete => (StatusCode::BAD_REQUEST, "incomplete_body"),
            Self::Signature(_) => (StatusCode::BAD_REQUEST, "invalid_signature"),
            Self::Event(_) => (StatusCode::BAD_REQUEST, "invalid_event"),
            Self::Storage(_) => (StatusCode::SERVICE_UNAVAILABLE, "database_unavailable"),
        };
        let is_ours = matches!(self, Self::Storage(_));
        let problem = serde_json::json!({
            "type": "about:blank",
            "title": status.canonical_reason(),
            "status": status.as_u16(),
            "code": code,
            // The database's own words are for the log, not for the sender.
            "detail": if is_ours { "the event could not be stored: send it again".to_owned() } else { self.to_string() },
        });
        let content_type = [(CONTENT_TYPE, "application/problem+json")];
        let retry_after = is_ours.then(|| [(RETRY_AFTER, HeaderValue::from(RETRY_AFTER_SECONDS))]);
        // The next request cannot follow a body that was left unread.
        let is_unread = matches!(
            self,
            Self::UnknownSource | Self::TooLarge | Self::Incomplete
        );
        let closing = is_unread.then_some([(CONNECTION, "close")]);
        (
            status,
            content_type,
            retry_after,
            closing,
            problem.to_string(),
        )
            .into_response()
    }
}
