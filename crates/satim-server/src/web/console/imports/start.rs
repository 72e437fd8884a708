//! Choosing a file, and the example to start from.

use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use jiff::ToSpan;
use satim::Language;
use satim_billing::import::{Import, example_sheet};
use satim_billing::limits::{MAX_SHEET_BYTES, MAX_SHEET_ROWS};

use super::preview_of;
use crate::text::dates;
use crate::text::sheet::XLSX;
use crate::web::console::failure::Answer;
use crate::web::console::frame::Frame;
use crate::web::console::visit::Visit;
use crate::web::http::sheets::{self, NotReceived};
use crate::web::page;

const LATEST_IMPORTS: usize = 5;

#[derive(Template)]
#[template(path = "console/imports/start.html")]
struct StartPage<'a> {
    frame: Frame<'a>,
    limits: String,
    fault: Option<String>,
    /// So that one whose page was closed can be found again.
    latest: Vec<Import>,
}

pub(in crate::web::console) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    let start = StartPage {
        latest: visit.billing()?.imports(None, LATEST_IMPORTS).await?.items,
        ..StartPage::new(&visit, None)
    };
    Ok(page::render(StatusCode::OK, &start))
}

pub(in crate::web::console) async fn receive(Extension(visit): Extension<Visit>) -> Answer {
    let received = match (visit.billing()?, visit.sheet.take()) {
        (_, None) => Err(NotReceived::Empty),
        (_, Some(_)) if visit.sheet.is_too_large => Err(NotReceived::TooLarge),
        (billing, Some(file)) => {
            let name = file.file_name().map(String::from);
            sheets::receive(billing, name.as_deref(), file).await
        }
    };
    let (status, fault) = match received {
        Ok(upload) => return Ok(visit.redirect(&preview_of(&upload.id))),
        Err(cause) => cause.into_fault()?,
    };
    Ok(refuse(&visit, status, fault))
}

/// The form again, under the text that `fault` names.
pub(super) fn refuse(visit: &Visit, status: StatusCode, fault: &str) -> Response {
    let key = format!("console-import-fault-{fault}");
    again(
        visit,
        status,
        visit.t().with(&key, &[("size", &most_mib())]),
    )
}

pub(super) fn again(visit: &Visit, status: StatusCode, why: String) -> Response {
    page::render(status, &StartPage::new(visit, Some(why)))
}

fn most_mib() -> String {
    (MAX_SHEET_BYTES >> 20).to_string()
}

impl<'a> StartPage<'a> {
    fn new(visit: &'a Visit, fault: Option<String>) -> Self {
        let frame = visit.frame();
        let (size, rows) = (most_mib(), frame.number(MAX_SHEET_ROWS as u64));
        let limits = [("size", &*size), ("rows", &*rows)];
        Self {
            limits: frame.t.with("console-import-file-hint", &limits),
            frame,
            fault,
            latest: Vec::new(),
        }
    }

    fn name_of(&self, import: &Import) -> String {
        super::name_of(&self.frame, import)
    }
}

pub(in crate::web::console) async fn example(Extension(visit): Extension<Visit>) -> Answer {
    let (t, today) = (visit.t(), visit.billing()?.today());
    let due_on = today.saturating_add(1.month()).last_of_month();
    let header = t.get("console-import-example-header");
    let mut rows = vec![Vec::from_iter(header.split(';').map(String::from))];
    for (number, amount) in [(1, "12400"), (2, "7000")] {
        rows.push(vec![
            format!("{}-000{number}", today.year()),
            format!("{} {number}", t.get("console-import-example-name")),
            format!("client{number}@example.dz"),
            format!("0550 00 00 0{number}"),
            amount.into(),
            dates::day(due_on),
            t.get("console-import-example-description"),
        ]);
    }
    let file = example_sheet(&rows, t.language() == Language::Arabic);
    let disposition = match t.language() {
        Language::English => "attachment; filename=\"bills.xlsx\"",
        _ => "attachment; filename=\"factures.xlsx\"",
    };
    let headers = [(CONTENT_TYPE, XLSX), (CONTENT_DISPOSITION, disposition)];
    Ok((headers, file.map_err(anyhow::Error::from)?).into_response())
}
