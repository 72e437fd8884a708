//! An `Idempotency-Key` that the caller may leave out.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use utoipa::IntoParams;

use crate::web::http::Problem;

pub(super) const KEY_HEADER: &str = "Idempotency-Key";

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
pub(super) struct OptionalKey {
    /// Your name for this one request. With it, a repeat gets what the first one created.
    #[param(
        rename = "Idempotency-Key",
        nullable = false,
        min_length = 1,
        max_length = 255
    )]
    pub key: Option<String>,
}

impl<S: Sync> FromRequestParts<S> for OptionalKey {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let key = parts.headers.get(KEY_HEADER);
        let key = key.map(|it| str::from_utf8(it.as_bytes()).map(String::from));
        let unreadable = |_| Problem::invalid(KEY_HEADER, "the idempotency key must be in UTF-8");
        Ok(Self {
            key: key.transpose().map_err(unreadable)?,
        })
    }
}

/// Names the header, where the library names its argument.
pub(super) fn blame_the_header(error: satim_payments::Error) -> Problem {
    match error.field() {
        Some("idempotency_key") => Problem::from(error).at(KEY_HEADER),
        _ => error.into(),
    }
}
