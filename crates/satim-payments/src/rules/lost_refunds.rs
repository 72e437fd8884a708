//! Operations that a restore took out of the journal, and that must not be sent again (P11).

use satim::{Balance, OrderState};

use super::{Draft, schedule};
use crate::model::{Funds, Operation, OperationKind, Resolution};

/// After a restore, whatever the journal cannot explain may be a refund that it lost. The gateway
/// can be slow to show one, so this goes on for as long as a paid order is read.
pub(super) fn note(draft: &mut Draft, attempt: usize, before: Funds, unexplained: Balance) {
    let (now, amount) = (draft.now, Balance::from(draft.payment.amount));
    let attempt = draft.attempt_mut(attempt);
    let Some(restored_at) = attempt.restored_at else {
        return;
    };
    let lost = match (before, attempt.state) {
        // What was captured no longer shows, so all that is missing may have been refunded.
        (Funds::None | Funds::Held, OrderState::Refunded) => {
            unexplained.max(amount.saturating_sub(attempt.funds.remaining()))
        }
        _ => unexplained,
    };
    let total = Balance::from_centimes(attempt.watch.unjournalled.centimes() + lost.centimes());
    attempt.watch.unjournalled = total.unwrap_or(amount);
    if now.duration_since(restored_at) > schedule::PAID_WATCH {
        attempt.restored_at = None;
    }
}

/// Whether a request that was sent just before the restore may not have landed yet.
pub(super) fn one_may_be_on_its_way(draft: &Draft, attempt: usize) -> bool {
    let restored_at = draft.attempt(attempt).restored_at;
    restored_at.is_some_and(|at| !draft.timing.has_settled(at, draft.read_began_at))
}

/// Whether this refund may be the shop's retry of one that the journal lost.
pub(super) fn may_repeat_one(draft: &Draft, attempt: usize, position: usize) -> bool {
    let Operation { kind, amount, .. } = draft.payment.operations[position];
    kind == OperationKind::Refund
        && Balance::from(amount) <= draft.attempt(attempt).watch.unjournalled
        && !is_asked_again(draft, position)
}

/// Whether this operation repeats the one before it, which was never sent and which a person
/// found to be no retry.
fn is_asked_again(draft: &Draft, position: usize) -> bool {
    let [.., earlier, operation] = &draft.payment.operations[..=position] else {
        return false;
    };
    (&earlier.attempt_id, earlier.amount) == (&operation.attempt_id, operation.amount)
        && earlier.sent_at.is_none()
        && draft.payment.reviews.iter().any(|review| {
            review.operation_id.as_ref() == Some(&earlier.id)
                && review.was_closed_as(Resolution::Failed)
        })
}
