//! Who has paid, who is late, and what is still due.

use std::collections::BTreeMap;

use jiff::civil::Date;
use satim_payments::internal::Columns;
use satim_payments::{Error, Total};
use serde::Serialize;

use super::BillStatus;
use crate::handle::Billing;

/// It reads only `billing_bills_totals`, in that index's order. `amount > 0` is what lets it.
const SUMS: &str = "
    SELECT import_id, status, due_on, COUNT(*) AS bills,
        CAST(SUM(amount) AS BIGINT) AS amount, CAST(SUM(amount_paid) AS BIGINT) AS amount_paid
    FROM billing_bills WHERE app = $1 AND environment = $2 AND amount > 0
    GROUP BY import_id, status, due_on";

/// Some bills, and their sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Tally {
    /// How many.
    pub count: u64,
    /// In dinars.
    #[cfg_attr(feature = "openapi", schema(value_type = String, example = "18500.00"))]
    pub amount: Total,
}

/// Bills by where they stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct BillTotals {
    /// What is still due, late or not.
    pub open: Tally,
    /// The part of `open` whose due date has passed.
    pub late: Tally,
    /// What was paid by card, less refunds.
    pub paid: Tally,
    /// What was paid in another way.
    pub settled: Tally,
    /// What is no longer asked for.
    pub void: Tally,
}

/// The totals of the bills that one import created.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ImportTotals {
    /// The import.
    pub import_id: String,
    /// Its bills.
    pub totals: BillTotals,
}

/// The totals of all bills, and of each import's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct BillSummary {
    /// The day, in Algiers, against which a bill counts as late.
    #[cfg_attr(feature = "openapi", schema(value_type = String, format = Date))]
    pub today: Date,
    /// Every bill, imported or not.
    pub totals: BillTotals,
    /// Each import that created a bill, the newest first.
    pub imports: Vec<ImportTotals>,
}

impl Billing {
    /// Adds up the bills as they stand.
    ///
    /// # Errors
    /// If the database fails.
    pub async fn bill_summary(&self) -> Result<BillSummary, Error> {
        let today = self.today();
        let (mut totals, mut imports) = (BillTotals::default(), BTreeMap::new());
        for row in self.database().scoped(SUMS).all().await? {
            let status = row.parsed("status")?;
            let is_late = (row.parsed_option::<Date>("due_on")?).is_some_and(|due| due < today);
            let centimes = row.get(match status {
                BillStatus::Paid => "amount_paid",
                _ => "amount",
            })?;
            let tally = Tally {
                count: row.get("bills")?,
                amount: Total::from_centimes(centimes),
            };
            totals.add(status, is_late, tally);
            if let Some(import) = row.get::<Option<String>>("import_id")? {
                let of_import: &mut BillTotals = imports.entry(import).or_default();
                of_import.add(status, is_late, tally);
            }
        }
        let imports = imports.into_iter().rev();
        Ok(BillSummary {
            today,
            totals,
            imports: Vec::from_iter(
                imports.map(|(import_id, totals)| ImportTotals { import_id, totals }),
            ),
        })
    }
}

impl BillTotals {
    /// How many bills there are.
    pub fn count(&self) -> u64 {
        self.open.count + self.paid.count + self.settled.count + self.void.count
    }

    fn add(&mut self, status: BillStatus, is_late: bool, more: Tally) {
        match status {
            BillStatus::Open => self.open.add(more),
            BillStatus::Paid => self.paid.add(more),
            BillStatus::Settled => self.settled.add(more),
            BillStatus::Void => self.void.add(more),
        }
        if status == BillStatus::Open && is_late {
            self.late.add(more);
        }
    }
}

impl Tally {
    fn add(&mut self, more: Self) {
        self.count += more.count;
        let centimes = self
            .amount
            .centimes()
            .saturating_add(more.amount.centimes());
        self.amount = Total::from_centimes(centimes);
    }
}
