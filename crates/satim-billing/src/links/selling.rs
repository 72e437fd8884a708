//! Making a link's payment, in the transaction that takes its places (B1).

use satim_inbox::{Executor, Transaction, retry_on_deadlock};
use satim_payments::internal::{Columns, text};
use satim_payments::limits::MAX_IDEMPOTENCY_KEY_CHARS;
use satim_payments::{Created, Error, LinkId, PaymentId};

use super::{Link, Purchase, Visitor, places};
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
        self.pay_link_as(None, id, purchase).await
    }

    /// The same for a visitor of the link's page, who may also get `link_crowded`.
    #[doc(hidden)]
    pub async fn pay_link_as(
        &self,
        visitor: Option<&Visitor>,
        id: &LinkId,
        purchase: Purchase,
    ) -> Result<Created, Error> {
        let key = purchase.idempotency_key.as_deref();
        let key = key.map(|it| text::line("idempotency_key", it, MAX_IDEMPOTENCY_KEY_CHARS));
        let request = key.transpose()?.map(|key| digest(&[id.as_str(), key]));
        // A crowd that finds the link closed or full should not queue for its lock to learn that.
        let link = self.link(id).await?;
        let wanted = purchase.as_payment(&link, self.payments.now());
        let has_room = match visitor {
            Some(visitor) if visitor.replaces.is_some() => Ok(()),
            _ => ensure_room(self.database().into(), &link, &purchase, visitor, 1).await,
        };
        // Looked for last, because a twin of this request may be what has just taken the room.
        if let Some(request) = &request
            && let Some(earlier) = earlier_payment(self.database().into(), request).await?
        {
            return self
                .repeated(&earlier, wanted.ok().map(|it| it.amount))
                .await;
        }
        link.ensure_on_sale()?;
        let amount = wanted?.amount;
        has_room?;
        self.ensure_no_recovery().await?;

        let sold = retry_on_deadlock(|| async {
            let mut tx = self.database().begin().await?;
            let sold = self
                .sell(&mut tx, id, &purchase, request.as_deref(), visitor)
                .await?;
            if matches!(sold, Sold::Now(_)) {
                tx.commit().await?;
            }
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
        visitor: Option<&Visitor>,
    ) -> Result<Sold, Error> {
        let mut starts = 1;
        if let Some(earlier) = visitor.and_then(|it| it.replaces.as_ref()) {
            starts += self.give_up(tx, id, earlier).await?;
        }
        let link = self.lock_link(tx, id).await?;
        if let Some(request) = request
            && let Some(earlier) = earlier_payment(tx.into(), request).await?
        {
            return Ok(Sold::Before(earlier));
        }
        link.ensure_on_sale()?;
        ensure_room(tx.into(), &link, purchase, visitor, starts).await?;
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
        if let Some(visitor) = visitor {
            visitor.note(tx, id, &created.payment.id, starts).await?;
        }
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

async fn ensure_room(
    on: Executor<'_>,
    link: &Link,
    purchase: &Purchase,
    visitor: Option<&Visitor>,
    starts: u32,
) -> Result<(), Error> {
    link.ensure_room_for(purchase.places())?;
    match visitor {
        Some(it) => it.ensure_welcome(on, link, purchase.places(), starts).await,
        None => Ok(()),
    }
}

async fn earlier_payment(mut on: Executor<'_>, request: &str) -> Result<Option<PaymentId>, Error> {
    let sql = format!("SELECT payment_id FROM billing_sales WHERE {OURS} AND request = $3");
    let row = on
        .scoped(sql)
        .planned_once()
        .bind(request)
        .optional()
        .await?;
    row.map(|it| it.parsed("payment_id")).transpose()
}
