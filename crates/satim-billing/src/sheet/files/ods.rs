//! OpenDocument spreadsheets.
//!
//! calamine is not used for them. It builds dense grids of all the tabs at once, so that a file of
//! one kilobyte can take gigabytes, and it drops what a cell shows, such as the zeros of `0012`.

use std::collections::HashSet;
use std::io::Read;

use super::archive::Archive;
use super::xml::{Tag, Xml, unescaped};
use super::{Tabs, number_cell, number_text};
use crate::limits::{MAX_CELL_CHARS, MAX_SHEET_COLUMNS, MAX_TABS};
use crate::sheet::Unreadable;
use crate::sheet::grid::{Cell, Grid, Kind, letter, trimmed};

/// A cell's text is cut here, where it is certainly too long.
const MAX_TEXT_BYTES: usize = 4 * MAX_CELL_CHARS + 4;

pub(super) fn read(archive: &mut Archive, tabs: &mut Tabs) -> Result<(), Unreadable> {
    check_manifest(archive)?;
    let mut xml = Xml::new(
        archive
            .by_name("content.xml")
            .or(Err(Unreadable::Damaged))?,
    )?;
    let mut hidden_styles = HashSet::new();
    let mut style = String::new();
    let mut is_spreadsheet = false;
    while let Some(tag) = xml.next()? {
        let attribute = |name| tag.attribute(name).unwrap_or_default().into_owned();
        match tag.name {
            "style:style" => style = attribute("style:name"),
            "style:table-properties" if attribute("table:display") == "false" => {
                hidden_styles.insert(std::mem::take(&mut style));
                if hidden_styles.len() > MAX_TABS {
                    return Err(Unreadable::TooMuchContent);
                }
            }
            "office:spreadsheet" => is_spreadsheet = true,
            "table:table" if is_spreadsheet && !tag.is_empty => {
                // A table with no name of its own is the copy of another file's, kept for a formula.
                let name = attribute("table:name");
                let is_copy = name.is_empty() || name.starts_with("'file:");
                if !is_copy && !hidden_styles.contains(&attribute("table:style-name")) {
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
    let mut xml = Xml::new(manifest)?;
    while let Some(tag) = xml.next()? {
        if tag.name == "manifest:encryption-data" {
            return Err(Unreadable::Password);
        }
    }
    Ok(())
}

/// Repeats of empty rows and cells only move the position.
fn grid(xml: &mut Xml<impl Read>) -> Result<Grid, Unreadable> {
    let mut grid = Grid::default();
    let mut filled: Vec<(usize, Content)> = Vec::new();
    let (mut row, mut rows, mut column) = (1_u32, 1, 0_usize);
    loop {
        let tag = xml.expect()?;
        match tag.name {
            "/table:table" => return Ok(grid),
            "table:table-row" => {
                (rows, column) = (count(&tag, "table:number-rows-repeated")?, 0);
                if tag.is_empty {
                    row = row.saturating_add(rows);
                }
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let columns = count(&tag, "table:number-columns-repeated")? as usize;
                let mut content = Content::of(&tag)?;
                // What a merged cell covers is not shown.
                let is_covered = tag.name != "table:table-cell";
                if !tag.is_empty {
                    content.read_text(xml)?;
                }
                content.settle();
                let end = column.saturating_add(columns);
                if !is_covered && !trimmed(&content.text).is_empty() {
                    if end > MAX_SHEET_COLUMNS {
                        let cell = format!("{}{row}", letter(column.max(MAX_SHEET_COLUMNS)));
                        return Err(Unreadable::TooManyColumns { cell });
                    }
                    filled.extend((column..end - 1).map(|it| (it, content.clone())));
                    filled.push((end - 1, content));
                }
                column = end;
            }
            "/table:table-row" => {
                let end = row.saturating_add(rows);
                for number in (row..end).take_while(|_| !filled.is_empty()) {
                    for (column, content) in &filled {
                        grid.push(number, *column, content.cell())?;
                    }
                }
                filled.clear();
                row = end;
            }
            _ => {}
        }
    }
}

fn count(tag: &Tag, attribute: &str) -> Result<u32, Unreadable> {
    let count = tag
        .attribute(attribute)
        .map_or(Some(1), |it| it.parse().ok());
    count.filter(|it| *it > 0).ok_or(Unreadable::Damaged)
}

#[derive(Clone, Default)]
struct Content {
    text: String,
    number: Option<f64>,
    /// A date, or a text that is not written as paragraphs.
    value: Option<String>,
    is_date: bool,
    is_error: bool,
}

impl Content {
    fn of(tag: &Tag) -> Result<Self, Unreadable> {
        let mut content = Self::default();
        for (name, value) in tag.attributes() {
            match name {
                "office:value" => {
                    content.number = Some(value.parse().or(Err(Unreadable::Damaged))?)
                }
                "office:date-value" => {
                    content.value = value.split('T').next().map(String::from);
                    content.is_date = true;
                }
                "office:string-value" if !value.is_empty() => {
                    content.value = Some(unescaped(value).into())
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
            let tag = xml.expect()?;
            if tag.name.starts_with('/') {
                let Some(outer) = depth.checked_sub(1) else {
                    return Ok(());
                };
                depth = outer;
                is_in_paragraph &= depth > 0;
            } else {
                if depth == 0 && tag.name == "text:p" {
                    self.append("\n");
                    is_in_paragraph = !tag.is_empty;
                }
                depth += usize::from(!tag.is_empty);
            }
            if is_in_paragraph {
                match tag.name {
                    "text:s" => self
                        .append(&" ".repeat(MAX_TEXT_BYTES.min(count(&tag, "text:c")? as usize))),
                    "text:tab" => self.append("\t"),
                    "text:line-break" => self.append("\n"),
                    _ => {}
                }
                self.append(&tag.text());
            }
        }
    }

    fn append(&mut self, text: &str) {
        if self.text.len() <= MAX_TEXT_BYTES {
            self.text.push_str(text);
        }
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
