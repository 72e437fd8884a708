//! Checks on a payment's lines.

use satim::Amount;

use super::text;
use crate::Error;
use crate::limits::{MAX_ITEMS, MAX_NAME_CHARS};
use crate::model::Item;

pub(super) fn checked(mut items: Vec<Item>, amount: Amount) -> Result<Vec<Item>, Error> {
    if items.len() > MAX_ITEMS {
        let cause = format!("must be at most {MAX_ITEMS} lines");
        return Err(Error::invalid("items", cause));
    }
    let mut sum = 0;
    for (number, item) in (1..).zip(&mut items) {
        let invalid =
            |cause: &str| Error::invalid("items", format!("has a bad line {number}: {cause}"));
        let name = text::line("name", &item.name, MAX_NAME_CHARS);
        item.name = name.map_err(|error| invalid(&error.to_string()))?.into();
        if item.quantity == 0 {
            return Err(invalid("quantity must be at least 1"));
        }
        let total = item.unit_amount.times(item.quantity);
        sum += total
            .ok_or_else(|| invalid("its total is too large"))?
            .centimes();
    }
    if !items.is_empty() && sum != amount.centimes().cast_signed() {
        let (sign, size) = (if sum < 0 { "-" } else { "" }, sum.unsigned_abs());
        let sum = format!("{sign}{}.{:02}", size / 100, size % 100);
        let cause = format!("must add up to the amount, {amount}, and not to {sum}");
        return Err(Error::invalid("items", cause));
    }
    Ok(items)
}
