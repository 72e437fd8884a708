use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};

use super::breaker::Breaker;
use super::coalescer::Coalescer;
use super::{Client, Observer, Shared, Witness};
use crate::address::BaseUrl;
use crate::transport::{AnyTransport, Https, HttpsSettings};
use crate::{Credentials, Endpoint, Environment, Error, Language, Request, Transport};

const TIMEOUTS: RangeInclusive<Duration> = Duration::from_secs(1)..=Duration::from_secs(300);
const MOST_RETRIES: u32 = 10;

/// The settings of a [`Client`]. All are checked by [`build`](Self::build), so a fault in them
/// never reaches the circuit breaker (A9).
#[must_use]
pub struct ClientBuilder {
    environment: Environment,
    credentials: Credentials,
    /// Secret until it is checked: a mistaken one may hold a password.
    base_url: SecretString,
    language: Language,
    timeout: Duration,
    max_retries: u32,
    failure_threshold: u32,
    open_for: Duration,
    allow_centimes: bool,
    https: HttpsSettings,
    transport: Option<Arc<dyn AnyTransport>>,
    lender: Option<Client>,
    observer: Option<Observer>,
    witness: Option<Witness>,
}

impl ClientBuilder {
    pub(super) fn new(environment: Environment, credentials: Credentials) -> Self {
        Self {
            environment,
            credentials,
            base_url: environment.base_url().into(),
            language: Language::default(),
            timeout: Duration::from_secs(30),
            max_retries: 2,
            failure_threshold: 5,
            open_for: Duration::from_secs(30),
            allow_centimes: false,
            https: HttpsSettings::default(),
            transport: None,
            lender: None,
            observer: None,
            witness: None,
        }
    }

    /// Another address than the environment's, such as a simulator's. It must be HTTPS, unless it
    /// is `localhost` or a loopback or private address.
    pub fn base_url(self, url: impl AsRef<str>) -> Self {
        Self {
            base_url: url.as_ref().into(),
            ..self
        }
    }

    /// The language of payment pages and of the gateway's messages. French by default.
    pub fn language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    /// How long one request may take, from 1 to 300 seconds. 30 by default.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// How often a call that is safe to repeat is tried again. 2 by default; over 10 counts as 10.
    pub fn max_retries(self, retries: u32) -> Self {
        Self {
            max_retries: retries.min(MOST_RETRIES),
            ..self
        }
    }

    /// After so many failures in a row, calls are held back for so long. 5 and 30 seconds by default.
    pub fn circuit_breaker(self, failure_threshold: u32, open_for: Duration) -> Self {
        Self {
            failure_threshold,
            open_for,
            ..self
        }
    }

    /// Lets an order be registered for an amount like 806.50. Off by default: it is not known
    /// whether every terminal takes centimes.
    pub fn allow_centimes(self, allow_centimes: bool) -> Self {
        Self {
            allow_centimes,
            ..self
        }
    }

    /// Trusts the authorities in a PEM or DER file, as well as the system's.
    pub fn ca_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.https.ca_file = Some(path.into());
        self
    }

    /// Connects through an HTTP proxy, whose URL may hold a login. Variables such as `HTTPS_PROXY`
    /// are never read.
    pub fn proxy(mut self, url: impl AsRef<str>) -> Self {
        self.https.proxy = Some(url.as_ref().into());
        self
    }

    /// Sends requests through `transport` instead of the built-in HTTPS client.
    pub fn transport(self, transport: impl Transport) -> Self {
        Self {
            transport: Some(Arc::new(transport)),
            ..self
        }
    }

    /// Uses the connections, the `ca_file` and the proxy of `other`, so that many clients cost one
    /// load of certificates. Credentials, timeout, observer and circuit breaker stay its own.
    ///
    /// It gets connections of its own if it sets another `ca_file` or proxy, or needs HTTPS where
    /// `other` does not.
    #[doc(hidden)]
    pub fn sharing_connections(self, other: &Client) -> Self {
        Self {
            lender: Some(other.clone()),
            ..self
        }
    }

    /// Is told of each request, retries included: how long it took, and its error if it failed.
    /// Calls that the circuit breaker holds back make no request.
    pub fn observer(
        self,
        observer: impl Fn(Endpoint, Duration, Option<&Error>) + Send + Sync + 'static,
    ) -> Self {
        Self {
            observer: Some(Box::new(observer)),
            ..self
        }
    }

    /// Is shown each reply as it came, with its HTTP status. For `satim certify`: both the request
    /// and the reply hold secrets.
    #[doc(hidden)]
    pub fn witness(self, witness: impl Fn(&Request, u16, &[u8]) + Send + Sync + 'static) -> Self {
        Self {
            witness: Some(Box::new(witness)),
            ..self
        }
    }

    /// Checks the settings and makes the client. Nothing is sent.
    ///
    /// # Errors
    ///
    /// Fails on the first setting that is wrong, which [`Error::field`] names.
    pub fn build(self) -> Result<Client, Error> {
        let base_url = BaseUrl::parse(self.base_url.expose_secret())?;
        if !TIMEOUTS.contains(&self.timeout) {
            return Err(Error::invalid("timeout", "must be from 1 to 300 seconds"));
        }
        if self.failure_threshold == 0 || self.open_for.is_zero() {
            return Err(Error::invalid(
                "circuit_breaker",
                "needs a threshold and a wait above zero",
            ));
        }
        let lender = self.lender.as_ref().map(|it| &it.shared);
        let https = match lender {
            Some(lender) => self.https.clone().or(&lender.https),
            None => self.https.clone(),
        };
        let lender = lender
            .filter(|it| it.https == https && (it.base_url.is_https() || !base_url.is_https()));
        let transport = match self.transport {
            Some(_) if self.https.ca_file.is_some() || self.https.proxy.is_some() => {
                return Err(Error::invalid(
                    "transport",
                    "would ignore ca_file and proxy: set one or the others",
                ));
            }
            Some(transport) => transport,
            None => match lender {
                Some(lender) => Arc::clone(&lender.transport),
                None => Arc::new(Https::new(&https, self.timeout, base_url.is_https())?),
            },
        };
        Ok(Client {
            shared: Arc::new(Shared {
                environment: self.environment,
                credentials: self.credentials,
                base_url,
                timeout: self.timeout,
                allow_centimes: self.allow_centimes,
                transport,
                https,
                observer: self.observer,
                witness: self.witness,
                coalescer: Coalescer::default(),
            }),
            breaker: Arc::new(Breaker::new(self.failure_threshold, self.open_for)),
            language: self.language,
            max_retries: self.max_retries,
            coalesces: true,
        })
    }
}

impl fmt::Debug for ClientBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientBuilder")
            .field("environment", &self.environment)
            .finish_non_exhaustive()
    }
}
