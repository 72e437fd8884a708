//! The bound on the jobs that a worker holds for all the apps that it serves (M7).

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::lock;

const SHARED_SLOTS: usize = 4096;
/// An app may take a slot only while this many stay free for each one that it holds. So each app
/// that hangs takes at most a fifth of what is left, and never the last of it.
const FREE_PER_HELD: usize = 4;
/// What a queue may hold even when its app has had its share.
const ASSURED_SLOTS: usize = 4;

#[derive(Default)]
pub(super) struct Shares(Arc<Mutex<Held>>);

#[derive(Default)]
struct Held {
    total: usize,
    by_app: HashMap<Arc<str>, usize>,
}

/// Slots that an app holds until this is dropped.
pub(super) struct Share {
    counted: Option<(Arc<Mutex<Held>>, Arc<str>)>,
    slots: usize,
}

impl Shares {
    /// More slots for a queue that holds `holds` jobs, and whose kind allows `most`.
    pub(super) fn take(&self, app: &str, holds: usize, most: usize) -> Share {
        let app = Arc::<str>::from(app);
        let mut held = lock(&self.0);
        let of_app = held.by_app.get(&app).copied().unwrap_or(0);
        let spare = (SHARED_SLOTS.saturating_sub(held.total))
            .saturating_sub(of_app.saturating_mul(FREE_PER_HELD));
        let slots = (spare / (FREE_PER_HELD + 1))
            .max(ASSURED_SLOTS.saturating_sub(holds))
            .min(most.saturating_sub(holds));
        if slots > 0 {
            held.total += slots;
            held.by_app.insert(Arc::clone(&app), of_app + slots);
        }
        Share {
            counted: Some((Arc::clone(&self.0), app)),
            slots,
        }
    }
}

impl Share {
    /// For the worker's own app, which only its kinds limit.
    pub(super) fn outside_the_bound(slots: usize) -> Self {
        Self {
            counted: None,
            slots,
        }
    }

    pub(super) fn slots(&self) -> usize {
        self.slots
    }

    pub(super) fn split_one(&mut self) -> Self {
        let slots = self.slots.min(1);
        self.slots -= slots;
        Self {
            counted: self.counted.clone(),
            slots,
        }
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let Some((held, app)) = &self.counted else {
            return;
        };
        let mut held = lock(held);
        held.total -= self.slots;
        if let Some(of_app) = held.by_app.get_mut(app) {
            *of_app -= self.slots;
            if *of_app == 0 {
                held.by_app.remove(app);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn m7_apps_that_hang_leave_slots_for_the_next_and_the_total_is_bounded() {
        let shares = Shares::default();
        let take = |app: usize| shares.take(&app.to_string(), 0, 64);
        let hung: Vec<_> = (0..1000).map(take).collect();
        assert!(hung[..60].iter().all(|share| share.slots() == 64));
        assert_eq!(take(1000).slots(), ASSURED_SLOTS);
        assert!(lock(&shares.0).total <= SHARED_SLOTS + 1000 * ASSURED_SLOTS);
        drop(hung);
        assert_eq!(lock(&shares.0).total, 0);
        assert!(lock(&shares.0).by_app.is_empty());
    }

    #[test]
    fn m7_an_app_with_many_kinds_takes_about_a_fifth_of_the_slots() {
        let shares = Shares::default();
        let kinds: Vec<_> = (0..20).map(|_| shares.take("greedy", 0, 256)).collect();
        let held: usize = kinds.iter().map(Share::slots).sum();
        assert!(held <= SHARED_SLOTS / 5 + 20 * ASSURED_SLOTS, "{held}");
        assert_eq!(shares.take("other", 0, 256).slots(), 256);
    }
}
