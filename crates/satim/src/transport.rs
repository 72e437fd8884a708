//! How a request reaches the gateway.

mod diagnosis;
mod https;

use std::fmt;

use futures_util::future::BoxFuture;

pub(crate) use https::{Https, HttpsSettings};

use crate::{Endpoint, Error, ErrorKind, Outcome};

/// Carries a request to the gateway, in place of the built-in HTTPS client.
///
/// The [`Client`](crate::Client) still does the timing out, the retrying and the judging of
/// replies. A transport must send a request **at most once**, and never follow a redirect.
///
/// ```
/// use satim::{Client, Credentials, Environment, Request, Response, Transport, TransportError};
///
/// struct AlwaysPending;
///
/// impl Transport for AlwaysPending {
///     async fn send(&self, _: &Request) -> Result<Response, TransportError> {
///         Ok(Response::new(200, r#"{"OrderStatus": 0}"#))
///     }
/// }
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), satim::Error> {
/// let credentials = Credentials::new("my-shop", "s3cret", "E010900001")?;
/// let client = Client::builder(Environment::Test, credentials).transport(AlwaysPending).build()?;
/// assert!(client.status(&"abc".parse()?).await?.is_pending());
/// # Ok(()) }
/// ```
pub trait Transport: Send + Sync + 'static {
    /// POSTs the request. The future is dropped if the client's timeout passes.
    ///
    /// Stop reading a body once it is over [`MAX_REPLY_BYTES`](crate::MAX_REPLY_BYTES), and return
    /// what was read: the client refuses it.
    fn send(
        &self,
        request: &Request,
    ) -> impl Future<Output = Result<Response, TransportError>> + Send;
}

/// [`Transport`] in a form that can be boxed.
pub(crate) trait AnyTransport: Send + Sync {
    fn send_boxed<'a>(
        &'a self,
        request: &'a Request,
    ) -> BoxFuture<'a, Result<Response, TransportError>>;
}

impl<T: Transport> AnyTransport for T {
    fn send_boxed<'a>(
        &'a self,
        request: &'a Request,
    ) -> BoxFuture<'a, Result<Response, TransportError>> {
        Box::pin(self.send(request))
    }
}

/// A POST to the gateway. `Debug` leaves out the body.
pub struct Request {
    pub(crate) endpoint: Endpoint,
    pub(crate) url: String,
    pub(crate) body: secrecy::SecretString,
}

impl Request {
    /// Which call this is.
    pub fn endpoint(&self) -> Endpoint {
        self.endpoint
    }

    /// Where to send it.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The headers to send, by name.
    pub fn headers(&self) -> &[(&'static str, &'static str)] {
        &[
            ("content-type", "application/x-www-form-urlencoded"),
            ("accept", "application/json"),
            ("cache-control", "no-store, no-cache"),
            ("pragma", "no-cache"),
            (
                "user-agent",
                concat!("satim-rs/", env!("CARGO_PKG_VERSION")),
            ),
        ]
    }

    /// The encoded form. It holds the password, so never log it.
    pub fn body(&self) -> &str {
        secrecy::ExposeSecret::expose_secret(&self.body)
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("url", &self.url)
            .finish_non_exhaustive()
    }
}

/// What the gateway answered. `Debug` leaves out the body, which may name the card holder.
#[derive(Clone)]
pub struct Response {
    pub(crate) status: u16,
    pub(crate) body: Vec<u8>,
}

impl Response {
    /// An answer with this HTTP status and body.
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self {
            status,
            body: body.into(),
        }
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Response")
            .field("status", &self.status)
            .finish_non_exhaustive()
    }
}

/// Why a [`Transport`] has no answer. It holds no text, so that it cannot leak a request.
///
/// All but [`Interrupted`](Self::Interrupted) and [`Timeout`](Self::Timeout) promise that no byte of
/// the request left, and callers repeat a refund on that promise. In any doubt, use `Interrupted`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TransportError {
    /// No connection could be made.
    #[error(
        "could not connect to the gateway: check the base URL, DNS, the firewall and any proxy"
    )]
    Unreachable,
    /// No connection was made in time.
    #[error(
        "could not connect to the gateway in time: nothing answered, or the TLS handshake did not \
         finish"
    )]
    ConnectTimeout,
    /// The server's TLS certificate was refused, and no other variant says why.
    #[error(
        "the gateway's TLS certificate was refused: it is not valid for this server, or is from an \
         unknown authority, which ca_file can add"
    )]
    Certificate,
    /// The connection broke, perhaps after the request had left.
    #[error("the connection to the gateway broke before a whole reply came")]
    Interrupted,
    /// No whole reply came in time.
    #[error("the gateway did not answer in time")]
    Timeout,
    /// The server's TLS certificate comes from an authority that is not trusted here.
    #[error(
        "the gateway's TLS certificate was refused: it is from an unknown authority, which ca_file \
         can add"
    )]
    UnknownAuthority,
    /// The server's TLS certificate has expired, or is not valid yet.
    #[error(
        "the gateway's TLS certificate was refused: it has expired or is not valid yet, by this \
         machine's clock"
    )]
    CertificateOutOfDate,
    /// The server's TLS certificate does not name the host that was called.
    #[error(
        "the gateway's TLS certificate was refused: it is for another host than the base URL's, \
         which ca_file cannot change"
    )]
    CertificateForAnotherHost,
    /// The server took the connection, and the TLS handshake then failed.
    #[error(
        "the gateway took the connection, but the TLS handshake failed: that port does not speak \
         TLS, hung up, or shares no TLS version or cipher with us"
    )]
    Handshake,
}

impl TransportError {
    pub(crate) fn into_error(self) -> Error {
        let (kind, outcome) = match self {
            Self::Unreachable
            | Self::Certificate
            | Self::UnknownAuthority
            | Self::CertificateOutOfDate
            | Self::CertificateForAnotherHost
            | Self::Handshake => (ErrorKind::Network, Outcome::NotSent),
            Self::ConnectTimeout => (ErrorKind::Timeout, Outcome::NotSent),
            Self::Interrupted => (ErrorKind::Network, Outcome::Unknown),
            Self::Timeout => (ErrorKind::Timeout, Outcome::Unknown),
        };
        Error::new(kind, outcome, self).with_transport_error(self)
    }
}
