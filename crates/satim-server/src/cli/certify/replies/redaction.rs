//! Keeps the shape of a reply, its codes and its messages. Every other value is removed, so a field
//! that we have never heard of cannot leak.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};
use url::form_urlencoded::byte_serialize;

use super::Body;

pub(super) const REMOVED: &str = "[removed]";
/// Stands for [`REMOVED`] while a text is worked on, since a short secret could be part of that word.
const HOLE: &str = "\0";

const CODES: [&str; 16] = [
    "actioncode",
    "amount",
    "approvedamount",
    "authcode",
    "currency",
    "depositamount",
    "depositedamount",
    "errorcode",
    "fraudlevel",
    "operation",
    "orderstatus",
    "paymentstate",
    "refundedamount",
    "respcode",
    "status",
    "svferesponse",
];
const MESSAGES: [&str; 3] = ["actioncodedescription", "errormessage", "respcode_desc"];
/// Parts of the names of fields that hold a person's name.
const NAMING: [&str; 3] = ["holder", "name", "client"];
/// The simulator's user name is part of it.
const HARMLESS_KEY: &str = "merchantOrderParams";

const MAX_CODE_CHARS: usize = 17;
const MAX_CODE_DIGITS: usize = 11;
const MAX_KEY_CHARS: usize = 40;
const MAX_MESSAGE_CHARS: usize = 500;
const MAX_DEPTH: usize = 8;
const MAX_MEMBERS: usize = 100;
const MAX_NAMES: usize = 200;

pub(super) struct Redactor {
    /// In lower case, in each spelling, and longest first.
    secrets: Vec<String>,
    /// The words of the names that replies have given so far, in lower case.
    names: BTreeSet<String>,
    /// The one long number that a message may keep.
    action_code: String,
}

impl Redactor {
    pub(super) fn new(secrets: &[&str]) -> Self {
        let spellings = secrets.iter().map(|it| it.trim()).flat_map(|secret| {
            let html = secret
                .replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;");
            [
                secret.to_owned(),
                byte_serialize(secret.as_bytes()).collect(),
                html,
            ]
        });
        let mut secrets: Vec<_> = spellings
            .filter(|it| !it.is_empty())
            .map(|it| it.to_ascii_lowercase())
            .collect();
        secrets.sort_by_key(|it| std::cmp::Reverse(it.len()));
        Self {
            secrets,
            names: BTreeSet::new(),
            action_code: String::new(),
        }
    }

    pub(super) fn body(&mut self, bytes: &[u8]) -> Body {
        let text = String::from_utf8_lossy(bytes);
        let text = text.trim_start_matches('\u{feff}').trim();
        match serde_json::from_str(text) {
            Ok(Value::String(message)) => Body::Json(self.message(&message).into()),
            Ok(json) => Body::Json(self.json(&json)),
            Err(_) => Body::NotJson {
                bytes: bytes.len(),
                is_markup: text.starts_with('<'),
            },
        }
    }

    pub(super) fn callback(&mut self, method: &str, fields: &BTreeMap<String, String>) -> Value {
        json!({"method": self.message(method), "fields": self.json(&json!(fields))})
    }

    fn json(&mut self, json: &Value) -> Value {
        self.learn_names("", json);
        self.action_code = json["actionCode"].to_string().replace(['"', '-'], "");
        self.value("", json, 0)
    }

    fn learn_names(&mut self, key: &str, value: &Value) {
        match value {
            Value::String(text) if NAMING.iter().any(|it| key.to_lowercase().contains(it)) => {
                let room = MAX_NAMES.saturating_sub(self.names.len());
                self.names
                    .extend(words(text).filter(|it| it.len() > 1).take(room));
            }
            Value::Array(items) => items.iter().for_each(|it| self.learn_names(key, it)),
            Value::Object(members) => match pair(value) {
                Some((name, value)) => self.learn_names(name, value),
                None => members
                    .iter()
                    .for_each(|(key, it)| self.learn_names(key, it)),
            },
            _ => {}
        }
    }

    fn value(&self, key: &str, value: &Value, depth: usize) -> Value {
        let is_in = |keys: &[&str]| keys.iter().any(|it| it.eq_ignore_ascii_case(key));
        match value {
            Value::Null | Value::Bool(_) => value.clone(),
            Value::Number(number) if is_in(&CODES) && self.is_code(&number.to_string()) => {
                value.clone()
            }
            Value::Number(_) => 0.into(),
            Value::String(text) if text.is_empty() || (is_in(&CODES) && self.is_code(text)) => {
                value.clone()
            }
            Value::String(text) if is_in(&MESSAGES) => self.message(text).into(),
            Value::Array(items) if depth < MAX_DEPTH => (items
                .iter()
                .take(MAX_MEMBERS)
                .map(|it| self.value("", it, depth + 1)))
            .collect(),
            Value::Object(members) if depth < MAX_DEPTH => {
                if let Some((name, value)) = pair(value) {
                    return json!({"name": self.key(name, 0), "value": self.value(name, value, depth + 1)});
                }
                let members = members.iter().take(MAX_MEMBERS).enumerate();
                let members = members.map(|(place, (key, it))| {
                    (self.key(key, place), self.value(key, it, depth + 1))
                });
                members.collect::<Map<_, _>>().into()
            }
            _ => REMOVED.into(),
        }
    }

    fn is_code(&self, text: &str) -> bool {
        text.len() <= MAX_CODE_CHARS
            && digits(text) <= MAX_CODE_DIGITS
            && text
                .trim_start_matches('-')
                .replacen('.', "", 1)
                .bytes()
                .all(|it| it.is_ascii_alphanumeric())
            && !self.names_somebody(text)
    }

    fn key(&self, key: &str, place: usize) -> String {
        let is_plain = key.len() <= MAX_KEY_CHARS
            && digits(key) < 4
            && key
                .bytes()
                .all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
        match key == HARMLESS_KEY || (is_plain && !self.names_somebody(key)) {
            true => key.to_owned(),
            false => format!("{REMOVED} {place}"),
        }
    }

    fn names_somebody(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.names.contains(&text) || self.secrets.iter().any(|it| text.contains(it))
    }

    fn message(&self, text: &str) -> String {
        // An echo of the request, however it was encoded again.
        if text.contains("userName=")
            || text.contains("password=")
            || text.chars().nth(MAX_MESSAGE_CHARS).is_some()
        {
            return REMOVED.to_owned();
        }
        let mut text = text.to_owned();
        for secret in &self.secrets {
            let lower = text.to_ascii_lowercase();
            for (at, _) in lower.rmatch_indices(secret) {
                text.replace_range(at..at + secret.len(), HOLE);
            }
        }
        let kept = text.split(' ').map(|word| {
            // A card number, a date, a telephone number or an IPv4 address has at least four digits.
            let is_number = digits(word) >= 4
                && word.trim_matches(|it: char| !it.is_ascii_digit()) != self.action_code;
            let is_address = word.contains(['@', '*']) || word.matches(':').count() > 1;
            let is_name = words(word).any(|it| self.names.contains(&it));
            if is_number || is_address || is_name {
                HOLE
            } else {
                word
            }
        });
        kept.collect::<Vec<_>>().join(" ").replace(HOLE, REMOVED)
    }
}

/// The platform writes some fields as a list of `{"name", "value"}`.
pub(super) fn pair(value: &Value) -> Option<(&str, &Value)> {
    let members = value.as_object().filter(|it| it.len() == 2)?;
    members.get("name")?.as_str().zip(members.get("value"))
}

fn digits(text: &str) -> usize {
    text.chars().filter(|it| it.is_numeric()).count()
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|it: char| !it.is_alphanumeric())
        .map(str::to_lowercase)
}

#[cfg(test)]
mod tests;
