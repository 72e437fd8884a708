//! The form that e-mails a receipt (R5), and what it tells of the e-mail.

use axum::Form;
use axum::extract::rejection::FormRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::accepted;
use super::visit::Visit;
use crate::notices::mail::letters::{self, Fate, MAX_MAILS_PER_PAYMENT, Request};
use crate::notices::mail::parse_address;

#[derive(Default)]
pub(super) struct MailForm {
    pub address: String,
    pub error: Option<String>,
    pub news: Option<String>,
}

#[derive(Default, Deserialize)]
pub(super) struct Recipient {
    email: String,
}

impl MailForm {
    /// Only whoever asked for the e-mail has its id, so the link alone shows no address.
    pub(super) async fn about(visit: &Visit, letter: &str) -> satim_inbox::Result<Self> {
        let found = letters::find(&visit.checkout.database, &visit.payment.id, letter);
        let Some((address, fate)) = found.await? else {
            return Ok(Self::default());
        };
        let t = visit.frame().t;
        let tell = |key| Some(t.with(key, &[("address", &address)]));
        let (news, error) = match fate {
            Fate::Waiting | Fate::Sent => (tell("mail-queued"), None),
            Fate::Delayed => (None, tell("mail-delayed")),
            Fate::Refused => (None, tell("mail-refused")),
        };
        Ok(Self {
            address,
            error,
            news,
        })
    }

    pub(super) async fn at_the_limit(visit: &Visit) -> satim_inbox::Result<Self> {
        let sent = letters::count(&visit.checkout.database, &visit.payment.id, Fate::Sent);
        let key = match sent.await? {
            MAX_MAILS_PER_PAYMENT.. => "mail-limit",
            _ => "mail-limit-unsent",
        };
        let limit = MAX_MAILS_PER_PAYMENT.to_string();
        Ok(Self {
            error: Some(visit.frame().t.with(key, &[("limit", &limit)])),
            ..Self::default()
        })
    }
}

/// `POST /pay/{token}/receipt/email`
pub(super) async fn submit(
    visit: Visit,
    recipient: Result<Form<Recipient>, FormRejection>,
) -> Response {
    let Visit {
        checkout, payment, ..
    } = &visit;
    if !checkout.sends_mail || visit.receipt().is_none() {
        return visit.redirect("/result");
    }
    let Form(Recipient { email }) = recipient.unwrap_or_default();
    let refuse = |status: StatusCode, error| {
        let form = MailForm {
            address: email.clone(),
            error,
            news: None,
        };
        (status, accepted::show(&visit, form)).into_response()
    };
    // The field's own pattern keeps a browser from sending such an address.
    let Some(address) = parse_address(&email) else {
        let error = visit.frame().t.get("mail-invalid");
        return refuse(StatusCode::UNPROCESSABLE_ENTITY, Some(error));
    };
    match letters::request(&checkout.database, &payment.id, &address).await {
        Ok(Request::Queued { id }) => visit.redirect(&format!("/result?mailed=true&letter={id}")),
        Ok(Request::OverLimit) if visit.is_a_browser => visit.redirect("/result?mail_limit=true"),
        Ok(Request::OverLimit) => match MailForm::at_the_limit(&visit).await {
            Ok(form) => refuse(StatusCode::TOO_MANY_REQUESTS, form.error),
            Err(error) => visit.unavailable("/result", error),
        },
        Err(error) => visit.unavailable("/result", error),
    }
}
