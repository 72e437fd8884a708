use std::fmt;

use jiff::civil::Date;
use satim::Currency;
use serde::{Serialize, Serializer};

/// A total of many amounts, which may be larger than any one amount. It prints as `1500.00`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(value_type = String, example = "1500.00"))]
pub struct Total(pub(crate) u64);

impl Total {
    #[doc(hidden)]
    pub fn from_centimes(centimes: u64) -> Self {
        Self(centimes)
    }

    /// The total in hundredths.
    pub fn centimes(self) -> u64 {
        self.0
    }
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{:02}", self.0 / 100, self.0 % 100))
    }
}

impl Serialize for Total {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The payments that were paid on one day in one currency, as they stand now.
/// A refund or a reversal counts on the day of its payment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DayTotals {
    /// The day, in Algiers.
    pub day: Date,
    /// The currency.
    pub currency: Currency,
    /// How many payments, with those that were reversed since.
    pub payments: u64,
    /// How many of them were reversed. Their money is in none of the totals.
    pub reversed: u64,
    /// What was taken.
    pub captured: Total,
    /// What was given back.
    pub refunded: Total,
    /// What the shop keeps.
    pub net: Total,
}

impl DayTotals {
    /// How many payments the totals are made of.
    pub fn payments_taken(&self) -> u64 {
        self.payments.saturating_sub(self.reversed)
    }
}

/// What is waiting for a person, or for the gateway to come back.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Attention {
    /// Reviews that are open.
    pub open_reviews: u64,
    /// Operations whose outcome is unknown.
    pub unknown_operations: u64,
    /// Attempts whose last read failed.
    pub unreadable_attempts: u64,
    /// Since when the worst of those has been failing.
    pub unreadable_since: Option<jiff::Timestamp>,
    /// Charges that no payment counts, and that have not been given back.
    pub charges_set_aside: u64,
}
