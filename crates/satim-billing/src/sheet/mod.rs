//! Turns the bytes of an XLSX, ODS or text file into bills, or into rows for another reader. It needs
//! no database, and it blocks.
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
mod other;
mod recognising;
mod rows;
mod skipping;
mod unreadable;
mod values;

use std::fmt;

pub use cause::{Cause, RowError};
pub use grid::{Cell, Row};
use grid::{Grid, letter};
pub use headers::header_keys;
pub use mapping::{Mapping, Role};
pub use rows::Rows;
pub use unreadable::Unreadable;
pub use values::words;

use crate::limits::MAX_SHEET_ROWS;

/// Every fault in a column repeats its header.
const SHOWN_CHARS: usize = 80;

/// The filled cells of one tab. `Debug` shows none of them, because they hold people's details.
pub struct Sheet {
    grid: Grid,
    tabs: Vec<String>,
    tab: Option<String>,
    recognised: Mapping,
}

/// A column that has something in it, for the person who says what it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SheetColumn {
    /// From 0, as a [`Mapping`] counts.
    pub index: usize,
    /// As the spreadsheet shows it: `A`, `B` and so on.
    pub letter: String,
    /// As it is written.
    pub header: Option<String>,
    /// Its first value.
    pub example: Option<String>,
}

impl SheetColumn {
    /// The index of the column that has this letter or header, or else the end of a sentence.
    pub fn find(columns: &[Self], wanted: &str) -> Result<usize, &'static str> {
        let lower = wanted.to_lowercase();
        let by_letter = columns.iter().filter(|it| it.letter == wanted);
        let is_headed = |it: &&SheetColumn| {
            it.header
                .as_ref()
                .is_some_and(|it| it.to_lowercase() == lower)
        };
        let by_header = columns.iter().filter(is_headed);
        let by_small_letter = columns
            .iter()
            .filter(|it| it.letter.to_lowercase() == lower);
        let candidates: [Vec<_>; 3] = [
            by_letter.collect(),
            by_header.collect(),
            by_small_letter.collect(),
        ];
        match candidates
            .iter()
            .find(|it| !it.is_empty())
            .map(Vec::as_slice)
        {
            Some([only]) => Ok(only.index),
            Some(_) => Err("is the header of several columns: give a letter"),
            None => Err("is neither the letter nor the header of a column of this sheet"),
        }
    }
}

impl Sheet {
    /// Reads `tab`, or else the first visible tab with columns of references and amounts, or else
    /// the first that is not empty. The content tells the format. A text file ignores `tab`.
    pub fn read(bytes: &[u8], tab: Option<&str>) -> Result<Self, Unreadable> {
        let sought = files::Sought {
            tab,
            known_headers: recognising::known_headers,
            is_in: &recognising::has_bills,
        };
        let mut sheet = Self::open(bytes, sought)?;
        sheet.recognised = sheet.recognised_under(sheet.header_row());
        if sheet.grid.len() > MAX_SHEET_ROWS && skipping::has_too_many_bills(&sheet) {
            return Err(Unreadable::TooManyRows);
        }
        Ok(sheet)
    }

    /// It finds the header, and gives no column a role.
    fn open(bytes: &[u8], sought: files::Sought) -> Result<Self, Unreadable> {
        let files::Opened { grid, tabs, tab } = files::open(bytes, sought)?;
        if grid.len() == 0 {
            return Err(Unreadable::Empty);
        }
        Ok(Self {
            recognised: Mapping::new(recognising::header_row(&grid, sought.known_headers)),
            grid,
            tabs,
            tab,
        })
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

    /// The columns that have a value, or a header in `header_row`.
    pub fn columns_under(&self, header_row: Option<u32>) -> Vec<SheetColumn> {
        let mut examples = vec![None; self.grid.width()];
        for (index, cell) in self.grid.below(header_row).flat_map(Row::cells) {
            examples[index].get_or_insert_with(|| shortened(cell.shown));
        }
        let column = |(index, example)| SheetColumn {
            index,
            letter: letter(index),
            header: self.header(header_row, index),
            example,
        };
        let columns = examples.into_iter().enumerate().map(column);
        columns
            .filter(|it| it.header.is_some() || it.example.is_some())
            .collect()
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
        Some(shortened(self.grid.row(row?)?.cell(column)?.shown))
    }
}

fn shortened(text: &str) -> String {
    text.chars().take(SHOWN_CHARS).collect()
}

impl fmt::Debug for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sheet = f.debug_struct("Sheet");
        sheet
            .field("rows", &self.grid.len())
            .finish_non_exhaustive()
    }
}
