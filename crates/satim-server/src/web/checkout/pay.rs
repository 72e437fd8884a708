//! Opening the link, and the pay button (C3, C4, C7).

use axum::Form;
use axum::extract::Query;
use axum::extract::rejection::{FormRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use satim_payments::ErrorKind;
use serde::Deserialize;

use super::form::{self, FormState, orders_of};
use super::outcome::Outcome;
use super::visit::Visit;
use super::{accepted, notice, result};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Submission {
    terms: Option<String>,
    challenge: String,
    captcha: String,
    /// The page had the spoken captcha.
    spoken: Option<String>,
    /// The customer pressed this button, or the next, and not "pay".
    renew: Option<String>,
    listen: Option<String>,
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
    state: Result<Query<FormState>, QueryRejection>,
) -> Response {
    let Query(reopening) = reopening.unwrap_or_default();
    let Query(state) = state.unwrap_or_default();
    let is_at_the_form = state.is_current(&visit.payment, visit.checkout.database.now());
    let state = if is_at_the_form {
        state
    } else {
        state.without_mistakes()
    };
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
    let seems_unpaid = is_fresh || reopening.resume || is_at_the_form;
    match visit.obstacle() {
        None => match held_by_recovery(&visit).await {
            Some(notice) => notice,
            None if seems_unpaid => form::show(&visit, StatusCode::OK, state).await,
            None => confirming(),
        },
        Some(Outcome::Accepted) if was_accepted => accepted::already(&visit),
        // "Ask for a new link" would invite a second payment while the first may have succeeded.
        Some(
            Outcome::Withdrawn | Outcome::Suspended | Outcome::Ended(_) | Outcome::Abandoned(_),
        ) if !seems_unpaid => confirming(),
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
    if visit.obstacle().is_some() {
        return visit.redirect("");
    }
    if let Some(notice) = held_by_recovery(&visit).await {
        return notice;
    }
    let Form(submission) = submission.unwrap_or_default();
    let mut state = FormState {
        ticked: submission.terms.is_some(),
        spoken: submission.spoken.is_some() || submission.listen.is_some(),
        orders: orders_of(payment),
        sent_at: checkout.database.now().as_second(),
        ..FormState::default()
    };
    if submission.renew.is_some() || submission.listen.is_some() {
        return visit.redirect(&state.query());
    }
    let retry = state.query();
    state.lacks_terms = !state.ticked;
    if checkout.settings.captcha {
        let (id, typed) = (&submission.challenge, &submission.captcha);
        let verdict = checkout
            .captchas
            .redeem(&payment.id, state.orders, id, typed);
        match verdict.await {
            Ok(verdict) => state.refusal = verdict.err(),
            Err(error) => return visit.unavailable(&retry, error),
        }
    }
    if state.has_mistakes() {
        return if visit.is_a_browser {
            visit.redirect(&state.query())
        } else {
            form::show(&visit, StatusCode::UNPROCESSABLE_ENTITY, state).await
        };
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
        Err(error) => visit.unavailable(&retry, error),
    }
}

/// The page that stands in for the form while lost orders are looked for (V4).
async fn held_by_recovery(visit: &Visit) -> Option<Response> {
    match visit.checkout.payments.recovery().await {
        Ok(recovery) => recovery.map(|_| notice::recovering(visit)),
        Err(error) => Some(visit.unavailable("", error)),
    }
}
