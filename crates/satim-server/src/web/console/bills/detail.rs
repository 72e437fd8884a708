//! One bill's page.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use satim_billing::{Bill, BillFilter, BillHistoryEntry, BillStatus, Deed};
use satim_payments::{Customer, Filter, Payment};

use super::find;
use crate::web::console::PAGE_SIZE;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::{Frame, Notice};
use crate::web::console::mailing::panel::Panel;
use crate::web::console::payments::detail::qr_code;
use crate::web::console::visit::Visit;
use crate::web::page;

const NOTICES: [(&str, &str); 10] = [
    ("bill-created", "good"),
    ("bill-found", "wait"),
    ("bill-corrected", "good"),
    ("bill-settled", "good"),
    ("bill-voided", "good"),
    ("bill-reopened", "good"),
    ("bill-stopped", "good"),
    ("bill-stale", "wait"),
    ("mail-asked", "good"),
    ("mail-not-asked", "wait"),
];
/// A year of a monthly series.
const SERIES_IN_VIEW: usize = 12;

#[derive(Template)]
#[template(path = "console/bills/bill.html")]
struct BillPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    bill: &'a Bill,
    customer: Option<Customer>,
    /// A `data:` URL, while the bill is open.
    qr_code: Option<String>,
    mailing: Panel,
    payments: Vec<Payment>,
    /// The newest bills of its series.
    series: Vec<Bill>,
    /// Newest first.
    history: Vec<BillHistoryEntry>,
}

impl BillPage<'_> {
    /// When the series' next bill is made and due, unless the series has ended.
    fn next_bill(&self) -> Option<String> {
        let (frame, latest) = (
            &self.frame,
            self.series.iter().find(|it| it.next_due_on.is_some())?,
        );
        let variables = [
            ("made", &*frame.day(latest.next_made_on()?)),
            ("due", &frame.day(latest.next_due_on?)),
        ];
        Some(frame.t.with("console-bill-next", &variables))
    }

    /// A person accepted card money for it, although it was closed.
    fn has_extra_money(&self) -> bool {
        matches!(self.bill.status, BillStatus::Settled | BillStatus::Void)
            && self.bill.amount_paid.centimes() > 0
    }

    /// An import or a series leaves no entry of its own.
    fn origin(&self) -> Option<&'static str> {
        let is_recorded = self.history.iter().any(|it| it.deed == Deed::Created);
        match (&self.bill.import_id, &self.bill.series_id) {
            _ if is_recorded => None,
            (Some(_), _) => Some("imported"),
            (_, Some(_)) => Some("repeated"),
            _ => Some("created"),
        }
    }
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let (frame, billing, bill) = (visit.frame(), visit.billing()?, &find(&visit, &id).await?);
    // An address outlives the moment at which its notice was true.
    let is_outdated = match visit.field("done") {
        "bill-settled" => bill.status != BillStatus::Settled,
        "bill-voided" => bill.status != BillStatus::Void,
        "bill-created" | "bill-reopened" => bill.status != BillStatus::Open,
        _ => false,
    };
    let is_open = bill.status == BillStatus::Open;
    let customer = billing.customer_of(bill).await?;
    let template = BillPage {
        notice: frame.notice(&NOTICES).filter(|_| !is_outdated),
        mailing: Panel::of(&visit, bill, customer.as_ref()).await?,
        customer,
        qr_code: is_open.then(|| qr_code(&bill.url)).transpose()?,
        payments: payments_of(&visit, bill).await?,
        series: series_of(&visit, bill).await?,
        history: billing
            .bill_history(&bill.id)
            .await?
            .into_iter()
            .rev()
            .collect(),
        frame,
        bill,
    };
    Ok(page::render(StatusCode::OK, &template))
}

async fn payments_of(visit: &Visit, bill: &Bill) -> Result<Vec<Payment>, Failure> {
    let mut filter = Filter::default();
    filter.reference = Some(bill.payment_reference());
    Ok(visit
        .payments()?
        .list(&filter, None, PAGE_SIZE)
        .await?
        .payments)
}

async fn series_of(visit: &Visit, bill: &Bill) -> Result<Vec<Bill>, Failure> {
    if bill.series_id.is_none() {
        return Ok(Vec::new());
    }
    let mut filter = BillFilter::default();
    filter.series_id.clone_from(&bill.series_id);
    Ok(visit
        .billing()?
        .bills(&filter, None, SERIES_IN_VIEW)
        .await?
        .items)
}
