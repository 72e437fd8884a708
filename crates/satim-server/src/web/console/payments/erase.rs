//! Erasing one payment's details, after a confirmation.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use satim_payments::Payment;

use super::show_notice;
use crate::web::console::access::Session;
use crate::web::console::failure::Answer;
use crate::web::console::frame::Frame;
use crate::web::console::visit::Visit;
use crate::web::page;

#[derive(Template)]
#[template(path = "console/erase.html")]
struct ErasePage<'a> {
    frame: Frame<'a>,
    payment: &'a Payment,
}

pub(in crate::web::console) async fn ask(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let payment = &visit.payment(&id).await?;
    let frame = visit.frame();
    Ok(page::render(StatusCode::OK, &ErasePage { frame, payment }))
}

pub(in crate::web::console) async fn confirm(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let (service, id) = (&visit.console.service, id.parse()?);
    let erased = service
        .erase_payment(visit.billing()?, &id, session.name())
        .await?;
    Ok(show_notice(&visit, &erased, "erased"))
}
