//! Kinds of value that several settings share.

use std::fmt::Display;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use ipnet::IpNet;
use jiff::{Span, SpanRelativeTo};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Deserializer, de::Error as _};

use super::{Secret, file};

const LONGEST_WAIT: Duration = Duration::from_secs(10 * 366 * 24 * 3600);

/// A duration such as `"250ms"`, `"30s"`, `"5m"` or `"1h 30m"`. A bare number has no unit, so it
/// is refused.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Wait(pub Duration);

impl TryFrom<toml::Value> for Wait {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        value.as_str().unwrap_or_default().parse()
    }
}

impl FromStr for Wait {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let span: Span = text.trim().parse().ok()?;
            Duration::try_from(span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?).ok()
        };
        let wait = parse().filter(|wait| *wait <= LONGEST_WAIT).map(Self);
        wait.ok_or(r#"must be a duration with its unit, such as "30s", "5m" or "2d", of ten years at most"#)
    }
}

/// A path, relative to the settings file unless it is absolute.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "PathBuf")]
pub(crate) struct FilePath(pub PathBuf);

impl TryFrom<PathBuf> for FilePath {
    type Error = &'static str;

    fn try_from(path: PathBuf) -> Result<Self, Self::Error> {
        if file::is_a_merchants() {
            return Err("a merchant's settings cannot name a file of this machine");
        }
        Ok(Self(file::resolve(path)))
    }
}

/// An address, or a range of them such as `10.0.0.0/8`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Network(pub IpNet);

impl TryFrom<String> for Network {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let range = text
            .trim()
            .parse()
            .or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
        range
            .map(Self)
            .map_err(|_| "must be an IP address, or a range such as 10.0.0.0/8")
    }
}

/// A SQLite file, or a PostgreSQL URL, which may hold a password.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Secret")]
pub(crate) struct DatabaseLocation(SecretString);

impl DatabaseLocation {
    pub(crate) fn expose(&self) -> &str {
        self.0.expose_secret()
    }

    pub(crate) fn sqlite(file: &Path) -> Self {
        Self(file.to_string_lossy().as_ref().into())
    }

    /// From the command line, where a path is relative to the working directory.
    pub(crate) fn typed(text: &str) -> Result<Self, &'static str> {
        let text = text.trim();
        let after_host = text.split_once("://").map_or("", |(_, rest)| rest);
        let after_host = after_host.trim_start_matches(|c| !"/?#".contains(c));
        // Part of the password would be taken for the host or the name, and so be printed.
        if is_postgres_url(text) && after_host.contains('@') {
            return Err("must have the characters / ? # and @ of a password percent-encoded");
        }
        if text.is_empty() || !(is_postgres_url(text) || is_path(text)) {
            return Err(NO_LOCATION);
        }
        Ok(Self(text.into()))
    }

    /// None for PostgreSQL. The path is safe to print.
    pub(crate) fn sqlite_file(&self) -> Option<&Path> {
        (!is_postgres_url(self.expose())).then(|| Path::new(self.expose()))
    }
}

const NO_LOCATION: &str =
    "must be the path of a SQLite file, or postgres://user:password@host/name";

/// `host=db dbname=shop` or `:memory:` would otherwise become the name of a new file.
fn is_path(text: &str) -> bool {
    let start = text.split(['/', '\\']).next().unwrap_or_default();
    let is_drive = start.len() == 2 && start.ends_with(':');
    is_drive || !start.contains([':', '='])
}

fn is_postgres_url(text: &str) -> bool {
    matches!(text.split_once("://"), Some(("postgres" | "postgresql", _)))
}

impl TryFrom<Secret> for DatabaseLocation {
    type Error = &'static str;

    fn try_from(secret: Secret) -> Result<Self, Self::Error> {
        let text = secret.expose();
        if is_postgres_url(text) {
            return Ok(Self(text.into()));
        }
        if !is_path(text) {
            return Err(NO_LOCATION);
        }
        Ok(Self::sqlite(&file::resolve(text)))
    }
}

impl Default for DatabaseLocation {
    fn default() -> Self {
        Self::sqlite(&file::resolve("satim.db"))
    }
}

/// For `deserialize_with`, on a type that can be parsed from text.
pub(super) fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    deserializer: D,
) -> Result<T, D::Error> {
    String::deserialize(deserializer)?
        .trim()
        .parse()
        .map_err(D::Error::custom)
}
