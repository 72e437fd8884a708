//! The journal of movements, and its sums by day. Rows are only ever added (K1).

use std::collections::BTreeMap;

use jiff::Timestamp;
use satim_inbox::{Row, Transaction};

use super::columns::{Columns, OnConflict, insert};
use super::{OURS, Store, totals};
use crate::Error;
use crate::model::{JournalDay, Movement, MovementId, Period, SignedAmount, Sums};

/// What [`read_movement`] needs.
pub const MOVEMENT_COLUMNS: &str = "id, kind, amount, currency, at, payment_id, reference,
    attempt_id, order_number, order_id, approval_code, set_aside, internal";
const SUMS: [&str; 6] = [
    "payments",
    "reversals",
    "paid",
    "refunded",
    "reversed",
    "set_aside",
];

/// Each comes with its app. The sums are written in the order of their keys (J9).
pub(super) async fn write(
    tx: &mut Transaction,
    movements: &[(&str, &Movement)],
) -> Result<(), Error> {
    let Some((_, first)) = movements.first() else {
        return Ok(());
    };
    insert!(tx, "pay_movements", OnConflict::Fail, movements, |(app, movement)| {
        app: app,
        id: movement.id.as_str(),
        kind: movement.kind.as_str(),
        amount: movement.amount.centimes(),
        currency: &movement.currency,
        at: movement.at,
        payment_id: movement.payment.as_str(),
        reference: &movement.reference,
        attempt_id: movement.attempt_id.as_str(),
        order_number: movement.order_number.as_str(),
        order_id: movement.order_id.as_ref().map(|id| id.as_str()),
        approval_code: &movement.approval_code,
        set_aside: movement.set_aside,
        internal: movement.internal,
    })?;

    let mut days = BTreeMap::<_, Sums>::new();
    for &(app, movement) in movements {
        let key = (app, totals::day(movement.at), &movement.currency);
        *days.entry(key).or_default() += Sums::of(movement);
    }
    let (days, slot) = (Vec::from_iter(days), totals::slot(&first.payment));
    let by_currency = OnConflict::Add {
        key: &["day", "currency", "slot"],
    };
    insert!(tx, "pay_movement_days", by_currency, &days, |((app, day, currency), sums)| {
        app: app,
        day: day,
        currency: currency,
        slot: slot,
        payments: sums.payments,
        reversals: sums.reversals,
        paid: sums.paid,
        refunded: sums.refunded,
        reversed: sums.reversed,
        set_aside: sums.set_aside,
    })?;
    Ok(())
}

/// A row of `pay_movements`.
pub fn read_movement(row: &Row) -> Result<Movement, Error> {
    Ok(Movement {
        id: row.parsed("id")?,
        kind: row.parsed("kind")?,
        amount: row.decoded("amount", SignedAmount::from_centimes)?,
        currency: row.get("currency")?,
        at: row.get("at")?,
        payment: row.parsed("payment_id")?,
        reference: row.get("reference")?,
        attempt_id: row.parsed("attempt_id")?,
        order_number: row.parsed("order_number")?,
        order_id: row.parsed_option("order_id")?,
        approval_code: row.get("approval_code")?,
        set_aside: row.get("set_aside")?,
        internal: row.get("internal")?,
    })
}

/// What [`read_sums`] needs, from the rows of `pay_movement_days` that meet `condition`.
pub(super) fn sum_columns(prefix: &str, condition: &str) -> String {
    let sum = |name| {
        format!(
            "CAST(SUM(CASE WHEN {condition} THEN {name} ELSE 0 END) AS BIGINT) AS {prefix}{name}"
        )
    };
    SUMS.map(sum).join(", ")
}

pub(super) fn read_sums(row: &Row, prefix: &str) -> Result<Sums, Error> {
    let sum = |name| row.get(&format!("{prefix}{name}"));
    Ok(Sums {
        payments: sum("payments")?,
        reversals: sum("reversals")?,
        paid: sum("paid")?,
        refunded: sum("refunded")?,
        reversed: sum("reversed")?,
        set_aside: sum("set_aside")?,
    })
}

impl Store {
    /// Oldest first, from the id `first` until just before the time `end`.
    pub(crate) async fn movements(
        &self,
        first: &MovementId,
        end: Timestamp,
        limit: usize,
    ) -> Result<Vec<Movement>, Error> {
        let sql = format!(
            "SELECT {MOVEMENT_COLUMNS} FROM pay_movements
             WHERE {OURS} AND id >= $3 AND id < $4 ORDER BY id LIMIT {limit}"
        );
        let query = self.database.scoped(sql).bind(first.as_str());
        let rows = query.bind(MovementId::first_at(end).as_str()).all().await?;
        rows.iter().map(read_movement).collect()
    }

    pub(crate) async fn journal_days(&self, period: Period) -> Result<Vec<JournalDay>, Error> {
        let query = self.database.scoped(format!(
            "SELECT day, currency, {} FROM pay_movement_days WHERE {OURS} AND day BETWEEN $3 AND $4
             GROUP BY day, currency ORDER BY day, currency",
            sum_columns("", "TRUE")
        ));
        let query = query.bind(period.first().to_string());
        let days = query.bind(period.last().to_string()).all().await?;
        let day = |row: &Row| {
            Ok(JournalDay {
                day: row.parsed("day")?,
                currency: row.get("currency")?,
                sums: read_sums(row, "")?,
            })
        };
        days.iter().map(day).collect()
    }
}
