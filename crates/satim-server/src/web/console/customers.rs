//! Finding a customer, exporting what is held on them, and erasing it.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use satim_billing::{Bill, BillFilter, BillStatus};
use satim_payments::{Customer, ErrorKind, Filter, Payment};

use super::PAGE_SIZE;
use super::access::Session;
use super::failure::{Answer, Failure};
use super::frame::{Frame, Notice};
use super::visit::{Visit, with_query};
use crate::web::{dossier, page};

#[derive(Template)]
#[template(path = "console/customers/list.html")]
struct ListPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    customers: Vec<Customer>,
    next_cursor: Option<String>,
}

#[derive(Template)]
#[template(path = "console/customers/customer.html")]
struct CustomerPage<'a> {
    frame: Frame<'a>,
    customer: Customer,
    /// The others who have their address or their number.
    customers: Vec<Customer>,
    payments: Vec<Payment>,
    next_cursor: Option<String>,
    bills: Vec<Bill>,
    has_more_bills: bool,
}

#[derive(Template)]
#[template(path = "console/customers/erase.html")]
struct ErasePage<'a> {
    frame: Frame<'a>,
    customer: Customer,
    has_open_bills: bool,
    has_namesakes: bool,
}

impl ListPage<'_> {
    fn page_at(&self, cursor: &str) -> String {
        let fields = [
            ("search", self.frame.visit.field("search")),
            ("cursor", cursor),
        ];
        with_query(&format!("{}/customers", self.frame.root), fields)
    }
}

/// A stored customer has at least one of the three.
pub(super) fn title(customer: &Customer) -> &str {
    let details = &customer.details;
    let known = [&details.name, &details.email, &details.phone];
    known
        .into_iter()
        .flatten()
        .next()
        .map_or(customer.id.as_str(), String::as_str)
}

pub(super) async fn list(Extension(visit): Extension<Visit>) -> Answer {
    let found = visit
        .payments()?
        .find_customers(visit.field("search"), cursor(&visit), PAGE_SIZE);
    let ((customers, next_cursor), frame) = (found.await?, visit.frame());
    let template = ListPage {
        notice: frame.notice(&[("customer-erased", "good")]),
        frame,
        customers,
        next_cursor,
    };
    Ok(page::render(StatusCode::OK, &template))
}

pub(super) async fn show(Extension(visit): Extension<Visit>, Path(id): Path<String>) -> Answer {
    let (payments, customer) = (visit.payments()?, named(&visit, &id).await?);
    let mut theirs = Filter::default();
    theirs.customer_id = Some(customer.id.clone());
    let found = payments.list(&theirs, cursor(&visit), PAGE_SIZE).await?;
    let bills = visit
        .billing()?
        .bills(&bills_of(&customer), None, PAGE_SIZE)
        .await?;
    let template = CustomerPage {
        customers: payments.customers_like(&customer).await?,
        frame: visit.frame(),
        customer,
        payments: found.payments,
        next_cursor: found.next_cursor,
        has_more_bills: bills.next_cursor.is_some(),
        bills: bills.items,
    };
    Ok(page::render(StatusCode::OK, &template))
}

pub(super) async fn export(Extension(visit): Extension<Visit>, Path(id): Path<String>) -> Answer {
    let customer = named(&visit, &id).await?;
    Ok(dossier::download(visit.billing()?, &customer))
}

pub(super) async fn ask_erase(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let customer = named(&visit, &id).await?;
    let mut open = bills_of(&customer);
    open.status = Some(BillStatus::Open);
    let template = ErasePage {
        has_open_bills: !visit
            .billing()?
            .bills(&open, None, 1)
            .await?
            .items
            .is_empty(),
        has_namesakes: !visit
            .payments()?
            .customers_like(&customer)
            .await?
            .is_empty(),
        frame: visit.frame(),
        customer,
    };
    Ok(page::render(StatusCode::OK, &template))
}

pub(super) async fn erase(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let (service, id) = (&visit.console.service, id.parse()?);
    match service
        .erase_customer(visit.billing()?, &id, session.name())
        .await
    {
        // The first half of a double click has done it.
        Err(error) if error.kind() == ErrorKind::NotFound && !visit.field("seen").is_empty() => {}
        erased => erased?,
    }
    Ok(visit.redirect("/customers?done=customer-erased"))
}

async fn named(visit: &Visit, id: &str) -> Result<Customer, Failure> {
    Ok(visit.payments()?.customer(&id.parse()?).await?)
}

fn cursor(visit: &Visit) -> Option<&str> {
    Some(visit.field("cursor")).filter(|it| !it.is_empty())
}

fn bills_of(customer: &Customer) -> BillFilter {
    let mut filter = BillFilter::default();
    filter.customer_id = Some(customer.id.clone());
    filter
}
