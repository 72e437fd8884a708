//! The client: its settings here, its calls in the modules below.

mod breaker;
mod builder;
mod capabilities;
mod coalescer;
mod exchange;
mod operations;
mod reads;
mod register;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use breaker::CircuitState;
pub use builder::ClientBuilder;
pub use capabilities::{Capabilities, Capability};
pub(crate) use exchange::REQUEST_ID_FIELD;
pub use operations::Accepted;

use crate::address::BaseUrl;
use crate::transport::{AnyTransport, HttpsSettings};
use crate::{Credentials, Endpoint, Environment, Error, Language, Request};

type Observer = Box<dyn Fn(Endpoint, Duration, Option<&Error>) + Send + Sync>;
type Witness = Box<dyn Fn(&Request, u16, &[u8]) + Send + Sync>;

/// A connection to one terminal at the gateway. Build one, and clone it freely: clones share the
/// connections and the circuit breaker.
///
/// It runs on Tokio. Any of its futures may be dropped at any point; what was being sent then has
/// an unknown outcome.
#[derive(Clone)]
pub struct Client {
    shared: Arc<Shared>,
    breaker: Arc<breaker::Breaker>,
    language: Language,
    max_retries: u32,
    coalesces: bool,
}

struct Shared {
    environment: Environment,
    credentials: Credentials,
    base_url: BaseUrl,
    timeout: Duration,
    allow_centimes: bool,
    transport: Arc<dyn AnyTransport>,
    https: HttpsSettings,
    observer: Option<Observer>,
    witness: Option<Witness>,
    coalescer: coalescer::Coalescer,
}

impl Client {
    /// A client with the default settings.
    ///
    /// # Errors
    ///
    /// Fails if the system has no certificate authorities.
    pub fn new(environment: Environment, credentials: Credentials) -> Result<Self, Error> {
        Self::builder(environment, credentials).build()
    }

    /// Starts on a client with other settings.
    pub fn builder(environment: Environment, credentials: Credentials) -> ClientBuilder {
        ClientBuilder::new(environment, credentials)
    }

    /// A copy that asks for another language.
    #[must_use]
    pub fn with_language(&self, language: Language) -> Self {
        Self {
            language,
            ..self.clone()
        }
    }

    /// A copy whose calls never share a request that is already under way. Read with it when
    /// something, such as a callback, says that the order has just changed.
    #[must_use]
    pub fn without_coalescing(&self) -> Self {
        Self {
            coalesces: false,
            ..self.clone()
        }
    }

    /// A copy that makes exactly one request of its own for each call, for a caller with its own timer.
    #[must_use]
    pub fn without_retries(&self) -> Self {
        Self {
            max_retries: 0,
            ..self.without_coalescing()
        }
    }

    /// The platform that the client was built for.
    pub fn environment(&self) -> Environment {
        self.shared.environment
    }

    /// A lasting name for the gateway account: a hash of the login name. A new password keeps it.
    pub fn account_id(&self) -> String {
        self.shared.credentials.account_id()
    }

    /// The [`account_id`](Self::account_id) of any client with this login name.
    #[doc(hidden)]
    pub fn account_id_of(username: &str) -> String {
        crate::credentials::account_id_of(username)
    }

    /// Where requests go, with no slash at the end.
    pub fn base_url(&self) -> &str {
        self.shared.base_url.as_str()
    }

    /// How long one request may take.
    pub fn timeout(&self) -> Duration {
        self.shared.timeout
    }

    /// Whether the circuit breaker lets calls through.
    pub fn circuit_state(&self) -> CircuitState {
        self.breaker.state()
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("environment", &self.environment())
            .field("base_url", &self.base_url())
            .field("circuit", &self.circuit_state())
            .finish_non_exhaustive()
    }
}
