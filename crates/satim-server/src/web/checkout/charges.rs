//! What a customer is told of a second or a late charge (P6).

use satim::{Balance, OrderState};
use satim_payments::{Capture, Payment, SetAside};

use crate::text::i18n::Translator;
use crate::text::money::money;

/// One charge that the payment does not count.
pub(super) struct Charge {
    /// `outstanding`, `partly-refunded`, `refunded` or `released`.
    pub state: &'static str,
    pub text: String,
}

impl Charge {
    pub(super) fn all(payment: &Payment, t: Translator) -> Vec<Self> {
        let charges = payment.set_aside();
        charges.iter().map(|it| Self::new(payment, it, t)).collect()
    }

    /// It tells only what the gateway shows: whether to refund is the shop's decision.
    fn new(payment: &Payment, charge: &SetAside, t: Translator) -> Self {
        let mut attempts = payment.attempts.iter();
        let is_released =
            attempts.any(|it| it.id == charge.attempt_id && it.state == OrderState::Reversed);
        let is_hold = charge.held || (is_released && payment.capture == Capture::Manual);
        let what = match (payment.paying_attempt(), is_hold) {
            (Some(_), false) => "charge-second",
            (Some(_), true) => "charge-second-hold",
            (None, false) => "charge-uncounted",
            (None, true) => "charge-uncounted-hold",
        };
        let refunded = charge.amount.saturating_sub(charge.remaining);
        let state = match (refunded, charge.remaining) {
            _ if is_released => "released",
            (_, Balance::ZERO) => "refunded",
            (Balance::ZERO, _) => "outstanding",
            _ => "partly-refunded",
        };
        // No line may break between a figure and its currency.
        let [amount, refunded, remaining] = [charge.amount, refunded, charge.remaining]
            .map(|amount| money(amount, &charge.currency).replace(' ', "\u{a0}"));
        let figures = [
            ("amount", &*amount),
            ("refunded", &refunded),
            ("remaining", &remaining),
        ];
        let sentences = [what, &format!("charge-{state}")].map(|key| t.with(key, &figures));
        Self {
            state,
            text: sentences.join(" "),
        }
    }
}
