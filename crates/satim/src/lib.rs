//! Client and callback handler for SATIM, Algeria's CIB and Edahabia card gateway.
//!
//! A [`Client`] creates an order from a [`Registration`], and the customer pays on SATIM's page.
//! The client then confirms the [`Order`], whose [state](OrderState) says whether it is paid.
//!
//! ```
//! use satim::{Amount, Client, Credentials, Environment, Registration};
//! use satim_simulator::{PASSWORD, Simulator, TERMINAL_ID, USERNAME, cards};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let gateway = Simulator::start().await?;
//! let credentials = Credentials::new(USERNAME, PASSWORD, TERMINAL_ID)?;
//! let client = Client::builder(Environment::Test, credentials).base_url(gateway.base_url()).build()?;
//!
//! let price = Amount::from_dinars(1500)?;
//! let created = client.register(&Registration::new(price, "https://shop.dz/return".parse()?)).await?;
//! println!("Send the customer to {}", created.form_url());
//! gateway.pay(created.order_id().as_str(), cards::ACCEPTED)?;
//!
//! assert!(client.confirm(created.order_id(), price).await?.is_successful());
//! # Ok(()) }
//! ```
//!
//! A refused card is an order, not an [`Error`]. An error's [`Outcome`] says whether the call may
//! have taken effect all the same.
//!
//! The `blocking` feature adds a client for programs that are not async, and `redis` a shared store
//! for the [`callback`] handler.
//!
//! The crate is tested against a simulator and against replies that others have published. It has
//! never been run against SATIM itself.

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

#[cfg(doctest)]
#[doc = include_str!("../../../docs/sdk.md")]
struct Guide;
