//! Payments in the database. The SQL is written once and runs on both engines.

mod account;
mod active;
mod apps;
mod change;
mod clicks;
mod columns;
mod commit;
mod create;
mod found;
mod list;
mod load;
mod logins;
mod matching;
mod observe;
mod references;
mod restored;
mod rows;
mod totals;
mod watchers;

use std::sync::atomic::AtomicUsize;

use satim_inbox::{Database, GroupCommit, Migration, Outbox};

pub(crate) use account::SEARCH_JOB;
pub(crate) use active::{Activity, Place};
pub use apps::{app_of_checkout_token, overview_of_apps, unsettled};
pub(crate) use columns::as_stored;
pub(crate) use commit::JOB_KIND;
pub(crate) use load::Lookup;
pub use logins::has_orders;
pub(crate) use observe::Progress;
pub use restored::expect_refunds_from_a_copy;
pub(crate) use watchers::Reach;

use crate::Error;
use crate::model::{Links, Payment};
use crate::rules::Timing;

/// The condition that keeps a scoped query within its app and environment (J2).
const OURS: &str = "app = $1 AND environment = $2";
const MIGRATIONS: &[Migration] = &[
    Migration::new(
        include_str!("../../migrations/sqlite/1.sql"),
        include_str!("../../migrations/postgres/1.sql"),
    ),
    Migration::new(
        include_str!("../../migrations/sqlite/2.sql"),
        include_str!("../../migrations/postgres/2.sql"),
    )
    .with_indexes(&[
        // A checkout link does not name its app, so the token comes first.
        "UNIQUE pay_payments_link ON pay_payments (checkout_token, environment, app)
         WHERE checkout_token IS NOT NULL",
    ]),
];

/// Creates or migrates the `pay_…` tables, which all apps share.
///
/// # Errors
/// If the database fails, or was written by a newer release.
pub async fn migrate(database: &Database) -> Result<(), Error> {
    Ok(database.migrate("pay_migrations", MIGRATIONS).await?)
}

#[derive(Debug)]
pub(crate) struct Store {
    pub database: Database,
    pub outbox: Outbox,
    pub timing: Timing,
    pub keys: account::Keys,
    links: Links,
    /// How many payments this process has created.
    created: AtomicUsize,
    creations: GroupCommit<create::Creation>,
    changes: GroupCommit<change::Change>,
    account_changes: GroupCommit<change::Change>,
    watchers: watchers::Watchers,
}

impl Store {
    pub(crate) async fn open(
        outbox: Outbox,
        timing: Timing,
        links: Links,
        former_accounts: &[String],
        account: &String,
    ) -> Result<Self, Error> {
        let database = outbox.database().clone();
        migrate(&database).await?;
        let keys = account::Keys::open(&database, former_accounts, account).await?;
        let store = Self {
            database,
            outbox,
            timing,
            keys,
            links,
            created: AtomicUsize::default(),
            creations: GroupCommit::default(),
            changes: GroupCommit::default(),
            account_changes: GroupCommit::default(),
            watchers: watchers::Watchers::default(),
        };
        store.pack_references().await;
        Ok(store)
    }

    /// Gives a payment that has no checkout link its own.
    pub(crate) fn linked(&self, mut payment: Payment) -> Payment {
        if payment.checkout_token.is_empty() {
            payment.checkout_token = self.keys.first().checkout_token(&payment.id);
        }
        payment.checkout_url = self.links.checkout(&payment.checkout_token);
        payment
    }
}
