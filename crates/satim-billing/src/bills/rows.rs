//! Bills as rows.

use satim_inbox::{Row, Transaction};
use satim_payments::internal::{Columns, centimes, to_json};
use satim_payments::{BillId, Error};

use super::Bill;
use crate::handle::{Billing, OURS};

const WRITE: &str = "
    UPDATE billing_bills SET status = $4, amount = $5, amount_paid = $6, description = $7, customer_id = $8,
        language = $9, due_on = $10, payment_id = $11, settlement = $12, closed_at = $13, version = $14,
        series_id = $15, period = $16, repeat = $17, next_due_on = $18
    WHERE app = $1 AND environment = $2 AND id = $3";

/// The bill without its address, which each opening has in its settings.
pub(super) fn read(row: &Row) -> Result<Bill, Error> {
    let mut bill = Bill {
        id: row.parsed("id")?,
        reference: row.get("reference")?,
        status: row.parsed("status")?,
        amount: row.amount("amount")?,
        amount_paid: row.balance("amount_paid")?,
        description: row.get("description")?,
        customer_id: row.parsed_option("customer_id")?,
        language: row.parsed("language")?,
        due_on: row.parsed_option("due_on")?,
        url: String::new(),
        payment_id: row.parsed_option("payment_id")?,
        settlement: row.json("settlement")?,
        import_id: row.get("import_id")?,
        version: row.get("version")?,
        created_at: row.get("created_at")?,
        closed_at: row.get("closed_at")?,
        erased_at: row.get("erased_at")?,
        token: row.get("token")?,
        first_terms: row.get("first_terms")?,
        repeat: row.parsed_option("repeat")?,
        series_id: row.parsed_option("series_id")?,
        next_due_on: row.parsed_option("next_due_on")?,
        period: row.parsed_option("period")?,
    };
    // There is nothing left to copy, so the series has ended, even before its job sees that.
    if bill.erased_at.is_some() && bill.next_due_on.is_some() {
        (bill.repeat, bill.next_due_on) = (None, None);
    }
    Ok(bill)
}

/// J9: whoever will lock the bill's payment too must do that first.
pub(super) async fn lock(
    tx: &mut Transaction,
    column: &str,
    value: &str,
) -> Result<Option<Bill>, Error> {
    let sql = format!("SELECT * FROM billing_bills WHERE {OURS} AND {column} = $3");
    let row = tx.scoped(sql).bind(value).for_update().optional().await?;
    row.as_ref().map(read).transpose()
}

/// The latest bill of a series that goes on. Lock its first bill before.
pub(super) async fn lock_latest(
    tx: &mut Transaction,
    series: &BillId,
) -> Result<Option<Bill>, Error> {
    let sql = format!(
        "SELECT * FROM billing_bills WHERE {OURS} AND series_id = $3 AND next_due_on IS NOT NULL"
    );
    let row = tx
        .scoped(sql)
        .bind(series.as_str())
        .for_update()
        .optional()
        .await?;
    let latest = row.as_ref().map(read).transpose()?;
    Ok(latest.filter(|it| it.next_due_on.is_some()))
}

/// Stores a locked bill, under its next version.
pub(super) async fn write(tx: &mut Transaction, bill: &mut Bill) -> Result<(), Error> {
    bill.version += 1;
    tx.scoped(WRITE)
        .bind(bill.id.as_str())
        .bind(<&str>::from(bill.status))
        .bind(centimes(bill.amount))
        .bind(centimes(bill.amount_paid))
        .bind(&bill.description)
        .bind(bill.customer_id.as_ref().map(|it| it.as_str()))
        .bind(bill.language.as_str())
        .bind(bill.due_on.map(|it| it.to_string()))
        .bind(bill.payment_id.as_ref().map(|it| it.as_str()))
        .bind(bill.settlement.as_ref().map(to_json).transpose()?)
        .bind(bill.closed_at)
        .bind(bill.version)
        .bind(bill.series_id.as_ref().map(BillId::as_str))
        .bind(bill.period.map(|it| it.to_string()))
        .bind(bill.repeat.map(|it| it.to_string()))
        .bind(bill.next_due_on.map(|it| it.to_string()))
        .execute()
        .await?;
    Ok(())
}

impl Billing {
    pub(crate) fn read_bill(&self, row: &Row) -> Result<Bill, Error> {
        read(row).map(|bill| self.with_url(bill))
    }

    pub(super) fn with_url(&self, mut bill: Bill) -> Bill {
        bill.url = self.payments.page_url(&format!("bill/{}", bill.token));
        bill
    }
}
