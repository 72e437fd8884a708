//! A simulator of the SATIM card gateway, faults included, for anyone who tests a shop or a client.
//!
//! [`Simulator`] serves the gateway's API and its card page, and lets a test play the customer, the
//! person at SATIM's console, the clock and the network. Its ledger of [`Order`]s tells what really
//! happened to the money. Amounts are in centimes, as on the gateway's wire.
//!
//! ```
//! use satim_simulator::{PASSWORD, Simulator, Status, USERNAME, cards};
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let gateway = Simulator::start().await?;
//!
//! // The code under test registers an order.
//! reqwest::Client::new()
//!     .post(format!("{}/register.do", gateway.base_url()))
//!     .form(&[
//!         ("userName", USERNAME),
//!         ("password", PASSWORD),
//!         ("orderNumber", "A1"),
//!         ("amount", "150000"),
//!         ("returnUrl", "https://shop.example/return"),
//!     ])
//!     .send()
//!     .await?;
//!
//! let order = gateway.pay(&gateway.orders()[0].id, cards::ACCEPTED)?;
//! assert_eq!((order.status, order.remaining), (Status::Paid, 150_000));
//! # Ok(()) }
//! ```
//!
//! The replies follow what integrators have published. None was checked against the live gateway,
//! and what nobody knows is one of the [`Switches`].

mod builder;
mod call;
mod callback;
pub mod cards;
mod clock;
mod control;
mod courier;
mod customer;
mod endpoint;
mod error;
mod fault;
mod form;
mod gateway;
mod language;
mod ledger;
mod misreport;
mod money;
mod order;
mod outcome;
mod page;
mod rest;
mod simulator;
mod switches;

pub use builder::Builder;
pub use call::Call;
pub use callback::{Callback, Delivery};
pub use endpoint::Endpoint;
pub use error::Error;
pub use fault::{Fault, Target};
pub use misreport::Misreport;
pub use order::{Order, Status};
pub use simulator::Simulator;
pub use switches::{Access, CallbackMode, Numbers, Switches};

/// The merchant's login.
pub const USERNAME: &str = "merchant";
/// The merchant's password.
pub const PASSWORD: &str = "password";
/// The merchant's terminal.
pub const TERMINAL_ID: &str = "E000000001";
/// The key that signs callbacks, until [`Switches::callback_secret`] is changed.
pub const CALLBACK_SECRET: &str = "simulator-callback-secret";
