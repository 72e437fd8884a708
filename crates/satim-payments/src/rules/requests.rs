//! What the shop may ask of a payment: a refund, a capture, a cancellation (P8).

use satim::{Amount, Balance};

use super::{Draft, journal};
use crate::Error;
use crate::limits::MAX_OPERATIONS;
use crate::model::{EventType, OperationId, OperationKind, Resolution, Status, Step};

/// Journals a refund or a capture under the caller's key, or finds the one already there.
pub(crate) fn operate(
    draft: &mut Draft,
    kind: OperationKind,
    requested: Option<Amount>,
    idempotency_key: &str,
) -> Result<OperationId, Error> {
    // The key comes before every other check: a retry must get its answer whatever happened since.
    let id = OperationId::for_key(&draft.payment.id, idempotency_key);
    if let Some(earlier) = draft.payment.operation(&id) {
        if (earlier.kind, earlier.requested) == (kind, requested) {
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

    let (attempt, available) = available_for(draft, kind)?;
    let amount = requested.or(available.to_amount());
    let amount = amount
        .filter(|amount| Balance::from(*amount) <= available)
        .ok_or_else(|| {
            let cause = format!("is more than the {available} that is left to {kind}");
            Error::invalid("amount", cause).with_code("amount_over_balance")
        })?;
    journal::queue(draft, attempt, id.clone(), kind, amount, requested);
    Ok(id)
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
        ) => {
            let on_its_way =
                not_shown_yet.map_or(Balance::ZERO, |operation| operation.amount.into());
            Ok((paying, payment.balance().saturating_sub(on_its_way)))
        }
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
