//! The steps, in their order.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use futures_util::future::{BoxFuture, try_join};
use tokio::time::Instant;

use super::locks::OrderLocks;
use super::rate_limit::SlidingWindow;
use super::store::AnyStore;
use super::{BoxError, Callback, Rejection, Verified, Verifier};
use crate::{Client, Error, ErrorKind, Expected, Order, OrderId};

pub(super) type Lookup =
    Box<dyn Fn(OrderId) -> BoxFuture<'static, Result<Option<Expected>, BoxError>> + Send + Sync>;

/// Turns an untrusted callback into an order read from the gateway. See the [module](super).
///
/// Clones share the rate limit, the locks and the store.
///
/// # Dropped futures
///
/// A call may be dropped at any point: its lock is freed, and the next call for the order carries
/// on. But an order that has been marked is not handed over again. A web server drops a request's
/// future when the sender hangs up, so run the call and the fulfilment together in a spawned task.
#[derive(Clone)]
pub struct Handler(pub(super) Arc<Parts>);

pub(super) struct Parts {
    pub(super) client: Client,
    pub(super) lookup: Lookup,
    pub(super) verifier: Verifier,
    pub(super) window: Mutex<SlidingWindow>,
    pub(super) locks: OrderLocks,
    pub(super) store: Box<dyn AnyStore>,
}

impl Handler {
    /// Checks the callback, and reads the order that it names.
    ///
    /// # Errors
    ///
    /// A [`Rejection`] gives the reason, and the HTTP status to answer with.
    pub async fn inspect(&self, callback: &Callback) -> Result<Verified, Rejection> {
        // Before the rate limit, so that forgeries cannot fill the window.
        self.0.verifier.check(callback)?;
        if !self.admit() {
            return Err(Rejection::RateLimited);
        }
        self.reconcile(callback.order_id()).await
    }

    /// [`inspect`](Self::inspect), with `None` for a bad signature, a full window or an unknown
    /// order. Do not answer `None` with 200: it may be a real payment that met the rate limit.
    ///
    /// # Errors
    ///
    /// A mismatch, and a failure of the gateway, the lookup or the store, are still errors.
    pub async fn verify(&self, callback: &Callback) -> Result<Option<Verified>, Rejection> {
        use Rejection::{BadSignature, RateLimited, UnknownOrder};
        match self.inspect(callback).await {
            Err(BadSignature(_) | RateLimited | UnknownOrder) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Steps 4 to 8 alone, for the customer's return, which is never signed, and for a timer.
    ///
    /// It shares its locks and marks with callbacks, so whichever comes first gets the order to
    /// fulfil. It neither uses nor obeys the rate limit.
    ///
    /// # Errors
    ///
    /// As [`inspect`](Self::inspect), less the signature and the rate limit.
    #[tracing::instrument(name = "satim.callback", skip_all, fields(order_id = %id))]
    pub async fn reconcile(&self, id: &OrderId) -> Result<Verified, Rejection> {
        let Parts {
            lookup,
            locks,
            store,
            ..
        } = &*self.0;
        let verified = |order, duplicate| Verified {
            order_id: id.clone(),
            order,
            duplicate,
        };

        let turn = locks.wait_for(id).await;
        if let Some(order) = turn.shared_answer() {
            return Ok(verified(order, true));
        }

        let (marked, expected) = try_join(
            async { store.is_marked(id).await.map_err(Rejection::Store) },
            async { lookup(id.clone()).await.map_err(Rejection::Lookup) },
        )
        .await?;
        let expected = expected.ok_or(Rejection::UnknownOrder)?;

        let read = if marked {
            self.read_again(id, expected).await
        } else {
            self.0.client.confirm(id, expected).await
        };
        let order = read.map_err(|error| match error.kind() {
            ErrorKind::Mismatch => Rejection::Mismatch(error),
            _ => Rejection::Gateway(error),
        })?;

        // A payment may still follow, so this reading is neither marked (A8) nor shared.
        if !order.state().is_terminal() {
            return Ok(verified(order, marked));
        }
        let is_first = !marked && store.try_mark(id).await.map_err(Rejection::Store)?;
        // No await from here on: the order is marked, and must reach the caller.
        turn.share(&order);
        Ok(verified(order, !is_first))
    }

    fn admit(&self) -> bool {
        // The clock is read under the lock, which keeps the window's times in order.
        let mut window = self.0.window.lock().unwrap_or_else(PoisonError::into_inner);
        window.admit(Instant::now())
    }

    /// A replay is not acknowledged again, unless the terminal has no other way to read an order.
    async fn read_again(&self, id: &OrderId, expected: Expected) -> Result<Order, Error> {
        let client = &self.0.client;
        match client.status(id).await {
            Err(error) if is_denied_or_absent(&error) => client.confirm(id, expected).await,
            read => read?.verified_if_paid(expected),
        }
    }
}

fn is_denied_or_absent(error: &Error) -> bool {
    error.kind() == ErrorKind::InvalidCredentials || error.http_status() == Some(404)
}

impl fmt::Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handler")
            .field("verifier", &self.0.verifier)
            .finish_non_exhaustive()
    }
}
