//! What happens by itself as time passes.

use std::time::Duration;

use jiff::Timestamp;

use super::Gateway;
use super::api::Request;
use super::ledger::Key;

pub(crate) enum Timer {
    ClosePage(Key),
    ReverseUnacknowledged(Key),
    ApplyLate { call: usize, request: Box<Request> },
    RetryCallback(usize),
}

impl Gateway {
    pub(crate) fn schedule(&mut self, at: Timestamp, timer: Timer) {
        if self
            .timers
            .first_key_value()
            .is_none_or(|(first, _)| at < *first)
        {
            self.courier.notify_one();
        }
        self.timers
            .entry(at)
            .or_insert_with(|| Vec::with_capacity(1))
            .push(timer);
    }

    pub(crate) fn advance(&mut self, by: Duration) {
        self.clock.advance(by);
        self.catch_up();
        self.courier.notify_one();
    }

    pub(crate) fn wait_for_next_timer(&self) -> Option<Duration> {
        self.clock
            .real_wait_until(*self.timers.first_key_value()?.0)
    }

    /// Runs the timers that are due, each at its own time, so one long step equals many short ones.
    pub(crate) fn catch_up(&mut self) {
        let now = self.clock.now();
        while let Some(due) = self
            .timers
            .first_entry()
            .filter(|first| *first.key() <= now)
        {
            self.now = *due.key();
            for timer in due.remove() {
                match timer {
                    Timer::ClosePage(key) => self.close_page(key),
                    Timer::ReverseUnacknowledged(key) => self.reverse_unacknowledged(key),
                    Timer::ApplyLate { call, request } => drop(self.apply(call, &request)),
                    Timer::RetryCallback(id) => self.queue_callbacks(vec![id]),
                }
            }
        }
        self.now = now;
    }
}
