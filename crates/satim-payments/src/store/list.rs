//! Finding many payments.

use std::time::Duration;

use super::Store;
use super::columns::Columns;
use crate::model::{Payment, PaymentId};
use crate::report::Period;
use crate::{Error, Filter};

const OURS: &str = "app = $1 AND environment = $2";
const IDS_AT_ONCE: usize = 1000;
/// A long period takes longer to count than a statement is usually given.
const REPORT_TIMEOUT: Duration = Duration::from_secs(60);

impl Store {
    /// Newest first, from just before the payment `before`.
    pub(crate) async fn list(&self, filter: &Filter, before: Option<&PaymentId>, limit: usize) -> Result<Vec<Payment>, Error> {
        // Ids sort by time, so the period and the cursor are one range of the same index.
        let start = filter.created_from.map(PaymentId::first_at);
        let end = filter.created_before.map(PaymentId::first_at).into_iter().chain(before.cloned()).min();
        let search = format!(
            "id IN (SELECT id FROM pay_payments WHERE {OURS} AND id = ?
             UNION SELECT id FROM pay_payments WHERE {OURS} AND reference = ?
             UNION SELECT payment_id FROM pay_attempts WHERE {OURS} AND order_number = ?
             UNION SELECT payment_id FROM pay_attempts WHERE {OURS} AND order_id = ?)"
        );
        let conditions = [
            ("reference = ?", filter.reference.as_deref().map(str::trim)),
            (search.as_str(), filter.search.as_deref().map(str::trim)),
            ("status = ?", filter.status.map(|status| status.as_str())),
            ("id >= ?", start.as_ref().map(PaymentId::as_str)),
            ("id < ?", end.as_ref().map(PaymentId::as_str)),
        ];

        let mut sql = format!("SELECT * FROM pay_payments WHERE {OURS}");
        let mut values = Vec::new();
        for (condition, value) in conditions {
            if let Some(value) = value {
                values.push(value);
                sql += &format!(" AND {}", condition.replace('?', &format!("${}", values.len() + 2)));
            }
        }
        // No stored text holds a NUL, and PostgreSQL cannot be asked about one.
        if values.iter().any(|value| value.contains('\0')) {
            return Ok(Vec::new());
        }
        let open_reviews = format!("SELECT payment_id FROM pay_reviews WHERE {OURS} AND closure IS NULL");
        match filter.in_review {
            Some(true) => sql += &format!(" AND id IN ({open_reviews})"),
            Some(false) => sql += &format!(" AND NOT EXISTS ({open_reviews} AND payment_id = pay_payments.id)"),
            None => {}
        }
        if filter.unknown_operation {
            sql += &format!(" AND id IN (SELECT payment_id FROM pay_operations WHERE {OURS} AND step = 'unknown')");
        }

        let mut snapshot = self.database.snapshot().await?;
        let query = snapshot.scoped(format!("{sql} ORDER BY id DESC LIMIT {limit}"));
        let found = values.into_iter().fold(query, |query, value| query.bind(value)).all().await?;
        self.assemble(&mut snapshot, &found).await
    }

    /// The next few payments that had an order, or were paid, in the period.
    pub(crate) async fn active_in(&self, period: Period, after: Option<&PaymentId>) -> Result<Vec<PaymentId>, Error> {
        let sql = format!("SELECT id FROM ({}) AS active WHERE id > $5 ORDER BY id LIMIT {IDS_AT_ONCE}", active());
        let query = self.database.scoped(sql).bind(period.start()).bind(period.end());
        let found = query.bind(after.map_or("", PaymentId::as_str)).timeout(REPORT_TIMEOUT).all().await?;
        found.iter().map(|row| row.parsed("id")).collect()
    }

    pub(crate) async fn count_active_in(&self, period: Period) -> Result<u64, Error> {
        let query = self.database.scoped(format!("SELECT COUNT(*) AS payments FROM ({}) AS active", active()));
        let counted = query.bind(period.start()).bind(period.end()).timeout(REPORT_TIMEOUT).one().await?;
        Ok(counted.get("payments")?)
    }

    pub(crate) async fn with_open_operations(&self) -> Result<Vec<PaymentId>, Error> {
        let sql = format!(
            "SELECT payment_id FROM pay_operations WHERE {OURS} AND step IN ('queued', 'sending', 'refused', 'unknown')"
        );
        self.database.scoped(sql).all().await?.iter().map(|row| row.parsed("payment_id")).collect()
    }

    /// Has the next reading of each order look for refunds that the journal lost (P11).
    pub(crate) async fn mark_restored(&self) -> Result<(), Error> {
        let sql = format!("UPDATE pay_attempts SET restored = TRUE WHERE {OURS} AND order_id IS NOT NULL");
        self.database.scoped(sql).timeout(REPORT_TIMEOUT * 10).execute().await?;
        Ok(())
    }
}

fn active() -> String {
    format!(
        "SELECT payment_id AS id FROM pay_attempts
         WHERE {OURS} AND created_at >= $3 AND created_at < $4 AND order_id IS NOT NULL
         UNION SELECT id FROM pay_payments WHERE {OURS} AND paid_at >= $3 AND paid_at < $4"
    )
}
