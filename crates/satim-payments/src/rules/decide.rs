use jiff::Timestamp;

use super::{Draft, attempts, books, journal, pages, reading, schedule, settlement};
use crate::model::{Operation, Reading};

/// Something that the payment's job learnt.
#[derive(Clone, Debug)]
pub(crate) enum Observation {
    /// Nothing but the time.
    Time,
    /// The gateway was asked about an attempt.
    Read {
        attempt: usize,
        /// Taken before the request left: a read only speaks for what came before it began.
        began_at: Timestamp,
        /// The attempt's count of hints at that moment.
        hints: u64,
        answer: Answer,
        /// Its page was unwanted, and the gateway was then asked to close it.
        declined: Option<pages::Declined>,
    },
    /// The operation that was marked "sending" has come back, or is known never to.
    Sent(journal::Outcome),
}

#[derive(Clone, Debug)]
pub(crate) enum Answer {
    Order(Box<Reading>),
    NotFound,
    /// No usable reply. It says nothing about the order.
    None,
    /// Nobody was asked: this process lacks the login of the attempt's account (M4).
    NoLogin,
}

/// Brings a payment up to date with one observation.
///
/// Returns the operation to send, if it has just been marked "sending". That value is the only
/// permission to send there is: it cannot be read back from the store (P8).
#[must_use]
pub(crate) fn decide(draft: &mut Draft, observation: Observation) -> Option<Operation> {
    let mut to_send = None;
    match observation {
        Observation::Time => {}
        Observation::Sent(outcome) => journal::record_outcome(draft, outcome),
        Observation::Read {
            attempt,
            began_at,
            hints,
            answer,
            declined,
        } => {
            draft.read_began_at = began_at.min(draft.now);
            draft.attempt_mut(attempt).watch.hints_served = hints;
            if let Answer::NoLogin = answer {
                journal::wait_for_login(draft, attempt);
            }
            if let Answer::None | Answer::NoLogin = answer {
                schedule::after_failed_read(draft, attempt);
            } else {
                to_send = learn(draft, attempt, &answer);
                schedule::after_read(draft, attempt);
            }
            if let Some(declined) = declined {
                pages::record(draft, attempt, declined);
            }
        }
    }
    attempts::abandon_if_unregistered(draft);
    books::expire_if_due(draft);
    to_send
}

/// Operations are settled before the books move, so that an event shows both as they end.
fn learn(draft: &mut Draft, attempt: usize, answer: &Answer) -> Option<Operation> {
    let before = draft.attempt(attempt).funds;
    let Some(reading) = reading::believe(draft, attempt, answer) else {
        settlement::without_totals(draft, attempt);
        return None;
    };
    settlement::settle(draft, attempt, before);
    books::enter(draft, attempt, before, reading);
    journal::begin_sending(draft, attempt)
}
