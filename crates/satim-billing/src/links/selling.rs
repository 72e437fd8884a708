//! Making a link's payment, in the transaction that takes its places (B1).

use satim_inbox::{Transaction, retry_on_deadlock};
use satim_payments::internal::{Columns, text};
use satim_payments::limits::MAX_IDEMPOTENCY_KEY_CHARS;
use satim_payments::{Created, Error, LinkId, PaymentId};

use super::{Purchase, places};
use crate::handle::{Billing, OURS, digest};

enum Sold {
    Now(Box<Created>),
    /// Under the same idempotency key.
    Before(PaymentId),
}

impl Billing {
    /// Creates a payer's own payment, which holds its places until it can no longer be paid (B2).
    /// Call it only for a request that a person made on purpose, never for a `GET` (B1).
    ///
    /// # Errors
    /// `invalid_field`, `not_found`, `link_full`, `link_paused`, `link_ended`,
    /// `idempotency_key_reused`, `merchant_suspended`, `recovering`.
    pub async fn pay_link(&self, id: &LinkId, purchase: Purchase) -> Result<Created, Error> {
        let key = purchase.idempotency_key.as_deref();
        let key = key.map(|it| text::line("idempotency_key", it, MAX_IDEMPOTENCY_KEY_CHARS));
        let request = key.transpose()?.map(|key| digest(&[id.as_str(), key]));
        // A crowd that finds the link closed or full should not queue for its lock to learn that.
        let link = self.link(id).await?;
        let wanted = purchase.as_payment(&link, self.payments.now());
        if let Some(request) = &request
            && let Some(earlier) = earlier_payment(self.database().into(), request).await?
        {
            return self
                .repeated(&earlier, wanted.ok().map(|it| it.amount))
                .await;
        }
        link.ensure_on_sale()?;
        let amount = wanted?.amount;
        if request.is_none() {
            link.ensure_room_for(purchase.places())?;
        }
        self.ensure_no_recovery().await?;

        let sold = retry_on_deadlock(|| async {
            let mut tx = self.database().begin().await?;
            let sold = self
                .sell(&mut tx, id, &purchase, request.as_deref())
                .await?;
            tx.commit().await?;
            Ok::<_, Error>(sold)
        });
        match sold.await? {
            Sold::Now(created) => Ok(*created),
            Sold::Before(earlier) => self.repeated(&earlier, Some(amount)).await,
        }
    }

    async fn sell(
        &self,
        tx: &mut Transaction,
        id: &LinkId,
        purchase: &Purchase,
        request: Option<&str>,
    ) -> Result<Sold, Error> {
        let link = self.lock_link(tx, id).await?;
        if let Some(request) = request
            && let Some(earlier) = earlier_payment(tx.into(), request).await?
        {
            return Ok(Sold::Before(earlier));
        }
        link.ensure_on_sale()?;
        link.ensure_room_for(purchase.places())?;
        // A payment that has the same random reference is another payer's.
        let created = loop {
            let new = purchase.as_payment(&link, tx.now())?;
            match self.payments.create_in(tx, new).await {
                Ok(created) if created.is_new => break created,
                Err(error) if error.code() != "reference_in_use" => return Err(error),
                _ => {}
            }
        };
        places::take(tx, &link, &created.payment, purchase.places(), request).await?;
        Ok(Sold::Now(Box::new(created)))
    }

    async fn repeated(
        &self,
        id: &PaymentId,
        amount: Option<satim::Amount>,
    ) -> Result<Created, Error> {
        let payment = self.payments.get(id).await?;
        if amount.is_some_and(|it| it != payment.amount) {
            let message = format!("this idempotency key was used for another amount, by {id}");
            return Err(Error::conflict("idempotency_key_reused", message));
        }
        Ok(Created::found(payment, Vec::new()))
    }
}

async fn earlier_payment(
    mut on: satim_inbox::Executor<'_>,
    request: &str,
) -> Result<Option<PaymentId>, Error> {
    let sql = format!("SELECT payment_id FROM billing_sales WHERE {OURS} AND request = $3");
    let row = on
        .scoped(sql)
        .planned_once()
        .bind(request)
        .optional()
        .await?;
    row.map(|it| it.parsed("payment_id")).transpose()
}
