use unicode_bidi::Level;

use crate::font::Font;
use crate::layout::{Item, PAGE_HEIGHT, PAGE_WIDTH, Shape};
use crate::paragraph::{Line, Style, wrap};
use crate::{Error, Language};

/// Pages being filled from the top. An `indent` counts from the margin where reading starts,
/// so one layout serves both directions.
pub(crate) struct Sheet {
    margin: f32,
    right_to_left: bool,
    full_pages: Vec<Vec<Item>>,
    page: Vec<Item>,
    pub(crate) y: f32,
}

impl Sheet {
    /// The first page has a band of `color` across its top.
    pub(crate) fn new(language: Language, margin: f32, color: [u8; 3]) -> Self {
        let mut sheet = Self {
            margin,
            right_to_left: language.is_right_to_left(),
            full_pages: Vec::new(),
            page: Vec::new(),
            y: 0.0,
        };
        sheet.fill(-margin, [PAGE_WIDTH, 10.0], color);
        sheet.y = margin;
        sheet
    }

    pub(crate) fn page_number(&self) -> usize {
        self.full_pages.len() + 1
    }

    pub(crate) fn into_pages(mut self) -> Vec<Vec<Item>> {
        self.full_pages.push(self.page);
        self.full_pages
    }

    pub(crate) fn text(&mut self, text: &str, style: Style, width: f32) -> Result<(), Error> {
        self.column(wrap(text, style, width)?, 0.0);
        Ok(())
    }

    pub(crate) fn column(&mut self, lines: Vec<Line>, indent: f32) {
        for line in lines {
            let height = line.height();
            self.make_room(height);
            self.place(indent, line.width(), Shape::Text(line));
            self.y += height;
        }
    }

    /// The style of text in the document's own language.
    pub(crate) fn own(&self, font: &'static Font, size: f32, color: [u8; 3]) -> Style {
        let direction = if self.right_to_left {
            Level::rtl()
        } else {
            Level::ltr()
        };
        Style {
            font,
            size,
            color,
            direction,
            is_quoted: false,
        }
    }

    /// The style of text that may be in any language: a name, a description, an id.
    pub(crate) fn quoted(&self, font: &'static Font, size: f32, color: [u8; 3]) -> Style {
        Style {
            is_quoted: true,
            ..self.own(font, size, color)
        }
    }

    fn has_room(&self, height: f32) -> bool {
        self.y + height <= PAGE_HEIGHT - self.margin
    }

    pub(crate) fn make_room(&mut self, height: f32) {
        if !self.has_room(height) {
            self.full_pages.push(std::mem::take(&mut self.page));
            self.y = self.margin;
        }
    }

    pub(crate) fn fill(&mut self, indent: f32, size: [f32; 2], color: [u8; 3]) {
        self.place(indent, size[0], Shape::Box { size, color });
    }

    pub(crate) fn place(&mut self, indent: f32, width: f32, shape: Shape) {
        let x = if self.right_to_left {
            PAGE_WIDTH - self.margin - indent - width
        } else {
            self.margin + indent
        };
        let y = self.y;
        self.page.push(Item { x, y, shape });
    }
}
