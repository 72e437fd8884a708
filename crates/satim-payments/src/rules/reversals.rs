//! A hold gets one try at a reversal: the gateway's platform takes no other after an error.
//!
//! A second would also keep the capture, which is the way out, waiting for a settling period.

use super::Draft;
use crate::model::{Funds, Operation, OperationKind, Step};

/// The reversal that the gateway tried, and failed. One that it never took in, for want of a right
/// or of a connection, does not count.
pub(super) fn spent(draft: &Draft, attempt: usize) -> Option<&Operation> {
    draft.payment.operations.iter().find(|it| {
        (it.kind, it.step) == (OperationKind::Reverse, Step::Failed)
            && it.met_an_error
            && it.attempt_id == draft.attempt(attempt).id
    })
}

/// What to tell of an operation that fails. If it leaves money held, that includes the way out.
pub(super) fn with_advice(
    draft: &Draft,
    operation: &Operation,
    why: Option<String>,
) -> Option<String> {
    let position = draft.position_of(&operation.attempt_id)?;
    let attempt = draft.attempt(position);
    if operation.kind != OperationKind::Reverse || attempt.funds != Funds::Held {
        return why;
    }
    let way_out = match attempt.standing.pays() {
        true => "capture the hold and then refund it, or ask SATIM to release it",
        false => "ask SATIM to release the hold",
    };
    let when = match operation.met_an_error || spent(draft, position).is_some() {
        true => "the gateway takes no second reversal, so",
        false => "if the cause cannot be fixed,",
    };
    Some(format!("{}; {when} {way_out}", why?))
}
