//! All that a merchant holds on one customer, as a JSON document.
//!
//! It is written a page at a time, because one customer may have any number of payments.

use futures_util::{Stream, StreamExt, stream};
use satim_billing::{BillFilter, Billing};
use satim_payments::internal::to_json;
use satim_payments::{Answer, Customer, CustomerId, Error, Filter, Payment, TimelineEntry};
use serde::Serialize;

use crate::notices::mail::letters;

const PAGE: usize = 50;

/// A payment, with what its JSON leaves out.
#[derive(Serialize)]
struct WholePayment<'a> {
    #[serde(flatten)]
    payment: &'a Payment,
    answers: &'a [Answer],
    receipts_sent_to: Vec<String>,
    timeline: Vec<TimelineEntry>,
}

/// What is written next, from which cursor.
enum Part {
    Payments(Option<String>),
    Bills(Option<String>),
}

/// `{"customer": …, "payments": […], "bills": […]}`, in pieces.
pub(crate) fn export(
    billing: &Billing,
    customer: &Customer,
) -> impl Stream<Item = Result<String, Error>> + Send + use<> {
    let start = to_json(customer).map(|it| format!(r#"{{"customer":{it},"payments":["#));
    let (billing, id) = (billing.clone(), customer.id.clone());
    let rest = stream::try_unfold(Some(Part::Payments(None)), move |part| {
        let (billing, id) = (billing.clone(), id.clone());
        async move {
            match part {
                Some(part) => piece(&billing, id, part).await.map(Some),
                None => Ok(None),
            }
        }
    });
    stream::iter([start]).chain(rest)
}

async fn piece(
    billing: &Billing,
    id: CustomerId,
    part: Part,
) -> Result<(String, Option<Part>), Error> {
    let (entries, next, end) = match &part {
        Part::Payments(cursor) => match payments(billing, id, cursor.as_deref()).await? {
            (entries, None) => (entries, Some(Part::Bills(None)), r#"],"bills":["#),
            (entries, more) => (entries, Some(Part::Payments(more)), ""),
        },
        Part::Bills(cursor) => match bills(billing, id, cursor.as_deref()).await? {
            (entries, None) => (entries, None, "]}\n"),
            (entries, more) => (entries, Some(Part::Bills(more)), ""),
        },
    };
    let (Part::Payments(cursor) | Part::Bills(cursor)) = part;
    let comma = if cursor.is_some() && !entries.is_empty() {
        ","
    } else {
        ""
    };
    Ok(([comma, &entries.join(","), end].concat(), next))
}

type Page = (Vec<String>, Option<String>);

async fn payments(billing: &Billing, id: CustomerId, cursor: Option<&str>) -> Result<Page, Error> {
    let (payments, mut filter) = (billing.payments(), Filter::default());
    filter.customer_id = Some(id);
    let (page, mut entries) = (payments.list(&filter, cursor, PAGE).await?, Vec::new());
    for payment in &page.payments {
        let receipts_sent_to = letters::addresses(payments.database(), &payment.id).await?;
        let timeline = payments.timeline(&payment.id).await?;
        entries.push(to_json(&WholePayment {
            payment,
            answers: &payment.answers,
            receipts_sent_to,
            timeline,
        })?);
    }
    Ok((entries, page.next_cursor))
}

async fn bills(billing: &Billing, id: CustomerId, cursor: Option<&str>) -> Result<Page, Error> {
    let mut filter = BillFilter::default();
    filter.customer_id = Some(id);
    let page = billing.bills(&filter, cursor, PAGE).await?;
    let entries = page.items.iter().map(to_json).collect::<Result<_, _>>()?;
    Ok((entries, page.next_cursor))
}
