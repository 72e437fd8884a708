//! A durable webhook inbox, job queue and outbox on SQLite or PostgreSQL.

mod clock;
mod database;
mod error;
pub mod limits;

pub use clock::Clock;
pub use database::{
    Column, Database, Engine, Environment, Executor, MaybeDeadlock, Migration, Param, Query, Row,
    Scope, Transaction, Value, retry_on_deadlock,
};
pub use error::{Error, ErrorKind, HandlerError, Result};
