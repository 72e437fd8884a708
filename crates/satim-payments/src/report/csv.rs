//! CSV that a spreadsheet opens as it was meant.

use std::fmt::Display;

use jiff::Timestamp;

use crate::Error;
use crate::model::ALGIERS;

/// Without it, Excel reads the file in the machine's old code page and garbles Arabic.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Which spreadsheet an export is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CsvStyle {
    /// Commas between cells, and `1500.50`: for programs, and Excel set to English.
    #[default]
    Comma,
    /// Semicolons between cells, and `1500,50`: for Excel set to French.
    Semicolon,
}

/// Some lines of a file. The first ones come with the headings.
pub fn csv_chunk(
    headings: Option<impl IntoIterator<Item: AsRef<[u8]>>>,
    rows: impl Iterator<Item: IntoIterator<Item = String>>,
    style: CsvStyle,
) -> Result<Vec<u8>, Error> {
    let write = || {
        let start = headings.as_ref().map_or("", |_| BYTE_ORDER_MARK);
        let mut csv = csv::WriterBuilder::new()
            .delimiter(match style {
                CsvStyle::Comma => b',',
                CsvStyle::Semicolon => b';',
            })
            .terminator(csv::Terminator::CRLF)
            .from_writer(Vec::from(start));
        if let Some(headings) = headings {
            csv.write_record(headings)?;
        }
        for row in rows {
            csv.write_record(row)?;
        }
        csv.into_inner().map_err(csv::IntoInnerError::into_error)
    };
    write().map_err(|error| Error::corrupt("export", error))
}

/// An amount, with the style's decimal mark.
pub fn csv_money(amount: impl Display, style: CsvStyle) -> String {
    match style {
        CsvStyle::Comma => amount.to_string(),
        CsvStyle::Semicolon => amount.to_string().replace('.', ","),
    }
}

/// The time in Algiers, as `2027-01-15 09:30:00`.
pub fn csv_time(time: Timestamp) -> String {
    ALGIERS.to_datetime(time).strftime("%F %T").to_string()
}

/// Puts an apostrophe wherever a spreadsheet would start a formula: at the start of the cell,
/// and after a separator or a line break, for one that splits the file otherwise than we meant.
pub fn as_text(text: Option<&str>) -> String {
    let mut cell = String::new();
    let mut at_start = true;
    for character in text.unwrap_or_default().chars() {
        if at_start && matches!(character, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') {
            cell.push('\'');
        }
        at_start =
            matches!(character, ',' | ';' | '\t' | '\r' | '\n') || (at_start && character == '"');
        cell.push(character);
    }
    cell
}
