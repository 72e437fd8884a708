//! Rate caps that several apps share (M7).

use std::collections::{HashMap, VecDeque};
use std::sync::Mutex;

use jiff::Timestamp;

use super::lock;
use super::rate::Rate;
use crate::database::QueueId;
use crate::jobs::SharedCap;

/// A queue that has not asked during this many of the worker's looks loses its place.
const PATIENCE_IN_LOOKS: u8 = 5;

#[derive(Default)]
pub(super) struct SharedRates(Mutex<HashMap<String, Bucket>>);

struct Bucket {
    rate: Rate,
    /// The queues with a backlog. Each token goes to the first, which then goes to the back.
    line: VecDeque<Waiter>,
}

struct Waiter {
    queue: QueueId,
    wants: usize,
    dealt: usize,
    silent_looks: u8,
}

impl SharedRates {
    /// Spends up to `wants` tokens. A queue that is not known to have a backlog gets only what
    /// those that have one leave.
    pub(super) fn take(
        &self,
        cap: &SharedCap,
        queue: &QueueId,
        wants: usize,
        has_backlog: bool,
        now: Timestamp,
    ) -> usize {
        let mut buckets = lock(&self.0);
        let bucket = buckets.entry(cap.name.clone()).or_insert_with(|| Bucket {
            rate: Rate::new(cap.per_second, now),
            line: VecDeque::new(),
        });
        bucket.rate.set(cap.per_second);
        match bucket.waiter(queue) {
            Some(waiter) => (waiter.wants, waiter.silent_looks) = (wants, 0),
            None if has_backlog => bucket.line.push_back(Waiter {
                queue: queue.clone(),
                wants,
                dealt: 0,
                silent_looks: 0,
            }),
            None => {}
        }
        let left = bucket.deal(now);
        let dealt = (bucket.waiter(queue)).map_or(0, |waiter| std::mem::take(&mut waiter.dealt));
        let taken = wants.min(dealt + left);
        bucket.rate.refund(dealt);
        bucket.rate.spend(taken);
        taken
    }

    /// Takes back tokens for which the queue had no job. It has no backlog, so it leaves the line.
    pub(super) fn give_back(&self, cap: &SharedCap, queue: &QueueId, tokens: usize) {
        if tokens > 0
            && let Some(bucket) = lock(&self.0).get_mut(&cap.name)
        {
            bucket.rate.refund(tokens);
            bucket.keep(|waiter| waiter.queue != *queue);
        }
    }

    /// Forgets the queues that no longer wait, and the buckets that nobody has drawn on lately.
    pub(super) fn note_look(&self, has_backlog: impl Fn(&QueueId) -> bool, now: Timestamp) {
        lock(&self.0).retain(|_, bucket| {
            bucket.keep(|waiter| {
                waiter.silent_looks += 1;
                waiter.silent_looks <= PATIENCE_IN_LOOKS && has_backlog(&waiter.queue)
            });
            !(bucket.line.is_empty() && bucket.rate.is_full(now))
        });
    }
}

impl Bucket {
    fn waiter(&mut self, queue: &QueueId) -> Option<&mut Waiter> {
        self.line.iter_mut().find(|waiter| waiter.queue == *queue)
    }

    /// Gives the number of tokens that nobody in the line wants.
    fn deal(&mut self, now: Timestamp) -> usize {
        let available = self.rate.available(now);
        let (mut left, mut passed) = (available, 0);
        while left > 0 && passed < self.line.len() {
            let first = &mut self.line[0];
            if first.dealt < first.wants {
                first.dealt += 1;
                (left, passed) = (left - 1, 0);
            } else {
                passed += 1;
            }
            self.line.rotate_left(1);
        }
        self.rate.spend(available - left);
        left
    }

    fn keep(&mut self, mut stays: impl FnMut(&mut Waiter) -> bool) {
        self.line.retain_mut(|waiter| {
            let stays = stays(waiter);
            if !stays {
                self.rate.refund(waiter.dealt);
            }
            stays
        });
    }
}
