//! The gateway's JSON, read in all the shapes it comes in.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::text::{clean, quote};
use crate::{Credentials, Endpoint, Error, ErrorKind, Outcome};

/// The most bytes of a reply that are read: 1 MiB.
pub const MAX_REPLY_BYTES: usize = 1024 * 1024;

// Each field is a list of JSON pointers, one for each spelling. The first that is present wins.
pub(crate) const STATUS: &[&str] = &["/OrderStatus", "/orderStatus"];
pub(crate) const ACTION_CODE: &[&str] = &["/actionCode", "/ActionCode"];
pub(crate) const ERROR_CODE: &[&str] = &["/ErrorCode", "/errorCode"];
pub(crate) const ERROR_MESSAGE: &[&str] = &["/ErrorMessage", "/errorMessage"];

/// A reply that is a JSON object. It has no `Debug`: it may name the card holder.
pub(crate) struct Reply {
    body: String,
    json: Value,
}

impl Reply {
    pub(crate) fn parse(body: &[u8]) -> Result<Self, Error> {
        if body.len() > MAX_REPLY_BYTES {
            return Err(Error::unreadable(format_args!(
                "is over {MAX_REPLY_BYTES} bytes (MAX_REPLY_BYTES)"
            )));
        }
        let body = String::from_utf8_lossy(body).into_owned();
        match serde_json::from_str(body.trim_start_matches('\u{FEFF}')) {
            Ok(json @ Value::Object(_)) => Ok(Self { body, json }),
            _ if body.trim().is_empty() => Err(Error::unreadable("is empty")),
            _ => Err(Error::unreadable("is not a JSON object")),
        }
    }

    pub(crate) fn body(&self) -> &str {
        &self.body
    }

    /// Null and blank values count as absent.
    fn value(&self, field: &[&str]) -> Option<&Value> {
        let is_blank = |value: &Value| value.as_str().is_some_and(|text| text.trim().is_empty());
        field
            .iter()
            .filter_map(|pointer| self.json.pointer(pointer))
            .find(|value| !value.is_null() && !is_blank(value))
    }

    pub(crate) fn has(&self, field: &[&str]) -> bool {
        self.value(field).is_some()
    }

    /// A string or a number, exactly as it came, for a parser that judges every character.
    pub(crate) fn verbatim(&self, field: &[&str]) -> Option<String> {
        self.value(field).and_then(scalar)
    }

    /// A string or a number, fit to show.
    pub(crate) fn text(&self, field: &[&str]) -> Option<String> {
        self.value(field).and_then(displayable)
    }

    /// A code that decides what happened. One that cannot be read is an error, not a guess.
    pub(crate) fn code(&self, field: &[&str]) -> Result<Option<i64>, Error> {
        let Some(value) = self.value(field) else {
            return Ok(None);
        };
        let code = scalar(value).and_then(|text| {
            let text = text.trim();
            let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
            whole
                .parse()
                .ok()
                .filter(|_| fraction.bytes().all(|digit| digit == b'0'))
        });
        let name = field[0].trim_start_matches('/');
        code.map(Some)
            .ok_or_else(|| Error::unreadable(format_args!("has an {name} that is not an integer")))
    }

    /// Named values, from objects or from arrays of `{"name", "value"}`.
    pub(crate) fn pairs(&self, field: &[&str]) -> BTreeMap<String, String> {
        let mut pairs = BTreeMap::new();
        let mut add = |name: Option<&str>, value: &Value| {
            if let (Some(name), Some(value)) = (name, displayable(value)) {
                pairs.entry(clean(name)).or_insert(value);
            }
        };
        for value in field
            .iter()
            .filter_map(|pointer| self.json.pointer(pointer))
        {
            for (name, value) in value.as_object().into_iter().flatten() {
                add(Some(name), value);
            }
            for pair in value.as_array().into_iter().flatten() {
                add(pair["name"].as_str(), &pair["value"]);
            }
        }
        pairs
    }

    /// Turns an error code into an error.
    pub(crate) fn check(
        &self,
        endpoint: Endpoint,
        hide: Option<&Credentials>,
    ) -> Result<(), Error> {
        // A refused card, and a paid order that is confirmed twice, both come with an error code.
        if endpoint.returns_order() && (self.has(STATUS) || self.has(ACTION_CODE)) {
            return Ok(());
        }
        match self.code(ERROR_CODE)? {
            Some(0) => Ok(()),
            None if endpoint.is_operation() => Err(Error::unreadable("has no error code")),
            None => Ok(()),
            Some(code) => {
                let message = self.text(ERROR_MESSAGE).map(|text| match hide {
                    Some(credentials) => quote(&credentials.redact(&text)),
                    None => quote(&text),
                });
                Err(coded_error(endpoint, code, message))
            }
        }
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn displayable(value: &Value) -> Option<String> {
    scalar(value)
        .map(|text| clean(&text))
        .filter(|text| !text.is_empty())
}

/// Only a code that always means "no" proves that nothing was done. Code 7 is also "system
/// error", and a code that no document gives for this call may be anything.
fn is_a_no(endpoint: Endpoint, code: i64) -> bool {
    match code {
        1 | 3 => endpoint.is_registration(),
        4..=6 => true,
        _ => false,
    }
}

fn coded_error(endpoint: Endpoint, code: i64, gateway_message: Option<String>) -> Error {
    let is_a_no = is_a_no(endpoint, code);
    let (kind, meaning) = match code {
        1 if endpoint.is_registration() => (ErrorKind::DuplicateOrder, "the order number is taken"),
        5 if endpoint.is_operation() => (
            ErrorKind::InvalidCredentials,
            "the credentials, the amount or the language are wrong, or the terminal is not \
             entitled to this call, which check_capabilities() can tell",
        ),
        5 => (
            ErrorKind::InvalidCredentials,
            "the credentials are wrong or belong to the other environment, the amount or the \
             language is wrong, or the terminal is not entitled to this call",
        ),
        6 => (ErrorKind::UnknownOrder, "the gateway has no such order"),
        _ if is_a_no => (ErrorKind::Gateway, "the gateway refused the request"),
        _ => (
            ErrorKind::Gateway,
            "the gateway reported an error, which does not say whether it acted",
        ),
    };
    let outcome = if is_a_no {
        Outcome::Refused
    } else {
        Outcome::Unknown
    };
    let words = gateway_message
        .as_ref()
        .map(|text| format!(": {text}"))
        .unwrap_or_default();
    let message = format!("{meaning} (code {code}{words})");
    Error::new(kind, outcome, message).with_gateway_code(code, gateway_message)
}
