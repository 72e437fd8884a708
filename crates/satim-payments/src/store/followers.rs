//! What must change in the same transaction as a payment, such as a link's places (B2).

use std::fmt::Debug;
use std::sync::{Arc, PoisonError, RwLock};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use satim_inbox::Transaction;

use super::Store;
use super::commit::Ruling;
use crate::Error;
use crate::model::{BillId, CustomerId, LinkId, Payment};

/// A payment whose status or totals have changed, or that a recovery has rebuilt.
#[derive(Clone, Copy, Debug)]
pub struct Transition<'a> {
    /// None if it was rebuilt.
    pub before: Option<&'a Payment>,
    /// As it is being stored.
    pub after: &'a Payment,
}

/// What a link or a bill says of a payment that the books had lost.
#[derive(Clone, Debug)]
pub struct Recognised {
    /// The link that made it.
    pub link_id: Option<LinkId>,
    /// The bill that made it.
    pub bill_id: Option<BillId>,
    /// That bill's customer.
    pub customer_id: Option<CustomerId>,
    /// Whether that bill has been erased. The gateway still has its description.
    pub is_erased: bool,
    /// False if its place has been taken, or its bill can no longer be paid by it.
    pub is_wanted: bool,
}

/// Keeps its own rows in step with payments. It decides nothing about their money.
///
/// Each method gets a transaction that acts for the payments' app, and that has locked them. So
/// whoever locks both a payment and a follower's row must lock the payment first (J9).
pub trait Follower: Debug + Send + Sync + 'static {
    /// Whether it keeps the links and the bills. Their payments cannot change without it.
    fn keeps_origins(&self) -> bool {
        false
    }

    /// An error undoes the change. Only what a person asked for may be refused in that way: what the
    /// gateway did has happened.
    fn follow<'a>(
        &'a self,
        tx: &'a mut Transaction,
        transitions: &'a [Transition<'a>],
    ) -> BoxFuture<'a, Result<(), Error>>;

    /// Asked before a lost payment is stored again. Its reference may be all that names its origin.
    fn recognise<'a>(
        &'a self,
        _tx: &'a mut Transaction,
        _lost: &'a Payment,
    ) -> BoxFuture<'a, Result<Option<Recognised>, Error>> {
        async { Ok(None) }.boxed()
    }

    /// Removes the personal data that it holds about these payments (B4).
    fn erase<'a>(
        &'a self,
        _tx: &'a mut Transaction,
        _payments: &'a [&'a Payment],
    ) -> BoxFuture<'a, Result<(), Error>> {
        async { Ok(()) }.boxed()
    }

    /// Whether one of its rows names this customer, who is then not deleted. It must lock nothing.
    fn names<'a>(
        &'a self,
        _tx: &'a mut Transaction,
        _customer: &'a CustomerId,
    ) -> BoxFuture<'a, Result<bool, Error>> {
        async { Ok(false) }.boxed()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Followers(RwLock<Vec<Arc<dyn Follower>>>);

impl Followers {
    pub(crate) fn add(&self, follower: Arc<dyn Follower>) {
        let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
        all.retain(|it| !(it.keeps_origins() && follower.keeps_origins()));
        all.push(follower);
    }

    pub(super) fn all(&self) -> Vec<Arc<dyn Follower>> {
        (self.0.read().unwrap_or_else(PoisonError::into_inner)).clone()
    }
}

/// Takes the apps in the order of their names (J9).
pub(super) async fn tell(tx: &mut Transaction, rulings: &[(&Store, &Ruling)]) -> Result<(), Error> {
    let money = |it: &Payment| (it.status, it.amount_captured, it.amount_refunded);
    let mut moved = rulings.to_vec();
    moved.retain(|(_, it)| money(&it.decision.before) != money(&it.decision.payment));
    moved.sort_by_key(|&(store, _)| store.app());
    for of_one_app in moved.chunk_by(|(a, _), (b, _)| a.app() == b.app()) {
        let transitions = of_one_app.iter().map(|(_, it)| Transition {
            before: Some(&it.decision.before),
            after: &it.decision.payment,
        });
        let transitions = Vec::from_iter(transitions);
        of_one_app[0].0.tell_followers(tx, &transitions).await?;
    }
    Ok(())
}

impl Store {
    pub(super) async fn tell_followers(
        &self,
        tx: &mut Transaction,
        transitions: &[Transition<'_>],
    ) -> Result<(), Error> {
        let followers = self.followers.all();
        let has_origins = transitions.iter().any(|it| it.after.has_origin());
        if has_origins && !followers.iter().any(|it| it.keeps_origins()) {
            let message = "this payment belongs to a link or a bill, so only a process that has \
                           opened satim-billing can change it";
            return Err(Error::corrupt("payment's link or bill", message));
        }
        // After an error the transaction is dropped, so nothing runs under the wrong app.
        let former = tx.act_for(self.database.clone());
        for follower in followers {
            follower.follow(tx, transitions).await?;
        }
        tx.act_for(former);
        Ok(())
    }

    pub(super) async fn recognise(
        &self,
        tx: &mut Transaction,
        lost: &Payment,
    ) -> Result<Option<Recognised>, Error> {
        match self.followers.all().iter().find(|it| it.keeps_origins()) {
            Some(follower) => follower.recognise(tx, lost).await,
            None => Ok(None),
        }
    }
}
