//! The real binary, driven from outside, against the simulator.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod api;
mod checkout;
mod harness;
mod stored_data;
