//! Changing an open payment, and making its link usable again.
//!
//! Both keep the payment and its orders, so an earlier page is still read before another is handed
//! out (P2), and money on it still counts. A payment that has ended is never opened again.

use jiff::Timestamp;

use super::{Draft, payable};
use crate::Error;
use crate::limits::{MAX_ATTEMPTS, MAX_ATTEMPTS_WITH_RENEWALS};
use crate::model::{EntryKind, Payment, PaymentChanges, Status};

/// A card page that is out keeps its texts and its time: replacing it would leave two to pay on.
pub(crate) fn change(draft: &mut Draft, changes: &PaymentChanges) -> Result<(), Error> {
    if draft.payment.status != Status::Open {
        return Err(payable::not_open(&draft.payment));
    }
    let mut changed = Vec::new();
    if let Some(language) = changes.language.filter(|it| *it != draft.payment.language) {
        draft.payment.language = language;
        changed.push(format!("language {}", language.as_str()));
    }
    if let Some(text) = &changes.description {
        let description = Some(text.clone()).filter(|it| !it.is_empty());
        if description.is_some() && draft.payment.erased_at.is_some() {
            let cause = "cannot be set, because the payment's details have been erased";
            return Err(Error::invalid("description", cause));
        }
        if description != draft.payment.description {
            draft.payment.description = description;
            changed.push("description".into());
        }
    }
    changed.extend(move_expiry(draft, changes.expires_at)?);
    record(draft, "changed", &changed);
    Ok(())
}

pub(crate) enum Renewal {
    /// The link can be paid.
    Done,
    /// The shop has been told that it expired, so only a new payment can take its place.
    NeedsSuccessor,
}

/// Gives a payment whatever it has run out of: time, attempts or both.
pub(crate) fn renew(draft: &mut Draft, expires_at: Option<Timestamp>) -> Result<Renewal, Error> {
    match draft.payment.status {
        Status::Open => payable::ensure_no_review(&draft.payment)?,
        // B1: a successor would take no place, and its bill would not know of it.
        Status::Expired if draft.payment.has_origin() => {
            let message = "the payment has expired: its link or its bill makes the next one";
            return Err(Error::conflict("payment_not_open", message));
        }
        Status::Expired => return Ok(Renewal::NeedsSuccessor),
        _ => return Err(payable::not_open(&draft.payment)),
    }
    let has_no_time = draft.now >= draft.payment.expires_at;
    let expires_at = expires_at.or(has_no_time.then(|| Payment::default_expiry(draft.now)));
    expires_at.map_or(Ok(()), |it| ensure_ahead(draft, it))?;
    let mut given = Vec::from_iter(move_expiry(draft, expires_at)?);
    if !payable::has_room(&draft.payment) {
        give_attempts(draft)?;
        given.push(format!("{MAX_ATTEMPTS} more attempts"));
    }
    record(draft, "renewed", &given);
    Ok(Renewal::Done)
}

/// A renewal that is sent again must not bring back an order that the shop has cancelled since.
pub(crate) fn ensure_still_wanted(latest_under_its_reference: &Payment) -> Result<(), Error> {
    match latest_under_its_reference.status {
        Status::Cancelled | Status::Reversed => Err(payable::not_open(latest_under_its_reference)),
        _ => Ok(()),
    }
}

fn give_attempts(draft: &mut Draft) -> Result<(), Error> {
    let attempts = draft.payment.attempts.iter_mut();
    let pages: Vec<_> = attempts.filter(|it| it.form_url.is_some()).collect();
    if pages.len() >= MAX_ATTEMPTS_WITH_RENEWALS {
        let message = format!(
            "even with renewals, a payment takes at most {MAX_ATTEMPTS_WITH_RENEWALS} attempts: \
             cancel it, and create it again"
        );
        return Err(Error::conflict("too_many_attempts", message));
    }
    for page in pages {
        page.watch.precedes_renewal = true;
    }
    Ok(())
}

/// Gives the timeline's words, if it moved. The job's timer follows when this is committed.
fn move_expiry(draft: &mut Draft, to: Option<Timestamp>) -> Result<Option<String>, Error> {
    let Some(to) = to.filter(|it| *it != draft.payment.expires_at) else {
        return Ok(None);
    };
    ensure_ahead(draft, to)?;
    draft.payment.expires_at = to;
    Ok(Some(format!("expires_at {to:.0}")))
}

fn ensure_ahead(draft: &Draft, expires_at: Timestamp) -> Result<(), Error> {
    match expires_at > draft.now {
        true => Ok(()),
        false => Err(Error::invalid("expires_at", "must be in the future")),
    }
}

/// A repeat changes nothing, and leaves no line.
fn record(draft: &mut Draft, state: &str, changes: &[String]) {
    if !changes.is_empty() {
        let subject = draft.payment.id.to_string();
        draft.record(EntryKind::Payment, subject, state, Some(changes.join(", ")));
    }
}
