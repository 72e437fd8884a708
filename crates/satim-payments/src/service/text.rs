//! Checks on the text that callers hand us to store.

use crate::Error;

/// The longest name of whoever asks for a change, in characters.
const MAX_ACTOR_CHARS: usize = 255;

/// Who asks, for the timeline.
pub fn actor(name: Option<&str>) -> Result<Option<&str>, Error> {
    checked(
        "actor",
        name.unwrap_or_default(),
        MAX_ACTOR_CHARS,
        char::is_control,
    )
}

/// One line that must be there, without the spaces around it.
pub fn line<'a>(field: &'static str, text: &'a str, max_chars: usize) -> Result<&'a str, Error> {
    let text = checked(field, text, max_chars, char::is_control)?;
    text.ok_or_else(|| Error::invalid(field, "must not be empty"))
}

/// Optional text that may have several lines. Blank text is no text.
pub fn paragraph<'a>(
    field: &'static str,
    text: Option<&'a str>,
    max_chars: usize,
) -> Result<Option<&'a str>, Error> {
    let forbidden =
        |character: char| character.is_control() && !matches!(character, '\n' | '\r' | '\t');
    checked(field, text.unwrap_or_default(), max_chars, forbidden)
}

fn checked<'a>(
    field: &'static str,
    text: &'a str,
    max_chars: usize,
    forbidden: impl Fn(char) -> bool,
) -> Result<Option<&'a str>, Error> {
    let text = text.trim();
    if text.chars().nth(max_chars).is_some() {
        Err(Error::invalid(
            field,
            format!("must be at most {max_chars} characters"),
        ))
    } else if text.chars().any(forbidden) {
        Err(Error::invalid(field, "must not contain control characters"))
    } else {
        Ok(Some(text).filter(|text| !text.is_empty()))
    }
}
