//! The shop's own data about a payment, as nested lists that a person can read.

use std::collections::BTreeMap;

use satim_payments::Metadata;
use serde_json::value::RawValue;

/// In the order of the page.
pub(super) enum Part {
    Value(String, String),
    /// An object or an array of this name begins.
    Open(String),
    Close,
}

pub(super) fn parts(metadata: &Metadata) -> Vec<Part> {
    let mut parts = Vec::new();
    add(members(metadata.as_json()), &mut parts);
    parts
}

fn add(named: Vec<(String, &RawValue)>, parts: &mut Vec<Part>) {
    for (name, value) in named {
        let (json, inner) = (value.get(), members(value.get()));
        if inner.is_empty() {
            // A number stays as it was written, so that none is rounded.
            let text = serde_json::from_str(json).unwrap_or_else(|_| json.into());
            parts.push(Part::Value(name, text));
        } else {
            parts.push(Part::Open(name));
            add(inner, parts);
            parts.push(Part::Close);
        }
    }
}

/// Those of an object by name, or of an array by rank. Any other value has none.
fn members(json: &str) -> Vec<(String, &RawValue)> {
    if let Ok(fields) = serde_json::from_str::<BTreeMap<_, _>>(json) {
        return fields.into_iter().collect();
    }
    let items: Vec<_> = serde_json::from_str(json).unwrap_or_default();
    (1_usize..)
        .map(|rank| rank.to_string())
        .zip(items)
        .collect()
}
