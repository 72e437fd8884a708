//! Starting an attempt, sharing it and replacing it (P1, P2).

use jiff::{SignedDuration, Timestamp};
use satim::{OrderId, OrderNumber, OrderState};

use super::{Draft, schedule};
use crate::Error;
use crate::limits::MAX_ATTEMPTS;
use crate::model::{Attempt, AttemptId, EntryKind, Funds, Payment, Standing, Status, Watch};

/// Failed registrations give nobody a page. They have their own, looser bound.
const MAX_ABANDONED: usize = 100;
/// A page with less time left than this is not worth sending a customer to.
const TIME_TO_PAY: SignedDuration = SignedDuration::from_mins(2);

/// What a click on "pay" has to do next.
pub(crate) enum Next {
    /// Register this attempt, which is now stored.
    Register(usize),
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

impl Payment {
    /// Whether a customer could be sent to the gateway at `now`.
    ///
    /// # Errors
    /// With the code `payment_not_open`, `payment_in_review`, `payment_expired` or
    /// `too_many_attempts`, as [`Payments::start_attempt`](crate::Payments::start_attempt) would.
    pub fn check_payable(&self, now: Timestamp) -> Result<(), Error> {
        ensure_open(self, now)?;
        if self
            .attempts
            .iter()
            .any(|attempt| attempt.is_registering() || can_be_shared(attempt, now))
        {
            return Ok(());
        }
        ensure_room(self)
    }
}

fn ensure_open(payment: &Payment, now: Timestamp) -> Result<(), Error> {
    let holds_money =
        |attempt: &Attempt| attempt.standing == Standing::Unclaimed && attempt.funds == Funds::Held;
    if payment.status != Status::Open {
        Err(Error::conflict(
            "payment_not_open",
            format!("the payment is {}", payment.status),
        ))
    } else if payment.review().is_some() || payment.attempts.iter().any(holds_money) {
        Err(Error::conflict(
            "payment_in_review",
            "an earlier attempt is being looked into",
        ))
    } else if now >= payment.expires_at {
        Err(Error::conflict(
            "payment_expired",
            "the time to pay has passed",
        ))
    } else {
        Ok(())
    }
}

fn ensure_room(payment: &Payment) -> Result<(), Error> {
    let registered = payment
        .attempts
        .iter()
        .filter(|attempt| attempt.order_id.is_some())
        .count();
    let message = if registered >= MAX_ATTEMPTS {
        format!("a payment takes at most {MAX_ATTEMPTS} attempts")
    } else if payment.attempts.len() - registered >= MAX_ABANDONED {
        format!("a payment takes at most {MAX_ABANDONED} failed registrations")
    } else {
        return Ok(());
    };
    Err(Error::conflict("too_many_attempts", message))
}

fn can_be_shared(attempt: &Attempt, now: Timestamp) -> bool {
    let time_left = attempt
        .watch
        .page_deadline
        .map(|deadline| deadline.duration_since(now));
    attempt.live
        && attempt.state == OrderState::Pending
        && attempt.watch.doubted_since.is_none()
        && time_left.is_some_and(|left| left >= TIME_TO_PAY)
}

/// Decides a click's next step. `order_number` is used if that is a new attempt.
pub(crate) fn start(
    draft: &mut Draft,
    knowledge: Knowledge,
    order_number: OrderNumber,
) -> Result<Next, Error> {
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
        return Ok(Next::AwaitRegistration(attempt.id.clone()));
    }
    let shareable = live.filter(|&position| can_be_shared(draft.attempt(position), draft.now));
    let has_earlier_orders = draft.payment.last_attempt().is_some();
    match (knowledge, shareable) {
        (
            Knowledge::JustRegistered | Knowledge::FreshlyRead | Knowledge::Unreadable,
            Some(live),
        ) => Ok(Next::Share(live)),
        (Knowledge::Nothing | Knowledge::JustRegistered, _) if has_earlier_orders => {
            schedule::hint_all(draft);
            Ok(Next::Read)
        }
        (Knowledge::Unreadable, None) => Err(Error::gateway_unavailable(
            "the last attempt could not be read, and may be paid",
        )),
        _ => replace(draft, order_number).map(Next::Register),
    }
}

fn replace(draft: &mut Draft, order_number: OrderNumber) -> Result<usize, Error> {
    ensure_room(&draft.payment)?;
    for earlier in &mut draft.payment.attempts {
        earlier.live = false;
    }
    let id = AttemptId::of(&draft.payment.id, order_number.as_str());
    draft.record(
        EntryKind::Attempt,
        id.to_string(),
        "started",
        Some(order_number.to_string()),
    );
    draft.payment.attempts.push(Attempt {
        id,
        order_id: None,
        order_number,
        state: OrderState::Pending,
        refusal: None,
        message: None,
        approval_code: None,
        created_at: draft.now,
        approved_at: None,
        form_url: None,
        live: true,
        standing: Standing::Unclaimed,
        funds: Funds::None,
        watch: Watch::default(),
        failing_since: None,
        restored: false,
    });
    Ok(draft.payment.attempts.len() - 1)
}

/// Stores the gateway's order. Its form may be handed out only if this gives `Ok` and is committed.
pub(crate) fn registered(
    draft: &mut Draft,
    position: usize,
    order_id: &OrderId,
    form_url: &str,
) -> Result<(), Error> {
    if !draft.attempt(position).is_registering() {
        return Err(Error::gateway_unavailable("the registration took too long"));
    }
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
    Ok(())
}

/// The order may exist at the gateway, but is harmless: nobody holds its form (P1).
pub(crate) fn abandon(draft: &mut Draft, position: usize, why: &str) {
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
        attempt.is_registering() && draft.now >= draft.timing.registration_deadline(attempt)
    });
    if let Some(position) = position {
        abandon(draft, position, "no answer within the gateway timeout");
    }
}
