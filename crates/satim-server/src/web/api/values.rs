//! How the values of fields are read, for `deserialize_with`.

use std::fmt::Display;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::Date;
use satim::{Amount, Balance};
use satim_inbox::limits::MAX_PAGE_SIZE;
use satim_payments::{AttemptId, CustomerId, Metadata, SignedAmount};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::text::dates;

/// A text, read with `FromStr`. Null is as good as absent.
pub(super) fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    text_with(field, str::parse)
}

pub(super) fn period_start<'de, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<Timestamp>, D::Error> {
    text_with(field, |text| dates::start(&with_its_plus(text)))
}

pub(super) fn period_end<'de, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<Timestamp>, D::Error> {
    text_with(field, |text| dates::end(&with_its_plus(text)))
}

/// In a query, the `+` of `08:00:00+01:00` arrives as a space unless the caller escaped it.
fn with_its_plus(text: &str) -> String {
    match text.trim().split_once(' ') {
        Some((time, offset)) if time.contains('T') => format!("{time}+{offset}"),
        _ => text.into(),
    }
}

pub(super) fn time<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Timestamp>, D::Error> {
    let shape = "must be a time with its offset, such as 2027-01-15T08:00:00Z";
    text_with(field, |text| text.trim().parse().map_err(|_| shape))
}

/// A time is refused, since its day would depend on its zone.
pub(super) fn day<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Date>, D::Error> {
    let shape = "must be a date such as 2027-01-31";
    text_with(field, |text| {
        Date::strptime("%F", text.trim()).map_err(|_| shape)
    })
}

pub(super) fn limit<'de, D: Deserializer<'de>>(field: D) -> Result<Option<usize>, D::Error> {
    text_with(field, |text| {
        let limit = text
            .parse()
            .ok()
            .filter(|limit| (1..=MAX_PAGE_SIZE).contains(limit));
        limit.ok_or_else(|| format!("limit must be a whole number from 1 to {MAX_PAGE_SIZE}"))
    })
}

pub(super) fn amount<'de, D: Deserializer<'de>>(field: D) -> Result<Amount, D::Error> {
    decimal(field)
}

pub(super) fn signed_amount<'de, D: Deserializer<'de>>(field: D) -> Result<SignedAmount, D::Error> {
    decimal(field)
}

/// Null is as good as absent.
pub(super) fn optional_amount<'de, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<Amount>, D::Error> {
    let raw = Option::<Box<RawValue>>::deserialize(field)?;
    raw.map(|it| amount(&*it).map_err(Error::custom))
        .transpose()
}

/// A string, or a number read from its own digits, so that no float rounds it.
fn decimal<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(field: D) -> Result<T, D::Error> {
    let raw = Box::<RawValue>::deserialize(field)?;
    let text: String = serde_json::from_str(raw.get()).unwrap_or_else(|_| raw.get().into());
    text.parse().map_err(Error::custom)
}

/// Null is refused: it is more often a variable left unset than a wish to move all the money.
pub(super) fn part_of_amount<'de, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<Amount>, D::Error> {
    amount(field).map(Some)
}

/// Null is refused, since it would turn the guard off.
pub(super) fn balance<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Balance>, D::Error> {
    decimal(field).map(Some)
}

/// Null is refused, since it would refund another charge.
pub(super) fn attempt<'de, D: Deserializer<'de>>(field: D) -> Result<Option<AttemptId>, D::Error> {
    let text = String::deserialize(field)?;
    text.parse().map(Some).map_err(Error::custom)
}

pub(super) fn customer_id<'de, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<CustomerId>, D::Error> {
    let shape = "must be a customer's id, which begins with cus_";
    text_with(field, |text| text.parse().map_err(|_| shape))
}

/// For a filter that has no opposite.
pub(super) fn only_true<'de, D: Deserializer<'de>>(field: D) -> Result<bool, D::Error> {
    let given = text_with(field, |text| {
        (text == "true")
            .then_some(())
            .ok_or("must be true, or left out")
    })?;
    Ok(given.is_some())
}

/// Null is an empty text, and not an absent one.
pub(super) fn removable_text<'de, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<String>, D::Error> {
    Ok(Some(Option::deserialize(field)?.unwrap_or_default()))
}

pub(super) fn metadata<'de, D: Deserializer<'de>>(field: D) -> Result<Metadata, D::Error> {
    match Box::<RawValue>::deserialize(field)?.get() {
        // PHP writes its empty array as a list.
        "null" | "[]" => Ok(Metadata::default()),
        json => json.parse().map_err(Error::custom),
    }
}

fn text_with<'de, D: Deserializer<'de>, T, E: Display>(
    field: D,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Option<T>, D::Error> {
    let text = Option::<String>::deserialize(field)?;
    text.as_deref()
        .map(parse)
        .transpose()
        .map_err(Error::custom)
}
