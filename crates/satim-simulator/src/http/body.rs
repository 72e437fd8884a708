use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;

use crate::bank::api::Form;

/// The largest request body that is read.
pub(crate) const MAX_BODY_BYTES: usize = 64 * 1024;

impl<S: Sync> FromRequest<S> for Form {
    type Rejection = (StatusCode, String);

    async fn from_request(request: Request, _: &S) -> Result<Self, Self::Rejection> {
        let (head, body) = request.into_parts();
        let body = axum::body::to_bytes(body, MAX_BODY_BYTES)
            .await
            .map_err(|_| (StatusCode::PAYLOAD_TOO_LARGE, body_too_large()))?;
        let query = head.uri.query().unwrap_or_default();
        Ok(Self::parse(query.as_bytes(), &body))
    }
}

pub(crate) fn body_too_large() -> String {
    format!("the body was cut short, or is over MAX_BODY_BYTES ({MAX_BODY_BYTES})")
}
