use satim::{ErrorKind as GatewayErrorKind, OrderId, OrderNumber, Registration};
use serde::Serialize;

use super::reads::Ticket;
use crate::model::{Attempt, AttemptId, Capture, Payment, PaymentId};
use crate::rules::attempts::{self, Knowledge, Next};
use crate::rules::schedule::PAGE_LIFE;
use crate::{Error, Payments};

/// A click reads, waits for another click's registration and registers, each at most a few times.
const MAX_ROUNDS: usize = 8;

/// The gateway's page for one attempt.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PaymentPage {
    /// Where to send the customer.
    pub form_url: String,
    /// The gateway's name for the order.
    pub order_id: OrderId,
    /// Ours.
    pub order_number: OrderNumber,
}

impl PaymentPage {
    fn of(attempt: &Attempt) -> Result<Self, Error> {
        let (form_url, order_id) = (attempt.form_url.clone().zip(attempt.order_id.clone()))
            .ok_or_else(|| Error::corrupt("attempt", "it has no form"))?;
        Ok(Self {
            form_url,
            order_id,
            order_number: attempt.order_number.clone(),
        })
    }
}

impl Payments {
    /// Gives the gateway page on which the customer pays. Clicks share one page while it can
    /// still be used; earlier attempts are read before a new one is made.
    ///
    /// # Errors
    /// `payment_not_open`, `payment_in_review`, `payment_expired`, `too_many_attempts`,
    /// `holds_unavailable`, `gateway_unavailable`.
    pub async fn start_attempt(&self, id: &PaymentId) -> Result<PaymentPage, Error> {
        // A double click drops the first request. Its registration goes on, for the second to share.
        let (payments, id) = (self.clone(), id.clone());
        let click = tokio::spawn(async move { payments.click(&id).await });
        click
            .await
            .map_err(|_| Error::gateway_unavailable("the registration was interrupted"))?
    }

    async fn click(&self, id: &PaymentId) -> Result<PaymentPage, Error> {
        let patience = self.inner.client.timeout();
        let mut knowledge = Knowledge::Nothing;
        for _ in 0..MAX_ROUNDS {
            let number = OrderNumber::random();
            let start = |draft: &mut _| attempts::start(draft, knowledge, number.clone());
            let (payment, next) = self.inner.store.change(id, None, start).await?;
            knowledge = match next {
                Next::Share(position) => return PaymentPage::of(&payment.attempts[position]),
                Next::Register(position) => return self.register(&payment, position).await,
                Next::AwaitRegistration(attempt) => {
                    self.await_registration(payment, &attempt).await?
                }
                Next::Read if self.redeem(Ticket::of(&payment), patience).await?.is_fresh => {
                    Knowledge::FreshlyRead
                }
                Next::Read => Knowledge::Unreadable,
            };
        }
        Err(Error::gateway_unavailable(
            "other attempts to register this payment keep failing",
        ))
    }

    async fn await_registration(
        &self,
        payment: Payment,
        id: &AttemptId,
    ) -> Result<Knowledge, Error> {
        let find = |payment: &Payment| payment.attempts.iter().find(|it| it.id == *id).cloned();
        let timing = self.inner.store.timing;
        let deadline = find(&payment).map(|attempt| timing.registration_deadline(&attempt));
        let time_left = deadline.and_then(|at| at.duration_since(self.now()).try_into().ok());
        let ended = |payment: &Payment| !find(payment).is_some_and(|it| it.is_registering());
        let payment = self
            .wait_until(&payment.id, time_left.unwrap_or_default(), ended)
            .await?;
        let registered = find(&payment).is_some_and(|attempt| attempt.order_id.is_some());
        Ok(if registered {
            Knowledge::JustRegistered
        } else {
            Knowledge::Nothing
        })
    }

    async fn register(&self, payment: &Payment, position: usize) -> Result<PaymentPage, Error> {
        let (store, client) = (&self.inner.store, &self.inner.client);
        let registration = self.registration(payment, &payment.attempts[position]);
        let reply = match (registration, payment.capture) {
            (Ok(registration), Capture::Automatic) => client.register(&registration).await,
            (Ok(registration), Capture::Manual) => client.register_pre_auth(&registration).await,
            (Err(error), _) => Err(error),
        };
        let order = match reply {
            Ok(order) => order,
            Err(error) => {
                let error = registration_error(error, payment.capture);
                tracing::warn!(payment = %payment.id, %error, "an attempt could not be registered");
                let abandon = |draft: &mut _| {
                    attempts::abandon(draft, position, &error.to_string());
                    Ok(())
                };
                store.change(&payment.id, None, abandon).await?;
                return Err(error);
            }
        };
        // A refusal is committed too: it abandons the attempt.
        let (order_id, form_url) = (order.order_id(), order.form_url().as_str());
        let keep = |draft: &mut _| Ok(attempts::registered(draft, position, order_id, form_url));
        let (payment, still_wanted) = store.change(&payment.id, None, keep).await?;
        still_wanted?;
        PaymentPage::of(&payment.attempts[position])
    }

    fn registration(
        &self,
        payment: &Payment,
        attempt: &Attempt,
    ) -> Result<Registration, satim::Error> {
        let links = &self.inner.links;
        let mut registration = Registration::new(
            payment.amount,
            links.return_from_gateway(&payment.checkout_token)?,
        )
        .order_number(attempt.order_number.clone())
        .currency(payment.currency)
        .language(payment.language)
        .session_timeout(PAGE_LIFE.unsigned_abs())?;
        if let Some(description) = &payment.description {
            // The gateway refuses these; our own pages show the description as it was given.
            let refused =
                |character: char| character.is_control() || matches!(character, '<' | '>');
            let description = description.replace(refused, " ");
            if !description.trim().is_empty() {
                registration = registration.description(description.trim())?;
            }
        }
        if let Some(url) = &links.callback {
            registration = registration.callback_url(url.clone());
        }
        Ok(registration)
    }
}

fn registration_error(error: satim::Error, capture: Capture) -> Error {
    let denied =
        error.kind() == GatewayErrorKind::InvalidCredentials || error.http_status() == Some(404);
    if capture == Capture::Manual && denied {
        let message = format!(
            "the gateway refused a hold; the terminal may not be entitled to pre-authorisation, \
             so ask SATIM for it or use automatic capture ({error})"
        );
        return Error::conflict("holds_unavailable", message);
    }
    Error::registration_failed(error)
}
