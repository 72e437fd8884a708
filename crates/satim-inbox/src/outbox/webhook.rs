use std::time::Duration;

use http::HeaderMap;

use super::{Filter, Subscription};
use crate::endpoint::{self, Endpoint};
use crate::limits::check_name;
use crate::signature::{HeaderNames, Signer};
use crate::{Error, Kind, Result, Retries, SigningSecret};

/// The headers that sign a delivery, or that say how to read its body.
const OUR_HEADERS: [&str; 8] = [
    HeaderNames::STANDARD.id,
    HeaderNames::STANDARD.timestamp,
    HeaderNames::STANDARD.signature,
    "connection",
    "content-encoding",
    "content-length",
    "content-type",
    "transfer-encoding",
];

/// Where events are delivered, signed as [Standard Webhooks](https://www.standardwebhooks.com).
///
/// ```
/// use satim_inbox::{SigningSecret, Webhook};
///
/// let secret = SigningSecret::new("whsec_c2VjcmV0LXNlY3JldC1zZWNyZXQtc2VjcmV0");
/// let webhook = Webhook::new("shop", "https://example.dz/events", [secret])?.events(["payment.*"])?;
/// # Ok::<(), satim_inbox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Webhook {
    name: String,
    pub(super) endpoint: Endpoint,
    pub(super) signer: Signer,
    pub(super) headers: HeaderMap,
    pub(super) keeps_excerpts: bool,
    pub(super) subscription: Subscription,
}

impl Webhook {
    /// A webhook for every event. Each unexpired secret signs.
    ///
    /// Fails on a bad name, on plain HTTP to a public host, with no secret, or on one that is not
    /// `whsec_` followed by at least 16 bytes in base64.
    pub fn new(
        name: &str,
        url: &str,
        secrets: impl IntoIterator<Item = SigningSecret>,
    ) -> Result<Self> {
        check_name("webhook", name)?;
        Ok(Self {
            name: name.to_owned(),
            endpoint: Endpoint::parse(url)?,
            signer: Signer::new(secrets)?,
            headers: HeaderMap::new(),
            keeps_excerpts: true,
            subscription: Subscription {
                kind: Kind::built_in("webhook", name),
                filter: Filter::everything(),
            },
        })
    }

    /// Only these events. A pattern is a type, `*`, or a prefix such as `payment.*`.
    /// Fails on any other, or on an empty list.
    pub fn events(mut self, patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        self.subscription.filter = Filter::new(patterns)?;
        Ok(self)
    }

    /// Sends this header with every delivery, such as `Authorization` for a shop behind a password.
    ///
    /// Its value never prints. An error page may repeat it, so the job's attempts then keep no
    /// excerpt. Fails if the header is not valid, is given twice, or is one that signs the
    /// delivery or describes its body.
    pub fn header(mut self, name: &str, value: &str) -> Result<Self> {
        let (parsed, value) = endpoint::secret_header(name, value)?;
        let fault = if OUR_HEADERS.contains(&parsed.as_str()) {
            "cannot be set: it is part of how a delivery is signed and sent"
        } else if self.headers.insert(parsed, value).is_some() {
            "is given twice"
        } else {
            return Ok(self.without_excerpts());
        };
        Err(Error::invalid(format_args!("the header {name:?} {fault}")))
    }

    /// For a URL that somebody else typed: it is called only at a public address (M6). Its name is
    /// resolved at each connection, private addresses are left out, and no proxy is used.
    ///
    /// Fails unless the URL uses HTTPS, or if its host is plainly private.
    pub fn public_only(mut self) -> Result<Self> {
        self.endpoint = self.endpoint.public_only()?;
        Ok(self)
    }

    /// Fails if it is [`public_only`](Self::public_only), and its name now resolves to private
    /// addresses alone. A name that does not resolve passes.
    #[doc(hidden)]
    pub async fn check_address(&self) -> Result<()> {
        self.endpoint.check_address().await
    }

    /// Keeps only the status of an answer in the job's attempts, and never the start of its body.
    #[must_use]
    pub fn without_excerpts(mut self) -> Self {
        self.keeps_excerpts = false;
        self
    }

    /// The waits between tries, after which a delivery is dead. About three days by default.
    #[must_use]
    pub fn retry_schedule(mut self, waits: impl IntoIterator<Item = Duration>) -> Self {
        self.subscription.kind.retries = Retries::schedule(waits);
        self
    }

    /// How many deliveries each worker makes to it at once. 16 by default.
    #[must_use]
    pub fn concurrency(mut self, deliveries: usize) -> Self {
        self.subscription.kind = self.subscription.kind.concurrency(deliveries);
        self
    }

    /// Its name. Its jobs are of the kind `webhook:<name>`.
    pub fn name(&self) -> &str {
        &self.name
    }
}
