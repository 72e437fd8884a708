use std::collections::BTreeMap;

use satim::{Balance, RefusalCause};

use crate::limits::MAX_PAGE_SIZE;
use crate::model::{Attention, DayTotals, Filter, Payment, Period, Total};
use crate::{Error, Payments};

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
