//! A durable webhook inbox, job queue and outbox on SQLite or PostgreSQL.
//!
//! It is for services that must neither lose nor repeat work, whatever crashes. An event is
//! recorded once and delivered at least once under the same id; what a handler writes in the
//! transaction that completes its job happens exactly once.
//!
//! | Type | Its job |
//! |---|---|
//! | [`Database`], [`Transaction`] | One way to query both engines, and to make jobs |
//! | [`Intake`] | Verifies signed events and stores them before answering |
//! | [`Outbox`] | Publishes events to [`Webhook`]s, [`Subscription`]s and a feed |
//! | [`Worker`] | Runs jobs under leases, each kind with its [`Handler`] |
//!
//! `examples/monedo.rs` puts them together. Names such as J3 are the invariants listed in the
//! project's `docs/reference/inbox.md`.
//!
//! # Types of other crates
//!
//! Times are jiff 1's, and [`Verifier::verify`] takes http 1's headers. To live inside an
//! application, the crate also shares two libraries with it, which must be of the same version:
//!
//! - axum 0.8, in [`Intake::router`];
//! - sqlx 0.9, in [`Database::from_sqlite_pool`], [`Database::from_postgres_pool`],
//!   [`Transaction::sqlite`], [`Transaction::postgres`] and the conversion of its errors.

mod clock;
mod database;
mod endpoint;
mod error;
mod intake;
mod jobs;
mod json;
pub mod limits;
mod operator;
mod outbox;
#[doc(hidden)]
pub mod request_id;
mod signature;
mod throttle;
mod worker;

pub use clock::Clock;
#[doc(hidden)]
pub use database::{Batch, GroupCommit, Grouped, MIGRATIONS, Seal, Side, ignored_option};
pub use database::{
    Column, Database, Engine, Environment, Executor, MaybeDeadlock, Migration, Param, Query, Row,
    Scope, Transaction, Value, retry_on_deadlock,
};
#[doc(hidden)]
pub use endpoint::Beacon;
#[doc(hidden)]
pub use error::with_causes;
pub use error::{Error, ErrorKind, HandlerError, Result};
pub use intake::{Intake, Reread, Source};
pub use jobs::{Job, JobId, JobState, Kind, Outcome, Priority, Retries};
pub use operator::{
    Discard, JobAttempt, JobFilter, JobPage, JobRecord, KindStats, Replay, Retention, Stats,
};
pub use outbox::{
    Cursor, Event, EventHistory, EventPage, NewEvent, Outbox, Subscription, Webhook, event_id,
};
pub use signature::{Scheme, SignatureError, SigningSecret, Verifier};
pub use worker::{Claim, Handler, Worker};
