//! The books as an accountant reads them: as a journal, by day, as a file, and against the gateway.

mod csv;
mod export;
mod journal;
mod reconcile;
mod summary;

pub use self::csv::{CsvStyle, as_text, csv_chunk, csv_money, csv_time};
pub use journal::MovementList;
pub use reconcile::{Finding, FindingKind, Reconciled};
