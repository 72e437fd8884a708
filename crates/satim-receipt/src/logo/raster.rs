//! Decodes pictures. Each is measured by its header, before any memory is spent on pixels.

use std::io::Cursor;

use tiny_skia::{ColorU8, Pixmap};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{check_size, unreadable};
use crate::Error;

pub(super) fn jpeg(file: &[u8]) -> Result<Pixmap, Error> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(file), options);
    decoder.decode_headers().map_err(unreadable)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let blank = blank(width as u32, height as u32)?;
    Ok(filled(blank, &decoder.decode().map_err(unreadable)?))
}

/// Of an animation, the first frame.
pub(super) fn webp(file: &[u8]) -> Result<Pixmap, Error> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(file)).map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    let blank = blank(width, height)?;
    let mut samples = vec![0; decoder.output_buffer_size().unwrap_or_default()];
    decoder.read_image(&mut samples).map_err(unreadable)?;
    Ok(filled(blank, &samples))
}

/// Of an animation, the first frame.
pub(super) fn gif(file: &[u8]) -> Result<Pixmap, Error> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).map_err(unreadable)?;
    let frame = decoder.next_frame_info().map_err(unreadable)?;
    let frame = frame.ok_or_else(|| unreadable("it has no frame"))?;
    let blank = blank(frame.width.into(), frame.height.into())?;
    let mut samples = vec![0; decoder.buffer_size()];
    decoder.read_into_buffer(&mut samples).map_err(unreadable)?;
    Ok(filled(blank, &samples))
}

pub(super) fn blank(width: u32, height: u32) -> Result<Pixmap, Error> {
    check_size(width, height)?;
    Pixmap::new(width, height).ok_or_else(|| unreadable("it has no pixels"))
}

/// `samples` has red, green, blue and perhaps alpha for each pixel.
fn filled(mut picture: Pixmap, samples: &[u8]) -> Pixmap {
    let channels = (samples.len() / picture.pixels().len()).max(3);
    let colors = samples.chunks_exact(channels);
    for (pixel, color) in picture.pixels_mut().iter_mut().zip(colors) {
        let alpha = color.get(3).copied().unwrap_or(u8::MAX);
        *pixel = ColorU8::from_rgba(color[0], color[1], color[2], alpha).premultiply();
    }
    picture
}
