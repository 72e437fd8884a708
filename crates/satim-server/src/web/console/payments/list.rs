//! The list of payments, and the filter that its form sets.

use std::collections::HashMap;

use askama::Template;
use axum::Extension;
use satim_payments::{Customer, CustomerId, Filter, Payment, Payments, Status};

use crate::text::digits;
use crate::web::console::PAGE_SIZE;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::Frame;
use crate::web::console::period;
use crate::web::console::visit::{Visit, form_page, with_query};

const FILTER_FIELDS: [&str; 4] = ["search", "status", "from", "to"];
/// Three choices of the status filter that are no status of a payment.
const IN_REVIEW: &str = "in_review";
const UNKNOWN_OPERATION: &str = "unknown_operation";
const SET_ASIDE: &str = "set_aside";

#[derive(Template)]
#[template(path = "console/payments.html")]
pub(super) struct ListPage<'a> {
    frame: Frame<'a>,
    statuses: Vec<&'static str>,
    fault: Option<String>,
    payments: Vec<Payment>,
    customers: HashMap<CustomerId, Customer>,
    next_cursor: Option<String>,
}

impl<'a> ListPage<'a> {
    pub(super) fn empty(visit: &'a Visit, fault: Option<String>) -> Self {
        let statuses = Status::ALL.iter().map(|status| status.as_str());
        Self {
            frame: visit.frame(),
            statuses: statuses
                .chain([IN_REVIEW, UNKNOWN_OPERATION, SET_ASIDE])
                .collect(),
            fault,
            payments: Vec::new(),
            customers: HashMap::new(),
            next_cursor: None,
        }
    }

    fn customer_of(&self, payment: &Payment) -> Option<&Customer> {
        self.customers.get(payment.customer_id.as_ref()?)
    }

    /// Another page under the present filter.
    fn page_at(&self, cursor: &str) -> String {
        let filter = FILTER_FIELDS.map(|name| (name, self.frame.visit.field(name)));
        with_query(
            &format!("{}/payments", self.frame.root),
            filter.into_iter().chain([("cursor", cursor)]),
        )
    }
}

pub(in crate::web::console) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    let filter = match filter_of(&visit) {
        Ok(filter) => filter,
        Err(fault) => return Ok(form_page(true, &ListPage::empty(&visit, Some(fault)))),
    };
    let (payments, cursor) = (visit.payments()?, given(&visit, "cursor"));
    let mut found = payments.list(&filter, cursor, PAGE_SIZE).await?;
    // The payment `12` comes first, however many newer references hold those digits.
    let named = named_whole(payments, filter).await?;
    found
        .payments
        .retain(|it| named.iter().all(|named| named.id != it.id));
    let first = named.into_iter().filter(|_| cursor.is_none());
    let shown = Vec::from_iter(first.chain(found.payments));
    let customers = Vec::from_iter(shown.iter().flat_map(|it| &it.customer_id));
    let page = ListPage {
        customers: payments.customers(&customers).await?,
        payments: shown,
        next_cursor: found.next_cursor,
        ..ListPage::empty(&visit, None)
    };
    Ok(form_page(false, &page))
}

/// The matches whose whole reference was typed.
async fn named_whole(payments: &Payments, mut filter: Filter) -> Result<Vec<Payment>, Failure> {
    let Some(typed) = filter.matching.take() else {
        return Ok(Vec::new());
    };
    filter.reference = Some(typed.chars().filter_map(digits::western).collect());
    Ok(payments.list(&filter, None, PAGE_SIZE).await?.payments)
}

fn given<'a>(visit: &'a Visit, name: &str) -> Option<&'a str> {
    Some(visit.field(name)).filter(|value| !value.is_empty())
}

pub(super) fn filter_of(visit: &Visit) -> Result<Filter, String> {
    let t = visit.t();
    let mut filter = Filter::default();
    filter.matching = given(visit, "search").map(String::from);
    match visit.field("status") {
        "" => {}
        IN_REVIEW => filter.in_review = Some(true),
        UNKNOWN_OPERATION => filter.unknown_operation = true,
        SET_ASIDE => filter.set_aside = true,
        status => {
            filter.status = Some(
                status
                    .parse()
                    .map_err(|_| t.get("console-unreadable-form"))?,
            )
        }
    }
    let span = period::chosen(visit)?;
    (filter.created_from, filter.created_before) = (span.from, span.before);
    Ok(filter)
}
