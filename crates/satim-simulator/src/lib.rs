#![doc = include_str!("../README.md")]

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

pub use builder::SimulatorBuilder;
pub use call::Call;
pub use callback::{Callback, Delivery};
pub use endpoint::Endpoint;
pub use error::Error;
pub use fault::{Fault, Target};
pub use misreport::Misreport;
pub use order::{Order, Status};
pub use simulator::Simulator;
pub use switches::{Access, CallbackMode, NumberStyle, Switches};

/// The merchant's login.
pub const USERNAME: &str = "merchant";
/// The merchant's password.
pub const PASSWORD: &str = "password";
/// The merchant's terminal.
pub const TERMINAL_ID: &str = "E000000001";
/// The key that signs callbacks, until [`Switches::callback_secret`] is changed.
pub const CALLBACK_SECRET: &str = "simulator-callback-secret";
