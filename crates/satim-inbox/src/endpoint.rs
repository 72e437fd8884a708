//! The servers that jobs call: webhooks, and sources that are read again.

use std::net::IpAddr;
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::{HeaderName, HeaderValue, RETRY_AFTER};
use reqwest::{Client, Response};
use url::{Host, Url};

use crate::error::with_causes;
use crate::{Error, Outcome, Result};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
/// The longest `Retry-After` that is heeded in full.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(24 * 3600);
/// Names that public DNS does not answer for.
const PRIVATE_SUFFIXES: [&str; 4] = [".localhost", ".local", ".internal", ".home.arpa"];

/// A URL that secrets and customers' data may be sent to.
#[derive(Clone)]
pub(crate) struct Endpoint(Url);

impl Endpoint {
    /// Errors do not quote the URL, whose path or query may be a secret.
    pub(crate) fn parse(url: &str) -> Result<Self> {
        let url = Url::parse(url)
            .map_err(|error| Error::invalid(error).context("the URL is not valid"))?;
        let fault = match url.scheme() {
            _ if !url.username().is_empty() || url.password().is_some() => {
                "must not hold a user name or password: send them in an Authorization header"
            }
            "https" => return Ok(Self(url)),
            "http" if is_private(&url) => return Ok(Self(url)),
            "http" => "must use https: plain http is allowed only to a private host",
            _ => "must start with https://",
        };
        Err(Error::invalid(format_args!("the URL {fault}")))
    }

    pub(crate) fn url(&self) -> &Url {
        &self.0
    }

    /// A client that sends each request once, and only to this host.
    pub(crate) fn client(&self) -> Result<Client> {
        let mut builder = Client::builder()
            .user_agent(concat!("satim/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .timeout(REQUEST_TIMEOUT);
        if is_private(&self.0) {
            builder = builder.no_proxy();
        }
        if self.0.scheme() == "http" {
            // Spares loading the system's certificates, which may not be there.
            builder = builder.tls_certs_only([]);
        }
        builder
            .build()
            .map_err(|error| Error::invalid(with_causes(&error)).context("cannot set up TLS"))
    }
}

impl std::fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.origin().ascii_serialization())
    }
}

fn is_private(url: &Url) -> bool {
    let address = match url.host() {
        // A name with no dot is a neighbour, such as another container.
        Some(Host::Domain(name)) => {
            return !name.contains('.')
                || PRIVATE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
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
