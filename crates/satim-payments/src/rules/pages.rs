//! Closing the gateway's pages that nobody should pay on any more (P13).

use satim::OrderState;

use super::{Draft, schedule};
use crate::model::{Attempt, EntryKind, Payment, Reading, Status};

/// An error does not say whether the page was closed. It ends by itself anyway.
const MAX_DECLINES: u8 = 3;

/// What became of a request to close a page.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Declined {
    Yes,
    /// The terminal is not allowed to.
    Impossible,
    Maybe,
}

fn is_unwanted(payment: &Payment, attempt: &Attempt) -> bool {
    let watch = &attempt.watch;
    attempt.may_be_paid()
        && (watch.replaced || payment.status != Status::Open)
        && !watch.declining_is_over
        && watch.declines < MAX_DECLINES
}

/// Only an order that has just been read unpaid is declined.
pub(crate) fn should_decline(payment: &Payment, attempt: &Attempt, reading: &Reading) -> bool {
    use OrderState::{Cancelled, Pending, Rejected};
    is_unwanted(payment, attempt) && matches!(reading.state, Pending | Rejected | Cancelled)
}

/// Has the job look at once at each page that this change has made unwanted.
pub(super) fn hint_unwanted(draft: &mut Draft) {
    for position in 0..draft.payment.attempts.len() {
        let earlier = draft.before.attempts.get(position);
        if is_unwanted(&draft.payment, draft.attempt(position))
            && !earlier.is_some_and(|attempt| is_unwanted(&draft.before, attempt))
        {
            schedule::hint(draft, position);
        }
    }
}

/// The order is read on as before: nobody has shown that a declined order cannot be paid.
pub(super) fn record(draft: &mut Draft, position: usize, declined: Declined) {
    let attempt = draft.attempt_mut(position);
    attempt.watch.declines += u8::from(!matches!(declined, Declined::Impossible));
    attempt.watch.declining_is_over = !matches!(declined, Declined::Maybe);
    if let Declined::Yes = declined {
        let subject = attempt.id.to_string();
        draft.record(EntryKind::Attempt, subject, "closed", None);
    }
}

/// Whether the reading shows our own closing of the page, which is no refusal of a card.
pub(super) fn shows_our_decline(attempt: &Attempt, reading: &Reading) -> bool {
    attempt.watch.declines > 0 && reading.state == OrderState::Rejected
}
