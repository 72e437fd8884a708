//! Permanent links: one address, at which each payer gets a payment of their own.

mod erasing;
mod link;
mod manage;
mod places;
mod purchase;
mod rows;
mod selling;
mod terms;

pub(crate) use erasing::forget_requests;
pub use link::{Link, LinkStatus};
pub(crate) use places::{follow, recognise};
pub use purchase::Purchase;
pub use terms::{Detail, Field, LinkTerms};
