//! What a reading proves about the operations that were sent.
//!
//! A total that has moved by its amount proves that an operation succeeded. An unchanged total never
//! proves that an unanswered one failed (P9).

use satim::Balance;

use super::{Draft, journal, lost_refunds, reviews, schedule};
use crate::model::{Funds, Operation, OperationKind, Resolution, ReviewReason, Step};

/// How the money has changed since an operation left.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    /// By exactly what the operation asked.
    Exact,
    /// By that and more.
    Includes,
    Other,
}

fn change(operation: &Operation, funds: Funds) -> Change {
    let Some(before) = operation.funds_before else {
        return Change::Other;
    };
    let amount = Balance::from(operation.amount);
    match (operation.kind, funds) {
        _ if funds == before => Change::None,
        (OperationKind::Refund, _) if funds.refunded_since(before) == amount => Change::Exact,
        (OperationKind::Refund, _) if funds.refunded_since(before) > amount => Change::Includes,
        (OperationKind::Capture, Funds::Taken { captured, .. }) if captured == amount => {
            Change::Exact
        }
        // The gateway took the capture, and the money has moved on since.
        (OperationKind::Capture, _) if operation.step == Step::Accepted => Change::Includes,
        (OperationKind::Reverse, Funds::Released) => Change::Exact,
        _ => Change::Other,
    }
}

/// Settles this attempt's operations against its funds, which were `before` at the last reading.
pub(super) fn settle(draft: &mut Draft, attempt: usize, before: Funds) {
    let funds = draft.attempt(attempt).funds;
    let mut unexplained = funds.refunded_since(before);
    for position in 0..draft.payment.operations.len() {
        let operation = &draft.payment.operations[position];
        if operation.attempt_id != draft.attempt(attempt).id {
            continue;
        }
        let amount = Balance::from(operation.amount);
        match (operation.step, change(operation, funds)) {
            (Step::Accepted, Change::Exact | Change::Includes) | (Step::Unknown, Change::Exact) => {
                // The change may be somebody else's refund, or one that a restore lost.
                let is_unproven =
                    operation.step == Step::Unknown || draft.attempt(attempt).restored_at.is_some();
                draft.payment.operations[position].may_land = is_unproven;
                unexplained = unexplained.saturating_sub(amount);
                journal::advance(draft, position, Step::Succeeded, None);
                reviews::close_for_operation(draft, position, Resolution::Succeeded, None);
            }
            (Step::Accepted, _) => review_if_still_not_shown(draft, attempt, position),
            (Step::Refused, Change::None) => {
                journal::fail(draft, position, operation.message.clone());
            }
            (Step::Unknown, Change::None) if operation.met_an_error => {
                fail_once_settled(draft, position);
            }
            // An unchanged total is no proof of failure: the request may still land.
            (Step::Unknown, Change::None) => {
                reviews::open(
                    draft,
                    attempt,
                    Some(position),
                    ReviewReason::OperationUnknown,
                );
            }
            (Step::Refused | Step::Unknown, _) => leave_to_a_person(draft, attempt, position),
            (Step::Queued | Step::Sending | Step::Succeeded | Step::Failed, _) => {}
        }
    }
    review_late_landing(draft, attempt, before, unexplained);
    lost_refunds::note(draft, attempt, before, unexplained);
}

fn has_had_time_to_land(draft: &Draft, position: usize) -> bool {
    let sent_at = draft.payment.operations[position].sent_at;
    sent_at.is_some_and(|at| draft.timing.has_settled(at, draft.read_began_at))
}

/// The gateway answered, and has then done nothing for the whole settling period. The request is
/// still watched for.
fn fail_once_settled(draft: &mut Draft, position: usize) {
    if has_had_time_to_land(draft, position) {
        let operation = &mut draft.payment.operations[position];
        operation.may_land = true;
        let message = operation.message.clone();
        reviews::close_for_operation(draft, position, Resolution::Failed, None);
        journal::fail(draft, position, message);
    }
}

/// A reading that we do not believe settles nothing, but no operation may wait on it for ever.
pub(super) fn without_totals(draft: &mut Draft, attempt: usize) {
    if let Some(position) = journal::find_on(draft, attempt, |step| step == Step::Accepted) {
        review_if_still_not_shown(draft, attempt, position);
    }
    let Some(position) = journal::find_on(draft, attempt, Step::is_open) else {
        return;
    };
    let lasting = schedule::doubt_has_lasted(draft, attempt);
    let Operation {
        step, met_an_error, ..
    } = draft.payment.operations[position];
    match step {
        Step::Unknown if met_an_error && !has_had_time_to_land(draft, position) => {}
        Step::Queued if lasting => {
            let message = "not sent: the gateway does not show a balance that can be believed";
            journal::fail(draft, position, Some(message.into()));
        }
        Step::Refused if lasting => leave_to_a_person(draft, attempt, position),
        Step::Unknown => reviews::open(
            draft,
            attempt,
            Some(position),
            ReviewReason::OperationUnknown,
        ),
        _ => {}
    }
}

fn leave_to_a_person(draft: &mut Draft, attempt: usize, position: usize) {
    let operation = &mut draft.payment.operations[position];
    operation.funds_before = None;
    if operation.step != Step::Unknown {
        let message = operation.message.clone();
        journal::advance(draft, position, Step::Unknown, message);
    }
    reviews::open(
        draft,
        attempt,
        Some(position),
        ReviewReason::OperationUnknown,
    );
}

fn review_if_still_not_shown(draft: &mut Draft, attempt: usize, position: usize) {
    if has_had_time_to_land(draft, position) {
        reviews::open(
            draft,
            attempt,
            Some(position),
            ReviewReason::OperationNotShown,
        );
    }
}

/// Money that nobody asked us to move may be a request of ours that we had given up on, or had
/// taken somebody else's refund for.
fn review_late_landing(draft: &mut Draft, attempt: usize, before: Funds, unexplained: Balance) {
    let funds = draft.attempt(attempt).funds;
    // A hold ends once: if a later request accounts for that, the failed one cannot have landed too.
    let was_made_again = |failed: &Operation| {
        draft.payment.operations.iter().any(|it| {
            (&it.attempt_id, it.kind, it.amount) == (&failed.attempt_id, failed.kind, failed.amount)
                && matches!(it.step, Step::Accepted | Step::Succeeded)
        })
    };
    let could_be = |operation: &Operation| match (operation.kind, operation.step) {
        (OperationKind::Refund, Step::Succeeded) => unexplained == Balance::from(operation.amount),
        (OperationKind::Refund, _) => unexplained >= Balance::from(operation.amount),
        (_, Step::Failed) => {
            funds != before
                && change(operation, funds) == Change::Exact
                && !was_made_again(operation)
        }
        _ => false,
    };
    let id = &draft.attempt(attempt).id;
    let suspect = draft.payment.operations.iter().position(|operation| {
        operation.attempt_id == *id && operation.may_land && could_be(operation)
    });
    if let Some(position) = suspect {
        draft.payment.operations[position].may_land = false;
        reviews::open(
            draft,
            attempt,
            Some(position),
            ReviewReason::PossibleDuplicate,
        );
    }
}
