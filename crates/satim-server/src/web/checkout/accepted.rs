//! The page of an accepted payment (R1), and its receipt's three actions (R5).

use askama::Template;
use axum::Form;
use axum::extract::rejection::FormRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::notice;
use super::visit::{Frame, Visit};
use crate::notices::mail::{self, MAX_MAILS_PER_PAYMENT, Request};
use crate::notices::receipt::Receipt;
use crate::web::page;

#[derive(Template)]
#[template(path = "checkout/accepted.html")]
struct AcceptedPage<'a> {
    frame: Frame<'a>,
    name: &'static str,
    title: String,
    message: String,
    receipt: Receipt,
    mail: Option<MailForm>,
}

#[derive(Template)]
#[template(path = "checkout/print.html")]
struct PrintPage<'a> {
    frame: Frame<'a>,
    receipt: Receipt,
}

#[derive(Default)]
pub(super) struct MailForm {
    pub address: String,
    pub error: Option<String>,
    pub queued: bool,
}

#[derive(Default, Deserialize)]
pub(super) struct Recipient {
    email: String,
}

impl<'a> AcceptedPage<'a> {
    fn new(visit: &'a Visit, mail: MailForm) -> Option<Self> {
        let frame = visit.frame();
        let receipt = Receipt::of(&visit.payment, frame.t)?;
        Some(Self {
            frame,
            name: receipt.kind,
            title: receipt.status.clone(),
            message: receipt.message.clone(),
            receipt,
            mail: visit.checkout.sends_mail.then_some(mail),
        })
    }
}

pub(super) fn show(visit: &Visit, mail: MailForm) -> Response {
    let status = if mail.error.is_some() {
        StatusCode::UNPROCESSABLE_ENTITY
    } else {
        StatusCode::OK
    };
    match AcceptedPage::new(visit, mail) {
        Some(accepted) => page::render(status, &accepted),
        None => notice::not_found(visit.frame()),
    }
}

/// For a customer who opens the link again.
pub(super) fn already(visit: &Visit) -> Response {
    match AcceptedPage::new(visit, MailForm::default()).filter(|page| page.name == "paid") {
        Some(accepted) => {
            let t = accepted.frame.t;
            let (title, message) = (t.get("already-paid-title"), t.get("already-paid-body"));
            page::render(
                StatusCode::OK,
                &AcceptedPage {
                    name: "already-paid",
                    title,
                    message,
                    ..accepted
                },
            )
        }
        None => show(visit, MailForm::default()),
    }
}

/// `GET /pay/{token}/receipt`
pub(super) async fn print(visit: Visit) -> Response {
    let frame = visit.frame();
    match visit.checkout.receipts.issue(&visit.payment) {
        Some(receipt) => page::render(StatusCode::OK, &PrintPage { frame, receipt }),
        None => visit.redirect("/result"),
    }
}

/// `GET /pay/{token}/receipt.pdf`
pub(super) async fn download(visit: Visit) -> Response {
    let receipts = &visit.checkout.receipts;
    let Some(receipt) = receipts.issue(&visit.payment) else {
        return visit.redirect("/result");
    };
    match receipts.pdf(&receipt).await {
        Ok(pdf) => pdf.into_response(),
        Err(error) => visit.unavailable("/result", error),
    }
}

/// `POST /pay/{token}/receipt/email`
pub(super) async fn email(
    visit: Visit,
    recipient: Result<Form<Recipient>, FormRejection>,
) -> Response {
    let Visit {
        checkout, payment, ..
    } = &visit;
    if !checkout.sends_mail || checkout.receipts.issue(payment).is_none() {
        return visit.redirect("/result");
    }
    let Form(Recipient { email }) = recipient.unwrap_or_default();
    let t = visit.frame().t;
    let refuse = |error| {
        show(
            &visit,
            MailForm {
                address: email.clone(),
                error: Some(error),
                queued: false,
            },
        )
    };
    let Some(address) = mail::parse_address(&email) else {
        return refuse(t.get("mail-invalid"));
    };
    match mail::request_receipt(&checkout.database, &payment.id, &address).await {
        Ok(Request::Queued) => visit.redirect("/result?mailed=true"),
        Ok(Request::OverLimit) => {
            let refusal = refuse(t.with(
                "mail-limit",
                &[("limit", &MAX_MAILS_PER_PAYMENT.to_string())],
            ));
            (StatusCode::TOO_MANY_REQUESTS, refusal).into_response()
        }
        Err(error) => visit.unavailable("/result", error),
    }
}
