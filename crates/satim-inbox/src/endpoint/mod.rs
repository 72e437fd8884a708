//! The servers that jobs call: webhooks, and sources that are read again.

mod beacon;
mod clients;
mod lookups;
mod public;

use std::net::IpAddr;
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::{HeaderName, HeaderValue, RETRY_AFTER};
use reqwest::{Client, Response};
use url::{Host, Url};

pub use self::beacon::Beacon;
use self::clients::{Clients, Route};
use crate::error::with_causes;
use crate::{Database, Error, Outcome, Result};

/// The longest `Retry-After` that is heeded in full.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(24 * 3600);
/// Names that public DNS does not answer for.
const PRIVATE_SUFFIXES: [&str; 4] = [".localhost", ".local", ".internal", ".home.arpa"];

/// A URL that secrets and customers' data may be sent to.
#[derive(Clone)]
pub(crate) struct Endpoint {
    url: Url,
    route: Route,
}

impl Endpoint {
    /// Errors do not quote the URL, whose path or query may be a secret.
    pub(crate) fn parse(url: &str) -> Result<Self> {
        let url = Url::parse(url)
            .map_err(|error| Error::invalid(error).context("the URL is not valid"))?;
        let fault = match url.scheme() {
            _ if !url.username().is_empty() || url.password().is_some() => {
                "must not hold a user name or password: send them in an Authorization header"
            }
            "https" if is_private(&url) => return Ok(Self::by(Route::Private, url)),
            "https" => return Ok(Self::by(Route::Trusted, url)),
            "http" if is_private(&url) => return Ok(Self::by(Route::Plain, url)),
            "http" => "must use https: plain http is allowed only to a private host",
            _ => "must start with https://",
        };
        Err(Error::invalid(format_args!("the URL {fault}")))
    }

    fn by(route: Route, url: Url) -> Self {
        Self { url, route }
    }

    /// M6: an address is judged here, and a name at each connection.
    pub(crate) fn public_only(self) -> Result<Self> {
        let may_be_public = match self.url.host() {
            Some(Host::Domain(name)) => !is_private_name(name.trim_end_matches('.')),
            Some(Host::Ipv4(address)) => public::is_public(address.into()),
            Some(Host::Ipv6(address)) => public::is_public(address.into()),
            None => false,
        };
        if !may_be_public || self.url.scheme() != "https" {
            return Err(Error::invalid(
                "the URL must use https and a host on the public internet: private addresses are not allowed",
            ));
        }
        Ok(Self::by(Route::PublicOnly, self.url))
    }

    pub(crate) async fn check_address(&self) -> Result<()> {
        match self.url.domain() {
            Some(name) if self.route == Route::PublicOnly => public::check(name).await,
            _ => Ok(()),
        }
    }

    pub(crate) fn url(&self) -> &Url {
        &self.url
    }

    /// The client of all the endpoints that are reached as this one is, whatever their app.
    pub(crate) fn client(&self, database: &Database) -> Result<Client> {
        database.shared::<Clients>().by(self.route)
    }
}

impl std::fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.url.origin().ascii_serialization())
    }
}

fn is_private(url: &Url) -> bool {
    let address = match url.host() {
        Some(Host::Domain(name)) => {
            return is_private_name(name);
        }
        Some(Host::Ipv4(address)) => IpAddr::V4(address),
        Some(Host::Ipv6(address)) => address.to_canonical(),
        None => return false,
    };
    match address {
        IpAddr::V4(address) => address.is_loopback() || address.is_private(),
        IpAddr::V6(address) => address.is_loopback() || address.is_unique_local(),
    }
}

/// A name with no dot is a neighbour, such as another container.
fn is_private_name(name: &str) -> bool {
    !name.contains('.') || PRIVATE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

/// A header whose value never prints. An invalid name is not quoted: it may be a whole header.
pub(crate) fn secret_header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue)> {
    let parsed = HeaderName::try_from(name.trim()).map_err(|_| {
        Error::invalid(
            "the name of a header is not valid: it is one word such as Authorization, with no colon",
        )
    })?;
    let mut value = HeaderValue::from_str(value.trim()).map_err(|_| {
        Error::invalid(format_args!(
            "the value of the header {name:?} is not valid: it must be one line of text"
        ))
    })?;
    value.set_sensitive(true);
    Ok((parsed, value))
}

/// The failed try that a request without an answer amounts to.
pub(crate) fn unanswered(error: reqwest::Error) -> Outcome {
    Outcome::retry(with_causes(&error.without_url()))
}

/// The failed try that an answer other than 2xx amounts to.
pub(crate) fn refused(response: &Response, now: Timestamp) -> Outcome {
    let status = response.status();
    let hint = if status.is_redirection() {
        " (redirects are not followed)"
    } else {
        ""
    };
    let wait = retry_after(response, now)
        .unwrap_or_default()
        .min(MAX_RETRY_AFTER);
    Outcome::retry_after(format_args!("answered {}{hint}", status.as_u16()), wait)
}

fn retry_after(response: &Response, now: Timestamp) -> Option<Duration> {
    let text = response.headers().get(RETRY_AFTER)?.to_str().ok()?.trim();
    if let Ok(seconds) = text.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = DateTimeParser::new().parse_timestamp(text).ok()?;
    date.duration_since(now).try_into().ok()
}

/// Reads the body into `body`, stopping as soon as that is longer than `limit`.
pub(crate) async fn read_past(
    response: &mut Response,
    limit: usize,
    body: &mut Vec<u8>,
) -> reqwest::Result<()> {
    while body.len() <= limit
        && let Some(chunk) = response.chunk().await?
    {
        body.extend_from_slice(&chunk);
    }
    Ok(())
}
