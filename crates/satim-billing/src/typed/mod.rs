//! Values as people type them, in a form or in a cell.

pub mod amount;

/// An Arabic or Persian digit as ours, and any other character as it is. None for the invisible
/// marks that set the direction of text.
pub fn western(character: char) -> Option<char> {
    let counted_from = |zero: char| char::from_digit(character as u32 - zero as u32, 10);
    match character {
        '٠'..='٩' => counted_from('٠'),
        '۰'..='۹' => counted_from('۰'),
        '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            None
        }
        other => Some(other),
    }
}
