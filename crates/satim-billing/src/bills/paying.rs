//! A bill's payments. At most one is open or paid, and money for a closed bill goes to a review (B3).
//!
//! They all have one reference, so the constraint behind P5 holds for the bill too.

use satim_inbox::{Transaction, retry_on_deadlock};
use satim_payments::internal::{Recognised, Transition};
use satim_payments::{
    BillId, Created, Error, ErrorKind, NewPayment, Payment, Status, UnpayableReason,
};

use super::{Bill, BillStatus, rows};
use crate::handle::Billing;

/// Followed by the bill's reference. After a restore, it may be all that ties a payment to its bill.
const REFERENCE_PREFIX: &str = "bill:";
/// Each race is lost to somebody else's new payment, and a bill seldom gets one.
const MAX_RACES: usize = 4;

/// A bill and its payment, both locked.
pub(super) struct Locked {
    pub tx: Transaction,
    pub bill: Bill,
    pub payment: Option<Payment>,
}

impl Bill {
    /// The reference of each of its payments.
    pub fn payment_reference(&self) -> String {
        format!("{REFERENCE_PREFIX}{}", self.reference)
    }
}

impl Billing {
    /// Gives the bill's open payment, which is created if it has none.
    /// Call it only for a request that a person made on purpose, never for a `GET` (B1).
    ///
    /// # Errors
    /// `not_found`, `bill_not_open`, `payment_in_review`, `merchant_suspended`, `recovering`;
    /// `reference_in_use` if a payment that the bill did not make has its payments' reference.
    pub async fn pay_bill(&self, id: &BillId) -> Result<Created, Error> {
        let mut races = 0;
        loop {
            let created = retry_on_deadlock(|| self.open_payment_of(id)).await?;
            if created.payment.unpayable_reason != Some(UnpayableReason::Expired) {
                return Ok(created);
            }
            // Its time has run out, and it stays open while one of its card pages may still be paid.
            match self.payments.renew(&created.payment.id, None, None).await {
                Err(error) if error.code() == "payment_not_open" && races < MAX_RACES => races += 1,
                renewed => return renewed,
            }
        }
    }

    async fn open_payment_of(&self, id: &BillId) -> Result<Created, Error> {
        let seen = self.bill(id).await?;
        seen.ensure_open()?;
        self.ensure_no_recovery().await?;
        let Locked {
            mut tx,
            mut bill,
            payment,
        } = self.lock_with_payment(id).await?;
        bill.ensure_open()?;
        if let Some(payment) = payment {
            // Money that is being looked into may be this bill's.
            if payment.review().is_some() {
                let message = "an earlier payment of this bill is being looked into";
                return Err(Error::conflict("payment_in_review", message));
            }
            if is_unfinished(&payment) {
                return Ok(Created::found(payment, Vec::new()));
            }
        }
        let mut new = NewPayment::new(bill.payment_reference(), bill.amount);
        new.description.clone_from(&bill.description);
        new.language = bill.language;
        new.origin.bill_id = Some(bill.id.clone());
        new.origin.customer_id.clone_from(&bill.customer_id);
        let created = self.payments.create_in(&mut tx, new).await?;
        if !created.is_new {
            let holder = &created.payment.id;
            return Err(Error::reference_in_use(format!(
                "the reference of this bill's payments belongs to {holder}, which it did not make"
            )));
        }
        bill.payment_id = Some(created.payment.id.clone());
        rows::write(&mut tx, &mut bill).await?;
        tx.commit().await?;
        Ok(created)
    }

    /// J9: the payment first, as its own job does.
    pub(super) async fn lock_with_payment(&self, id: &BillId) -> Result<Locked, Error> {
        for _ in 0..MAX_RACES {
            let expected = self.bill(id).await?.payment_id;
            let mut tx = self.database().begin().await?;
            let payment = match &expected {
                Some(id) => match self.payments.lock_in(&mut tx, id).await {
                    // A dump that predates bills replaces the payments, and leaves the bills.
                    Err(error) if error.kind() == ErrorKind::NotFound => None,
                    locked => Some(locked?),
                },
                None => None,
            };
            let bill = rows::lock(&mut tx, "id", id.as_str()).await?;
            let bill = self.with_url(bill.ok_or_else(|| Error::not_found("bill"))?);
            if bill.payment_id == expected {
                return Ok(Locked { tx, bill, payment });
            }
        }
        Err(Error::conflict(
            "bill_changed",
            "the bill keeps changing; try again",
        ))
    }
}

/// A hold that a person has accepted is neither open nor paid, and still stands for the bill.
pub(super) fn is_unfinished(payment: &Payment) -> bool {
    matches!(payment.status, Status::Open | Status::Authorized)
}

fn holds_its_reference(payment: &Payment) -> bool {
    !matches!(
        payment.status,
        Status::Cancelled | Status::Expired | Status::Reversed
    )
}

pub(crate) async fn follow(
    tx: &mut Transaction,
    transitions: &[Transition<'_>],
) -> Result<(), Error> {
    let payments = transitions.iter().map(|it| it.after);
    let mut of_bills = Vec::from_iter(payments.filter(|it| it.bill_id.is_some()));
    // J9: every transaction locks bills in the order of their references. A payment that lets go
    // of a bill comes before one that takes it.
    of_bills.sort_by_key(|it| (&it.reference, holds_its_reference(it)));
    for payment in of_bills {
        let Some(before) = lock_bill_of(tx, payment).await? else {
            continue;
        };
        let mut bill = before.clone();
        enter(&mut bill, payment);
        if bill != before {
            rows::write(tx, &mut bill).await?;
        }
    }
    Ok(())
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

/// By its reference, which a bill keeps even if a restore loses it and it is imported again.
async fn lock_bill_of(tx: &mut Transaction, payment: &Payment) -> Result<Option<Bill>, Error> {
    match payment.reference.strip_prefix(REFERENCE_PREFIX) {
        Some(reference) => rows::lock(tx, "reference", reference).await,
        None => Ok(None),
    }
}
