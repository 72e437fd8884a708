//! Finding many payments.

use satim_inbox::{Batch, Query, Row, Transaction};

use super::load::rows_of;
use super::matching::select_matching;
use super::{OURS, Store};
use crate::Error;
use crate::model::{CustomerId, Filter, Payment, PaymentId};

/// The ids from `start` until just before `end`.
#[derive(Default)]
pub(super) struct Bounds {
    pub start: Option<String>,
    pub end: Option<String>,
}

impl Store {
    /// Newest first, from just before the payment `before`.
    pub(crate) async fn list(
        &self,
        filter: &Filter,
        before: Option<&PaymentId>,
        limit: usize,
    ) -> Result<Vec<Payment>, Error> {
        // No stored text holds a NUL, and PostgreSQL cannot be asked about one.
        let texts = [&filter.reference, &filter.search, &filter.matching];
        if texts.into_iter().flatten().any(|text| text.contains('\0')) {
            return Ok(Vec::new());
        }
        // Ids sort by time, so the period and the cursor are one range of the same index.
        let first_at = |time| PaymentId::first_at(time).to_string();
        let ends = [
            filter.created_before.map(first_at),
            before.map(PaymentId::to_string),
        ];
        let bounds = Bounds {
            start: filter.created_from.map(first_at),
            end: ends.into_iter().flatten().min(),
        };
        let mut snapshot = self.database.snapshot().await?;
        let found = match &filter.matching {
            Some(typed) => select_matching(&mut snapshot, typed, filter, bounds, limit).await?,
            None => select(&mut snapshot, filter, &bounds, None, limit).await?,
        };
        self.assemble(&mut snapshot, &found).await
    }
}

/// The newest rows of `pay_payments` within `bounds`, and `among` these ids if they are given.
/// The filter's period and its `matching` are left to the caller.
pub(super) async fn select(
    snapshot: &mut Transaction,
    filter: &Filter,
    bounds: &Bounds,
    among: Option<&[String]>,
    limit: usize,
) -> Result<Vec<Row>, Error> {
    let mut values = Values::default();
    let open_reviews =
        format!("SELECT payment_id FROM pay_reviews WHERE {OURS} AND closure IS NULL");
    let by_reference = format!("SELECT id FROM pay_payments WHERE {OURS} AND reference = ?");
    let by_any_name = format!(
        "SELECT * FROM (SELECT id FROM pay_payments WHERE {OURS} AND id = ? UNION {by_reference}
         UNION SELECT payment_id FROM pay_attempts WHERE {OURS} AND order_number = ?
         UNION SELECT payment_id FROM pay_attempts WHERE {OURS} AND order_id = ?) AS named"
    );
    let by_customer = format!("SELECT id FROM pay_payments WHERE {OURS} AND customer_id = ?");
    let customer = filter.customer_id.as_ref().map(CustomerId::as_str);
    let unknown_operations =
        format!("SELECT payment_id FROM pay_operations WHERE {OURS} AND step = 'unknown'");

    // Each of these leaves few payments, which are then fetched by id.
    let few = [
        among.map(|_| "SELECT wanted FROM {batch}".into()),
        values.place(&by_reference, filter.reference.as_deref()),
        values.place(&by_any_name, filter.search.as_deref()),
        values.place(&by_customer, customer),
        (filter.in_review == Some(true)).then(|| open_reviews.clone()),
        filter.unknown_operation.then_some(unknown_operations),
        (filter.set_aside)
            .then(|| format!("SELECT payment_id FROM pay_attempts WHERE {OURS} AND set_aside")),
    ];
    let few: Vec<_> = few.into_iter().flatten().collect();
    let source = match few.is_empty() {
        true => "pay_payments".into(),
        false => rows_of(
            snapshot.database().engine(),
            "pay_payments",
            "id",
            &few.join(" INTERSECT "),
        ),
    };

    let conditions = [
        Some(OURS.into()),
        // One statement per status: a plan made for a common one reads every row for a rare one.
        filter.status.map(|status| format!("status = '{status}'")),
        values.place("id >= ?", bounds.start.as_deref()),
        values.place("id < ?", bounds.end.as_deref()),
        (filter.in_review == Some(false))
            .then(|| format!("NOT EXISTS ({open_reviews} AND payment_id = pay_payments.id)")),
    ];
    let conditions: Vec<_> = conditions.into_iter().flatten().collect();
    let query = snapshot
        .scoped(format!(
            "SELECT * FROM {source} WHERE {} ORDER BY id DESC LIMIT {limit}",
            conditions.join(" AND ")
        ))
        .planned_once();
    let query = values.0.into_iter().fold(query, Query::bind);
    let query = match among {
        Some(ids) => query.with_batch(Batch::of(ids).text("wanted", |id| Some(id))),
        None => query,
    };
    Ok(query.all().await?)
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
