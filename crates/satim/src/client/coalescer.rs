//! Lets identical calls that overlap share one request.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, WeakShared};
use sha2::{Digest, Sha256};

use crate::reply::Reply;
use crate::{Endpoint, Error, Request};

pub(super) type Answer = Result<Arc<Reply>, Error>;
type Flight = BoxFuture<'static, Answer>;

/// The body is hashed because it holds the password.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key(Endpoint, [u8; 32]);

impl Key {
    pub(super) fn of(request: &Request) -> Self {
        Self(request.endpoint(), Sha256::digest(request.body()).into())
    }
}

#[derive(Clone, Default)]
pub(super) struct Coalescer(Arc<Mutex<Flights>>);

/// Only callers hold a flight strongly: any of them drives it, and it ends with the last.
#[derive(Default)]
struct Flights {
    by_key: HashMap<Key, (u64, WeakShared<Flight>)>,
    started: u64,
}

impl Coalescer {
    /// The flight under way for `key`, or else a new one that runs `call`.
    pub(super) fn share(
        &self,
        key: Key,
        call: impl Future<Output = Answer> + Send + 'static,
    ) -> Shared<Flight> {
        let mut flights = self.lock();
        if let Some(flight) = flights
            .by_key
            .get(&key)
            .and_then(|(_, flight)| flight.upgrade())
        {
            return flight;
        }
        flights.started += 1;
        let number = flights.started;
        let landing = Landing {
            coalescer: self.clone(),
            key,
            number,
        };
        let flight = async move {
            let _landing = landing;
            call.await
        };
        let flight = flight.boxed().shared();
        flights
            .by_key
            .extend(flight.downgrade().map(|weak| (key, (number, weak))));
        flight
    }

    /// Marks a change at the gateway, which lasts until the guard is dropped. No read that began
    /// before its start, or before its end, serves a caller who comes after.
    pub(super) fn change(&self) -> Change<'_> {
        self.forget_reads();
        Change(self)
    }

    fn forget_reads(&self) {
        self.lock()
            .by_key
            .retain(|Key(endpoint, _), _| !endpoint.is_read());
    }

    fn lock(&self) -> MutexGuard<'_, Flights> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Change<'a>(&'a Coalescer);

impl Drop for Change<'_> {
    fn drop(&mut self) {
        self.0.forget_reads();
    }
}

/// Takes a flight off the table when it ends or is abandoned, unless a newer one has its place.
struct Landing {
    coalescer: Coalescer,
    key: Key,
    number: u64,
}

impl Drop for Landing {
    fn drop(&mut self) {
        let mut flights = self.coalescer.lock();
        if flights
            .by_key
            .get(&self.key)
            .is_some_and(|(number, _)| *number == self.number)
        {
            flights.by_key.remove(&self.key);
        }
    }
}
