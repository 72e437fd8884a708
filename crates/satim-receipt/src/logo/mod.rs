mod raster;
mod svg;

use krilla::image::Image;
use tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

use crate::Error;

/// The most pixels along either side of a logo.
pub const MAX_LOGO_SIDE: u32 = 5_000;

/// Pixels kept of a logo. Even incompressible ones then leave a receipt under 150 KB.
const KEPT_PIXELS: f32 = 25_000.0;

/// A shop's logo, scaled down once so that every receipt stays small. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Logo(pub(crate) Image);

impl Logo {
    /// Reads the contents of a PNG, JPEG, WebP, GIF or SVG file, which tell its format.
    ///
    /// The text of an SVG is set in the receipt's own fonts, and files that it links to are left out.
    ///
    /// # Errors
    ///
    /// When it is none of these, is damaged, or has a side longer than [`MAX_LOGO_SIDE`].
    pub fn from_image(file: &[u8]) -> Result<Self, Error> {
        Self::from_pixels(match file {
            [0x89, b'P', b'N', b'G', ..] => return Self::from_png(file),
            [0xff, 0xd8, ..] => raster::jpeg(file)?,
            [b'R', b'I', b'F', b'F', ..] => raster::webp(file)?,
            [b'G', b'I', b'F', ..] => raster::gif(file)?,
            _ => svg::paint(file)?,
        })
    }

    /// Reads the contents of a PNG file.
    ///
    /// # Errors
    ///
    /// When it is not a PNG, is damaged, or has a side longer than [`MAX_LOGO_SIDE`].
    pub fn from_png(png: &[u8]) -> Result<Self, Error> {
        // The header alone gives the size, before any memory is spent on pixels.
        let header = Image::from_png(png.to_vec().into(), true).map_err(Error::UnreadableLogo)?;
        let (width, height) = header.size();
        check_size(width, height)?;
        let pixels = Pixmap::decode_png(png);
        Self::from_pixels(pixels.map_err(|cause| Error::UnreadableLogo(cause.to_string()))?)
    }

    fn from_pixels(pixels: Pixmap) -> Result<Self, Error> {
        let small = shrink(pixels).encode_png().map_err(unreadable)?;
        Image::from_png(small.into(), true)
            .map(Self)
            .map_err(unreadable)
    }
}

fn check_size(width: u32, height: u32) -> Result<(), Error> {
    match width.max(height) {
        ..=MAX_LOGO_SIDE => Ok(()),
        _ => Err(Error::LogoTooLarge),
    }
}

fn unreadable(cause: impl ToString) -> Error {
    Error::UnreadableImage(cause.to_string())
}

/// Shrinks by at most a half at a time: a larger step would skip pixels and break thin lines.
fn shrink(mut pixels: Pixmap) -> Pixmap {
    let paint = PixmapPaint {
        quality: FilterQuality::Bilinear,
        ..PixmapPaint::default()
    };
    loop {
        let (width, height) = (pixels.width() as f32, pixels.height() as f32);
        if width * height <= KEPT_PIXELS {
            return pixels;
        }
        let scale = (KEPT_PIXELS / (width * height)).sqrt().clamp(0.5, 0.99);
        let Some(mut smaller) = Pixmap::new((width * scale) as u32, (height * scale) as u32) else {
            return pixels;
        };
        let transform = Transform::from_scale(scale, scale);
        smaller.draw_pixmap(0, 0, pixels.as_ref(), &paint, transform, None);
        pixels = smaller;
    }
}
