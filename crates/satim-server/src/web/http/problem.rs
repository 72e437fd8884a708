//! Errors as RFC 9457 problem documents.

use std::fmt::Display;

use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::Serialize;
use utoipa::ToSchema;

use super::codes::code_schema;

const RETRY_AFTER_SECONDS: &str = "5";

/// Why a request failed (RFC 9457).
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Problem {
    /// Always `about:blank`: branch on `code`.
    r#type: &'static str,
    /// The name of the HTTP status.
    title: &'static str,
    /// The HTTP status.
    status: u16,
    #[schema(schema_with = code_schema)]
    code: &'static str,
    /// The cause, for a person. Its wording may change.
    detail: String,
    /// The field, parameter or header at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<Box<str>>,
    #[serde(skip)]
    private_cause: Option<Box<str>>,
}

impl Problem {
    pub(crate) fn new(status: StatusCode, code: &'static str, detail: impl Display) -> Self {
        Self {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code,
            detail: detail.to_string(),
            field: None,
            private_cause: None,
        }
    }

    pub(crate) fn at(self, field: &str) -> Self {
        Self {
            field: Some(field.into()),
            ..self
        }
    }

    pub(crate) fn invalid(field: &str, detail: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid_field", detail).at(field)
    }

    pub(crate) fn not_found(noun: &str) -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            "not_found",
            format!("there is no such {noun}"),
        )
    }

    /// The database's own words go to the log, not to the caller.
    fn storage(cause: impl Display) -> Self {
        let detail = "the database is unavailable: send the same request again";
        let problem = Self::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "database_unavailable",
            detail,
        );
        Self {
            private_cause: Some(cause.to_string().into()),
            ..problem
        }
    }

    /// Never the caller's own text, which a detail may repeat.
    pub(super) fn for_log(&self) -> &str {
        match &self.private_cause {
            Some(cause) => cause,
            None if self.status == StatusCode::SERVICE_UNAVAILABLE => &self.detail,
            None => self.code,
        }
    }
}

impl From<satim_payments::Error> for Problem {
    fn from(error: satim_payments::Error) -> Self {
        use satim_payments::ErrorKind;
        let status = match error.kind() {
            ErrorKind::Invalid => StatusCode::UNPROCESSABLE_ENTITY,
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::Conflict => StatusCode::CONFLICT,
            ErrorKind::Gateway => StatusCode::SERVICE_UNAVAILABLE,
            _ => return Self::storage(error),
        };
        Self {
            field: error.field().map(Into::into),
            ..Self::new(status, error.code(), &error)
        }
    }
}

impl From<satim_inbox::Error> for Problem {
    fn from(error: satim_inbox::Error) -> Self {
        use satim_inbox::ErrorKind;
        match error.kind() {
            ErrorKind::Invalid => {
                Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid_field", error)
            }
            ErrorKind::StaleCursor => {
                Self::new(StatusCode::CONFLICT, "stale_cursor", error).at("cursor")
            }
            _ => Self::storage(error),
        }
    }
}

/// A merchant that cannot be opened, or anything else that is not the caller's fault.
impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        Self::storage(satim_inbox::with_causes(error.as_ref()))
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some([(WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS => {
                Some([(RETRY_AFTER, RETRY_AFTER_SECONDS)])
            }
            _ => None,
        };
        let content_type = [(CONTENT_TYPE, "application/problem+json")];
        (
            status,
            content_type,
            advice,
            Extension(self.clone()),
            Json(self),
        )
            .into_response()
    }
}
