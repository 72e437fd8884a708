use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Value, value::RawValue};

use crate::Error;
use crate::limits::{MAX_METADATA_BYTES, MAX_METADATA_DEPTH};

/// The shop's own JSON object, kept as written so that no number is rounded.
///
/// ```
/// let metadata: satim_payments::Metadata = r#"{"cart": 42}"#.parse()?;
/// assert_eq!(metadata.as_json(), r#"{"cart": 42}"#);
/// # Ok::<(), satim_payments::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Metadata(Option<Box<RawValue>>);

impl Metadata {
    /// The JSON text; `{}` by default.
    pub fn as_json(&self) -> &str {
        self.0.as_deref().map_or("{}", RawValue::get)
    }
}

impl FromStr for Metadata {
    type Err = Error;

    /// Fails unless `json` is an object within [`MAX_METADATA_BYTES`] and [`MAX_METADATA_DEPTH`].
    fn from_str(json: &str) -> Result<Self, Error> {
        let invalid = |cause: String| Error::invalid("metadata", cause);
        if json.len() > MAX_METADATA_BYTES {
            return Err(invalid(format!(
                "must be at most {MAX_METADATA_BYTES} bytes of JSON"
            )));
        }
        let unreadable = |error: serde_json::Error| invalid(format!("cannot be read: {error}"));
        let value: Value = serde_json::from_str(json).map_err(unreadable)?;
        if !value.is_object() {
            return Err(invalid("must be a JSON object".into()));
        }
        if depth(&value) > MAX_METADATA_DEPTH {
            return Err(invalid(format!(
                "must nest at most {MAX_METADATA_DEPTH} levels deep"
            )));
        }
        Ok(Self(Some(serde_json::from_str(json).map_err(unreadable)?)))
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

impl PartialEq for Metadata {
    fn eq(&self, other: &Self) -> bool {
        self.as_json() == other.as_json()
    }
}

impl Serialize for Metadata {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Some(json) => json.serialize(serializer),
            None => serde_json::Map::new().serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Metadata {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        json.get().parse().map_err(de::Error::custom)
    }
}
