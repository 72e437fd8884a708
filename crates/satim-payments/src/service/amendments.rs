use jiff::Timestamp;
use satim_inbox::limits::MAX_PAGE_SIZE;

use super::{Origin, text};
use crate::limits::MAX_DESCRIPTION_CHARS;
use crate::model::{Filter, Payment, PaymentChanges, PaymentId, Status, UnpayableReason};
use crate::rules::amendments::{self, Renewal};
use crate::rules::payable;
use crate::store::as_stored;
use crate::{Created, Error, NewPayment, Payments};

/// The payment that was asked for, the one that now holds its reference, and one more if that
/// expires meanwhile.
const MAX_HOLDERS: usize = 3;

impl Payments {
    /// Changes an open payment, even one whose `expires_at` has passed. Repeating it is harmless.
    /// A card page that was handed out stays as it is.
    ///
    /// # Errors
    /// `invalid_field`, `not_found`, `payment_not_open`.
    pub async fn update(
        &self,
        id: &PaymentId,
        mut changes: PaymentChanges,
        actor: Option<&str>,
    ) -> Result<Payment, Error> {
        if let Some(given) = &changes.description {
            let checked = text::paragraph("description", Some(given), MAX_DESCRIPTION_CHARS)?;
            changes.description = Some(checked.unwrap_or_default().into());
        }
        changes.expires_at = changes.expires_at.map(as_stored);
        let change = move |draft: &mut _| amendments::change(draft, &changes);
        let (payment, ()) = (self.inner.store.change(id, text::actor(actor)?, change)).await?;
        Ok(payment)
    }

    /// Gives a payment whose link can be paid, for one that has run out of time or of attempts.
    /// Repeating it is harmless.
    ///
    /// An open payment keeps its id and its link. One whose status is expired is read at the
    /// gateway once more, and followed by a new payment under its reference. Without `expires_at`,
    /// a payment that has no time left gets 24 hours.
    ///
    /// # Errors
    /// `invalid_field`, `not_found`, `payment_not_open`, `payment_in_review`, `reference_in_use`,
    /// `merchant_suspended`, `gateway_unavailable`; `too_many_attempts` at
    /// [`MAX_ATTEMPTS_WITH_RENEWALS`](crate::limits::MAX_ATTEMPTS_WITH_RENEWALS).
    pub async fn renew(
        &self,
        id: &PaymentId,
        expires_at: Option<Timestamp>,
        actor: Option<&str>,
    ) -> Result<Created, Error> {
        if self.is_suspended() {
            self.get(id).await?;
            return Err(Error::suspended());
        }
        let (mut id, actor) = (id.clone(), text::actor(actor)?);
        let expires_at = expires_at.map(as_stored);
        for _ in 0..MAX_HOLDERS {
            self.check_the_others_under_its_reference(&id).await?;
            let renew = move |draft: &mut _| amendments::renew(draft, expires_at);
            let successor = match self.inner.store.change(&id, actor, renew).await? {
                (payment, Renewal::Done) => return Ok(Created::found(payment, Vec::new())),
                (_, Renewal::NeedsSuccessor) => self.successor_of(&id, expires_at).await?,
            };
            if successor.is_new {
                return Ok(successor);
            }
            id = successor.payment.id;
        }
        Err(Error::reference_changes_hands())
    }

    /// A shop may renew by an old id, while the customer has paid late on a later link, or the reverse.
    async fn check_the_others_under_its_reference(&self, id: &PaymentId) -> Result<(), Error> {
        use UnpayableReason::{Expired, TooManyAttempts};
        let payment = self.get(id).await?;
        if !matches!(payment.unpayable_reason, Some(Expired | TooManyAttempts)) {
            return Ok(());
        }
        let namesakes = Filter {
            reference: Some(payment.reference),
            ..Filter::default()
        };
        let newest_first = self.list(&namesakes, None, MAX_PAGE_SIZE).await?.payments;
        for other in &newest_first {
            if other.id != *id && matches!(other.status, Status::Expired | Status::Cancelled) {
                self.read_as_unpaid(&other.id).await?;
            }
        }
        match (payment.status, newest_first.first()) {
            (Status::Expired, Some(latest)) => amendments::ensure_still_wanted(latest),
            _ => Ok(()),
        }
    }

    /// Hours may pass before the timer would find late money on a payment that has ended.
    async fn read_as_unpaid(&self, id: &PaymentId) -> Result<Payment, Error> {
        let read = self.sync_within(id, self.inner.client.timeout()).await?;
        payable::ensure_no_review(&read.payment)?;
        match read.is_fresh {
            true => Ok(read.payment),
            false => Err(Error::gateway_unavailable(
                "this reference's earlier attempts could not be read, and may be paid",
            )),
        }
    }

    async fn successor_of(
        &self,
        id: &PaymentId,
        expires_at: Option<Timestamp>,
    ) -> Result<Created, Error> {
        let expired = self.read_as_unpaid(id).await?;
        self.create(NewPayment {
            reference: expired.reference,
            amount: expired.amount,
            currency: expired.currency,
            description: expired.description,
            language: expired.language,
            capture: expired.capture,
            return_url: expired.return_url,
            success_url: expired.success_url,
            failure_url: expired.failure_url,
            metadata: expired.metadata,
            expires_at,
            customer: None,
            items: expired.items,
            origin: Origin {
                customer_id: expired.customer_id,
                ..Origin::default()
            },
        })
        .await
    }
}
