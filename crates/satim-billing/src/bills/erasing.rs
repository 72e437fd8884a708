//! Erasing bills' details, for one customer or once they are old (B4). An erased bill stays payable.

use std::collections::BTreeSet;
use std::time::Instant;

use jiff::Timestamp;
use satim_inbox::{Transaction, retry_on_deadlock};
use satim_payments::internal::{ERASED_A_COMMIT, Step, let_others_write};
use satim_payments::{BillId, CustomerId, Error};

use super::{Bill, rows};
use crate::handle::{Billing, OURS};

const MARK_ERASED: &str = "
    UPDATE billing_bills SET erased_at = $4, first_terms = NULL, first_customer_id = NULL
    WHERE app = $1 AND environment = $2 AND id = $3";
const KEEP_FIRST_CUSTOMER: &str = "
    UPDATE billing_bills SET first_customer_id = $4
    WHERE app = $1 AND environment = $2 AND id = $3 AND first_customer_id IS NULL";
/// The hash was made from their details, and would confirm a guess of them.
const FORGET_FIRST_TERMS: &str = "
    UPDATE billing_bills SET first_terms = NULL, first_customer_id = NULL
    WHERE app = $1 AND environment = $2 AND first_customer_id = $3";
/// The latest bill of a series that goes on is still needed: the next one is copied from it.
const HAS_ENDED: &str =
    "status <> 'open' AND closed_at < $4 AND next_due_on IS NULL AND erased_at IS NULL";

impl Billing {
    /// Deletes a customer, and erases each of their bills and payments. A bill loses its customer,
    /// its description and its note, stops repeating, and can still be paid.
    ///
    /// The customer goes last, so after a failure or a crash the same call finishes the work.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn erase_customer(&self, id: &CustomerId, actor: Option<&str>) -> Result<(), Error> {
        self.payments.retire_customer(id).await?;
        loop {
            let began = Instant::now();
            let bills = self.some_bills_of(id).await?;
            if !bills.is_empty() {
                retry_on_deadlock(|| self.erase_bills(&bills, actor)).await?;
            } else {
                retry_on_deadlock(|| self.erase_traces_of(id)).await?;
                if self.payments.finish_erasing_customer(id, actor).await? {
                    return Ok(());
                }
            }
            let_others_write(self.database(), began).await;
        }
    }

    async fn some_bills_of(&self, customer: &CustomerId) -> Result<Vec<Bill>, Error> {
        let sql = format!(
            "SELECT * FROM billing_bills WHERE {OURS} AND customer_id = $3
             ORDER BY customer_id, id LIMIT {ERASED_A_COMMIT}"
        );
        let query = self.database().scoped(sql).bind(customer.as_str());
        query.all().await?.iter().map(rows::read).collect()
    }

    /// What may hold their details, and is no bill of theirs.
    async fn erase_traces_of(&self, customer: &CustomerId) -> Result<(), Error> {
        let mut tx = self.database().begin().await?;
        let forget = tx.scoped(FORGET_FIRST_TERMS).bind(customer.as_str());
        forget.execute().await?;
        // Only reading each sheet would tell whether it names them.
        self.discard_uploads(&mut tx).await?;
        Ok(tx.commit().await?)
    }

    /// Erases them with their payments, which copy their descriptions. If one has changed since it
    /// was seen, nothing is erased, and the caller looks again.
    async fn erase_bills(&self, seen: &[Bill], actor: Option<&str>) -> Result<(), Error> {
        let mut seen = Vec::from_iter(seen);
        // J9: payments, then bills in the order of their references, then customers.
        seen.sort_by_key(|it| &it.reference);
        let references = Vec::from_iter(seen.iter().map(|it| it.payment_reference()));
        let (payments, mut tx) = (&self.payments, self.database().begin().await?);
        let erased = (payments.erase_payments_of_bills_in(&mut tx, &references, actor)).await?;
        let mut others =
            BTreeSet::from_iter(erased.into_iter().flat_map(|it| it.before.customer_id));
        for seen in &seen {
            let locked = rows::lock(&mut tx, "id", seen.id.as_str()).await?;
            match locked.filter(|it| it.version == seen.version) {
                Some(bill) => erase(&mut tx, bill).await?,
                None => return Ok(()),
            }
        }
        // A bill that was corrected has made payments under a mistyped name or address.
        others.retain(|id| seen.iter().all(|it| it.customer_id.as_ref() != Some(id)));
        for id in &others {
            payments.release_customer_in(&mut tx, id).await?;
        }
        Ok(tx.commit().await?)
    }

    /// For a bill that has just been stored with another customer than `former`. If nothing else
    /// names that one, nobody would think of erasing them.
    pub(super) async fn leave_customer(
        &self,
        tx: &mut Transaction,
        bill: &Bill,
        former: Option<&CustomerId>,
    ) -> Result<(), Error> {
        if let Some(former) = former.filter(|it| bill.customer_id.as_ref() != Some(it))
            && !self.payments.release_customer_in(tx, former).await?
        {
            let keep = tx.scoped(KEEP_FIRST_CUSTOMER).bind(bill.id.as_str());
            keep.bind(former.as_str()).execute().await?;
        }
        Ok(())
    }

    /// One step of erasing the bills that were closed `before` then. Gives the next step's `after`.
    #[doc(hidden)]
    pub async fn erase_ended_bills(
        &self,
        before: Timestamp,
        after: &str,
    ) -> Result<Option<String>, Error> {
        let table = ("billing_bills", HAS_ENDED);
        let step = Step::<BillId>::take(self.database(), table, before, after).await?;
        if !step.due.is_empty() {
            retry_on_deadlock(|| self.erase_if_ended(&step.due, before)).await?;
        }
        Ok(step.next)
    }

    /// Their payments have periods of their own.
    async fn erase_if_ended(&self, ids: &[BillId], before: Timestamp) -> Result<(), Error> {
        let sql = format!("SELECT * FROM billing_bills WHERE {OURS} AND id = $3 AND {HAS_ENDED}");
        let mut tx = self.database().begin().await?;
        for id in ids {
            let lock = tx.scoped(sql.clone()).bind(id.as_str()).bind(before);
            if let Some(row) = lock.for_update().optional().await? {
                erase(&mut tx, rows::read(&row)?).await?;
            }
        }
        Ok(tx.commit().await?)
    }
}

async fn erase(tx: &mut Transaction, mut bill: Bill) -> Result<(), Error> {
    (bill.customer_id, bill.description) = (None, None);
    if let Some(settlement) = &mut bill.settlement {
        settlement.note = None;
    }
    rows::write(tx, &mut bill).await?;
    let now = tx.now();
    let mark = tx.scoped(MARK_ERASED).bind(bill.id.as_str()).bind(now);
    mark.execute().await?;
    Ok(())
}

pub(crate) async fn names(tx: &mut Transaction, customer: &CustomerId) -> Result<bool, Error> {
    let sql = format!("SELECT id FROM billing_bills WHERE {OURS} AND customer_id = $3 LIMIT 1");
    let bill = tx.scoped(sql).bind(customer.as_str()).optional().await?;
    Ok(bill.is_some())
}
