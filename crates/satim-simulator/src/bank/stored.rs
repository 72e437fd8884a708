//! What outlives a simulator: its orders, and how far its clock was moved.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::Gateway;
use super::customer::MAX_WRONG_PASSWORDS;
use super::ledger::Entry;
use super::timers::Timer;
use crate::Status;

/// It replaces any earlier record of the same order, or of the clock. `E` is an [`Entry`], or a
/// reference to one.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Record<E> {
    Order(E),
    ClockAdvanced(Duration),
}

impl Record<Entry> {
    /// Whether the simulator could have written it. Its arithmetic relies on that.
    pub(crate) fn is_possible(&self) -> bool {
        let Self::Order(entry) = self else {
            return true;
        };
        let mut standings = entry.history.iter().chain([&entry.standing]);
        standings.all(|it| it.refunded <= it.captured && it.captured <= entry.terms.amount)
            && entry.wrong_passwords <= MAX_WRONG_PASSWORDS
    }
}

impl Gateway {
    pub(crate) fn clock_advanced(&self) -> Duration {
        self.clock.advanced
    }

    /// Goes on from an earlier run. What fell due since then happens at the next catching up.
    pub(crate) fn resume(&mut self, records: Vec<Record<Entry>>) {
        let mut advanced = Duration::ZERO;
        for record in records {
            match record {
                Record::Order(entry) => drop(self.ledger.put(entry)),
                Record::ClockAdvanced(by) => advanced = by,
            }
        }
        self.clock.advance(advanced);
        for key in self.ledger.keys() {
            let entry = &self.ledger[key];
            let closes_at = Some(entry.terms.expires_at).filter(|_| !entry.closed);
            let reverses_at = entry.acknowledge_by.filter(|_| !entry.acknowledged);
            if let Some(at) = closes_at {
                self.schedule(at, Timer::ClosePage(key));
            }
            if let Some(at) = reverses_at {
                self.schedule(at, Timer::ReverseUnacknowledged(key));
            }
        }
    }
}

pub(super) fn status<'de, D: Deserializer<'de>>(from: D) -> Result<Status, D::Error> {
    Ok(match u8::deserialize(from)? {
        0 => Status::Registered,
        1 => Status::Held,
        2 => Status::Paid,
        3 => Status::Reversed,
        4 => Status::Refunded,
        5 => Status::Authenticating,
        6 => Status::Declined,
        _ => return Err(de::Error::custom("no such status")),
    })
}

/// A test card's number, and what its issuer answers, which a wrong CVV2 or expiry changes.
pub(super) mod card {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use crate::bank::cards::Card;
    use crate::bank::outcome::Outcome;

    pub(crate) fn serialize<S: Serializer>(card: &Option<Card>, to: S) -> Result<S::Ok, S::Error> {
        card.map(|card| (card.number, card.outcome)).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Card>, D::Error> {
        let Some((number, outcome)) = Option::<(String, Outcome)>::deserialize(from)? else {
            return Ok(None);
        };
        let card = Card::find(&number).ok_or_else(|| de::Error::custom("no such test card"))?;
        Ok(Some(Card { outcome, ..card }))
    }
}
