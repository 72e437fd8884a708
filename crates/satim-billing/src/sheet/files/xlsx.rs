//! Excel's workbooks, cell by cell. calamine's ranges are dense, so none is asked for.

use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::{Tabs, number_cell, number_text};
use crate::sheet::Unreadable;
use crate::sheet::grid::{Cell, Grid, Kind};

/// The serial number of 31 December 9999.
const LAST_DAY: f64 = 2_958_465.0;
const MAX_FORMAT_BYTES: usize = 255;

pub(super) fn read(bytes: &[u8], tabs: &mut Tabs) -> Result<(), Unreadable> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).or(Err(Unreadable::Damaged))?;
    for tab in workbook.sheets_metadata().to_vec() {
        if tab.typ == SheetType::WorkSheet && tab.visible == SheetVisible::Visible {
            tabs.offer(tab.name.clone(), || grid(&mut workbook, &tab.name))?;
        }
    }
    Ok(())
}

fn grid(workbook: &mut Xlsx<Cursor<&[u8]>>, tab: &str) -> Result<Grid, Unreadable> {
    let mut cells = workbook
        .worksheet_cells_reader(tab)
        .or(Err(Unreadable::Damaged))?;
    let formats = cells.styles().iter().map(|it| it.number_format.as_ref());
    let codes: Vec<_> = formats.map(|it| Code::of(&it?.format_code)).collect();
    let mut grid = Grid::default();
    while let Some((cell, style)) = cells
        .next_cell_with_style_id()
        .or(Err(Unreadable::Damaged))?
    {
        let (row, column) = cell.get_position();
        let mut push = |cell: Cell| grid.push(row.saturating_add(1), column as usize, cell);
        let mut push_number = |number: f64| {
            let code = codes.get(style).and_then(Option::as_ref);
            let formatted = code.map(|it| it.show(number)).unwrap_or_default();
            push(number_cell(number, &number_text(number, &formatted)))
        };
        match cell.get_value() {
            DataRef::Empty => Ok(()),
            DataRef::Int(number) => push_number(*number as f64),
            DataRef::Float(number) => push_number(*number),
            DataRef::SharedString(text) => push(Cell::new(Kind::Text, text)),
            DataRef::String(text) | DataRef::DurationIso(text) => push(Cell::new(Kind::Text, text)),
            DataRef::Bool(it) => push(Cell::new(Kind::Text, if *it { "TRUE" } else { "FALSE" })),
            DataRef::DateTime(moment) => push(Cell::new(Kind::Date, &day_of(moment))),
            DataRef::DateTimeIso(moment) => push(Cell::new(Kind::Date, moment)),
            DataRef::Error(error) => push(Cell::new(Kind::Error, &error.to_string())),
        }?;
    }
    Ok(grid)
}

fn day_of(moment: &ExcelDateTime) -> String {
    if !(0.0..=LAST_DAY).contains(&moment.as_f64()) {
        // As Excel shows it.
        return "########".into();
    }
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    format!("{year:04}-{month:02}-{day:02}")
}

/// A format that pads a number with zeros, after some fixed text or none: `0000`, `"F-"0000`.
struct Code {
    prefix: String,
    digits: usize,
}

impl Code {
    fn of(format: &str) -> Option<Self> {
        let format = format
            .split(';')
            .next()
            .filter(|it| it.len() <= MAX_FORMAT_BYTES)?;
        let mut characters = format.chars();
        let (mut prefix, mut digits) = (String::new(), 0);
        while let Some(character) = characters.next() {
            match character {
                '0' => digits += 1,
                _ if digits > 0 => return None,
                '#' => {}
                '"' => prefix.extend(characters.by_ref().take_while(|it| *it != '"')),
                '\\' => prefix.extend(characters.next()),
                '-' | '/' | ' ' => prefix.push(character),
                _ => return None,
            }
        }
        Some(Self { prefix, digits })
    }

    fn show(&self, number: f64) -> String {
        format!("{}{number:0digits$}", self.prefix, digits = self.digits)
    }
}
