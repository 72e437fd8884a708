use super::WIDTH;
use crate::Error;
use crate::font::{BOLD, REGULAR};
use crate::layout::{INK, PAGE_HEIGHT, PANEL, RULE, Shape};
use crate::paragraph::{Line, Style, wrap};
use crate::sheet::Sheet;

const TEXT_SIZE: f32 = 9.5;
/// On each side of a cell.
const PADDING: f32 = 4.0;
/// Above and below a row.
const GAP: f32 = 0.8;
/// A row up to this height stays on one page. A taller one is cut between two lines.
const TALLEST_WHOLE_ROW: f32 = PAGE_HEIGHT / 4.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    headings: Vec<String>,
    are_figures: Vec<bool>,
    rows: Vec<Row>,
}

#[derive(Clone, Debug)]
struct Row {
    cells: Vec<String>,
    is_bold: bool,
}

/// The lines that lie side by side in a row, each with its indent.
struct Band {
    height: f32,
    lines: Vec<(f32, Line)>,
}

/// The width of a cell, when it wraps at every space and when it does not wrap.
struct Need {
    least: f32,
    most: f32,
}

impl Table {
    pub(super) fn add_column(&mut self, heading: String, is_figures: bool) {
        self.headings.push(heading);
        self.are_figures.push(is_figures);
    }

    pub(super) fn add_row(&mut self, cells: Vec<String>, is_bold: bool) {
        self.rows.push(Row { cells, is_bold });
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &String> {
        (self.headings.iter()).chain(self.rows.iter().flat_map(|row| &row.cells))
    }

    pub(super) fn draw(&self, sheet: &mut Sheet) -> Result<(), Error> {
        if (self.rows.iter()).any(|row| row.cells.len() > self.headings.len()) {
            let cause = "a row has more cells than the table has columns";
            return Err(Error::Typesetting(cause.to_owned()));
        }
        let widths = self.widths(sheet)?;
        let mut headed_page = 0;
        for row in &self.rows {
            let bands = self.bands(&row.cells, style(sheet, row.is_bold), &widths)?;
            let height = height(&bands);
            if height <= TALLEST_WHOLE_ROW {
                sheet.make_room(height);
            }
            for band in bands {
                sheet.make_room(band.height);
                if sheet.page_number() != headed_page {
                    self.draw_headings(sheet, &widths, height.min(TALLEST_WHOLE_ROW))?;
                    headed_page = sheet.page_number();
                }
                band.draw(sheet, row.is_bold);
            }
            sheet.fill(0.0, [WIDTH, 0.5], RULE);
        }
        if self.rows.is_empty() {
            self.draw_headings(sheet, &widths, 0.0)?;
        }
        Ok(())
    }

    /// They never end a page: `below` is the room that they need under them.
    fn draw_headings(&self, sheet: &mut Sheet, widths: &[f32], below: f32) -> Result<(), Error> {
        let bands = self.bands(&self.headings, style(sheet, true), widths)?;
        sheet.make_room(height(&bands) + below);
        for band in bands {
            sheet.make_room(band.height);
            band.draw(sheet, true);
        }
        Ok(())
    }

    /// Each column first gets room for its longest word, so that no id or amount is cut. What is
    /// left goes to the columns whose cells would wrap, in equal shares.
    fn widths(&self, sheet: &Sheet) -> Result<Vec<f32>, Error> {
        let mut needs = Vec::new();
        for heading in &self.headings {
            let least = Need::of(heading, style(sheet, true))?.least;
            needs.push(Need { least, most: least });
        }
        for row in &self.rows {
            for (cell, column) in row.cells.iter().zip(&mut needs) {
                let need = Need::of(cell, style(sheet, row.is_bold))?;
                column.least = column.least.max(need.least);
                column.most = column.most.max(need.most);
            }
        }
        let (count, least) = (needs.len(), needs.iter().map(|it| it.least).sum::<f32>());
        if least > WIDTH {
            return Ok(needs.iter().map(|it| it.least * WIDTH / least).collect());
        }
        let mut modest_first: Vec<_> = needs.iter_mut().collect();
        modest_first.sort_by(|a, b| (a.most - a.least).total_cmp(&(b.most - b.least)));
        let mut left = WIDTH - least;
        for (done, need) in modest_first.into_iter().enumerate() {
            need.most = need.most.min(need.least + left / (count - done) as f32);
            left -= need.most - need.least;
        }
        Ok(needs
            .iter()
            .map(|it| it.most + left / count as f32)
            .collect())
    }

    fn bands(&self, cells: &[String], style: Style, widths: &[f32]) -> Result<Vec<Band>, Error> {
        let mut bands: Vec<Band> = Vec::new();
        let mut start = 0.0;
        for ((cell, width), is_figures) in cells.iter().zip(widths).zip(&self.are_figures) {
            let lines = wrap(cell, style, width - 2.0 * PADDING)?;
            for (index, line) in lines.into_iter().enumerate() {
                if index == bands.len() {
                    let height = line.height() + if index == 0 { 2.0 * GAP } else { 0.0 };
                    let lines = Vec::new();
                    bands.push(Band { height, lines });
                }
                // Figures line up on the right in Arabic too, so that units stand under units.
                let indent = match *is_figures && style.direction.is_ltr() {
                    true => start + width - PADDING - line.width(),
                    false => start + PADDING,
                };
                bands[index].lines.push((indent, line));
            }
            start += width;
        }
        Ok(bands)
    }
}

impl Need {
    fn of(text: &str, style: Style) -> Result<Self, Error> {
        let widest = |text: &str| -> Result<f32, Error> {
            let lines = wrap(text, style, f32::MAX)?;
            Ok(lines.iter().map(Line::width).fold(0.0, f32::max) + 2.0 * PADDING + 1.0)
        };
        let most = widest(text)?;
        // A text that wraps keeps one em spare.
        let longest_word = widest(&text.replace(' ', "\n"))? + style.size;
        let least = longest_word.min(most).min(WIDTH / 2.0);
        Ok(Self { least, most })
    }
}

impl Band {
    fn draw(self, sheet: &mut Sheet, is_shaded: bool) {
        let top = sheet.y;
        if is_shaded {
            // It starts under the rule above, and overlaps the next band, so that no hairline shows.
            sheet.y += 0.5;
            sheet.fill(0.0, [WIDTH, self.height + 0.2], PANEL);
        }
        for (indent, line) in self.lines {
            sheet.y = top + (self.height - line.height()) / 2.0;
            sheet.place(indent, line.width(), Shape::Text(line));
        }
        sheet.y = top + self.height;
    }
}

fn height(bands: &[Band]) -> f32 {
    bands.iter().map(|band| band.height).sum()
}

fn style(sheet: &Sheet, is_bold: bool) -> Style {
    sheet.quoted(if is_bold { &BOLD } else { &REGULAR }, TEXT_SIZE, INK)
}
