//! The way of an operation to the gateway.
//!
//! It is queued, marked "sending" in a committed transaction, and then sent once (P8). It is not sent
//! if it may repeat one that a restore lost (P11).

use satim::{Amount, Balance};

use super::{Draft, lost_refunds, reversals, reviews, schedule};
use crate::Error;
use crate::error::ACCOUNT_MISSING;
use crate::model::{
    EntryKind, EventType, Funds, Operation, OperationId, OperationKind, ReviewReason, Step,
};

/// What became of the one request.
#[derive(Clone, Debug)]
pub(crate) enum Outcome {
    /// Code 0.
    Accepted,
    /// A code that can only mean "no", or HTTP 401, 403 or 404.
    Refused(String),
    /// A code that may also mean "system error": the gateway may have acted, or may yet.
    Error(String),
    /// It provably never left, and may be tried again.
    NotSent,
    /// Anything else, a crash included.
    Unknown(String),
}

/// Journals an operation on an attempt, and asks for the read that comes before sending.
/// Gives the operation, for what else the request says of it.
pub(super) fn queue(
    draft: &mut Draft,
    attempt: usize,
    id: OperationId,
    kind: OperationKind,
    amount: Amount,
    requested: Option<Amount>,
) -> &mut Operation {
    let position = draft.payment.operations.len();
    draft.payment.operations.push(Operation {
        id,
        kind,
        amount,
        status: Step::Queued.status(),
        message: None,
        attempt_id: draft.attempt(attempt).id.clone(),
        created_at: draft.now,
        step: Step::Queued,
        requested,
        sent_at: None,
        funds_before: None,
        may_land: false,
        met_an_error: false,
        expected_balance: None,
        reason: None,
        lines: Vec::new(),
    });
    advance(draft, position, Step::Queued, None);
    schedule::hint(draft, attempt);
    &mut draft.payment.operations[position]
}

/// Fails unless the journal can take another operation.
pub(super) fn ensure_none_open(draft: &Draft) -> Result<(), Error> {
    match find(draft, Step::is_open) {
        Some(position) => {
            let Operation {
                id, kind, status, ..
            } = &draft.payment.operations[position];
            let message = format!("{kind} {id} is still {status}, and only one is open at a time");
            Err(Error::conflict("operation_open", message))
        }
        None => Ok(()),
    }
}

pub(super) fn find(draft: &Draft, at_step: impl Fn(Step) -> bool) -> Option<usize> {
    draft
        .payment
        .operations
        .iter()
        .position(|operation| at_step(operation.step))
}

/// The position of this attempt's operation at such a step.
pub(super) fn find_on(
    draft: &Draft,
    attempt: usize,
    at_step: impl Fn(Step) -> bool,
) -> Option<usize> {
    let id = &draft.attempt(attempt).id;
    let mut operations = draft.payment.operations.iter();
    operations.position(|operation| operation.attempt_id == *id && at_step(operation.step))
}

/// Marks the queued operation "sending", if the balance that was just read allows it.
pub(super) fn begin_sending(draft: &mut Draft, attempt: usize) -> Option<Operation> {
    let position = find_on(draft, attempt, |step| step == Step::Queued)?;
    // P9: until a read shows the last one, a change of the total could be put down to either.
    if find_on(draft, attempt, |step| step == Step::Accepted).is_some() {
        return None;
    }
    let Operation {
        kind,
        amount,
        expected_balance,
        ..
    } = draft.payment.operations[position];
    let funds = draft.attempt(attempt).funds;

    if lost_refunds::may_repeat_one(draft, attempt, position) {
        let message = "not sent: it may repeat a refund made after the restored backup was taken";
        advance(draft, position, Step::Unknown, Some(message.into()));
        reviews::open(
            draft,
            attempt,
            Some(position),
            ReviewReason::OperationUnknown,
        );
        return None;
    }
    let obstacle = match kind {
        // The shop may be asking again for the very refund that has just landed.
        OperationKind::Refund if suspects_a_duplicate(draft, attempt) => {
            Some("not sent: an earlier refund may have landed late, and is in review".into())
        }
        OperationKind::Refund if expected_balance.is_some_and(|it| it != funds.remaining()) => {
            Some(format!(
                "not sent: the balance has changed to {}",
                funds.remaining()
            ))
        }
        OperationKind::Refund => (Balance::from(amount) > funds.remaining()).then(|| {
            format!(
                "not sent: only {} is left at the gateway",
                funds.remaining()
            )
        }),
        _ if funds != Funds::Held => Some("not sent: the money is no longer held".into()),
        OperationKind::Reverse => reversals::spent(draft, attempt)
            .map(|earlier| format!("not sent: reversal {} has already failed", earlier.id)),
        OperationKind::Capture => None,
    };
    if obstacle.is_some() {
        fail(draft, position, obstacle);
        return None;
    }
    if lost_refunds::one_may_be_on_its_way(draft, attempt) {
        let message = "it waits for the settling period, because the books were just restored";
        draft.payment.operations[position].message = Some(message.into());
        return None;
    }
    let operation = &mut draft.payment.operations[position];
    operation.funds_before = Some(funds);
    operation.sent_at = Some(draft.now);
    advance(draft, position, Step::Sending, None);
    Some(draft.payment.operations[position].clone())
}

/// Says why the attempt's queued operation is not sent.
pub(super) fn wait_for_login(draft: &mut Draft, attempt: usize) {
    if let Some(position) = find_on(draft, attempt, |step| step == Step::Queued) {
        draft.payment.operations[position].message =
            Some(format!("it waits, because {ACCOUNT_MISSING}"));
    }
}

/// A hold ends once, so only a refund can have been made twice.
fn suspects_a_duplicate(draft: &Draft, attempt: usize) -> bool {
    draft.payment.reviews.iter().any(|review| {
        let suspect = review
            .operation_id
            .as_ref()
            .and_then(|id| draft.payment.operation(id));
        review.is_open()
            && review.reason == ReviewReason::PossibleDuplicate
            && review.attempt_id == draft.attempt(attempt).id
            && suspect.is_some_and(|it| it.kind == OperationKind::Refund)
    })
}

pub(super) fn record_outcome(draft: &mut Draft, outcome: Outcome) {
    let Some(position) = find(draft, |step| step == Step::Sending) else {
        return;
    };
    draft.payment.operations[position].met_an_error = matches!(outcome, Outcome::Error(_));
    let (step, message) = match outcome {
        Outcome::Accepted => (Step::Accepted, None),
        Outcome::Refused(why) => (Step::Refused, Some(why)),
        Outcome::NotSent => (Step::Queued, None),
        Outcome::Error(why) | Outcome::Unknown(why) => (Step::Unknown, Some(why)),
    };
    draft.payment.operations[position].sent_at = (step != Step::Queued).then_some(draft.now);
    advance(draft, position, step, message);
    if let Some(attempt) = draft.position_of(&draft.payment.operations[position].attempt_id) {
        match step {
            Step::Queued => schedule::after_failed_read(draft, attempt),
            _ => schedule::hint(draft, attempt),
        }
    }
}

/// P11: whatever was open when the backup was taken may have been sent since.
pub(crate) fn doubt_after_restore(draft: &mut Draft) {
    let Some(position) = find(draft, Step::is_open) else {
        return;
    };
    let Some(attempt) = draft.position_of(&draft.payment.operations[position].attempt_id) else {
        return;
    };
    let funds = draft.attempt(attempt).funds;
    let follows_another = find_on(draft, attempt, |step| step == Step::Accepted).is_some();
    let operation = &mut draft.payment.operations[position];
    if operation.step == Step::Queued {
        operation.funds_before = (!follows_another).then_some(funds);
    }
    operation.sent_at = Some(draft.now);
    operation.met_an_error = false;
    advance(
        draft,
        position,
        Step::Unknown,
        Some("the database was restored".into()),
    );
    schedule::hint(draft, attempt);
}

pub(super) fn advance(draft: &mut Draft, position: usize, step: Step, message: Option<String>) {
    let operation = &mut draft.payment.operations[position];
    operation.step = step;
    operation.status = step.status();
    let mut detail = format!("{} {}", operation.kind, operation.amount);
    detail.extend(message.iter().map(|message| format!(": {message}")));
    operation.message = message;
    let subject = operation.id.to_string();
    draft.record(EntryKind::Operation, subject, step.as_str(), Some(detail));
}

pub(super) fn fail(draft: &mut Draft, position: usize, message: Option<String>) {
    let message = reversals::with_advice(draft, &draft.payment.operations[position], message);
    advance(draft, position, Step::Failed, message);
    let Operation { id, attempt_id, .. } = draft.payment.operations[position].clone();
    draft.emit(EventType::OperationFailed, id.as_str());

    // P6: money that a person chose to give back must not be dropped because that failed.
    if let Some(attempt) = draft.position_of(&attempt_id)
        && draft.attempt(attempt).has_money_set_aside()
    {
        reviews::open(draft, attempt, Some(position), ReviewReason::RefundFailed);
    }
}
