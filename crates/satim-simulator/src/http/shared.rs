use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::bank::Gateway;

/// Saves what has changed in the gateway.
pub(crate) type Keeper = Box<dyn FnMut(&mut Gateway) + Send>;

/// What the routes, the courier and the test's handle share.
pub(crate) struct Shared {
    pub(crate) gateway: Mutex<Gateway>,
    pub(crate) keeper: Option<Mutex<Keeper>>,
    pub(crate) origin: String,
    /// Whether form URLs use the host that the caller used, rather than `origin`.
    pub(crate) follows_host: bool,
    pub(crate) has_socket: bool,
    pub(crate) latency: Duration,
    pub(crate) call_held: Notify,
    pub(crate) stop: CancellationToken,
}

/// The gateway, locked. Its changes are saved before the lock is let go, so nobody is told of one
/// that a kill could lose.
pub(crate) struct Locked<'a> {
    gateway: MutexGuard<'a, Gateway>,
    keeper: Option<&'a Mutex<Keeper>>,
}

impl Shared {
    /// The gateway, with everything that time has brought about already done.
    pub(crate) fn lock(&self) -> Locked<'_> {
        let mut gateway = self.gateway.lock().unwrap_or_else(PoisonError::into_inner);
        gateway.catch_up();
        Locked {
            gateway,
            keeper: self.keeper.as_ref(),
        }
    }
}

impl Deref for Locked<'_> {
    type Target = Gateway;

    fn deref(&self) -> &Gateway {
        &self.gateway
    }
}

impl DerefMut for Locked<'_> {
    fn deref_mut(&mut self) -> &mut Gateway {
        &mut self.gateway
    }
}

impl Drop for Locked<'_> {
    fn drop(&mut self) {
        if let Some(keeper) = self.keeper {
            keeper.lock().unwrap_or_else(PoisonError::into_inner)(&mut self.gateway);
        }
    }
}
