//! What follows a restore: the search for lost orders, and what a person can do to help it.

use satim::{ErrorKind as GatewayErrorKind, OrderId};

use super::text;
use crate::model::{Found, Payment, PaymentId, Recovery};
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
        let earliest = under_way
            .iter()
            .filter_map(|it| store.key.own_place_of(it))
            .min();
        let now = self.now();
        store
            .change_account(|account| {
                let has_the_key = !store.key_is_new || account.issued > 0;
                recovery::begin(account, now, earliest, has_the_key);
            })
            .await?;

        store.mark_restored().await?;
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
                let attempts = payment
                    .attempts
                    .iter()
                    .filter(|it| it.order_number == *number);
                let found: Vec<_> = attempts
                    .filter_map(|it| Found::in_other_books(&payment, it))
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
        let same_series = ours.key == theirs.key;
        let same_line = same_series || ours.born_at().await? == theirs.born_at().await?;
        let their_account = theirs.account().await?;
        ours.change_account(|account| {
            let successor = Some(&their_account).filter(|_| same_line);
            recovery::read_replaced_books(account, orders_found, successor);
            if same_series {
                numbering::confirm(account, their_account.confirmed);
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
        let account = self.inner.store.account().await?;
        Ok(account.search.map(|search| search.recovery))
    }

    /// Lets attempts start again, on a person's word that every order paid since the backup is in
    /// the books (V5). Gives the recovery that it ended, if there was one.
    ///
    /// # Errors
    /// If the database fails.
    pub async fn end_recovery(&self) -> Result<Option<Recovery>, Error> {
        let ended = self
            .inner
            .store
            .change_account(|it| it.search.take())
            .await?;
        Ok(ended.map(|search| search.recovery))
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
        let place = store.key.own_place_of(&found.order_number);
        store
            .change_account(|account| {
                if let Some(place) = place {
                    numbering::confirm(account, place);
                }
                if let Some(search) = &mut account.search {
                    search.recovery.orders_found += u64::from(is_new);
                }
            })
            .await?;
        self.adopted(&id, is_new).await
    }

    async fn adopted(&self, id: &PaymentId, is_new: bool) -> Result<Adopted, Error> {
        let payment = self.sync(id).await?.payment;
        Ok(Adopted { payment, is_new })
    }

    /// The extended status changes nothing and tells the most, but a terminal may lack it.
    async fn ask_about(&self, order_id: &OrderId) -> Result<Found, Error> {
        let client = &self.inner.client;
        let order = match client.status_extended(order_id).await {
            Err(error) if error.kind() != GatewayErrorKind::UnknownOrder => {
                client.acknowledge(order_id).await
            }
            answer => answer,
        };
        match order {
            Ok(order) => {
                Found::at_the_gateway(order_id.clone(), &order, &self.inner.store.key, self.now())
            }
            Err(error) if error.kind() == GatewayErrorKind::UnknownOrder => {
                Err(Error::not_found("order at the gateway"))
            }
            Err(error) => Err(Error::gateway_unavailable(error)),
        }
    }
}
