//! Numbers in groups, such as `0550 12 34 56`, which Unicode's own rules reverse in Arabic text.

use satim_receipt::direction::numbers;
use unicode_bidi::{BidiClass, bidi_class};

/// Unicode keeps a number whole across one of these.
const TIGHT_MARKS: [char; 6] = ['.', ',', ':', '/', '\u{a0}', '\u{202f}'];

/// A stretch of one line.
#[derive(Debug, PartialEq)]
pub(crate) struct Piece<'a> {
    pub text: &'a str,
    /// It must be drawn from left to right, whatever is around it.
    pub is_grouped_number: bool,
}

/// Cuts a line around each number whose groups would otherwise be reversed.
pub(crate) fn pieces(line: &str, is_right_to_left: bool) -> Vec<Piece<'_>> {
    let piece = |text, is_grouped_number| Piece {
        text,
        is_grouped_number,
    };
    let mut pieces = Vec::new();
    let (mut plain_from, mut read_to, mut after_arabic) = (0, 0, is_right_to_left);
    for place in numbers(line) {
        let mut before = line[read_to..place.start].chars().rev();
        let nearest = before.find_map(|it| makes_digits_arabic(it, is_right_to_left));
        (read_to, after_arabic) = (place.start, nearest.unwrap_or(after_arabic));
        let number = &line[place.clone()];
        let is_loose =
            number.contains(|it: char| !it.is_alphanumeric() && !TIGHT_MARKS.contains(&it));
        let has_arabic_digits = number.contains(|it| bidi_class(it) == BidiClass::AN);
        if is_loose && (after_arabic || has_arabic_digits) {
            pieces.extend([
                piece(&line[plain_from..place.start], false),
                piece(number, true),
            ]);
            plain_from = place.end;
        }
    }
    pieces.push(piece(&line[plain_from..], false));
    pieces
}

/// For text that has no markup: invisible marks hold each such number in order.
pub(crate) fn with_numbers_in_order(text: String, is_right_to_left: bool) -> String {
    if !text.contains(char::is_numeric) {
        return text;
    }
    let marked = pieces(&text, is_right_to_left).into_iter().map(|piece| {
        if piece.is_grouped_number {
            format!("\u{2066}\u{202d}{}\u{202c}\u{2069}", piece.text)
        } else {
            piece.text.into()
        }
    });
    marked.collect()
}

/// Whether the digits that follow this character are in Arabic text. None if it has no say.
fn makes_digits_arabic(character: char, line_is_right_to_left: bool) -> Option<bool> {
    match bidi_class(character) {
        BidiClass::R | BidiClass::AL => Some(true),
        BidiClass::L | BidiClass::FSI | BidiClass::LRI => Some(false),
        BidiClass::PDI => Some(line_is_right_to_left),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use satim_receipt::direction::is_right_to_left;

    use super::*;

    #[test]
    fn a_line_with_both_scripts_runs_as_its_page_does() {
        for (line, on_arabic_page, on_french_page) in [
            ("iPhone 15 مستعمل مع شاحن أصلي", true, false),
            ("3 كتب", true, true),
            ("12 rue Exemple, Alger", false, false),
            ("0550 12 34 56", false, false),
        ] {
            assert_eq!(is_right_to_left(line, true), on_arabic_page, "{line}");
            assert_eq!(is_right_to_left(line, false), on_french_page, "{line}");
        }
    }

    #[test]
    fn only_the_numbers_that_would_be_reversed_are_set_apart() {
        for expected in [
            "الهاتف: [0550 12 34 56]",
            "[0550 12 34 56] للاتصال.",
            "الهاتف: [+213 (0) 21-12-34-56].",
            "الهاتف [(021) 12 34 56] أو ([0550 12 34 56])",
            "الهاتف [021 12 34 56] (24 ساعة)",
            "الهاتف: [٠٥٥٠ ١٢ ٣٤ ٥٦]",
            "الهاتف: [0550  12  34 -56]",
            "الهاتف: [+ 213 550 12 34 56]",
            "السجل [16/00-1234567B12]",
            "iPhone 15 128 مستعمل",
            "3 كتب بسعر 1500.00 ( + ",
            "المبلغ \u{2068}31/12/2026 12:59\u{2069} ثم [1 2]",
        ] {
            let line = expected.replace(['[', ']'], "");
            let shown = pieces(&line, true)
                .into_iter()
                .map(|it| match it.is_grouped_number {
                    true => format!("[{}]", it.text),
                    false => it.text.into(),
                });
            assert_eq!(shown.collect::<String>(), expected);
        }
    }
}
