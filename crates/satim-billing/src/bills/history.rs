//! Who changed a bill. No entry holds a customer's details or the merchant's own words (B4).

use jiff::Timestamp;
use satim::Amount;
use satim_inbox::{Row, Transaction};
use satim_payments::internal::{Columns, centimes};
use satim_payments::{BillId, Error};
use serde::Serialize;
use strum::{Display, EnumString};

use super::Bill;
use crate::handle::{Billing, OURS};
use crate::limits::MAX_HISTORY_SHOWN;

const INSERT: &str = "
    INSERT INTO billing_bill_changes (app, environment, bill_id, version, at, deed, actor, former_amount)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";

/// What was done to a bill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = BillDeed))]
#[non_exhaustive]
pub enum Deed {
    /// It was created by itself, and not by an import or a series.
    Created,
    /// Its amount, customer, description, language or due date was changed.
    Corrected,
    /// It was marked as paid in another way than by card.
    Settled,
    /// It was made void.
    Voided,
    /// A settlement or a voiding was undone.
    Reopened,
    /// Its series was stopped.
    Stopped,
}

/// One thing that a person or a key did to a bill. What its customer did is in its payments.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct BillHistoryEntry {
    /// When.
    pub at: Timestamp,
    /// What.
    pub deed: Deed,
    /// Who, if the caller said.
    pub actor: Option<String>,
    /// What was owed before, if this changed the amount.
    pub former_amount: Option<Amount>,
}

/// Call it once the bill has been written, in the same transaction.
pub(super) async fn record(
    tx: &mut Transaction,
    bill: &Bill,
    deed: Deed,
    actor: Option<&str>,
    former_amount: Option<Amount>,
) -> Result<(), Error> {
    let now = tx.now();
    let insert = tx.scoped(INSERT).bind(bill.id.as_str()).bind(bill.version);
    let insert = insert.bind(now).bind(deed.to_string()).bind(actor);
    insert.bind(former_amount.map(centimes)).execute().await?;
    Ok(())
}

impl Billing {
    /// The latest [`MAX_HISTORY_SHOWN`] changes of a bill, oldest first.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn bill_history(&self, id: &BillId) -> Result<Vec<BillHistoryEntry>, Error> {
        self.bill(id).await?;
        let sql = format!(
            "SELECT * FROM billing_bill_changes WHERE {OURS} AND bill_id = $3
             ORDER BY version DESC LIMIT {MAX_HISTORY_SHOWN}"
        );
        let rows = self.database().scoped(sql).bind(id.as_str()).all().await?;
        rows.iter().rev().map(read).collect()
    }
}

fn read(row: &Row) -> Result<BillHistoryEntry, Error> {
    let former: Option<i64> = row.get("former_amount")?;
    Ok(BillHistoryEntry {
        at: row.get("at")?,
        deed: row.parsed("deed")?,
        actor: row.get("actor")?,
        former_amount: former.map(|_| row.amount("former_amount")).transpose()?,
    })
}
