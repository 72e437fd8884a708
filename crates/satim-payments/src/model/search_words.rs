//! What a search compares: a line of stored words, and the text that a person typed.
//!
//! A line is folded texts with a space between them. No folded text holds a space, so a match never
//! runs from one into the next. A change here needs a migration that makes the stored lines again.

use std::collections::HashSet;

use super::search_text::{folded, plain};
use super::{Answer, CustomerDetails, Item, contact};
use crate::limits::MAX_SEARCHED_BYTES;

const GAP: &str = " ";
/// Fewer digits are in so many phone numbers that they would hide the reference which was meant.
const MIN_PHONE_DIGITS: usize = 4;

pub(crate) fn of_customer(details: &CustomerDetails) -> String {
    let phone = details.phone.as_deref().map(contact::international);
    let at_home = phone.as_deref().and_then(contact::national);
    let words = [
        details.name.as_deref().map(in_either_order),
        details.email.as_deref().map(folded),
        phone.as_deref().map(as_phone),
        at_home.as_deref().map(as_phone),
    ];
    Vec::from_iter(words.into_iter().flatten()).join(GAP)
}

/// What follows the reference on a line. `customer` comes from [`of_customer`].
pub(crate) fn line(customer: Option<String>, answers: &[Answer], items: &[Item]) -> String {
    let answers = answers.iter().map(|it| in_either_order(&it.value));
    let items = items.iter().map(|it| folded(&it.name));
    let (mut line, mut seen) = (String::new(), HashSet::new());
    for word in customer.into_iter().chain(answers).chain(items) {
        if !seen.contains(&word) {
            line.extend([GAP, &word]);
            seen.insert(word);
        }
    }
    line.truncate(line.floor_char_boundary(MAX_SEARCHED_BYTES));
    line
}

/// A payment's line without its words.
pub(crate) fn reference_on(line: &str) -> &str {
    line.split_once(GAP)
        .map_or(line, |(reference, _)| reference)
}

/// The family name comes first as often as last. With its start repeated, a name holds both orders.
fn in_either_order(name: &str) -> String {
    let start = name.trim().rsplit_once(char::is_whitespace);
    folded(name) + &folded(start.map_or("", |(start, _)| start))
}

/// Digits as the letters `a` to `j`, which no folded text holds. A number can then be typed with
/// any punctuation, while the punctuation of a reference still counts.
fn as_phone(number: &str) -> String {
    let digits = number.bytes().filter(u8::is_ascii_digit);
    digits.map(|it| char::from(it - b'0' + b'a')).collect()
}

/// What a person typed, in each form in which a line may hold it.
pub(crate) struct Sought {
    pub text: String,
    /// If it could be all or part of a phone number.
    pub phone: Option<String>,
}

impl Sought {
    pub(crate) fn new(typed: &str) -> Self {
        Self {
            text: folded(typed),
            phone: phone_in(typed),
        }
    }

    pub(crate) fn is_on(&self, line: &str) -> bool {
        line.contains(&self.text) || self.phone.as_ref().is_some_and(|it| line.contains(it))
    }
}

fn phone_in(typed: &str) -> Option<String> {
    let typed = plain(typed).replace("(0)", "");
    let is_of_a_number = |it: char| it.is_ascii_digit() || "+.-()".contains(it);
    if !typed.chars().all(is_of_a_number) {
        return None;
    }
    // Any other two zeros may be the middle of a number, unless the whole of one follows them.
    let is_from_abroad = typed.starts_with(['+', '(']) || typed.starts_with("00213");
    let number = match contact::phone(&typed) {
        Some(whole) if whole.starts_with('+') => whole,
        _ if is_from_abroad => typed.trim_start_matches("00").replace("+2130", "+213"),
        _ => typed,
    };
    Some(as_phone(&number)).filter(|it| it.len() >= MIN_PHONE_DIGITS)
}
