//! The checkout page and its pay button (C1-C7).

use askama::Template;
use axum::Form;
use axum::extract::rejection::FormRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use satim_payments::{Capture, ErrorKind, Payment};
use serde::Deserialize;

use super::captcha::{self, Challenge};
use super::outcome::Outcome;
use super::visit::{Frame, Visit};
use super::{accepted, result, terms};
use crate::page;

#[derive(Template)]
#[template(path = "checkout/checkout.html")]
struct CheckoutPage<'a> {
    frame: Frame<'a>,
    payment: &'a Payment,
    amount: String,
    is_hold: bool,
    challenge: Option<Challenge>,
    mistakes: Mistakes,
    payment_terms: String,
    sale_terms: String,
    card_logo: Option<&'a str>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Mistakes {
    terms: bool,
    captcha: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Submission {
    terms: Option<String>,
    challenge: String,
    captcha: String,
}

/// `GET /pay/{token}`
pub(super) async fn show(visit: Visit) -> Response {
    match Outcome::obstacle(&visit.payment, visit.checkout.database.now()) {
        None => form(&visit, Mistakes::default()).await,
        Some(Outcome::Accepted) => accepted::already(&visit),
        Some(obstacle) => result::tell(&visit, obstacle),
    }
}

/// `POST /pay/{token}`
pub(super) async fn submit(
    visit: Visit,
    submission: Result<Form<Submission>, FormRejection>,
) -> Response {
    let Visit { checkout, payment } = &visit;
    if payment.check_payable(checkout.database.now()).is_err() {
        return visit.redirect("");
    }
    let Form(submission) = submission.unwrap_or_default();
    let mut mistakes = Mistakes {
        terms: submission.terms.is_none(),
        captcha: false,
    };
    if checkout.settings.captcha {
        let (id, typed) = (&submission.challenge, &submission.captcha);
        match captcha::redeem(&checkout.database, &payment.id, id, typed).await {
            Ok(solved) => mistakes.captcha = !solved,
            Err(error) => return visit.unavailable("", error),
        }
    }
    if mistakes != Mistakes::default() {
        return form(&visit, mistakes).await;
    }
    match checkout.payments.start_attempt(&payment.id).await {
        // C7: a redirect, so the gateway's page takes the whole window.
        Ok(page) => Redirect::to(&page.form_url).into_response(),
        // The payment closed meanwhile, perhaps paid in another tab. Its page says how.
        Err(error)
            if error.kind() == ErrorKind::Conflict && error.code() != "holds_unavailable" =>
        {
            visit.redirect("")
        }
        Err(error) => visit.unavailable("", error),
    }
}

async fn form(visit: &Visit, mistakes: Mistakes) -> Response {
    let Visit { checkout, payment } = visit;
    let mut challenge = None;
    if checkout.settings.captcha {
        match captcha::issue(&checkout.database, &payment.id).await {
            Ok(issued) => challenge = Some(issued),
            Err(error) => return visit.unavailable("", error),
        }
    }
    let [payment_terms, sale_terms] = terms::links(visit);
    let template = CheckoutPage {
        frame: visit.frame(),
        payment,
        amount: visit.amount(),
        is_hold: payment.capture == Capture::Manual,
        challenge,
        mistakes,
        payment_terms,
        sale_terms,
        card_logo: checkout.card_logo.as_ref().map(|logo| &*logo.url),
    };
    let status = if mistakes == Mistakes::default() {
        StatusCode::OK
    } else {
        StatusCode::UNPROCESSABLE_ENTITY
    };
    page::render(status, &template)
}
