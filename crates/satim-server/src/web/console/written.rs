//! Text that a person or a shop wrote, shown in its own direction whatever the page's is.

use askama::Template;
use satim::Language;

#[derive(Template)]
#[template(path = "console/written.html")]
pub(super) struct Written<'a> {
    /// None where the browser cannot guess wrong.
    direction: Option<&'static str>,
    /// Each piece, and whether it is a number that must be kept left to right.
    pieces: Vec<(&'a str, bool)>,
}

impl askama::filters::HtmlSafe for Written<'_> {}

impl<'a> Written<'a> {
    /// `language` is that of the payment. A browser goes by the first letter alone, and so takes
    /// Arabic that begins with a brand for French.
    pub(super) fn new(text: &'a str, language: Language) -> Self {
        let letters = || text.chars().filter(|it| it.is_alphabetic());
        let arabic = letters().filter(|it| is_arabic(*it)).count();
        let is_right_to_left = arabic > 0
            && (language == Language::Arabic
                || arabic * 2 >= letters().count()
                || letters().next().is_some_and(is_arabic));
        Self {
            direction: (!text.is_ascii()).then_some(if is_right_to_left { "rtl" } else { "ltr" }),
            pieces: pieces(text, is_right_to_left),
        }
    }
}

fn is_arabic(letter: char) -> bool {
    matches!(letter, '\u{600}'..='\u{8ff}' | '\u{fb50}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

/// After an Arabic letter, the groups of `0550 12 34 56` would be laid out from the right.
fn pieces(text: &str, mut after_arabic: bool) -> Vec<(&str, bool)> {
    let (mut pieces, mut taken) = (Vec::new(), 0);
    for (at, character) in text.char_indices() {
        if character.is_alphabetic() {
            after_arabic = is_arabic(character);
        } else if after_arabic && at >= taken && (character.is_numeric() || character == '+') {
            let number = leading_number(&text[at..]);
            if !number.is_empty() {
                pieces.extend([(&text[taken..at], false), (number, true)]);
                taken = at + number.len();
            }
        }
    }
    pieces.push((&text[taken..], false));
    pieces
}

/// Digits with single marks between their groups, perhaps after a `+`.
fn leading_number(text: &str) -> &str {
    let mut end = 0;
    for (at, character) in text.char_indices() {
        let is_gap = matches!(
            character,
            ' ' | '\u{a0}' | '\u{202f}' | '-' | '.' | ',' | '/' | ':'
        );
        if character.is_numeric() {
            end = at + character.len_utf8();
        } else if at != end || !(is_gap || at == 0) {
            break;
        }
    }
    &text[..end]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arabic_runs_from_the_right_and_its_numbers_from_the_left() {
        for (text, language, html) in [
            ("F-2026 01", Language::Arabic, "<bdi>F-2026 01</bdi>"),
            (
                "Thé vert de شاي",
                Language::French,
                "<bdi dir=ltr>Thé vert de شاي</bdi>",
            ),
            (
                "iPhone 15 جديد",
                Language::Arabic,
                "<bdi dir=rtl>iPhone 15 جديد</bdi>",
            ),
            (
                "HP مستعمل",
                Language::French,
                "<bdi dir=rtl>HP مستعمل</bdi>",
            ),
            (
                "هاتف +213 550-12. 3 +",
                Language::French,
                "<bdi dir=rtl>هاتف <bdi dir=ltr>+213 550-12</bdi>. <bdi dir=ltr>3</bdi> +</bdi>",
            ),
        ] {
            let shown = Written::new(text, language).to_string();
            assert_eq!(shown.replace('"', ""), html);
        }
    }
}
