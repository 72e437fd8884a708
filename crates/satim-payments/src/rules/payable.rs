//! Whether a payment's link can be paid.

use jiff::{SignedDuration, Timestamp};
use satim::OrderState;

use crate::Error;
use crate::limits::MAX_ATTEMPTS;
use crate::model::{Attempt, Funds, Payment, Standing, Status, UnpayableReason};

/// A page with less time left than this is not worth sending a customer to.
const TIME_TO_PAY: SignedDuration = SignedDuration::from_mins(2);

impl Payment {
    /// Whether a customer could be sent to the gateway at `now`.
    ///
    /// # Errors
    /// With the code `payment_not_open`, `payment_in_review`, `payment_expired` or
    /// `too_many_attempts`, as [`Payments::start_attempt`](crate::Payments::start_attempt) would.
    pub fn check_payable(&self, now: Timestamp) -> Result<(), Error> {
        obstacle(self, now).map_or(Ok(()), |reason| Err(refusal(self, reason)))
    }

    /// `unpayable_reason` depends on the time, so it is never stored.
    pub(crate) fn note_whether_payable(&mut self, now: Timestamp) {
        self.unpayable_reason = obstacle(self, now);
    }
}

fn obstacle(payment: &Payment, now: Timestamp) -> Option<UnpayableReason> {
    let has_a_page =
        (payment.attempts.iter()).any(|it| it.is_registering() || can_be_shared(it, now));
    let is_used_up = !has_a_page && !has_room(payment);
    why_closed(payment, now).or(is_used_up.then_some(UnpayableReason::TooManyAttempts))
}

fn why_closed(payment: &Payment, now: Timestamp) -> Option<UnpayableReason> {
    match payment.status {
        Status::Open if is_in_review(payment) => Some(UnpayableReason::InReview),
        Status::Open => (now >= payment.expires_at).then_some(UnpayableReason::Expired),
        Status::Expired if is_in_review(payment) => Some(UnpayableReason::InReview),
        Status::Expired => Some(UnpayableReason::Expired),
        _ => Some(UnpayableReason::NotOpen),
    }
}

fn is_in_review(payment: &Payment) -> bool {
    let holds_money =
        |attempt: &Attempt| attempt.standing == Standing::Unclaimed && attempt.funds == Funds::Held;
    payment.review().is_some() || payment.attempts.iter().any(holds_money)
}

fn refusal(payment: &Payment, reason: UnpayableReason) -> Error {
    match (payment.status, reason) {
        (Status::Open, UnpayableReason::InReview) => in_review(),
        (Status::Open, UnpayableReason::Expired) => Error::conflict(
            "payment_expired",
            "the time to pay has passed: renew the payment to give it more",
        ),
        (Status::Open, UnpayableReason::TooManyAttempts) => Error::conflict(
            "too_many_attempts",
            format!("a payment takes at most {MAX_ATTEMPTS} attempts, until it is renewed"),
        ),
        _ => not_open(payment),
    }
}

pub(super) fn not_open(payment: &Payment) -> Error {
    let message = format!("the payment is {}", payment.status);
    Error::conflict("payment_not_open", message)
}

fn in_review() -> Error {
    let message = "an earlier attempt is being looked into";
    Error::conflict("payment_in_review", message)
}

pub(super) fn ensure_open(payment: &Payment, now: Timestamp) -> Result<(), Error> {
    why_closed(payment, now).map_or(Ok(()), |reason| Err(refusal(payment, reason)))
}

pub(crate) fn ensure_no_review(payment: &Payment) -> Result<(), Error> {
    match is_in_review(payment) {
        true => Err(in_review()),
        false => Ok(()),
    }
}

pub(super) fn ensure_room(payment: &Payment) -> Result<(), Error> {
    match has_room(payment) {
        true => Ok(()),
        false => Err(refusal(payment, UnpayableReason::TooManyAttempts)),
    }
}

/// Only pages that were handed out count, so that no outage can use a payment up.
pub(super) fn has_room(payment: &Payment) -> bool {
    let counts = |it: &&Attempt| it.form_url.is_some() && !it.watch.precedes_renewal;
    payment.attempts.iter().filter(counts).count() < MAX_ATTEMPTS
}

pub(super) fn can_be_shared(attempt: &Attempt, now: Timestamp) -> bool {
    let time_left = attempt
        .watch
        .page_deadline
        .map(|deadline| deadline.duration_since(now));
    attempt.live
        && attempt.state == OrderState::Pending
        && attempt.watch.doubted_since.is_none()
        && time_left.is_some_and(|left| left >= TIME_TO_PAY)
}
