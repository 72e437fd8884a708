//! What the tests of several crates share: databases, servers and waiting.
//!
//! Everything here panics on failure, as a test should.

mod cluster;
mod database;
mod node;
mod pooler;
mod receiver;
mod repository;
mod wait;

pub use cluster::Cluster;
pub use database::TestDatabase;
pub use node::node;
pub use pooler::Pooler;
pub use receiver::{Received, Receiver};
pub use repository::{files_under, read_file, repository_root};
pub use wait::{eventually, eventually_some};

// Their Rust is compiled from here, since a published crate cannot reach outside its folder.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

/// `tests/repository/manual.rs` fails if a page with Rust in it is left out.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../docs/reference/callbacks.md")]
    struct Callbacks;

    #[doc = include_str!("../../../docs/reference/inbox.md")]
    struct Inbox;

    #[doc = include_str!("../../../docs/reference/payments.md")]
    struct Payments;

    #[doc = include_str!("../../../docs/reference/simulator.md")]
    struct Simulator;
}
