//! Which way a text runs, and the numbers in it that always run left to right.
//!
//! The server's pages follow these rules too, so that a receipt reads the same on screen and on paper.

use std::ops::Range;

use unicode_bidi::{BidiClass, Level, bidi_class};

/// What may stand between two groups of a number, with no space beside it.
const MARKS: [char; 4] = ['.', ',', '/', ':'];
/// The same, with or without spaces.
const DASHES: [char; 4] = ['-', '\u{2010}', '\u{2011}', '–'];
const SPACES: [char; 4] = [' ', '\u{a0}', '\u{2009}', '\u{202f}'];

/// A line in one script runs as that script does, and one with no letter left to right. Only one
/// that has both takes the page's direction: its first word is often a Latin brand.
pub fn is_right_to_left(line: &str, on_arabic_page: bool) -> bool {
    let letters = line.chars().filter(|it| it.is_alphabetic());
    let has = |classes: &[BidiClass]| letters.clone().any(|it| classes.contains(&bidi_class(it)));
    has(&[BidiClass::R, BidiClass::AL]) && (on_arabic_page || !has(&[BidiClass::L]))
}

pub(crate) fn of_quoted(line: &str, of_receipt: Level) -> Level {
    match is_right_to_left(line, of_receipt.is_rtl()) {
        true => Level::rtl(),
        false => Level::ltr(),
    }
}

/// Where the numbers are, each with all its groups: `+213 (0) 550 12 34 56` is one.
pub fn numbers(text: &str) -> Vec<Range<usize>> {
    let mut numbers: Vec<Range<usize>> = Vec::new();
    for (start, _) in text.char_indices() {
        if numbers.last().is_none_or(|last| last.end <= start)
            && let Some(rest) = after_number(&text[start..])
        {
            numbers.push(start..text.len() - rest.len());
        }
    }
    numbers
}

/// Unicode's algorithm keeps each group left to right, but among Arabic letters it puts the
/// groups themselves right to left. What stands between them is given the digits' level.
pub(crate) fn join_groups(levels: &mut [Level], numbers: &[Range<usize>]) {
    for number in numbers {
        let levels = &mut levels[number.clone()];
        if let Some(of_digits) = levels.iter().copied().filter(Level::is_ltr).max() {
            levels.fill(of_digits);
        }
    }
}

fn after_number(text: &str) -> Option<&str> {
    let mut rest = after_group(text)?;
    while let Some(further) = after_group(after_separator(rest)) {
        rest = further;
    }
    Some(rest)
}

fn after_separator(text: &str) -> &str {
    text.strip_prefix(MARKS).unwrap_or_else(|| {
        let rest = text.trim_start_matches(SPACES);
        let rest = rest.strip_prefix(DASHES).unwrap_or(rest);
        rest.trim_start_matches(SPACES)
    })
}

fn after_group(text: &str) -> Option<&str> {
    match text.strip_prefix('(') {
        Some(inside) => after_digits(inside)?.strip_prefix(')'),
        None => after_digits(text),
    }
}

/// A group may end in letters, as the number of a trade register does.
fn after_digits(text: &str) -> Option<&str> {
    let digits = text
        .strip_prefix('+')
        .map_or(text, |it| it.trim_start_matches(SPACES));
    let rest = digits.trim_start_matches(|it| matches!(it, '0'..='9' | '٠'..='٩' | '۰'..='۹'));
    (rest.len() < digits.len())
        .then(|| rest.trim_start_matches(|it: char| it.is_ascii_alphabetic()))
}
