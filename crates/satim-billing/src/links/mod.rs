//! Permanent links: one address, at which each payer gets a payment of their own.

mod creating;
mod erasing;
mod export;
mod link;
mod manage;
mod places;
mod purchase;
mod rows;
mod sales;
mod selling;
mod terms;
mod visitors;

pub use creating::CreatedLink;
pub(crate) use erasing::forget_requests;
pub use export::ExportWords;
pub use link::{Link, LinkStatus};
pub(crate) use places::{follow, recognise};
pub use purchase::Purchase;
pub use sales::{LinkPayment, LinkPaymentFilter};
pub use terms::{Detail, Field, LinkTerms};
pub use visitors::{Begun, Visitor};
