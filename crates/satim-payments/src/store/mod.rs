//! Payments in the database. The SQL is written once and runs on both engines.

mod account;
mod account_rows;
mod active;
mod apps;
mod backfill;
mod change;
mod clicks;
mod columns;
mod commit;
mod commons;
mod create;
mod customers;
mod erasure;
mod followers;
mod found;
mod inside;
mod list;
mod load;
mod logins;
mod matching;
mod movements;
mod observe;
mod restored;
mod retention;
mod rows;
mod search_index;
mod search_lines;
mod totals;
mod waiting;
mod watchers;
mod whole;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use satim_inbox::{Database, Migration, Outbox};
use tokio::sync::Semaphore;

pub(crate) use account::SEARCH_JOB;
pub(crate) use active::{Activity, Place};
pub use apps::{app_of_checkout_token, overview_of_apps, unsettled};
pub use columns::{Columns, as_stored, centimes, to_json};
pub(crate) use commit::JOB_KIND;
pub use erasure::{ERASED_A_COMMIT, Erased};
pub use followers::{Follower, Recognised, Transition};
pub(crate) use load::Lookup;
pub use load::rows_of;
pub use logins::has_orders;
pub use movements::{MOVEMENT_COLUMNS, read_movement};
pub(crate) use observe::Progress;
pub use restored::{expect_refunds_from_a_copy, let_others_write};
pub use retention::Step;
pub use waiting::{Waiter, Waiting, waiting_in_apps};
pub(crate) use watchers::Reach;

use self::commons::Commons;
use crate::Error;
use crate::model::{Links, Payment};
use crate::rules::Timing;

/// The condition that keeps a scoped query within its app and environment (J2).
const OURS: &str = "app = $1 AND environment = $2";
/// The versions of the `pay_…` tables.
pub const MIGRATIONS: &[Migration] = &[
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
        // SQLite's script makes its own index of this name.
        "pay_attempts_order_number ON pay_attempts (app, environment, order_number)
         WHERE order_number IS NOT NULL",
        "pay_attempts_set_aside ON pay_attempts (app, environment, payment_id) WHERE set_aside",
        "pay_attempts_approval_code ON pay_attempts (app, environment, approval_code, payment_id)
         WHERE approval_code IS NOT NULL",
        "pay_payments_customer ON pay_payments (app, environment, customer_id, id)
         WHERE customer_id IS NOT NULL",
    ]),
];

/// Creates or migrates the `pay_…` tables, which all apps share.
///
/// # Errors
/// If the database fails, or was written by a newer release.
pub async fn migrate(database: &Database) -> Result<(), Error> {
    database.migrate("pay_migrations", MIGRATIONS).await?;
    Box::pin(backfill::derive_movements(database)).await?;
    let commons = database.shared::<Commons>();
    commons.is_migrated.store(true, Ordering::Relaxed);
    Ok(())
}

#[derive(Debug)]
pub(crate) struct Store {
    pub database: Database,
    pub outbox: Outbox,
    pub timing: Timing,
    pub keys: account::Keys,
    pub followers: followers::Followers,
    links: Links,
    /// How many payments it has created.
    created: AtomicUsize,
    commons: Arc<Commons>,
    /// For the changes that have left their group.
    turns_alone: Semaphore,
}

impl Store {
    pub(crate) async fn open(
        outbox: Outbox,
        timing: Timing,
        links: Links,
        former_accounts: &[String],
        account: &String,
        is_trial: bool,
    ) -> Result<Self, Error> {
        let database = outbox.database().clone();
        let commons = database.shared::<Commons>();
        if !commons.is_migrated.load(Ordering::Relaxed) {
            migrate(&database).await?;
        }
        // The first payment is dated before any transaction has compared the clocks (J3).
        database.follow_the_clock().await?;
        let keys = match is_trial {
            true => account::Keys::for_a_trial(account),
            false => account::Keys::open(&database, former_accounts, account).await?,
        };
        let store = Self {
            database,
            outbox,
            timing,
            keys,
            followers: followers::Followers::default(),
            links,
            created: AtomicUsize::default(),
            commons,
            turns_alone: Semaphore::new(change::ALONE_AT_ONCE),
        };
        store.pack_references().await;
        Ok(store)
    }

    pub(crate) fn app(&self) -> &str {
        self.database.scope().app()
    }

    /// Gives a payment that has no checkout link its own.
    pub(crate) fn linked(&self, mut payment: Payment) -> Payment {
        if payment.checkout_token.is_empty() {
            payment.checkout_token = self.keys.first().checkout_token(&payment.id);
        }
        self.with_url(payment)
    }

    /// Rows do not hold the link's address, which each opening of an app has in its settings.
    fn with_url(&self, mut payment: Payment) -> Payment {
        payment.checkout_url = self.links.checkout(&payment.checkout_token);
        payment
    }
}
