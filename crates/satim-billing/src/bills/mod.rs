//! Bills: one amount that one customer owes, at one permanent address.

mod bill;
mod changing;
mod creating;
mod erasing;
mod new_bill;
mod paying;
mod queries;
mod rows;

pub use bill::{Bill, BillStatus, Method, Settlement};
pub use changing::BillChanges;
pub use creating::CreatedBill;
pub(crate) use erasing::names;
pub use new_bill::NewBill;
pub(crate) use paying::{follow, recognise};
pub use queries::BillFilter;
