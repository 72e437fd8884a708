//! Refunds, captures and cancellations: an amount, a confirmation, then the request.
//!
//! Each step carries `seen`, the number of operations that the payment had when the operator
//! looked at it, and the idempotency key is made of that number. So a double click, the back
//! button and a colleague at the same screen all ask for one and the same operation (P8).

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::response::Response;
use satim::{Amount, Balance};
use satim_payments::{NewOperation, OperationId, OperationKind, Payment, Status};

use super::{explain, page_of};
use crate::console::access::Session;
use crate::console::failure::{Answer, Failure};
use crate::console::frame::Frame;
use crate::console::typed_amount;
use crate::console::visit::{Visit, form_page};

#[derive(Template)]
#[template(path = "console/operation.html")]
struct OperationPage<'a> {
    frame: Frame<'a>,
    payment: &'a Payment,
    kind: OperationKind,
    available: Balance,
    seen: usize,
    typed: String,
    /// Once it is understood, the page asks to confirm it.
    amount: Option<Amount>,
    fault: Option<String>,
}

#[derive(Template)]
#[template(path = "console/cancel.html")]
struct CancelPage<'a> {
    frame: Frame<'a>,
    payment: &'a Payment,
    fault: Option<String>,
}

pub(in crate::console) async fn ask_refund(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    ask(&visit, &id, OperationKind::Refund).await
}

pub(in crate::console) async fn ask_capture(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    ask(&visit, &id, OperationKind::Capture).await
}

pub(in crate::console) async fn refund(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    operate(&visit, &session, &id, OperationKind::Refund).await
}

pub(in crate::console) async fn capture(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    operate(&visit, &session, &id, OperationKind::Capture).await
}

async fn ask(visit: &Visit, id: &str, kind: OperationKind) -> Answer {
    let payment = visit.payment(id).await?;
    let mut page = OperationPage::new(visit, &payment, kind);
    if visit
        .field("seen")
        .parse()
        .is_ok_and(|seen: usize| seen != page.seen)
    {
        return Ok(overtaken(visit, &payment));
    }
    if page.available == Balance::ZERO {
        return Ok(visit.redirect(&format!("{}?done=changed", page_of(&payment))));
    }
    if visit.field("amount").is_empty() {
        page.typed = page.frame.figure(page.available.centimes());
    } else {
        match typed_amount::read(&page.typed, payment.currency) {
            Ok(amount) if Balance::from(amount) <= page.available => page.amount = Some(amount),
            Ok(_) => page.fault = Some(visit.t().get("console-fault-over-balance")),
            Err(unclear) => page.fault = Some(unclear.explain(visit.t())),
        }
    }
    Ok(form_page(page.fault.is_some(), &page))
}

async fn operate(visit: &Visit, session: &Session, id: &str, kind: OperationKind) -> Answer {
    let (payments, payment) = (visit.payments()?, visit.payment(id).await?);
    let seen: usize = visit
        .field("seen")
        .parse()
        .or(Err(Failure::UnreadableForm))?;
    let amount: Amount = visit
        .field("amount")
        .parse()
        .or(Err(Failure::UnreadableForm))?;
    // Whoever has moved money since, perhaps under another key, the operator must see it first.
    if seen != payment.operations.len() {
        let the_same = payment
            .operations
            .get(seen)
            .filter(|next| (next.kind, next.amount) == (kind, amount));
        return Ok(the_same.map_or_else(
            || overtaken(visit, &payment),
            |next| show_outcome(visit, &payment, &next.id),
        ));
    }
    let request = NewOperation::new(format!("satim-console:{seen}"))
        .amount(amount)
        .actor(session.name());
    let outcome = match kind {
        OperationKind::Capture => payments.capture(&payment.id, request).await,
        _ => payments.refund(&payment.id, request).await,
    };
    match outcome {
        Ok(operation) => Ok(show_outcome(visit, &payment, &operation.id)),
        Err(error) => {
            let fault = Some(explain(error, visit.t())?);
            Ok(form_page(
                true,
                &OperationPage {
                    fault,
                    seen,
                    ..OperationPage::new(visit, &payment, kind)
                },
            ))
        }
    }
}

pub(in crate::console) async fn ask_cancel(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let payment = &visit.payment(&id).await?;
    Ok(match payment.status {
        Status::Open | Status::Authorized => form_page(
            false,
            &CancelPage {
                frame: visit.frame(),
                payment,
                fault: None,
            },
        ),
        _ => visit.redirect(&format!("{}?done=changed", page_of(payment))),
    })
}

pub(in crate::console) async fn cancel(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let before = &visit.payment(&id).await?;
    Ok(
        match visit
            .payments()?
            .cancel(&before.id, Some(session.name()))
            .await
        {
            Ok(payment) => match payment.operations.last() {
                Some(reversal) if payment.status != Status::Cancelled => {
                    show_outcome(&visit, &payment, &reversal.id)
                }
                _ => visit.redirect(&format!("{}?done=cancelled", page_of(&payment))),
            },
            Err(error) => {
                let fault = Some(explain(error, visit.t())?);
                form_page(
                    true,
                    &CancelPage {
                        frame: visit.frame(),
                        payment: before,
                        fault,
                    },
                )
            }
        },
    )
}

pub(super) fn show_outcome(visit: &Visit, payment: &Payment, operation: &OperationId) -> Response {
    visit.redirect(&format!("{}?operation={operation}", page_of(payment)))
}

fn overtaken(visit: &Visit, payment: &Payment) -> Response {
    visit.redirect(&format!("{}?done=overtaken", page_of(payment)))
}

impl<'a> OperationPage<'a> {
    fn new(visit: &'a Visit, payment: &'a Payment, kind: OperationKind) -> Self {
        let available = match (kind, payment.status) {
            (OperationKind::Refund, Status::Paid | Status::PartiallyRefunded) => payment.balance(),
            (OperationKind::Capture, Status::Authorized) => payment.amount.into(),
            _ => Balance::ZERO,
        };
        let (seen, typed) = (payment.operations.len(), visit.field("amount").into());
        Self {
            frame: visit.frame(),
            payment,
            kind,
            available,
            seen,
            typed,
            amount: None,
            fault: None,
        }
    }
}
