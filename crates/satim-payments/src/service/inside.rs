//! What links and bills need of payments, mostly inside their own transactions (B1).

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use satim::Amount;
use satim_inbox::{Database, Transaction};

use super::text;
use crate::model::{Payment, PaymentId, Status};
use crate::rules::requests;
use crate::store::Follower;
use crate::{Error, Payments};

#[doc(hidden)]
impl Payments {
    /// The database that holds them.
    pub fn database(&self) -> &Database {
        &self.inner.store.database
    }

    /// The address of a customer's page, from its path under `/pay/`.
    pub fn page_url(&self, path: &str) -> String {
        self.inner.links.checkout(path)
    }

    /// Fails, naming `field`, if the terminal does not take this amount.
    pub fn check_amount(&self, field: &'static str, amount: Amount) -> Result<(), Error> {
        let checked = self.inner.client.check_amount(amount);
        checked.map_err(|error| Error::refused_value(field, &error))
    }

    /// Call it before anything changes a payment.
    pub fn add_follower(&self, follower: Arc<dyn Follower>) {
        self.inner.store.followers.add(follower);
    }

    /// Those of the payments that exist.
    pub async fn get_all(&self, ids: &[&PaymentId]) -> Result<HashMap<PaymentId, Payment>, Error> {
        let distinct = Vec::from_iter(BTreeSet::from_iter(ids.iter().copied()));
        let found = self.inner.store.find_all(&distinct).await?;
        Ok(found.into_iter().map(|it| (it.id.clone(), it)).collect())
    }

    /// The payment, which nothing else changes until the transaction ends.
    pub async fn lock_in(&self, tx: &mut Transaction, id: &PaymentId) -> Result<Payment, Error> {
        self.inner.store.lock_in(tx, id).await
    }

    /// The payments that hold these references, locked as by [`lock_in`](Self::lock_in).
    pub async fn lock_holders_in(
        &self,
        tx: &mut Transaction,
        references: &[String],
    ) -> Result<Vec<Payment>, Error> {
        self.inner.store.lock_holders_in(tx, references).await
    }

    /// Cancels an open payment, so that any money which comes for it goes to a review.
    pub async fn cancel_in(
        &self,
        tx: &mut Transaction,
        id: &PaymentId,
        actor: Option<&str>,
    ) -> Result<Payment, Error> {
        let cancel = |draft: &mut _| requests::cancel_as_seen(draft, Status::Open);
        let store = &self.inner.store;
        Ok(store
            .change_in(tx, id, text::actor(actor)?, cancel)
            .await?
            .0)
    }
}
