use axum::Json;
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::Error;
use crate::http::body::{MAX_BODY_BYTES, body_too_large};

/// A JSON object, whatever content type `curl -d` gave it. No body is an empty object.
pub(super) struct Input<T>(pub(super) T);

impl<S: Sync, T: DeserializeOwned> FromRequest<S> for Input<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let body = axum::body::to_bytes(request.into_body(), MAX_BODY_BYTES)
            .await
            .map_err(|_| Problem(StatusCode::PAYLOAD_TOO_LARGE, body_too_large()))?;
        let object = match body
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&body)
            .trim_ascii()
        {
            [] => Map::new(),
            text => serde_json::from_slice(text).map_err(|error| {
                Problem(
                    StatusCode::BAD_REQUEST,
                    format!("the body is not a JSON object: {error}"),
                )
            })?,
        };
        read(object.into()).map(Self)
    }
}

/// The order id in the path.
pub(super) struct Id(pub(super) String);

impl<S: Send + Sync> FromRequestParts<S> for Id {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        match Path::from_request_parts(parts, state).await {
            Ok(Path(id)) => Ok(Self(id)),
            Err(rejection) => Err(Problem(rejection.status(), rejection.body_text())),
        }
    }
}

/// Its error names the field.
pub(super) fn read<T: DeserializeOwned>(value: Value) -> Result<T, Problem> {
    serde_path_to_error::deserialize(value).map_err(Problem::invalid)
}

/// Why a control did nothing, as `{"error": "…"}`.
pub(super) struct Problem(pub(super) StatusCode, pub(super) String);

impl Problem {
    pub(super) fn invalid(message: impl ToString) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, message.to_string())
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::UnknownOrder(_) | Error::UnknownCallback(_) | Error::UnknownLogin(_) => {
                StatusCode::NOT_FOUND
            }
            Error::UnknownCard | Error::MalformedLogin => StatusCode::UNPROCESSABLE_ENTITY,
            Error::Refused(_) => StatusCode::CONFLICT,
        };
        Self(status, error.to_string())
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"error": self.1}))).into_response()
    }
}
