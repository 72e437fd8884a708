//! Which orders have been handed to the shop already.

use std::collections::{HashSet, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

use futures_util::future::BoxFuture;

use super::BoxError;
use crate::OrderId;

const MEMORY_CAPACITY: usize = 10_000;

/// Remembers the orders that are finished, so that each is handed to the shop once.
///
/// **A crash between the mark and the fulfilment loses the order.** The handler marks an order and
/// then returns it. If the process dies, the future is dropped or the shop's own code fails before
/// the order is fulfilled, every later callback calls it a duplicate: the customer has paid and
/// gets nothing. The `satim-payments` crate is the way that does not lose it: it commits the
/// payment and its event in one transaction, and delivers the event until the shop accepts it.
///
/// Without a store of yours, a handler keeps the last 10,000 orders in memory. That forgets them
/// at a restart and is not seen by other instances, so an order can be handed over again. The
/// `redis` feature adds `RedisStore`; over SQL, `mark` is `INSERT … ON CONFLICT DO NOTHING`.
///
/// ```
/// use std::collections::HashSet;
///
/// use satim::OrderId;
/// use satim::callback::{BoxError, ProcessedOrders};
///
/// struct Unbounded(tokio::sync::Mutex<HashSet<OrderId>>);
///
/// impl ProcessedOrders for Unbounded {
///     async fn contains(&self, id: &OrderId) -> Result<bool, BoxError> {
///         Ok(self.0.lock().await.contains(id))
///     }
///
///     async fn mark(&self, id: &OrderId) -> Result<bool, BoxError> {
///         Ok(self.0.lock().await.insert(id.clone()))
///     }
/// }
/// ```
pub trait ProcessedOrders: Send + Sync + 'static {
    /// Whether the order is marked. This must claim nothing: it is also asked about unpaid orders,
    /// whose payment may yet come.
    fn contains(&self, id: &OrderId) -> impl Future<Output = Result<bool, BoxError>> + Send;

    /// Marks the order in one atomic step, and says whether this call was the one that did.
    /// Of all the calls for an order, from every instance, only one may say `true`.
    fn mark(&self, id: &OrderId) -> impl Future<Output = Result<bool, BoxError>> + Send;
}

/// [`ProcessedOrders`] as a trait object, which spares the handler a type parameter.
pub(super) trait AnyStore: Send + Sync {
    fn is_marked<'a>(&'a self, id: &'a OrderId) -> BoxFuture<'a, Result<bool, BoxError>>;
    fn try_mark<'a>(&'a self, id: &'a OrderId) -> BoxFuture<'a, Result<bool, BoxError>>;
}

impl<S: ProcessedOrders> AnyStore for S {
    fn is_marked<'a>(&'a self, id: &'a OrderId) -> BoxFuture<'a, Result<bool, BoxError>> {
        Box::pin(self.contains(id))
    }

    fn try_mark<'a>(&'a self, id: &'a OrderId) -> BoxFuture<'a, Result<bool, BoxError>> {
        Box::pin(self.mark(id))
    }
}

/// The default store. When it is full, the oldest mark goes.
#[derive(Default)]
pub(super) struct MemoryStore(Mutex<Marks>);

#[derive(Default)]
struct Marks {
    ids: HashSet<OrderId>,
    oldest_first: VecDeque<OrderId>,
}

impl MemoryStore {
    fn marks(&self) -> MutexGuard<'_, Marks> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ProcessedOrders for MemoryStore {
    async fn contains(&self, id: &OrderId) -> Result<bool, BoxError> {
        Ok(self.marks().ids.contains(id))
    }

    async fn mark(&self, id: &OrderId) -> Result<bool, BoxError> {
        let Marks { ids, oldest_first } = &mut *self.marks();
        let is_first = ids.insert(id.clone());
        if is_first {
            oldest_first.push_back(id.clone());
        }
        if let Some(oldest) = oldest_first.pop_front_if(|_| ids.len() > MEMORY_CAPACITY) {
            ids.remove(&oldest);
        }
        Ok(is_first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn memory_keeps_the_last_ten_thousand_orders() {
        let store = MemoryStore::default();
        let id = |n: usize| n.to_string().parse().unwrap();
        for n in 0..10_000 {
            assert!(store.mark(&id(n)).await.unwrap());
        }
        assert!(!store.mark(&id(0)).await.unwrap());
        assert!(store.contains(&id(0)).await.unwrap());

        assert!(store.mark(&id(10_000)).await.unwrap());
        assert!(!store.contains(&id(0)).await.unwrap());
        assert!(store.contains(&id(1)).await.unwrap());
        assert_eq!(store.marks().oldest_first.len(), 10_000);
    }
}
