//! The list of bills, and the filter that its form sets.

use askama::Template;
use axum::Extension;
use satim_billing::{Bill, BillFilter, BillSearch};

use super::overview::Overview;
use crate::text::digits;
use crate::web::console::PAGE_SIZE;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::Frame;
use crate::web::console::visit::{Visit, form_page, with_query};

const FILTER_FIELDS: [&str; 5] = ["search", "status", "import", "customer", "series"];
/// A choice of the status filter that is no status of a bill.
const LATE: &str = "late";
const STATUSES: [&str; 5] = ["open", LATE, "paid", "settled", "void"];
/// A search that fits more customers than this shows the bills of the newest, and says so.
const MAX_CUSTOMERS_SOUGHT: usize = satim_payments::limits::MAX_PAGE_SIZE;
/// The others are folded away, so that the bills stay near the top.
const IMPORTS_IN_VIEW: usize = 3;

#[derive(Template)]
#[template(path = "console/bills/list.html")]
struct ListPage<'a> {
    frame: Frame<'a>,
    /// It reads every bill, so a search and a later page do without it.
    overview: Option<Overview>,
    lines: Vec<Line>,
    next_cursor: Option<String>,
    is_too_vague: bool,
}

struct Line {
    bill: Bill,
    /// The first of its customer's details.
    who: String,
    is_in_review: bool,
}

impl ListPage<'_> {
    /// This page with one field changed, and from its start unless that field is the cursor.
    fn page_with(&self, name: &str, value: &str) -> String {
        let kept = FILTER_FIELDS.into_iter().filter(|it| *it != name);
        let kept = kept.map(|name| (name, self.frame.visit.field(name)));
        with_query(
            &format!("{}/bills", self.frame.root),
            kept.chain([(name, value)]),
        )
    }

    fn is_filtered(&self) -> bool {
        FILTER_FIELDS
            .iter()
            .any(|it| given(self.frame.visit, it).is_some())
    }

    fn has_no_bills(&self) -> bool {
        self.lines.is_empty() && !self.is_filtered() && given(self.frame.visit, "cursor").is_none()
    }
}

pub(in crate::web::console) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    let (billing, cursor) = (visit.billing()?, given(&visit, "cursor"));
    let filter = filter_of(&visit).await?;
    let mut found = billing.bills(&filter, cursor, PAGE_SIZE).await?;
    // The bill `12` comes first, however many newer references hold those digits.
    if let Some(search) = &filter.search {
        let mut whole = filter.clone();
        (whole.reference, whole.search) = (Some(search.text.clone()), None);
        if let Some(named) = billing.bills(&whole, None, 1).await?.items.pop() {
            found.items.retain(|it| it.id != named.id);
            found.items.splice(..0, cursor.is_none().then_some(named));
        }
    }
    let is_narrow = ["search", "cursor", "customer", "series"]
        .iter()
        .any(|it| given(&visit, it).is_some());
    let page = ListPage {
        frame: visit.frame(),
        overview: match is_narrow {
            true => None,
            false => Some(Overview::of(&visit, given(&visit, "import")).await?),
        },
        lines: lines_of(&visit, found.items).await?,
        next_cursor: found.next_cursor,
        is_too_vague: (filter.search).is_some_and(|it| it.customers.len() >= MAX_CUSTOMERS_SOUGHT),
    };
    Ok(form_page(false, &page))
}

fn given<'a>(visit: &'a Visit, name: &str) -> Option<&'a str> {
    Some(visit.field(name)).filter(|value| !value.is_empty())
}

async fn filter_of(visit: &Visit) -> Result<BillFilter, Failure> {
    let mut filter = BillFilter::default();
    match visit.field("status") {
        LATE => filter.late = Some(true),
        _ => filter.status = visit.parsed("status")?,
    }
    filter.import_id = visit.parsed("import")?;
    (filter.customer_id, filter.series_id) = (visit.parsed("customer")?, visit.parsed("series")?);
    if let Some(typed) = given(visit, "search") {
        let (customers, _) = (visit
            .payments()?
            .find_customers(typed, None, MAX_CUSTOMERS_SOUGHT))
        .await?;
        filter.search = Some(BillSearch {
            text: typed.chars().filter_map(digits::western).collect(),
            customers: customers.into_iter().map(|it| it.id).collect(),
        });
    }
    Ok(filter)
}

async fn lines_of(visit: &Visit, bills: Vec<Bill>) -> Result<Vec<Line>, Failure> {
    let customers = Vec::from_iter(bills.iter().flat_map(|it| &it.customer_id));
    let customers = visit.payments()?.customers(&customers).await?;
    let payments = Vec::from_iter(bills.iter().flat_map(|it| &it.payment_id));
    let payments = visit.payments()?.get_all(&payments).await?;
    let line = |bill: Bill| {
        let customer = bill.customer_id.as_ref().and_then(|id| customers.get(id));
        let details = customer.map(|it| it.details.clone()).unwrap_or_default();
        let payment = bill.payment_id.as_ref().and_then(|id| payments.get(id));
        Line {
            who: details
                .name
                .or(details.email)
                .or(details.phone)
                .unwrap_or_default(),
            is_in_review: payment.is_some_and(|it| it.review().is_some()),
            bill,
        }
    };
    Ok(bills.into_iter().map(line).collect())
}
