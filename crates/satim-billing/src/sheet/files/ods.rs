//! OpenDocument spreadsheets.
//!
//! calamine is not used for them. It builds dense grids of all the tabs at once, so that a file of
//! one kilobyte can take gigabytes, and it drops what a cell shows, such as the zeros of `0012`.

use std::collections::HashSet;
use std::io::Read;
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};

use super::archive::Archive;
use super::xml::{Xml, attribute, attributes, unescaped};
use super::{Tabs, number_cell, number_text};
use crate::limits::{MAX_CELL_CHARS, MAX_SHEET_COLUMNS, MAX_TABS};
use crate::sheet::Unreadable;
use crate::sheet::grid::{Cell, Grid, Kind, letter, trimmed};

/// A cell's text is cut here, where it is certainly too long.
const MAX_TEXT_BYTES: usize = 4 * MAX_CELL_CHARS + 4;
/// A longer run of spaces means nothing more.
const MAX_SPACES: u32 = 80;

pub(super) fn read(archive: &mut Archive, tabs: &mut Tabs) -> Result<(), Unreadable> {
    check_manifest(archive)?;
    let content = archive.by_name("content.xml");
    let mut xml = Xml::new(content.or(Err(Unreadable::Damaged))?);
    let (mut hidden_styles, mut style) = (HashSet::new(), String::new());
    let mut is_spreadsheet = false;
    while let Some(event) = xml.next()? {
        let Event::Start(tag) = event else { continue };
        match tag.name().0 {
            "style:style" => style = attribute(&tag, "style:name")?,
            "style:table-properties" if attribute(&tag, "table:display")? == "false" => {
                hidden_styles.insert(std::mem::take(&mut style));
                if hidden_styles.len() > MAX_TABS {
                    return Err(Unreadable::TooMuchContent);
                }
            }
            "office:spreadsheet" => is_spreadsheet = true,
            "table:table" if is_spreadsheet => {
                // A table with no name of its own is the copy of another file's, kept for a formula.
                let name = attribute(&tag, "table:name")?;
                let is_copy = name.is_empty() || name.starts_with("'file:");
                if !is_copy && !hidden_styles.contains(&attribute(&tag, "table:style-name")?) {
                    tabs.offer(name, || grid(&mut xml))?;
                }
            }
            _ => {}
        }
    }
    is_spreadsheet.then_some(()).ok_or(Unreadable::NotASheet)
}

fn check_manifest(archive: &mut Archive) -> Result<(), Unreadable> {
    let Ok(manifest) = archive.by_name("META-INF/manifest.xml") else {
        return Ok(());
    };
    let mut xml = Xml::new(manifest);
    while let Some(event) = xml.next()? {
        if matches!(event, Event::Start(tag) if tag.name().0 == "manifest:encryption-data") {
            return Err(Unreadable::Password);
        }
    }
    Ok(())
}

/// Repeats of empty rows and cells only move the position.
fn grid(xml: &mut Xml<impl Read>) -> Result<Grid, Unreadable> {
    let (mut grid, mut row) = (Grid::default(), 1_u32);
    loop {
        let repeats = match xml.expect()? {
            Event::End(tag) if tag.name().0 == "table:table" => return Ok(grid),
            Event::Start(tag) if tag.name().0 == "table:table-row" => {
                count(&tag, "table:number-rows-repeated")?
            }
            _ => continue,
        };
        let (filled, end) = (filled_cells(xml, row)?, row.saturating_add(repeats));
        for number in (row..end).take_while(|_| !filled.is_empty()) {
            for (columns, content) in &filled {
                for column in columns.clone() {
                    grid.push(number, column, content.cell())?;
                }
            }
        }
        row = end;
    }
}

/// Reads to the end of the row.
fn filled_cells(
    xml: &mut Xml<impl Read>,
    row: u32,
) -> Result<Vec<(Range<usize>, Content)>, Unreadable> {
    let (mut filled, mut column) = (Vec::new(), 0_usize);
    loop {
        let tag = match xml.expect()? {
            Event::End(_) => return Ok(filled),
            Event::Start(tag) => tag,
            _ => continue,
        };
        let end = column.saturating_add(count(&tag, "table:number-columns-repeated")? as usize);
        // The others are what a merged cell covers.
        let is_shown = tag.name().0 == "table:table-cell";
        let mut content = Content::of(&tag)?;
        content.read_text(xml)?;
        content.settle();
        if is_shown && !trimmed(&content.text).is_empty() {
            if end > MAX_SHEET_COLUMNS {
                let cell = format!("{}{row}", letter(column.max(MAX_SHEET_COLUMNS)));
                return Err(Unreadable::TooManyColumns { cell });
            }
            filled.push((column..end, content));
        }
        column = end;
    }
}

fn count(tag: &BytesStart, name: &str) -> Result<u32, Unreadable> {
    let found = attributes(tag).find(|it| it.0 == name);
    let count = found.map_or(Some(1), |it| it.1.parse().ok());
    count.filter(|it| *it > 0).ok_or(Unreadable::Damaged)
}

#[derive(Default)]
struct Content {
    text: String,
    number: Option<f64>,
    /// A date, or a text that is not written as paragraphs.
    value: Option<String>,
    is_date: bool,
    is_error: bool,
}

impl Content {
    fn of(tag: &BytesStart) -> Result<Self, Unreadable> {
        let mut content = Self::default();
        for (name, value) in attributes(tag) {
            match name {
                "office:value" => {
                    content.number = Some(value.parse().or(Err(Unreadable::Damaged))?)
                }
                "office:date-value" => {
                    content.value = value.split('T').next().map(String::from);
                    content.is_date = true;
                }
                "office:string-value" if !value.is_empty() => {
                    content.value = Some(unescaped(&value)?)
                }
                "office:value-type" | "calcext:value-type" => content.is_error |= value == "error",
                _ => {}
            }
        }
        Ok(content)
    }

    /// Reads to the end of the cell. Its comments and drawings have paragraphs too, but deeper.
    fn read_text(&mut self, xml: &mut Xml<impl Read>) -> Result<(), Unreadable> {
        let (mut depth, mut is_in_paragraph) = (0_usize, false);
        loop {
            match xml.expect()? {
                Event::End(_) if depth == 0 => return Ok(()),
                Event::End(_) => {
                    depth -= 1;
                    is_in_paragraph &= depth > 0;
                }
                Event::Start(tag) => {
                    is_in_paragraph |= depth == 0 && tag.name().0 == "text:p";
                    depth += 1;
                    match tag.name().0 {
                        _ if !is_in_paragraph => {}
                        "text:p" | "text:line-break" => self.append("\n"),
                        "text:tab" => self.append("\t"),
                        "text:s" => {
                            let spaces = count(&tag, "text:c")?.min(MAX_SPACES);
                            self.append(&" ".repeat(spaces as usize));
                        }
                        _ => {}
                    }
                }
                _ if !is_in_paragraph => {}
                Event::Text(text) => self.append(&text),
                Event::CData(text) => self.append(&text),
                Event::GeneralRef(entity) => self.append(&unescaped(&format!("&{};", &*entity))?),
                _ => {}
            }
        }
    }

    fn append(&mut self, text: &str) {
        let room = MAX_TEXT_BYTES.saturating_sub(self.text.len());
        self.text.push_str(&text[..text.ceil_char_boundary(room)]);
    }

    /// The value takes the place of what the cell shows of it.
    fn settle(&mut self) {
        match (self.value.take(), self.number) {
            _ if self.is_error => {}
            (Some(value), _) => self.text = value,
            (None, Some(number)) => self.text = number_text(number, trimmed(&self.text)),
            (None, None) => {}
        }
    }

    fn cell(&self) -> Cell<'_> {
        match self.number {
            _ if self.is_error => Cell::new(Kind::Error, &self.text),
            _ if self.is_date => Cell::new(Kind::Date, &self.text),
            Some(number) => number_cell(number, &self.text),
            None => Cell::new(Kind::Text, &self.text),
        }
    }
}
