//! A bill's payments. At most one is open or paid, and money for a closed bill goes to a review (B3).
//!
//! They all have one reference, so the constraint behind P5 holds for the bill too.

use satim_inbox::{Transaction, retry_on_deadlock};
use satim_payments::{
    BillId, Created, Error, ErrorKind, Filter, NewPayment, Payment, Status, UnpayableReason,
};

use super::{Bill, rows};
use crate::handle::Billing;

/// Each race is lost to somebody else's new payment, and a bill seldom gets one.
const MAX_RACES: usize = 4;

/// A bill and its payment, both locked.
pub(super) struct Locked {
    pub tx: Transaction,
    pub bill: Bill,
    pub payment: Option<Payment>,
}

impl Billing {
    /// Gives the bill's open payment, which is created if it has none.
    /// Call it only for a request that a person made on purpose, never for a `GET` (B1).
    ///
    /// # Errors
    /// `not_found`, `bill_not_open`, `payment_in_review`, `merchant_suspended`, `recovering`;
    /// `gateway_unavailable` if an earlier payment of the bill may be paid, and cannot be read;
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

    /// One of the bill's payments that has an open review. It need not be the latest.
    ///
    /// # Errors
    /// If the database fails.
    #[doc(hidden)]
    pub async fn payment_in_review(&self, bill: &Bill) -> Result<Option<Payment>, Error> {
        if bill.payment_id.is_none() {
            return Ok(None);
        }
        let mut filter = Filter::default();
        (filter.reference, filter.in_review) = (Some(bill.payment_reference()), Some(true));
        Ok(self.payments.list(&filter, None, 1).await?.payments.pop())
    }

    /// # Errors
    /// `bill_not_open`; `payment_in_review`, because money that is being looked into may be this bill's.
    #[doc(hidden)]
    pub async fn ensure_may_be_asked_for(&self, bill: &Bill) -> Result<(), Error> {
        bill.ensure_open()?;
        match self.payment_in_review(bill).await? {
            Some(_) => Err(in_review()),
            None => Ok(()),
        }
    }

    async fn open_payment_of(&self, id: &BillId) -> Result<Created, Error> {
        self.ensure_may_be_asked_for(&self.bill(id).await?).await?;
        self.ensure_no_recovery().await?;
        let Locked {
            mut tx,
            mut bill,
            payment,
        } = self.lock_with_payment(id).await?;
        bill.ensure_open()?;
        if let Some(payment) = payment {
            if payment.review().is_some() {
                return Err(in_review());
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

fn in_review() -> Error {
    let message = "a payment of this bill is being looked into";
    Error::conflict("payment_in_review", message)
}

/// A hold that a person has accepted is neither open nor paid, and still stands for the bill.
pub(super) fn is_unfinished(payment: &Payment) -> bool {
    matches!(payment.status, Status::Open | Status::Authorized)
}
