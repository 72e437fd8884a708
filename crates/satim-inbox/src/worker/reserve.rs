use std::time::Duration;

use crate::jobs::SMALL_EVENT_BYTES;

/// A run that takes longer is not what the commits around it are holding up.
const QUICK_RUN: Duration = Duration::from_millis(100);
/// Enough to fill the slots during one claim and one completion.
const JOBS_AHEAD_PER_SLOT: usize = 7;

/// How many jobs a lane may hold beyond its slots, so that no slot stands idle during a commit.
///
/// Only quick, small runs earn it, and any other run takes it all back. So a slow receiver keeps
/// no job from another worker.
#[derive(Debug)]
pub(super) struct Reserve {
    earned: usize,
    most: usize,
}

impl Reserve {
    pub(super) fn for_slots(slots: usize) -> Self {
        Self {
            earned: 0,
            most: slots.saturating_mul(JOBS_AHEAD_PER_SLOT),
        }
    }

    pub(super) fn earned(&self) -> usize {
        self.earned
    }

    pub(super) fn note_run(&mut self, took: Duration, event_bytes: usize) {
        self.earned = if took < QUICK_RUN && event_bytes <= SMALL_EVENT_BYTES {
            self.most.min(self.earned + 1)
        } else {
            0
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_small_runs_earn_a_bounded_reserve_and_any_other_run_ends_it() {
        for (took, bytes) in [(QUICK_RUN, 1), (Duration::ZERO, SMALL_EVENT_BYTES + 1)] {
            let mut reserve = Reserve::for_slots(2);
            assert_eq!(reserve.earned(), 0);
            (0..100).for_each(|_| reserve.note_run(Duration::ZERO, 1));
            assert_eq!(reserve.earned(), 14);
            reserve.note_run(took, bytes);
            assert_eq!(reserve.earned(), 0);
        }
    }
}
