//! What follows a restore: the search for lost orders, and what a person can do to help it.

use satim::{Client, ErrorKind as GatewayErrorKind, Order, OrderId, OrderNumber};

use super::{Inner, text};
use crate::model::{Accounts, Found, Payment, PaymentId, Recovery};
use crate::rules::{Draft, journal, numbering, recovery};
use crate::store::Lookup;
use crate::{Error, Payments};

/// What [`Payments::adopt`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Adopted {
    /// The payment that has the order, as it stands after a few seconds' wait for a read.
    pub payment: Payment,
    /// False if the books had the order already.
    pub is_new: bool,
}

impl Payments {
    /// Call this on a database restored from a backup, before any worker runs on it (P11).
    /// Call `Database::after_restore` too, for the inbox's share.
    ///
    /// It starts a [`Recovery`], which a worker carries out. Open operations may have been sent
    /// since the backup, so they become unknown; it gives their number.
    ///
    /// # Errors
    /// If the database fails. Call it again.
    pub async fn after_restore(&self) -> Result<usize, Error> {
        let store = &self.inner.store;
        let under_way = store.being_registered().await?;
        self.begin_recovery(&under_way, true).await?;
        let doubtful = store.with_open_operations().await?;
        for id in &doubtful {
            let doubt = |draft: &mut Draft| {
                journal::doubt_after_restore(draft);
                Ok(())
            };
            store.change(id, None, doubt).await?;
        }
        Ok(doubtful.len())
    }

    /// Starts a search of every account that may have lost orders, from no later than the numbers
    /// in `doubtful`. One whose login was not given is searched only if the books were using it,
    /// so that an account which was closed long ago does not hold up every restore.
    pub(super) async fn begin_recovery(
        &self,
        doubtful: &[OrderNumber],
        follows_a_restore: bool,
    ) -> Result<(), Error> {
        let Inner { store, logins, .. } = &*self.inner;
        let (last_used, now) = (store.last_account_used().await?, self.now());
        let begin = |accounts: &mut Accounts| {
            for key in store.keys.all() {
                if logins.has(&key.account) || last_used.as_ref() == Some(&key.account) {
                    let account = accounts.of(&key.account);
                    let earliest = doubtful.iter().filter_map(|it| key.own_place_of(it)).min();
                    let has_the_key = !follows_a_restore || !key.is_new || account.issued > 0;
                    recovery::begin(account, now, earliest, has_the_key);
                }
            }
        };
        store.change_accounts(begin).await?;
        store.mark_restored().await
    }

    /// After [`after_restore`](Self::after_restore), takes the orders that these books lack from
    /// the database that the restore replaced, and gives their number. It needs no gateway, and
    /// keeps the details of payments that the gateway never had, such as their metadata.
    ///
    /// # Errors
    /// If either database fails, or they are of different apps. What was taken stays.
    pub async fn recover_from(&self, replaced: &Self) -> Result<u64, Error> {
        let (ours, theirs) = (&self.inner.store, &replaced.inner.store);
        if ours.database.scope() != theirs.database.scope() {
            return Err(Error::invalid(
                "replaced",
                "is of another app or environment",
            ));
        }
        let (mut orders_found, mut cursor) = (0, None);
        loop {
            let orders = theirs.orders_after(cursor.as_ref()).await?;
            let numbers: Vec<_> = orders.iter().map(|(_, number)| number.clone()).collect();
            let known = ours.registered_among(&numbers).await?;
            for (id, number) in orders.iter().filter(|(_, it)| !known.contains(it)) {
                let payment = replaced.get(id).await?;
                let customer = replaced.customer_of(&payment).await?;
                let attempts = payment
                    .attempts
                    .iter()
                    .filter(|it| it.order_number == *number);
                let found: Vec<_> = attempts
                    .filter_map(|it| {
                        Found::in_other_books(
                            &payment,
                            customer.as_ref(),
                            it,
                            theirs.keys.account_of(it),
                        )
                    })
                    .collect();
                for found in found {
                    orders_found += u64::from(ours.place(&found, None).await?.1);
                }
            }
            cursor = orders.last().map(|(id, _)| id.clone());
            if cursor.is_none() {
                break;
            }
        }
        let same_series = (ours.keys.all().iter()).filter(|key| theirs.keys.all().contains(key));
        let same_series: Vec<_> = same_series.map(|key| &key.account).collect();
        let same_line =
            !same_series.is_empty() || ours.born_at().await? == theirs.born_at().await?;
        let their_accounts = theirs.accounts().await?;
        ours.change_accounts(|accounts| {
            let successor = Some(&their_accounts).filter(|_| same_line);
            recovery::read_replaced_books(accounts, orders_found, successor);
            for (id, their_account) in &their_accounts.0 {
                if same_series.contains(&id) {
                    numbering::confirm(accounts.of(id), their_account.confirmed);
                }
            }
        })
        .await?;
        Ok(orders_found)
    }

    /// The search for lost orders, if one is going on or waits for a person.
    ///
    /// # Errors
    /// If the database fails.
    pub async fn recovery(&self) -> Result<Option<Recovery>, Error> {
        Ok(self.inner.store.accounts().await?.recovery())
    }

    /// Lets attempts start again, on a person's word that every order paid since the backup is in
    /// the books (V5). Gives the recovery that it ended, if there was one.
    ///
    /// # Errors
    /// If the database fails.
    pub async fn end_recovery(&self) -> Result<Option<Recovery>, Error> {
        self.inner.store.change_accounts(recovery::end).await
    }

    /// Brings an order that the gateway has into the books, and has it read (V5). Repeating it is
    /// harmless.
    ///
    /// The order joins the payment that it names, or else one is made for it, whose money goes to
    /// review. For an order that names none, `payment` may say which it was made for.
    ///
    /// # Errors
    /// `not_found`; `order_unusable` if the gateway gives no amount or currency for it;
    /// `order_of_another_payment`; `gateway_unavailable`.
    pub async fn adopt(
        &self,
        order_id: &OrderId,
        payment: Option<&PaymentId>,
        actor: Option<&str>,
    ) -> Result<Adopted, Error> {
        let (store, actor) = (&self.inner.store, text::actor(actor)?);
        let ensure_same = |owner: &PaymentId| match payment {
            Some(named) if named != owner => Err(Error::conflict(
                "order_of_another_payment",
                format!("this order was made for {owner}"),
            )),
            _ => Ok(()),
        };
        if let Some(owner) = store.find(Lookup::Order(order_id)).await? {
            ensure_same(&owner.id)?;
            return self.adopted(&owner.id, false).await;
        }
        if let Some(named) = payment {
            self.get(named).await?;
        }
        let found = self.ask_about(order_id).await?;
        if found.is_identified {
            ensure_same(&found.payment.id)?;
        }
        let (id, is_new) = match payment {
            Some(named) => store.join(named, &found, false, actor).await?,
            None => store.place(&found, actor).await?,
        };
        store
            .change_accounts(|accounts| {
                for key in store.keys.all() {
                    if let Some(place) = key.own_place_of(&found.order_number) {
                        numbering::confirm(accounts.of(&key.account), place);
                    }
                }
                recovery::count_found(accounts, u64::from(is_new));
            })
            .await?;
        self.adopted(&id, is_new).await
    }

    async fn adopted(&self, id: &PaymentId, is_new: bool) -> Result<Adopted, Error> {
        let payment = self.sync(id).await?.payment;
        Ok(Adopted { payment, is_new })
    }

    /// Asks each account in turn. The order is unknown only if every one of them says so.
    async fn ask_about(&self, order_id: &OrderId) -> Result<Found, Error> {
        let Inner { store, logins, .. } = &*self.inner;
        let mut failure = Error::not_found("order at the gateway");
        for (account, client) in logins.clients() {
            match (look_up(client, order_id).await, store.keys.of(account)) {
                (Ok(order), Some(key)) => {
                    return Found::at_the_gateway(order_id.clone(), &order, key, self.now());
                }
                (Err(error), _) if error.kind() != GatewayErrorKind::UnknownOrder => {
                    failure = Error::gateway_unavailable(error);
                }
                _ => {}
            }
        }
        Err(failure)
    }
}

/// The extended status changes nothing and tells the most, but a terminal may lack it.
async fn look_up(client: &Client, order_id: &OrderId) -> Result<Order, satim::Error> {
    match client.status_extended(order_id).await {
        Err(error) if error.kind() != GatewayErrorKind::UnknownOrder => {
            client.acknowledge(order_id).await
        }
        answer => answer,
    }
}
