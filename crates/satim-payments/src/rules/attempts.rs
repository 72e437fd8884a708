//! Starting an attempt, sharing it and replacing it.
//!
//! An attempt is stored before its order is registered (P1). Only one is live at a time, and it is
//! read before another replaces it (P2).

use satim::{OrderId, OrderNumber, OrderState};

use super::numbering::Drawn;
use super::payable::{can_be_shared, ensure_open, ensure_room};
use super::{Draft, reviews, schedule};
use crate::Error;
use crate::model::{Attempt, AttemptId, EntryKind, Evidence, Payment, ReviewReason};

/// Failed registrations give nobody a page. Past this many, each takes the place of the last.
const MAX_ABANDONED: usize = 100;

/// What a click on "pay" has to do next.
pub(crate) enum Next {
    /// Register the last attempt, which is now stored with this number.
    Register(Drawn),
    /// Another click is registering this one.
    AwaitRegistration(AttemptId),
    /// Read the earlier attempts, which have been hinted: they may have been paid.
    Read,
    Share(usize),
}

/// What the click has learnt so far.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Knowledge {
    Nothing,
    /// The live attempt was registered while this click waited, so nobody has used it.
    JustRegistered,
    FreshlyRead,
    Unreadable,
}

/// Decides a click's next step. None if it must draw a number and [`begin`] an attempt.
pub(crate) fn start(draft: &mut Draft, knowledge: Knowledge) -> Result<Option<Next>, Error> {
    ensure_open(&draft.payment, draft.now)?;
    abandon_if_unregistered(draft);
    let live = draft
        .payment
        .attempts
        .iter()
        .position(|attempt| attempt.live);
    if let Some(attempt) = live
        .map(|it| draft.attempt(it))
        .filter(|it| it.is_registering())
    {
        return Ok(Some(Next::AwaitRegistration(attempt.id.clone())));
    }
    let shareable = live.filter(|&position| can_be_shared(draft.attempt(position), draft.now));
    let has_earlier_orders = draft.payment.last_attempt().is_some();
    let just_found =
        |it: &Attempt| it.form_url.is_none() && it.order_id.is_some() && it.watch.hints_served == 0;
    let knowledge = match knowledge {
        Knowledge::FreshlyRead if draft.payment.attempts.iter().any(just_found) => {
            Knowledge::Nothing
        }
        knowledge => knowledge,
    };
    match (knowledge, shareable) {
        (
            Knowledge::JustRegistered | Knowledge::FreshlyRead | Knowledge::Unreadable,
            Some(live),
        ) => Ok(Some(Next::Share(live))),
        (Knowledge::Nothing | Knowledge::JustRegistered, _) if has_earlier_orders => {
            schedule::hint_all(draft);
            Ok(Some(Next::Read))
        }
        (Knowledge::Unreadable, None) => Err(Error::gateway_unavailable(
            "the last attempt could not be read, and may be paid",
        )),
        _ => ensure_room(&draft.payment).map(|()| None),
    }
}

/// Stores a new live attempt, to be registered.
pub(crate) fn begin(draft: &mut Draft, account: &str, order_number: OrderNumber) {
    let unregistered = draft
        .payment
        .attempts
        .iter()
        .filter(|it| it.order_id.is_none());
    if unregistered.count() >= MAX_ABANDONED {
        forget_last(draft);
    }
    for earlier in &mut draft.payment.attempts {
        earlier.live = false;
    }
    let mut attempt = Attempt::new(&draft.payment.id, order_number, draft.now);
    attempt.account = Some(account.into());
    attempt.live = true;
    attempt.watch.names_its_events = true;
    let number = attempt.order_number.to_string();
    draft.record(
        EntryKind::Attempt,
        attempt.id.to_string(),
        "started",
        Some(number),
    );
    draft.payment.attempts.push(attempt);
}

/// Stores the gateway's order. Its form may be handed out only if this gives `Ok` and is committed.
pub(crate) fn registered(
    draft: &mut Draft,
    id: &AttemptId,
    order_id: &OrderId,
    form_url: &str,
) -> Result<usize, Error> {
    let position = registering(draft, id)
        .ok_or_else(|| Error::gateway_unavailable("the registration took too long"))?;
    // Time that ran out during the registration does not count: the click came before it.
    if let Err(closed) = ensure_open(&draft.payment, draft.attempt(position).created_at) {
        abandon(draft, position, &closed.to_string());
        return Err(closed);
    }
    let attempt = draft.attempt_mut(position);
    attempt.order_id = Some(order_id.clone());
    attempt.form_url = Some(form_url.into());
    let subject = attempt.id.to_string();
    draft.record(
        EntryKind::Attempt,
        subject,
        "registered",
        Some(order_id.to_string()),
    );
    schedule::after_registration(draft, position);
    for earlier in &mut draft.payment.attempts {
        earlier.watch.replaced = !earlier.live && earlier.order_id.is_some();
    }
    Ok(position)
}

/// How a registration failed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Failure {
    /// The request never left, or its number was one that an earlier failure had used up.
    DoesNotCount,
    /// The number is fresh, and the gateway has it: the books have lost an order (V5).
    LostOrder,
    Other,
}

pub(crate) fn failed(draft: &mut Draft, id: &AttemptId, failure: Failure, why: &str) {
    let Some(position) = registering(draft, id) else {
        return;
    };
    if failure == Failure::DoesNotCount && position + 1 == draft.payment.attempts.len() {
        return forget_last(draft);
    }
    abandon(draft, position, why);
    if failure == Failure::LostOrder {
        let attempt = draft.attempt_mut(position);
        attempt.watch.last_seen = Some(Evidence {
            order_number: Some(attempt.order_number.to_string()),
            ..Evidence::default()
        });
        reviews::open(draft, position, None, ReviewReason::LostOrder);
    }
}

fn registering(draft: &Draft, id: &AttemptId) -> Option<usize> {
    draft
        .position_of(id)
        .filter(|it| draft.attempt(*it).is_registering())
}

/// Takes the last attempt away, unless an order or a review depends on it.
fn forget_last(draft: &mut Draft) {
    let Payment {
        attempts, reviews, ..
    } = &mut draft.payment;
    attempts.pop_if(|last| {
        last.order_id.is_none() && reviews.iter().all(|it| it.attempt_id != last.id)
    });
}

/// The order may exist at the gateway, but is harmless: nobody holds its form (P1).
fn abandon(draft: &mut Draft, position: usize, why: &str) {
    let attempt = draft.attempt_mut(position);
    if attempt.is_registering() {
        attempt.live = false;
        attempt.state = OrderState::Failed;
        let subject = attempt.id.to_string();
        draft.record(EntryKind::Attempt, subject, "abandoned", Some(why.into()));
    }
}

pub(super) fn abandon_if_unregistered(draft: &mut Draft) {
    let position = draft.payment.attempts.iter().position(|attempt| {
        // P12: an attempt that is dated in the future must not be waited for until then.
        let timeout = draft
            .timing
            .registration_deadline(attempt)
            .duration_since(attempt.created_at);
        attempt.is_registering() && draft.now.duration_since(attempt.created_at).abs() >= timeout
    });
    if let Some(position) = position {
        abandon(draft, position, "no answer within the gateway timeout");
    }
}
