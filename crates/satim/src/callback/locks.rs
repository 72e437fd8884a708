//! Steps 4 and 8: one call at a time for each order.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::OwnedMutexGuard;

use crate::{Order, OrderId};

/// The orders that calls are working on or waiting for, and no others.
#[derive(Default)]
pub(super) struct OrderLocks(Mutex<HashMap<OrderId, Queue>>);

#[derive(Default)]
struct Queue {
    /// Calls that have ever joined; the next one's place.
    joined: u64,
    /// Calls that wait or work now.
    present: usize,
    lock: Arc<tokio::sync::Mutex<Option<SharedAnswer>>>,
}

struct SharedAnswer {
    order: Order,
    /// Calls from this place on came after the answer, and may bring newer news.
    first_late_place: u64,
}

/// The right to work on an order. Dropping it lets the next call in.
pub(super) struct Turn<'a> {
    answer: OwnedMutexGuard<Option<SharedAnswer>>,
    place: Place<'a>,
}

/// Exists from before the wait, so that a call dropped while it waits leaves the queue too.
struct Place<'a> {
    locks: &'a OrderLocks,
    id: &'a OrderId,
    number: u64,
}

impl OrderLocks {
    pub(super) async fn wait_for<'a>(&'a self, id: &'a OrderId) -> Turn<'a> {
        let (place, lock) = {
            let mut queues = self.queues();
            let queue = queues.entry(id.clone()).or_default();
            let place = Place {
                locks: self,
                id,
                number: queue.joined,
            };
            queue.joined += 1;
            queue.present += 1;
            (place, Arc::clone(&queue.lock))
        };
        let answer = lock.lock_owned().await;
        Turn { answer, place }
    }

    fn queues(&self) -> MutexGuard<'_, HashMap<OrderId, Queue>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Turn<'_> {
    /// What another call shared while this one waited.
    pub(super) fn shared_answer(&self) -> Option<Order> {
        let answer = self.answer.as_ref()?;
        (self.place.number < answer.first_late_place).then(|| answer.order.clone())
    }

    /// Gives `order` to the calls that are waiting now.
    pub(super) fn share(mut self, order: &Order) {
        let queues = self.place.locks.queues();
        *self.answer = queues.get(self.place.id).map(|queue| SharedAnswer {
            order: order.clone(),
            first_late_place: queue.joined,
        });
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let mut queues = self.locks.queues();
        if let Some(queue) = queues.get_mut(self.id) {
            queue.present -= 1;
            if queue.present == 0 {
                queues.remove(self.id);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn id() -> OrderId {
        "A1".parse().unwrap()
    }

    #[tokio::test]
    async fn calls_dropped_while_they_wait_or_work_leave_nothing_behind() {
        let (locks, id) = (OrderLocks::default(), id());
        let working = locks.wait_for(&id).await;
        let [mut second, mut third, mut last] = [(); 3].map(|()| locks.wait_for(&id).boxed());
        for waiting in [&mut second, &mut third, &mut last] {
            assert!(waiting.now_or_never().is_none());
        }

        drop(third);
        drop(working);
        // The lock has been handed to `second`, which never wakes to take it.
        drop(second);
        let turn = last.now_or_never().expect("the lock is passed on");
        assert_eq!(locks.queues().len(), 1);
        drop(turn);
        assert!(locks.queues().is_empty());
    }

    #[tokio::test]
    async fn an_answer_serves_only_the_calls_that_were_waiting_for_it() {
        let (locks, id) = (OrderLocks::default(), id());
        let first = locks.wait_for(&id).await;
        let [mut early, mut late] = [(); 2].map(|()| locks.wait_for(&id).boxed());
        assert!((&mut early).now_or_never().is_none());
        first.share(&Order::from_json(r#"{"OrderStatus": 2}"#).unwrap());
        assert!((&mut late).now_or_never().is_none());

        assert!(early.await.shared_answer().is_some());
        assert!(late.await.shared_answer().is_none());
    }
}
