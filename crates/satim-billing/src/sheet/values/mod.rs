//! The value of one cell, for each role.

mod dates;

use satim::{Amount, Currency, Language};
use satim_payments::internal::contact;
use satim_payments::limits::{MAX_DESCRIPTION_CHARS, MAX_NAME_CHARS};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub(super) use dates::date;

use super::Cause;
use super::grid::{Cell, Kind, is_invisible};
use crate::limits::MAX_BILL_REFERENCE_CHARS;
use crate::typed::amount::{self, Unclear};
use crate::typed::western;

/// A spreadsheet keeps 15 digits of a number, and writes zeros for the others.
const FIRST_ROUNDED_NUMBER: f64 = 1e15;
/// More than binary arithmetic loses on any amount, and less than any fraction that is meant.
const CENTIME_NOISE: f64 = 1e-3;
const ERRORS: [&str; 15] = [
    "#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#VALEUR!", "#NAME?", "#NOM?", "#NUM!", "#NOMBRE!",
    "#NULL!", "#NUL!", "#SPILL!", "#CALC!", "#ERROR!", "#N/D",
];

/// The words of a text, without case, accents, Arabic's article or the spellings that vary.
pub fn words(text: &str) -> impl Iterator<Item = String> + use<> {
    let letters = text
        .nfkd()
        .filter(|it| !is_combining_mark(*it) && *it != 'ـ');
    let letters = letters.filter_map(western).flat_map(char::to_lowercase);
    let text: String = letters
        .map(|it| match it {
            'ة' => 'ه',
            'ى' => 'ي',
            other => other,
        })
        .collect();
    let words = text.split(|it: char| !it.is_alphanumeric());
    let words = words.map(|it| it.strip_prefix("ال").unwrap_or(it));
    let words: Vec<_> = words
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect();
    words.into_iter()
}

/// People write a dash or a stroke where they have nothing to write.
pub(super) fn means_nothing(cell: Cell) -> bool {
    cell.shown.eq_ignore_ascii_case("n/a")
        || cell
            .shown
            .chars()
            .all(|it| matches!(it, '-' | '–' | '—' | '/'))
}

pub(super) fn without_error(cell: Cell) -> Result<Cell, Cause> {
    let is_error = cell.kind == Kind::Error
        || (cell.shown.starts_with('#')
            && (ERRORS.contains(&cell.shown) || cell.shown.bytes().all(|it| it == b'#')));
    if is_error {
        Err(Cause::ErrorCell)
    } else {
        Ok(cell)
    }
}

pub(super) fn reference(cell: Cell) -> Result<String, Cause> {
    let visible = cell.shown.chars().filter(|it| !is_invisible(*it));
    let text: String = visible.filter_map(western).collect();
    let is_inexact = cell.number.fract() != 0.0 || cell.number.abs() >= FIRST_ROUNDED_NUMBER;
    if means_nothing(cell) {
        Err(Cause::MissingReference)
    } else if is_inexact || is_scientific(&text) {
        Err(Cause::ReferenceIsRounded)
    } else if cell.kind == Kind::Date || (cell.kind == Kind::Untyped && dates::is_shown_date(&text))
    {
        Err(Cause::ReferenceIsDate)
    } else {
        line(&text, MAX_BILL_REFERENCE_CHARS)
    }
}

/// As `1,23E+15`.
fn is_scientific(text: &str) -> bool {
    let is_number = |it: &str| {
        it.starts_with(|it: char| it.is_ascii_digit())
            && it
                .chars()
                .all(|it| it.is_ascii_digit() || it == ',' || it == '.')
    };
    let parts = text.split_once("E+").or_else(|| text.split_once("e+"));
    parts.is_some_and(|(digits, power)| is_number(digits) && is_number(power))
}

pub(super) fn amount(cell: Cell) -> Result<Amount, Cause> {
    let read = |text: &str| amount::read(text, Currency::Dzd).map_err(Cause::Amount);
    let centimes = cell.number * 100.0;
    match cell.kind {
        Kind::Number if (centimes - centimes.round()).abs() > CENTIME_NOISE => {
            Err(Cause::Amount(Unclear::TooManyDecimals))
        }
        Kind::Number => read(&format!("{:.2}", cell.number)),
        _ => read(cell.shown),
    }
}

pub(super) fn name(cell: Cell) -> Result<String, Cause> {
    line(cell.shown, MAX_NAME_CHARS)
}

pub(super) fn description(cell: Cell) -> Result<String, Cause> {
    let text = cell.shown.replace("\r\n", "\n").replace('\r', "\n");
    checked(text, MAX_DESCRIPTION_CHARS)
}

pub(super) fn email(cell: Cell) -> Result<String, Cause> {
    let address = cell.shown.strip_prefix("mailto:").unwrap_or(cell.shown);
    contact::email(address)
        .map(String::from)
        .ok_or(Cause::Email)
}

pub(super) fn phone(cell: Cell) -> Result<String, Cause> {
    // A dot and a dash may separate the digits of a phone number, but not those of a number or a date.
    if cell.kind == Kind::Date || cell.number.fract() != 0.0 {
        return Err(Cause::Phone);
    }
    contact::phone(cell.shown).ok_or(Cause::Phone)
}

pub(super) fn language(cell: Cell) -> Result<Language, Cause> {
    // The first word only, so that "fr-DZ" is French.
    match words(cell.shown).next().as_deref() {
        Some("fr" | "fra" | "francais" | "french" | "فرنسيه" | "فرنسي") => {
            Ok(Language::French)
        }
        Some("ar" | "ara" | "arabe" | "arabic" | "عربيه" | "عربي") => Ok(Language::Arabic),
        Some("en" | "eng" | "anglais" | "english" | "انجليزيه" | "انكليزيه") => {
            Ok(Language::English)
        }
        _ => Err(Cause::Language),
    }
}

/// With one space between its words, also where the cell had a line break.
fn line(text: &str, most: usize) -> Result<String, Cause> {
    checked(Vec::from_iter(text.split_whitespace()).join(" "), most)
}

fn checked(text: String, most: usize) -> Result<String, Cause> {
    let text = if text.is_ascii() {
        text
    } else {
        text.nfc().collect()
    };
    if text.chars().count() > most {
        Err(Cause::TooLong { most })
    } else if text.contains(|it: char| it.is_control() && it != '\n' && it != '\t') {
        Err(Cause::ControlCharacters)
    } else if text.contains('\u{fffd}') || text.split(' ').any(|word| word.starts_with("???")) {
        Err(Cause::LostLetters)
    } else {
        Ok(text)
    }
}
