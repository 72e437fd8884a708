use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::{FutureExt, TryFutureExt};

use super::handler::{Lookup, Parts};
use super::locks::OrderLocks;
use super::rate_limit::SlidingWindow;
use super::store::{AnyStore, MemoryStore};
use super::{BoxError, Handler, ProcessedOrders, Verifier};
use crate::{Client, Error, Expected, OrderId};

const MIN_WINDOW: Duration = Duration::from_secs(1);

/// The options of a [`Handler`]. Only [`verifier`](Self::verifier) must be given.
#[must_use]
pub struct HandlerBuilder {
    client: Client,
    lookup: Lookup,
    verifier: Option<Verifier>,
    store: Option<Box<dyn AnyStore>>,
    max_callbacks_per_window: usize,
    rate_limit_window: Duration,
    suppress_multi_instance_warning: bool,
}

impl Handler {
    /// Starts on a handler that reads orders through `client`.
    ///
    /// `lookup` finds an order in the shop's own records. It gives the [`Amount`](crate::Amount)
    /// or the [`Expected`] that a payment must match, or `None` for an order that is not the shop's.
    pub fn builder<F, E>(
        client: Client,
        lookup: impl Fn(OrderId) -> F + Send + Sync + 'static,
    ) -> HandlerBuilder
    where
        F: Future<Output = Result<Option<E>, BoxError>> + Send + 'static,
        E: Into<Expected>,
    {
        HandlerBuilder {
            client,
            lookup: Box::new(move |id| lookup(id).map_ok(|found| found.map(E::into)).boxed()),
            verifier: None,
            store: None,
            max_callbacks_per_window: 100,
            rate_limit_window: Duration::from_mins(1),
            suppress_multi_instance_warning: false,
        }
    }
}

impl HandlerBuilder {
    /// How checksums are checked. To go without, say so with [`Verifier::unverified`].
    pub fn verifier(mut self, verifier: Verifier) -> Self {
        self.verifier = Some(verifier);
        self
    }

    /// Where finished orders are remembered. Default: the last 10,000, in this handler's memory.
    pub fn store(mut self, store: impl ProcessedOrders) -> Self {
        self.store = Some(Box::new(store));
        self
    }

    /// How many callbacks a window admits, for all orders together. Default: 100. At least 1.
    ///
    /// Size it for the shop's busiest minute: the gateway gives up on a callback after three tries.
    pub fn max_callbacks_per_window(mut self, count: usize) -> Self {
        self.max_callbacks_per_window = count;
        self
    }

    /// The length of the sliding window. Default: one minute. At least one second.
    pub fn rate_limit_window(mut self, length: Duration) -> Self {
        self.rate_limit_window = length;
        self
    }

    /// Silences the warning that is logged when no [`store`](Self::store) is given. Default: no.
    pub fn suppress_multi_instance_warning(mut self, suppress: bool) -> Self {
        self.suppress_multi_instance_warning = suppress;
        self
    }

    /// Makes the handler.
    ///
    /// # Errors
    ///
    /// Fails if no verifier was given, or if the rate limit is out of range.
    pub fn build(self) -> Result<Handler, Error> {
        let verifier = self.verifier.ok_or_else(|| {
            Error::invalid(
                "verifier",
                "is missing: give the bank's secret with Verifier::hmac or its key with \
                 Verifier::rsa, or opt out with Verifier::unverified",
            )
        })?;
        if self.max_callbacks_per_window == 0 {
            return Err(Error::invalid(
                "max_callbacks_per_window",
                "must be at least 1",
            ));
        }
        if self.rate_limit_window < MIN_WINDOW {
            return Err(Error::invalid(
                "rate_limit_window",
                "must be at least one second",
            ));
        }
        if self.store.is_none() && !self.suppress_multi_instance_warning {
            tracing::warn!(
                "processed orders are kept in memory, so a restart or a second instance can \
                 fulfil an order twice; give the callback handler a shared store"
            );
        }
        let window = SlidingWindow::new(self.max_callbacks_per_window, self.rate_limit_window);
        Ok(Handler(Arc::new(Parts {
            // A read that began before a callback came may not have its news.
            client: self.client.without_coalescing(),
            lookup: self.lookup,
            verifier,
            window: Mutex::new(window),
            locks: OrderLocks::default(),
            store: self.store.unwrap_or_else(|| Box::<MemoryStore>::default()),
        })))
    }
}

impl fmt::Debug for HandlerBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HandlerBuilder")
            .field("verifier", &self.verifier)
            .finish_non_exhaustive()
    }
}
