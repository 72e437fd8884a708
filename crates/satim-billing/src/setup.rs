//! Opening: the tables, and the tie that keeps links and bills in step with their payments.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use satim_inbox::{Database, Migration, Transaction};
use satim_payments::internal::{Follower, Recognised, Transition};
use satim_payments::{CustomerId, Error, Payment, Payments};

use crate::handle::Billing;
use crate::{bills, links};

/// The versions of the `billing_…` tables.
pub const MIGRATIONS: &[Migration] = &[Migration::new(
    include_str!("../migrations/sqlite/1.sql"),
    include_str!("../migrations/postgres/1.sql"),
)];

/// One for each pool, so that opening another app costs no query.
#[derive(Default)]
struct IsMigrated(AtomicBool);

/// Creates or migrates the `billing_…` tables, which all apps share.
///
/// # Errors
/// If the database fails, or was written by a newer release.
pub async fn migrate(database: &Database) -> Result<(), Error> {
    database.migrate("billing_migrations", MIGRATIONS).await?;
    (database.shared::<IsMigrated>().0).store(true, Ordering::Relaxed);
    Ok(())
}

impl Billing {
    /// Creates or migrates the `billing_…` tables in the payments' database.
    ///
    /// From then on these `payments`, and their clones, keep links and bills up to date. Call it
    /// before a worker runs their jobs: without it, the payment of a link or a bill cannot change.
    ///
    /// # Errors
    /// If the database fails, or was written by a newer release.
    pub async fn open(payments: Payments) -> Result<Self, Error> {
        let database = payments.database();
        if !database.shared::<IsMigrated>().0.load(Ordering::Relaxed) {
            migrate(database).await?;
        }
        payments.add_follower(Arc::new(Origins));
        Ok(Self { payments })
    }
}

#[derive(Debug)]
struct Origins;

impl Follower for Origins {
    fn keeps_origins(&self) -> bool {
        true
    }

    fn follow<'a>(
        &'a self,
        tx: &'a mut Transaction,
        transitions: &'a [Transition<'a>],
    ) -> BoxFuture<'a, Result<(), Error>> {
        async move {
            links::follow(tx, transitions).await?;
            bills::follow(tx, transitions).await
        }
        .boxed()
    }

    fn erase<'a>(
        &'a self,
        tx: &'a mut Transaction,
        payments: &'a [&'a Payment],
    ) -> BoxFuture<'a, Result<(), Error>> {
        links::forget_requests(tx, payments).boxed()
    }

    fn names<'a>(
        &'a self,
        tx: &'a mut Transaction,
        customer: &'a CustomerId,
    ) -> BoxFuture<'a, Result<bool, Error>> {
        bills::names(tx, customer).boxed()
    }

    fn recognise<'a>(
        &'a self,
        tx: &'a mut Transaction,
        lost: &'a Payment,
    ) -> BoxFuture<'a, Result<Option<Recognised>, Error>> {
        async move {
            match links::recognise(tx, lost).await? {
                None => bills::recognise(tx, lost).await,
                found => Ok(found),
            }
        }
        .boxed()
    }
}
