use super::text;
use crate::limits::MAX_NOTE_CHARS;
use crate::model::{Payment, Resolution, ReviewId};
use crate::rules::{Draft, reviews};
use crate::store::Lookup;
use crate::{Error, Payments};

impl Payments {
    /// Closes a review as `actor` decided, and gives its payment.
    /// [`Payment::resolutions`] says which ways are open.
    ///
    /// Accepting money, and marking an operation failed, read the gateway first. The latter must
    /// also wait out the settling period, since a request can land late.
    ///
    /// # Errors
    /// `review_closed`, `resolution_not_possible`, `waiting_period`, `operation_open`;
    /// `reference_in_use` if another payment under the reference is open or paid;
    /// `gateway_unavailable` if the read fails.
    pub async fn close_review(
        &self,
        id: &ReviewId,
        resolution: Resolution,
        actor: &str,
        note: Option<&str>,
    ) -> Result<Payment, Error> {
        // A closure with no actor reads as one that a later reading made.
        let actor = text::actor(Some(actor))?
            .ok_or_else(|| Error::invalid("actor", "must not be empty"))?;
        let note = text::paragraph("note", note, MAX_NOTE_CHARS)?;
        let payment = self.inner.store.find(Lookup::Review(id)).await?;
        let payment = payment.ok_or_else(|| Error::not_found("review"))?;
        for review in payment.reviews.iter().filter(|review| review.id == *id) {
            reviews::ensure_possible(&payment, review, resolution)?;
        }
        if reviews::needs_fresh_read(resolution)
            && !self
                .sync_within(&payment.id, self.inner.client.timeout())
                .await?
                .is_fresh
        {
            return Err(Error::gateway_unavailable(
                "the order must be read before this is decided",
            ));
        }

        let (id, note) = (id.clone(), note.map(String::from));
        let close =
            move |draft: &mut Draft| reviews::close(draft, &id, resolution, note.as_deref());
        let (payment, ()) = self
            .inner
            .store
            .change(&payment.id, Some(actor), close)
            .await?;
        match payment.operations.last() {
            Some(refund) if resolution == Resolution::Refund => {
                self.await_operation(&payment.id, &refund.id).await
            }
            _ => Ok(payment),
        }
    }
}
