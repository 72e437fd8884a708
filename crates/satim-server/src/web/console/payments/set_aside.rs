//! The money that a payment does not count, and what an operator can do about it (P6).

use satim::Balance;
use satim_payments::{Payment, SetAside};

pub(super) struct Charge<'a> {
    pub money: SetAside,
    pub order_number: &'a str,
    /// Closing the review decides what becomes of it.
    pub is_in_review: bool,
}

impl<'a> Charge<'a> {
    pub(super) fn all(payment: &'a Payment) -> Vec<Self> {
        let describe = |money: SetAside| {
            let (mut attempts, mut reviews) = (payment.attempts.iter(), payment.reviews.iter());
            let attempt = attempts.find(|it| it.id == money.attempt_id)?;
            Some(Self {
                order_number: attempt.order_number.as_str(),
                is_in_review: reviews.any(|it| it.is_open() && it.attempt_id == attempt.id),
                money,
            })
        };
        let charges = payment.set_aside().into_iter();
        charges.filter_map(describe).collect()
    }

    pub(super) fn is_outstanding(&self) -> bool {
        self.money.remaining > Balance::ZERO
    }

    pub(super) fn can_be_given_back(&self) -> bool {
        self.is_outstanding() && !self.is_in_review
    }
}
