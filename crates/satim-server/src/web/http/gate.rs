//! A bound on one kind of work: a few requests run, some more wait in line, and the rest are refused.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

/// A request that has waited this long is refused, so no work is done for a client that has left.
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Gate {
    places: Arc<Semaphore>,
    turns: Arc<Semaphore>,
}

/// A place behind a gate and, until it [stands aside](Self::stand_aside), a turn to work.
pub(crate) struct Entry {
    _place: OwnedSemaphorePermit,
    turn: Option<OwnedSemaphorePermit>,
}

impl Gate {
    /// `places` counts the requests that have a turn too.
    pub(crate) fn new(places: usize, turns: usize) -> Self {
        Self {
            places: Arc::new(Semaphore::new(places)),
            turns: Arc::new(Semaphore::new(turns)),
        }
    }

    pub(crate) fn free_places(&self) -> usize {
        self.places.available_permits()
    }

    /// Turns are given in the order of arrival. None at once if every place is taken.
    pub(crate) async fn enter(&self) -> Option<Entry> {
        let place = Arc::clone(&self.places).try_acquire_owned().ok()?;
        let turn = timeout(PATIENCE, Arc::clone(&self.turns).acquire_owned());
        Some(Entry {
            _place: place,
            turn: Some(turn.await.ok()?.ok()?),
        })
    }
}

impl Entry {
    /// Gives the turn to the next in line, before a wait that costs nothing.
    pub(crate) fn stand_aside(&mut self) {
        self.turn = None;
    }
}

#[cfg(test)]
mod tests {
    use std::task::Poll;

    use futures_util::FutureExt;

    use super::*;

    fn poll(entering: &mut (impl Future<Output = Option<Entry>> + Unpin)) -> Poll<Option<Entry>> {
        entering.now_or_never().map_or(Poll::Pending, Poll::Ready)
    }

    #[tokio::test(start_paused = true)]
    async fn turns_go_in_order_and_a_full_gate_refuses_at_once() {
        let gate = Gate::new(3, 1);
        let mut first = gate.enter().await.unwrap();
        let [mut second, mut third] = [(); 2].map(|()| Box::pin(gate.enter()));
        assert!(poll(&mut second).is_pending() && poll(&mut third).is_pending());
        assert!(matches!(gate.enter().now_or_never(), Some(None)));

        first.stand_aside();
        assert!(poll(&mut third).is_pending());
        let second = second.await.unwrap();
        assert!(matches!(gate.enter().now_or_never(), Some(None)));
        drop(second);
        assert!(matches!(poll(&mut third), Poll::Ready(Some(_))));
    }

    #[tokio::test(start_paused = true)]
    async fn a_request_that_leaves_or_waits_too_long_frees_its_place() {
        let gate = Gate::new(2, 1);
        let _working = gate.enter().await.unwrap();
        assert!(gate.enter().now_or_never().is_none());
        assert!(gate.enter().await.is_none());
        assert!(gate.enter().now_or_never().is_none());
    }
}
