use std::process::Command;

use satim_receipt::{Error, MAX_ITEMS, Receipt};

use crate::{arabic, french};

fn pdftotext(receipt: &Receipt, option: &str) -> String {
    text_of(&receipt.to_pdf().unwrap(), option)
}

pub(crate) fn text_of(pdf: &[u8], option: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, pdf).unwrap();
    let mut command = Command::new("pdftotext");
    let output = command.arg(option).arg(file.path()).arg("-").output();
    let output = output.unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    String::from_utf8(output.stdout).unwrap()
}

/// The left edge of a word on the page.
pub(crate) fn left_of(word: &str, boxes: &str) -> f32 {
    let element = format!(">{word}</word>");
    let line = boxes.lines().find(|line| line.contains(&element)).unwrap();
    line.split('"').nth(1).unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs pdftotext"]
fn the_amount_and_the_order_number_can_be_read_back() {
    for receipt in [arabic(), french()] {
        let text = pdftotext(&receipt, "-layout");
        for expected in ["5966.56", "DZD", "k3x9q2m7ab", "31/12/2026"] {
            assert!(text.contains(expected), "{expected} is not in {text}");
        }
    }
}

#[test]
#[ignore = "needs pdftotext"]
fn r6_an_arabic_page_is_mirrored_but_its_numbers_are_not() {
    let (arabic, french) = (pdftotext(&arabic(), "-bbox"), pdftotext(&french(), "-bbox"));
    assert!(left_of("5966.56", &french) < 100.0);
    assert!(left_of("5966.56", &arabic) > 300.0);
    assert!(left_of("5966.56", &arabic) < left_of("DZD", &arabic));
    assert!(left_of("31/12/2026", &arabic) < left_of("12:59", &arabic));
}

#[test]
#[ignore = "needs pdftotext"]
fn what_does_not_fit_goes_on_to_another_page() {
    let receipt = (0..40).fold(french(), |receipt, n| {
        receipt.row("Article", format!("n{n}."))
    });
    let text = pdftotext(&receipt, "-layout");
    assert!(text.matches('\u{c}').count() > 1);
    assert!((0..40).all(|n| text.contains(&format!("n{n}."))));
}

#[test]
#[ignore = "needs pdftotext"]
fn pdf_syntax_in_a_text_stays_text() {
    let text = r") Tj ET /JS (x\) %%EOF";
    assert!(pdftotext(&french().note(text), "-layout").contains(text));
}

#[test]
#[ignore = "needs pdftotext"]
fn in_arabic_a_telephone_number_keeps_its_order_and_a_latin_brand_comes_first() {
    let receipt = arabic()
        .contact("الهاتف: 0550 13 34 56")
        .row("الوصف", "iPhone 15 مستعمل مع شاحن USB أصلي")
        .row("المسترد", "7\u{202f}250\u{202f}999.00 EUR");
    let boxes = pdftotext(&receipt, "-bbox");
    let leftmost_first = |words: &[&str]| words.is_sorted_by_key(|it| left_of(it, &boxes));
    assert!(leftmost_first(&["0550", "13", "34", "56"]));
    assert!(leftmost_first(&["USB", "iPhone", "15"]));
    let text = pdftotext(&receipt, "-raw").replace(['\u{202f}', ' '], "");
    assert!(text.contains("7250999.00EUR"), "{text}");
}

#[test]
#[ignore = "needs pdftotext"]
fn line_breaks_and_symbols_can_be_read_back() {
    let receipt = french().note("Lot № 7 ✓\nAlger → Oran");
    let text = pdftotext(&receipt, "-raw").replace(' ', "");
    assert!(text.contains("Lot№7✓\nAlger→Oran"), "{text}");
}

#[test]
#[ignore = "needs pdftotext"]
fn the_most_items_fill_pages_and_one_more_is_refused() {
    let receipt = (0..MAX_ITEMS).fold(arabic().items_title("البنود"), |receipt, n| {
        receipt.item(
            format!("n{n}x {}", "كتاب ".repeat(n % 30)),
            "2 × 450.00 DZD",
            format!("{n}.50 DZD"),
        )
    });
    let text = pdftotext(&receipt, "-layout");
    for n in 0..MAX_ITEMS {
        let page = text
            .split('\u{c}')
            .find(|it| it.contains(&format!("n{n}x")));
        assert!(page.unwrap().contains(&format!("{n}.50")), "item {n}");
    }
    let one_more = receipt.item("Stylo", "", "1.00 DZD").to_pdf();
    assert!(matches!(one_more, Err(Error::TooManyItems)));
}
