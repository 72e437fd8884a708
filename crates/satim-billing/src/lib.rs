//! Permanent payment links and bills, on top of `satim-payments`.
//!
//! It is for a Rust program that wants what the `satim` service gives a school or a club. A [`Link`]
//! is one address that many people pay. A [`Bill`] is one amount that one customer owes. Both only
//! create payments: every decision about money stays with `satim-payments`.
//!
//! [`Billing`] is what you call. Open it in every process that has these payments, workers included.
//!
//! ```no_run
//! use satim_billing::{Billing, NewBill};
//!
//! # async fn school(payments: satim_payments::Payments) -> Result<(), Box<dyn std::error::Error>> {
//! let billing = Billing::open(payments).await?;
//! let bill = billing.create_bill(NewBill::new("0012", "12400".parse()?)).await?.bill;
//!
//! // When the customer presses "pay" on the page that you serve at `bill.url`:
//! let payment = billing.pay_bill(&bill.id).await?.payment;
//! println!("Send the customer to {}", payment.checkout_url);
//! # Ok(()) }
//! ```
//!
//! Names such as B2 are the invariants listed in the project's `docs/ARCHITECTURE.md`.

mod bills;
mod handle;
#[doc(hidden)]
pub mod import;
pub mod limits;
mod links;
mod owners;
mod setup;
#[doc(hidden)]
pub mod sheet;
#[doc(hidden)]
pub mod typed;

pub use bills::{
    Bill, BillAction, BillChanges, BillFilter, BillHistoryEntry, BillSearch, BillStatus,
    BillSummary, BillTotals, CreatedBill, Deed, ImportTotals, Method, NewBill, Repeat, Settlement,
    Tally,
};
pub use handle::{Billing, List};
#[doc(hidden)]
pub use links::{Begun, ExportWords, Visitor};
pub use links::{
    CreatedLink, Detail, Field, Link, LinkPayment, LinkPaymentFilter, LinkStatus, LinkTerms,
    Purchase,
};
#[doc(hidden)]
pub use owners::{app_of_bill_token, app_of_link_token};
pub use satim_payments::{BillId, Error, ErrorKind, LinkId};
#[doc(hidden)]
pub use setup::{MIGRATIONS, migrate};
