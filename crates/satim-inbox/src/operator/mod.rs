//! What an operator sees and does.

mod discard;
mod erasure;
mod payload;
pub(crate) mod records;
mod replay;
mod retention;
mod stats;

pub use self::discard::Discard;
pub use self::records::{JobAttempt, JobFilter, JobPage, JobRecord};
pub use self::replay::Replay;
pub(crate) use self::retention::Pruner;
pub use self::retention::Retention;
pub use self::stats::{KindStats, Stats};
