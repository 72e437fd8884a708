#![doc = include_str!("../README.md")]

mod bank;
mod endpoint;
mod error;
mod faults;
mod http;
mod simulator;

#[doc(hidden)]
pub use bank::PastOrder;
pub use bank::{
    Access, CALLBACK_SECRET, Call, Callback, CallbackMode, Delivery, Login, NumberStyle, Order,
    PASSWORD, Status, Switches, TERMINAL_ID, USERNAME, cards,
};
pub use endpoint::Endpoint;
pub use error::Error;
pub use faults::{Fault, Misreport, Target};
pub use simulator::{Simulator, SimulatorBuilder};
