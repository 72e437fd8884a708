use axum::http::StatusCode;
use serde_json::{Value, json};

use super::dispatch::{ACCESS_DENIED, UNKNOWN_ORDER};
use crate::bank::money::Refusal;
use crate::{Endpoint, NumberStyle};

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
