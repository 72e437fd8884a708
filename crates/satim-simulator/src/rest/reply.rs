use std::io;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use futures_util::stream;
use serde_json::{Value, json};

use super::dispatch::{ACCESS_DENIED, UNKNOWN_ORDER};
use crate::money::Refusal;
use crate::{Endpoint, NumberStyle};

const OVERSIZED_KIB: usize = 2048;

/// The keys that [`NumberStyle`] is about.
const NUMERIC_KEYS: &[&str] = &[
    "ErrorCode",
    "errorCode",
    "OrderStatus",
    "orderStatus",
    "actionCode",
    "Amount",
    "amount",
    "depositAmount",
    "currency",
    "approvedAmount",
    "depositedAmount",
    "refundedAmount",
];

pub(crate) enum Reply {
    Json(StatusCode, Value),
    /// What a proxy in front of the gateway would send.
    Page(StatusCode),
    Empty,
    Oversized,
    /// A body that fails, which over a socket ends the connection.
    Broken,
}

impl Reply {
    /// The acknowledgement answers two quite different refusals with the same HTTP 401.
    pub(super) fn refusal(endpoint: Endpoint, refusal: Refusal) -> Self {
        let unauthorized = |text: &str| Self::Json(StatusCode::UNAUTHORIZED, text.into());
        match (endpoint, refusal) {
            (Endpoint::Acknowledge, UNKNOWN_ORDER) => unauthorized("Transaction is not found"),
            (Endpoint::Acknowledge, ACCESS_DENIED) => unauthorized("Access denied"),
            _ => Self::error(endpoint, refusal),
        }
    }

    /// An error code, in the spelling and with the type that this endpoint gives it.
    pub(super) fn error(endpoint: Endpoint, Refusal(code, message): Refusal) -> Self {
        let text = code.to_string();
        let body = match endpoint {
            Endpoint::Register | Endpoint::RegisterPreAuth if code != 1 => {
                json!({"errorCode": code, "errorMessage": message})
            }
            Endpoint::Acknowledge | Endpoint::ConfirmOrder | Endpoint::Status => {
                json!({"ErrorCode": text, "ErrorMessage": message})
            }
            Endpoint::StatusExtended => {
                json!({"errorCode": text, "errorMessage": message, "merchantOrderParams": [], "attributes": []})
            }
            _ => json!({"errorCode": text, "errorMessage": message}),
        };
        Self::Json(StatusCode::OK, body)
    }

    /// Adds the fields of `order` that this reply does not have.
    pub(super) fn beside(mut self, order: Value) -> Self {
        if let (Self::Json(_, Value::Object(body)), Value::Object(order)) = (&mut self, order) {
            for (key, value) in order {
                body.entry(key).or_insert(value);
            }
        }
        self
    }

    pub(super) fn written(mut self, numbers: NumberStyle) -> Self {
        if let Self::Json(_, body) = &mut self {
            rewrite(body, numbers);
        }
        self
    }
}

fn rewrite(object: &mut Value, numbers: NumberStyle) {
    for (key, value) in object.as_object_mut().into_iter().flatten() {
        match (numbers, &*value) {
            _ if key == "paymentAmountInfo" => rewrite(value, numbers),
            _ if !NUMERIC_KEYS.contains(&key.as_str()) => {}
            (NumberStyle::Strings, Value::Number(number)) => *value = number.to_string().into(),
            (NumberStyle::Numbers, Value::String(text)) => {
                if let Ok(number) = text.parse::<i64>() {
                    *value = number.into();
                }
            }
            _ => {}
        }
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let json = |body| ([(header::CONTENT_TYPE, "application/json")], body).into_response();
        match self {
            Self::Json(status, body) => (status, Json(body)).into_response(),
            Self::Page(status) => (
                status,
                Html("<html><body><h1>Service indisponible</h1></body></html>"),
            )
                .into_response(),
            Self::Empty => json(Body::empty()),
            Self::Oversized => {
                // Well-formed and saying "success", so that only a cap on size can refuse it.
                let padding = std::iter::repeat_n(&[b' '; 1024][..], OVERSIZED_KIB);
                let chunks = padding
                    .chain([&br#"{"errorCode":"0"}"#[..]])
                    .map(Bytes::from_static);
                json(Body::from_stream(stream::iter(
                    chunks.map(Ok::<_, io::Error>),
                )))
            }
            Self::Broken => {
                let lost = io::Error::new(
                    io::ErrorKind::ConnectionReset,
                    "the simulator lost this reply",
                );
                json(Body::from_stream(stream::iter([Err::<Bytes, _>(lost)])))
            }
        }
    }
}
