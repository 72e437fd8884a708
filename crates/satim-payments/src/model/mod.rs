//! What a payment is made of. These types hold data and answer questions; `rules` changes them.

mod attempt;
mod event;
mod funds;
mod history;
mod id;
mod metadata;
mod named;
mod operation;
mod payment;
mod reading;
mod review;

pub use attempt::Attempt;
pub(crate) use attempt::{Standing, Watch};
pub(crate) use event::Event;
pub use event::EventType;
pub(crate) use funds::Funds;
pub use history::{EntryKind, TimelineEntry};
pub(crate) use id::random_hex;
pub use id::{AttemptId, OperationId, PaymentId, ReviewId};
pub use metadata::Metadata;
pub(crate) use named::named_enum;
pub(crate) use operation::Step;
pub use operation::{Operation, OperationKind, OperationStatus};
pub use payment::{Capture, Payment, Status};
pub(crate) use reading::Reading;
pub use review::{Evidence, Resolution, Review, ReviewClosure, ReviewReason};
