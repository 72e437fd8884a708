//! The simulator as its users meet it: over HTTP, and through its Rust controls.
#![allow(clippy::unwrap_used)]

mod bench;
mod callbacks;
mod card_page;
mod control;
mod faults;
mod logins;
mod money;
mod orders_file;
mod outside;
mod readings;
mod registration;
mod setup;
mod shapes;
mod time;
