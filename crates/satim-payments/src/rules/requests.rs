//! What the shop may ask of a payment: a refund, a capture, a cancellation.
//!
//! One idempotency key names one operation, and only one operation is open at a time (P8).

use satim::{Amount, Balance};

use super::{Draft, journal, reversals};
use crate::Error;
use crate::limits::MAX_OPERATIONS;
use crate::model::{
    AttemptId, EventType, OperationId, OperationKind, Resolution, Standing, Status, Step,
};

/// A refund or a capture, as it was asked for.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub kind: OperationKind,
    /// None means all that is left.
    pub amount: Option<Amount>,
    pub idempotency_key: &'a str,
    /// Whose money to move, if not the paying attempt's.
    pub attempt: Option<&'a AttemptId>,
    pub expected_balance: Option<Balance>,
    pub reason: Option<&'a str>,
    /// How many of each item `amount` is the price of. Empty if no lines were chosen.
    pub lines: &'a [u32],
}

/// Journals a refund or a capture under the caller's key, or finds the one already there.
pub(crate) fn operate(draft: &mut Draft, request: Request) -> Result<OperationId, Error> {
    // The key comes before every other check: a retry must get its answer whatever happened since.
    let id = OperationId::for_key(&draft.payment.id, request.idempotency_key);
    if let Some(earlier) = draft.payment.operation(&id) {
        // Under a key, a reversal is the refund of a hold that was set aside.
        let is_capture = |kind| kind == OperationKind::Capture;
        if (is_capture(earlier.kind), earlier.requested)
            == (is_capture(request.kind), request.amount)
            && request.attempt.is_none_or(|it| *it == earlier.attempt_id)
        {
            return Ok(id);
        }
        let message = format!(
            "this idempotency key was used for another request: {} {id}",
            earlier.kind
        );
        return Err(Error::conflict("idempotency_key_reused", message));
    }
    journal::ensure_none_open(draft)?;
    ensure_room(draft)?;

    let (kind, attempt, available) = match money_set_aside(draft, request)? {
        Some(attempt) => {
            draft.attempt_mut(attempt).standing = Standing::SetAside;
            let (kind, whole) = way_back(draft, attempt);
            (
                kind,
                attempt,
                Balance::from(whole).saturating_sub(on_its_way(draft, attempt)),
            )
        }
        None => {
            let (attempt, available) = available_for(draft, request.kind)?;
            (request.kind, attempt, available)
        }
    };
    if request.expected_balance.is_some_and(|it| it != available) {
        return Err(changed(format_args!("{available} is now left to {kind}")));
    }
    let amount = (request.amount.or(available.to_amount()))
        .filter(|amount| Balance::from(*amount) <= available)
        .ok_or_else(|| {
            let cause = format!("is more than the {available} that is left to {kind}");
            Error::invalid("amount", cause).with_code("amount_over_balance")
        })?;
    if kind == OperationKind::Reverse && Balance::from(amount) != available {
        return Err(Error::invalid(
            "amount",
            "must be left out: a hold is released whole",
        ));
    }
    if !request.lines.is_empty() && draft.payment.refund_for(request.lines, available) != Ok(amount)
    {
        return Err(changed(format_args!(
            "these lines no longer come to {amount}"
        )));
    }
    let reason = request.reason.filter(|_| draft.payment.erased_at.is_none());
    let operation = journal::queue(draft, attempt, id.clone(), kind, amount, request.amount);
    operation.expected_balance = request.expected_balance;
    (operation.reason, operation.lines) = (reason.map(String::from), request.lines.into());
    Ok(id)
}

fn changed(how: std::fmt::Arguments) -> Error {
    Error::conflict(
        "payment_changed",
        format!("this payment has changed: {how}"),
    )
}

/// The attempt that a refund is about, if that is not the paying one (P6). A payment that counts
/// no money, and has one charge set aside, needs no attempt named.
fn money_set_aside(draft: &Draft, request: Request) -> Result<Option<usize>, Error> {
    let payment = &draft.payment;
    let in_review = |position| {
        let id = &draft.attempt(position).id;
        payment
            .reviews
            .iter()
            .any(|it| it.is_open() && it.attempt_id == *id)
    };
    let is_refund = request.kind == OperationKind::Refund;
    let Some(named) = request.attempt else {
        let mut all =
            (0..payment.attempts.len()).filter(|it| draft.attempt(*it).has_money_set_aside());
        let only = all.next().filter(|_| all.next().is_none());
        let is_meant = |it: &usize| !in_review(*it);
        return Ok(
            only.filter(|it| is_refund && payment.paying_attempt().is_none() && is_meant(it))
        );
    };
    let invalid = |cause| Error::invalid("attempt_id", cause);
    let position = draft
        .position_of(named)
        .ok_or_else(|| invalid("is not an attempt of this payment"))?;
    match draft.attempt(position) {
        attempt if attempt.standing.pays() => Ok(None),
        _ if !is_refund => Err(invalid("must be the attempt that pays")),
        attempt if !attempt.has_money_set_aside() => Err(invalid("has no money at the gateway")),
        _ if in_review(position) => Err(Error::conflict(
            "payment_in_review",
            "this money is in review: close the review as \"refund\"",
        )),
        _ => Ok(Some(position)),
    }
}

/// The operation that gives all of an attempt's money back.
pub(super) fn way_back(draft: &Draft, attempt: usize) -> (OperationKind, Amount) {
    match draft.attempt(attempt).funds.remaining().to_amount() {
        Some(remaining) => (OperationKind::Refund, remaining),
        None => {
            let held = draft
                .attempt(attempt)
                .shown_amount()
                .and_then(Balance::to_amount);
            (OperationKind::Reverse, held.unwrap_or(draft.payment.amount))
        }
    }
}

/// What the gateway has agreed to move, and does not show yet.
fn on_its_way(draft: &Draft, attempt: usize) -> Balance {
    journal::find_on(draft, attempt, |step| step == Step::Accepted).map_or(Balance::ZERO, |it| {
        draft.payment.operations[it].amount.into()
    })
}

fn ensure_room(draft: &Draft) -> Result<(), Error> {
    if draft.payment.operations.len() < MAX_OPERATIONS {
        return Ok(());
    }
    let message = format!("a payment takes at most {MAX_OPERATIONS} operations");
    Err(Error::conflict("too_many_operations", message))
}

/// The paying attempt, and how much of its money such an operation can still move.
fn available_for(draft: &Draft, kind: OperationKind) -> Result<(usize, Balance), Error> {
    let payment = &draft.payment;
    let paying = payment
        .attempts
        .iter()
        .position(|attempt| attempt.standing.pays());
    let not_shown_yet = paying
        .and_then(|attempt| journal::find_on(draft, attempt, |step| step == Step::Accepted))
        .map(|position| &payment.operations[position]);
    let wrong_state = |code, needed| {
        let message = format!(
            "a {kind} needs a payment that is {needed}; this one is {}",
            payment.status
        );
        Err(Error::conflict(code, message))
    };
    match (kind, payment.status, paying) {
        (
            OperationKind::Refund,
            Status::Paid | Status::PartiallyRefunded | Status::Refunded,
            Some(paying),
        ) => Ok((
            paying,
            payment.balance().saturating_sub(on_its_way(draft, paying)),
        )),
        (OperationKind::Refund, ..) => wrong_state("payment_not_paid", "paid"),
        (_, Status::Authorized, Some(paying)) => match not_shown_yet {
            None => Ok((paying, payment.amount.into())),
            Some(earlier) => {
                let message = format!("the hold has been ended by {} {}", earlier.kind, earlier.id);
                Err(Error::conflict("payment_not_authorized", message))
            }
        },
        _ => wrong_state("payment_not_authorized", "authorized"),
    }
}

/// As [`cancel`], for a person who saw the payment with this status (P14).
pub(crate) fn cancel_as_seen(
    draft: &mut Draft,
    seen: Status,
) -> Result<Option<OperationId>, Error> {
    match (seen, draft.payment.status) {
        // The first half of a double click has done it.
        (Status::Open, Status::Cancelled) | (Status::Authorized, Status::Reversed) => Ok(None),
        (_, status) if status == seen => cancel(draft),
        (_, status) => Err(changed(format_args!("it is now {status}"))),
    }
}

/// Closes an open payment, or journals the reversal of its hold and returns that operation.
pub(crate) fn cancel(draft: &mut Draft) -> Result<Option<OperationId>, Error> {
    let payment = &draft.payment;
    // A hold that went to review leaves its payment authorized with nothing to reverse.
    let hold_is_gone = payment.paying_attempt().is_none() && payment.review().is_none();
    match payment.status {
        Status::Cancelled | Status::Reversed => Ok(None),
        Status::Authorized if !hold_is_gone => reverse_hold(draft).map(Some),
        Status::Open | Status::Authorized => {
            // A cancelled payment comes back only by a review, which so tells its cancellations apart.
            let accepted = payment
                .reviews
                .iter()
                .rfind(|review| review.was_closed_as(Resolution::Accept));
            let fact = accepted
                .map(|review| review.id.to_string())
                .unwrap_or_default();
            draft.payment.status = Status::Cancelled;
            draft.emit(EventType::Cancelled, &fact);
            Ok(None)
        }
        status => {
            let message = format!(
                "only an open or authorized payment can be cancelled; this one is {status}"
            );
            Err(Error::conflict("payment_not_open", message))
        }
    }
}

fn reverse_hold(draft: &mut Draft) -> Result<OperationId, Error> {
    let mut operations = draft.payment.operations.iter();
    if let Some(under_way) =
        operations.find(|it| it.kind == OperationKind::Reverse && !it.step.is_final())
        && draft
            .payment
            .paying_attempt()
            .is_some_and(|paying| paying.id == under_way.attempt_id)
    {
        return Ok(under_way.id.clone());
    }
    journal::ensure_none_open(draft)?;
    ensure_room(draft)?;
    let (attempt, _) = available_for(draft, OperationKind::Reverse)?;
    if let Some(failed) = reversals::spent(draft, attempt) {
        return Ok(failed.id.clone());
    }
    let id = OperationId::at_position(&draft.payment.id, draft.payment.operations.len());
    journal::queue(
        draft,
        attempt,
        id.clone(),
        OperationKind::Reverse,
        draft.payment.amount,
        None,
    );
    Ok(id)
}
