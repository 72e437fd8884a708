//! The one error type.

use std::fmt;

use strum::{Display, VariantArray, VariantNames};

use crate::text::stable_names;
use crate::{Order, OrderNumber, TransportError};

/// Why a call failed, and whether it may have taken effect all the same.
///
/// A refused card is not an error: it is an [`Order`] in the state `rejected`. An error never holds
/// a credential, a request body or the HTTP library's own message.
///
/// ```
/// use satim::{Amount, ErrorKind, Outcome};
///
/// let error = "12.345".parse::<Amount>().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidArgument);
/// assert_eq!(error.outcome(), Outcome::NotSent);
/// assert_eq!(error.field(), Some("amount"));
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    outcome: Outcome,
    message: String,
    field: Option<&'static str>,
    transport_error: Option<TransportError>,
    http_status: Option<u16>,
    gateway_code: Option<i64>,
    gateway_message: Option<String>,
    order: Option<Order>,
    order_number: Option<OrderNumber>,
}

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value was refused before anything was sent. See [`Error::field`].
    InvalidArgument,
    /// Code 5, HTTP 401 or 403. Code 5 also means a bad amount or language, or a call that the
    /// terminal is not entitled to.
    InvalidCredentials,
    /// The order number is taken, perhaps by an earlier registration whose reply was lost.
    DuplicateOrder,
    /// The gateway has no such order.
    UnknownOrder,
    /// Any other error code. See [`Error::gateway_code`].
    Gateway,
    /// The order has another amount, currency or order number than expected. See [`Error::order`].
    Mismatch,
    /// The registration's payment page is not SATIM's, so it was withheld.
    UntrustedFormUrl,
    /// The connection could not be made, or broke.
    Network,
    /// The gateway did not answer in time.
    Timeout,
    /// An HTTP status other than success, 401 and 403. See [`Error::http_status`].
    Http,
    /// The reply is too large, is not a JSON object, or lacks what the call needs.
    Parse,
    /// The gateway has been failing, and the circuit breaker held the call back.
    CircuitOpen,
}

stable_names!(ErrorKind, "kind");

/// Whether a failed call may have taken effect. Branch on this before repeating a refund.
///
/// These three cases cover every possibility, so the enum is exhaustive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    /// The request provably never left. It is safe to try again.
    NotSent,
    /// The gateway said no, with a code that has no other meaning or with HTTP 401, 403 or 404.
    Refused,
    /// The gateway may have acted, or may yet. Read the order; do not repeat the call blindly.
    /// Code 7 is such a case, since it also means "system error".
    Unknown,
}

stable_names!(Outcome, "outcome");

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether the call may have taken effect.
    pub fn outcome(&self) -> Outcome {
        self.0.outcome
    }

    /// The argument that was refused, or the part of the order that did not match.
    pub fn field(&self) -> Option<&'static str> {
        self.0.field
    }

    /// Why no reply came, when that is what failed. It tells a TLS fault from a host that is down.
    pub fn transport_error(&self) -> Option<TransportError> {
        self.0.transport_error
    }

    /// The HTTP status, when that is what failed.
    pub fn http_status(&self) -> Option<u16> {
        self.0.http_status
    }

    /// The gateway's error code, when it gave one.
    pub fn gateway_code(&self) -> Option<i64> {
        self.0.gateway_code
    }

    /// The gateway's own words: at most 200 characters, with no control characters.
    pub fn gateway_message(&self) -> Option<&str> {
        self.0.gateway_message.as_deref()
    }

    /// The order that did not match, for the person who has to look into it.
    pub fn order(&self) -> Option<&Order> {
        self.0.order.as_ref()
    }

    /// The number that a failed registration tried, which may have been drawn at random.
    pub fn order_number(&self) -> Option<&OrderNumber> {
        self.0.order_number.as_ref()
    }

    pub(crate) fn new(kind: ErrorKind, outcome: Outcome, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            outcome,
            message: message.to_string(),
            field: None,
            transport_error: None,
            http_status: None,
            gateway_code: None,
            gateway_message: None,
            order: None,
            order_number: None,
        }))
    }

    /// `problem` continues a sentence that starts with the field's name.
    pub(crate) fn invalid(field: &'static str, problem: impl fmt::Display) -> Self {
        let message = format_args!("{field} {problem}");
        let mut error = Self::new(ErrorKind::InvalidArgument, Outcome::NotSent, message);
        error.0.field = Some(field);
        error
    }

    /// `problem` continues a sentence that starts with "the gateway's reply".
    pub(crate) fn unreadable(problem: impl fmt::Display) -> Self {
        let message = format_args!("the gateway's reply {problem}");
        Self::new(ErrorKind::Parse, Outcome::Unknown, message)
    }

    pub(crate) fn mismatch(order: &Order, field: &'static str, message: impl fmt::Display) -> Self {
        let mut error = Self::new(ErrorKind::Mismatch, Outcome::Unknown, message);
        error.0.field = Some(field);
        error.0.order = Some(order.clone());
        error
    }

    pub(crate) fn with_transport_error(mut self, error: TransportError) -> Self {
        self.0.transport_error = Some(error);
        self
    }

    pub(crate) fn with_http_status(mut self, status: u16) -> Self {
        self.0.http_status = Some(status);
        self
    }

    pub(crate) fn with_gateway_code(mut self, code: i64, message: Option<String>) -> Self {
        self.0.gateway_code = Some(code);
        self.0.gateway_message = message;
        self
    }

    pub(crate) fn with_order_number(mut self, number: OrderNumber) -> Self {
        self.0.order_number = Some(number);
        self
    }

    pub(crate) fn with_outcome(mut self, outcome: Outcome) -> Self {
        self.0.outcome = outcome;
        self
    }

    pub(crate) fn with_note(mut self, note: impl fmt::Display) -> Self {
        self.0.message = format!("{}; {note}", self.0.message);
        self
    }
}
