//! Turns the bytes of an XLSX, ODS or text file into bills. It needs no database, and it blocks.
//!
//! ```
//! use satim_billing::sheet::Sheet;
//!
//! let sheet = Sheet::read("Référence;Montant\n0012;12 400,00 DA\n".as_bytes(), None)?;
//! let (row, bill) = sheet.rows(&sheet.recognised()).next().unwrap().unwrap();
//! assert_eq!((row, &*bill.reference, bill.amount.centimes()), (2, "0012", 1_240_000));
//! # Ok::<(), satim_billing::sheet::Unreadable>(())
//! ```

mod cause;
mod files;
mod grid;
mod headers;
mod mapping;
mod recognising;
mod rows;
mod skipping;
mod unreadable;
mod values;

use std::fmt;

use serde::Serialize;

pub use cause::{Cause, RowError};
use grid::{Grid, Row, letter};
pub use mapping::{Mapping, Role};
pub use rows::Rows;
pub use unreadable::Unreadable;

use crate::limits::MAX_SHEET_ROWS;

const EXAMPLES: usize = 3;

/// The filled cells of one tab. `Debug` shows none of them, because they hold people's details.
pub struct Sheet {
    grid: Grid,
    tabs: Vec<String>,
    tab: Option<String>,
    recognised: Mapping,
}

/// A column that has something in it, for the person who says what it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SheetColumn {
    /// From 0, as a [`Mapping`] counts.
    pub index: usize,
    /// As the spreadsheet shows it: `A`, `B` and so on.
    pub letter: String,
    /// As it is written.
    pub header: Option<String>,
    /// Its first few values.
    pub examples: Vec<String>,
}

impl Sheet {
    /// Reads `tab`, or else the first visible tab with columns of references and amounts, or else
    /// the first that is not empty. The content tells the format. A text file ignores `tab`.
    pub fn read(bytes: &[u8], tab: Option<&str>) -> Result<Self, Unreadable> {
        let files::Opened { grid, tabs, tab } = files::open(bytes, tab)?;
        if grid.len() == 0 {
            return Err(Unreadable::Empty);
        }
        let recognised = recognising::mapping(&grid, recognising::header_row(&grid));
        let sheet = Self {
            grid,
            tabs,
            tab,
            recognised,
        };
        if sheet.len() > MAX_SHEET_ROWS && skipping::has_too_many_bills(&sheet) {
            return Err(Unreadable::TooManyRows);
        }
        Ok(sheet)
    }

    /// The names of the visible tabs. A text file has none.
    pub fn tabs(&self) -> &[String] {
        &self.tabs
    }

    /// The tab that was read.
    pub fn tab(&self) -> Option<&str> {
        self.tab.as_deref()
    }

    /// The row that was recognised as the header.
    pub fn header_row(&self) -> Option<u32> {
        self.recognised.header_row
    }

    /// What the headers say.
    pub fn recognised(&self) -> Mapping {
        self.recognised.clone()
    }

    /// What the headers say, if they are in another row than the one recognised.
    pub fn recognised_under(&self, header_row: Option<u32>) -> Mapping {
        recognising::mapping(&self.grid, header_row)
    }

    /// The columns that have a header or a value.
    pub fn columns(&self) -> Vec<SheetColumn> {
        self.columns_under(self.header_row())
    }

    /// The columns, if the header is in another row than the one recognised.
    pub fn columns_under(&self, header_row: Option<u32>) -> Vec<SheetColumn> {
        let mut examples = vec![Vec::new(); self.grid.width()];
        for (index, cell) in self.grid.below(header_row).flat_map(Row::cells) {
            if examples[index].len() < EXAMPLES {
                examples[index].push(cell.shown.to_owned());
            }
        }
        let column = |(index, examples)| SheetColumn {
            index,
            letter: letter(index),
            header: self.header(header_row, index),
            examples,
        };
        let columns = examples.into_iter().enumerate().map(column);
        columns
            .filter(|it| it.header.is_some() || !it.examples.is_empty())
            .collect()
    }

    /// How many rows under the recognised header have something in them, totals included.
    pub fn len(&self) -> usize {
        self.grid.below(self.header_row()).len()
    }

    /// Whether nothing is under the header.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each row's number and bill, or all its faults. A fault in the mapping comes alone, with the
    /// number of the header's row.
    pub fn rows(&self, mapping: &Mapping) -> Rows<'_> {
        Rows::new(self, mapping.clone())
    }

    /// A fault that is found later in a row's cell, such as a reference that is in use.
    pub fn error(&self, mapping: &Mapping, row: u32, role: Role, cause: Cause) -> RowError {
        let column = mapping.column(role);
        RowError {
            row,
            column: column.map(|it| self.column_name(mapping, it)),
            cause,
        }
    }

    fn column_name(&self, mapping: &Mapping, column: usize) -> String {
        self.header(mapping.header_row, column)
            .unwrap_or_else(|| letter(column))
    }

    fn header(&self, row: Option<u32>, column: usize) -> Option<String> {
        Some(self.grid.row(row?)?.cell(column)?.shown.to_owned())
    }
}

impl fmt::Debug for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sheet = f.debug_struct("Sheet");
        sheet.field("len", &self.len()).finish_non_exhaustive()
    }
}
