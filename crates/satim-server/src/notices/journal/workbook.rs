//! The journal as a workbook: codes are text, amounts are numbers and dates are dates.

use std::pin::pin;

use futures_util::TryStreamExt;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};
use satim::Language;
use satim_payments::internal::csv_time;
use satim_payments::{Movement, Payments};
use tokio::sync::mpsc;

use super::{COLUMNS, Span, headings, pages, texts};
use crate::text::i18n::{Texts, Translator};

/// A sheet ends at row 1,048,576. The journal goes on in another.
const MOVEMENTS_A_SHEET: usize = 1_000_000;

pub(crate) async fn workbook(
    payments: Payments,
    span: Span,
    (words, language): (Texts, Language),
) -> anyhow::Result<Vec<u8>> {
    let (read, mut to_write) = mpsc::channel::<Vec<Movement>>(2);
    let writing = tokio::task::spawn_blocking(move || {
        let movements = std::iter::from_fn(|| to_write.blocking_recv()).flatten();
        write(movements, words.of(language))
    });
    let mut pages = pin!(pages(payments, span));
    // If the writer has stopped, its own error says why.
    while let Some(page) = pages.try_next().await?
        && read.send(page).await.is_ok()
    {}
    drop(read);
    Ok(writing.await??)
}

/// The rows wait in a temporary file with no name, so only the packed workbook is ever in memory.
fn write(movements: impl Iterator<Item = Movement>, t: Translator) -> Result<Vec<u8>, XlsxError> {
    let (mut workbook, mut movements) = (Workbook::new(), movements.peekable());
    // The time of writing would make each file differ from the last.
    let always = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&always));
    let name = t.get("console-journal-sheet");
    for number in 1.. {
        let sheet = workbook.add_worksheet_with_constant_memory()?;
        sheet.set_name(match number {
            1 => name.clone(),
            _ => format!("{name} {number}"),
        })?;
        fill(sheet, movements.by_ref().take(MOVEMENTS_A_SHEET), t)?;
        if movements.peek().is_none() {
            break;
        }
    }
    workbook.save_to_buffer()
}

fn fill(
    sheet: &mut Worksheet,
    movements: impl Iterator<Item = Movement>,
    t: Translator,
) -> Result<(), XlsxError> {
    // With the text format, a code stays whole when somebody edits it too.
    let [time, money, text] =
        ["dd/mm/yyyy hh:mm:ss", "#,##0.00", "@"].map(|it| Format::new().set_num_format(it));
    sheet.set_right_to_left(t.language() == Language::Arabic);
    sheet.set_freeze_panes(1, 0)?;
    for (column, (_, width)) in (0..).zip(COLUMNS) {
        sheet.set_column_width(column, width)?;
    }
    sheet.write_row_with_format(0, 0, headings(t), &Format::new().set_bold())?;
    let mut row = 0;
    for movement in movements {
        row += 1;
        let at = ExcelDateTime::parse_from_str(&csv_time(movement.at))?;
        sheet.write_datetime_with_format(row, 0, at, &time)?;
        sheet.write_number_with_format(
            row,
            1,
            movement.amount.centimes() as f64 / 100.0,
            &money,
        )?;
        sheet.write_row_with_format(row, 2, texts(movement, t), &text)?;
    }
    sheet.autofilter(0, 0, row, COLUMNS.len() as u16 - 1)?;
    Ok(())
}
