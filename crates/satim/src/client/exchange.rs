//! The way of every call: the form, sharing, retries, the breaker, and the judging of a response.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};
use tracing::Instrument;

use super::Client;
use super::coalescer::{Answer, Key};
use crate::reply::Reply;
use crate::{Endpoint, Error, ErrorKind, Language, Outcome, Request, Response, TransportError};

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// The field that lets the gateway recognise a repeated registration.
pub(crate) const REQUEST_ID_FIELD: &str = "externalRequestId";

impl Client {
    pub(super) async fn call(
        &self,
        endpoint: Endpoint,
        language: Language,
        fields: &[(&str, &str)],
    ) -> Answer {
        let field = |names: &[&str]| {
            fields
                .iter()
                .find(|(name, _)| names.contains(name))
                .map(|(_, value)| *value)
        };
        let span = tracing::info_span!(
            "satim",
            endpoint = endpoint.as_str(),
            order_id = field(&["orderId", "mdOrder"]),
            order_number = field(&["orderNumber"]),
        );
        let request = self.request(endpoint, language, fields);
        // A7: nothing else is safe to send twice.
        let is_repeatable = endpoint.is_read()
            || (endpoint.is_registration() && field(&[REQUEST_ID_FIELD]).is_some());
        let retries = if is_repeatable { self.max_retries } else { 0 };

        let coalescer = &self.shared.coalescer;
        let _change = (!endpoint.is_read()).then(|| coalescer.change());
        if !(is_repeatable && self.coalesces) {
            return self.persist(&request, retries).instrument(span).await;
        }
        let (key, client) = (Key::of(&request), self.clone());
        coalescer
            .share(
                key,
                async move { client.persist(&request, retries).await }.instrument(span),
            )
            .await
    }

    fn request(&self, endpoint: Endpoint, language: Language, fields: &[(&str, &str)]) -> Request {
        let body = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(self.shared.credentials.login_fields())
            .append_pair("language", language.to_wire())
            .extend_pairs(fields)
            .finish();
        Request {
            endpoint,
            url: self.shared.base_url.join(endpoint),
            body: body.into(),
        }
    }

    async fn persist(&self, request: &Request, retries: u32) -> Answer {
        let mut answer = self.attempt(request).await;
        for retry in 0..retries {
            let last = match answer {
                Err(error) if is_transient(&error) => error,
                _ => break,
            };
            sleep(backoff(retry)).await;
            answer = match self.attempt(request).await {
                // What the gateway did says more than that the breaker has noticed.
                Err(error) if error.kind() == ErrorKind::CircuitOpen => return Err(last),
                // An earlier try may have taken effect, whatever became of this one.
                Err(error)
                    if last.outcome() == Outcome::Unknown
                        && (error.outcome() == Outcome::NotSent
                            || !request.endpoint().is_read()) =>
                {
                    Err(error.with_outcome(Outcome::Unknown))
                }
                answer => answer,
            };
        }
        answer
    }

    async fn attempt(&self, request: &Request) -> Answer {
        let Some(permit) = self.breaker.admit() else {
            let message =
                "the gateway has been failing, so the circuit breaker held this call back";
            return Err(Error::new(
                ErrorKind::CircuitOpen,
                Outcome::NotSent,
                message,
            ));
        };
        let started = Instant::now();
        let sent = timeout(self.timeout(), self.shared.transport.send_boxed(request)).await;
        if let (Some(witness), Ok(Ok(response))) = (&self.shared.witness, &sent) {
            witness(request, response.status, &response.body);
        }
        let reply = sent
            .unwrap_or(Err(TransportError::Timeout))
            .map_err(TransportError::into_error)
            .and_then(read);
        // An error code or a 4xx shows that the gateway is up.
        permit.report(
            reply
                .as_ref()
                .err()
                .is_none_or(|error| matches!(error.http_status(), Some(400..=499))),
        );
        let answer = reply.and_then(|reply| {
            reply.check(request.endpoint(), Some(&self.shared.credentials))?;
            Ok(Arc::new(reply))
        });

        let (elapsed, error) = (started.elapsed(), answer.as_ref().err());
        match error {
            Some(error) => {
                tracing::debug!(?elapsed, kind = %error.kind(), outcome = %error.outcome(), "the request failed")
            }
            None => tracing::debug!(?elapsed, "the gateway answered"),
        }
        if let Some(observer) = &self.shared.observer {
            observer(request.endpoint(), elapsed, error);
        }
        answer
    }
}

fn read(Response { status, body }: Response) -> Result<Reply, Error> {
    let is_about_the_order = || {
        let text = serde_json::from_slice::<String>(&body);
        text.is_ok_and(|text| text.to_lowercase().contains("transaction is not found"))
    };
    let (kind, outcome, meaning) = match status {
        200..=299 => return Reply::parse(&body),
        401 if is_about_the_order() => (
            ErrorKind::UnknownOrder,
            Outcome::Refused,
            "the gateway has no such order",
        ),
        401 | 403 => (
            ErrorKind::InvalidCredentials,
            Outcome::Refused,
            "the credentials are wrong or belong to the other environment, or the terminal is not entitled to this call",
        ),
        404 => (
            ErrorKind::Http,
            Outcome::Refused,
            "the gateway does not offer this call, or the base URL is wrong",
        ),
        300..=399 => (
            ErrorKind::Http,
            Outcome::Unknown,
            "the gateway answered with a redirect, which is never followed",
        ),
        _ => (
            ErrorKind::Http,
            Outcome::Unknown,
            "the gateway answered with an error",
        ),
    };
    Err(
        Error::new(kind, outcome, format_args!("{meaning} (HTTP {status})"))
            .with_http_status(status),
    )
}

fn is_transient(error: &Error) -> bool {
    match error.http_status() {
        Some(status) => status >= 500,
        None => matches!(error.kind(), ErrorKind::Network | ErrorKind::Timeout),
    }
}

/// Doubles each time, and up to half is added so that callers do not come back together.
fn backoff(retry: u32) -> Duration {
    (FIRST_BACKOFF * 2u32.pow(retry)).mul_f64(rand::random_range(1.0..1.5))
}
