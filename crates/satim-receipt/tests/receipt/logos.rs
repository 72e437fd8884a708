//! The files in `tests/logos` are red on the left and blue on the right.

use std::process::Command;

use satim_receipt::{Error, Logo};
use tiny_skia::Pixmap;

use crate::french;

/// In the two halves of the logo of a French receipt, in points.
const LEFT: (u32, u32) = (450, 90);
const RIGHT: (u32, u32) = (505, 90);

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/logos/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn svg(content: &str) -> Vec<u8> {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 80 40">{content}</svg>"#).into()
}

fn pdf_with(logo: &[u8]) -> Vec<u8> {
    let receipt = french().logo(Logo::from_image(logo).unwrap());
    receipt.to_pdf().unwrap()
}

fn page_with(logo: &[u8]) -> Pixmap {
    let pdf = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&pdf, pdf_with(logo)).unwrap();
    let mut command = Command::new("pdftoppm");
    command.args(["-png", "-r", "72"]).arg(pdf.path());
    Pixmap::decode_png(&command.output().unwrap().stdout).unwrap()
}

fn color(page: &Pixmap, (x, y): (u32, u32)) -> [u8; 3] {
    let pixel = page.pixel(x, y).unwrap();
    [pixel.red(), pixel.green(), pixel.blue()]
}

#[test]
#[ignore = "needs pdftoppm"]
fn a_logo_of_any_format_is_on_the_page_in_its_colours() {
    let (red, blue) = ([255, 0, 0], [0, 0, 255]);
    for (name, halves) in [
        ("logo.png", [red, blue]),
        ("logo.jpg", [red, blue]),
        ("cmyk.jpg", [red, blue]),
        ("grey.jpg", [[76; 3], [29; 3]]),
        ("logo.webp", [red, blue]),
        ("transparent.webp", [red, blue]),
        ("logo.gif", [red, blue]),
        ("logo.svg", [red, blue]),
    ] {
        let page = page_with(&file(name));
        let seen = [LEFT, RIGHT].map(|place| color(&page, place));
        let mut samples = seen.as_flattened().iter().zip(halves.as_flattened());
        assert!(
            samples.all(|(a, b)| a.abs_diff(*b) < 16),
            "{name}: {seen:?}"
        );
    }
    let page = page_with(&file("transparent.webp"));
    assert_eq!(color(&page, (LEFT.0, 66)), [255; 3]);
}

#[test]
fn an_svg_shows_its_text_and_no_other_file() {
    let blank = pdf_with(&svg(""));
    for text in ["Aurès", "الأوراس", "✓"] {
        let word = format!(r#"<text y="30" font-family="Arial">{text}</text>"#);
        assert!(pdf_with(&svg(&word)) != blank, "{text}");
    }
    let link = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/logos/logo.png");
    assert!(pdf_with(&svg(&format!(r#"<image href="{link}"/>"#))) == blank);
}

#[test]
fn a_damaged_or_huge_logo_of_any_format_is_refused() {
    for name in ["logo.jpg", "logo.webp", "logo.gif", "logo.svg"] {
        let error = Logo::from_image(&file(name)[..30]).unwrap_err();
        assert!(matches!(error, Error::UnreadableImage(_)), "{name}");
    }
    let mut wide = file("logo.jpg");
    let frame = wide.windows(2).position(|it| it == [0xff, 0xc0]).unwrap();
    wide[frame + 7..][..2].copy_from_slice(&5001_u16.to_be_bytes());
    assert!(matches!(Logo::from_image(&wide), Err(Error::LogoTooLarge)));
}
