//! The checkout page and its pay button (C1-C7).

use askama::Template;
use axum::Form;
use axum::extract::Query;
use axum::extract::rejection::{FormRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use satim_payments::{Capture, ErrorKind, Payment};
use serde::Deserialize;

use super::captcha::Challenge;
use super::outcome::Outcome;
use super::visit::{Frame, Visit};
use super::{accepted, notice, result, terms};
use crate::web::page;

/// After the link, it leads to the form even while the gateway cannot be read.
pub(super) const RESUME: &str = "?resume=true";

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

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Reopening {
    refreshes: u32,
    /// The customer says that they have not paid.
    resume: bool,
}

/// `GET /pay/{token}`
pub(super) async fn show(
    mut visit: Visit,
    reopening: Result<Query<Reopening>, QueryRejection>,
) -> Response {
    let Query(reopening) = reopening.unwrap_or_default();
    let was_accepted = matches!(Outcome::of_last_attempt(&visit.payment), Outcome::Accepted);
    // A customer who paid and never came back must not be asked for the money again.
    let mut is_fresh = true;
    if visit.payment.may_be_paid() {
        match visit.read_gateway().await {
            Ok(answered) => is_fresh = answered,
            Err(error) => return visit.unavailable("", error),
        }
    }
    // It reloads the link and not `/return`, so an order that is read unpaid leads to the form.
    let confirming = || notice::confirming(&visit, "", reopening.refreshes);
    match Outcome::obstacle(&visit.payment, visit.checkout.database.now()) {
        None => match held_by_recovery(&visit).await {
            Some(notice) => notice,
            None if is_fresh || reopening.resume => form(&visit, Mistakes::default()).await,
            None => confirming(),
        },
        Some(Outcome::Accepted) if was_accepted => accepted::already(&visit),
        Some(Outcome::Withdrawn | Outcome::Expired | Outcome::Exhausted) if !is_fresh => {
            confirming()
        }
        Some(obstacle) => result::tell(&visit, obstacle),
    }
}

/// `POST /pay/{token}`
pub(super) async fn submit(
    visit: Visit,
    submission: Result<Form<Submission>, FormRejection>,
) -> Response {
    let Visit {
        checkout, payment, ..
    } = &visit;
    if payment.check_payable(checkout.database.now()).is_err() {
        return visit.redirect("");
    }
    if let Some(notice) = held_by_recovery(&visit).await {
        return notice;
    }
    let Form(submission) = submission.unwrap_or_default();
    let mut mistakes = Mistakes {
        terms: submission.terms.is_none(),
        captcha: false,
    };
    if checkout.settings.captcha {
        let (id, typed) = (&submission.challenge, &submission.captcha);
        match checkout.captchas.redeem(&payment.id, id, typed).await {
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
        Err(error) if error.code() == "recovering" => notice::recovering(&visit),
        // The payment closed meanwhile, perhaps paid in another tab. Its page says how.
        Err(error)
            if error.kind() == ErrorKind::Conflict && error.code() != "holds_unavailable" =>
        {
            visit.redirect("")
        }
        Err(error) => visit.unavailable("", error),
    }
}

/// The page that stands in for the form while lost orders are looked for (V4).
async fn held_by_recovery(visit: &Visit) -> Option<Response> {
    match visit.checkout.payments.recovery().await {
        Ok(recovery) => recovery.map(|_| notice::recovering(visit)),
        Err(error) => Some(visit.unavailable("", error)),
    }
}

async fn form(visit: &Visit, mistakes: Mistakes) -> Response {
    let Visit {
        checkout, payment, ..
    } = visit;
    let mut challenge = None;
    if checkout.settings.captcha {
        match checkout.captchas.issue(&payment.id).await {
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
