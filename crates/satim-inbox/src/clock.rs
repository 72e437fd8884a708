use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use jiff::Timestamp;

/// The time, to the microsecond. Clones share it, so a test can move it for everyone.
///
/// ```
/// use std::time::Duration;
/// use satim_inbox::Clock;
///
/// let clock = Clock::manual("2027-01-01T00:00:00Z".parse()?);
/// clock.advance(Duration::from_secs(90));
/// assert_eq!(clock.now().to_string(), "2027-01-01T00:01:30Z");
/// # Ok::<(), jiff::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Clock {
    manual: bool,
    /// Microseconds: past the real time, or since 1970 if manual.
    offset: Arc<AtomicI64>,
}

impl Clock {
    /// The real time. On PostgreSQL, leases and due times follow the database's clock instead of
    /// this machine's, so that instances agree (J3).
    pub fn system() -> Self {
        Self::default()
    }

    /// A clock that stands at `start` until it is advanced, on either engine.
    pub fn manual(start: Timestamp) -> Self {
        Self {
            manual: true,
            offset: Arc::new(start.as_microsecond().into()),
        }
    }

    /// The present time.
    pub fn now(&self) -> Timestamp {
        let base = if self.manual {
            0
        } else {
            Timestamp::now().as_microsecond()
        };
        Timestamp::from_microsecond(base.saturating_add(self.offset())).unwrap_or(Timestamp::MAX)
    }

    /// Moves the clock forward, for tests.
    pub fn advance(&self, by: Duration) {
        self.offset.fetch_add(microseconds(by), Ordering::SeqCst);
    }

    pub(crate) fn is_manual(&self) -> bool {
        self.manual
    }

    pub(crate) fn offset(&self) -> i64 {
        self.offset.load(Ordering::SeqCst)
    }

    /// Microseconds until `time`. Due times are stored as the database's time plus this, so a
    /// difference between the two clocks never makes a job run early.
    pub(crate) fn until(&self, time: Timestamp) -> i64 {
        (time.as_microsecond() - self.now().as_microsecond()).clamp(0, LONGEST_WAIT)
    }
}

/// A century, in microseconds: for ever, yet safe to add to any date.
const LONGEST_WAIT: i64 = 100 * 365 * 86_400 * 1_000_000;

pub(crate) fn microseconds(duration: Duration) -> i64 {
    i64::try_from(duration.as_micros()).map_or(LONGEST_WAIT, |count| count.min(LONGEST_WAIT))
}
