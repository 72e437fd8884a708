//! Which page a payment gets. Only what is stored decides; nothing that the browser sends does.

use jiff::Timestamp;
use satim::OrderState;
use satim_payments::{Attempt, Payment, Status};

/// What there is to tell the customer.
pub(super) enum Outcome<'a> {
    /// No attempt has been made.
    Untried,
    /// The money is paid or held.
    Accepted,
    /// The last attempt may yet be paid, or has not been read.
    Confirming,
    /// The last attempt ended without money.
    Unpaid(&'a Attempt),
    /// The hold ended, and nothing was ever taken.
    Released,
    Reversed,
    InReview,
    /// The shop cancelled the payment.
    Withdrawn,
    /// The merchant takes no new payment for now (M8).
    Suspended,
    /// The link takes no new attempt.
    Ended(End),
    /// The same, but its last card page is still open. Only a fresh read can say that it is unpaid.
    Abandoned(End),
}

#[derive(Clone, Copy)]
pub(super) enum End {
    Expired,
    /// The limit on attempts is reached.
    Exhausted,
}

impl<'a> Outcome<'a> {
    /// For a customer who comes back from the gateway.
    pub(super) fn of_last_attempt(payment: &'a Payment) -> Self {
        match (payment.status, payment.last_attempt()) {
            (
                Status::Authorized | Status::Paid | Status::PartiallyRefunded | Status::Refunded,
                _,
            ) => Self::Accepted,
            _ if payment.review().is_some() => Self::InReview,
            (Status::Reversed, _) if payment.paid_at.is_none() => Self::Released,
            (Status::Reversed, _) => Self::Reversed,
            (Status::Cancelled, _) => Self::Withdrawn,
            (Status::Expired, _) => Self::Ended(End::Expired),
            (_, None) => Self::Untried,
            (_, Some(attempt)) => match attempt.state {
                OrderState::Pending | OrderState::PreAuthorized => Self::Confirming,
                _ => Self::Unpaid(attempt),
            },
        }
    }

    /// For a customer who opens the link: why it cannot be paid, unless it can.
    pub(super) fn obstacle(payment: &'a Payment, now: Timestamp) -> Option<Self> {
        let code = payment.check_payable(now).err()?.code();
        let last = Self::of_last_attempt(payment);
        let ended = |end| match (&last, payment.last_attempt().map(|it| it.state)) {
            (Self::Confirming, Some(OrderState::Pending)) => Self::Abandoned(end),
            (Self::Confirming, _) => Self::Confirming,
            _ => Self::Ended(end),
        };
        Some(match code {
            // A hold that is on its way to being taken.
            "payment_in_review" if payment.review().is_none() && payment.set_aside().is_empty() => {
                last
            }
            "payment_in_review" => Self::InReview,
            "payment_expired" => ended(End::Expired),
            "too_many_attempts" => ended(End::Exhausted),
            _ => last,
        })
    }
}
