//! A report: a title, a few facts, and a table that runs over as many pages as it needs.

mod table;

use self::table::Table;
use crate::font::{BOLD, REGULAR};
use crate::layout::{INK, Item, MUTED, PAGE_HEIGHT, PAGE_WIDTH, Shape};
use crate::paragraph::{Line, wrap};
use crate::receipt::DEFAULT_COLOR;
use crate::sheet::Sheet;
use crate::{Error, Language, MAX_TEXT_CHARS, pdf};

const MARGIN: f32 = 38.0;
const WIDTH: f32 = PAGE_WIDTH - 2.0 * MARGIN;
const LABEL_WIDTH: f32 = 150.0;
const TEXT_SIZE: f32 = 10.0;
const RED: [u8; 3] = [0xa4, 0x1e, 0x1e];

/// What a report says. Every text is plain, and is already translated.
///
/// One page holds six facts, a month of days with its total, and a note of two lines.
///
/// ```
/// use satim_receipt::{Language, Report};
///
/// let pdf = Report::new(Language::French, "Librairie de l’Aurès", "Janvier 2027")
///     .fact("Devise", "DZD")
///     .column("Jour")
///     .figures("Encaissé")
///     .row(["06/01/2027", "18 500,00"])
///     .bold_row(["Total", "18 500,00"])
///     .note("Les jours sont ceux d’Alger.")
///     .to_pdf()?;
/// assert!(pdf.starts_with(b"%PDF"));
/// # Ok::<(), satim_receipt::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Report {
    language: Language,
    shop: String,
    title: String,
    color: [u8; 3],
    warnings: Vec<String>,
    facts: Vec<[String; 2]>,
    table: Table,
    notes: Vec<String>,
}

impl Report {
    /// Starts a report under the shop's name and a title.
    pub fn new(language: Language, shop: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            language,
            shop: shop.into(),
            title: title.into(),
            color: DEFAULT_COLOR,
            warnings: Vec::new(),
            facts: Vec::new(),
            table: Table::default(),
            notes: Vec::new(),
        }
    }

    /// Sets the colour of the band across the top, as red, green and blue.
    pub fn color(mut self, rgb: [u8; 3]) -> Self {
        self.color = rgb;
        self
    }

    /// Adds a sentence in bold red under the title.
    pub fn warning(mut self, warning: impl Into<String>) -> Self {
        self.warnings.push(warning.into());
        self
    }

    /// Adds a label and its value above the table.
    pub fn fact(mut self, label: impl Into<String>, value: impl Into<String>) -> Self {
        self.facts.push([label.into(), value.into()]);
        self
    }

    /// Adds a column of text. The columns share the page's width by what they hold.
    pub fn column(mut self, heading: impl Into<String>) -> Self {
        self.table.add_column(heading.into(), false);
        self
    }

    /// Adds a column of figures, which line up on the right.
    pub fn figures(mut self, heading: impl Into<String>) -> Self {
        self.table.add_column(heading.into(), true);
        self
    }

    /// Adds a row, with at most one cell for each column.
    pub fn row(mut self, cells: impl IntoIterator<Item = impl Into<String>>) -> Self {
        (self.table).add_row(cells.into_iter().map(Into::into).collect(), false);
        self
    }

    /// Adds a row that stands out, such as a total.
    pub fn bold_row(mut self, cells: impl IntoIterator<Item = impl Into<String>>) -> Self {
        (self.table).add_row(cells.into_iter().map(Into::into).collect(), true);
        self
    }

    /// Adds a sentence under the table.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Writes the report on A4 pages. If there are several, each has the headings and its number.
    ///
    /// # Errors
    ///
    /// When a text is longer than [`MAX_TEXT_CHARS`], or a row has more cells than there are
    /// columns.
    pub fn to_pdf(&self) -> Result<Vec<u8>, Error> {
        let mut texts = [&self.shop, &self.title]
            .into_iter()
            .chain(&self.warnings)
            .chain(self.facts.iter().flatten())
            .chain(self.table.texts())
            .chain(&self.notes);
        if texts.any(|text| text.chars().nth(MAX_TEXT_CHARS).is_some()) {
            return Err(Error::TextTooLong);
        }
        pdf::write(&self.title, self.language, &self.pages()?)
    }

    fn pages(&self) -> Result<Vec<Vec<Item>>, Error> {
        let mut sheet = Sheet::new(self.language, MARGIN, self.color);
        sheet.text(&self.shop, sheet.quoted(&BOLD, 12.0, MUTED), WIDTH)?;
        sheet.text(&self.title, sheet.own(&BOLD, 18.0, INK), WIDTH)?;
        for warning in &self.warnings {
            sheet.text(warning, sheet.own(&BOLD, 12.0, RED), WIDTH)?;
        }
        for [label, value] in &self.facts {
            fact(&mut sheet, label, value)?;
        }
        sheet.y += 8.0;
        self.table.draw(&mut sheet)?;
        sheet.y += 8.0;
        for note in &self.notes {
            sheet.text(note, sheet.own(&REGULAR, TEXT_SIZE, MUTED), WIDTH)?;
        }

        let style = sheet.quoted(&REGULAR, 9.0, MUTED);
        let mut pages = sheet.into_pages();
        let count = pages.len();
        for (page, number) in pages.iter_mut().zip(1..).filter(|_| count > 1) {
            for line in wrap(&format!("{number} / {count}"), style, WIDTH)? {
                page.push(Item {
                    x: (PAGE_WIDTH - line.width()) / 2.0,
                    y: PAGE_HEIGHT - MARGIN + 4.0,
                    shape: Shape::Text(line),
                });
            }
        }
        Ok(pages)
    }
}

fn fact(sheet: &mut Sheet, label: &str, value: &str) -> Result<(), Error> {
    let label = wrap(
        label,
        sheet.own(&REGULAR, TEXT_SIZE, MUTED),
        LABEL_WIDTH - 8.0,
    )?;
    let value = wrap(
        value,
        sheet.quoted(&REGULAR, TEXT_SIZE, INK),
        WIDTH - LABEL_WIDTH,
    )?;
    let mut cells = [(label.into_iter(), 0.0), (value.into_iter(), LABEL_WIDTH)];
    while let Some(height) = (cells.iter()).find_map(|it| it.0.as_slice().first().map(Line::height))
    {
        sheet.make_room(height);
        for (lines, indent) in &mut cells {
            if let Some(line) = lines.next() {
                sheet.place(*indent, line.width(), Shape::Text(line));
            }
        }
        sheet.y += height;
    }
    Ok(())
}
