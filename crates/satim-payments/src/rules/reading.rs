//! Whether a reading can be believed, and what money it shows.
//!
//! New money counts only once an acknowledgement has seen it, and a missing total is never 0 (P4).
//! A reading that moves money backwards changes nothing (P7).

use satim::{Balance, OrderState};

use super::{Answer, Draft, books, journal, pages, reviews, schedule};
use crate::model::{
    Capture, EntryKind, Funds, Operation, OperationKind, Reading, ReviewReason, Standing, Step,
};

/// Why a reading changes nothing.
enum Disbelief {
    /// It may be a glitch, and goes to review if it lasts.
    Doubt(ReviewReason),
    /// The gateway means something that we do not understand.
    UnknownStatus,
    /// It shows new money, and no acknowledgement has counted: the gateway may yet cancel it (P4).
    Unacknowledged,
}

/// Takes the answer into the attempt, and gives the reading back if it is believed.
pub(super) fn believe<'a>(
    draft: &mut Draft,
    position: usize,
    answer: &'a Answer,
) -> Option<&'a Reading> {
    let began_at = draft.read_began_at;
    let attempt = draft.attempt_mut(position);
    let failing_since = attempt.failing_since.take();
    let timed_out = matches!(answer, Answer::Order(it) if it.state == OrderState::Expired);
    if schedule::page_is_over(attempt, began_at, timed_out) {
        attempt.watch.closed_at.get_or_insert(began_at);
    }
    let Answer::Order(reading) = answer else {
        if attempt.watch.last_seen.take().is_some() || attempt.watch.doubted_since.is_none() {
            let subject = attempt.id.to_string();
            draft.record(EntryKind::Reading, subject, "not_found", None);
        }
        doubt(draft, position, ReviewReason::UnknownOrder);
        return None;
    };
    record_if_changed(draft, position, reading);
    match funds_shown(draft, position, reading) {
        Ok(funds) => {
            adopt(draft, position, reading, funds);
            Some(reading)
        }
        Err(Disbelief::Doubt(reason)) => {
            doubt(draft, position, reason);
            None
        }
        Err(Disbelief::Unacknowledged) => {
            // As after a failed read, it is asked again soon, and neither expires nor is replaced.
            let attempt = draft.attempt_mut(position);
            attempt.failing_since = failing_since.or(Some(began_at));
            attempt.watch.closed_at = None;
            doubt(draft, position, ReviewReason::InconsistentReading);
            None
        }
        Err(Disbelief::UnknownStatus) => {
            let now = draft.now;
            let attempt = draft.attempt_mut(position);
            attempt.watch.doubted_since.get_or_insert(now);
            if attempt.funds == Funds::None {
                attempt.state = OrderState::Failed;
            }
            reviews::open(draft, position, None, ReviewReason::UnknownStatus);
            None
        }
    }
}

fn record_if_changed(draft: &mut Draft, position: usize, reading: &Reading) {
    let evidence = reading.evidence();
    let attempt = draft.attempt_mut(position);
    let other_refusal = attempt.funds == Funds::None
        && attempt.refusal != reading.refusal
        && !pages::shows_our_decline(attempt, reading);
    if attempt.watch.last_seen.as_ref() != Some(&evidence) || other_refusal {
        let detail = match reading.refusal {
            Some(cause) => format!("{}: {evidence}", cause.as_str()),
            None => evidence.to_string(),
        };
        attempt.watch.last_seen = Some(evidence);
        let subject = attempt.id.to_string();
        draft.record(
            EntryKind::Reading,
            subject,
            reading.state.as_str(),
            Some(detail),
        );
    }
}

fn doubt(draft: &mut Draft, position: usize, reason: ReviewReason) {
    let now = draft.now;
    draft
        .attempt_mut(position)
        .watch
        .doubted_since
        .get_or_insert(now);
    if schedule::doubt_has_lasted(draft, position) {
        reviews::open(draft, position, None, reason);
    }
}

fn funds_shown(draft: &Draft, position: usize, reading: &Reading) -> Result<Funds, Disbelief> {
    const INCONSISTENT: Disbelief = Disbelief::Doubt(ReviewReason::InconsistentReading);
    let attempt = draft.attempt(position);
    let amount = reading.amount.unwrap_or(draft.payment.amount.into());
    let taken = |captured: Balance, remaining: Balance| Funds::Taken {
        captured,
        remaining,
    };
    let captured_so_far = match attempt.funds {
        Funds::Taken { captured, .. } => Some(captured),
        _ => None,
    };

    let our_capture = capture_sent(draft, position);

    let funds = match reading.state {
        OrderState::Pending
        | OrderState::Rejected
        | OrderState::Expired
        | OrderState::Cancelled => Funds::None,
        OrderState::Reversed if attempt.funds == Funds::None => Funds::None,
        OrderState::Reversed => Funds::Released,
        OrderState::PreAuthorized => Funds::Held,
        OrderState::PartiallyCaptured if our_capture.is_none() => {
            return Err(Disbelief::UnknownStatus);
        }
        OrderState::Successful | OrderState::PartiallyCaptured => {
            // Without a total, a hold goes to review, where this is what a person can accept.
            let asked = our_capture
                .filter(|capture| capture.step != Step::Unknown)
                .map_or(amount, |capture| capture.amount.into());
            let captured = reading.remaining.or(captured_so_far).unwrap_or(asked);
            taken(captured, captured)
        }
        OrderState::Refunded => {
            // P4: a missing total is unknown, never 0.
            let remaining = reading.remaining.ok_or(INCONSISTENT)?;
            let first_seen = match draft.payment.capture {
                Capture::Automatic => amount.max(remaining),
                // What was captured is lost to us; the books send this to review.
                Capture::Manual => remaining,
            };
            taken(captured_so_far.unwrap_or(first_seen), remaining)
        }
        _ if reading.raw_status.is_some() => return Err(Disbelief::UnknownStatus),
        _ => return Err(Disbelief::Doubt(ReviewReason::UnknownStatus)),
    };

    // P4: only an acknowledgement may be the first to see money.
    let is_new_money = attempt.funds == Funds::None && funds != Funds::None;
    if is_new_money && !reading.acknowledged && !is_past_acknowledging(draft, position, reading) {
        return Err(Disbelief::Unacknowledged);
    }
    let other_terms = attempt.standing == Standing::Paying
        && books::contradiction(&draft.payment, attempt, reading).is_some();
    let follows =
        attempt.funds.can_become(funds) || corrects_uncounted_money(draft, position, funds);
    if other_terms || !follows {
        return Err(INCONSISTENT);
    }
    Ok(funds)
}

/// The gateway may refuse for ever to acknowledge an order that has a refund. While money is left
/// on it, it is believed only after the settling period, and is still asked from then on.
fn is_past_acknowledging(draft: &Draft, position: usize, reading: &Reading) -> bool {
    reading.state == OrderState::Refunded
        && (reading.remaining == Some(Balance::ZERO) || schedule::doubt_has_lasted(draft, position))
}

/// What was taken may be restated until the books or an operation rest on it, so that a person
/// never has to accept or refund a figure that the gateway has taken back.
fn corrects_uncounted_money(draft: &Draft, position: usize, funds: Funds) -> bool {
    let attempt = draft.attempt(position);
    attempt.standing == Standing::SetAside
        && attempt.funds.is_restated_by(funds)
        && journal::find_on(draft, position, |step| !step.is_final()).is_none()
}

fn capture_sent(draft: &Draft, position: usize) -> Option<&Operation> {
    draft.payment.operations.iter().rfind(|operation| {
        operation.attempt_id == draft.attempt(position).id
            && operation.kind == OperationKind::Capture
            && matches!(
                operation.step,
                Step::Accepted | Step::Unknown | Step::Succeeded
            )
    })
}

fn adopt(draft: &mut Draft, position: usize, reading: &Reading, funds: Funds) {
    let (now, currency) = (draft.now, draft.payment.currency);
    let attempt = draft.attempt_mut(position);
    attempt.watch.doubted_since = None;
    if pages::shows_our_decline(attempt, reading) {
        if attempt.state == OrderState::Pending {
            attempt.state = OrderState::Cancelled;
        }
        return;
    }
    let was_owed = attempt.funds == Funds::None || attempt.watch.owes_acknowledgement;
    attempt.watch.owes_acknowledgement =
        was_owed && !reading.acknowledged && funds.is_outstanding();
    if attempt.funds != funds {
        attempt.watch.moved_at = Some(now);
    }
    if attempt.funds == Funds::None {
        attempt.refusal = reading.refusal;
        attempt.message = (reading.state != OrderState::Pending).then(|| reading.message.clone());
        attempt.approval_code.clone_from(&reading.approval_code);
        attempt.approved_at = (funds != Funds::None).then_some(now);
    }
    if funds != Funds::None && reading.currency.is_some() {
        let shown = reading.currency.clone();
        attempt.watch.other_currency = shown.filter(|it| it != currency.as_str());
    }
    let never_tried = reading.raw_status == Some(0) && attempt.watch.closed_at.is_some();
    attempt.state = if never_tried {
        OrderState::Expired
    } else {
        reading.state
    };
    attempt.funds = funds;
}
