//! The filled cells of a tab, packed so that memory follows the content and not the cells' places.

use super::Unreadable;
use crate::limits::{
    MAX_CELL_CHARS, MAX_SHEET_CELLS, MAX_SHEET_COLUMNS, MAX_SHEET_ROWS, MAX_SHEET_TEXT_BYTES,
};
use crate::typed::western;

/// Titles, repeated headers and totals come on top of the bills.
const MAX_FILLED_ROWS: usize = MAX_SHEET_ROWS + MAX_SHEET_ROWS / 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The file says that it is text.
    Text,
    /// From a text file, where a number or a date is only what the spreadsheet showed of it.
    Untyped,
    Number,
    /// Written as in ISO 8601.
    Date,
    /// Such as `#DIV/0!`.
    Error,
}

/// A filled cell.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub(super) kind: Kind,
    /// The text, with the leading zeros or the prefix of a number's format.
    pub shown: &'a str,
    /// The value of a [`Kind::Number`].
    pub(super) number: f64,
}

#[derive(Default)]
pub(super) struct Grid {
    text: String,
    cells: Vec<PackedCell>,
    /// Apart, because most cells have none. It is sorted by the cell's position in `cells`.
    numbers: Vec<(u32, f64)>,
    rows: Vec<PackedRow>,
    width: usize,
}

struct PackedCell {
    text_end: u32,
    column: u16,
    kind: Kind,
}

struct PackedRow {
    number: u32,
    first_cell: u32,
    fields: Option<u16>,
}

/// A row that has a filled cell.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    grid: &'a Grid,
    position: usize,
}

impl<'a> Cell<'a> {
    pub(super) fn new(kind: Kind, shown: &'a str) -> Self {
        Self {
            kind,
            shown,
            number: 0.0,
        }
    }
}

impl Grid {
    /// Cells must come in reading order. A blank one is dropped, wherever it is.
    pub(super) fn push(&mut self, row: u32, column: usize, cell: Cell) -> Result<(), Unreadable> {
        let text = trimmed(cell.shown);
        if text.is_empty() {
            return Ok(());
        }
        let address = || format!("{}{row}", letter(column));
        if column >= MAX_SHEET_COLUMNS {
            return Err(Unreadable::TooManyColumns { cell: address() });
        }
        if text.len() > MAX_CELL_CHARS && text.chars().nth(MAX_CELL_CHARS).is_some() {
            return Err(Unreadable::CellTooLong { cell: address() });
        }
        if self.cells.len() == MAX_SHEET_CELLS || self.text.len() > MAX_SHEET_TEXT_BYTES {
            return Err(Unreadable::TooMuchContent);
        }
        let last = self.rows.last().zip(self.cells.last());
        let last = last.map(|(row, cell)| (row.number, usize::from(cell.column)));
        if last >= Some((row, column)) {
            return Err(Unreadable::Damaged);
        }
        let position = self.cells.len() as u32;
        if last.is_none_or(|(last_row, _)| last_row < row) {
            if self.rows.len() == MAX_FILLED_ROWS {
                return Err(Unreadable::TooManyRows);
            }
            self.rows.push(PackedRow {
                number: row,
                first_cell: position,
                fields: None,
            });
        }
        if cell.kind == Kind::Number {
            self.numbers.push((position, cell.number));
        }
        self.text.push_str(text);
        self.cells.push(PackedCell {
            text_end: self.text.len() as u32,
            column: column as u16,
            kind: cell.kind,
        });
        self.width = self.width.max(column + 1);
        Ok(())
    }

    /// Notes how many fields the line of a text file had, empty ones included.
    pub(super) fn end_line(&mut self, row: u32, fields: usize) {
        if let Some(last) = self.rows.last_mut().filter(|it| it.number == row) {
            last.fields = fields.try_into().ok();
        }
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    /// About how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.cells[..])
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn row(&self, number: u32) -> Option<Row<'_>> {
        let position = self.rows.binary_search_by_key(&number, |it| it.number);
        Some(Row {
            grid: self,
            position: position.ok()?,
        })
    }

    /// The filled rows under `row`, or all of them.
    pub(super) fn below(&self, row: Option<u32>) -> RowsBelow<'_> {
        let first = self.rows.partition_point(|it| Some(it.number) <= row);
        RowsBelow {
            grid: self,
            positions: first..self.rows.len(),
        }
    }

    fn cell_at(&self, position: usize) -> Cell<'_> {
        let PackedCell { text_end, kind, .. } = self.cells[position];
        let before = position.checked_sub(1);
        let start = before.map_or(0, |it| self.cells[it].text_end);
        let mut cell = Cell::new(kind, &self.text[start as usize..text_end as usize]);
        if kind == Kind::Number {
            let found = self
                .numbers
                .partition_point(|it| (it.0 as usize) < position);
            cell.number = self.numbers[found].1;
        }
        cell
    }
}

#[derive(Clone)]
pub(super) struct RowsBelow<'a> {
    grid: &'a Grid,
    positions: std::ops::Range<usize>,
}

impl<'a> Iterator for RowsBelow<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        Some(Row {
            grid: self.grid,
            position: self.positions.next()?,
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }
}

impl ExactSizeIterator for RowsBelow<'_> {}

impl<'a> Row<'a> {
    /// As the spreadsheet shows it.
    pub fn number(self) -> u32 {
        self.grid.rows[self.position].number
    }

    /// Whether this line of a text file is longer than its header, so that its values may have moved.
    pub fn overflows(self, header: Row) -> bool {
        header.fields().is_some_and(|expected| {
            self.fields() > Some(expected) && self.cells().any(|(column, _)| column >= expected)
        })
    }

    fn fields(self) -> Option<usize> {
        self.grid.rows[self.position].fields.map(usize::from)
    }

    /// The filled cells, each with its column.
    pub fn cells(self) -> impl ExactSizeIterator<Item = (usize, Cell<'a>)> {
        let grid = self.grid;
        let positions = self.positions();
        positions.map(move |it| (grid.cells[it].column.into(), grid.cell_at(it)))
    }

    pub fn cell(self, column: usize) -> Option<Cell<'a>> {
        let positions = self.positions();
        let cells = &self.grid.cells[positions.clone()];
        let found = cells.binary_search_by_key(&column, |it| it.column.into());
        Some(self.grid.cell_at(positions.start + found.ok()?))
    }

    fn positions(self) -> std::ops::Range<usize> {
        let Grid { rows, cells, .. } = self.grid;
        let next = rows.get(self.position + 1);
        rows[self.position].first_cell as usize
            ..next.map_or(cells.len(), |it| it.first_cell as usize)
    }
}

/// Without the spaces and invisible marks around it.
pub(super) fn trimmed(text: &str) -> &str {
    text.trim_matches(|it: char| it.is_whitespace() || is_invisible(it))
}

pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}' | '\u{feff}') || western(character).is_none()
}

/// `A` for 0, and `AA` for 26.
pub(super) fn letter(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    match column / 26 {
        0 => last.into(),
        rest => format!("{}{last}", letter(rest - 1)),
    }
}
