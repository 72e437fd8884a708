//! The books as an accountant reads them: by day, as a file, and against the gateway.

mod calendar;
mod export;
mod reconcile;
mod summary;

pub use calendar::{ALGIERS, Period};
pub use export::CsvStyle;
pub use reconcile::{Finding, FindingKind, Reconciled};
pub use summary::{Attention, DayTotals, Total};
