use serde::{Deserialize, Serialize};

use super::SignedAmount;

/// One line of what a payment is for. A payment's lines add up to its amount.
///
/// ```
/// use satim_payments::Item;
///
/// let lines = [Item::new("Atlas", 2, "900".parse()?), Item::new("Discount", 1, "-300".parse()?)];
/// assert_eq!(lines[0].total().to_string(), "1800.00");
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Item {
    /// Shown to the customer.
    pub name: String,
    /// How many, from 1.
    pub quantity: u32,
    /// The price of one. A discount's is negative.
    pub unit_amount: SignedAmount,
}

impl Item {
    /// A line. It is checked when its payment is created.
    pub fn new(name: impl Into<String>, quantity: u32, unit_amount: SignedAmount) -> Self {
        Self {
            name: name.into(),
            quantity,
            unit_amount,
        }
    }

    /// The price of the whole line. It is zero for a line so large that no payment accepts it.
    pub fn total(&self) -> SignedAmount {
        self.unit_amount.times(self.quantity).unwrap_or_default()
    }
}
