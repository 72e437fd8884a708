use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use rand::SeedableRng;
use rand::rngs::StdRng;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::callback::Callbacks;
use crate::clock::Clock;
use crate::fault::Faults;
use crate::ledger::{Key, Ledger};
use crate::rest::{Held, Request};
use crate::{Error, Order, Switches};

/// The whole state of the gateway. Its methods do no I/O and never wait.
pub(crate) struct Gateway {
    pub(crate) ledger: Ledger,
    pub(crate) switches: Switches,
    pub(crate) faults: Faults,
    pub(crate) held: Vec<Held>,
    pub(crate) callbacks: Callbacks,
    pub(crate) random: StdRng,
    /// The time of what is being done: the clock's, or that of the timer that is running.
    pub(crate) now: Timestamp,
    /// Tells the courier that it has a callback to send, or should look at the timers again.
    pub(crate) courier: Arc<Notify>,
    clock: Clock,
    timers: BTreeMap<Timestamp, Vec<Timer>>,
}

pub(crate) enum Timer {
    ClosePage(Key),
    ReverseUnacknowledged(Key),
    ApplyLate { call: usize, request: Box<Request> },
    RetryCallback(usize),
}

impl Gateway {
    pub(crate) fn new(clock: Clock, seed: u64, switches: Switches) -> Self {
        Self {
            ledger: Ledger::default(),
            switches,
            faults: Faults::default(),
            held: Vec::new(),
            callbacks: Callbacks::default(),
            random: StdRng::seed_from_u64(seed),
            now: clock.now(),
            courier: Arc::default(),
            clock,
            timers: BTreeMap::new(),
        }
    }

    /// Acts on the order with this id, and gives it as it then stands.
    pub(crate) fn control(
        &mut self,
        id: &str,
        act: impl FnOnce(&mut Self, Key) -> Result<(), Error>,
    ) -> Result<Order, Error> {
        let key = self.ledger.find(id)?;
        act(self, key)?;
        Ok(self.ledger.order(key))
    }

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
    fn catch_up(&mut self) {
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

/// What the routes, the courier and the test's handle share.
pub(crate) struct Shared {
    pub(crate) gateway: Mutex<Gateway>,
    pub(crate) origin: String,
    /// Whether form URLs use the host that the caller used, rather than `origin`.
    pub(crate) follows_host: bool,
    pub(crate) has_socket: bool,
    pub(crate) call_held: Notify,
    pub(crate) stop: CancellationToken,
}

impl Shared {
    /// The gateway, with everything that time has brought about already done.
    pub(crate) fn lock(&self) -> MutexGuard<'_, Gateway> {
        let mut gateway = self.gateway.lock().unwrap_or_else(PoisonError::into_inner);
        gateway.catch_up();
        gateway
    }
}
