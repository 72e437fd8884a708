use std::time::Duration;

use super::{Filter, Subscription};
use crate::endpoint::Endpoint;
use crate::limits::check_name;
use crate::signature::Signer;
use crate::{Kind, Result, Retries, SigningSecret};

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
