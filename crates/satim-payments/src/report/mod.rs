//! The books as an accountant reads them: by day, as a file, and against the gateway.

mod export;
mod reconcile;
mod summary;

pub use export::{CsvStyle, as_text};
pub use reconcile::{Finding, FindingKind, Reconciled};
