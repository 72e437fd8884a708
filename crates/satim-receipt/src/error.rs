use crate::{MAX_ITEMS, MAX_LOGO_SIDE, MAX_TEXT_CHARS, MAX_TEXTS};

/// Why a receipt or a logo could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// One text is longer than [`MAX_TEXT_CHARS`].
    #[error("a text of the receipt is longer than {MAX_TEXT_CHARS} characters (MAX_TEXT_CHARS)")]
    TextTooLong,
    /// The receipt holds more than [`MAX_TEXTS`] texts.
    #[error("the receipt holds more than {MAX_TEXTS} texts (MAX_TEXTS)")]
    TooManyTexts,
    /// The logo is not a readable PNG.
    #[error("the logo is not a readable PNG: {0}")]
    UnreadableLogo(String),
    /// The logo is wider or taller than [`MAX_LOGO_SIDE`].
    #[error("the logo is wider or taller than {MAX_LOGO_SIDE} pixels (MAX_LOGO_SIDE)")]
    LogoTooLarge,
    /// The shaper or the PDF writer failed. No input is known to cause this.
    #[error("the PDF could not be written: {0}")]
    Typesetting(String),
    /// The logo is in another format than PNG, and cannot be read.
    #[error("the logo is not a readable JPEG, WebP, GIF or SVG image: {0}")]
    UnreadableImage(String),
    /// The receipt holds more than [`MAX_ITEMS`] items.
    #[error("the receipt holds more than {MAX_ITEMS} items (MAX_ITEMS)")]
    TooManyItems,
}
