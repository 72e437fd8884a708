//! Running totals by day, kept in the transaction of the change that they count.

use std::collections::BTreeMap;

use jiff::Timestamp;
use satim::RefusalCause;
use satim_inbox::Transaction;

use super::columns::{Columns, OnConflict, centimes, insert};
use super::{OURS, Store};
use crate::Error;
use crate::model::{ALGIERS, Attention, DayTotals, Payment, PaymentId, Period, Status, Total};
use crate::rules::Decision;

const SLOTS: u32 = 8;

pub(super) fn day(time: Timestamp) -> String {
    ALGIERS.to_datetime(time).date().to_string()
}

/// A commit takes the slot of its first payment for all its sums, and so touches few rows.
pub(super) fn slot(payment: &PaymentId) -> u32 {
    payment.as_str().bytes().map(u32::from).sum::<u32>() % SLOTS
}

/// The rows are written in the order of their keys, so that two instances do not deadlock (J9).
pub(super) async fn add(
    tx: &mut Transaction,
    decisions: &[(&str, &Decision)],
) -> Result<(), Error> {
    let reversals = |it: &Payment| i64::from(it.paid_at.is_some() && it.status == Status::Reversed);
    let slot = decisions.first().map_or(0, |(_, it)| slot(&it.payment.id));

    let mut takings = BTreeMap::<_, (i64, i64, i64, i64)>::new();
    let mut refusals = BTreeMap::<_, i64>::new();
    for &(app, decision) in decisions {
        let (before, payment, at) = (&decision.before, &decision.payment, decision.at);
        let captured = centimes(payment.amount_captured) - centimes(before.amount_captured);
        let refunded = centimes(payment.amount_refunded) - centimes(before.amount_refunded);
        if let Some(paid_at) = payment.paid_at.filter(|_| captured != 0 || refunded != 0) {
            let total = takings
                .entry((app, day(paid_at), payment.currency.as_str()))
                .or_default();
            total.0 += i64::from(before.paid_at.is_none());
            total.1 += captured;
            total.2 += refunded;
            total.3 += reversals(payment) - reversals(before);
        }
        for (earlier, attempt) in before.attempts.iter().zip(&payment.attempts) {
            if let Some(cause) = attempt.refusal.filter(|it| earlier.refusal != Some(*it)) {
                *refusals.entry((app, day(at), cause.as_str())).or_default() += 1;
            }
        }
    }

    let (takings, refusals) = (Vec::from_iter(takings), Vec::from_iter(refusals));
    let by_currency = OnConflict::Add {
        key: &["day", "currency", "slot"],
    };
    insert!(tx, "pay_takings", by_currency, &takings, |((app, day, currency), (payments, captured, refunded, reversed))| {
        app: app,
        day: day,
        currency: currency,
        slot: slot,
        payments: payments,
        captured: captured,
        refunded: refunded,
        reversed: reversed,
    })?;
    let by_cause = OnConflict::Add {
        key: &["day", "cause", "slot"],
    };
    insert!(tx, "pay_refusals", by_cause, &refusals, |((app, day, cause), count)| {
        app: app,
        day: day,
        cause: cause,
        slot: slot,
        refusals: count,
    })?;
    Ok(())
}

impl Store {
    pub(crate) async fn day_totals(&self, period: Period) -> Result<Vec<DayTotals>, Error> {
        let query = self.database.scoped(
            "SELECT day, currency, CAST(SUM(payments) AS BIGINT) AS payments, CAST(SUM(reversed) AS BIGINT) AS reversed,
                    CAST(SUM(captured) AS BIGINT) AS captured, CAST(SUM(refunded) AS BIGINT) AS refunded
             FROM pay_takings WHERE app = $1 AND environment = $2 AND day BETWEEN $3 AND $4
             GROUP BY day, currency ORDER BY day, currency",
        );
        let days = query
            .bind(period.first().to_string())
            .bind(period.last().to_string())
            .all()
            .await?;
        let totals = |row: &satim_inbox::Row| {
            let (captured, refunded): (u64, u64) = (row.get("captured")?, row.get("refunded")?);
            Ok(DayTotals {
                day: row.parsed("day")?,
                currency: row.parsed("currency")?,
                payments: row.get("payments")?,
                reversed: row.get("reversed")?,
                captured: Total(captured),
                refunded: Total(refunded),
                net: Total(captured.saturating_sub(refunded)),
            })
        };
        days.iter().map(totals).collect()
    }

    pub(crate) async fn refusals(&self, period: Period) -> Result<Vec<(RefusalCause, u64)>, Error> {
        let query = self.database.scoped(
            "SELECT cause, CAST(SUM(refusals) AS BIGINT) AS total
             FROM pay_refusals WHERE app = $1 AND environment = $2 AND day BETWEEN $3 AND $4
             GROUP BY cause ORDER BY total DESC, cause",
        );
        let causes = query
            .bind(period.first().to_string())
            .bind(period.last().to_string())
            .all()
            .await?;
        causes
            .iter()
            .map(|row| Ok((row.parsed("cause")?, row.get("total")?)))
            .collect()
    }

    pub(crate) async fn attention(&self) -> Result<Attention, Error> {
        let sql = format!("SELECT {}", attention_columns(OURS));
        read_attention(&self.database.scoped(sql).one().await?)
    }
}

/// What [`read_attention`] needs, for the rows that `scope` picks. Each has an index of its own.
pub(super) fn attention_columns(scope: &str) -> String {
    let failing = format!("FROM pay_attempts WHERE {scope} AND failing_since IS NOT NULL");
    format!(
        "(SELECT COUNT(*) {failing}) AS unreadable, (SELECT MIN(failing_since) {failing}) AS since,
         (SELECT COUNT(*) FROM pay_reviews WHERE {scope} AND closure IS NULL) AS reviews,
         (SELECT COUNT(*) FROM pay_operations WHERE {scope} AND step = 'unknown') AS operations,
         (SELECT COUNT(*) FROM pay_attempts WHERE {scope} AND set_aside) AS set_aside"
    )
}

pub(super) fn read_attention(counts: &satim_inbox::Row) -> Result<Attention, Error> {
    Ok(Attention {
        open_reviews: counts.get("reviews")?,
        unknown_operations: counts.get("operations")?,
        unreadable_attempts: counts.get("unreadable")?,
        unreadable_since: counts.get("since")?,
        charges_set_aside: counts.get("set_aside")?,
    })
}
