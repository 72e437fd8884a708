use crate::Error;

/// An error of the shop's own code: its order lookup, or its store of processed orders.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Why a callback gave no verified order. The text never repeats anything that the sender wrote.
///
/// Answer with [`http_status`](Self::http_status). The gateway sends a callback again unless it
/// gets 200, so a 200 for a rejection throws the news of a payment away.
///
/// ```
/// let rejection = satim::callback::Callback::from_query("status=1").unwrap_err();
/// assert_eq!((rejection.reason(), rejection.http_status()), ("invalid_source", 400));
/// assert_eq!(rejection.to_string(), "the callback has neither mdOrder nor orderId");
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// It names no order, repeats a parameter, or is too large. HTTP 400.
    #[error("the callback {0}")]
    InvalidSource(&'static str),
    /// Its checksum is missing or wrong. HTTP 400.
    #[error("the callback {0}")]
    BadSignature(&'static str),
    /// The handler's window is full. HTTP 429.
    #[error("too many callbacks have arrived; try again later")]
    RateLimited,
    /// The shop does not know the order, so the gateway was not asked. HTTP 404.
    #[error("the callback names an order that the shop does not know")]
    UnknownOrder,
    /// The order is paid, but is not what the shop expected. A person should look at
    /// [`Error::order`]. HTTP 409.
    #[error("the paid order differs from the shop's records")]
    Mismatch(#[source] Error),
    /// The gateway could not be read. HTTP 503.
    #[error("the order could not be read from the gateway")]
    Gateway(#[source] Error),
    /// The shop's order lookup failed. HTTP 503.
    #[error("the order could not be looked up in the shop's records")]
    Lookup(#[source] BoxError),
    /// The store of processed orders failed. HTTP 503.
    #[error("the store of processed orders failed")]
    Store(#[source] BoxError),
}

impl Rejection {
    /// The status to answer with. It is never 200.
    pub fn http_status(&self) -> u16 {
        match self {
            Self::InvalidSource(_) | Self::BadSignature(_) => 400,
            Self::UnknownOrder => 404,
            Self::Mismatch(_) => 409,
            Self::RateLimited => 429,
            Self::Gateway(_) | Self::Lookup(_) | Self::Store(_) => 503,
        }
    }

    /// A stable name for logs and metrics: the variant's, in snake case.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::InvalidSource(_) => "invalid_source",
            Self::BadSignature(_) => "bad_signature",
            Self::RateLimited => "rate_limited",
            Self::UnknownOrder => "unknown_order",
            Self::Mismatch(_) => "mismatch",
            Self::Gateway(_) => "gateway",
            Self::Lookup(_) => "lookup",
            Self::Store(_) => "store",
        }
    }
}
