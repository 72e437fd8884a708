//! Cancelling an open payment, or releasing its hold.
//!
//! Each step carries `status`, as the operator saw it, so that cancelling a link never releases a
//! hold that arrived meanwhile (P14).

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::response::Response;
use satim_payments::{Payment, Status};

use super::{fault, page_of, show_notice, show_outcome};
use crate::web::console::access::Session;
use crate::web::console::failure::Answer;
use crate::web::console::frame::Frame;
use crate::web::console::visit::{Visit, form_page};

#[derive(Template)]
#[template(path = "console/cancel.html")]
struct CancelPage<'a> {
    frame: Frame<'a>,
    payment: &'a Payment,
    fault: Option<String>,
}

pub(in crate::web::console) async fn ask(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let payment = &visit.payment(&id).await?;
    let seen: Option<Status> = visit.parsed("status")?;
    Ok(match payment.status {
        status @ (Status::Open | Status::Authorized) if seen.is_some_and(|it| it != status) => {
            show_notice(&visit, payment, "stale")
        }
        // The payment's page says why.
        Status::Authorized if fault::obstacle(payment).is_some() => {
            visit.redirect(&page_of(payment))
        }
        Status::Open | Status::Authorized => form(&visit, payment),
        _ => show_notice(&visit, payment, "changed"),
    })
}

pub(in crate::web::console) async fn confirm(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let (payments, before) = (visit.payments()?, &visit.payment(&id).await?);
    let actor = Some(session.name());
    let outcome = match visit.parsed("status")? {
        Some(seen) => payments.cancel_if(&before.id, seen, actor).await,
        None => payments.cancel(&before.id, actor).await,
    };
    Ok(match outcome {
        Ok(payment) => match payment.operations.last() {
            Some(reversal) if payment.status != Status::Cancelled => {
                show_outcome(&visit, &payment, &reversal.id)
            }
            _ => show_notice(&visit, &payment, "cancelled"),
        },
        Err(error) if error.code() == "payment_changed" => show_notice(&visit, before, "stale"),
        Err(error) => form(&visit.with_fault(fault::name_of(error)?), before),
    })
}

fn form(visit: &Visit, payment: &Payment) -> Response {
    let page = CancelPage {
        frame: visit.frame(),
        payment,
        fault: fault::text(visit),
    };
    form_page(page.fault.is_some(), &page)
}
