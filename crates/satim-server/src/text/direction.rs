//! Arabic and Latin text in one line.
//!
//! Unicode's own rules get two things wrong here. They take a line's direction from its first
//! letter, which may be a brand's. And they put the groups of `0550 12 34 56` in reverse order.

use unicode_bidi::{BidiClass, bidi_class};

/// Unicode keeps a number whole across one of these.
const TIGHT_MARKS: [char; 6] = ['.', ',', ':', '/', '\u{a0}', '\u{202f}'];
/// At one of these, it does not.
const LOOSE_MARKS: [char; 7] = [' ', '\u{2009}', '-', '–', '+', '(', ')'];
/// As in `021 - 12` and `+213 (0) 21`.
const LONGEST_GAP: usize = 3;

/// A stretch of one line.
#[derive(Debug, PartialEq)]
pub(crate) struct Piece<'a> {
    pub text: &'a str,
    /// It must be drawn from left to right, whatever is around it.
    pub is_grouped_number: bool,
}

/// A line in one script has that script's direction. One with both has the page's.
pub(crate) fn is_right_to_left(line: &str, on_arabic_page: bool) -> bool {
    let has = |wanted| line.chars().any(|it| runs_leftward(it) == Some(wanted));
    has(true) && (on_arabic_page || !has(false))
}

/// Cuts a line around each number whose groups would otherwise be reversed.
pub(crate) fn pieces(line: &str, is_right_to_left: bool) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let (mut plain_from, mut at, mut after_arabic) = (0, 0, is_right_to_left);
    while let Some(character) = line[at..].chars().next() {
        let number = number_at(&line[at..]);
        let has_arabic_digits = number.chars().any(|it| bidi_class(it) == BidiClass::AN);
        if number.contains(LOOSE_MARKS) && (after_arabic || has_arabic_digits) {
            pieces.push(Piece {
                text: &line[plain_from..at],
                is_grouped_number: false,
            });
            pieces.push(Piece {
                text: number,
                is_grouped_number: true,
            });
            plain_from = at + number.len();
        }
        after_arabic = match bidi_class(character) {
            BidiClass::FSI | BidiClass::LRI => false,
            BidiClass::PDI => is_right_to_left,
            _ => runs_leftward(character).unwrap_or(after_arabic),
        };
        at += number.len().max(character.len_utf8());
    }
    pieces.push(Piece {
        text: &line[plain_from..],
        is_grouped_number: false,
    });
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

/// The number that `text` begins with, if any. A group may end in letters, as a register's does.
fn number_at(text: &str) -> &str {
    let is_mark = |it: &char| TIGHT_MARKS.contains(it) || LOOSE_MARKS.contains(it);
    let opening = text.strip_prefix('(').unwrap_or(text);
    let mut group = opening.strip_prefix('+').unwrap_or(opening);
    let mut end = 0;
    while group.starts_with(char::is_numeric) {
        let rest = group.trim_start_matches(|it: char| it.is_numeric() || it.is_ascii_alphabetic());
        end = text.len() - rest.len();
        let gap = rest.chars().take(LONGEST_GAP).take_while(is_mark);
        group = &rest[gap.map(char::len_utf8).sum()..];
    }
    // A bracket belongs to the number only with its twin.
    let number = &text[..end];
    match (number.rfind('('), number.rfind(')')) {
        (Some(0), None) => "",
        (Some(open), close) if close < Some(open) => number[..open].trim_end(),
        (None, Some(close)) => &number[..close],
        _ => number,
    }
}

/// None for a character that follows its neighbours.
fn runs_leftward(character: char) -> Option<bool> {
    match bidi_class(character) {
        BidiClass::R | BidiClass::AL => Some(true),
        BidiClass::L => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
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
            "السجل [16/00-1234567B12]",
            "iPhone 15 128 مستعمل",
            "3 كتب بسعر 1500.00 (2) ( + ",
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
