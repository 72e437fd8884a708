//! Why a whole file is refused.

use std::fmt;

use crate::limits::{
    MAX_CELL_CHARS, MAX_SHEET_BYTES, MAX_SHEET_COLUMNS, MAX_SHEET_ROWS, MAX_UNPACKED_BYTES,
};

/// Why no row of a file can be read. The text says what to do about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Empty,
    TooLarge,
    TooLargeUnpacked,
    TooManyRows,
    /// `cell` is an address such as `XFD3`.
    TooManyColumns {
        cell: String,
    },
    CellTooLong {
        cell: String,
    },
    /// Too many cells, tabs or styles, or too much text.
    TooMuchContent,
    /// XLS, or another binary format of Office.
    OldFormat,
    Password,
    Pdf,
    Image,
    NotASheet,
    Damaged,
    /// Text that is not valid in the encoding that it seems to have.
    Encoding,
    /// A quotation mark in a text file that would swallow the rows after it.
    OpenQuote {
        row: u32,
    },
    NoSuchTab {
        tab: String,
    },
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const COPY: &str = "Copy the columns to import into a new workbook.";
        const SEND: &str = "Use the spreadsheet itself, saved as XLSX, ODS or CSV.";
        match self {
            Self::Empty => write!(
                f,
                "The sheet is empty. Choose the file or the tab that has the rows to import."
            ),
            Self::TooLarge => write!(
                f,
                "The file is larger than {} MiB. Split it, or remove its pictures and other tabs.",
                MAX_SHEET_BYTES >> 20
            ),
            Self::TooLargeUnpacked => write!(
                f,
                "The file unpacks to more than {} MiB. {COPY}",
                MAX_UNPACKED_BYTES >> 20
            ),
            Self::TooManyRows => write!(
                f,
                "The sheet has more than {MAX_SHEET_ROWS} rows. Split it into several files."
            ),
            Self::TooManyColumns { cell } => write!(
                f,
                "Cell {cell} is beyond the first {MAX_SHEET_COLUMNS} columns. Delete what is there."
            ),
            Self::CellTooLong { cell } => write!(
                f,
                "Cell {cell} has more than {MAX_CELL_CHARS} characters. Shorten it."
            ),
            Self::TooMuchContent => {
                write!(f, "The file has too many cells, tabs or styles. {COPY}")
            }
            Self::OldFormat => write!(
                f,
                "The file is in a format that cannot be read, such as XLS. Open it, and save it as XLSX."
            ),
            Self::Password => write!(
                f,
                "The file is protected by a password. Save a copy without one."
            ),
            Self::Pdf => write!(f, "The file is a PDF. {SEND}"),
            Self::Image => write!(f, "The file is a picture. {SEND}"),
            Self::NotASheet => write!(f, "The file is not an XLSX, ODS or CSV sheet. {SEND}"),
            Self::Damaged => write!(
                f,
                "The file is damaged or incomplete. Open it, and save it again."
            ),
            Self::Encoding => write!(
                f,
                "Some letters of the file cannot be read. Save it as XLSX, or as CSV UTF-8."
            ),
            Self::OpenQuote { row } => write!(
                f,
                "Row {row} opens a quotation mark that is never closed. Remove it, or save the sheet as XLSX."
            ),
            Self::NoSuchTab { tab } => write!(
                f,
                "The file has no visible tab named {tab:?}. Choose one of its tabs."
            ),
        }
    }
}

impl std::error::Error for Unreadable {}
