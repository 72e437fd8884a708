//! Opening a review, and the ways a person closes one.
//!
//! A closed review does not open again on the same evidence (P6). Nobody can call an operation failed
//! within its settling period (P9).

use satim::Balance;

use super::{Draft, books, journal, requests, schedule};
use crate::Error;
use crate::model::{
    EntryKind, EventType, Funds, OperationId, Payment, Resolution, Review, ReviewClosure, ReviewId,
    ReviewReason, Standing, Step, Terms,
};

/// Opens a review on what the attempt last showed, unless a person has it or has dealt with it.
pub(super) fn open(
    draft: &mut Draft,
    attempt: usize,
    operation: Option<usize>,
    reason: ReviewReason,
) {
    let attempt_id = draft.attempt(attempt).id.clone();
    let operation_id = operation.map(|position| draft.payment.operations[position].id.clone());
    let evidence = draft
        .attempt(attempt)
        .watch
        .last_seen
        .clone()
        .unwrap_or_default();
    let subject = operation_id
        .as_ref()
        .map_or(attempt_id.as_str(), OperationId::as_str);
    let id = ReviewId::of(subject, reason.as_str(), &evidence.to_string());

    let known = draft.payment.reviews.iter().any(|review| {
        let same_subject = review.attempt_id == attempt_id && review.operation_id == operation_id;
        review.id == id || (review.is_open() && same_subject && review.reason == reason)
    });
    if known {
        return;
    }
    draft.record(
        EntryKind::ReviewOpened,
        id.to_string(),
        reason.as_str(),
        Some(evidence.to_string()),
    );
    let expected = Terms::of(&draft.payment, draft.attempt(attempt));
    draft.payment.reviews.push(Review {
        id: id.clone(),
        reason,
        attempt_id,
        operation_id,
        evidence,
        expected: Some(expected),
        created_at: draft.now,
        closure: None,
    });
    draft.emit(EventType::NeedsReview, id.as_str());
}

impl Payment {
    /// The ways in which one of this payment's reviews can be closed as things stand.
    pub fn resolutions(&self, review: &Review) -> Vec<Resolution> {
        let mut attempts = self.attempts.iter();
        let Some(attempt) = attempts.find(|it| it.id == review.attempt_id && review.is_open())
        else {
            return Vec::new();
        };
        // Dismissing an unsettled operation would block the payment with nobody asked to look.
        let operation = review
            .operation_id
            .as_ref()
            .and_then(|id| self.operation(id));
        if operation.is_some_and(|operation| !operation.step.is_final()) {
            return vec![Resolution::Succeeded, Resolution::Failed];
        }
        let in_flight = self
            .operations
            .iter()
            .any(|it| it.attempt_id == attempt.id && !it.step.is_final());
        let stray_money = attempt.funds.is_outstanding() && !attempt.standing.pays() && !in_flight;
        let paid_already = self.paid_at.is_some()
            || self
                .paying_attempt()
                .is_some_and(|paying| paying.funds != Funds::Released);
        let believed = attempt.watch.doubted_since.is_none();
        // The totals have one currency, so accepting would count euros as dinars.
        let countable = (attempt.shown_currency()).is_none_or(|it| it == self.currency.as_str());
        let possible = [
            (
                Resolution::Accept,
                stray_money && believed && countable && !paid_already,
            ),
            (Resolution::Refund, stray_money),
            (Resolution::Dismiss, true),
        ];
        possible
            .into_iter()
            .filter_map(|(resolution, fits)| fits.then_some(resolution))
            .collect()
    }
}

/// Whether a resolution rests on what the gateway shows, and so needs a read made for it.
pub(crate) fn needs_fresh_read(resolution: Resolution) -> bool {
    matches!(resolution, Resolution::Accept | Resolution::Failed)
}

/// Closes a review as a person decided.
pub(crate) fn close(
    draft: &mut Draft,
    id: &ReviewId,
    resolution: Resolution,
    note: Option<&str>,
) -> Result<(), Error> {
    let position = draft
        .payment
        .reviews
        .iter()
        .position(|review| review.id == *id);
    let position = position.ok_or_else(|| Error::not_found("review"))?;
    let review = draft.payment.reviews[position].clone();
    ensure_possible(&draft.payment, &review, resolution)?;
    let attempt = draft
        .position_of(&review.attempt_id)
        .ok_or_else(|| Error::not_found("attempt"))?;
    let mut operations = draft.payment.operations.iter();
    let operation = operations.position(|it| Some(&it.id) == review.operation_id.as_ref());

    mark_closed(draft, position, resolution, note);
    match (resolution, operation) {
        (Resolution::Accept, _) => accept(draft, attempt),
        (Resolution::Refund, _) => give_back(draft, attempt)?,
        (Resolution::Succeeded | Resolution::Failed, Some(operation)) => {
            settle_by_hand(draft, attempt, operation, resolution, note)?;
        }
        _ => {}
    }
    Ok(())
}

pub(crate) fn ensure_possible(
    payment: &Payment,
    review: &Review,
    resolution: Resolution,
) -> Result<(), Error> {
    if let Some(closure) = &review.closure {
        let message = format!(
            "the review was already closed as \"{}\"",
            closure.resolution
        );
        return Err(Error::conflict("review_closed", message));
    }
    let possible = payment.resolutions(review);
    if possible.contains(&resolution) {
        return Ok(());
    }
    let names: Vec<_> = possible
        .iter()
        .map(|resolution| resolution.as_str())
        .collect();
    let message = format!(
        "this review of a payment that is {} cannot be closed as \"{resolution}\"; use one of: {}",
        payment.status,
        names.join(", ")
    );
    Err(Error::conflict("resolution_not_possible", message))
}

fn accept(draft: &mut Draft, attempt: usize) {
    for earlier in &mut draft.payment.attempts {
        if earlier.standing.pays() {
            earlier.standing = Standing::SetAside;
        }
    }
    draft.attempt_mut(attempt).standing = Standing::Accepted;
    books::count(draft, attempt);
}

fn give_back(draft: &mut Draft, attempt: usize) -> Result<(), Error> {
    journal::ensure_none_open(draft)?;
    let (kind, amount) = requests::way_back(draft, attempt);
    draft.attempt_mut(attempt).standing = Standing::SetAside;
    let id = OperationId::at_position(&draft.payment.id, draft.payment.operations.len());
    journal::queue(draft, attempt, id, kind, amount, None);
    Ok(())
}

/// A person's word settles the operation. The totals still follow the gateway alone.
fn settle_by_hand(
    draft: &mut Draft,
    attempt: usize,
    position: usize,
    resolution: Resolution,
    note: Option<&str>,
) -> Result<(), Error> {
    let operation = &mut draft.payment.operations[position];
    let (sent_at, amount) = (operation.sent_at, Balance::from(operation.amount));
    operation.may_land = sent_at.is_some();
    close_for_operation(draft, position, resolution, note);

    if resolution == Resolution::Succeeded {
        let watch = &mut draft.attempt_mut(attempt).watch;
        watch.unjournalled = watch.unjournalled.saturating_sub(amount);
        journal::advance(draft, position, Step::Succeeded, None);
    } else {
        if let Some(sent_at) = sent_at.filter(|at| !draft.timing.has_settled(*at, draft.now)) {
            let until = draft.timing.settled_at(sent_at);
            let message =
                format!("the request may still land: wait until {until:.0} to mark it failed");
            return Err(Error::conflict("waiting_period", message));
        }
        journal::fail(draft, position, Some("marked failed by a person".into()));
    }
    // An operation may be queued behind this one.
    schedule::hint(draft, attempt);
    Ok(())
}

pub(super) fn close_for_operation(
    draft: &mut Draft,
    operation: usize,
    resolution: Resolution,
    note: Option<&str>,
) {
    for position in 0..draft.payment.reviews.len() {
        let review = &draft.payment.reviews[position];
        if review.is_open()
            && review.operation_id.as_ref() == Some(&draft.payment.operations[operation].id)
        {
            mark_closed(draft, position, resolution, note);
        }
    }
}

/// The order that the review named is in the books again.
pub(super) fn close_for_lost_order(draft: &mut Draft, attempt: usize) {
    let position = draft.payment.reviews.iter().position(|review| {
        review.is_open()
            && review.reason == ReviewReason::LostOrder
            && review.attempt_id == draft.attempt(attempt).id
    });
    if let Some(position) = position {
        mark_closed(draft, position, Resolution::Dismiss, None);
    }
}

fn mark_closed(draft: &mut Draft, position: usize, resolution: Resolution, note: Option<&str>) {
    let note = note.filter(|_| draft.payment.erased_at.is_none());
    let note = note.map(String::from);
    let review = &mut draft.payment.reviews[position];
    review.closure = Some(ReviewClosure {
        resolution,
        actor: draft.actor.clone(),
        note: note.clone(),
        at: draft.now,
    });
    let subject = review.id.to_string();
    draft.record(EntryKind::ReviewClosed, subject, resolution.as_str(), note);
}
