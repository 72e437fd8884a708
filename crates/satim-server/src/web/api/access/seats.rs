//! Each merchant's part of the API. A merchant never holds more than it leaves free, so whether its
//! gateway hangs or it means harm, the next merchant finds room (M7).

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::StatusCode;
use tokio::sync::Semaphore;

use crate::web::http::{Entry, Gate, Problem};

/// A merchant may have this many requests in progress, whatever the others hold.
const ASSURED_REQUESTS: usize = 8;
/// Half of the database's connections.
const READS_AT_ONCE: usize = 8;

pub(super) struct Seats {
    room: Load,
    taken: Mutex<Taken>,
}

#[derive(Default)]
struct Taken {
    in_all: Load,
    /// Only the merchants that have a request in progress.
    by_merchant: HashMap<String, (Load, Arc<Gate>)>,
}

#[derive(Clone, Copy, Default)]
struct Load {
    requests: usize,
    bytes: usize,
}

/// One request's place, until it is dropped.
pub(super) struct Seat {
    seats: Arc<Seats>,
    merchant: String,
    bytes: usize,
    turn: Option<Entry>,
}

impl Seats {
    pub(super) fn new(requests: usize, bytes: usize) -> Self {
        Self {
            room: Load { requests, bytes },
            taken: Mutex::default(),
        }
    }

    /// `bytes` is the size of a large body, or 0.
    pub(super) async fn take(
        self: &Arc<Self>,
        merchant: &str,
        bytes: usize,
        waits_its_turn: bool,
    ) -> Result<Seat, Problem> {
        let reads = self.count(merchant, bytes)?;
        let mut seat = Seat {
            seats: Arc::clone(self),
            merchant: merchant.into(),
            bytes,
            turn: None,
        };
        if waits_its_turn {
            seat.turn = Some(reads.enter().await.ok_or_else(|| too_many("requests"))?);
        }
        Ok(seat)
    }

    fn count(&self, merchant: &str, bytes: usize) -> Result<Arc<Gate>, Problem> {
        let taken = &mut *self.taken();
        let own = (taken.by_merchant.get(merchant)).map_or_else(Load::default, |(own, _)| *own);
        let free_requests = self.room.requests.saturating_sub(taken.in_all.requests);
        if own.requests >= free_requests.max(ASSURED_REQUESTS) {
            return Err(too_many("requests"));
        }
        if bytes > 0 && own.bytes + bytes > self.room.bytes.saturating_sub(taken.in_all.bytes) {
            return Err(too_many("large bodies"));
        }
        let (own, reads) = taken.by_merchant.entry(merchant.into()).or_insert_with(|| {
            let reads = Gate::new(Semaphore::MAX_PERMITS, READS_AT_ONCE);
            (Load::default(), Arc::new(reads))
        });
        for load in [own, &mut taken.in_all] {
            load.requests += 1;
            load.bytes += bytes;
        }
        Ok(Arc::clone(reads))
    }

    fn taken(&self) -> MutexGuard<'_, Taken> {
        self.taken.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let taken = &mut *self.seats.taken();
        let Some((own, _)) = taken.by_merchant.get_mut(&self.merchant) else {
            return;
        };
        for load in [&mut *own, &mut taken.in_all] {
            load.requests -= 1;
            load.bytes -= self.bytes;
        }
        if own.requests == 0 {
            taken.by_merchant.remove(&self.merchant);
        }
    }
}

fn too_many(what: &str) -> Problem {
    let detail = format!("this merchant has too many {what} in progress: send it again");
    Problem::new(StatusCode::TOO_MANY_REQUESTS, "too_many_requests", detail)
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    /// Takes seats until one is refused, or has to wait.
    fn fill(seats: &Arc<Seats>, merchant: &str, bytes: usize, is_read: bool) -> Vec<Seat> {
        let take = || seats.take(merchant, bytes, is_read).now_or_never()?.ok();
        std::iter::from_fn(take).collect()
    }

    #[tokio::test]
    async fn m7_each_merchant_leaves_room_for_the_next_and_gives_all_back() {
        let seats = Arc::new(Seats::new(128, 0));
        let crowds = ["a", "b", "c", "d", "e", "f"].map(|it| fill(&seats, it, 0, false));
        assert_eq!(crowds.each_ref().map(Vec::len), [64, 32, 16, 8, 8, 8]);
        drop(crowds);
        assert!(seats.taken().by_merchant.is_empty());
        assert_eq!(fill(&seats, "f", 0, false).len(), 64);
    }

    #[tokio::test]
    async fn m7_large_bodies_and_reads_are_shared_out_too() {
        let seats = Arc::new(Seats::new(1024, 1600));
        let bodies = ["a", "b"].map(|it| fill(&seats, it, 100, false));
        assert_eq!(bodies.each_ref().map(Vec::len), [8, 4]);
        let reads = ["a", "b"].map(|it| fill(&seats, it, 0, true));
        assert_eq!(reads.each_ref().map(Vec::len), [READS_AT_ONCE; 2]);
        assert!(seats.take("a", 0, false).await.is_ok());
    }
}
