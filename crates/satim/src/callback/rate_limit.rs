//! Step 3: a sliding window over all orders.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

/// Admits at most `limit` callbacks in any span of `length`. It reads no clock.
pub(super) struct SlidingWindow {
    limit: usize,
    length: Duration,
    /// Oldest first, and never more than `limit`: a refused callback leaves no trace.
    admitted: VecDeque<Instant>,
}

impl SlidingWindow {
    pub(super) fn new(limit: usize, length: Duration) -> Self {
        Self {
            limit,
            length,
            admitted: VecDeque::new(),
        }
    }

    /// `now` must not go back from one call to the next.
    pub(super) fn admit(&mut self, now: Instant) -> bool {
        let expired = self.admitted.partition_point(|&at| now - at >= self.length);
        self.admitted.drain(..expired);
        let has_room = self.admitted.len() < self.limit;
        if has_room {
            self.admitted.push_back(now);
        }
        has_room
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(3),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_callback_is_admitted_exactly_when_its_window_has_room(
            limit in 1..8_usize,
            length in 1..20_u64,
            gaps in prop::collection::vec(prop_oneof![4 => 0..3_u64, 1 => 0..40_u64], 1..200),
        ) {
            let start = Instant::now();
            let mut window = SlidingWindow::new(limit, Duration::from_secs(length));
            let (mut now, mut history) = (0, Vec::new());
            for gap in gaps {
                now += gap;
                let recent = history.iter().filter(|&&at| at + length > now).count();
                let admitted = window.admit(start + Duration::from_secs(now));
                prop_assert_eq!(admitted, recent < limit);
                prop_assert!(window.admitted.len() <= limit);
                history.extend(admitted.then_some(now));
            }
        }
    }

    #[test]
    fn the_largest_settings_do_not_overflow() {
        let mut window = SlidingWindow::new(usize::MAX, Duration::MAX);
        assert!(window.admit(Instant::now()) && window.admit(Instant::now()));
    }
}
