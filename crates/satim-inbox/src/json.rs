use std::collections::HashMap;

use serde::Deserialize;
use serde_json::error::Category;
use serde_json::value::RawValue;

use crate::limits::MAX_JSON_DEPTH;
use crate::{Error, Result};

/// Parses JSON. The error never quotes a value, which may be personal data.
pub(crate) fn read<'a, T: Deserialize<'a>>(what: &str, json: &'a str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let message = error.to_string();
        Error::invalid(match error.classify() {
            Category::Data if message.starts_with("missing field") => {
                format!("{what} has a {message}")
            }
            Category::Data => {
                format!("{what} has an unexpected value at line {line} column {column}")
            }
            _ => format!("{what} is not JSON: {message}"),
        })
    })
}

/// Checks JSON from outside, and keeps its text as it is, so that no number loses a digit.
pub(crate) fn foreign<'a>(what: &str, bytes: &'a [u8]) -> Result<&'a RawValue> {
    let json =
        str::from_utf8(bytes).map_err(|_| Error::invalid(format_args!("{what} is not UTF-8")))?;
    check_depth(what, json)?;
    read(what, json)
}

/// Follows a JSON pointer, decoding no value on the way. A `Value` would round a long number, and
/// refuse the whole text for one `1e999`, or half an emoji, that the intake accepted.
pub(crate) fn pointer<'a>(json: &'a RawValue, pointer: &str) -> Option<&'a RawValue> {
    pointer.split('/').skip(1).try_fold(json, |json, step| {
        if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(json.get()) {
            return items.get(step.parse::<usize>().ok()?).copied();
        }
        let fields: HashMap<String, &RawValue> = serde_json::from_str(json.get()).ok()?;
        fields
            .get(&step.replace("~1", "/").replace("~0", "~"))
            .copied()
    })
}

/// Refuses nesting that would overflow the parser of whoever receives the text next.
fn check_depth(what: &str, json: &str) -> Result<()> {
    let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
    for byte in json.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_JSON_DEPTH {
            return Err(Error::invalid(format_args!(
                "{what} is nested deeper than {MAX_JSON_DEPTH} levels (MAX_JSON_DEPTH)"
            )));
        }
    }
    Ok(())
}
