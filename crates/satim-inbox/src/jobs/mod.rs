//! Leased, fenced jobs: how one is made, claimed and completed.

mod claim;
mod completion;
mod enqueue;
mod job;
mod kind;
mod lease;
mod outcome;
mod renewal;
mod retries;
mod rewind;

pub(crate) use self::claim::{Room, SMALL_EVENT_BYTES, claim, kinds_with_due_jobs};
pub(crate) use self::completion::Completion;
pub use self::job::{Job, JobId, JobState};
pub use self::kind::{Kind, Priority};
pub use self::outcome::Outcome;
pub(crate) use self::renewal::renew;
pub use self::retries::Retries;
pub(crate) use self::rewind::ClockWatch;
