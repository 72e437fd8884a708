//! What the tests of several crates share: databases, servers and waiting.
//!
//! Everything here panics on failure, as a test should.

mod cluster;
mod database;
mod node;
mod receiver;
mod wait;

pub use cluster::Cluster;
pub use database::TestDatabase;
pub use node::{node, repository_root};
pub use receiver::{Received, Receiver};
pub use wait::{eventually, eventually_some};

// Their Rust is compiled from here, since a published crate cannot reach outside its folder.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/reference/callbacks.md")]
struct Manual;
