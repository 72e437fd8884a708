//! Places a receipt's parts on pages. Lengths are in points, from the top left.

use crate::font::{BOLD, REGULAR};
use crate::paragraph::{Line, wrap};
use crate::sheet::Sheet;
use crate::{Error, Logo, Receipt};

pub(crate) const PAGE_WIDTH: f32 = 595.0;
pub(crate) const PAGE_HEIGHT: f32 = 842.0;
const MARGIN: f32 = 64.0;
const WIDTH: f32 = PAGE_WIDTH - 2.0 * MARGIN;
const PADDING: f32 = 16.0;
const LABEL_WIDTH: f32 = 160.0;
const AMOUNT_WIDTH: f32 = 130.0;
/// A heading never ends a page: it needs room for itself and an ordinary item.
const HEADING_ROOM: f32 = 80.0;
const LOGO_WIDTH: f32 = 120.0;
const LOGO_HEIGHT: f32 = 52.0;

pub(crate) const INK: [u8; 3] = [0x17, 0x21, 0x2b];
pub(crate) const MUTED: [u8; 3] = [0x55, 0x61, 0x6e];
const GREEN: [u8; 3] = [0x0f, 0x6b, 0x3c];
pub(crate) const RULE: [u8; 3] = [0xd9, 0xde, 0xe4];
pub(crate) const PANEL: [u8; 3] = [0xf3, 0xf5, 0xf7];

/// Something to draw, with its top left corner.
pub(crate) struct Item {
    pub(crate) x: f32,
    pub(crate) y: f32,
    pub(crate) shape: Shape,
}

pub(crate) enum Shape {
    Text(Line),
    Box {
        size: [f32; 2],
        color: [u8; 3],
    },
    Logo {
        size: [f32; 2],
        logo: Logo,
    },
    /// A square of black and blank cells, inside a border of blank ones.
    Grid {
        rows: Vec<Vec<bool>>,
        border: usize,
        side: f32,
    },
}

pub(crate) fn pages(receipt: &Receipt) -> Result<Vec<Vec<Item>>, Error> {
    let mut sheet = Sheet::new(receipt.language, MARGIN, receipt.color);
    sheet.letterhead(receipt)?;

    sheet.y += 28.0;
    sheet.text(&receipt.title, sheet.own(&BOLD, 24.0, INK), WIDTH)?;
    if let Some(status) = &receipt.status {
        sheet.text(status, sheet.own(&BOLD, 14.0, GREEN), WIDTH)?;
    }
    sheet.y += 16.0;
    if let Some([label, amount]) = &receipt.total {
        sheet.total(label, amount)?;
    }
    for [label, value] in &receipt.rows {
        sheet.row(label, value)?;
    }
    if let Some(title) = receipt
        .items_title
        .as_ref()
        .filter(|_| !receipt.items.is_empty())
    {
        sheet.y += 20.0;
        sheet.make_room(HEADING_ROOM);
        sheet.text(title, sheet.own(&BOLD, 14.0, INK), WIDTH)?;
    }
    for item in &receipt.items {
        sheet.item(item)?;
    }
    sheet.y += 20.0;
    for note in &receipt.notes {
        sheet.text(note, sheet.own(&REGULAR, 12.0, MUTED), WIDTH)?;
    }
    Ok(sheet.into_pages())
}

impl Sheet {
    fn letterhead(&mut self, receipt: &Receipt) -> Result<(), Error> {
        let (mut width, mut bottom) = (WIDTH, self.y);
        if let Some(logo) = receipt.logo.clone() {
            let (across, down) = logo.0.size();
            let scale = (LOGO_WIDTH / across as f32).min(LOGO_HEIGHT / down as f32);
            let size = [across as f32 * scale, down as f32 * scale];
            self.place(WIDTH - size[0], size[0], Shape::Logo { size, logo });
            width -= size[0] + PADDING;
            bottom += size[1];
        }
        self.text(&receipt.shop, self.quoted(&BOLD, 17.0, INK), width)?;
        for line in &receipt.contact {
            self.text(line, self.quoted(&REGULAR, 11.0, MUTED), width)?;
        }
        self.y = self.y.max(bottom);
        Ok(())
    }

    fn total(&mut self, label: &str, amount: &str) -> Result<(), Error> {
        let width = WIDTH - 2.0 * PADDING;
        let mut lines = wrap(label, self.own(&REGULAR, 12.0, MUTED), width)?;
        lines.extend(wrap(amount, self.quoted(&BOLD, 26.0, INK), width)?);
        let height = lines.iter().map(Line::height).sum::<f32>() + 20.0;
        self.make_room(height);
        self.fill(0.0, [WIDTH, height], PANEL);
        self.y += 12.0;
        self.column(lines, PADDING);
        self.y += 20.0;
        Ok(())
    }

    fn row(&mut self, label: &str, value: &str) -> Result<(), Error> {
        let label_style = self.own(&REGULAR, 12.5, MUTED);
        let value_style = self.quoted(&REGULAR, 12.5, INK);
        let mut labels = wrap(label, label_style, LABEL_WIDTH - PADDING)?.into_iter();
        let mut values = wrap(value, value_style, WIDTH - LABEL_WIDTH)?.into_iter();
        self.y += 5.0;
        loop {
            let cells = [(labels.next(), 0.0), (values.next(), LABEL_WIDTH)];
            let Some(height) = cells.iter().flat_map(|c| &c.0).map(Line::height).next() else {
                break;
            };
            self.make_room(height);
            for (line, indent) in cells {
                if let Some(line) = line {
                    self.place(indent, line.width(), Shape::Text(line));
                }
            }
            self.y += height;
        }
        self.y += 5.0;
        self.fill(0.0, [WIDTH, 0.5], RULE);
        Ok(())
    }

    fn item(&mut self, [name, detail, amount]: &[String; 3]) -> Result<(), Error> {
        let (style, width) = (
            self.quoted(&REGULAR, 12.5, INK),
            WIDTH - AMOUNT_WIDTH - PADDING,
        );
        let mut lines = wrap(name, style, width)?;
        lines.extend(wrap(detail, self.quoted(&REGULAR, 11.0, MUTED), width)?);
        let amount = wrap(amount, style, AMOUNT_WIDTH)?;
        let height = |lines: &[Line]| lines.iter().map(Line::height).sum::<f32>();
        self.y += 3.0;
        self.make_room(height(&lines).max(height(&amount)));
        let (top, page) = (self.y, self.page_number());
        for line in amount {
            let height = line.height();
            self.place(WIDTH - line.width(), line.width(), Shape::Text(line));
            self.y += height;
        }
        let under_the_amount = std::mem::replace(&mut self.y, top);
        self.column(lines, 0.0);
        if self.page_number() == page {
            self.y = self.y.max(under_the_amount);
        }
        self.y += 3.0;
        self.fill(0.0, [WIDTH, 0.5], RULE);
        Ok(())
    }
}
