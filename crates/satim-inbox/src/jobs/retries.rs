use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
/// In seconds: the schedule that Standard Webhooks suggests, about three days in all.
const DEFAULT_WAITS: [u64; 9] = [
    5,
    5 * MINUTE,
    30 * MINUTE,
    2 * HOUR,
    5 * HOUR,
    10 * HOUR,
    14 * HOUR,
    20 * HOUR,
    24 * HOUR,
];

/// A crash costs a try to every job in flight, guilty or not, so even a short schedule allows
/// this many before crashes alone make a job dead.
const MIN_TRIES_WITHOUT_RESULT: usize = 5;

/// How long a failed job waits, and when it goes dead. The default lasts about three days.
///
/// Each wait is shortened by up to a fifth, so that jobs that failed together do not retry together.
#[derive(Clone, Debug)]
pub struct Retries(Policy);

#[derive(Clone, Debug)]
enum Policy {
    Schedule(Vec<Duration>),
    Forever { first: Duration, longest: Duration },
}

impl Retries {
    /// These waits between tries; the failure after the last one is final.
    pub fn schedule(waits: impl IntoIterator<Item = Duration>) -> Self {
        Self(Policy::Schedule(waits.into_iter().collect()))
    }

    /// Waits that double from `first` up to `longest`. Failures never make the job dead.
    pub fn forever(first: Duration, longest: Duration) -> Self {
        Self(Policy::Forever { first, longest })
    }

    /// The wait after this many failed tries, or `None` if that was the last. The jitter follows
    /// from `seed`, so a simulation replays exactly.
    pub(super) fn wait_after(&self, tries: u32, seed: impl Hash) -> Option<Duration> {
        let earlier = tries.saturating_sub(1);
        let wait = match &self.0 {
            Policy::Schedule(waits) => *waits.get(earlier as usize)?,
            Policy::Forever { first, longest } => first
                .saturating_mul(2u32.saturating_pow(earlier))
                .min(*longest),
        };
        let mut hasher = DefaultHasher::new();
        seed.hash(&mut hasher);
        Some(wait - wait / 1000 * (hasher.finish() % 200) as u32)
    }

    /// J7: whether so many tries ended without a result that this one must not start.
    pub(super) fn is_spent_before(&self, tries: u32) -> bool {
        match &self.0 {
            Policy::Schedule(waits) => {
                tries as usize > (waits.len() + 1).max(MIN_TRIES_WITHOUT_RESULT)
            }
            Policy::Forever { .. } => false,
        }
    }
}

impl Default for Retries {
    fn default() -> Self {
        Self::schedule(DEFAULT_WAITS.map(Duration::from_secs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_waits_double_up_to_their_cap_less_some_jitter() {
        let retries = Retries::forever(Duration::from_secs(1), Duration::from_secs(60));
        for (tries, seconds) in [(1, 1.0), (2, 2.0), (6, 32.0), (7, 60.0), (u32::MAX, 60.0)] {
            let waits = (0..50).map(|seed| retries.wait_after(tries, seed).unwrap().as_secs_f64());
            let waits: Vec<_> = waits.collect();
            assert!(
                waits
                    .iter()
                    .all(|wait| (0.8 * seconds..=seconds).contains(wait))
            );
            assert!(waits.iter().any(|wait| *wait != waits[0]));
        }
    }
}
