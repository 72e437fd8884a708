use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use rand::SeedableRng;
use rand::rngs::StdRng;
use tokio::sync::Notify;

use super::Logins;
use super::api::Held;
use super::callback::Callbacks;
use super::clock::Clock;
use super::ledger::{Key, Ledger};
use super::timers::Timer;
use crate::faults::Faults;
use crate::{Error, Order, Switches};

/// The whole state of the gateway. Its methods do no I/O and never wait.
pub(crate) struct Gateway {
    pub(crate) ledger: Ledger,
    pub(crate) logins: Logins,
    pub(crate) switches: Switches,
    pub(crate) faults: Faults,
    pub(crate) held: Vec<Held>,
    pub(crate) callbacks: Callbacks,
    pub(crate) random: StdRng,
    /// The time of what is being done: the clock's, or that of the timer that is running.
    pub(crate) now: Timestamp,
    /// Tells the courier that it has a callback to send, or should look at the timers again.
    pub(crate) courier: Arc<Notify>,
    pub(super) clock: Clock,
    pub(super) timers: BTreeMap<Timestamp, Vec<Timer>>,
}

impl Gateway {
    pub(crate) fn new(clock: Clock, seed: u64, switches: Switches, logins: Logins) -> Self {
        Self {
            ledger: Ledger::default(),
            logins,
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
}
