#![doc = include_str!("../README.md")]

mod address;
#[cfg(feature = "blocking")]
pub mod blocking;
pub mod callback;
mod client;
mod credentials;
mod endpoint;
mod environment;
mod error;
mod language;
mod money;
#[cfg(feature = "openapi")]
mod openapi;
mod order;
mod registration;
mod reply;
mod text;
mod transport;

pub use address::ReturnUrl;
pub use client::{Accepted, Capabilities, Capability, CircuitState, Client, ClientBuilder};
pub use credentials::Credentials;
pub use endpoint::Endpoint;
pub use environment::Environment;
pub use error::{Error, ErrorKind, Outcome};
pub use language::Language;
pub use money::{Amount, Balance, Currency};
pub use order::{Expected, Order, OrderId, OrderNumber, OrderState, RefusalCause};
pub use registration::{FormUrl, RegisteredOrder, Registration};
pub use reply::MAX_REPLY_BYTES;
pub use transport::{Request, Response, Transport, TransportError};

// A link to the manual's page, so that the packaged crate has it too.
#[cfg(doctest)]
#[doc = include_str!("../GUIDE")]
struct Guide;
