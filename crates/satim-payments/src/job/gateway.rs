//! The calls that a payment's job makes, and what each comes to.

use std::sync::Mutex;

use jiff::{SignedDuration, Timestamp};
use satim::{Client, ErrorKind, Order, OrderId};

use crate::model::{Attempt, Funds, Operation, OperationKind, Payment, Reading};
use crate::rules::{Answer, journal::Outcome};

/// How long a terminal that was refused the status call is taken to lack it.
const STATUS_DENIAL_MEMORY: SignedDuration = SignedDuration::from_hours(1);

#[derive(Debug)]
pub(super) struct Gateway {
    client: Client,
    status_denied_at: Mutex<Option<Timestamp>>,
}

impl Gateway {
    /// The job's own timer does the retrying, without holding a worker's slot meanwhile.
    pub(super) fn new(client: &Client) -> Self {
        Self {
            client: client.without_retries(),
            status_denied_at: Mutex::default(),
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
        let status = match attempt.funds {
            Funds::None => Ok(None),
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
        let denied_at = || {
            self.status_denied_at
                .lock()
                .unwrap_or_else(std::sync::PoisonError::into_inner)
        };
        if denied_at().is_some_and(|at| now.duration_since(at) < STATUS_DENIAL_MEMORY) {
            return Ok(None);
        }
        match client.status(order_id).await {
            Ok(order) => Ok(Some(order).filter(|order| order.remaining().is_some())),
            Err(error) if error.kind() == ErrorKind::UnknownOrder => Ok(None),
            Err(error) if is_denial(&error) => {
                *denied_at() = Some(now);
                Ok(None)
            }
            // An error that does not pass may concern this call alone.
            Err(error) if error.http_status().is_some() && attempt.failing_since.is_some() => {
                Ok(None)
            }
            Err(error) => Err(error),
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
        let reply = match operation.kind {
            OperationKind::Refund => client
                .refund(order_id, operation.amount, payment.currency)
                .await
                .map(drop),
            OperationKind::Capture => client
                .deposit(order_id, Some(operation.amount), payment.currency)
                .await
                .map(drop),
            OperationKind::Reverse => client.reverse(order_id).await.map(drop),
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
            _ => Outcome::Unknown(error.to_string()),
        }
    }
}

/// Whether a call is not on offer. A proxy may say so with a page, a redirect or a 4xx of its own.
fn is_denial(error: &satim::Error) -> bool {
    error.outcome() == satim::Outcome::Refused
        || error.kind() == ErrorKind::Parse
        || error
            .http_status()
            .is_some_and(|status| status < 500 && !matches!(status, 408 | 429))
}
