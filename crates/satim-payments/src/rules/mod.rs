//! The rules that keep money right. Nothing here reads a clock or does I/O: each rule takes a
//! [`Draft`] of a locked payment and changes it, and the store commits the result or none of it.
//!
//! [`decide`] handles what the payment's job observes. The other entry points handle what the
//! shop and its operators ask for.

pub(crate) mod amendments;
pub(crate) mod attempts;
mod books;
mod clock;
mod decide;
mod draft;
pub(crate) mod erasure;
pub(crate) mod journal;
mod lost_refunds;
mod movements;
pub(crate) mod numbering;
pub(crate) mod pages;
pub(crate) mod past_movements;
pub(crate) mod payable;
mod reading;
pub(crate) mod recovery;
pub(crate) mod refund_lines;
pub(crate) mod requests;
mod reversals;
pub(crate) mod reviews;
pub(crate) mod schedule;
mod settlement;

pub(crate) use decide::{Answer, Observation, decide};
pub(crate) use draft::{Decision, Draft};
pub(crate) use schedule::Timing;

#[cfg(test)]
mod tests;
