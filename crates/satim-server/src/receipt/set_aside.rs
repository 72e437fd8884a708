//! Which of the charges that a payment does not count are shown to people.

use satim_payments::{Capture, Payment, SetAside, Status};

/// The charges to tell of, oldest first, with those that were given back.
pub(crate) fn charges_set_aside(payment: &Payment) -> Vec<SetAside> {
    let mut charges = payment.set_aside();
    charges.retain(|charge| !is_passing(payment, charge));
    charges
}

/// Whether the money is held on its way to being taken.
pub(crate) fn has_passing_hold(payment: &Payment) -> bool {
    let charges = payment.set_aside();
    charges.iter().any(|it| it.held && is_passing(payment, it))
}

/// An automatic payment may pass through "held". Money that does not fit always gets a review.
fn is_passing(payment: &Payment, charge: &SetAside) -> bool {
    let mut reviews = payment.reviews.iter();
    (payment.status, payment.capture) == (Status::Open, Capture::Automatic)
        && !reviews.any(|review| review.attempt_id == charge.attempt_id)
}
