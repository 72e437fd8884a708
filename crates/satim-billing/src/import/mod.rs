//! Making bills from a sheet: every row is checked first, and then they are created a few hundred at a time.
//!
//! It serves the `satim` program, and may change in any release.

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
pub use creating::Imported;
pub use reading::Refusal;
pub use record::{Import, ImportId, ImportStatus};
pub use uploading::Uploading;
pub use uploads::Upload;
pub use writing::{example_sheet, text_file};
