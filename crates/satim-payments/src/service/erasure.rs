//! Erasing a payment's details, and a customer (B4).

use std::time::Instant;

use jiff::Timestamp;
use satim_inbox::{Transaction, retry_on_deadlock};

use super::text;
use crate::model::{CustomerId, Payment, PaymentId};
use crate::rules::erasure::Extent;
use crate::store::{Erased, let_others_write};
use crate::{Error, Payments};

impl Payments {
    /// Removes a payment's description, items, answers, metadata, return URLs, notes and refunds'
    /// reasons, from its stored events too. Its money, its reference and its customer stay, and it
    /// can still be paid or refunded. Repeating it is harmless.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn erase(&self, id: &PaymentId, actor: Option<&str>) -> Result<Payment, Error> {
        retry_on_deadlock(|| async {
            let mut tx = self.database().begin().await?;
            let erased = self.erase_in(&mut tx, id, actor).await?;
            tx.commit().await?;
            Ok(erased.after)
        })
        .await
    }

    /// Deletes a customer, and [erases](Self::erase) each of their payments. The customer goes last,
    /// so after a failure or a crash the same call finishes the work.
    ///
    /// With `satim-billing`, call its `erase_customer` instead.
    ///
    /// # Errors
    /// `not_found`; `invalid_field` if the customer has bills, which only `satim-billing` can erase.
    pub async fn erase_customer(&self, id: &CustomerId, actor: Option<&str>) -> Result<(), Error> {
        self.retire_customer(id).await?;
        match self.finish_erasing_customer(id, actor).await? {
            true => Ok(()),
            false => Err(Error::invalid(
                "customer",
                "has bills: erase them through satim-billing",
            )),
        }
    }
}

#[doc(hidden)]
impl Payments {
    /// As [`erase`](Self::erase), in the caller's transaction.
    pub async fn erase_in(
        &self,
        tx: &mut Transaction,
        id: &PaymentId,
        actor: Option<&str>,
    ) -> Result<Erased, Error> {
        let store = &self.inner.store;
        let locked = vec![store.lock_in(tx, id).await?];
        let mut erased = store
            .erase(tx, locked, Extent::Texts, text::actor(actor)?)
            .await?;
        erased.pop().ok_or_else(|| Error::not_found("payment"))
    }

    /// Erases all the payments that bills made under these references, whoever their customers were.
    pub async fn erase_payments_of_bills_in(
        &self,
        tx: &mut Transaction,
        references: &[String],
        actor: Option<&str>,
    ) -> Result<Vec<Erased>, Error> {
        let (store, mut ids) = (&self.inner.store, Vec::new());
        for reference in references {
            ids.extend(store.payments_of_a_bill(tx, reference).await?);
        }
        let locked = store.lock_all(tx, &ids).await?;
        (store.erase(tx, locked, Extent::TextsAndCustomer, text::actor(actor)?)).await
    }

    /// The first step of a customer's erasure: the same details now make another customer.
    pub async fn retire_customer(&self, id: &CustomerId) -> Result<(), Error> {
        let mut tx = self.database().begin().await?;
        self.inner.store.retire_customer(&mut tx, id).await?;
        Ok(tx.commit().await?)
    }

    /// Erases the customer's payments, and then deletes them. False if a bill still names them.
    pub async fn finish_erasing_customer(
        &self,
        id: &CustomerId,
        actor: Option<&str>,
    ) -> Result<bool, Error> {
        let actor = text::actor(actor)?;
        loop {
            let began = Instant::now();
            if let Some(is_gone) = retry_on_deadlock(|| self.erase_next_of(id, actor)).await? {
                return Ok(is_gone);
            }
            let_others_write(self.database(), began).await;
        }
    }

    /// None while payments may be left.
    async fn erase_next_of(
        &self,
        id: &CustomerId,
        actor: Option<&str>,
    ) -> Result<Option<bool>, Error> {
        let (store, mut tx) = (&self.inner.store, self.database().begin().await?);
        let next = store.some_payments_of(&mut tx, id).await?;
        let mut outcome = None;
        if next.is_empty() {
            let is_gone = store.release_customer(&mut tx, id).await?;
            // One may have been committed while we waited for the customer's lock.
            let is_last = store.some_payments_of(&mut tx, id).await?.is_empty();
            outcome = is_last.then_some(is_gone);
        } else {
            let locked = store.lock_all(&mut tx, &next).await?;
            (store.erase(&mut tx, locked, Extent::TextsAndCustomer, actor)).await?;
        }
        tx.commit().await?;
        Ok(outcome)
    }

    /// Deletes a customer whom no payment and no bill names. Gives whether they are gone.
    pub async fn release_customer_in(
        &self,
        tx: &mut Transaction,
        id: &CustomerId,
    ) -> Result<bool, Error> {
        self.inner.store.release_customer(tx, id).await
    }

    /// One step of erasing the payments that ended `before` then. Gives the next step's `after`.
    pub async fn erase_ended_payments(
        &self,
        before: Timestamp,
        after: &str,
    ) -> Result<Option<String>, Error> {
        self.inner.store.erase_ended_payments(before, after).await
    }

    /// The same for the customers whom nothing names any more.
    pub async fn release_unused_customers(
        &self,
        before: Timestamp,
        after: &str,
    ) -> Result<Option<String>, Error> {
        self.inner
            .store
            .release_unused_customers(before, after)
            .await
    }
}
