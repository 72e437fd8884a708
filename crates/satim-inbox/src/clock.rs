use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};

/// How old the last comparison with the database's clock may be, in microseconds.
const COMPARISON_LIFE: u64 = 1_000_000;
/// A smaller difference from the database's clock is left alone, so that time does not jitter.
const HARMLESS_DRIFT: i64 = 100_000;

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
    /// Microseconds by which a test has made this machine's clock wrong.
    skew: i64,
    comparison: Arc<Mutex<Option<Comparison>>>,
}

/// The last comparison with the database's clock, in microseconds.
#[derive(Clone, Copy, Debug)]
struct Comparison {
    /// The steady reading at which it was made.
    at: i64,
    /// What turns a steady reading into the database's time.
    correction: i64,
}

impl Clock {
    /// The real time. On PostgreSQL it is the database's, not this machine's, so that instances
    /// agree (J3).
    pub fn system() -> Self {
        Self::default()
    }

    /// A clock that stands at `start` until it is advanced, on either engine.
    pub fn manual(start: Timestamp) -> Self {
        Self {
            manual: true,
            offset: Arc::new(start.as_microsecond().into()),
            ..Self::default()
        }
    }

    /// For tests: the clock of another machine, which is wrong by `skew`. This one stays the
    /// database's, and the two move together.
    #[must_use]
    pub fn on_a_machine_off_by(&self, skew: SignedDuration) -> Self {
        Self {
            skew: microseconds(skew.unsigned_abs()) * i64::from(skew.signum()),
            comparison: Arc::default(),
            ..self.clone()
        }
    }

    /// The present time.
    pub fn now(&self) -> Timestamp {
        match *self.comparison() {
            Some(last) => self.moved(self.steady() + last.correction),
            None => self.machine_now(),
        }
    }

    /// Moves the clock forward, for tests.
    pub fn advance(&self, by: Duration) {
        self.offset.fetch_add(microseconds(by), Ordering::SeqCst);
    }

    /// Moves the clock back, for tests.
    pub fn set_back(&self, by: Duration) {
        self.offset.fetch_sub(microseconds(by), Ordering::SeqCst);
    }

    /// What this machine's own clock says.
    pub(crate) fn machine_now(&self) -> Timestamp {
        self.moved(self.base() + self.skew)
    }

    /// The time of a database that has no clock of its own.
    pub(crate) fn local_database_now(&self) -> Timestamp {
        self.moved(self.base())
    }

    pub(crate) fn is_skewed(&self) -> bool {
        self.skew != 0
    }

    pub(crate) fn needs_comparing(&self) -> bool {
        (self.comparison()).is_none_or(|last| self.steady().abs_diff(last.at) >= COMPARISON_LIFE)
    }

    /// Follows the database's time, as `asking` gives it.
    pub(crate) async fn compare<E>(
        &self,
        asking: impl Future<Output = Result<Timestamp, E>>,
    ) -> Result<(), E> {
        let asked = self.steady();
        let told = asking.await?.as_microsecond() - self.offset();
        let answered = self.steady();
        // The database read its clock at some moment between the two.
        let (least, most) = (told - answered, told - asked);
        let mut comparison = self.comparison();
        let present =
            comparison.map_or_else(|| self.base() + self.skew - answered, |it| it.correction);
        let still_holds = (least - HARMLESS_DRIFT..=most + HARMLESS_DRIFT).contains(&present);
        *comparison = Some(Comparison {
            at: answered,
            correction: if still_holds { present } else { least },
        });
        Ok(())
    }

    /// Microseconds that no setting of the machine's clock moves.
    fn steady(&self) -> i64 {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        if self.manual {
            0
        } else {
            microseconds(START.elapsed())
        }
    }

    fn base(&self) -> i64 {
        if self.manual {
            0
        } else {
            Timestamp::now().as_microsecond()
        }
    }

    fn moved(&self, microseconds: i64) -> Timestamp {
        Timestamp::from_microsecond(microseconds.saturating_add(self.offset()))
            .unwrap_or(Timestamp::MAX)
    }

    fn comparison(&self) -> MutexGuard<'_, Option<Comparison>> {
        self.comparison
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn is_manual(&self) -> bool {
        self.manual
    }

    pub(crate) fn offset(&self) -> i64 {
        self.offset.load(Ordering::SeqCst)
    }

    /// Microseconds until `time`. Due times are stored as the database's time plus this, so a
    /// difference between the two clocks never makes a job run early.
    ///
    /// `time` was chosen at some moment after `began`. If the clock has gone back since then, it
    /// may have been chosen by the old clock, so the wait is counted from `began` (J10).
    pub(crate) fn until(&self, time: Timestamp, began: Timestamp) -> i64 {
        // Rounded up, or a job would be due a moment before its handler agrees.
        let end = time.as_microsecond() + i64::from(time.subsec_nanosecond() % 1000 > 0);
        (end - self.now().max(began).as_microsecond()).clamp(0, LONGEST_WAIT)
    }
}

/// A century, in microseconds: for ever, yet safe to add to any date.
const LONGEST_WAIT: i64 = 100 * 365 * 86_400 * 1_000_000;

pub(crate) fn microseconds(duration: Duration) -> i64 {
    i64::try_from(duration.as_micros()).map_or(LONGEST_WAIT, |count| count.min(LONGEST_WAIT))
}
