//! Payments in the database. The SQL is written once and runs on both engines.

mod active;
mod columns;
mod commit;
mod list;
mod load;
mod rows;
mod totals;

use satim_inbox::{Database, Migration, Outbox};
use tokio::sync::broadcast;

pub(crate) use active::{Activity, Place};
pub(crate) use columns::as_stored;
pub(crate) use commit::{JOB_KIND, Progress};
pub(crate) use load::Lookup;

use crate::Error;
use crate::model::PaymentId;
use crate::rules::Timing;
use crate::service::Links;

/// The condition that keeps a scoped query within its app and environment (J2).
const OURS: &str = "app = $1 AND environment = $2";
const MIGRATIONS: &[Migration] = &[Migration::new(
    include_str!("../../migrations/sqlite/1.sql"),
    include_str!("../../migrations/postgres/1.sql"),
)];
/// A waiter that falls further behind than this simply looks at its payment again.
const COMMITS_REMEMBERED: usize = 256;

#[derive(Debug)]
pub(crate) struct Store {
    pub database: Database,
    pub outbox: Outbox,
    pub timing: Timing,
    links: Links,
    commits: broadcast::Sender<PaymentId>,
}

impl Store {
    pub(crate) async fn open(outbox: Outbox, timing: Timing, links: Links) -> Result<Self, Error> {
        let database = outbox.database().clone();
        database.migrate("pay_migrations", MIGRATIONS).await?;
        let commits = broadcast::Sender::new(COMMITS_REMEMBERED);
        Ok(Self {
            database,
            outbox,
            timing,
            links,
            commits,
        })
    }

    /// The payments that this process changes from now on.
    pub(crate) fn commits(&self) -> broadcast::Receiver<PaymentId> {
        self.commits.subscribe()
    }
}
