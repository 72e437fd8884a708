//! Finding many payments.

use satim_inbox::Query;

use super::load::rows_of;
use super::{OURS, Store};
use crate::Error;
use crate::model::{Filter, Payment, PaymentId};

impl Store {
    /// Newest first, from just before the payment `before`.
    pub(crate) async fn list(
        &self,
        filter: &Filter,
        before: Option<&PaymentId>,
        limit: usize,
    ) -> Result<Vec<Payment>, Error> {
        let mut values = Values::default();
        let open_reviews =
            format!("SELECT payment_id FROM pay_reviews WHERE {OURS} AND closure IS NULL");
        let by_reference = format!("SELECT id FROM pay_payments WHERE {OURS} AND reference = ?");
        let by_any_name = format!(
            "SELECT * FROM (SELECT id FROM pay_payments WHERE {OURS} AND id = ? UNION {by_reference}
             UNION SELECT payment_id FROM pay_attempts WHERE {OURS} AND order_number = ?
             UNION SELECT payment_id FROM pay_attempts WHERE {OURS} AND order_id = ?) AS named"
        );
        let unknown_operations =
            format!("SELECT payment_id FROM pay_operations WHERE {OURS} AND step = 'unknown'");

        // Each of these leaves few payments, which are then fetched by id.
        let few = [
            values.place(&by_reference, filter.reference.as_deref()),
            values.place(&by_any_name, filter.search.as_deref()),
            (filter.in_review == Some(true)).then(|| open_reviews.clone()),
            filter.unknown_operation.then_some(unknown_operations),
            (filter.set_aside)
                .then(|| format!("SELECT payment_id FROM pay_attempts WHERE {OURS} AND set_aside")),
        ];
        let few: Vec<_> = few.into_iter().flatten().collect();
        let source = match few.is_empty() {
            true => "pay_payments".into(),
            false => rows_of(
                self.database.engine(),
                "pay_payments",
                "id",
                &few.join(" INTERSECT "),
            ),
        };

        // Ids sort by time, so the period and the cursor are one range of the same index.
        let start = filter.created_from.map(PaymentId::first_at);
        let end = filter
            .created_before
            .map(PaymentId::first_at)
            .into_iter()
            .chain(before.cloned())
            .min();
        let conditions = [
            Some(OURS.into()),
            // One statement per status: a plan made for a common one reads every row for a rare one.
            filter.status.map(|status| format!("status = '{status}'")),
            values.place("id >= ?", start.as_ref().map(PaymentId::as_str)),
            values.place("id < ?", end.as_ref().map(PaymentId::as_str)),
            (filter.in_review == Some(false))
                .then(|| format!("NOT EXISTS ({open_reviews} AND payment_id = pay_payments.id)")),
        ];
        let conditions: Vec<_> = conditions.into_iter().flatten().collect();
        // No stored text holds a NUL, and PostgreSQL cannot be asked about one.
        if values.0.iter().any(|value| value.contains('\0')) {
            return Ok(Vec::new());
        }

        let mut snapshot = self.database.snapshot().await?;
        let query = snapshot
            .scoped(format!(
                "SELECT * FROM {source} WHERE {} ORDER BY id DESC LIMIT {limit}",
                conditions.join(" AND ")
            ))
            .planned_once();
        let found = values.0.into_iter().fold(query, Query::bind).all().await?;
        self.assemble(&mut snapshot, &found).await
    }
}

/// The parameters of a statement that follow its scope's two.
#[derive(Default)]
struct Values<'a>(Vec<&'a str>);

impl<'a> Values<'a> {
    /// `sql` with each `?` standing for the value, if there is one.
    fn place(&mut self, sql: &str, value: Option<&'a str>) -> Option<String> {
        self.0.push(value?.trim());
        Some(sql.replace('?', &format!("${}", self.0.len() + 2)))
    }
}
