//! A bill's permanent page. Its button leads to the checkout page of the bill's one open payment (B3).

use askama::Template;
use axum::Form;
use axum::extract::Query;
use axum::extract::rejection::{FormRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use satim_billing::{Bill, BillStatus};
use satim_payments::{Error, ErrorKind, Payment};
use serde::Deserialize;

use super::charges::Charge;
use super::origin::closed_bill;
use super::permanent::{Arrival, Halt};
use super::visit::Frame;
use crate::text::dates;
use crate::text::money::dinars;
use crate::web::page;

#[derive(Template)]
#[template(path = "checkout/bill.html")]
struct BillPage<'a> {
    frame: Frame<'a>,
    bill: &'a Bill,
    /// Never the e-mail address or the phone: the page's address is passed around.
    name: Option<String>,
    amount: String,
    due_on: Option<String>,
    is_late: bool,
    was_corrected: bool,
    halt: Option<Halt>,
    receipt: Option<String>,
    url: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Seen {
    /// The amount that the page showed when its button was pressed.
    seen: Option<String>,
}

impl Seen {
    fn is(&self, amount: satim::Amount) -> bool {
        self.seen == Some(amount.to_string())
    }
}

/// `GET /pay/bill/{token}`. It writes nothing (B1), and so does not have the gateway read.
pub(super) async fn show(
    mut arrival: Arrival,
    seen: Result<Query<Seen>, QueryRejection>,
) -> Response {
    let Query(seen) = seen.unwrap_or_default();
    let page = draw(&mut arrival, &seen).await;
    arrival.or_failure(page)
}

/// `POST /pay/bill/{token}`
pub(super) async fn pay(mut arrival: Arrival, seen: Result<Form<Seen>, FormRejection>) -> Response {
    let Form(seen) = seen.unwrap_or_default();
    let page = lead_to_payment(&mut arrival, &seen).await;
    arrival.or_failure(page)
}

async fn find(arrival: &mut Arrival) -> Result<Bill, Error> {
    let billing = &arrival.checkout.billing;
    let bill = billing.bill_by_token(&arrival.token.text).await?;
    arrival.opens_in(bill.language);
    Ok(bill)
}

async fn draw(arrival: &mut Arrival, seen: &Seen) -> Result<Response, Error> {
    let bill = &find(arrival).await?;
    let (billing, payments) = (&arrival.checkout.billing, &arrival.checkout.payments);
    let ids = Vec::from_iter(&bill.payment_id);
    let latest = payments.get_all(&ids).await?.into_values().next();
    let payment = match bill.status {
        BillStatus::Open => billing.payment_in_review(bill).await?.or(latest),
        _ => latest,
    };
    let halt = halt_of(arrival, bill, payment.as_ref()).await?;
    let mut frame = arrival.frame();
    frame.charges = Vec::from_iter(payment.iter().flat_map(|it| Charge::all(it, frame.t)));
    let paid = payment.as_ref().filter(|_| bill.status == BillStatus::Paid);
    let template = BillPage {
        frame,
        bill,
        name: billing
            .customer_of(bill)
            .await?
            .and_then(|it| it.details.name),
        amount: dinars(bill.amount),
        due_on: bill.due_on.map(dates::day),
        is_late: bill.is_late(billing.today()),
        was_corrected: seen.seen.is_some() && !seen.is(bill.amount),
        halt,
        receipt: paid.map(|it| arrival.url_of(it) + "/result"),
        url: arrival.url(""),
    };
    let page = page::render(StatusCode::OK, &template);
    Ok(halt.into_iter().fold(page, |page, halt| halt.mark(page)))
}

async fn halt_of(
    arrival: &Arrival,
    bill: &Bill,
    payment: Option<&Payment>,
) -> Result<Option<Halt>, Error> {
    if let Some((name, icon)) = closed_bill(bill.status) {
        return Ok(Some(Halt::lasting(name, icon)));
    }
    if payment.is_some_and(|it| it.review().is_some()) {
        return Ok(Some(Halt::lasting("review", "clock")));
    }
    arrival.merchants_halt().await
}

async fn lead_to_payment(arrival: &mut Arrival, seen: &Seen) -> Result<Response, Error> {
    let bill = find(arrival).await?;
    if seen.is(bill.amount) {
        match arrival.checkout.billing.pay_bill(&bill.id).await {
            // A later correction cancels this payment, so its amount is the one that was seen.
            Ok(created) if seen.is(created.payment.amount) => {
                arrival.translate(&created.payment).await?;
                return Ok(arrival.lead_to(&created.payment));
            }
            Err(error) if !is_told_by_the_page(&error) => return Err(error),
            _ => {}
        }
    }
    let amount = seen
        .seen
        .as_ref()
        .and_then(|it| it.parse::<satim::Amount>().ok());
    let query = amount.map(|it| format!("&seen={it}")).unwrap_or_default();
    Ok(Redirect::to(&(arrival.url("") + &query)).into_response())
}

fn is_told_by_the_page(error: &Error) -> bool {
    error.code() == "recovering"
        || (error.kind() == ErrorKind::Conflict && error.code() != "reference_in_use")
}
