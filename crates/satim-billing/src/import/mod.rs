//! Making bills from a sheet: every row is checked first, and then they are created a few hundred at a time.
//!
//! ```no_run
//! use satim_billing::import::Choices;
//!
//! # async fn term(billing: satim_billing::Billing) -> Result<(), Box<dyn std::error::Error>> {
//! let sheet = billing.check_sheet(std::fs::read("fees.xlsx")?, Choices::default()).await?;
//! if sheet.report.errors.is_empty() {
//!     billing.import(&sheet, Some("First term"), |_| {}).await?;
//! }
//! # Ok(()) }
//! ```

mod checking;
mod choices;
mod creating;
mod job;
mod reading;
mod record;
mod uploading;
mod uploads;
mod writing;

pub use checking::{CheckedSheet, PreviewRow, Report};
pub use choices::Choices;
pub use reading::Refusal;
pub use record::{Import, ImportId, ImportStatus};
#[doc(hidden)]
pub use uploading::Uploading;
#[doc(hidden)]
pub use uploads::Upload;
#[doc(hidden)]
pub use writing::{example_sheet, text_file};
