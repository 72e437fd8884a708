//! A request's path, query and body, read strictly. Every refusal names the field at fault.

use std::fmt::Display;
use std::str::FromStr;

use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri};
use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::web::http::{Problem, read_body};

/// The most characters of an error that may repeat what the caller sent.
const MAX_DETAIL_CHARS: usize = 400;

/// The `{id}` of the path.
pub(super) struct Id<T>(pub T);

/// The query's parameters.
pub(super) struct Parameters<T>(pub T);

/// A JSON object. No body at all is an empty one.
pub(super) struct Body<T>(pub T);

/// For a route that takes no field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Nothing {}

impl<S: Send + Sync, T: FromStr<Err: Display>> FromRequestParts<S> for Id<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let text = Path::<String>::from_request_parts(parts, state).await;
        let id = text.map(|Path(text)| text).unwrap_or_default().parse();
        id.map(Self)
            .map_err(|error| Problem::new(StatusCode::NOT_FOUND, "not_found", error))
    }
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequestParts<S> for Parameters<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let pairs = pairs(&parts.uri)?
            .into_iter()
            .map(|(name, value)| (name, Value::String(value)));
        read(MapDeserializer::new(pairs)).map(Self)
    }
}

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        // Were it ignored, `refunds?amount=100` would refund everything.
        if let Some((name, _)) = pairs(request.uri())?.first() {
            return Err(Problem::invalid(
                &shorten(name),
                "this route takes no query: send its fields as JSON",
            ));
        }
        let bytes = read_body(request.into_body()).await?;
        let json = match bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes) {
            blank if blank.trim_ascii().is_empty() => b"{}",
            json => json,
        };
        let malformed = |detail| Problem::new(StatusCode::BAD_REQUEST, "malformed_json", detail);
        let json: &RawValue = serde_json::from_slice(json)
            .map_err(|error| malformed(format!("the body is not JSON: {error}")))?;
        if !json.get().starts_with('{') {
            return Err(malformed("the body must be a JSON object".into()));
        }
        read(json).map(Self)
    }
}

fn pairs(uri: &Uri) -> Result<Vec<(String, String)>, Problem> {
    let pairs = Query::try_from_uri(uri).map_err(|error| Problem::invalid("query", error))?;
    Ok(pairs.0)
}

fn read<'de, T: Deserialize<'de>>(
    fields: impl Deserializer<'de, Error = serde_json::Error>,
) -> Result<T, Problem> {
    serde_path_to_error::deserialize(fields).map_err(|error| {
        let (path, error) = (error.path().to_string(), error.into_inner());
        let position = format!(" at line {} column {}", error.line(), error.column());
        let message = error.to_string();
        let message = message.trim_end_matches(&position);
        // Of a missing or repeated field, serde gives the name only in its message.
        let field = if path == "." {
            message.split('`').nth(1).unwrap_or(&path)
        } else {
            &path
        };
        let detail = if message.contains(field) {
            message.into()
        } else {
            format!("{field}: {message}")
        };
        Problem::invalid(&shorten(field), shorten(&detail))
    })
}

fn shorten(text: &str) -> String {
    text.chars().take(MAX_DETAIL_CHARS).collect()
}
