//! Links as rows.

use jiff::Timestamp;
use satim_inbox::{Row, Transaction};
use satim_payments::internal::Columns;
use satim_payments::{Error, Total};

use super::{Link, LinkStatus};
use crate::handle::{Billing, OURS};

/// The link without its address, which each opening has in its settings.
pub(super) fn read(row: &Row, now: Timestamp) -> Result<Link, Error> {
    let mut link = Link {
        id: row.parsed("id")?,
        url: String::new(),
        status: LinkStatus::Active,
        terms: row.json("terms")?,
        paused: row.get("paused")?,
        places_sold: row.get("places_sold")?,
        places_held: row.get("places_held")?,
        places_left: None,
        payments: row.get("payments")?,
        amount_collected: Total::from_centimes(row.get("amount_collected")?),
        created_at: row.get("created_at")?,
        token: row.get("token")?,
        code: row.get("code")?,
    };
    link.note_status(now);
    Ok(link)
}

/// B2: only the holder of this lock changes a link's counts or its limit.
pub(super) async fn lock(
    tx: &mut Transaction,
    column: &str,
    value: &str,
) -> Result<Option<Link>, Error> {
    let sql = format!("SELECT * FROM billing_links WHERE {OURS} AND {column} = $3");
    let row = tx.scoped(sql).bind(value).for_update().optional().await?;
    row.map(|row| read(&row, tx.now())).transpose()
}

impl Billing {
    pub(super) fn read_link(&self, row: &Row) -> Result<Link, Error> {
        let mut link = read(row, self.payments.now())?;
        link.url = self.payments.page_url(&format!("link/{}", link.token));
        Ok(link)
    }
}
