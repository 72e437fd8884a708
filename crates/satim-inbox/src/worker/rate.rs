use std::num::NonZeroU32;

use jiff::Timestamp;

/// Half a second's worth may be spent at once: more than the worker's pause between looks.
const BURST_SECONDS: f64 = 0.5;

/// A token bucket on the injected clock.
#[derive(Debug)]
pub(super) struct Rate {
    per_second: f64,
    tokens: f64,
    refilled: Timestamp,
}

impl Rate {
    pub(super) fn new(per_second: NonZeroU32, now: Timestamp) -> Self {
        let mut rate = Self {
            per_second: per_second.get().into(),
            tokens: 0.0,
            refilled: now,
        };
        rate.tokens = rate.burst();
        rate
    }

    pub(super) fn available(&mut self, now: Timestamp) -> usize {
        let seconds = now.duration_since(self.refilled).as_secs_f64().max(0.0);
        self.tokens = (self.tokens + seconds * self.per_second).min(self.burst());
        self.refilled = now;
        self.tokens as usize
    }

    pub(super) fn spend(&mut self, tokens: usize) {
        self.tokens -= tokens as f64;
    }

    pub(super) fn refund(&mut self, tokens: usize) {
        self.tokens += tokens as f64;
    }

    pub(super) fn set(&mut self, per_second: NonZeroU32) {
        self.per_second = per_second.get().into();
    }

    /// Whether a new bucket would be the same.
    pub(super) fn is_full(&mut self, now: Timestamp) -> bool {
        self.available(now);
        self.tokens >= self.burst()
    }

    fn burst(&self) -> f64 {
        (self.per_second * BURST_SECONDS).max(1.0)
    }
}
