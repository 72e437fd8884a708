//! Dates as they are written in Algeria: the day first, or the year first.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::civil::Date;

use super::words;
use crate::bills::DUE_YEARS;
use crate::sheet::Cause;
use crate::sheet::grid::{Cell, Kind};
use crate::typed::western;

const MONTHS: [&str; 12] = [
    "janvier janv jan january جانفي يناير",
    "février févr fév february feb فيفري فبراير",
    "mars march mar مارس",
    "avril avr april apr أفريل أبريل",
    "mai may ماي مايو",
    "juin june jun جوان يونيو",
    "juillet juil july jul جويلية جويليه يوليو يوليوز",
    "août august aug أوت أغسطس غشت",
    "septembre september sept sep سبتمبر",
    "octobre october oct أكتوبر",
    "novembre november nov نوفمبر",
    "décembre december déc ديسمبر",
];
const OTHER_WORDS: &str = "le er st nd rd th of lundi mardi mercredi jeudi vendredi samedi dimanche \
    monday tuesday wednesday thursday friday saturday sunday \
    الأحد الاثنين الثلاثاء الأربعاء الخميس الجمعة السبت";

/// Each word that a date may have, with its month if it names one.
static WORDS: LazyLock<HashMap<String, Option<i8>>> = LazyLock::new(|| {
    let months = MONTHS.into_iter().zip(1..);
    let months = months.flat_map(|(names, month)| words(names).map(move |it| (it, Some(month))));
    months
        .chain(words(OTHER_WORDS).map(|it| (it, None)))
        .collect()
});

#[derive(Clone, Copy)]
enum Part {
    /// Its value, and how many digits it has.
    Number(i16, usize),
    Month(i8),
}

/// `month_first` is a row which proves that the sheet has dates with the month first.
pub(in crate::sheet) fn date(cell: Cell, month_first: Option<u32>) -> Result<Date, Cause> {
    use Part::{Month, Number};
    let parts = parts(cell.shown).filter(|_| cell.kind != Kind::Number);
    let (year, month, day) = match parts.as_deref().unwrap_or_default() {
        &[Number(year, 4), Number(month, 1 | 2), Number(day, 1 | 2)] => (year, month as i8, day),
        &[Number(year, 4), Month(month), Number(day, 1 | 2)] => (year, month, day),
        &[
            Number(day, 1 | 2),
            Month(month),
            Number(year, digits @ (2 | 4)),
        ]
        | &[
            Month(month),
            Number(day, 1 | 2),
            Number(year, digits @ (2 | 4)),
        ] => (in_full(year, digits), month, day),
        &[
            Number(day, 1 | 2),
            Number(month, 1 | 2),
            Number(year, digits @ (2 | 4)),
        ] => {
            let year = in_full(year, digits);
            let reads_month_first = Date::new(year, day as i8, month as i8).is_ok();
            match month_first {
                _ if reads_month_first && month > 12 => return Err(Cause::MonthFirst),
                Some(proof_row) if reads_month_first && day != month => {
                    return Err(Cause::AmbiguousDate { proof_row });
                }
                _ => (year, month as i8, day),
            }
        }
        _ => return Err(Cause::UnreadableDate),
    };
    if !DUE_YEARS.contains(&year) {
        return Err(Cause::DateOutOfRange);
    }
    Date::new(year, month, day as i8).or(Err(Cause::NoSuchDate))
}

fn in_full(year: i16, digits: usize) -> i16 {
    if digits == 2 { 2000 + year } else { year }
}

fn parts(text: &str) -> Option<Vec<Part>> {
    let text: String = text.chars().filter_map(western).collect();
    let mut rest = without_time(&text);
    let mut parts = Vec::new();
    while let Some(first) = rest.chars().next() {
        let is_digit = first.is_ascii_digit();
        let end = rest.find(|it: char| it.is_ascii_digit() != is_digit);
        let (run, after) = rest.split_at(end.unwrap_or(rest.len()));
        if is_digit {
            parts.push(Part::Number(run.parse().ok()?, run.len()));
        } else if run.contains(char::is_alphanumeric) {
            for word in words(run) {
                parts.extend(WORDS.get(&word)?.map(Part::Month));
            }
        }
        rest = after;
    }
    Some(parts)
}

/// A time such as `00:00:00` says nothing about the day.
fn without_time(text: &str) -> &str {
    let before_minutes = text.split_once(':').map(|it| it.0);
    let date =
        before_minutes.and_then(|it| it.rsplit_once(|it: char| it.is_whitespace() || it == 'T'));
    date.map_or(text, |it| it.0)
}

/// Whether a spreadsheet writes a date so. It makes `03-janv` of `3-1`, and `01/03/2030` of `2030/3`.
pub(super) fn is_shown_date(text: &str) -> bool {
    use Part::{Month, Number};
    // A reference in capitals, such as MAI-30, was typed so.
    let has_month = || {
        text.contains('-')
            && text
                .chars()
                .any(|it| it.is_alphabetic() && !it.is_uppercase())
    };
    if !text.contains(['-', '/']) {
        return false;
    }
    match parts(text).as_deref().unwrap_or_default() {
        [
            Number(1..=31, 1 | 2),
            Number(1..=31, 1 | 2),
            Number(1900..=2099, 4),
        ] => text.matches('/').count() == 2,
        [Number(1..=31, 1 | 2), Month(_)]
        | [Month(_), Number(_, 2)]
        | [Number(1..=31, 1 | 2), Month(_), Number(_, 2)] => has_month(),
        _ => false,
    }
}
