//! Text as a person types or pastes it, made fit to compare.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Without spaces or invisible marks, and with Western digits and one form of each sign.
pub(crate) fn plain(text: &str) -> String {
    // Most references are plain already, and an upgrade folds them all.
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return text.into();
    }
    text.nfkd().filter_map(plain_character).collect()
}

/// As `plain`, in one letter case. The search index stores this form, so a change here needs a
/// migration that queues every payment again.
pub fn folded(text: &str) -> String {
    plain(text).to_uppercase()
}

fn plain_character(character: char) -> Option<char> {
    let counted_from = |zero: char| char::from_digit(character as u32 - zero as u32, 10);
    match character {
        '٠'..='٩' => counted_from('٠'),
        '۰'..='۹' => counted_from('۰'),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        // A phone's keyboard curls the apostrophe of a name such as M'hamed.
        '\u{2018}' | '\u{2019}' | '\u{2bc}' => Some('\''),
        // The last letter of an Arabic name is written with or without its dots.
        'ة' => Some('ه'),
        'ى' => Some('ي'),
        // Marks of direction and of joining, the soft hyphen, and the stroke that stretches Arabic.
        '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{61c}'
        | '\u{feff}'
        | '\u{ad}'
        | '\u{640}' => None,
        // Accents, and Arabic's short vowels and hamza, which people often leave out.
        _ if is_combining_mark(character) || character.is_whitespace() => None,
        _ => Some(character),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_stored_form_stays_as_it_was_released() {
        for (text, stored) in [
            (
                "\u{200f}Facture\u{2011}٢٠٢٦\u{a0}۱۲\u{2069}",
                "FACTURE-202612",
            ),
            ("Été n° 7", "ETEN°7"),
            ("إِيصـال", "ايصال"),
            ("a\nb", "AB"),
            ("M\u{2019}hamed", "M'HAMED"),
            ("فاطمة مصطفى", "فاطمهمصطفي"),
        ] {
            assert_eq!(super::folded(text), stored);
        }
    }
}
