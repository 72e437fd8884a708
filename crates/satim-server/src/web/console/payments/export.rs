//! The payments that the list's form selects, as a file.

use axum::Extension;
use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use satim_payments::CsvStyle;

use super::list::{ListPage, filter_of};
use crate::notices::journal::Span;
use crate::web::console::failure::Answer;
use crate::web::console::period;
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
    let (from, before) = (filter.created_from, filter.created_before);
    let name = period::name(Span { from, before }, payments.now());
    let disposition = format!("attachment; filename=\"payments-{name}.csv\"");
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8"),
        (CONTENT_DISPOSITION, &disposition),
    ];
    let body = Body::from_stream(payments.export_csv(filter, style));
    Ok((headers, body).into_response())
}
