use std::num::NonZeroU32;
use std::time::Duration;

use super::Retries;
use crate::Result;
use crate::limits::check_name;

const DEFAULT_CONCURRENCY: usize = 16;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

/// Which due jobs of a kind are claimed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Priority {
    /// Someone is waiting: a wake, or the first try at an event. Exempt from the rate cap.
    Urgent = 0,
    /// Timers and retries.
    Normal = 1,
    /// Work that gives way to everything else.
    Low = 2,
}

/// A kind of job, and how a worker runs it. Each kind has its own slots, so none starves
/// another (J8). Limits apply to each worker separately.
///
/// ```
/// use std::time::Duration;
/// use satim_inbox::{Kind, Retries};
///
/// let kind = Kind::new("stock-check")?
///     .concurrency(4)
///     .retries(Retries::forever(Duration::from_secs(1), Duration::from_secs(60)));
/// # Ok::<(), satim_inbox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Kind {
    pub(crate) name: String,
    pub(crate) concurrency: usize,
    pub(crate) rate_cap: Option<NonZeroU32>,
    pub(crate) shared_cap: Option<SharedCap>,
    pub(crate) retries: Retries,
    pub(crate) timeout: Duration,
    pub(crate) claims_ahead: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct SharedCap {
    pub(crate) name: String,
    pub(crate) per_second: NonZeroU32,
}

impl Kind {
    /// Fails unless `name` is a short name of letters, digits, `-`, `_` and `.`.
    pub fn new(name: &str) -> Result<Self> {
        check_name("kind", name)?;
        Ok(Self::named(name.to_owned()))
    }

    /// The colon keeps this crate's kinds apart from an application's.
    pub(crate) fn built_in(family: &str, name: &str) -> Self {
        Self::named(format!("{family}:{name}"))
    }

    fn named(name: String) -> Self {
        Self {
            name,
            concurrency: DEFAULT_CONCURRENCY,
            rate_cap: None,
            shared_cap: None,
            retries: Retries::default(),
            timeout: DEFAULT_TIMEOUT,
            claims_ahead: false,
        }
    }

    /// The name that its jobs are stored under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many jobs run at once: at least 1, and 16 by default. Above 1, a quarter of the slots
    /// are kept for urgent jobs, and the other jobs can always get as many.
    #[must_use]
    pub fn concurrency(self, jobs: usize) -> Self {
        Self {
            concurrency: jobs.max(1),
            ..self
        }
    }

    /// How many jobs that are not urgent may start each second. 0, the default, sets no cap.
    #[must_use]
    pub fn rate_cap(self, per_second: u32) -> Self {
        Self {
            rate_cap: NonZeroU32::new(per_second),
            ..self
        }
    }

    /// A second cap, beside [`rate_cap`](Self::rate_cap), on all the kinds that give this `name`,
    /// in all the apps of a worker. Those that have a backlog take turns. 0 sets no cap.
    #[must_use]
    pub fn shared_rate_cap(self, name: &str, per_second: u32) -> Self {
        let shared_cap = NonZeroU32::new(per_second).map(|per_second| SharedCap {
            name: name.to_owned(),
            per_second,
        });
        Self { shared_cap, ..self }
    }

    /// What follows a failed try.
    #[must_use]
    pub fn retries(self, retries: Retries) -> Self {
        Self { retries, ..self }
    }

    /// How long a try may last before it is stopped and counted as failed. 5 minutes by default.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// For jobs that can take less time than the commits around them.
    pub(crate) fn claiming_ahead(self) -> Self {
        Self {
            claims_ahead: true,
            ..self
        }
    }

    /// What all webhooks, or all sources, have in common. An application's kind is its own family.
    pub(crate) fn family(&self) -> &str {
        (self.name.split_once(':')).map_or(&self.name, |(family, _)| family)
    }
}

/// How many of these slots urgent and other jobs can each count on. A single slot is not shared out.
pub(crate) fn assured_slots(slots: usize) -> usize {
    slots.div_ceil(4).min(slots.saturating_sub(1))
}
