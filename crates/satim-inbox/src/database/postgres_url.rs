//! What a `postgres://` URL asks for.

use std::path::Path;

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use crate::{Error, Result};

const AUTHORITY_KEYS: [&str; 3] = ["sslrootcert", "ssl-root-cert", "ssl-ca"];
const MODE_KEYS: [&str; 2] = ["sslmode", "ssl-mode"];
/// The driver passes over any other option.
const OTHER_KEYS: [&str; 13] = [
    "sslcert",
    "ssl-cert",
    "sslkey",
    "ssl-key",
    "statement-cache-capacity",
    "host",
    "hostaddr",
    "port",
    "dbname",
    "user",
    "password",
    "application_name",
    "options",
];

pub(super) fn options(url: &str) -> Result<PgConnectOptions> {
    if values_of(url, &MODE_KEYS).any(|mode| mode.parse::<PgSslMode>().is_err()) {
        return Err(Error::invalid(
            "sslmode must be disable, allow, prefer, require, verify-ca or verify-full",
        ));
    }
    let parse = || PgConnectOptions::from_url(&with_system_authorities(url.parse().ok()?)).ok();
    // The parser's own message may quote the URL, and with it the password.
    let options = parse().ok_or_else(|| {
        Error::invalid(
            "the database URL is not of the form postgres://user:password@host:port/name \
             (percent-encode special characters in the password)",
        )
    })?;
    let is_missing = |file: &String| file != "system" && !Path::new(file).is_file();
    if verifies(&options)
        && let Some(file) = values_of(url, &AUTHORITY_KEYS).find(is_missing)
    {
        return Err(Error::invalid(format_args!(
            "sslrootcert names {file:?}, which is not a file"
        )));
    }
    // PgBouncer refuses a client that sends this setting, and we store no floating-point number.
    Ok(options.extra_float_digits(None).disable_statement_logging())
}

/// To psql, `sslrootcert=system` means the system's authorities, which we always trust, and makes
/// `verify-full` the default. The driver would look for a file of that name.
fn with_system_authorities(mut url: Url) -> Url {
    let (system, others): (Vec<_>, Vec<_>) = (url.query_pairs().into_owned())
        .partition(|(key, value)| key == "sslrootcert" && value == "system");
    if !system.is_empty() {
        let mut query = url.query_pairs_mut();
        query.clear().append_pair("sslmode", "verify-full");
        query.extend_pairs(others);
    }
    url
}

/// What a PostgreSQL URL, or the environment, asks for in vain. It quotes nothing of the URL.
#[doc(hidden)]
pub fn ignored_option(url: &str) -> Option<&'static str> {
    let names_an_authority = values_of(url, &AUTHORITY_KEYS).next().is_some()
        || std::env::var_os("PGSSLROOTCERT").is_some();
    let known = [&AUTHORITY_KEYS[..], &MODE_KEYS, &OTHER_KEYS].concat();
    let is_known = |key: &str| key.split('[').next().is_some_and(|it| known.contains(&it));
    if names_an_authority && options(url).is_ok_and(|options| !verifies(&options)) {
        Some("sslrootcert is given, but with this sslmode the server's certificate is not verified")
    } else if pairs_of(url).iter().any(|(key, _)| !is_known(key)) {
        Some("the URL has an option that is unknown or misspelt, which has no effect")
    } else {
        None
    }
}

fn verifies(options: &PgConnectOptions) -> bool {
    matches!(
        options.get_ssl_mode(),
        PgSslMode::VerifyCa | PgSslMode::VerifyFull
    )
}

fn pairs_of(url: &str) -> Vec<(String, String)> {
    Url::parse(url).map_or(Vec::new(), |url| url.query_pairs().into_owned().collect())
}

fn values_of(url: &str, keys: &[&str]) -> impl Iterator<Item = String> {
    let pairs = pairs_of(url).into_iter();
    pairs.filter_map(|(key, value)| keys.contains(&&*key).then_some(value))
}
