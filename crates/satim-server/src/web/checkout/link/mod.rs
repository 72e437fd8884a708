//! A permanent link's page. Its form makes the payer's own payment (B1), and leads to that
//! payment's checkout page, which has the total, the terms and the captcha.

mod browser;
mod inputs;
mod page;
mod reading;

use axum::Form;
use axum::extract::State;
use axum::extract::rejection::FormRejection;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use satim_billing::{Begun, Link, Visitor};
use satim_payments::{Error, ErrorKind, Payment};

use self::page::Offer;
pub(super) use self::reading::ANSWER_PREFIX;
use self::reading::Typed;
use super::Site;
use super::permanent::{Arrival, Halt};
use crate::web::http::ClientAddress;

/// `GET /pay/link/{token}`. It writes nothing, and shows nothing of any payer.
pub(super) async fn show(mut arrival: Arrival, headers: HeaderMap) -> Response {
    let page = async {
        let link = find(&mut arrival).await?;
        let earlier = earlier_payment(&arrival, &link, &headers).await?;
        let offer = Offer::new(&arrival, &link, earlier.as_ref(), Typed::default());
        Ok(match offer.halt().await? {
            Some(halt) => offer.halted(halt),
            None => offer.blank(),
        })
    };
    let page = page.await;
    arrival.or_failure(page)
}

/// `POST /pay/link/{token}`
pub(super) async fn submit(
    State(site): State<Site>,
    ClientAddress(address): ClientAddress,
    mut arrival: Arrival,
    headers: HeaderMap,
    typed: Result<Form<Typed>, FormRejection>,
) -> Response {
    let Form(typed) = typed.unwrap_or_default();
    let page = async {
        let link = find(&mut arrival).await?;
        let network = browser::network(&site.service, &link, address);
        sell(&arrival, &link, &headers, typed, network).await
    };
    let page = page.await;
    arrival.or_failure(page)
}

async fn find(arrival: &mut Arrival) -> Result<Link, Error> {
    let billing = &arrival.checkout.billing;
    let link = billing.link_by_token(&arrival.token.text).await?;
    arrival.opens_in(link.terms.language);
    Ok(link)
}

/// The last one that this browser began. It may be another person's, so it is never shown.
async fn earlier_payment(
    arrival: &Arrival,
    link: &Link,
    headers: &HeaderMap,
) -> Result<Option<Begun>, Error> {
    match browser::last_key(headers) {
        Some(key) => arrival.checkout.billing.begun_under(&link.id, &key).await,
        None => Ok(None),
    }
}

async fn sell(
    arrival: &Arrival,
    link: &Link,
    headers: &HeaderMap,
    typed: Typed,
    network: String,
) -> Result<Response, Error> {
    let (billing, key) = (&arrival.checkout.billing, typed.key());
    let earlier = earlier_payment(arrival, link, headers).await?;
    let offer = Offer::new(arrival, link, earlier.as_ref(), typed);
    let Some(key) = key else {
        return Ok(offer.again(StatusCode::BAD_REQUEST, "link-page-unread"));
    };
    let lead_to = |payment: &Payment| {
        (
            browser::remember(arrival, link, &key),
            arrival.lead_to(payment),
        )
    };
    // After the link was read: the first half of a double click may be what has just filled it.
    if let Some(Begun { payment, .. }) = billing.begun_under(&link.id, &key).await? {
        return Ok(match payment.attempts.is_empty() {
            true => lead_to(&payment).into_response(),
            // Whoever has the phone now must not be led to that payment's receipt.
            false => offer.again(StatusCode::CONFLICT, "link-page-sent"),
        });
    }
    if let Some(halt) = offer.halt().await? {
        return Ok(stop(arrival, offer, halt));
    }
    let mut purchase = match offer.read() {
        Ok(purchase) => purchase,
        Err(faults) => return Ok(offer.with_faults(faults)),
    };
    purchase.idempotency_key = Some(key.clone());
    if !offer.has_the_price_that_was_seen() {
        return Ok(offer.again(StatusCode::CONFLICT, "link-page-changed"));
    }
    let replaces = match fate_of(arrival, earlier.as_ref(), offer.was_warned()).await? {
        Fate::Stays => None,
        Fate::IsReplaced(payment) => Some(payment.id.clone()),
        Fate::NeedsConsent => return Ok(offer.again(StatusCode::CONFLICT, "link-page-confirm")),
        Fate::WasPaid => return Ok(offer.alone().again(StatusCode::CONFLICT, "link-page-paid")),
        Fate::Unknown => return Ok(offer.interrupted(Halt::brief("link-unchecked"))),
    };
    let visitor = Visitor { network, replaces };
    let error = match billing
        .pay_link_as(Some(&visitor), &link.id, purchase)
        .await
    {
        Ok(created) => return Ok(lead_to(&created.payment).into_response()),
        Err(error) => error,
    };
    // The link has changed in the last moment.
    Ok(match (error.code(), error.kind()) {
        ("link_crowded", _) => offer.interrupted(Halt::brief("link-crowded")),
        ("link_full", _) => offer.interrupted(Halt::brief("link-held")),
        ("recovering", _) => offer.interrupted(Halt::brief("recovering")),
        ("link_paused" | "link_ended" | "merchant_suspended", _) => back_to_the_page(arrival),
        (_, ErrorKind::Invalid) => offer.again(StatusCode::CONFLICT, "link-page-changed"),
        _ => return Err(error),
    })
}

/// What a new form means for the payment that the browser began before.
enum Fate<'a> {
    Stays,
    IsReplaced(&'a Payment),
    /// The form did not say that it would be replaced.
    NeedsConsent,
    /// The form said that it was unfinished, so the payer may only mean to pay once.
    WasPaid,
    /// It may be paid, and the gateway does not say.
    Unknown,
}

async fn fate_of<'a>(
    arrival: &Arrival,
    earlier: Option<&'a Begun>,
    was_warned: bool,
) -> Result<Fate<'a>, Error> {
    let Some(earlier) = earlier else {
        return Ok(Fate::Stays);
    };
    let mut now = earlier.clone();
    if earlier.is_unpaid() && earlier.payment.may_be_paid() {
        match arrival.read_gateway(&earlier.payment).await? {
            Some(payment) => now.payment = payment,
            None => return Ok(Fate::Unknown),
        }
    }
    let has_money = now.payment.paid_at.is_some() || now.payment.review().is_some();
    Ok(match (now.is_unpaid(), was_warned) {
        (true, true) => Fate::IsReplaced(&earlier.payment),
        (true, false) => Fate::NeedsConsent,
        (false, true) if has_money => Fate::WasPaid,
        (false, _) => Fate::Stays,
    })
}

fn stop(arrival: &Arrival, offer: Offer, halt: Halt) -> Response {
    match halt.is_brief {
        true => offer.interrupted(halt),
        false => back_to_the_page(arrival),
    }
}

fn back_to_the_page(arrival: &Arrival) -> Response {
    Redirect::to(&arrival.url("")).into_response()
}
