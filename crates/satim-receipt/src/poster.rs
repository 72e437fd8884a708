//! A poster: one A4 page, with a large QR code in its middle.

use unicode_bidi::Level;

use crate::font::{BOLD, Font, REGULAR};
use crate::layout::{INK, Item, MUTED, PAGE_HEIGHT, PAGE_WIDTH, Shape};
use crate::paragraph::{Line, Style, wrap};
use crate::{Error, Language, Logo, MAX_TEXT_CHARS, pdf};

const MARGIN: f32 = 36.0;
const WIDTH: f32 = PAGE_WIDTH - 3.0 * MARGIN;
const BAND: f32 = 10.0;
const LARGEST_CODE: f32 = 420.0;
/// The blank border that a scanner needs, in modules.
const QUIET_ZONE: usize = 4;
/// A description with more lines than this runs on as one paragraph, so that it stays legible.
const MAX_OWN_LINES: usize = 6;

/// What a poster says. Every text is plain, and an empty one takes no room.
#[derive(Clone, Debug)]
pub struct Poster {
    /// It decides the direction of a text that mixes scripts.
    pub language: Language,
    /// Of the band across the top.
    pub color: [u8; 3],
    /// The shop's.
    pub logo: Option<Logo>,
    /// The shop's name.
    pub shop: String,
    /// What is paid for.
    pub title: String,
    /// More about it.
    pub description: String,
    /// What it costs.
    pub amount: String,
    /// The rows of the QR code, true where it is dark.
    pub code: Vec<Vec<bool>>,
    /// What to do with the code.
    pub instruction: String,
    /// Where the code leads.
    pub address: String,
    /// The marks of the cards that are accepted.
    pub cards: Option<Logo>,
}

/// Shapes that lie one under the other, each with its width and its height.
type Column = Vec<(Shape, [f32; 2])>;

impl Poster {
    /// Writes it on exactly one page. A long text gets smaller letters, and is never cut.
    ///
    /// # Errors
    ///
    /// When a text is longer than [`MAX_TEXT_CHARS`].
    pub fn to_pdf(&self) -> Result<Vec<u8>, Error> {
        let mut description = self.description.clone();
        if description.lines().count() > MAX_OWN_LINES {
            description = description.replace(char::is_control, " ");
        }
        // The greatest heights leave the code more than 10 cm.
        let mut column = Column::from_iter(picture(self.logo.as_ref(), [160.0, 52.0]));
        column.extend(self.text(&self.shop, &BOLD, MUTED, 22.0, 50.0)?);
        column.extend(self.text(&self.title, &BOLD, INK, 38.0, 120.0)?);
        column.extend(self.text(&description, &REGULAR, INK, 16.0, 110.0)?);
        column.extend(self.text(&self.amount, &BOLD, INK, 30.0, 47.0)?);
        let mut below = self.text(&self.instruction, &BOLD, INK, 18.0, 28.0)?;
        below.extend(self.text(&self.address, &REGULAR, INK, 16.0, 30.0)?);
        below.extend(picture(self.cards.as_ref(), [140.0, 34.0]));

        let texts: f32 = column.iter().chain(&below).map(|(_, size)| size[1]).sum();
        let room = PAGE_HEIGHT - 2.0 * MARGIN - texts;
        let side = room.min(LARGEST_CODE);
        let code = Shape::Grid {
            rows: self.code.clone(),
            border: QUIET_ZONE,
            side,
        };
        column.push((code, [side; 2]));
        column.extend(below);

        let band = Shape::Box {
            size: [PAGE_WIDTH, BAND],
            color: self.color,
        };
        let mut items = vec![Item {
            x: 0.0,
            y: 0.0,
            shape: band,
        }];
        let mut y = MARGIN + (room - side) / 2.0;
        for (shape, [width, height]) in column {
            let x = (PAGE_WIDTH - width) / 2.0;
            items.push(Item { x, y, shape });
            y += height;
        }
        pdf::write(&self.title, self.language, &[items])
    }

    /// In the largest letters, up to `size`, at which it is no taller than `height`.
    fn text(
        &self,
        text: &str,
        font: &'static Font,
        color: [u8; 3],
        size: f32,
        height: f32,
    ) -> Result<Column, Error> {
        if text.chars().nth(MAX_TEXT_CHARS).is_some() {
            return Err(Error::TextTooLong);
        }
        let direction = match self.language.is_right_to_left() {
            true => Level::rtl(),
            false => Level::ltr(),
        };
        let mut style = Style {
            font,
            size,
            color,
            direction,
            is_quoted: true,
        };
        let mut lines = wrap(text, style, WIDTH)?;
        while lines.iter().map(Line::height).sum::<f32>() > height {
            style.size *= 0.93;
            lines = wrap(text, style, WIDTH)?;
        }
        let sized = |line: Line| {
            let size = [line.width(), line.height()];
            (Shape::Text(line), size)
        };
        Ok(lines.into_iter().map(sized).collect())
    }
}

fn picture(logo: Option<&Logo>, [width, height]: [f32; 2]) -> Option<(Shape, [f32; 2])> {
    let logo = logo?.clone();
    let (across, down) = logo.0.size();
    let scale = (width / across as f32).min(height / down as f32);
    let size = [across as f32 * scale, down as f32 * scale];
    Some((Shape::Logo { size, logo }, size))
}
