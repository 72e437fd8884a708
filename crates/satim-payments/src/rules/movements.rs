//! The lines that a change adds to the journal (K1).
//!
//! They are the difference between each attempt's money before and after, so no rule can move money
//! without them, and they always add up to what the attempt has now (K2).

use jiff::Timestamp;
use satim::Balance;

use crate::model::{Attempt, Funds, Movement, MovementId, MovementKind, Payment, SignedAmount};

/// The money that was taken on one order, as the journal has it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Charge<'a> {
    pub captured: Balance,
    pub remaining: Balance,
    pub currency: &'a str,
    pub set_aside: bool,
}

impl<'a> Charge<'a> {
    /// None for an order that is unpaid, held or reversed.
    pub(super) fn of(payment: &Payment, attempt: &'a Attempt) -> Option<Self> {
        let Funds::Taken {
            captured,
            remaining,
        } = attempt.funds
        else {
            return None;
        };
        let set_aside = !attempt.standing.pays();
        let other = (attempt.watch.other_currency.as_deref()).filter(|_| set_aside);
        Some(Self {
            captured,
            remaining,
            currency: other.unwrap_or(payment.currency.as_str()),
            set_aside,
        })
    }
}

/// Writes one attempt's movements, as its charge goes from one state to the next.
pub(super) struct Pen<'a> {
    pub payment: &'a Payment,
    pub attempt: &'a Attempt,
    pub charge: Option<Charge<'a>>,
    pub written: Vec<Movement>,
}

impl<'a> Pen<'a> {
    pub(super) fn move_to(&mut self, next: Option<Charge<'a>>, at: Timestamp) {
        let previous = std::mem::replace(&mut self.charge, next);
        let both = previous.zip(next);
        if let Some((old, new)) = both
            && new.remaining <= old.remaining
            && new
                == (Charge {
                    remaining: new.remaining,
                    ..old
                })
        {
            let refund = old.remaining.saturating_sub(new.remaining);
            return self.write(MovementKind::Refund, refund, new, false, at);
        }
        // No line is ever edited. One that no longer holds is reversed, and written anew.
        let internal = both.is_some_and(|(old, new)| {
            old.set_aside != new.set_aside && old.remaining == new.remaining
        });
        if let Some(old) = previous {
            self.write(MovementKind::Reversal, old.remaining, old, internal, at);
        }
        if let Some(new) = next {
            let refund = new.captured.saturating_sub(new.remaining);
            self.write(MovementKind::Payment, new.captured, new, internal, at);
            self.write(MovementKind::Refund, refund, new, internal, at);
        }
    }

    fn write(
        &mut self,
        kind: MovementKind,
        amount: Balance,
        charge: Charge,
        internal: bool,
        at: Timestamp,
    ) {
        if amount == Balance::ZERO {
            return;
        }
        let (attempt, amount) = (self.attempt, SignedAmount::from(amount));
        self.written.push(Movement {
            id: MovementId::of(at, &attempt.id, self.next_rank()),
            kind,
            amount: match kind {
                MovementKind::Payment => amount,
                MovementKind::Refund | MovementKind::Reversal => -amount,
            },
            currency: charge.currency.into(),
            at,
            payment: self.payment.id.clone(),
            reference: self.payment.reference.clone(),
            attempt_id: attempt.id.clone(),
            order_number: attempt.order_number.clone(),
            order_id: attempt.order_id.clone(),
            approval_code: attempt.approval_code.clone(),
            set_aside: charge.set_aside,
            internal,
        });
    }

    fn next_rank(&self) -> u16 {
        (self.attempt.watch.movements).wrapping_add(self.written.len() as u16)
    }
}

/// Runs after every rule that can move money.
pub(super) fn of_change(before: &Payment, payment: &mut Payment, now: Timestamp) -> Vec<Movement> {
    let mut movements = Vec::new();
    for position in 0..payment.attempts.len() {
        let attempt = &payment.attempts[position];
        let earlier = before.attempts.iter().find(|it| it.id == attempt.id);
        let mut pen = Pen {
            payment,
            attempt,
            charge: earlier.and_then(|it| Charge::of(before, it)),
            written: Vec::new(),
        };
        pen.move_to(Charge::of(payment, attempt), now);
        let next_rank = pen.next_rank();
        movements.append(&mut pen.written);
        payment.attempts[position].watch.movements = next_rank;
    }
    movements
}
