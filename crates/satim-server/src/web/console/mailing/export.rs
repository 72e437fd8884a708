//! The open bills with their links, as a workbook for a mail merge.
//!
//! All but the amount are text cells, so leading zeros stay and nothing becomes a formula.

use axum::Extension;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use rust_xlsxwriter::{Format, Workbook, XlsxError};
use satim_billing::{BillFilter, BillStatus};
use satim_payments::internal::contact;
use satim_payments::limits::MAX_PAGE_SIZE;
use tokio::sync::mpsc;

use super::{chosen_import, mailing_of};
use crate::text::sheet::XLSX;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::visit::Visit;

/// The name of each header's text, and the column's width. The amount comes after them.
const COLUMNS: [(&str, u16); 8] = [
    ("reference", 16),
    ("name", 28),
    ("email", 28),
    ("phone", 16),
    ("description", 32),
    ("due", 12),
    ("link", 60),
    ("message", 60),
];

struct Line {
    texts: [String; COLUMNS.len()],
    dinars: f64,
}

pub(in crate::web::console) async fn download(Extension(visit): Extension<Visit>) -> Answer {
    let (frame, today) = (visit.frame(), visit.billing()?.today());
    let allowance = visit.console.allowances.of(&visit.merchant_name);
    let _turn = allowance.workbook.lock().await;
    let names = COLUMNS.map(|(name, _)| name).into_iter().chain(["amount"]);
    let headers = Vec::from_iter(names.map(|it| frame.name("merge", it)));
    let is_right_to_left = frame.t.direction() == "rtl";
    let (pages, to_write) = mpsc::channel(2);
    let writing = tokio::task::spawn_blocking(move || write(&headers, is_right_to_left, to_write));
    read(&visit, pages).await?;
    let file = writing
        .await
        .map_err(anyhow::Error::from)?
        .map_err(anyhow::Error::from)?;
    let disposition = format!("attachment; filename=\"bills-{today}.xlsx\"");
    Ok((
        [(CONTENT_TYPE, XLSX), (CONTENT_DISPOSITION, &disposition)],
        file,
    )
        .into_response())
}

async fn read(visit: &Visit, pages: mpsc::Sender<Vec<Line>>) -> Result<(), Failure> {
    let (billing, mailing, frame) = (visit.billing()?, mailing_of(visit)?, visit.frame());
    let mut filter = BillFilter::default();
    filter.status = Some(BillStatus::Open);
    filter.import_id = chosen_import(visit).map(String::from);
    let mut cursor = None;
    loop {
        let page = billing
            .bills(&filter, cursor.as_deref(), MAX_PAGE_SIZE)
            .await?;
        let customers = Vec::from_iter(page.items.iter().flat_map(|it| &it.customer_id));
        let customers = billing.payments().customers(&customers).await?;
        let lines = Vec::from_iter(page.items.into_iter().map(|bill| {
            let customer = bill.customer_id.as_ref().and_then(|id| customers.get(id));
            let details = customer.map(|it| it.details.clone()).unwrap_or_default();
            let message = mailing.message(&bill, None).map(|it| it.text);
            let texts = [
                Some(bill.reference),
                details.name,
                details.email,
                details.phone.as_deref().map(contact::international),
                bill.description,
                bill.due_on.map(|it| frame.day(it)),
                Some(bill.url),
                message,
            ];
            Line {
                texts: texts.map(Option::unwrap_or_default),
                dinars: bill.amount.centimes() as f64 / 100.0,
            }
        }));
        cursor = page.next_cursor;
        // If the writer has stopped, its own error says why.
        if pages.send(lines).await.is_err() || cursor.is_none() {
            return Ok(());
        }
    }
}

/// The rows wait in a temporary file with no name, so only the packed workbook is ever in memory.
fn write(
    headers: &[String],
    is_right_to_left: bool,
    mut pages: mpsc::Receiver<Vec<Line>>,
) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet_with_constant_memory()?;
    sheet
        .set_right_to_left(is_right_to_left)
        .set_freeze_panes(1, 0)?;
    for (column, (_, width)) in (0..).zip(COLUMNS) {
        sheet.set_column_width(column, width)?;
    }
    sheet.write_row_with_format(0, 0, headers, &Format::new().set_bold())?;
    let lines = std::iter::from_fn(|| pages.blocking_recv()).flatten();
    for (row, line) in (1..).zip(lines) {
        sheet.write_row(row, 0, line.texts)?;
        sheet.write_number(row, COLUMNS.len() as u16, line.dinars)?;
    }
    workbook.save_to_buffer()
}
