//! The handle that a test holds.

mod builder;
mod logins;
mod orders_file;

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use axum::Router;
use jiff::Timestamp;
use tokio_util::sync::DropGuard;

pub use self::builder::SimulatorBuilder;
use crate::bank::Gateway;
use crate::bank::addresses::API_PATH;
use crate::bank::ledger::Key;
use crate::bank::outcome::Outcome;
use crate::http::{self, Shared};
use crate::{Call, Callback, Error, Fault, Misreport, Order, PastOrder, Switches, Target};

/// A running gateway, and the controls over it.
///
/// Clones share one gateway, which stops when the last is dropped. A control that names an order
/// gives it back as it then stands, or fails with [`Error::UnknownOrder`].
///
/// ```
/// use satim_simulator::{Endpoint, Fault, Simulator};
///
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> std::io::Result<()> {
/// let gateway = Simulator::start().await?;
/// gateway.fault(Endpoint::Refund, Fault::LoseReply);
/// // Point the code under test at `gateway.base_url()`.
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Simulator {
    shared: Arc<Shared>,
    _stop: Arc<DropGuard>,
}

impl Simulator {
    /// Serves on a free loopback port, with the default switches.
    ///
    /// # Errors
    ///
    /// If no port can be opened.
    pub async fn start() -> io::Result<Self> {
        Self::builder().start().await
    }

    /// Chooses the address, the clock, the seed or the switches.
    pub fn builder() -> SimulatorBuilder {
        SimulatorBuilder::default()
    }

    pub(crate) fn new(shared: Arc<Shared>) -> Self {
        Self {
            _stop: Arc::new(shared.stop.clone().drop_guard()),
            shared,
        }
    }

    /// Its origin, such as `http://127.0.0.1:40123`.
    pub fn url(&self) -> String {
        self.shared.origin.clone()
    }

    /// The base URL for a client: the origin and `/payment/rest`.
    pub fn base_url(&self) -> String {
        format!("{}{}", self.shared.origin, API_PATH)
    }

    /// The API, the card page and the control routes, to call as a tower service or serve yourself.
    /// It is a router of axum 0.8.
    pub fn router(&self) -> Router {
        http::router(&self.shared)
    }

    fn control(
        &self,
        id: &str,
        act: impl FnOnce(&mut Gateway, Key) -> Result<(), Error>,
    ) -> Result<Order, Error> {
        self.shared.lock().control(id, act)
    }
}

/// The ledger.
impl Simulator {
    /// Every order, oldest first. This copies the whole ledger.
    pub fn orders(&self) -> Vec<Order> {
        self.shared.lock().ledger.orders()
    }

    /// The order with this gateway id.
    pub fn order(&self, id: &str) -> Option<Order> {
        self.control(id, |_, _| Ok(())).ok()
    }

    /// The order with this merchant's number, which finds one whose registration reply was lost.
    /// If several logins have used the number, it is the oldest of their orders.
    pub fn order_by_number(&self, number: &str) -> Option<Order> {
        let Gateway { ledger, logins, .. } = &*self.shared.lock();
        let logins = logins.all().into_iter();
        let keys = logins.filter_map(|login| ledger.by_number(&login.username, number));
        keys.min().map(|key| ledger.order(key))
    }

    /// Every call, oldest first, with those that named no order.
    pub fn calls(&self) -> Vec<Call> {
        self.shared.lock().ledger.calls.clone()
    }
}

/// The customer. Each of these fails with [`Error::Refused`] once the order has been paid,
/// cancelled or declined by the merchant, or its page has timed out.
impl Simulator {
    /// Pays with one of the [`cards`](crate::cards), 3-D Secure included. A card that the bank
    /// refuses is no error: the order is then declined, and can still be paid with another.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownCard`] if the number, spaces aside, is not a test card's.
    pub fn pay(&self, id: &str, card: &str) -> Result<Order, Error> {
        self.control(id, |gateway, key| gateway.pay(key, card))
    }

    /// Presses "Cancel" on the card page.
    pub fn cancel(&self, id: &str) -> Result<Order, Error> {
        self.control(id, |gateway, key| gateway.abandon(key, Outcome::Cancelled))
    }

    /// Times this one page out, without moving the clock.
    pub fn time_out(&self, id: &str) -> Result<Order, Error> {
        self.control(id, |gateway, key| gateway.abandon(key, Outcome::TimedOut))
    }

    /// Fails 3-D Secure, which gives `actionCode` -2006.
    pub fn fail_authentication(&self, id: &str) -> Result<Order, Error> {
        self.control(id, Gateway::fail_authentication)
    }

    /// Begins 3-D Secure and never ends it. The order stays at status 5, even past its page's
    /// deadline, until another of these controls ends it.
    pub fn stall_authentication(&self, id: &str) -> Result<Order, Error> {
        self.control(id, Gateway::stall_authentication)
    }
}

/// The person at SATIM's console. What they do is not among an order's calls.
impl Simulator {
    /// Refunds this many centimes; 0 refunds all that remains, as on the wire.
    ///
    /// # Errors
    ///
    /// [`Error::Refused`] if less than that remains, or nothing.
    pub fn refund(&self, id: &str, centimes: u64) -> Result<Order, Error> {
        self.control(id, |gateway, key| Ok(gateway.refund(key, centimes)?))
    }

    /// Captures this many centimes of a hold; 0 captures it all.
    ///
    /// # Errors
    ///
    /// [`Error::Refused`] if less than that is held, or nothing.
    pub fn deposit(&self, id: &str, centimes: u64) -> Result<Order, Error> {
        self.control(id, |gateway, key| Ok(gateway.deposit(key, centimes)?))
    }

    /// Undoes a payment or a hold.
    ///
    /// # Errors
    ///
    /// [`Error::Refused`] unless the order is at status 1 or 2.
    pub fn reverse(&self, id: &str) -> Result<Order, Error> {
        self.control(id, |gateway, key| Ok(gateway.reverse(key)?))
    }
}

/// The customer's bank.
impl Simulator {
    /// Takes the order's last refund back, with no callback.
    ///
    /// # Errors
    ///
    /// [`Error::Refused`] if nothing is refunded.
    pub fn undo_refund(&self, id: &str) -> Result<Order, Error> {
        self.control(id, |gateway, key| Ok(gateway.undo_refund(key)?))
    }
}

/// Faults. A call meets the oldest one that matches it, and no other.
impl Simulator {
    /// The next matching call meets this fault.
    pub fn fault(&self, on: impl Into<Target>, fault: Fault) {
        self.fault_times(on, fault, 1);
    }

    /// The next `times` matching calls meet this fault.
    pub fn fault_times(&self, on: impl Into<Target>, fault: Fault, times: u32) {
        self.shared
            .lock()
            .faults
            .arm(None, on.into(), fault, Some(times));
    }

    /// Every matching call meets this fault, until [`clear_faults`](Self::clear_faults).
    pub fn fault_until_cleared(&self, on: impl Into<Target>, fault: Fault) {
        self.shared.lock().faults.arm(None, on.into(), fault, None);
    }

    /// Forgets the faults that no call has met yet. Held and late calls stay.
    pub fn clear_faults(&self) {
        self.shared.lock().faults.clear();
    }

    /// Waits until a call is held, and gives the oldest such call.
    pub async fn held_call(&self) -> Call {
        loop {
            // Made before looking, so that a call held in between is not missed.
            let next = self.shared.call_held.notified();
            {
                let gateway = self.shared.lock();
                if let Some(held) = gateway.held.first() {
                    return gateway.ledger.calls[held.call].clone();
                }
            }
            next.await;
        }
    }

    /// Applies the held calls that are not applied yet, answers them all, and says how many.
    pub fn release(&self) -> usize {
        self.shared.lock().release()
    }

    /// Breaks the connections of the held calls, applies none, and says how many.
    pub fn discard_held(&self) -> usize {
        self.shared.lock().take_held().len()
    }

    /// Makes every reading of an order wrong in this way, on top of any earlier one, until
    /// [`clear_misreports`](Self::clear_misreports).
    pub fn misreport(&self, id: &str, misreport: Misreport) -> Result<Order, Error> {
        self.control(id, |gateway, key| {
            gateway.ledger[key].misreport(misreport);
            Ok(())
        })
    }

    /// Makes readings of an order true again.
    pub fn clear_misreports(&self, id: &str) -> Result<Order, Error> {
        self.control(id, |gateway, key| {
            gateway.ledger[key].distortion = None;
            Ok(())
        })
    }
}

/// The clock, the switches and callbacks.
impl Simulator {
    /// The simulator's time.
    pub fn now(&self) -> Timestamp {
        self.shared.lock().now
    }

    /// Moves the clock on. When this returns, pages have timed out, late calls have landed and
    /// unacknowledged payments are reversed; callbacks are on their way.
    pub fn advance(&self, by: Duration) {
        self.shared.lock().advance(by);
    }

    /// The switches as they are.
    pub fn switches(&self) -> Switches {
        self.shared.lock().switches.clone()
    }

    /// Changes switches.
    pub fn switch(&self, change: impl FnOnce(&mut Switches)) {
        // Not under the lock: `change` may well call the simulator.
        let mut switches = self.switches();
        change(&mut switches);
        self.shared.lock().switches = switches;
    }

    /// Every callback, oldest first, sent or not.
    pub fn callbacks(&self) -> Vec<Callback> {
        self.shared.lock().callbacks.all.clone()
    }

    /// Sends these callbacks in the background, one after another, whatever became of them before.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownCallback`] if an id is unknown; then none is sent.
    pub fn send_callbacks(&self, ids: &[usize]) -> Result<(), Error> {
        self.shared.lock().send_callbacks(ids)
    }
}

/// For `satim dev`, whose data outlives its addresses and its orders file. Not a public interface.
#[doc(hidden)]
impl Simulator {
    pub fn recreate(&self, order: PastOrder) -> Result<(), Error> {
        self.shared.lock().recreate(order, &self.shared.origin)
    }

    pub fn move_shop(&self, old_origin: &str, new_origin: &str) {
        self.shared.lock().move_shop(old_origin, new_origin);
    }
}

impl fmt::Debug for Simulator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulator")
            .field("url", &self.shared.origin)
            .finish_non_exhaustive()
    }
}
