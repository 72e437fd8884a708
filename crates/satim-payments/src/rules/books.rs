//! What an attempt's money means for its payment: status, totals and events.
//!
//! Money counts only with the stored amount, currency and order number (P5). Any other money goes to
//! a review (P6). Only a manual payment has a hold (P10). Nothing expires while a page can be paid (P3).

use satim::{Balance, OrderState};

use super::{Draft, reviews};
use crate::model::{
    Attempt, Capture, EventType, Funds, Payment, Reading, Review, ReviewReason, Standing, Status,
};

/// Enters a believed reading, which took the attempt's funds from `before` to what they are.
pub(super) fn enter(draft: &mut Draft, position: usize, before: Funds, reading: &Reading) {
    let attempt = draft.attempt(position);
    let more_money = matches!(
        (before, attempt.funds),
        (Funds::None, Funds::Held | Funds::Taken { .. }) | (Funds::Held, Funds::Taken { .. })
    );
    if more_money || before.is_restated_by(attempt.funds) {
        claim(draft, position, reading);
    }
    let attempt = draft.attempt(position);
    match (attempt.standing, attempt.funds) {
        (Standing::Paying | Standing::Accepted, _) => count(draft, position),
        (Standing::Unclaimed, Funds::Held) => await_capture(draft, position),
        (Standing::Unclaimed, _) => note_no_money(draft, position),
        (Standing::SetAside, _) => {}
    }
}

/// Makes new money count for the payment if it fits, and sets it aside for a person if not.
fn claim(draft: &mut Draft, position: usize, reading: &Reading) {
    let attempt = draft.attempt(position);
    let mut reasons = misfits(&draft.payment, attempt, reading);
    if reasons.is_empty() && attempt.standing == Standing::SetAside {
        reasons.push(ReviewReason::InconsistentReading);
    }
    if !reasons.is_empty() {
        draft.attempt_mut(position).standing = Standing::SetAside;
        for reason in reasons {
            reviews::open(draft, position, None, reason);
        }
    } else if attempt.standing == Standing::Unclaimed
        && (attempt.funds != Funds::Held || draft.payment.capture == Capture::Manual)
    {
        draft.attempt_mut(position).standing = Standing::Paying;
    }
}

/// Accepting counts the totals, so no other reason may hide a doubt about them. That the payment
/// is no longer open shows in its status, and is given only when nothing else is wrong.
fn misfits(payment: &Payment, attempt: &Attempt, reading: &Reading) -> Vec<ReviewReason> {
    let totals = misfit_of_totals(payment, attempt, reading);
    if attempt.standing.pays() {
        return totals.into_iter().collect();
    }
    let terms = misfit_of_terms(payment, attempt, reading);
    if terms.is_some() || totals.is_some() {
        return terms.into_iter().chain(totals).collect();
    }
    match payment.status {
        Status::Open if attempt.watch.orphan => vec![ReviewReason::RecoveredOrder],
        Status::Open => vec![],
        Status::Cancelled | Status::Expired | Status::Reversed => vec![ReviewReason::LatePayment],
        _ => vec![ReviewReason::DuplicatePayment],
    }
}

fn misfit_of_terms(
    payment: &Payment,
    attempt: &Attempt,
    reading: &Reading,
) -> Option<ReviewReason> {
    let missing = |absent: bool, reason| absent.then_some(reason);
    contradiction(payment, attempt, reading)
        .or(missing(
            reading.amount.is_none(),
            ReviewReason::AmountMismatch,
        ))
        .or(missing(
            reading.currency.is_none(),
            ReviewReason::CurrencyMismatch,
        ))
        .or(missing(
            reading.order_number.is_none(),
            ReviewReason::OrderNumberMismatch,
        ))
}

/// The first term that the reading states otherwise than we stored it.
pub(super) fn contradiction(
    payment: &Payment,
    attempt: &Attempt,
    reading: &Reading,
) -> Option<ReviewReason> {
    let differs = |shown: &Option<String>, ours: &str| shown.as_ref().is_some_and(|it| it != ours);
    if differs(&reading.order_number, attempt.order_number.as_str()) {
        Some(ReviewReason::OrderNumberMismatch)
    } else if differs(&reading.currency, payment.currency.as_str()) {
        Some(ReviewReason::CurrencyMismatch)
    } else if reading
        .amount
        .is_some_and(|amount| amount != Balance::from(payment.amount))
    {
        Some(ReviewReason::AmountMismatch)
    } else {
        None
    }
}

fn misfit_of_totals(
    payment: &Payment,
    attempt: &Attempt,
    reading: &Reading,
) -> Option<ReviewReason> {
    let Funds::Taken {
        captured,
        remaining,
    } = attempt.funds
    else {
        return None;
    };
    let refunded = reading.state == OrderState::Refunded;
    let asked = Balance::from(payment.amount);
    // An automatic payment whose hold a person accepted is captured as a manual one is.
    let from_a_hold = payment.capture == Capture::Manual || attempt.standing.pays();
    if from_a_hold && (refunded || reading.remaining.is_none()) {
        Some(ReviewReason::CapturedAmountUnknown)
    } else if refunded && remaining == Balance::ZERO {
        Some(ReviewReason::AlreadyRefunded)
    } else if captured > asked || captured == Balance::ZERO || (captured < asked && !from_a_hold) {
        Some(ReviewReason::AmountMismatch)
    } else {
        None
    }
}

/// Makes the payment's status and totals follow its paying attempt, with one event per change.
pub(super) fn count(draft: &mut Draft, position: usize) {
    let Attempt { id, funds, .. } = draft.attempt(position).clone();
    match funds {
        Funds::Held if draft.payment.status != Status::Authorized => {
            draft.payment.status = Status::Authorized;
            draft.emit(EventType::Authorized, id.as_str());
        }
        Funds::Taken {
            captured,
            remaining,
        } => {
            if draft.payment.paid_at.is_none() {
                draft.payment.status = Status::Paid;
                draft.payment.paid_at = Some(draft.now);
                draft.payment.amount_captured = captured;
                draft.emit(EventType::Paid, "");
            }
            if draft.payment.amount_refunded != funds.refunded() {
                draft.payment.amount_refunded = funds.refunded();
                draft.payment.status = if remaining == Balance::ZERO {
                    Status::Refunded
                } else {
                    Status::PartiallyRefunded
                };
                draft.emit(EventType::Refunded, &funds.refunded().to_string());
            }
        }
        Funds::Released if draft.payment.status != Status::Reversed => {
            draft.payment.status = Status::Reversed;
            draft.payment.amount_captured = Balance::ZERO;
            draft.emit(EventType::Reversed, id.as_str());
        }
        Funds::None | Funds::Held | Funds::Released => {}
    }
}

/// An automatic payment may pass through "held" on its way to "paid", but must not stay there.
fn await_capture(draft: &mut Draft, position: usize) {
    let held_since = draft.attempt(position).approved_at;
    if held_since.is_some_and(|since| draft.timing.has_settled(since, draft.now)) {
        draft.attempt_mut(position).watch.held_too_long = true;
        reviews::open(draft, position, None, ReviewReason::UnexpectedHold);
    }
}

fn note_no_money(draft: &mut Draft, position: usize) {
    let attempt = draft.attempt(position);
    if attempt.state == OrderState::Pending {
        if attempt.watch.closed_at.is_some() {
            reviews::open(draft, position, None, ReviewReason::StuckPending);
        }
    } else if !attempt.watch.failure_reported {
        let id = attempt.id.clone();
        draft.attempt_mut(position).watch.failure_reported = true;
        // Once the payment is decided, a leftover page that times out is no news to the shop.
        if draft.payment.status == Status::Open {
            draft.emit(EventType::AttemptFailed, id.as_str());
        }
    }
}

/// Whether the payment expires as soon as `expires_at` has come: no page can still be paid (P3).
pub(super) fn only_awaits_expiry(payment: &Payment) -> bool {
    let is_over = |attempt: &Attempt| match attempt.order_id {
        Some(_) => attempt.watch.closed_at.is_some(),
        None => !attempt.live,
    };
    // V3: the shop may have been told of that money, and the reference must stay taken.
    let is_recovered = |it: &Review| it.is_open() && it.reason == ReviewReason::RecoveredOrder;
    payment.status == Status::Open
        && payment.attempts.iter().all(is_over)
        && !payment.reviews.iter().any(is_recovered)
}

pub(super) fn expire_if_due(draft: &mut Draft) {
    let is_due = draft.now >= draft.payment.expires_at && only_awaits_expiry(&draft.payment);
    if is_due && !draft.orders_may_be_missing {
        draft.payment.status = Status::Expired;
        draft.emit(EventType::Expired, "");
    }
}
