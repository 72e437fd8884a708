//! Refunds and captures: an amount, a confirmation, then the request.
//!
//! Each step carries `seen`, the number of operations that the payment had when the operator
//! looked at it, and the idempotency key is made of that number. So a double click, the back
//! button and a colleague at the same screen all ask for one and the same operation (P8).
//! Each also carries the `balance` that was shown, because a refund made in SATIM's own console
//! is no operation of ours (P14). With `attempt`, a refund is of money that was set aside.
//! With `by=lines`, its amount is what the chosen items come to.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use satim::{Amount, Balance};
use satim_payments::{NewOperation, Operation, OperationKind, Payment, Status};

use super::lines::{self, Line};
use super::set_aside::Charge;
use super::{fault, page_of, show_notice, show_outcome};
use crate::text::typed_amount;
use crate::web::console::access::Session;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::Frame;
use crate::web::console::visit::{Visit, form_page};

#[derive(Template)]
#[template(path = "console/operation.html")]
struct OperationPage<'a> {
    frame: Frame<'a>,
    payment: &'a Payment,
    /// As the address names it.
    route: OperationKind,
    /// The refund of a hold that was set aside is its release.
    kind: OperationKind,
    charge: Option<Charge<'a>>,
    available: Balance,
    currency: String,
    seen: usize,
    typed: String,
    /// Empty unless a refund can be made by choosing them.
    lines: Vec<Line<'a>>,
    /// Once it is understood, the page asks to confirm it.
    amount: Option<Amount>,
    fault: Option<String>,
}

pub(in crate::web::console) async fn ask_refund(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    ask(&visit, &id, OperationKind::Refund).await
}

pub(in crate::web::console) async fn ask_capture(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    ask(&visit, &id, OperationKind::Capture).await
}

pub(in crate::web::console) async fn refund(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    operate(&visit, &session, &id, OperationKind::Refund).await
}

pub(in crate::web::console) async fn capture(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    operate(&visit, &session, &id, OperationKind::Capture).await
}

async fn ask(visit: &Visit, id: &str, route: OperationKind) -> Answer {
    let payment = visit.payment(id).await?;
    let Some(mut page) = OperationPage::new(visit, &payment, route) else {
        return Ok(show_notice(visit, &payment, "changed"));
    };
    if visit
        .field("seen")
        .parse()
        .is_ok_and(|seen: usize| seen != page.seen)
    {
        return Ok(show_notice(visit, &payment, "overtaken"));
    }
    if fault::obstacle(&payment).is_some() {
        // The payment's page says why.
        return Ok(visit.redirect(&page_of(&payment)));
    }
    if page.available == Balance::ZERO {
        return Ok(show_notice(visit, &payment, "changed"));
    }
    let balance: Option<Balance> = visit.parsed("balance")?;
    if balance.is_some_and(|seen| seen != page.available) {
        return Ok(show_notice(visit, &payment, "stale"));
    }
    if page.typed.is_empty() || page.is_release() {
        page.typed = page.frame.figure(page.available.centimes());
    } else if page.fault.is_none() && !page.is_by_lines() {
        let currency = page.currency.parse().unwrap_or(payment.currency);
        match typed_amount::read(&page.typed, currency) {
            Ok(amount) if Balance::from(amount) <= page.available => page.amount = Some(amount),
            Ok(_) => page.fault = Some(visit.t().get("console-fault-over-balance")),
            Err(unclear) => page.fault = Some(unclear.explain(visit.t())),
        }
    }
    if page.is_by_lines() {
        match lines::amount(&payment, &page.lines, page.available) {
            Ok(amount) => page.amount = Some(amount),
            Err(name) => page.fault = Some(page.frame.name("fault", name)),
        }
    }
    Ok(form_page(page.fault.is_some(), &page))
}

async fn operate(visit: &Visit, session: &Session, id: &str, route: OperationKind) -> Answer {
    let (payments, payment) = (visit.payments()?, visit.payment(id).await?);
    let Some(page) = OperationPage::new(visit, &payment, route) else {
        return Ok(show_notice(visit, &payment, "changed"));
    };
    let seen: usize = visit.parsed("seen")?.ok_or(Failure::UnreadableForm)?;
    let amount: Option<Amount> = visit.parsed("amount")?;
    let attempt = match &page.charge {
        Some(charge) => Some(&charge.money.attempt_id),
        None if amount.is_none() => return Err(Failure::UnreadableForm),
        None => payment.paying_attempt().map(|paying| &paying.id),
    };
    // Whoever has moved money since, perhaps under another key, the operator must see it first.
    if seen != page.seen {
        let is_the_same = |next: &&Operation| match amount {
            _ if attempt != Some(&next.attempt_id) => false,
            Some(amount) => (next.kind, next.amount) == (route, amount),
            None => next.kind != OperationKind::Capture,
        };
        return Ok(match payment.operations.get(seen).filter(is_the_same) {
            Some(next) => show_outcome(visit, &payment, &next.id),
            None => show_notice(visit, &payment, "overtaken"),
        });
    }
    // A hold is released whole, so it has no balance that could have fallen.
    let balance: Option<Balance> = visit.parsed("balance")?.filter(|_| !page.is_release());
    let chosen = match page.is_by_lines() {
        true => lines::quantities(&page.lines).or(Err(Failure::UnreadableForm))?,
        false => Vec::new(),
    };
    let request = NewOperation::new(format!("satim-console:{seen}"))
        .amount(amount)
        .attempt(attempt.cloned())
        .expected_balance(balance)
        .lines(chosen)
        .reason(visit.field("reason").replace('\r', ""))
        .actor(session.name());
    let outcome = match route {
        OperationKind::Capture => payments.capture(&payment.id, request).await,
        _ => payments.refund(&payment.id, request).await,
    };
    Ok(match outcome {
        Ok(operation) => show_outcome(visit, &payment, &operation.id),
        Err(error) if error.code() == "payment_changed" => show_notice(visit, &payment, "stale"),
        Err(error) => {
            let refused = visit.with_fault(fault::name_of(error)?);
            let (frame, fault) = (refused.frame(), fault::text(&refused));
            form_page(
                true,
                &OperationPage {
                    frame,
                    fault,
                    // The reason's field is on the page that confirms.
                    amount: amount.filter(|_| refused.fault() == "reason"),
                    ..page
                },
            )
        }
    })
}

impl<'a> OperationPage<'a> {
    /// None if the form names an attempt whose money is not set aside.
    fn new(visit: &'a Visit, payment: &'a Payment, route: OperationKind) -> Option<Self> {
        let charge = match (route, visit.field("attempt")) {
            (OperationKind::Capture, _) | (_, "") => None,
            (_, id) => {
                let mut charges = Charge::all(payment).into_iter();
                Some(charges.find(|it| it.money.attempt_id.as_str() == id)?)
            }
        };
        let available = match (&charge, route, payment.status) {
            (Some(charge), ..) if charge.can_be_given_back() => charge.money.remaining,
            (None, OperationKind::Refund, Status::Paid | Status::PartiallyRefunded) => {
                payment.balance()
            }
            (None, OperationKind::Capture, Status::Authorized) => payment.amount.into(),
            _ => Balance::ZERO,
        };
        let money = charge.as_ref().map(|it| &it.money);
        Some(Self {
            frame: visit.frame(),
            payment,
            route,
            kind: match money {
                Some(money) if money.held => OperationKind::Reverse,
                _ => route,
            },
            currency: money.map_or(payment.currency.to_string(), |it| it.currency.clone()),
            lines: match (route, &charge) {
                (OperationKind::Refund, None) => Line::all(visit, payment),
                _ => Vec::new(),
            },
            charge,
            available,
            seen: payment.operations.len(),
            typed: visit.field("amount").into(),
            amount: None,
            fault: fault::text(visit),
        })
    }

    fn is_by_lines(&self) -> bool {
        self.frame.visit.field("by") == "lines" && !self.lines.is_empty()
    }

    fn offers_lines(&self) -> bool {
        self.to_confirm().is_none() && self.lines.iter().any(|it| it.left > 0)
    }

    fn has_a_discount(&self) -> bool {
        (self.lines.iter()).any(|it| it.item.unit_amount.centimes() < 0)
    }

    fn is_release(&self) -> bool {
        self.kind == OperationKind::Reverse
    }

    /// A release has no amount to choose.
    fn to_confirm(&self) -> Option<Balance> {
        let whole = self.is_release().then_some(self.available);
        self.amount.map(Balance::from).or(whole)
    }
}
