//! Which way a text runs, and the numbers in it that always run left to right.

use std::ops::Range;

use unicode_bidi::{BidiClass, Level, bidi_class};

/// What may stand between two groups of a number. The longest comes first.
const SEPARATORS: [&str; 14] = [
    " - ", " ", "\u{a0}", "\u{2009}", "\u{202f}", "-", "\u{2010}", "\u{2011}", "–", ".", ",", "/",
    ":", "",
];

/// A text in one script runs as that script does, and one with no letter left to right. Only one
/// that has both takes the receipt's direction: its first word is often a Latin brand.
pub(crate) fn of_quoted(text: &str, of_receipt: Level) -> Level {
    let letters = text.chars().filter(|it| it.is_alphabetic());
    let has = |classes: &[BidiClass]| letters.clone().any(|it| classes.contains(&bidi_class(it)));
    match (has(&[BidiClass::R, BidiClass::AL]), has(&[BidiClass::L])) {
        (true, true) => of_receipt,
        (true, false) => Level::rtl(),
        (false, _) => Level::ltr(),
    }
}

/// Where the numbers are, each with all its groups: `+213 (0) 550 12 34 56` is one.
pub(crate) fn numbers(text: &str) -> Vec<Range<usize>> {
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
    while let Some(further) = (SEPARATORS.iter()).find_map(|it| after_group(rest.strip_prefix(it)?))
    {
        rest = further;
    }
    Some(rest)
}

fn after_group(text: &str) -> Option<&str> {
    match text.strip_prefix('(') {
        Some(inside) => after_digits(inside)?.strip_prefix(')'),
        None => after_digits(text),
    }
}

fn after_digits(text: &str) -> Option<&str> {
    let digits = text.strip_prefix('+').unwrap_or(text);
    let rest = digits.trim_start_matches(|it| matches!(it, '0'..='9' | '٠'..='٩' | '۰'..='۹'));
    (rest.len() < digits.len()).then_some(rest)
}
