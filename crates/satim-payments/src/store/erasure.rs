//! Erasing payments' texts from every table that holds them, and deleting customers (B4).
//!
//! A payment is erased in one transaction, under the lock that each of its changes takes (P1). So no
//! change is lost, and none brings a text back or publishes an event that has one.

use std::collections::{BTreeSet, HashMap};

use satim_inbox::{Batch, Row, Transaction};
use serde_json::Value;

use super::columns::{Columns, as_stored};
use super::commit::{Ruling, stage};
use super::whole::{self, IfLocked};
use super::{OURS, Store, search_lines};
use crate::Error;
use crate::model::{CustomerId, EntryKind, Payment, PaymentId};
use crate::rules::Draft;
use crate::rules::erasure::{self, Extent};

/// So many are erased in one transaction, which other writers then hardly wait for.
pub const ERASED_A_COMMIT: usize = 25;

/// A payment's other writes leave these columns alone.
const STRIP_ROWS: &str = "
    UPDATE pay_payments SET erased_at = COALESCE(erased_at, $3), metadata = '{}', items = NULL,
        answers = NULL, return_url = NULL, success_url = NULL, failure_url = NULL,
        customer_id = CASE WHEN $4 THEN NULL ELSE customer_id END
    WHERE app = $1 AND environment = $2 AND id {in batch}";
const STRIP_NOTES: &str = "
    UPDATE pay_history SET detail = NULL
    WHERE app = $1 AND environment = $2 AND payment_id {in batch} AND kind = $3 AND detail IS NOT NULL";

/// A payment, before and after its erasure.
#[derive(Clone, Debug)]
pub struct Erased {
    /// As it was.
    pub before: Payment,
    /// As it is stored now.
    pub after: Payment,
}

impl Store {
    /// Those of the payments that exist.
    pub(crate) async fn lock_all(
        &self,
        tx: &mut Transaction,
        ids: &[PaymentId],
    ) -> Result<Vec<Payment>, Error> {
        let keys = BTreeSet::from_iter(ids.iter().map(|id| (self.app(), id)));
        let locked = whole::lock(tx, &Vec::from_iter(keys), IfLocked::Wait).await?;
        Ok(Vec::from_iter(
            locked.into_iter().map(|(_, it)| self.with_url(it)),
        ))
    }

    /// `tx` has locked the payments.
    pub(crate) async fn erase(
        &self,
        tx: &mut Transaction,
        payments: Vec<Payment>,
        extent: Extent,
        actor: Option<&str>,
    ) -> Result<Vec<Erased>, Error> {
        if payments.is_empty() {
            return Ok(Vec::new());
        }
        let now = tx.now();
        let rulings = Vec::from_iter(payments.into_iter().map(|payment| {
            let mut draft = Draft::new(payment, now, self.timing);
            draft.actor = actor.map(String::from);
            erasure::erase(&mut draft, extent, as_stored(now));
            Ruling::on_request(draft)
        }));
        stage(tx, &Vec::from_iter(rulings.iter().map(|it| (self, it)))).await?;

        let erased = rulings.iter().map(|it| &it.decision.payment);
        let erased: HashMap<_, _> = erased.map(|it| (it.id.as_str(), it)).collect();
        let ids = Vec::from_iter(erased.keys().copied());
        let batch = || Batch::of(&ids).text("wanted", |it| Some(it));
        let rows = tx.scoped(STRIP_ROWS).bind(now);
        let rows = rows.bind(extent == Extent::TextsAndCustomer);
        rows.with_batch(batch()).execute().await?;
        let notes = tx
            .scoped(STRIP_NOTES)
            .bind(EntryKind::ReviewClosed.as_str());
        notes.with_batch(batch()).execute().await?;
        let strip = |copy: &mut Value| {
            if let Some(payment) = copy["id"].as_str().and_then(|id| erased.get(id)) {
                erasure::strip_copy(copy, payment);
            }
        };
        tx.erase_from_events(&ids, strip).await?;
        let payments = Vec::from_iter(erased.values().copied());
        for follower in self.followers.all() {
            follower.erase(tx, &payments).await?;
        }
        search_lines::forget_payments(tx, &ids).await?;
        let pairs = rulings.into_iter().map(|it| Erased {
            before: it.decision.before,
            after: it.decision.payment,
        });
        Ok(pairs.collect())
    }

    /// The customer's next payments, as many as are erased together.
    pub(crate) async fn some_payments_of(
        &self,
        tx: &mut Transaction,
        customer: &CustomerId,
    ) -> Result<Vec<PaymentId>, Error> {
        let sql = format!(
            "SELECT id FROM pay_payments WHERE {OURS} AND customer_id = $3
             ORDER BY customer_id, id LIMIT {ERASED_A_COMMIT}"
        );
        ids_of(&tx.scoped(sql).bind(customer.as_str()).all().await?)
    }

    /// The payments that a bill made under this reference.
    pub(crate) async fn payments_of_a_bill(
        &self,
        tx: &mut Transaction,
        reference: &str,
    ) -> Result<Vec<PaymentId>, Error> {
        let sql = format!(
            "SELECT id FROM pay_payments WHERE {OURS} AND reference = $3 AND bill_id IS NOT NULL"
        );
        ids_of(&tx.scoped(sql).bind(reference).all().await?)
    }

    /// From now on the same details make another customer, so that an erasure comes to an end.
    pub(crate) async fn retire_customer(
        &self,
        tx: &mut Transaction,
        id: &CustomerId,
    ) -> Result<(), Error> {
        let sql = format!("UPDATE pay_customers SET fingerprint = id WHERE {OURS} AND id = $3");
        match tx.scoped(sql).bind(id.as_str()).execute().await? {
            0 => Err(Error::not_found("customer")),
            _ => Ok(()),
        }
    }

    /// Deletes the customer unless something names them. Gives whether they are gone.
    pub(crate) async fn release_customer(
        &self,
        tx: &mut Transaction,
        id: &CustomerId,
    ) -> Result<bool, Error> {
        // Whoever stores this id holds the same lock, so what we look for next has been committed.
        let lock = format!("SELECT id FROM pay_customers WHERE {OURS} AND id = $3");
        tx.scoped(lock).bind(id.as_str()).for_update().all().await?;
        if !self.some_payments_of(tx, id).await?.is_empty() {
            return Ok(false);
        }
        for follower in self.followers.all() {
            if follower.names(tx, id).await? {
                return Ok(false);
            }
        }
        let delete = format!("DELETE FROM pay_customers WHERE {OURS} AND id = $3");
        tx.scoped(delete).bind(id.as_str()).execute().await?;
        search_lines::forget_customer(tx, id.as_str()).await?;
        Ok(true)
    }
}

fn ids_of(rows: &[Row]) -> Result<Vec<PaymentId>, Error> {
    rows.iter().map(|row| row.parsed("id")).collect()
}
