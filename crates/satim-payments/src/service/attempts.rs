use satim::{ErrorKind as GatewayErrorKind, OrderId, OrderNumber, Registration};
use serde::Serialize;

use super::Inner;
use super::reads::Ticket;
use crate::job::is_denial;
use crate::model::{Attempt, AttemptId, Capture, Marks, Payment, PaymentId};
use crate::rules::attempts::{self, Failure, Knowledge, Next};
use crate::rules::numbering::{self, Drawn};
use crate::rules::schedule::PAGE_LIFE;
use crate::{Error, Payments};

/// A click reads, waits for another click's registration and registers, each at most a few times.
const MAX_ROUNDS: usize = 8;
/// A gateway that refuses this many more new numbers in a row has another reason than the number.
const SPARE_NUMBERS: usize = 3;

/// The gateway's page for one attempt.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct PaymentPage {
    /// Where to send the customer.
    pub form_url: String,
    /// The gateway's name for the order.
    pub order_id: OrderId,
    /// Our number for the order.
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
    /// `holds_unavailable`, `merchant_suspended`, `gateway_unavailable`;
    /// `recovering` during a [`Recovery`](crate::Recovery).
    pub async fn start_attempt(&self, id: &PaymentId) -> Result<PaymentPage, Error> {
        if self.is_suspended() {
            // A customer who has paid must hear that, rather than this.
            self.get(id).await?.check_payable(self.now())?;
            return Err(Error::suspended());
        }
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
        let mut spare_numbers = SPARE_NUMBERS;
        for _ in 0..MAX_ROUNDS + SPARE_NUMBERS {
            let (payment, next) = self.inner.store.click(id, knowledge).await?;
            knowledge = match next {
                Next::Register(drawn) => match self.register(&payment, drawn).await {
                    Ok(Some(page)) => return Ok(page),
                    Ok(None) => knowledge,
                    Err(error) if is_collision(&error) && spare_numbers > 0 => {
                        spare_numbers -= 1;
                        knowledge
                    }
                    Err(error) => return Err(error),
                },
                Next::Share(position) => {
                    self.inner.ensure_login_for(&payment.attempts[position])?;
                    return PaymentPage::of(&payment.attempts[position]);
                }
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

    /// Registers the payment's last attempt. None if it needs another number.
    async fn register(
        &self,
        payment: &Payment,
        drawn: Drawn,
    ) -> Result<Option<PaymentPage>, Error> {
        let (store, client) = (&self.inner.store, &self.inner.client);
        let attempt = payment
            .attempts
            .last()
            .ok_or_else(|| Error::not_found("attempt"))?;
        let reply = match (self.registration(payment, attempt), payment.capture) {
            (Ok(registration), Capture::Automatic) => client.register(&registration).await,
            (Ok(registration), Capture::Manual) => client.register_pre_auth(&registration).await,
            (Err(error), _) => Err(error),
        };
        let order = match reply {
            Ok(order) => order,
            Err(error) => {
                return self
                    .give_up(payment, attempt, drawn, error)
                    .await
                    .map(|()| None);
            }
        };
        let (payment, position) = store
            .registered(&payment.id, &attempt.id, drawn, order)
            .await?;
        let page = PaymentPage::of(&payment.attempts[position?])?;
        if payment
            .attempts
            .iter()
            .any(|it| it.watch.replaced && it.may_be_paid())
        {
            // P13: the old page is closed, if it can be, before the customer has the new one.
            self.redeem(Ticket::of(&payment), self.inner.max_wait)
                .await?;
        }
        Ok(Some(page))
    }

    /// Records a registration that failed. It gives `Ok` only if the next round knows what to do.
    async fn give_up(
        &self,
        payment: &Payment,
        attempt: &Attempt,
        drawn: Drawn,
        error: satim::Error,
    ) -> Result<(), Error> {
        let store = &self.inner.store;
        let is_taken = error.kind() == GatewayErrorKind::DuplicateOrder;
        let never_left = error.outcome() == satim::Outcome::NotSent;
        let failure = match (is_taken, drawn.is_fresh) {
            (true, true) => self.look_for_lost_order(attempt).await?,
            (true, false) => {
                self.note_used_number(attempt, drawn).await?;
                Failure::DoesNotCount
            }
            (false, _) if never_left => Failure::DoesNotCount,
            (false, _) => Failure::Other,
        };
        let error = registration_error(error, payment.capture);
        tracing::warn!(app = self.inner.store.app(), payment = %payment.id, %error, "an attempt could not be registered");
        let (id, why) = (attempt.id.clone(), error.to_string());
        let record = move |draft: &mut _| {
            attempts::failed(draft, &id, failure, &why);
            Ok(())
        };
        store.change(&payment.id, None, record).await?;
        // The next round says that the payment is in review or that a recovery has begun.
        if is_taken && failure != Failure::Other {
            Ok(())
        } else {
            Err(error)
        }
    }

    /// An earlier registration under this number got through after all. The counter may pass it
    /// only if a search would find it too (V2).
    async fn note_used_number(&self, attempt: &Attempt, drawn: Drawn) -> Result<(), Error> {
        let Inner { client, store, .. } = &*self.inner;
        match client.status_by_number(&attempt.order_number).await {
            Err(error) if error.kind() == GatewayErrorKind::UnknownOrder || !is_denial(&error) => {
                Ok(())
            }
            _ => {
                let account = &store.keys.present().account;
                store
                    .change_accounts(|all| numbering::confirm(all.of(account), drawn.place))
                    .await
            }
        }
    }

    /// The gateway has a number that the books never used, so they may have been put back to an
    /// earlier state (V5). Code 1 has other meanings too, hence the second question.
    async fn look_for_lost_order(&self, attempt: &Attempt) -> Result<Failure, Error> {
        match self
            .inner
            .client
            .status_by_number(&attempt.order_number)
            .await
        {
            Err(error) if error.kind() == GatewayErrorKind::UnknownOrder => Ok(Failure::Other),
            Err(error) if is_denial(&error) => Ok(Failure::LostOrder),
            _ => {
                tracing::warn!(app = self.inner.store.app(), order_number = %attempt.order_number, "the books have lost orders, so a recovery begins");
                self.begin_recovery(std::slice::from_ref(&attempt.order_number), false)
                    .await?;
                Ok(Failure::DoesNotCount)
            }
        }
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
        if let Some(url) = &links.callback {
            registration = registration.callback_url(url.clone());
        }
        Marks::write(payment, &registration)
    }
}

/// The gateway refused the number, and has no order under it: the books have lost nothing (V5).
fn is_collision(error: &Error) -> bool {
    (error.gateway_error()).is_some_and(|it| it.kind() == GatewayErrorKind::DuplicateOrder)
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
