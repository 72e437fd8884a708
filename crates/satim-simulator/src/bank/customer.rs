//! What a customer does on the card page, and what time does to a page left open.

use super::Gateway;
use super::callback::Operation;
use super::cards::{self, Card};
use super::clock::later;
use super::ledger::{Entry, Key, Standing};
use super::outcome::Outcome;
use super::timers::Timer;
use crate::{Error, Status};

/// Wrong 3-D Secure passwords that end a try.
pub(crate) const MAX_WRONG_PASSWORDS: u8 = 3;

impl Entry {
    /// By default a refused order stays open: the customer may go back and try another card.
    pub(crate) fn check_open(&self) -> Result<(), Error> {
        if self.standing.paid_at.is_some() {
            Err(Error::Refused("the order has been paid already"))
        } else if self.closed && !self.stalled {
            Err(Error::Refused(
                "the order's page has timed out, or the order was cancelled",
            ))
        } else {
            Ok(())
        }
    }

    /// The card that waits for its 3-D Secure password.
    pub(crate) fn authenticating(&self) -> Option<Card> {
        self.standing
            .card
            .filter(|_| self.standing.status == Status::Authenticating)
    }
}

impl Gateway {
    /// The card page and 3-D Secure in one step.
    pub(crate) fn pay(&mut self, key: Key, number: &str) -> Result<(), Error> {
        let card = Card::find(number).ok_or(Error::UnknownCard)?;
        self.ledger[key].check_open()?;
        self.conclude(key, Some(card), card.outcome);
        Ok(())
    }

    pub(crate) fn enter_card(&mut self, key: Key, card: Card) -> Result<(), Error> {
        let entry = &mut self.ledger[key];
        entry.check_open()?;
        if card.outcome.precedes_authentication() {
            self.conclude(key, Some(card), card.outcome);
        } else {
            entry.wrong_passwords = 0;
            entry.change(Standing {
                status: Status::Authenticating,
                card: Some(card),
                ..Standing::REGISTERED
            });
        }
        Ok(())
    }

    pub(crate) fn enter_password(&mut self, key: Key, typed: &str) -> Result<(), Error> {
        let entry = &mut self.ledger[key];
        let card = entry
            .authenticating()
            .ok_or(Error::Refused("3-D Secure has not begun"))?;
        if cards::plain(typed) == cards::PASSWORD {
            self.conclude(key, Some(card), card.outcome);
        } else {
            entry.wrong_passwords += 1;
            if entry.wrong_passwords == MAX_WRONG_PASSWORDS {
                self.conclude(key, Some(card), Outcome::WrongPasswords);
            }
        }
        Ok(())
    }

    pub(crate) fn stall_authentication(&mut self, key: Key) -> Result<(), Error> {
        self.enter_card(key, cards::ALL[0])?;
        self.ledger[key].stalled = true;
        Ok(())
    }

    pub(crate) fn fail_authentication(&mut self, key: Key) -> Result<(), Error> {
        self.ledger[key].check_open()?;
        let card = self.ledger[key].authenticating().unwrap_or(cards::ALL[0]);
        self.conclude(key, Some(card), Outcome::AuthenticationFailed);
        Ok(())
    }

    /// Ends an unpaid order for good.
    pub(crate) fn abandon(&mut self, key: Key, outcome: Outcome) -> Result<(), Error> {
        self.ledger[key].check_open()?;
        self.ledger[key].closed = true;
        self.conclude(key, None, outcome);
        Ok(())
    }

    /// The page's deadline. A refused order keeps the reason of its refusal.
    pub(crate) fn close_page(&mut self, key: Key) {
        let entry = &mut self.ledger[key];
        entry.closed = true;
        let waiting = matches!(
            entry.standing.status,
            Status::Registered | Status::Authenticating
        );
        if waiting && !entry.stalled {
            self.conclude(key, None, Outcome::TimedOut);
        }
    }

    fn conclude(&mut self, key: Key, card: Option<Card>, outcome: Outcome) {
        let entry = &mut self.ledger[key];
        let approved = outcome == Outcome::Approved;
        let (status, captured) = match (approved, entry.terms.pre_auth) {
            (false, _) => (Status::Declined, 0),
            (true, true) => (Status::Held, 0),
            (true, false) => (Status::Paid, entry.terms.amount),
        };
        let paid_at = approved.then_some(self.now);
        entry.stalled = false;
        entry.closed |= !approved && !self.switches.refused_order_stays_payable;
        entry.change(Standing {
            status,
            outcome,
            card,
            captured,
            refunded: 0,
            paid_at,
        });

        let operation = match outcome {
            Outcome::TimedOut => Operation::DeclinedByTimeout,
            _ if entry.terms.pre_auth => Operation::Approved,
            _ => Operation::Deposited,
        };
        self.announce(key, operation, approved);
        if approved && let Some(delay) = self.switches.reverse_unacknowledged_after {
            let deadline = later(self.now, delay);
            self.ledger[key].acknowledge_by = Some(deadline);
            self.schedule(deadline, Timer::ReverseUnacknowledged(key));
        }
    }
}
