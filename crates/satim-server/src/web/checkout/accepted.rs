//! The page of an accepted payment (R1), and its receipt's three actions (R5).

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::mail_form::MailForm;
use super::notice;
use super::visit::{Frame, Visit};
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

impl<'a> AcceptedPage<'a> {
    fn new(visit: &'a Visit, mail: MailForm) -> Option<Self> {
        let frame = visit.frame();
        let receipt = Receipt::of(&visit.payment, visit.customer.as_ref(), frame.t)?;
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
    match AcceptedPage::new(visit, mail) {
        Some(accepted) => page::render(StatusCode::OK, &accepted),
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
    match visit.receipt() {
        Some(receipt) => page::render(StatusCode::OK, &PrintPage { frame, receipt }),
        None => visit.redirect("/result"),
    }
}

/// `GET /pay/{token}/receipt.pdf`
pub(super) async fn download(visit: Visit) -> Response {
    let Some(receipt) = visit.receipt() else {
        return visit.redirect("/result");
    };
    match visit.checkout.receipts.pdf(&receipt).await {
        Ok(pdf) => pdf.into_response(),
        Err(error) => visit.unavailable("/result", error),
    }
}
