//! What a refund of some of a payment's items comes to.
//!
//! The discounts are shared among the other lines, in proportion to their prices. Rounding is done
//! on the running total, so the refunds of all the items add up to exactly what was asked for.

use satim::{Amount, Balance};

use crate::model::{Item, OperationStatus, Payment};

const DINAR: u128 = 100;

/// Why these lines cannot be refunded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadChoice {
    /// None was chosen, or those that were come to nothing.
    Nothing,
    /// More of a line was chosen than is left of it.
    TooMany,
}

#[doc(hidden)]
impl Payment {
    /// For each item, how many have been refunded by choosing lines, or may have been.
    pub fn items_refunded(&self) -> Vec<u32> {
        let mut refunded = vec![0_u32; self.items.len()];
        let operations = self.operations.iter();
        for operation in operations.filter(|it| it.status != OperationStatus::Failed) {
            for (total, given) in refunded.iter_mut().zip(&operation.lines) {
                *total = total.saturating_add(*given);
            }
        }
        refunded
    }

    /// For each item, how many can still be chosen. A discount or a free item cannot be.
    pub fn items_refundable(&self) -> Vec<u32> {
        let left = |(item, refunded): (&Item, u32)| match price_of(item) {
            0 => 0,
            _ => item.quantity.saturating_sub(refunded),
        };
        self.items
            .iter()
            .zip(self.items_refunded())
            .map(left)
            .collect()
    }

    /// What `chosen` of each item come to, or `available` if that is less.
    pub fn refund_for(&self, chosen: &[u32], available: Balance) -> Result<Amount, BadChoice> {
        let left = self.items_refundable();
        if chosen.len() != left.len() || chosen.iter().zip(&left).any(|(it, left)| it > left) {
            return Err(BadChoice::TooMany);
        }
        let earlier = self.full_price(self.items_refunded());
        let with_these = earlier + self.full_price(chosen.iter().copied());
        let due = self.discounted(with_these) - self.discounted(earlier);
        let due = u64::try_from(due)
            .unwrap_or(u64::MAX)
            .min(available.centimes());
        Amount::from_centimes(due).map_err(|_| BadChoice::Nothing)
    }

    fn full_price(&self, quantities: impl IntoIterator<Item = u32>) -> u128 {
        let lines = self.items.iter().zip(quantities);
        lines
            .map(|(item, quantity)| price_of(item) * u128::from(quantity))
            .sum()
    }

    /// The share of the amount that was asked for items of this full price, to the nearest unit.
    fn discounted(&self, price: u128) -> u128 {
        let whole = self.full_price(self.items.iter().map(|it| it.quantity));
        // A terminal that takes only whole dinars may refuse to refund centimes.
        let has_centimes = |item: &Item| {
            !u128::from(item.unit_amount.magnitude().centimes()).is_multiple_of(DINAR)
        };
        let unit = if self.items.iter().any(has_centimes) {
            1
        } else {
            DINAR
        };
        let units = u128::from(self.amount.centimes()) / unit;
        (price * units + whole / 2).checked_div(whole).unwrap_or(0) * unit
    }
}

/// In centimes, and zero for a discount.
fn price_of(item: &Item) -> u128 {
    u128::try_from(item.unit_amount.centimes()).unwrap_or(0)
}
