//! What an application calls. Each call checks its input, has the store apply a rule, and
//! perhaps waits for the payment's job.

mod amendments;
mod attempts;
mod builder;
mod customers;
mod erasure;
mod inside;
mod items;
mod new_payment;
mod operations;
mod queries;
mod reads;
mod recovery;
mod reviews;
pub mod text;
mod timeline;
mod visitors;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use satim::Client;
use satim_inbox::{Kind, Retries, Worker};

pub use attempts::PaymentPage;
pub use builder::{DEFAULT_READS_PER_SECOND, PaymentsBuilder};
pub use new_payment::{Created, NewPayment, Origin};
pub use operations::NewOperation;
pub use queries::PaymentList;
pub use reads::Synced;
pub use recovery::Adopted;

use crate::Error;
use crate::job::{Logins, PaymentJob};
use crate::model::{Attempt, Links};
use crate::store::{JOB_KIND, Store};

/// A job mostly waits for the gateway, so many run at once.
const JOBS_AT_ONCE: usize = 128;
/// A run only fails when the database does. It is retried for ever (P3).
const RETRY_WAITS: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(30));
/// Longer than a run's calls can take: each has the gateway's own timeout.
const RUN_TIMEOUT: Duration = Duration::from_secs(4 * 3600);

/// A shop's payments. Cheap to clone.
///
/// Any call may also fail with [`ErrorKind::Storage`](crate::ErrorKind::Storage), and can then be
/// repeated as it was.
#[derive(Clone, Debug)]
pub struct Payments {
    pub(crate) inner: Arc<Inner>,
}

#[derive(Debug)]
pub(crate) struct Inner {
    pub store: Arc<Store>,
    /// The present account's, which makes every new order.
    pub client: Client,
    pub reads_per_second: u32,
    logins: Arc<Logins>,
    reads_per_second_on_host: u32,
    is_suspended: bool,
    links: Links,
    max_wait: Duration,
    visitors: visitors::Visitors,
}

impl Inner {
    /// M4: an order whose account this process lacks can be neither acknowledged nor refunded.
    fn ensure_login_for(&self, attempt: &Attempt) -> Result<(), Error> {
        match self.logins.has(self.store.keys.account_of(attempt)) {
            true => Ok(()),
            false => Err(Error::account_missing()),
        }
    }
}

impl Payments {
    /// Has `worker` run the payments' jobs. Nothing is read, paid or refunded unless some worker does.
    ///
    /// # Errors
    /// If the worker already runs a kind of job named `payment`, or is of another app or environment.
    pub fn register_job(&self, worker: Worker) -> Result<Worker, satim_inbox::Error> {
        let inner = &self.inner;
        worker.check_scope(&inner.store.database)?;
        let host = inner.client.base_url().split('/').nth(2);
        let kind = Kind::new(JOB_KIND)?
            .concurrency(JOBS_AT_ONCE)
            .rate_cap(inner.reads_per_second)
            .shared_rate_cap(host.unwrap_or_default(), inner.reads_per_second_on_host)
            .retries(Retries::forever(RETRY_WAITS.0, RETRY_WAITS.1))
            .timeout(RUN_TIMEOUT);
        let job = PaymentJob::new(
            Arc::clone(&inner.store),
            Arc::clone(&inner.logins),
            inner.reads_per_second,
        );
        worker.register(kind, job)
    }

    /// Whether it was opened as [`suspended`](PaymentsBuilder::suspended).
    pub fn is_suspended(&self) -> bool {
        self.inner.is_suspended
    }

    /// The time by the clock that payments go by.
    pub fn now(&self) -> Timestamp {
        self.inner.store.database.now()
    }
}
