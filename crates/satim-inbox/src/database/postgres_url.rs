//! What a `postgres://` URL asks for.

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::Url;

use crate::{Error, Result};

const AUTHORITY_KEYS: [&str; 3] = ["sslrootcert", "ssl-root-cert", "ssl-ca"];

pub(super) fn options(url: &str) -> Result<PgConnectOptions> {
    let parse = || PgConnectOptions::from_url(&with_system_authorities(url.parse().ok()?)).ok();
    // The parser's own message may quote the URL, and with it the password.
    let options = parse().ok_or_else(|| {
        Error::invalid(
            "the database URL is not of the form postgres://user:password@host:port/name \
             (percent-encode special characters in the password)",
        )
    })?;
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

/// Whether a PostgreSQL URL, or the environment, names an authority that its `sslmode` never uses.
#[doc(hidden)]
pub fn ignores_its_authority(url: &str) -> bool {
    let is_in_url = |url: Url| (url.query_pairs()).any(|(key, _)| AUTHORITY_KEYS.contains(&&*key));
    let is_named = url.parse().is_ok_and(is_in_url) || std::env::var_os("PGSSLROOTCERT").is_some();
    let verifies = |mode| matches!(mode, PgSslMode::VerifyCa | PgSslMode::VerifyFull);
    is_named && options(url).is_ok_and(|options| !verifies(options.get_ssl_mode()))
}
