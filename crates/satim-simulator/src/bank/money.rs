//! What a merchant does with a payment, through the API or in SATIM's console.

use super::Gateway;
use super::callback::Operation;
use super::ledger::{Key, Standing};
use crate::{Error, Status};

/// The gateway's "no": an error code and its message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Refusal(pub(crate) u32, pub(crate) &'static str);

impl From<Refusal> for Error {
    fn from(Refusal(_, message): Refusal) -> Self {
        Self::Refused(message)
    }
}

impl Gateway {
    /// Captures a hold, once. An amount of 0 means all of it.
    pub(crate) fn deposit(&mut self, key: Key, amount: u64) -> Result<(), Refusal> {
        let entry = &mut self.ledger[key];
        if entry.standing.status != Status::Held {
            return Err(Refusal(
                7,
                "Deposit is impossible for current transaction state",
            ));
        }
        if amount > entry.terms.amount {
            return Err(Refusal(5, "deposited amount is exceeding approved amount"));
        }
        let captured = if amount == 0 {
            entry.terms.amount
        } else {
            amount
        };
        entry.change(Standing {
            status: Status::Paid,
            captured,
            ..entry.standing
        });
        self.announce(key, Operation::Deposited, true);
        Ok(())
    }

    /// An amount of 0 means all that remains.
    pub(crate) fn refund(&mut self, key: Key, amount: u64) -> Result<(), Refusal> {
        let entry = &mut self.ledger[key];
        let remaining = entry.standing.remaining();
        if remaining == 0 {
            return Err(Refusal(
                7,
                "Refund is impossible for current transaction state",
            ));
        }
        if amount > remaining {
            return Err(Refusal(7, "Refund amount exceeds deposited amount"));
        }
        let refunded = entry.standing.refunded + if amount == 0 { remaining } else { amount };
        entry.change(Standing {
            status: Status::Refunded,
            refunded,
            ..entry.standing
        });
        self.announce(key, Operation::Refunded, true);
        Ok(())
    }

    /// The bank takes the last refund back, and tells nobody.
    pub(crate) fn undo_refund(&mut self, key: Key) -> Result<(), Refusal> {
        let entry = &mut self.ledger[key];
        let refunded = entry.standing.refunded;
        let mut earlier = entry.history.iter().rev();
        let before = earlier.find(|standing| standing.refunded < refunded);
        entry.change(*before.ok_or(Refusal(7, "the order has no refund to undo"))?);
        Ok(())
    }

    pub(crate) fn reverse(&mut self, key: Key) -> Result<(), Refusal> {
        let entry = &mut self.ledger[key];
        if !matches!(entry.standing.status, Status::Held | Status::Paid) {
            return Err(Refusal(
                7,
                "Reversal is impossible for current transaction state",
            ));
        }
        entry.change(Standing {
            status: Status::Reversed,
            captured: 0,
            ..entry.standing
        });
        self.announce(key, Operation::Reversed, true);
        Ok(())
    }

    pub(crate) fn reverse_unacknowledged(&mut self, key: Key) {
        if !self.ledger[key].acknowledged {
            // One that was refunded or reversed meanwhile is left as it is.
            let _ = self.reverse(key);
        }
    }
}
