//! The payments that the list's form selects, as a file.

use axum::Extension;
use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use jiff::{SignedDuration, Timestamp};
use satim_payments::{ALGIERS, CsvStyle, Filter};

use super::list::{ListPage, filter_of};
use crate::web::console::failure::Answer;
use crate::web::console::visit::Visit;
use crate::web::page;

pub(in crate::web::console) async fn download(Extension(visit): Extension<Visit>) -> Answer {
    let payments = visit.payments()?;
    let filter = match filter_of(&visit) {
        Ok(filter) => filter,
        Err(fault) => {
            let form = ListPage::empty(&visit, Some(fault));
            return Ok(page::render(StatusCode::BAD_REQUEST, &form));
        }
    };
    let style = if visit.field("style") == "semicolon" {
        CsvStyle::Semicolon
    } else {
        CsvStyle::Comma
    };
    let name = file_name(&filter, payments.now());
    let disposition = format!("attachment; filename=\"{name}\"");
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8"),
        (CONTENT_DISPOSITION, &disposition),
    ];
    let body = Body::from_stream(payments.export_csv(filter, style));
    Ok((headers, body).into_response())
}

/// A period with no last day ends today.
fn file_name(filter: &Filter, now: Timestamp) -> String {
    let day = |time| ALGIERS.to_datetime(time).date();
    let just_before = |end: Timestamp| end.checked_sub(SignedDuration::from_nanos(1)).ok();
    let last = filter.created_before.and_then(just_before).unwrap_or(now);
    match filter.created_from {
        Some(first) => format!("payments-{}-to-{}.csv", day(first), day(last.max(first))),
        None => format!("payments-until-{}.csv", day(last)),
    }
}
