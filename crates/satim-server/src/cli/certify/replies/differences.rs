//! How one reply differs from another. Both are redacted, so ids and times are already gone.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::Body;
use super::redaction::{REMOVED, pair};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Difference {
    /// An endpoint, `callbacks` or `card page`.
    pub at: String,
    pub field: String,
    /// `http_status`, `missing`, `extra`, `type`, `value` or `behaviour`.
    pub kind: &'static str,
    pub gateway: String,
    pub simulator: String,
}

/// The differences found at one step.
pub(super) struct Differences {
    pub at: String,
    pub found: Vec<Difference>,
}

impl Differences {
    pub(super) fn add(
        &mut self,
        field: &str,
        kind: &'static str,
        gateway: impl ToString,
        simulator: impl ToString,
    ) {
        self.found.push(Difference {
            at: self.at.clone(),
            field: field.trim_start_matches('.').to_owned(),
            kind,
            gateway: gateway.to_string(),
            simulator: simulator.to_string(),
        });
    }

    pub(super) fn of_bodies(&mut self, gateway: &Body, simulator: &Body) {
        let kind = |body: &Body| match body {
            Body::Json(_) => "JSON",
            Body::NotJson { bytes: 0, .. } => "an empty body",
            Body::NotJson {
                is_markup: true, ..
            } => "HTML or XML",
            Body::NotJson { .. } => "a body that is not JSON",
        };
        match (gateway, simulator) {
            (Body::Json(gateway), Body::Json(simulator)) => self.of_values("", gateway, simulator),
            _ if kind(gateway) != kind(simulator) => {
                self.add("", "type", kind(gateway), kind(simulator))
            }
            _ => {}
        }
    }

    pub(super) fn of_values(&mut self, field: &str, gateway: &Value, simulator: &Value) {
        let is_same_type = type_of(gateway) == type_of(simulator);
        if !is_same_type {
            self.add(field, "type", type_of(gateway), type_of(simulator));
        }
        match (members(gateway), members(simulator)) {
            (Some(theirs), Some(ours)) => {
                for name in theirs.keys().chain(ours.keys()).collect::<BTreeSet<_>>() {
                    let field = format!("{field}.{name}");
                    match (theirs.get(name), ours.get(name)) {
                        (Some(theirs), Some(ours)) => self.of_values(&field, theirs, ours),
                        (Some(theirs), None) => {
                            self.add(&field, "extra", type_of(theirs), "no such field")
                        }
                        (None, Some(ours)) => {
                            self.add(&field, "missing", "no such field", type_of(ours))
                        }
                        (None, None) => {}
                    }
                }
            }
            (None, None) if !is_same_value(gateway, simulator, is_same_type) => {
                self.add(field, "value", gateway, simulator);
            }
            _ => {}
        }
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "an object",
    }
}

/// A list of names and values goes by its names, and any other by its places.
fn members(value: &Value) -> Option<BTreeMap<String, &Value>> {
    match value {
        Value::Object(members) => Some(
            members
                .iter()
                .map(|(name, it)| (name.clone(), it))
                .collect(),
        ),
        Value::Array(items) => {
            let named = items
                .iter()
                .enumerate()
                .map(|(place, item)| match pair(item) {
                    Some((name, value)) => (name.to_owned(), value),
                    None => (place.to_string(), item),
                });
            Some(named.collect())
        }
        _ => None,
    }
}

fn is_same_value(gateway: &Value, simulator: &Value, is_same_type: bool) -> bool {
    let [theirs, ours] =
        [gateway, simulator].map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
    if !is_same_type {
        let as_number = |text: &str| text.parse::<i64>().ok();
        return theirs == REMOVED || ours == REMOVED || as_number(&theirs) == as_number(&ours);
    }
    theirs == ours || (!ours.is_empty() && fits(&theirs, &ours))
}

/// Whether `text` is `pattern` with something in place of each word that was removed.
fn fits(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split(REMOVED).collect::<Vec<_>>().into_iter();
    let (Some(first), Some(last)) = (parts.next(), parts.next_back()) else {
        return false;
    };
    let middle = text
        .strip_prefix(first)
        .and_then(|it| it.strip_suffix(last));
    middle
        .and_then(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_kind_is_told_apart_and_removed_words_match_anything() {
        let pairs = |names: [&str; 2]| names.map(|it| json!({"name": it, "value": REMOVED}));
        let gateway = json!({
            "code": 6, "currency": 12, "new": [], "pan": REMOVED, "list": pairs(["a", "b"]),
            "said": "By the [removed], now", "text": "By a [removed]",
        });
        let simulator = json!({
            "code": "2", "currency": "012", "old": 1, "pan": "", "list": pairs(["b", "a"]),
            "said": "By the merchant, now", "text": "By the merchant",
        });
        let mut differences = Differences {
            at: String::new(),
            found: Vec::new(),
        };
        differences.of_values("", &gateway, &simulator);
        let found: Vec<_> = differences
            .found
            .iter()
            .map(|it| format!("{} {}", it.field, it.kind))
            .collect();
        assert_eq!(
            found,
            [
                "code type",
                "code value",
                "currency type",
                "new extra",
                "old missing",
                "pan value",
                "text value"
            ]
        );
    }
}
