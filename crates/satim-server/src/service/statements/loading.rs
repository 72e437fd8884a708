//! Reads what matching needs: the open rows of some days, and the movements that they could be.

use std::collections::HashSet;

use anyhow::Result;
use jiff::Timestamp;
use satim_inbox::{Batch, Engine};
use satim_payments::internal::rows_of;
use satim_payments::{ALGIERS, MovementId, Period};

use super::Statements;
use super::matching::{Entry, PAYOUT_DAYS, SEARCH_DAYS};
use super::row::{Days, Key, Kind, Outcome, Row, Source, widened};
use super::store::{self, LONG_READ, OURS, OURS_BY_ROW, ROWS_A_COMMIT, ROWS_A_READ};

/// Only dinars are matched, and an internal movement never reaches the bank.
pub(super) const ON_A_STATEMENT: &str = "currency = 'DZD' AND NOT internal";

impl Statements {
    pub(super) async fn revision(&self) -> Result<i64> {
        let sql = format!("SELECT revision FROM server_statement_locks WHERE {OURS}");
        let row = self.database.scoped(sql).optional().await?;
        Ok(row.map_or(Ok(0), |it| it.get("revision"))?)
    }

    /// With the outcomes of the rows that paid a day. A statement that is not whole has no rows yet:
    /// half of it could make one of two candidates look like the only one.
    pub(super) async fn open_rows(
        &self,
        source: Source,
        days: &Days,
    ) -> Result<(Vec<Row>, Vec<Outcome>)> {
        let sql = format!(
            "SELECT * FROM server_statement_rows AS listed
             WHERE {OURS} AND id > $3 AND id < $4 AND (state = 'open' OR rate IS NOT NULL)
                 AND (SELECT COUNT(*) FROM server_statement_lines
                      WHERE {OURS_BY_ROW} AND row_id = listed.id
                          AND (SELECT stage FROM server_statements WHERE {OURS} AND id = statement_id) = 'whole') > 0
             ORDER BY id LIMIT {ROWS_A_READ}"
        );
        let mut after = Row::id_prefix(source, *days.start());
        let end = Row::id_prefix(source, days.end().tomorrow()?);
        let (mut rows, mut paid_days) = (Vec::new(), Vec::new());
        loop {
            let query = self.database.scoped(sql.clone()).bind(&after).bind(&end);
            let page = query.timeout(LONG_READ).all().await?;
            for found in &page {
                let row = store::read_row(found)?;
                after.clone_from(&row.id);
                match row.outcome.rate {
                    Some(_) => paid_days.push(row.outcome),
                    None => rows.push(row),
                }
            }
            if page.len() < ROWS_A_READ {
                return Ok((rows, paid_days));
            }
        }
    }

    /// Those around the rows' days, and those of the orders that the rows name, whatever their day.
    pub(super) async fn entries_for(&self, source: Source, rows: &[Row]) -> Result<Vec<Entry>> {
        let days = rows.iter().map(|it| it.day);
        let (Some(first), Some(last)) = (days.clone().min(), days.max()) else {
            return Ok(Vec::new());
        };
        let days = widened(&(first..=last), SEARCH_DAYS, PAYOUT_DAYS);
        let period = Period::new(*days.start(), *days.end())?;
        let mut entries = self.entries_in(source, period).await?;

        let payments = entries.iter().filter(|it| it.amount > 0);
        let known = HashSet::<Key>::from_iter(
            payments
                .flat_map(|it| [Some(it.order), it.order_id])
                .flatten(),
        );
        let (mut numbers, mut ids) = (Vec::new(), Vec::new());
        for row in rows {
            let is_sought = |it: &&String| {
                row.kind == Kind::RefundedSoFar || row.amount < 0 || !known.contains(&Key::of(it))
            };
            numbers.extend(row.order_number.as_ref().filter(is_sought));
            ids.extend(row.order_id.as_ref().filter(is_sought));
        }
        let mut others = Vec::new();
        for (column, names) in [("order_number", numbers), ("order_id", ids)] {
            for names in names.chunks(ROWS_A_COMMIT) {
                let found = self.entries_of_orders(source, column, names).await?;
                others.extend(found.into_iter().filter(|it| !days.contains(&it.day)));
            }
        }
        others.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        others.dedup_by(|a, b| a.id == b.id);
        entries.extend(others);
        entries.sort_by_key(|it| it.day);
        Ok(entries)
    }

    async fn entries_in(&self, source: Source, period: Period) -> Result<Vec<Entry>> {
        let sql = format!(
            "{} FROM pay_movements WHERE {OURS} AND id > $4 AND id < $5 AND {ON_A_STATEMENT}
             ORDER BY id LIMIT {ROWS_A_READ}",
            select_entries()
        );
        let (mut entries, [start, end]) = (Vec::<Entry>::new(), ids_around(period));
        loop {
            let last = entries.last().map_or(start.as_str(), |it| &it.id);
            let query = self.database.scoped(sql.clone()).bind(source.to_string());
            let page = query.bind(last).bind(end.as_str()).all().await?;
            for row in &page {
                entries.push(read_entry(row)?);
            }
            if page.len() < ROWS_A_READ {
                return Ok(entries);
            }
        }
    }

    async fn entries_of_orders(
        &self,
        source: Source,
        column: &str,
        names: &[&String],
    ) -> Result<Vec<Entry>> {
        let engine = self.database.engine();
        let attempts = rows_of(engine, "pay_attempts", column, "SELECT name FROM {batch}");
        let payments = format!("SELECT payment_id FROM {attempts}");
        let of_payments = rows_of(engine, "pay_movements", "payment_id", &payments);
        let movements = movements_among(engine, &format!("SELECT id FROM {of_payments}"));
        let sql = format!(
            "{} FROM {movements} WHERE {ON_A_STATEMENT}",
            select_entries()
        );
        let batch = Batch::of(names).text("name", |it| Some(it.as_str()));
        let query = self
            .database
            .scoped(sql)
            .bind(source.to_string())
            .with_batch(batch);
        query.all().await?.iter().map(read_entry).collect()
    }
}

/// A movement's id begins with its time, so those of a period lie between these two.
pub(super) fn ids_around(period: Period) -> [MovementId; 2] {
    [period.start(), period.end()].map(MovementId::first_at)
}

/// A payment's movements are read through their ids. Asked for more than the index of payments
/// holds, SQLite walks the merchant's whole journal.
pub(super) fn movements_among(engine: Engine, ids: &str) -> String {
    rows_of(engine, "pay_movements", "id", ids)
}

fn select_entries() -> String {
    let row = store::row_of("pay_movements");
    format!("SELECT id, at, kind, amount, order_number, order_id, approval_code, {row} AS row_id")
}

fn read_entry(row: &satim_inbox::Row) -> Result<Entry> {
    let key = |column| anyhow::Ok(row.get::<Option<String>>(column)?.as_deref().map(Key::of));
    Ok(Entry {
        id: row.get::<String>("id")?.into(),
        day: ALGIERS.to_datetime(row.get::<Timestamp>("at")?).date(),
        amount: row.get("amount")?,
        order: Key::of(&row.get::<String>("order_number")?),
        order_id: key("order_id")?,
        code: key("approval_code")?,
        is_reversal: row.get::<String>("kind")? == "reversal",
        is_taken: row.get::<Option<String>>("row_id")?.is_some(),
    })
}
