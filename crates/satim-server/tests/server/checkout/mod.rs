//! The customer's pages and receipts.

mod browser;
mod captcha;
mod charges;
mod crowds;
pub(crate) mod customer;
pub(crate) mod mail;
pub(crate) mod mishaps;
mod pages;
mod reopening;
mod results;
mod settings;
mod spoken;

/// A plain PNG logo.
pub(crate) fn png(width: u32, height: u32) -> Vec<u8> {
    let mut picture = tiny_skia::Pixmap::new(width, height).unwrap();
    picture.fill(tiny_skia::Color::from_rgba8(0xc9, 0x8a, 0x1b, 0xff));
    picture.encode_png().unwrap()
}
