//! What a test can make go wrong. `bank/api/intake.rs` acts on a fault, and `bank/reported.rs` on
//! a misreport.

mod armed;
mod fault;
mod misreport;

pub(crate) use armed::Faults;
pub use fault::{Fault, Target};
pub(crate) use misreport::Distortion;
pub use misreport::Misreport;
