//! How often a merchant may make keys and change webhooks. Each such change takes the lock that all
//! merchants share, has every instance read again, and stays in the audit log.

use std::num::NonZeroU32;

use governor::{DefaultKeyedRateLimiter, Quota};

use super::Refusal;

/// For each merchant, on each instance.
const MAX_CHANGES_PER_MINUTE: NonZeroU32 = NonZeroU32::new(120).unwrap();

/// It holds one number for each merchant that has made a change.
pub(super) struct Pace(DefaultKeyedRateLimiter<String>);

impl Pace {
    pub(super) fn new() -> Self {
        let quota = Quota::per_minute(MAX_CHANGES_PER_MINUTE);
        Self(DefaultKeyedRateLimiter::keyed(quota))
    }

    pub(super) fn admit(&self, merchant: &str) -> Result<(), Refusal> {
        self.0.check_key(&merchant.to_owned()).map_err(|_| {
            let sentence = format!(
                "a merchant makes {MAX_CHANGES_PER_MINUTE} changes a minute at most (MAX_CHANGES_PER_MINUTE)"
            );
            Refusal::Conflict("too_many_requests", sentence)
        })
    }
}
