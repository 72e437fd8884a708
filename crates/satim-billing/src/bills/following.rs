//! Keeping a bill in step with its payments (B3).
//!
//! They are tied by their reference, which is all that survives when a restore loses both, the
//! payment is found at the gateway, and the bill is imported again.

use satim::Currency;
use satim_inbox::Transaction;
use satim_payments::internal::{Recognised, Transition};
use satim_payments::{Error, Payment, Status};

use super::{Bill, BillStatus, rows};
use crate::handle::Billing;

/// Followed by the bill's reference.
const REFERENCE_PREFIX: &str = "bill:";

impl Bill {
    /// The reference of each of its payments.
    pub fn payment_reference(&self) -> String {
        format!("{REFERENCE_PREFIX}{}", self.reference)
    }

    /// One that it did not make counts only if it is for what the bill asks.
    fn counts(&self, payment: &Payment) -> bool {
        payment.bill_id.as_ref() == Some(&self.id)
            || self.payment_id.as_ref() == Some(&payment.id)
            || (payment.amount == self.amount && payment.currency == Currency::Dzd)
    }
}

impl Billing {
    /// For bills that have just been inserted, so that one which is paid already is not asked for.
    pub(super) async fn take_up_payments(
        &self,
        tx: &mut Transaction,
        bills: &mut [Bill],
    ) -> Result<(), Error> {
        let references = Vec::from_iter(bills.iter().map(Bill::payment_reference));
        for holder in self.payments.lock_holders_in(tx, &references).await? {
            let position = references.iter().position(|it| *it == holder.reference);
            if let Some(bill) = position.map(|it| &mut bills[it]) {
                update(tx, bill, &holder).await?;
            }
        }
        Ok(())
    }
}

pub(crate) async fn follow(
    tx: &mut Transaction,
    transitions: &[Transition<'_>],
) -> Result<(), Error> {
    let mut payments = Vec::from_iter(transitions.iter().map(|it| it.after));
    // J9: every transaction locks bills in the order of their references. A payment that lets go
    // of a bill comes before one that takes it.
    payments.sort_by_key(|it| (&it.reference, holds_its_reference(it)));
    for payment in payments {
        if let Some(mut bill) = lock_bill_of(tx, payment).await? {
            update(tx, &mut bill, payment).await?;
        }
    }
    Ok(())
}

async fn update(tx: &mut Transaction, bill: &mut Bill, payment: &Payment) -> Result<(), Error> {
    let before = bill.clone();
    if bill.counts(payment) {
        enter(bill, payment);
    }
    match *bill == before {
        true => Ok(()),
        false => rows::write(tx, bill).await,
    }
}

/// A bill that is settled or void stays so, even when a person accepts late money for it.
pub(super) fn enter(bill: &mut Bill, payment: &Payment) {
    let is_its_own = bill.payment_id.as_ref().is_none_or(|it| *it == payment.id);
    if !is_its_own && !holds_its_reference(payment) {
        return;
    }
    bill.payment_id = Some(payment.id.clone());
    bill.amount_paid = payment.balance();
    if matches!(bill.status, BillStatus::Open | BillStatus::Paid) {
        bill.closed_at = payment.paid_at.filter(|_| holds_its_reference(payment));
        bill.status = bill
            .closed_at
            .map_or(BillStatus::Open, |_| BillStatus::Paid);
    }
}

fn holds_its_reference(payment: &Payment) -> bool {
    !matches!(
        payment.status,
        Status::Cancelled | Status::Expired | Status::Reversed
    )
}

pub(crate) async fn recognise(
    tx: &mut Transaction,
    lost: &Payment,
) -> Result<Option<Recognised>, Error> {
    Ok(lock_bill_of(tx, lost).await?.map(|bill| Recognised {
        is_wanted: matches!(bill.status, BillStatus::Open | BillStatus::Paid)
            && bill.amount == lost.amount,
        link_id: None,
        bill_id: Some(bill.id),
        customer_id: bill.customer_id,
        is_erased: bill.erased_at.is_some(),
    }))
}

async fn lock_bill_of(tx: &mut Transaction, payment: &Payment) -> Result<Option<Bill>, Error> {
    match payment.reference.strip_prefix(REFERENCE_PREFIX) {
        Some(reference) => rows::lock(tx, "reference", reference).await,
        None => Ok(None),
    }
}
