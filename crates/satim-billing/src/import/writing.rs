//! The files that an import gives back: a sheet to start from, and a list of errors.

use rust_xlsxwriter::{Format, Workbook, XlsxError};
use satim_payments::internal::as_text;

const COLUMN_WIDTH: f64 = 24.0;

/// An XLSX file whose first row is its header. Whole columns are text, so that what is typed in
/// them later keeps its leading zeros, and its day before its month.
///
/// # Errors
/// If the rows do not fit a sheet.
pub fn example_sheet(rows: &[Vec<String>], is_right_to_left: bool) -> std::io::Result<Vec<u8>> {
    write(rows, is_right_to_left).map_err(std::io::Error::other)
}

fn write(rows: &[Vec<String>], is_right_to_left: bool) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_right_to_left(is_right_to_left);
    let text = Format::new().set_num_format("@");
    let header = text.clone().set_bold();
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(cells) {
            let format = if row == 0 { &header } else { &text };
            sheet.write_string_with_format(row, column, cell, format)?;
            sheet.set_column_format(column, &text)?;
            sheet.set_column_width(column, COLUMN_WIDTH)?;
        }
    }
    sheet.set_freeze_panes(1, 0)?;
    workbook.save_to_buffer()
}

/// CSV that Excel opens in columns whatever its language, because it is UTF-16 with tabs. No cell
/// can be a formula, even in a program that splits it otherwise.
pub fn text_file(rows: impl Iterator<Item = [String; 3]>) -> Vec<u8> {
    let mut file = vec![0xff, 0xfe];
    for row in rows {
        let cells = row.map(|cell| as_text(Some(&cell.replace(char::is_control, " "))));
        let cells = cells.map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")));
        let line = cells.join("\t") + "\r\n";
        file.extend(line.encode_utf16().flat_map(u16::to_le_bytes));
    }
    file
}
