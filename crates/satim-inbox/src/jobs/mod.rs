//! Leased, fenced jobs: how one is made, claimed and completed.

mod claim;
mod completion;
mod due;
mod enqueue;
mod job;
mod kind;
mod lease;
mod outcome;
mod renewal;
mod retries;
mod rewind;

pub(crate) use self::claim::{Room, SMALL_EVENT_BYTES, Wanted};
pub(crate) use self::completion::Completion;
pub(crate) use self::due::{
    Due, DueQueues, EVERY_QUEUE, due_anywhere, due_in, due_lately, first_due,
};
pub use self::job::{Job, JobId, JobState};
pub use self::kind::{Kind, Priority};
pub(crate) use self::kind::{SharedCap, assured_slots};
pub use self::outcome::Outcome;
pub(crate) use self::renewal::renew;
pub use self::retries::Retries;
pub(crate) use self::rewind::ClockWatch;
