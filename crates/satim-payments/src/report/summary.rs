use std::collections::BTreeMap;
use std::fmt;

use jiff::civil::Date;
use satim::{Balance, Currency, RefusalCause};
use serde::{Serialize, Serializer};

use super::Period;
use crate::limits::MAX_PAGE_SIZE;
use crate::{Error, Filter, Payment, Payments};

/// A total of many amounts, which may be larger than any one amount. It prints as `1500.00`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Total(pub(crate) u64);

impl Total {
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
    /// How many payments.
    pub payments: u64,
    /// What was taken.
    pub captured: Total,
    /// What was given back.
    pub refunded: Total,
    /// What the shop keeps.
    pub net: Total,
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

impl Payments {
    /// The takings of each day of the period that had any, oldest first.
    ///
    /// # Errors
    /// If the database fails.
    pub async fn day_totals(&self, period: Period) -> Result<Vec<DayTotals>, Error> {
        self.inner.store.day_totals(period).await
    }

    /// How many cards were refused in the period for each cause, the commonest first.
    ///
    /// # Errors
    /// If the database fails.
    pub async fn refusals(&self, period: Period) -> Result<Vec<(RefusalCause, u64)>, Error> {
        self.inner.store.refusals(period).await
    }

    /// The money at the gateway that no payment counts, by the currency that the gateway gives.
    ///
    /// # Errors
    /// If the database fails.
    pub async fn set_aside_totals(&self) -> Result<BTreeMap<String, Total>, Error> {
        let filter = Filter {
            set_aside: true,
            ..Filter::default()
        };
        let (mut totals, mut cursor) = (BTreeMap::<_, Total>::new(), None);
        loop {
            let page = self.list(&filter, cursor.as_deref(), MAX_PAGE_SIZE).await?;
            let charges = page.payments.iter().flat_map(Payment::set_aside);
            for charge in charges.filter(|it| it.remaining > Balance::ZERO) {
                totals.entry(charge.currency).or_default().0 += charge.remaining.centimes();
            }
            cursor = page.next_cursor;
            if cursor.is_none() {
                return Ok(totals);
            }
        }
    }

    /// What needs looking at. Cheap enough to ask at every scrape of the metrics.
    ///
    /// # Errors
    /// If the database fails.
    pub async fn attention(&self) -> Result<Attention, Error> {
        self.inner.store.attention().await
    }
}
