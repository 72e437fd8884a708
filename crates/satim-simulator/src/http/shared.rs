use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::bank::Gateway;

/// What the routes, the courier and the test's handle share.
pub(crate) struct Shared {
    pub(crate) gateway: Mutex<Gateway>,
    pub(crate) origin: String,
    /// Whether form URLs use the host that the caller used, rather than `origin`.
    pub(crate) follows_host: bool,
    pub(crate) has_socket: bool,
    pub(crate) latency: Duration,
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
