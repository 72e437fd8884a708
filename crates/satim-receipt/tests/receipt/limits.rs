use satim_receipt::{Error, Language, Logo, MAX_LOGO_SIDE, MAX_TEXT_CHARS, MAX_TEXTS, Receipt};
use tiny_skia::{ColorU8, Pixmap};

use crate::{arabic, french};

#[test]
fn a_receipt_stays_under_150_kb_with_a_logo_that_does_not_compress() {
    let mut noise = Pixmap::new(400, 300).unwrap();
    let mut state = 1_u32;
    for pixel in noise.pixels_mut() {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let [red, green, blue, alpha] = state.to_be_bytes();
        *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
    }
    let logo = Logo::from_png(&noise.encode_png().unwrap()).unwrap();

    let size = arabic().logo(logo).to_pdf().unwrap().len();
    assert!(size > arabic().to_pdf().unwrap().len() + 10_000);
    assert!(size < 150_000, "{size} bytes");
}

#[test]
fn a_bad_logo_is_refused_with_its_cause() {
    let wide = Pixmap::new(MAX_LOGO_SIDE + 1, 1).unwrap();
    let error = Logo::from_png(&wide.encode_png().unwrap()).unwrap_err();
    assert!(matches!(error, Error::LogoTooLarge));

    let png = Pixmap::new(50, 50).unwrap().encode_png().unwrap();
    for damaged in [b"<svg/>", &png[..png.len() / 2]] {
        let error = Logo::from_png(damaged).unwrap_err();
        assert!(matches!(error, Error::UnreadableLogo(_)));
    }
}

#[test]
fn texts_past_the_limits_are_refused() {
    assert!(french().note("é".repeat(MAX_TEXT_CHARS)).to_pdf().is_ok());
    let long = french().note("é".repeat(MAX_TEXT_CHARS + 1));
    assert!(matches!(long.to_pdf(), Err(Error::TextTooLong)));

    let many = (0..MAX_TEXTS).fold(french(), |receipt, _| receipt.note("x"));
    assert!(matches!(many.to_pdf(), Err(Error::TooManyTexts)));
}

#[test]
fn empty_invisible_and_foreign_texts_still_give_a_pdf() {
    for text in ["", " \n\0", "\u{202e}\u{2069}", "\u{64e}", "書店 🙂 ⵜⴰ"] {
        let receipt = Receipt::new(Language::Arabic, text, text)
            .total(text, text)
            .row(text, text);
        assert!(receipt.to_pdf().unwrap().starts_with(b"%PDF"), "{text:?}");
    }
}
