//! The list of payments, and its export under the same filter.

use askama::Template;
use axum::Extension;
use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use satim_payments::{ALGIERS, CsvStyle, Filter, Payment, Status};

use crate::text::dates;
use crate::web::console::PAGE_SIZE;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::Frame;
use crate::web::console::visit::{Visit, form_page, with_query};

const FILTER_FIELDS: [&str; 4] = ["search", "status", "from", "to"];
/// Three choices of the status filter that are no status of a payment.
const IN_REVIEW: &str = "in_review";
const UNKNOWN_OPERATION: &str = "unknown_operation";
const SET_ASIDE: &str = "set_aside";

#[derive(Template)]
#[template(path = "console/payments.html")]
struct ListPage<'a> {
    frame: Frame<'a>,
    statuses: Vec<&'static str>,
    fault: Option<String>,
    payments: Vec<Payment>,
    next_cursor: Option<String>,
}

impl ListPage<'_> {
    /// `page` under the present filter, with one more field.
    fn link(&self, page: &str, name: &str, value: &str) -> String {
        let filter = FILTER_FIELDS.map(|name| (name, self.frame.visit.field(name)));
        with_query(
            &format!("{}{page}", self.frame.root),
            filter.into_iter().chain([(name, value)]),
        )
    }
}

pub(in crate::web::console) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    let statuses = Status::ALL
        .iter()
        .map(|status| status.as_str())
        .chain([IN_REVIEW, UNKNOWN_OPERATION, SET_ASIDE])
        .collect();
    let mut list = ListPage {
        frame: visit.frame(),
        statuses,
        fault: None,
        payments: Vec::new(),
        next_cursor: None,
    };
    match filter_of(&visit) {
        Ok(filter) => {
            let found = visit
                .payments()?
                .list(&filter, given(&visit, "cursor"), PAGE_SIZE)
                .await?;
            (list.payments, list.next_cursor) = (found.payments, found.next_cursor);
        }
        Err(fault) => list.fault = Some(fault),
    }
    Ok(form_page(list.fault.is_some(), &list))
}

pub(in crate::web::console) async fn export(Extension(visit): Extension<Visit>) -> Answer {
    let filter = filter_of(&visit).or(Err(Failure::UnreadableForm))?;
    let style = if visit.field("style") == "semicolon" {
        CsvStyle::Semicolon
    } else {
        CsvStyle::Comma
    };
    let today = ALGIERS
        .to_datetime(visit.console.service.database.now())
        .date();
    let disposition = format!("attachment; filename=\"payments-{today}.csv\"");
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8"),
        (CONTENT_DISPOSITION, &disposition),
    ];
    Ok((
        headers,
        Body::from_stream(visit.payments()?.export_csv(filter, style)),
    )
        .into_response())
}

fn given<'a>(visit: &'a Visit, name: &str) -> Option<&'a str> {
    Some(visit.field(name)).filter(|value| !value.is_empty())
}

fn filter_of(visit: &Visit) -> Result<Filter, String> {
    let t = visit.t();
    let mut filter = Filter::default();
    filter.search = given(visit, "search").map(String::from);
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
    let bad_date = |_| t.get("console-fault-date");
    filter.created_from = given(visit, "from")
        .map(dates::start)
        .transpose()
        .map_err(bad_date)?;
    filter.created_before = given(visit, "to")
        .map(dates::end)
        .transpose()
        .map_err(bad_date)?;
    match filter.created_from.zip(filter.created_before) {
        Some((start, end)) if end <= start => Err(t.get("console-fault-period")),
        _ => Ok(filter),
    }
}
