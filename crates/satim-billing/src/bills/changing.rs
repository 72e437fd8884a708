//! Correcting, settling, voiding and reopening. An open payment is cancelled in the same
//! transaction, so any money that still comes for it goes to a review (B3).

use satim_inbox::retry_on_deadlock;
use satim_payments::internal::{as_stored, text};
use satim_payments::limits::MAX_NOTE_CHARS;
use satim_payments::{BillId, Error};

use super::following::enter;
use super::history::{self, Deed};
use super::paying::{Locked, is_unfinished};
use super::{Bill, BillAction, BillChanges, BillStatus, NewBill, Settlement, repeating, rows};
use crate::handle::Billing;

/// Who asks, and the version of the bill that they saw.
#[derive(Clone, Copy)]
struct Asker<'a> {
    actor: Option<&'a str>,
    seen: Option<i64>,
}

impl Billing {
    /// Changes a bill, and records who did. Repeating it is harmless.
    ///
    /// `seen` is the bill's `version` as a person saw it. If it has another by now, nothing is done.
    ///
    /// # Errors
    /// `invalid_field`, `not_found`, `bill_changed`; `bill_not_open`, also if it was settled in
    /// another way; `bill_paid` when reopening; `bill_not_repeating` when stopping.
    pub async fn change_bill(
        &self,
        id: &BillId,
        action: BillAction,
        actor: Option<&str>,
        seen: Option<i64>,
    ) -> Result<Bill, Error> {
        let asker = Asker {
            actor: text::actor(actor)?,
            seen,
        };
        match action {
            BillAction::Correct(changes) => self.correct(id, &changes, asker).await,
            BillAction::Settle(mut settlement) => {
                let note = text::paragraph("note", settlement.note.as_deref(), MAX_NOTE_CHARS)?;
                settlement.note = note.map(String::from);
                settlement.actor = asker.actor.map(String::from);
                self.close(id, Some(&settlement), asker).await
            }
            BillAction::Void => self.close(id, None, asker).await,
            BillAction::Reopen => retry_on_deadlock(|| self.reopen(id, asker)).await,
            BillAction::Stop => self.stop_series(id, asker.actor, seen).await,
        }
    }

    /// [`BillAction::Correct`], whatever the bill's version.
    pub async fn correct_bill(
        &self,
        id: &BillId,
        changes: BillChanges,
        actor: Option<&str>,
    ) -> Result<Bill, Error> {
        self.change_bill(id, BillAction::Correct(changes), actor, None)
            .await
    }

    /// [`BillAction::Settle`] by the settlement's `actor`, whatever the bill's version.
    pub async fn settle_bill(&self, id: &BillId, settlement: Settlement) -> Result<Bill, Error> {
        let actor = settlement.actor.clone();
        self.change_bill(id, BillAction::Settle(settlement), actor.as_deref(), None)
            .await
    }

    /// [`BillAction::Void`], whatever the bill's version.
    pub async fn void_bill(&self, id: &BillId, actor: Option<&str>) -> Result<Bill, Error> {
        self.change_bill(id, BillAction::Void, actor, None).await
    }

    async fn correct(
        &self,
        id: &BillId,
        changes: &BillChanges,
        asker: Asker<'_>,
    ) -> Result<Bill, Error> {
        self.learn_of_any_payment(id).await?;
        retry_on_deadlock(|| async {
            let mut locked = self.lock_with_payment(id).await?;
            locked.bill.ensure_open()?;
            let ids = Vec::from_iter(&locked.bill.customer_id);
            let customers = self.payments.customers_in(&mut locked.tx, &ids).await?;
            let customer = customers.into_values().next().map(|it| it.details);
            let old = NewBill::like(&locked.bill, customer.unwrap_or_default());
            let new = changes.applied_to(&old).checked(&self.payments)?;
            if new == old {
                return Ok(locked.bill);
            }
            locked.bill.ensure_version(asker.seen)?;
            ensure_stays_erased(&locked.bill, &new)?;
            // The payment shows what the bill said. Only the due date is the bill's alone.
            if (NewBill {
                due_on: old.due_on,
                ..new.clone()
            }) != old
            {
                self.cancel_payment(&mut locked, asker.actor).await?;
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
            // A wrong first date can be put right until a second bill has been counted from it.
            let is_alone = bill.series_id.as_ref() == Some(id) && bill.next_due_on.is_some();
            if let (true, Some(repeat), Some(start)) = (is_alone, bill.repeat, new.due_on) {
                repeating::begin(&mut tx, &mut bill, repeat, start).await?;
            }
            (bill.amount, bill.description) = (new.amount, new.description);
            (bill.language, bill.due_on) = (new.language, new.due_on);
            rows::write(&mut tx, &mut bill).await?;
            self.leave_customer(&mut tx, &bill, former.as_ref()).await?;
            let former = Some(old.amount).filter(|it| *it != bill.amount);
            history::record(&mut tx, &bill, Deed::Corrected, asker.actor, former).await?;
            tx.commit().await?;
            Ok(bill)
        })
        .await
    }

    /// Settles it, or with no settlement makes it void.
    async fn close(
        &self,
        id: &BillId,
        settlement: Option<&Settlement>,
        asker: Asker<'_>,
    ) -> Result<Bill, Error> {
        let (status, deed) = match settlement {
            Some(_) => (BillStatus::Settled, Deed::Settled),
            None => (BillStatus::Void, Deed::Voided),
        };
        self.learn_of_any_payment(id).await?;
        let words = |it: Option<&Settlement>| it.map(|it| (it.method, it.note.clone()));
        retry_on_deadlock(|| async {
            let mut locked = self.lock_with_payment(id).await?;
            let mut settlement = settlement.cloned();
            // B4: nothing would erase the note a second time.
            if let (Some(settlement), Some(_)) = (&mut settlement, locked.bill.erased_at) {
                settlement.note = None;
            }
            if locked.bill.status == status
                && words(locked.bill.settlement.as_ref()) == words(settlement.as_ref())
            {
                return Ok(locked.bill);
            }
            locked.bill.ensure_open()?;
            locked.bill.ensure_version(asker.seen)?;
            self.cancel_payment(&mut locked, asker.actor).await?;
            let Locked {
                mut tx, mut bill, ..
            } = locked;
            (bill.status, bill.closed_at) = (status, Some(as_stored(tx.now())));
            bill.settlement = settlement;
            rows::write(&mut tx, &mut bill).await?;
            history::record(&mut tx, &bill, deed, asker.actor, None).await?;
            tx.commit().await?;
            Ok(bill)
        })
        .await
    }

    /// B3: it takes up its payment as that stands, so one that was accepted is not asked for again.
    async fn reopen(&self, id: &BillId, asker: Asker<'_>) -> Result<Bill, Error> {
        let Locked {
            mut tx,
            mut bill,
            payment,
        } = self.lock_with_payment(id).await?;
        match bill.status {
            BillStatus::Open => return Ok(bill),
            BillStatus::Paid => {
                return Err(Error::conflict("bill_paid", "the bill was paid by card"));
            }
            BillStatus::Settled | BillStatus::Void => bill.ensure_version(asker.seen)?,
        }
        (bill.status, bill.closed_at, bill.settlement) = (BillStatus::Open, None, None);
        if let Some(payment) = &payment {
            enter(&mut bill, payment);
        }
        rows::write(&mut tx, &mut bill).await?;
        history::record(&mut tx, &bill, Deed::Reopened, asker.actor, None).await?;
        tx.commit().await?;
        Ok(bill)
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

/// B4: nothing would erase it a second time.
fn ensure_stays_erased(bill: &Bill, new: &NewBill) -> Result<(), Error> {
    let cause = "cannot be given to a bill that was erased: make a new bill";
    match bill.erased_at {
        Some(_) if !new.customer.is_empty() => Err(Error::invalid("customer", cause)),
        Some(_) if new.description.is_some() => Err(Error::invalid("description", cause)),
        _ => Ok(()),
    }
}
