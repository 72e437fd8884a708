//! Secrets: written out, or taken from the environment or a file. No error repeats one.

use anyhow::{Context, anyhow, bail, ensure};
use jiff::{Timestamp, civil::Date};
use satim_inbox::SigningSecret;
use satim_payments::ALGIERS;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Deserializer, de::Error as _};
use subtle::ConstantTimeEq;
use toml::{Table, Value};

use super::file;

const SHAPES: &str = r#"must be text in quotes, { env = "NAME" } or { file = "path" }"#;

/// One secret, without the white space around it. It is never empty, and never prints.
#[derive(Clone, Debug)]
pub(crate) struct Secret(SecretString);

/// The secrets of one purpose. Each may have an end, so that they can be rotated.
#[derive(Clone, Debug, Default)]
pub(crate) struct Secrets(Vec<(Secret, Option<Timestamp>)>);

impl Secret {
    pub(crate) fn expose(&self) -> &str {
        self.0.expose_secret()
    }

    /// Takes the same time wherever the first difference is.
    pub(crate) fn is(&self, text: &str) -> bool {
        self.expose().as_bytes().ct_eq(text.as_bytes()).into()
    }

    fn from_value(value: Value) -> anyhow::Result<Self> {
        let text = match value {
            Value::String(text) => text,
            Value::Table(table) => fetch(&table)?,
            _ => bail!(SHAPES),
        };
        ensure!(!text.trim().is_empty(), "is empty");
        Ok(Self(text.trim().into()))
    }
}

fn fetch(table: &Table) -> anyhow::Result<String> {
    if let Some(key) = table
        .keys()
        .find(|key| !["value", "env", "file"].contains(&key.as_str()))
    {
        bail!("unknown field `{key}`: a secret {SHAPES}");
    }
    let only = table.iter().next().filter(|_| table.len() == 1);
    match only.and_then(|(key, value)| Some((key.as_str(), value.as_str()?))) {
        Some(("env" | "file", _)) if file::is_a_merchants() => bail!(
            "a merchant's settings cannot name a file or an environment variable: write the value itself, in quotes"
        ),
        Some(("env", name)) => std::env::var(name).map_err(|_| {
            // Names are in capitals. Anything else may be the secret itself, put there by mistake.
            if name.contains(char::is_lowercase) {
                anyhow!("env must be the name of an environment variable that is set")
            } else {
                anyhow!("the environment variable {name} is not set")
            }
        }),
        Some(("file", path)) => file::text_of(&file::resolve(path)),
        Some((_, literal)) => Ok(literal.into()),
        None => bail!(SHAPES),
    }
}

impl Secrets {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Expired ones too.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Secret> {
        self.0.iter().map(|(secret, _)| secret)
    }

    pub(crate) fn live_at(&self, now: Timestamp) -> impl Iterator<Item = &Secret> {
        self.with_ends_at(now).map(|(secret, _)| secret)
    }

    /// Those that have not expired, each with its end.
    pub(crate) fn with_ends_at(
        &self,
        now: Timestamp,
    ) -> impl Iterator<Item = &(Secret, Option<Timestamp>)> {
        (self.0.iter()).filter(move |(_, end)| end.is_none_or(|end| now < end))
    }

    /// When the last of them expires. None if one never does.
    pub(crate) fn end(&self) -> Option<Timestamp> {
        let ends: Option<Vec<_>> = self.0.iter().map(|(_, end)| *end).collect();
        ends?.into_iter().max()
    }

    pub(super) fn for_signing(&self) -> impl Iterator<Item = SigningSecret> {
        self.0.iter().map(|(secret, end)| {
            let secret = SigningSecret::new(secret.expose());
            end.iter().fold(secret, |secret, end| secret.expires(*end))
        })
    }

    fn entry(mut value: Value) -> anyhow::Result<(Secret, Option<Timestamp>)> {
        let end = value
            .as_table_mut()
            .and_then(|table| table.remove("expires"));
        Ok((Secret::from_value(value)?, end.map(expiry).transpose()?))
    }
}

/// A date alone is the start of that day in Algiers. A time without an offset is ambiguous.
fn expiry(value: Value) -> anyhow::Result<Timestamp> {
    let text = match value {
        Value::Datetime(moment) => moment.to_string(),
        Value::String(text) => text,
        _ => String::new(),
    };
    let day = || text.parse::<Date>().ok().filter(|_| !text.contains(':'));
    let midnight = || ALGIERS.to_timestamp(day()?.at(0, 0, 0, 0)).ok();
    let moment = text.parse().ok().or_else(midnight);
    moment.context("expires must be a date, or a time with its offset such as 2027-01-15T00:00:00Z")
}

impl<'de> Deserialize<'de> for Secret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(Value::deserialize(deserializer)?)
            .map_err(|error| D::Error::custom(format!("{error:#}")))
    }
}

impl<'de> Deserialize<'de> for Secrets {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = match Value::deserialize(deserializer)? {
            Value::Array(values) => values,
            one => vec![one],
        };
        let entries = values
            .into_iter()
            .zip(1..)
            .map(|(value, place): (Value, u32)| {
                Self::entry(value)
                    .map_err(|error| D::Error::custom(format!("secret {place}: {error:#}")))
            });
        entries.collect::<Result<_, _>>().map(Self)
    }
}
