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
    Reversed,
    InReview,
    /// The shop cancelled the payment.
    Withdrawn,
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
            (Status::Reversed, _) => Self::Reversed,
            (Status::Cancelled, _) => Self::Withdrawn,
            (Status::Expired, _) => Self::Expired,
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
        Some(match code {
            // A hold that is on its way to being taken.
            "payment_in_review" if payment.review().is_none() && payment.set_aside().is_empty() => {
                last
            }
            "payment_in_review" => Self::InReview,
            // "Ask for a new link" would invite a second payment while the first may yet succeed.
            _ if matches!(last, Self::Confirming) => last,
            "payment_expired" => Self::Expired,
            "too_many_attempts" => Self::Exhausted,
            _ => last,
        })
    }
}
