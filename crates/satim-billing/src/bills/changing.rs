//! Correcting, settling and voiding an open bill. Its open payment is cancelled in the same
//! transaction, so any money that still comes for it goes to a review (B3).

use jiff::civil::Date;
use satim::{Amount, Language};
use satim_inbox::retry_on_deadlock;
use satim_payments::internal::text;
use satim_payments::limits::MAX_NOTE_CHARS;
use satim_payments::{BillId, CustomerDetails, Error};

use super::paying::{Locked, is_unfinished};
use super::{Bill, BillStatus, NewBill, Settlement, rows};
use crate::handle::Billing;

/// What to correct in an open bill. A field that is `None` stays as it is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BillChanges {
    /// What is owed.
    pub amount: Option<Amount>,
    /// Who owes it. It replaces all three details, for this bill only.
    pub customer: Option<CustomerDetails>,
    /// An empty text removes it.
    pub description: Option<String>,
    /// The language of its page and of its messages.
    pub language: Option<Language>,
    /// `Some(None)` removes it.
    pub due_on: Option<Option<Date>>,
}

impl Billing {
    /// Corrects an open bill. Its reference and its address stay. Repeating it is harmless.
    ///
    /// # Errors
    /// `invalid_field`, `not_found`, `bill_not_open`.
    pub async fn correct_bill(
        &self,
        id: &BillId,
        changes: BillChanges,
        actor: Option<&str>,
    ) -> Result<Bill, Error> {
        self.learn_of_any_payment(id).await?;
        retry_on_deadlock(|| async {
            let mut locked = self.lock_with_payment(id).await?;
            locked.bill.ensure_open()?;
            let ids = Vec::from_iter(&locked.bill.customer_id);
            let customer = self
                .payments
                .customers_in(&mut locked.tx, &ids)
                .await?
                .into_values()
                .next();
            let old = NewBill::like(
                &locked.bill,
                customer.map(|it| it.details).unwrap_or_default(),
            );
            let new = changes.applied_to(&old).checked(&self.payments)?;
            if new == old {
                return Ok(locked.bill);
            }
            // The payment shows what the bill said. Only the due date is the bill's alone.
            if (NewBill {
                due_on: old.due_on,
                ..new.clone()
            }) != old
            {
                self.cancel_payment(&mut locked, actor).await?;
            }
            let Locked {
                mut tx, mut bill, ..
            } = locked;
            let former = bill.customer_id.clone();
            if new.customer != old.customer {
                let details = Vec::from_iter(Some(&new.customer).filter(|it| !it.is_empty()));
                bill.customer_id = self
                    .payments
                    .save_customers_in(&mut tx, &details)
                    .await?
                    .pop();
            }
            (bill.amount, bill.description) = (new.amount, new.description);
            (bill.language, bill.due_on) = (new.language, new.due_on);
            rows::write(&mut tx, &mut bill).await?;
            self.leave_customer(&mut tx, &bill, former.as_ref()).await?;
            tx.commit().await?;
            Ok(bill)
        })
        .await
    }

    /// Records that an open bill was paid in cash, by cheque or by transfer. Repeating it is harmless.
    ///
    /// # Errors
    /// `invalid_field`, `not_found`; `bill_not_open`, also if it was settled in another way.
    pub async fn settle_bill(
        &self,
        id: &BillId,
        mut settlement: Settlement,
    ) -> Result<Bill, Error> {
        settlement.note =
            text::paragraph("note", settlement.note.as_deref(), MAX_NOTE_CHARS)?.map(String::from);
        let actor = text::actor(settlement.actor.as_deref())?;
        self.close(id, BillStatus::Settled, Some(&settlement), actor)
            .await
    }

    /// Stops asking for an open bill. Its reference stays taken. Repeating it is harmless.
    ///
    /// # Errors
    /// `not_found`, `bill_not_open`.
    pub async fn void_bill(&self, id: &BillId, actor: Option<&str>) -> Result<Bill, Error> {
        self.close(id, BillStatus::Void, None, actor).await
    }

    async fn close(
        &self,
        id: &BillId,
        status: BillStatus,
        settlement: Option<&Settlement>,
        actor: Option<&str>,
    ) -> Result<Bill, Error> {
        self.learn_of_any_payment(id).await?;
        let words = |it: Option<&Settlement>| it.map(|it| (it.method, it.note.clone()));
        retry_on_deadlock(|| async {
            let mut locked = self.lock_with_payment(id).await?;
            if locked.bill.status == status
                && words(locked.bill.settlement.as_ref()) == words(settlement)
            {
                return Ok(locked.bill);
            }
            locked.bill.ensure_open()?;
            self.cancel_payment(&mut locked, actor).await?;
            let Locked {
                mut tx, mut bill, ..
            } = locked;
            (bill.status, bill.closed_at) =
                (status, Some(satim_payments::internal::as_stored(tx.now())));
            bill.settlement = settlement.cloned();
            rows::write(&mut tx, &mut bill).await?;
            tx.commit().await?;
            Ok(bill)
        })
        .await
    }

    /// The customer may have just paid. If the gateway does not say so in time, a review will.
    async fn learn_of_any_payment(&self, id: &BillId) -> Result<(), Error> {
        let bill = self.bill(id).await?;
        let open = bill.payment_id.filter(|_| bill.status == BillStatus::Open);
        for payment in self
            .payments
            .get_all(&Vec::from_iter(&open))
            .await?
            .values()
        {
            if is_unfinished(payment) && payment.may_be_paid() {
                self.payments.sync(&payment.id).await?;
            }
        }
        Ok(())
    }

    /// It leaves the bill's row as it is, since the payment stays its latest.
    async fn cancel_payment(&self, locked: &mut Locked, actor: Option<&str>) -> Result<(), Error> {
        if let Some(payment) = locked.payment.as_ref().filter(|it| is_unfinished(it)) {
            self.payments
                .cancel_in(&mut locked.tx, &payment.id, actor)
                .await?;
        }
        Ok(())
    }
}

impl BillChanges {
    fn applied_to(&self, old: &NewBill) -> NewBill {
        NewBill {
            reference: old.reference.clone(),
            amount: self.amount.unwrap_or(old.amount),
            customer: self.customer.as_ref().unwrap_or(&old.customer).clone(),
            description: self
                .description
                .as_ref()
                .or(old.description.as_ref())
                .cloned(),
            language: self.language.unwrap_or(old.language),
            due_on: self.due_on.unwrap_or(old.due_on),
        }
    }
}
