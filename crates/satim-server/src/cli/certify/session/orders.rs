//! Registering an order, and sending an operation at most once.

use std::time::Duration;

use anyhow::Context;
use jiff::Timestamp;
use rand::RngExt;
use satim::{
    Accepted, Amount, Client, Error, OrderId, OrderNumber, Outcome, Registration, ReturnUrl,
};
use serde::{Deserialize, Serialize};

use super::{Session, Stop};

pub(super) const PAGE_LIFE: Duration = Duration::from_mins(20);

/// An order that the gateway has registered.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Placed {
    pub id: OrderId,
    pub number: OrderNumber,
    pub amount: Amount,
    pub form_url: String,
    pub at: Timestamp,
}

/// What came of an operation.
#[derive(Serialize, Deserialize)]
pub(crate) enum Sent {
    Accepted,
    /// The gateway certainly did nothing.
    Refused {
        code: Option<i64>,
        words: String,
    },
    /// It may have been carried out, even if it has an error code.
    Unclear {
        code: Option<i64>,
        words: String,
    },
}

impl Placed {
    pub(crate) fn age(&self) -> Duration {
        Duration::try_from(Timestamp::now().duration_since(self.at)).unwrap_or_default()
    }
}

impl Sent {
    pub(crate) fn code(&self) -> Option<i64> {
        match self {
            Self::Accepted => None,
            Self::Refused { code, .. } | Self::Unclear { code, .. } => *code,
        }
    }

    pub(crate) fn words(&self) -> &str {
        match self {
            Self::Accepted => "code 0",
            Self::Refused { words, .. } | Self::Unclear { words, .. } => words,
        }
    }
}

impl Session<'_> {
    /// A number that the books can never use (V1): theirs have ten characters, and this has nine.
    pub(crate) fn new_number(&self) -> Result<OrderNumber, Error> {
        format!("T{:08X}", rand::rng().random::<u32>()).parse()
    }

    pub(crate) fn registration(
        &self,
        amount: Amount,
        return_url: Option<ReturnUrl>,
    ) -> Result<Registration, Error> {
        Registration::new(
            amount,
            return_url.unwrap_or_else(|| self.return_url.clone()),
        )
        .description("Certification")?
        .session_timeout(PAGE_LIFE)
    }

    /// The order of this step, which is registered if there is none yet.
    pub(crate) async fn order(&mut self, step: &str, amount: Amount) -> Result<Placed, Stop> {
        let registration = self.registration(amount, None)?;
        let placed = self.try_order(step, amount, &registration).await?;
        Ok(placed.context("cannot register a test order")?)
    }

    /// As [`order`](Self::order), where a refusal is itself an answer.
    pub(crate) async fn try_order(
        &mut self,
        step: &str,
        amount: Amount,
        registration: &Registration,
    ) -> Result<Result<Placed, Error>, Stop> {
        if let Some(placed) = self.recall(step)? {
            return Ok(Ok(placed));
        }
        let (number, at) = (self.new_number()?, Timestamp::now());
        let registration = registration.order_number(number.clone());
        let register = async |client: &Client| client.register(&registration).await;
        let registered = match self.call(number.as_str(), register).await {
            Ok(registered) => registered,
            Err(error) => return Ok(Err(error)),
        };
        let (id, form_url) = (
            registered.order_id().clone(),
            registered.form_url().to_string(),
        );
        let placed = Placed {
            id,
            number,
            amount,
            form_url,
            at,
        };
        self.remember(step, placed).map(Ok)
    }

    /// The step is on disk before the request leaves, and is forgotten only if it certainly did not.
    pub(crate) async fn once(
        &mut self,
        step: &str,
        order: &Placed,
        operation: impl AsyncFnOnce(&Client) -> Result<Accepted, Error>,
    ) -> Result<Sent, Stop> {
        if let Some(sent) = self.recall(step)? {
            return Ok(sent);
        }
        let words = "the run was stopped before the reply came".to_owned();
        self.remember(step, Sent::Unclear { code: None, words })?;
        let sent = match self.call(order.number.as_str(), operation).await {
            Ok(_) => Sent::Accepted,
            Err(error) => {
                let (code, words) = (error.gateway_code(), describe(&error));
                match error.outcome() {
                    Outcome::Refused => Sent::Refused { code, words },
                    Outcome::Unknown => Sent::Unclear { code, words },
                    Outcome::NotSent => {
                        self.record().memory.remove(step);
                        return Err(error.into());
                    }
                }
            }
        };
        self.remember(step, sent)
    }
}

/// An error without the gateway's own words, which could name a card holder.
pub(crate) fn describe(error: &Error) -> String {
    match (
        error.gateway_code(),
        error.http_status(),
        error.transport_error(),
    ) {
        (Some(code), ..) => format!("code {code}"),
        (_, Some(status), _) => format!("HTTP {status}"),
        (.., Some(_)) => "no reply".to_owned(),
        _ => "a reply that could not be used".to_owned(),
    }
}
