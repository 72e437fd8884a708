//! Finding many payments.

use std::time::Duration;

use super::columns::Columns;
use super::{OURS, Store};
use crate::model::{Payment, PaymentId};
use crate::{Error, Filter};

/// Marking every order takes far longer than a statement is usually given.
const RESTORE_TIMEOUT: Duration = Duration::from_secs(600);

impl Store {
    /// Newest first, from just before the payment `before`.
    pub(crate) async fn list(
        &self,
        filter: &Filter,
        before: Option<&PaymentId>,
        limit: usize,
    ) -> Result<Vec<Payment>, Error> {
        // Ids sort by time, so the period and the cursor are one range of the same index.
        let start = filter.created_from.map(PaymentId::first_at);
        let end = filter
            .created_before
            .map(PaymentId::first_at)
            .into_iter()
            .chain(before.cloned())
            .min();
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
                sql += &format!(
                    " AND {}",
                    condition.replace('?', &format!("${}", values.len() + 2))
                );
            }
        }
        // No stored text holds a NUL, and PostgreSQL cannot be asked about one.
        if values.iter().any(|value| value.contains('\0')) {
            return Ok(Vec::new());
        }
        let open_reviews =
            format!("SELECT payment_id FROM pay_reviews WHERE {OURS} AND closure IS NULL");
        match filter.in_review {
            Some(true) => sql += &format!(" AND id IN ({open_reviews})"),
            Some(false) => {
                sql += &format!(" AND NOT EXISTS ({open_reviews} AND payment_id = pay_payments.id)")
            }
            None => {}
        }
        if filter.unknown_operation {
            sql += &format!(
                " AND id IN (SELECT payment_id FROM pay_operations WHERE {OURS} AND step = 'unknown')"
            );
        }

        let mut snapshot = self.database.snapshot().await?;
        let query = snapshot.scoped(format!("{sql} ORDER BY id DESC LIMIT {limit}"));
        let found = values
            .into_iter()
            .fold(query, |query, value| query.bind(value))
            .all()
            .await?;
        self.assemble(&mut snapshot, &found).await
    }

    pub(crate) async fn with_open_operations(&self) -> Result<Vec<PaymentId>, Error> {
        let sql = format!(
            "SELECT payment_id FROM pay_operations WHERE {OURS} AND step IN ('queued', 'sending', 'refused', 'unknown')"
        );
        self.database
            .scoped(sql)
            .all()
            .await?
            .iter()
            .map(|row| row.parsed("payment_id"))
            .collect()
    }

    /// Has the next reading of each order look for refunds that the journal lost (P11).
    pub(crate) async fn mark_restored(&self) -> Result<(), Error> {
        let sql = format!(
            "UPDATE pay_attempts SET restored = TRUE WHERE {OURS} AND order_id IS NOT NULL"
        );
        self.database
            .scoped(sql)
            .timeout(RESTORE_TIMEOUT)
            .execute()
            .await?;
        Ok(())
    }
}
