//! The real binary, driven from outside, against the simulator.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod alerts;
mod api;
mod bills;
mod callbacks;
mod checkout;
mod cli;
mod clocks;
mod console;
mod crashes;
mod customers;
mod dev;
mod guides;
mod harness;
mod imports;
mod intake;
mod integrations;
mod journal;
mod keys;
mod links;
mod operating;
mod outages;
mod payer;
mod paying;
mod refunds;
mod statements;
mod stored_data;
mod stored_merchants;
mod walk;
