//! The calls that a payment's job makes, and what each comes to.

use std::sync::{Mutex, PoisonError};

use jiff::{SignedDuration, Timestamp};
use satim::{Client, ErrorKind, Order, OrderId};

use crate::model::{Attempt, Funds, Operation, OperationKind, Payment, Reading};
use crate::rules::pages::Declined;
use crate::rules::{Answer, journal::Outcome};

/// How long a terminal that was refused a call is taken to lack it.
const DENIAL_MEMORY: SignedDuration = SignedDuration::from_hours(1);

#[derive(Debug)]
pub(super) struct Gateway {
    pub client: Client,
    sends_expected_balance: bool,
    status_denial: Denial,
    decline_denial: Denial,
}

/// When the terminal was last refused a call.
#[derive(Debug, Default)]
struct Denial(Mutex<Option<Timestamp>>);

impl Denial {
    fn note(&self, now: Timestamp) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(now);
    }

    fn is_recent(&self, now: Timestamp) -> bool {
        let at = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        at.is_some_and(|at| now.duration_since(at).abs() < DENIAL_MEMORY)
    }
}

impl Gateway {
    /// The job's own timer does the retrying, without holding a worker's slot meanwhile.
    pub(super) fn new(client: &Client, sends_expected_balance: bool) -> Self {
        Self {
            client: client.without_retries(),
            sends_expected_balance,
            status_denial: Denial::default(),
            decline_denial: Denial::default(),
        }
    }

    pub(super) async fn read(
        &self,
        payment: &Payment,
        attempt: &Attempt,
        now: Timestamp,
    ) -> Answer {
        let Some(order_id) = &attempt.order_id else {
            return Answer::None;
        };
        let client = self.client.with_language(payment.language);
        // P4: acknowledge until an acknowledgement has seen the money.
        let reads_are_clear = attempt
            .failing_since
            .or(attempt.watch.doubted_since)
            .is_none();
        let status = match attempt.funds {
            Funds::None => Ok(None),
            _ if attempt.watch.owes_acknowledgement && reads_are_clear => Ok(None),
            _ => self.status(&client, attempt, order_id, now).await,
        };
        let reply = match status {
            Ok(Some(order)) => Ok((order, false)),
            Ok(None) => client
                .acknowledge(order_id)
                .await
                .map(|order| (order, true)),
            Err(error) => Err(error),
        };
        match reply {
            Ok((order, acknowledged)) => Answer::Order(Box::new(Reading::of(
                &order,
                payment.language,
                acknowledged,
            ))),
            Err(error) if error.kind() == ErrorKind::UnknownOrder => Answer::NotFound,
            Err(error) => {
                // An outage is told once for an attempt, and not at all once the circuit is open.
                if attempt.failing_since.is_none() && error.kind() != ErrorKind::CircuitOpen {
                    tracing::warn!(payment = %payment.id, %error, "the gateway could not be read");
                }
                Answer::None
            }
        }
    }

    /// None if the acknowledgement must be asked instead: the terminal lacks status, or its reply the totals.
    async fn status(
        &self,
        client: &Client,
        attempt: &Attempt,
        order_id: &OrderId,
        now: Timestamp,
    ) -> Result<Option<Order>, satim::Error> {
        if self.status_denial.is_recent(now) {
            return Ok(None);
        }
        match client.status(order_id).await {
            Ok(order) => Ok(Some(order).filter(|order| order.remaining().is_some())),
            Err(error) if error.kind() == ErrorKind::UnknownOrder => Ok(None),
            Err(error) if is_denial(&error) => {
                self.status_denial.note(now);
                Ok(None)
            }
            // A system error says nothing of the terminal's rights.
            Err(error) if error.gateway_code().is_some() => Ok(None),
            // An error that does not pass may concern this call alone.
            Err(error) if error.http_status().is_some() && attempt.failing_since.is_some() => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Closes an unpaid order's page. None if the request never left.
    pub(super) async fn decline(&self, attempt: &Attempt, now: Timestamp) -> Option<Declined> {
        if self.decline_denial.is_recent(now) {
            return Some(Declined::Impossible);
        }
        let order_id = attempt.order_id.as_ref()?;
        match self.client.decline(order_id, &attempt.order_number).await {
            Ok(_) => Some(Declined::Yes),
            Err(error) if error.outcome() == satim::Outcome::NotSent => None,
            Err(error) if error.outcome() != satim::Outcome::Refused => Some(Declined::Maybe),
            Err(error) => {
                if error.kind() != ErrorKind::UnknownOrder {
                    self.decline_denial.note(now);
                }
                Some(Declined::Impossible)
            }
        }
    }

    /// The only place where money is moved. It makes one request, and never a second (P8).
    pub(super) async fn send(&self, payment: &Payment, operation: &Operation) -> Outcome {
        let attempt = payment
            .attempts
            .iter()
            .find(|attempt| attempt.id == operation.attempt_id);
        let Some(order_id) = attempt.and_then(|attempt| attempt.order_id.as_ref()) else {
            return Outcome::Refused("the attempt has no order".into());
        };
        let client = self.client.with_language(payment.language);
        // Money that was set aside goes back in the currency that it came in.
        let currency = attempt.and_then(|it| it.shown_currency()?.parse().ok());
        let (amount, currency) = (operation.amount, currency.unwrap_or(payment.currency));
        let balance = operation
            .funds_before
            .filter(|_| self.sends_expected_balance);
        let reply = match (operation.kind, balance) {
            (OperationKind::Refund, Some(funds)) => {
                client
                    .refund_expecting(order_id, amount, currency, funds.remaining())
                    .await
            }
            (OperationKind::Refund, None) => client.refund(order_id, amount, currency).await,
            (OperationKind::Capture, _) => client.deposit(order_id, Some(amount), currency).await,
            (OperationKind::Reverse, _) => client.reverse(order_id).await,
        };
        let Err(error) = reply else {
            tracing::info!(payment = %payment.id, operation = %operation.id, "the gateway accepted a {}", operation.kind);
            return Outcome::Accepted;
        };
        tracing::warn!(payment = %payment.id, operation = %operation.id, %error, "a {} did not get a yes", operation.kind);
        match error.outcome() {
            // Trying again would not make the SDK take it.
            satim::Outcome::NotSent if error.kind() == ErrorKind::InvalidArgument => {
                Outcome::Refused(error.to_string())
            }
            satim::Outcome::NotSent => Outcome::NotSent,
            satim::Outcome::Refused if error.http_status() == Some(404) => Outcome::Refused(
                format!("the terminal does not offer this operation: {error}"),
            ),
            satim::Outcome::Refused => Outcome::Refused(error.to_string()),
            _ if error.gateway_code().is_some() => Outcome::Error(error.to_string()),
            _ => Outcome::Unknown(error.to_string()),
        }
    }
}

/// Whether a call is not on offer. A proxy may say so with a page, a redirect or a 4xx of its own.
pub(crate) fn is_denial(error: &satim::Error) -> bool {
    error.outcome() == satim::Outcome::Refused
        || error.kind() == ErrorKind::Parse
        || error
            .http_status()
            .is_some_and(|status| status < 500 && !matches!(status, 408 | 429))
}
