//! The rules alone, fed with readings that a gateway would rarely give.

mod any_readings;
mod odd_readings;
mod timer;

use jiff::{SignedDuration, Timestamp};
use satim::{Amount, Balance, OrderNumber, OrderState};

use super::{Answer, Draft, Observation, Timing, attempts, decide, requests, reviews};
use crate::model::{
    Capture, EventType, Operation, OperationId, OperationKind, Payment, PaymentId, Reading,
    Resolution, ReviewReason, Status,
};

const TIMING: Timing = Timing {
    poll_interval: SignedDuration::from_secs(15),
    gateway_timeout: SignedDuration::from_secs(30),
    settling_period: SignedDuration::from_mins(15),
};

fn dinars(dinars: u64) -> Balance {
    Balance::from_centimes(dinars * 100).unwrap()
}

/// A payment of 1000 dinars with one registered attempt, and all that it has announced.
struct Desk {
    payment: Payment,
    now: Timestamp,
    events: Vec<(String, EventType)>,
}

impl Desk {
    fn new(capture: Capture) -> Self {
        let now: Timestamp = "2027-03-01T09:00:00Z".parse().unwrap();
        let blank = Payment::blank(
            PaymentId::new(now),
            "cart-1".into(),
            "1000".parse().unwrap(),
            now,
        );
        let payment = Payment {
            capture,
            expires_at: now + SignedDuration::from_mins(5),
            ..blank
        };
        let mut desk = Self {
            payment,
            now,
            events: Vec::new(),
        };
        desk.apply(|draft| {
            attempts::begin(draft, "account", OrderNumber::random());
            let id = draft.attempt(0).id.clone();
            attempts::registered(draft, &id, &"order-1".parse().unwrap(), "form")
        })
        .unwrap();
        desk
    }

    /// As the store does: all of the change, or none of it.
    fn apply<T>(
        &mut self,
        rule: impl FnOnce(&mut Draft) -> Result<T, crate::Error>,
    ) -> Result<T, crate::Error> {
        let mut draft = Draft::new(self.payment.clone(), self.now, TIMING);
        let result = rule(&mut draft)?;
        let decision = draft.finish();
        self.payment = decision.payment;
        self.events.extend(
            decision
                .events
                .into_iter()
                .map(|event| (event.id, event.kind)),
        );
        Ok(result)
    }

    fn observe(&mut self, observation: Observation) -> Option<Operation> {
        self.apply(|draft| Ok(decide(draft, observation))).unwrap()
    }

    /// A truthful acknowledgement with this status and this many dinars left.
    fn reading(&self, status: i64, remaining: Option<u64>) -> Reading {
        let state = match status {
            0 | 5 | 7 => OrderState::Pending,
            1 => OrderState::PreAuthorized,
            2 => OrderState::Successful,
            3 => OrderState::Reversed,
            4 => OrderState::Refunded,
            6 => OrderState::Rejected,
            8 => OrderState::PartiallyCaptured,
            _ => OrderState::Failed,
        };
        Reading {
            acknowledged: true,
            state,
            raw_status: Some(status),
            amount: Some(dinars(1000)),
            remaining: remaining.map(dinars),
            currency: Some("DZD".into()),
            order_number: Some(self.payment.attempts[0].order_number.to_string()),
            refusal: None,
            message: format!("status {status}"),
            approval_code: None,
        }
    }

    fn answer(&mut self, answer: Answer) -> Option<Operation> {
        let hints = self.payment.attempts[0].watch.hints;
        self.observe(Observation::Read {
            attempt: 0,
            began_at: self.now,
            hints,
            answer,
            declined: None,
        })
    }

    fn show(&mut self, reading: Reading) -> Option<Operation> {
        self.answer(Answer::Order(Box::new(reading)))
    }

    fn read(&mut self, status: i64, remaining: Option<u64>) -> Option<Operation> {
        self.show(self.reading(status, remaining))
    }

    fn ask(
        &mut self,
        kind: OperationKind,
        amount: Option<Amount>,
        key: &str,
    ) -> Result<OperationId, crate::Error> {
        let request = requests::Request {
            kind,
            amount,
            idempotency_key: key,
            attempt: None,
            expected_balance: None,
            reason: None,
            lines: &[],
        };
        self.apply(|draft| requests::operate(draft, request))
    }

    /// Closes the oldest open review.
    fn close(&mut self, resolution: Resolution) -> Result<(), crate::Error> {
        let review = self
            .payment
            .review()
            .ok_or(crate::Error::not_found("review"))?;
        let id = review.id.clone();
        self.apply(|draft| reviews::close(draft, &id, resolution, None))
    }

    fn wait_minutes(&mut self, minutes: i64) {
        self.now += SignedDuration::from_mins(minutes);
    }

    fn event_types(&self) -> Vec<EventType> {
        self.events.iter().map(|(_, kind)| *kind).collect()
    }

    fn review_reason(&self) -> Option<ReviewReason> {
        self.payment.review().map(|review| review.reason)
    }
}
