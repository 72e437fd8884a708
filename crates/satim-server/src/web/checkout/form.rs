//! The checkout page's form (C1-C6), and what it remembers from one showing to the next.

use askama::Template;
use axum::http::StatusCode;
use axum::response::Response;
use jiff::{SignedDuration, Timestamp};
use satim_payments::{Capture, Payment};
use serde::Deserialize;

use super::captcha::{Challenge, Refusal};
use super::terms;
use super::visit::{Frame, Visit};
use crate::notices::receipt::Order;
use crate::web::page;

/// After the link, it leads to the form even while the gateway cannot be read.
pub(super) const RESUME: &str = "?resume=true";
/// Time for a browser to follow a redirect, even by way of the busy page.
const FOLLOWED_WITHIN: SignedDuration = SignedDuration::from_secs(30);

#[derive(Template)]
#[template(path = "checkout/checkout.html")]
struct CheckoutPage<'a> {
    frame: Frame<'a>,
    payment: &'a Payment,
    order: Order,
    amount: String,
    is_hold: bool,
    challenge: Option<Challenge>,
    state: FormState,
    captcha_error: Option<String>,
    payment_terms: String,
    sale_terms: String,
    card_logo: Option<&'a str>,
}

/// It travels in the page's address, so it never decides whether the customer may pay.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct FormState {
    /// The terms are accepted.
    pub ticked: bool,
    /// The captcha is also spoken.
    pub spoken: bool,
    pub lacks_terms: bool,
    pub refusal: Option<Refusal>,
    /// How many orders the payment had when the form was sent.
    pub orders: usize,
    /// When that was, in seconds since 1970.
    pub sent_at: i64,
}

impl FormState {
    pub(super) fn has_mistakes(self) -> bool {
        self.lacks_terms || self.refusal.is_some()
    }

    /// Whether the customer has only just sent the form. The address stays in the browser's history,
    /// and one who comes Back to it from the bank may have paid since.
    pub(super) fn is_current(self, payment: &Payment, now: Timestamp) -> bool {
        self.orders == orders_of(payment) && self.sent_at > (now - FOLLOWED_WITHIN).as_second()
    }

    pub(super) fn without_mistakes(self) -> Self {
        Self {
            lacks_terms: false,
            refusal: None,
            ..self
        }
    }

    /// What to add to the link, to see the form in this state.
    pub(super) fn query(self) -> String {
        let flags = [
            ("ticked", self.ticked),
            ("spoken", self.spoken),
            ("lacks_terms", self.lacks_terms),
        ];
        let mut query = format!("?orders={}&sent_at={}", self.orders, self.sent_at);
        let set = flags.into_iter().filter(|(_, is_set)| *is_set);
        query.extend(set.map(|(name, _)| format!("&{name}=true")));
        query.extend(self.refusal.map(|it| format!("&refusal={it}")));
        query
    }
}

/// How many card pages have been made for the payment.
pub(super) fn orders_of(payment: &Payment) -> usize {
    let attempts = payment.attempts.iter();
    attempts.filter(|it| it.order_id.is_some()).count()
}

pub(super) async fn show(visit: &Visit, status: StatusCode, state: FormState) -> Response {
    let Visit {
        checkout, payment, ..
    } = visit;
    let mut challenge = None;
    if checkout.settings.captcha {
        let spoken_in = state.spoken.then_some(payment.language);
        match checkout.captchas.issue(&payment.id, spoken_in).await {
            Ok(issued) => challenge = Some(issued),
            Err(error) => return visit.unavailable("", error),
        }
    }
    let [payment_terms, sale_terms] = terms::links(visit);
    let frame = visit.frame();
    let template = CheckoutPage {
        captcha_error: state
            .refusal
            .map(|it| frame.t.get(&format!("captcha-{it}"))),
        order: Order::of(payment, visit.customer.as_ref(), frame.t),
        frame,
        payment,
        amount: visit.amount(),
        is_hold: payment.capture == Capture::Manual,
        challenge,
        state,
        payment_terms,
        sale_terms,
        card_logo: checkout.card_logo.as_ref().map(|logo| &*logo.url),
    };
    page::render(status, &template)
}
