use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::Error;
use crate::error::Setback;

/// Long enough for a busy pool to hand out each of its connections.
const LATELY: Duration = Duration::from_secs(10);

/// What failed writes have shown about the database, for the ping and the pool to act on.
#[derive(Default)]
pub(super) struct Setbacks {
    short_of_room: AtomicBool,
    read_only_at: Mutex<Option<Instant>>,
}

impl Setbacks {
    pub(super) fn note(&self, error: &Error) {
        match error.setback() {
            Some(Setback::NoRoom) => self.short_of_room.store(true, Ordering::Relaxed),
            Some(Setback::ReadOnly) => self.found_read_only(),
            Some(Setback::Locked) | None => {}
        }
    }

    pub(super) fn is_short_of_room(&self) -> bool {
        self.short_of_room.load(Ordering::Relaxed)
    }

    pub(super) fn found_room(&self) {
        self.short_of_room.store(false, Ordering::Relaxed);
    }

    pub(super) fn was_read_only_lately(&self) -> bool {
        self.read_only_at().is_some_and(|at| at.elapsed() < LATELY)
    }

    pub(super) fn found_read_only(&self) {
        *self.read_only_at() = Some(Instant::now());
    }

    fn read_only_at(&self) -> MutexGuard<'_, Option<Instant>> {
        (self.read_only_at.lock()).unwrap_or_else(PoisonError::into_inner)
    }
}
