//! Who paid a link, as a workbook. In a CSV file, a phone or membership number would lose its zeros.

use jiff::Timestamp;
use rust_xlsxwriter::{ColNum, ExcelDateTime, Format, RowNum, Workbook, Worksheet, XlsxError};
use satim_payments::internal::csv_time;
use satim_payments::limits::MAX_PAGE_SIZE;
use satim_payments::{Error, Status};

use super::{Link, LinkPayment, LinkPaymentFilter};
use crate::handle::Billing;

/// The columns that come before those of the link's fields, and those that come after.
const WHO: [&str; 3] = ["name", "email", "phone"];
const WHAT: [&str; 7] = [
    "quantity",
    "paid",
    "refunded",
    "kept",
    "status",
    "paid-at",
    "reference",
];
const COLUMN_WIDTH: f64 = 22.0;

/// The words of an export, in its reader's language.
#[doc(hidden)]
pub trait ExportWords: Sync {
    /// The heading of the column with this name.
    fn heading(&self, column: &str) -> String;
    /// A payment's status.
    fn status(&self, status: Status) -> String;
    /// Whether the first column is on the right.
    fn is_right_to_left(&self) -> bool;
}

enum Cell<'a> {
    Text(Option<&'a str>),
    Count(u32),
    Centimes(u64),
    Time(Option<Timestamp>),
}

impl Billing {
    /// The link's payments that were paid, newest first, as an XLSX file. Rows wait in a temporary
    /// file, so only the compressed result is in memory.
    #[doc(hidden)]
    pub async fn export_link(
        &self,
        link: &Link,
        words: &impl ExportWords,
    ) -> Result<Vec<u8>, Error> {
        let mut labels = Vec::from_iter(link.terms.fields.iter().map(|it| it.label.clone()));
        // Only the answers tell of a field that was renamed or removed, and a row cannot be
        // changed once it is written. So the sheet starts again if they add a column.
        let mut workbook = loop {
            let (mut workbook, known) = (Workbook::new(), labels.len());
            workbook
                .set_tempdir(std::env::temp_dir())
                .map_err(unwritten)?;
            let sheet = workbook.add_worksheet_with_constant_memory();
            let sheet = sheet.map_err(unwritten)?;
            self.fill(sheet, link, &mut labels, words).await?;
            if labels.len() == known {
                break workbook;
            }
        };
        let saved = tokio::task::spawn_blocking(move || workbook.save_to_buffer()).await;
        saved.map_err(unwritten)?.map_err(unwritten)
    }

    async fn fill(
        &self,
        sheet: &mut Worksheet,
        link: &Link,
        labels: &mut Vec<String>,
        words: &impl ExportWords,
    ) -> Result<(), Error> {
        write_headings(sheet, labels, words).map_err(unwritten)?;
        let (paid, mut cursor, mut row) = (LinkPaymentFilter { paid: true }, None, 0);
        loop {
            let page = self.link_payments(&link.id, &paid, cursor.as_deref(), MAX_PAGE_SIZE);
            let page = page.await?;
            for sale in &page.items {
                for answer in &sale.answers {
                    if !labels.contains(&answer.label) {
                        labels.push(answer.label.clone());
                    }
                }
                row += 1;
                write_row(sheet, row, sale, labels, words).map_err(unwritten)?;
            }
            cursor = page.next_cursor;
            if cursor.is_none() {
                return Ok(());
            }
        }
    }
}

fn write_headings(
    sheet: &mut Worksheet,
    labels: &[String],
    words: &impl ExportWords,
) -> Result<(), XlsxError> {
    let [who, what] = [&WHO[..], &WHAT].map(|names| names.iter().map(|it| words.heading(it)));
    let headings = who.chain(labels.iter().cloned()).chain(what);
    sheet.set_right_to_left(words.is_right_to_left());
    sheet.set_freeze_panes(1, 0)?;
    for (column, heading) in (0..ColNum::MAX).zip(headings) {
        sheet.set_column_width(column, COLUMN_WIDTH)?;
        sheet.write_string_with_format(0, column, heading, &Format::new().set_bold())?;
    }
    Ok(())
}

fn write_row(
    sheet: &mut Worksheet,
    row: RowNum,
    sale: &LinkPayment,
    labels: &[String],
    words: &impl ExportWords,
) -> Result<(), XlsxError> {
    let (payment, status) = (&sale.payment, words.status(sale.payment.status));
    let payer = sale.customer.as_ref().map(|it| it.details.clone());
    let payer = payer.unwrap_or_default();
    let who: [_; WHO.len()] =
        [&payer.name, &payer.email, &payer.phone].map(|it| Cell::Text(it.as_deref()));
    let answers = labels.iter().map(|label| {
        let answer = sale.answers.iter().find(|it| it.label == *label);
        Cell::Text(answer.map(|it| it.value.as_str()))
    });
    let what: [_; WHAT.len()] = [
        Cell::Count(sale.quantity),
        Cell::Centimes(payment.amount_captured.centimes()),
        Cell::Centimes(payment.amount_refunded.centimes()),
        Cell::Centimes(payment.balance().centimes()),
        Cell::Text(Some(&status)),
        Cell::Time(payment.paid_at),
        Cell::Text(Some(&payment.reference)),
    ];
    let shown_as = |pattern| Format::new().set_num_format(pattern);
    for (column, cell) in (0..ColNum::MAX).zip(who.into_iter().chain(answers).chain(what)) {
        match cell {
            // With the text format, it does not become a formula when somebody edits it either.
            Cell::Text(Some(text)) => {
                sheet.write_string_with_format(row, column, text, &shown_as("@"))
            }
            Cell::Count(count) => sheet.write_number(row, column, count),
            Cell::Centimes(centimes) => {
                let dinars = centimes as f64 / 100.0;
                sheet.write_number_with_format(row, column, dinars, &shown_as("#,##0.00"))
            }
            Cell::Time(Some(time)) => {
                let local = ExcelDateTime::parse_from_str(&csv_time(time))?;
                sheet.write_datetime_with_format(row, column, local, &shown_as("dd/mm/yyyy hh:mm"))
            }
            Cell::Text(None) | Cell::Time(None) => continue,
        }?;
    }
    Ok(())
}

fn unwritten(cause: impl std::fmt::Display) -> Error {
    Error::corrupt("export", cause)
}
