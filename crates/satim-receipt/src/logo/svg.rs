//! Paints an SVG. As pixels, even a very detailed one leaves a receipt small.

use resvg::usvg::{
    Font, FontData, FontKey, FontResolver, ImageHrefResolver, Options, Resolvers, Tree,
};
use tiny_skia::{Pixmap, Transform};

use super::{raster, unreadable};
use crate::Error;
use crate::font::{BOLD, FALLBACK, REGULAR};

/// More than is kept, so that shrinking smooths the edges.
const PAINTED_SIDE: f32 = 800.0;
const LIGHTEST_BOLD: u16 = 600;
const REGULAR_KEY: FontKey = FontKey(0);
const BOLD_KEY: FontKey = FontKey(1);
const FALLBACK_KEY: FontKey = FontKey(2);

pub(super) fn paint(file: &[u8]) -> Result<Pixmap, Error> {
    let resolvers = Resolvers {
        // As in a browser's `<img>`, it shows no other file.
        image_href: ImageHrefResolver {
            resolve_string: Box::new(|_, _, _| None),
            ..ImageHrefResolver::default()
        },
        font: &OwnFonts,
    };
    let tree = Tree::from_data(file, &Options::default(), &resolvers).map_err(unreadable)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = PAINTED_SIDE / width.max(height);
    let pixels = |side: f32| (side * scale).ceil() as u32;
    let mut picture = raster::blank(pixels(width), pixels(height))?;
    let transform = Transform::from_scale(scale, scale);
    resvg::render(&tree, transform, &mut picture.as_mut());
    Ok(picture)
}

/// Sets any text in the receipt's fonts, so that a logo is the same on every machine.
struct OwnFonts;

impl FontResolver for OwnFonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(match font.weight() {
            LIGHTEST_BOLD.. => BOLD_KEY,
            _ => REGULAR_KEY,
        })
    }

    fn select_fallback(&self, _: char, _: &Font, used: &[FontKey]) -> Option<FontKey> {
        (!used.contains(&FALLBACK_KEY)).then_some(FALLBACK_KEY)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let file = match key {
            REGULAR_KEY => REGULAR.file,
            BOLD_KEY => BOLD.file,
            _ => FALLBACK.file,
        };
        Some(FontData::new(file, 0))
    }
}
