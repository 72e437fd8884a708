//! Bills: one amount that one customer owes, at one permanent address.

mod action;
mod bill;
mod changing;
mod creating;
mod erasing;
mod filter;
mod following;
mod history;
mod new_bill;
mod paying;
mod queries;
mod repeat;
mod repeating;
mod rows;
mod summary;

pub use action::{BillAction, BillChanges};
pub use bill::{Bill, BillStatus, Method, Settlement};
pub use creating::CreatedBill;
pub(crate) use erasing::names;
pub use filter::{BillFilter, BillSearch};
pub(crate) use following::{follow, recognise};
pub use history::{BillHistoryEntry, Deed};
pub(crate) use new_bill::DUE_YEARS;
pub use new_bill::NewBill;
pub use repeat::Repeat;
pub use summary::{BillSummary, BillTotals, ImportTotals, Tally};
