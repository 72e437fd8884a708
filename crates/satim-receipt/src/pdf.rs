//! Draws laid-out pages.

use krilla::Document;
use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Rect, Size, Transform};
use krilla::metadata::{Metadata, TextDirection};
use krilla::page::PageSettings;
use krilla::paint::Fill;
use krilla::surface::Surface;

use crate::layout::{Item, PAGE_HEIGHT, PAGE_WIDTH, Shape};
use crate::{Error, Language};

/// How far down a line its baseline lies, as a share of the line's height.
const BASELINE: f32 = 0.68;

pub(crate) fn write(
    title: &str,
    language: Language,
    pages: &[Vec<Item>],
) -> Result<Vec<u8>, Error> {
    let empty = || Error::Typesetting("a shape has no area".to_owned());
    let mut document = Document::new();
    document.set_metadata(metadata(title, language));
    for items in pages {
        let settings = PageSettings::from_wh(PAGE_WIDTH, PAGE_HEIGHT).ok_or_else(empty)?;
        let mut page = document.start_page_with(settings);
        let mut surface = page.surface();
        for item in items {
            draw(&mut surface, item).ok_or_else(empty)?;
        }
    }
    document
        .finish()
        .map_err(|cause| Error::Typesetting(cause.to_string()))
}

fn metadata(title: &str, language: Language) -> Metadata {
    let direction = if language.is_right_to_left() {
        TextDirection::RightToLeft
    } else {
        TextDirection::LeftToRight
    };
    Metadata::new()
        .title(title.to_owned())
        .language(language.tag().to_owned())
        .text_direction(direction)
}

fn draw(surface: &mut Surface, item: &Item) -> Option<()> {
    match &item.shape {
        Shape::Text(line) => {
            set_color(surface, line.style.color);
            let (mut x, y) = (item.x, item.y + line.height() * BASELINE);
            for run in line.runs.iter().filter(|run| !run.glyphs.is_empty()) {
                let (font, size) = (run.font.drawing.clone(), line.style.size);
                let start = Point::from_xy(x, y);
                surface.draw_glyphs(start, &run.glyphs, font, &run.text, size, false);
                x += run.width;
            }
        }
        Shape::Box { size, color } => {
            let mut path = PathBuilder::new();
            path.push_rect(Rect::from_xywh(item.x, item.y, size[0], size[1])?);
            set_color(surface, *color);
            surface.draw_path(&path.finish()?);
        }
        Shape::Logo { size, logo } => {
            let size = Size::from_wh(size[0], size[1])?;
            surface.push_transform(&Transform::from_translate(item.x, item.y));
            surface.draw_image(logo.0.clone(), size);
            surface.pop();
        }
        Shape::Grid { rows, border, side } => {
            let cell = side / (rows.len() + 2 * border) as f32;
            let offset = |index: usize| (index + border) as f32 * cell;
            // One path, so that no printer leaves a hairline between two cells.
            let mut path = PathBuilder::new();
            for (down, row) in rows.iter().enumerate() {
                for (across, _) in row.iter().enumerate().filter(|(_, is_black)| **is_black) {
                    let (x, y) = (item.x + offset(across), item.y + offset(down));
                    path.push_rect(Rect::from_xywh(x, y, cell, cell)?);
                }
            }
            set_color(surface, [0; 3]);
            surface.draw_path(&path.finish()?);
        }
    }
    Some(())
}

fn set_color(surface: &mut Surface, [red, green, blue]: [u8; 3]) {
    surface.set_fill(Some(Fill {
        paint: rgb::Color::new(red, green, blue).into(),
        ..Fill::default()
    }));
}
