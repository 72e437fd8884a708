//! A payment made by hand, whose link is sent to the customer.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::response::Response;
use jiff::SignedDuration;
use satim::Currency;
use satim_payments::limits::{MAX_DESCRIPTION_CHARS, MAX_REFERENCE_CHARS};
use satim_payments::{ALGIERS, ErrorKind, NewPayment};

use super::{fault, page_of, show_notice};
use crate::text::typed_amount;
use crate::web::console::access::Session;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::Frame;
use crate::web::console::visit::{Visit, form_page};

const LIFETIMES_IN_DAYS: [i64; 3] = [1, 7, 30];
const USUAL_LIFETIME_IN_DAYS: i64 = 7;

#[derive(Template)]
#[template(path = "console/link.html")]
struct LinkPage<'a> {
    frame: Frame<'a>,
    reference: String,
    language: satim::Language,
    days: i64,
    fault: Option<String>,
    faulty_field: &'a str,
}

pub(in crate::web::console) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    visit.payments()?;
    let mut page = LinkPage::as_sent(&visit);
    if page.reference.is_empty() && page.fault.is_none() {
        // A reference makes one payment, so the one that is proposed also absorbs a double click.
        let today = ALGIERS
            .to_datetime(visit.console.service.database.now())
            .strftime("%y%m%d");
        page.reference = format!("L{today}-{}", hex::encode_upper(rand::random::<[u8; 4]>()));
    }
    Ok(form_page(page.fault.is_some(), &page))
}

pub(in crate::web::console) async fn create(Extension(visit): Extension<Visit>) -> Answer {
    let (payments, form) = (visit.payments()?, LinkPage::as_sent(&visit));
    let Ok(amount) = typed_amount::read(visit.field("amount"), Currency::Dzd) else {
        return Ok(refuse(&visit, "amount-unclear"));
    };
    if !LIFETIMES_IN_DAYS.contains(&form.days) {
        return Err(Failure::UnreadableForm);
    }
    let mut new = NewPayment::new(&form.reference, amount);
    new.description = Some(visit.field("description").into());
    new.language = form.language;
    new.expires_at =
        Some(visit.console.service.database.now() + SignedDuration::from_hours(24 * form.days));
    Ok(match payments.create(new).await {
        Ok(created) => {
            let done = if created.is_new { "created" } else { "found" };
            visit.redirect(&format!("{}?done={done}", page_of(&created.payment)))
        }
        Err(error) => refuse(&visit, fault::name_of(error)?),
    })
}

fn refuse(visit: &Visit, fault: &str) -> Response {
    form_page(true, &LinkPage::as_sent(&visit.with_fault(fault)))
}

pub(in crate::web::console) async fn renew(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let (payments, payment) = (visit.payments()?, &visit.payment(&id).await?);
    let usual_end = payments.now() + SignedDuration::from_hours(24 * USUAL_LIFETIME_IN_DAYS);
    let expires_at = (payment.expires_at <= payments.now()).then_some(usual_end);
    match payments
        .renew(&payment.id, expires_at, Some(session.name()))
        .await
    {
        Ok(renewed) => Ok(show_notice(&visit, &renewed.payment, "created")),
        Err(error) if error.code() == "merchant_suspended" => {
            Ok(show_notice(&visit, payment, "renewal-suspended"))
        }
        Err(error)
            if error.code() == "gateway_unavailable" || error.kind() == ErrorKind::Conflict =>
        {
            Ok(show_notice(&visit, payment, "not-renewed"))
        }
        Err(error) => Err(error.into()),
    }
}

impl<'a> LinkPage<'a> {
    fn as_sent(visit: &'a Visit) -> Self {
        Self {
            frame: visit.frame(),
            reference: visit.field("reference").into(),
            language: visit.field("language").parse().unwrap_or(visit.language),
            days: visit
                .field("days")
                .parse()
                .unwrap_or(USUAL_LIFETIME_IN_DAYS),
            fault: fault::text(visit),
            // A fault's name begins with its field's.
            faulty_field: visit.fault().split('-').next().unwrap_or_default(),
        }
    }
}
