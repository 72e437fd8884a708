use jiff::Timestamp;

use super::{Timing, clock, movements, pages};
use crate::model::{
    Attempt, AttemptId, EntryKind, Event, EventType, Movement, Payment, TimelineEntry,
};

/// A payment being changed, and what the change will announce and record.
///
/// Orders, operations and reviews are only ever appended, so rules address them by position.
/// Only a last attempt that has no order may be taken away.
pub(crate) struct Draft {
    pub payment: Payment,
    pub now: Timestamp,
    /// When the read that is being decided began. It speaks for nothing after that.
    pub read_began_at: Timestamp,
    /// A recovery is going on, so a payment that looks unpaid must not expire (V4).
    pub orders_may_be_missing: bool,
    pub timing: Timing,
    /// Who asked for the change; none for the payment's own job.
    pub actor: Option<String>,
    events: Vec<Event>,
    history: Vec<TimelineEntry>,
    pub(super) before: Payment,
}

/// All that one transaction must commit (J5).
pub(crate) struct Decision {
    pub before: Payment,
    pub payment: Payment,
    pub events: Vec<Event>,
    pub history: Vec<TimelineEntry>,
    pub movements: Vec<Movement>,
    pub at: Timestamp,
}

impl Draft {
    pub(crate) fn new(mut payment: Payment, now: Timestamp, timing: Timing) -> Self {
        payment.note_whether_payable(now);
        let before = payment.clone();
        let mut draft = Self {
            payment,
            now,
            read_began_at: now,
            orders_may_be_missing: false,
            timing,
            actor: None,
            events: Vec::new(),
            history: Vec::new(),
            before,
        };
        clock::absorb_jumps(&mut draft);
        draft
    }

    pub(crate) fn attempt(&self, position: usize) -> &Attempt {
        &self.payment.attempts[position]
    }

    pub(crate) fn attempt_mut(&mut self, position: usize) -> &mut Attempt {
        &mut self.payment.attempts[position]
    }

    pub(crate) fn position_of(&self, id: &AttemptId) -> Option<usize> {
        self.payment
            .attempts
            .iter()
            .position(|attempt| attempt.id == *id)
    }

    /// Announces the payment as it stands now, under a version of its own.
    pub(crate) fn emit(&mut self, kind: EventType, fact: &str) {
        self.payment.version += 1;
        self.payment.note_whether_payable(self.now);
        let event = Event::new(kind, fact, &self.payment);
        self.record(EntryKind::Event, event.id.clone(), kind.as_str(), None);
        self.events.push(event);
    }

    pub(crate) fn record(
        &mut self,
        kind: EntryKind,
        subject: String,
        state: &str,
        detail: Option<String>,
    ) {
        let (at, state, actor) = (self.now, state.into(), self.actor.clone());
        self.history.push(TimelineEntry {
            at,
            kind,
            subject,
            state,
            actor,
            detail,
            job: None,
        });
    }

    pub(crate) fn finish(mut self) -> Decision {
        pages::hint_unwanted(&mut self);
        let movements = movements::of_change(&self.before, &mut self.payment, self.now);
        clock::date_changes(&mut self);
        self.payment.note_whether_payable(self.now);
        let last_announced = self
            .events
            .last()
            .map_or(&self.before, |event| &event.payment);
        if json(last_announced) != json(&self.payment) {
            self.payment.version += 1;
        }
        let Self {
            before,
            payment,
            events,
            history,
            now,
            ..
        } = self;
        Decision {
            before,
            payment,
            events,
            history,
            movements,
            at: now,
        }
    }
}

fn json(payment: &Payment) -> Option<Vec<u8>> {
    serde_json::to_vec(payment).ok()
}
