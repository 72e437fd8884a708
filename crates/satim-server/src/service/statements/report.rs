//! What a statement shows now. A later one may have settled what it left unpaid.

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use satim_inbox::Engine;
use satim_payments::internal::{Columns, MOVEMENT_COLUMNS, read_movement, rows_of};
use satim_payments::{Movement, Period};
use serde::Serialize;

use super::Statements;
use super::loading::{ON_A_STATEMENT, ids_around, movements_among};
use super::matching::PAYOUT_DAYS;
use super::row::{Days, Row, Source, State, around};
use super::store::{self, LONG_READ, OURS};

/// After a longer gap, a statement does not answer for the days since the one before it.
const MAX_GAP_DAYS: i16 = 14;

#[derive(Clone, Serialize)]
pub(crate) struct Statement {
    pub id: String,
    pub source: Source,
    /// False while it is being imported or removed, and if that was stopped.
    #[serde(rename = "complete")]
    pub is_whole: bool,
    pub file_name: String,
    pub first_day: Date,
    pub last_day: Date,
    pub imported_at: Timestamp,
}

/// A row, and its number in one statement's file.
pub(crate) struct Line {
    pub number: u32,
    pub row: Row,
}

pub(crate) struct Summary {
    pub matched: u64,
    pub open: u64,
    pub aside: u64,
    /// The sum of the open rows.
    pub open_amount: i64,
    pub commission: i64,
    /// The days whose movements the statement should have.
    pub period: Period,
}

impl Statements {
    /// The latest first, and the id of the last if more follow. `after` is that of the page before.
    pub(crate) async fn list(
        &self,
        after: Option<&Statement>,
        most: usize,
    ) -> Result<(Vec<Statement>, Option<String>)> {
        let sql = format!(
            "SELECT * FROM server_statements WHERE {OURS} AND (last_day, id) < ($3, $4)
             ORDER BY last_day DESC, id DESC LIMIT $5"
        );
        let (day, id) = after.map_or((Date::MAX, ""), |it| (it.last_day, &it.id));
        let query = self.database.scoped(sql).bind(day.to_string()).bind(id);
        let found = query.bind(most as i64 + 1).all().await?;
        let page = found
            .iter()
            .take(most)
            .map(read_statement)
            .collect::<Result<Vec<_>>>()?;
        let cursor = page
            .last()
            .filter(|_| found.len() > most)
            .map(|it| it.id.clone());
        Ok((page, cursor))
    }

    pub(crate) async fn get(&self, id: &str) -> Result<Option<Statement>> {
        let found = self.find("server_statements", id).await?;
        found.as_ref().map(read_statement).transpose()
    }

    pub(super) async fn row(&self, id: &str) -> Result<Option<Row>> {
        let found = self.find("server_statement_rows", id).await?;
        found.as_ref().map(store::read_row).transpose()
    }

    async fn find(&self, table: &str, id: &str) -> Result<Option<satim_inbox::Row>> {
        if id.contains('\0') {
            return Ok(None);
        }
        let sql = format!("SELECT * FROM {table} WHERE {OURS} AND id = $3");
        Ok(self.database.scoped(sql).bind(id).optional().await?)
    }

    pub(crate) async fn line(&self, statement: &Statement, id: &str) -> Result<Option<Line>> {
        let Some(row) = self.row(id).await? else {
            return Ok(None);
        };
        let sql = format!(
            "SELECT line FROM server_statement_lines WHERE {OURS} AND statement_id = $3 AND row_id = $4"
        );
        let found = self
            .database
            .scoped(sql)
            .bind(&statement.id)
            .bind(id)
            .optional()
            .await?;
        found
            .map(|it| {
                Ok(Line {
                    number: it.get("line")?,
                    row,
                })
            })
            .transpose()
    }

    /// In the order of their days. `after` is the id of the last row of the page before.
    pub(crate) async fn lines(
        &self,
        statement: &Statement,
        state: State,
        after: &str,
        most: usize,
    ) -> Result<Vec<Line>> {
        let lines = format!("FROM server_statement_lines WHERE {OURS} AND statement_id = $3");
        let ids = format!(
            "SELECT row_id {lines} AND row_id > $4
                 AND (SELECT state FROM server_statement_rows WHERE {OURS} AND id = row_id) = $5
             ORDER BY row_id LIMIT $6"
        );
        let rows = rows_of(self.database.engine(), "server_statement_rows", "id", &ids);
        let sql = format!(
            "SELECT *, (SELECT line {lines} AND row_id = id) AS line FROM {rows} ORDER BY id"
        );
        let query = self
            .database
            .scoped(sql)
            .bind(&statement.id)
            .bind(after)
            .bind(state.to_string());
        let found = query.bind(most as i64).timeout(LONG_READ).all().await?;
        let line = |it| {
            Ok(Line {
                row: store::read_row(it)?,
                number: it.get("line")?,
            })
        };
        found.iter().map(line).collect()
    }

    pub(crate) async fn summary(&self, statement: &Statement) -> Result<Summary> {
        let ids =
            format!("SELECT row_id FROM server_statement_lines WHERE {OURS} AND statement_id = $3");
        let rows = rows_of(self.database.engine(), "server_statement_rows", "id", &ids);
        // A line of the console that also has refunds is counted once.
        let sql = format!(
            "SELECT COUNT(*) FILTER (WHERE state = 'matched' AND kind <> 'refunded_so_far') AS matched,
                 COUNT(*) FILTER (WHERE state = 'open') AS open,
                 COUNT(*) FILTER (WHERE state = 'aside') AS aside,
                 CAST(COALESCE(SUM(amount) FILTER (WHERE state = 'open'), 0) AS BIGINT) AS open_amount,
                 CAST(COALESCE(SUM(commission), 0) AS BIGINT) AS commission,
                 COALESCE(MIN(movement_day) FILTER (WHERE movement_day >= $4), MIN(movement_day), $4) AS first_day,
                 COALESCE(MAX(movement_day) FILTER (WHERE movement_day <= $5), MAX(movement_day), $5) AS last_day
             FROM {rows}"
        );
        // A few movements of distant days, such as that of an adopted order, do not stretch the period.
        let earliest = around(statement.first_day, PAYOUT_DAYS, 0)
            .start()
            .to_string();
        let query = self.database.scoped(sql).bind(&statement.id).bind(earliest);
        let sums = query
            .bind(statement.last_day.to_string())
            .timeout(LONG_READ)
            .one()
            .await?;
        let first = statement.first_day.min(sums.parsed("first_day")?);
        let first = first.min(
            self.day_after_the_previous(statement)
                .await?
                .unwrap_or(first),
        );
        let last = statement.last_day.max(sums.parsed("last_day")?);
        let month = to_the_ends_of_months(statement);
        let (first, last) = (first.min(*month.start()), last.max(*month.end()));
        Ok(Summary {
            matched: sums.get("matched")?,
            open: sums.get("open")?,
            aside: sums.get("aside")?,
            open_amount: sums.get("open_amount")?,
            commission: sums.get("commission")?,
            period: Period::new(first, last)?,
        })
    }

    /// So that no movement falls between two statements.
    async fn day_after_the_previous(&self, statement: &Statement) -> Result<Option<Date>> {
        let sql = format!(
            "SELECT MAX(last_day) AS day FROM server_statements
             WHERE {OURS} AND last_day >= $3 AND last_day < $4 AND source = $5"
        );
        let days = around(statement.first_day, MAX_GAP_DAYS, 0);
        let query = self
            .database
            .scoped(sql)
            .bind(days.start().to_string())
            .bind(days.end().to_string());
        let day = query
            .bind(statement.source.to_string())
            .one()
            .await?
            .parsed_option::<Date>("day")?;
        Ok(day.map(Date::tomorrow).transpose()?)
    }

    /// The movements of the period that no row of this source has, oldest first. `after` is the id
    /// of the last one of the page before, or empty.
    pub(crate) async fn unpaid(
        &self,
        source: Source,
        period: Period,
        after: &str,
        most: usize,
    ) -> Result<Vec<Movement>> {
        let sql = format!(
            "SELECT {MOVEMENT_COLUMNS} {} ORDER BY id LIMIT $6",
            unpaid_movements(self.database.engine())
        );
        let [start, end] = ids_around(period);
        let query = self
            .database
            .scoped(sql)
            .bind(source.to_string())
            .bind(after.max(start.as_str()))
            .bind(end.as_str());
        let found = query.bind(most as i64).timeout(LONG_READ).all().await?;
        Ok(found.iter().map(read_movement).collect::<Result<_, _>>()?)
    }

    /// How many they are, and their sum.
    pub(crate) async fn unpaid_total(&self, source: Source, period: Period) -> Result<(u64, i64)> {
        let sums = "COUNT(*) AS movements, CAST(COALESCE(SUM(amount), 0) AS BIGINT) AS total";
        let query = self.database.scoped(format!(
            "SELECT {sums} {}",
            unpaid_movements(self.database.engine())
        ));
        let [start, end] = ids_around(period);
        let query = query
            .bind(source.to_string())
            .bind(start.as_str())
            .bind(end.as_str());
        let sums = query.timeout(LONG_READ).one().await?;
        Ok((sums.get("movements")?, sums.get("total")?))
    }
}

/// A bank may show neither a payment nor its reversal, and SATIM's console has no line for a reversal.
fn unpaid_movements(engine: Engine) -> String {
    let ids = format!("SELECT id FROM pay_movements WHERE {OURS} AND payment_id = ours.payment_id");
    let siblings = movements_among(engine, &ids);
    format!(
        "FROM pay_movements AS ours
         WHERE {OURS} AND id > $4 AND id < $5 AND {ON_A_STATEMENT} AND {} IS NULL
             AND NOT (kind = 'reversal' AND $3 = 'console')
             AND (SELECT COUNT(*) FROM {siblings}
                  WHERE attempt_id = ours.attempt_id
                      AND amount = -ours.amount AND 'reversal' IN (kind, ours.kind) AND NOT internal
                      AND {} IS NULL) = 0",
        store::row_of("ours"),
        store::row_of("pay_movements"),
    )
}

/// A file says nothing of its period, and the first or the last payment of a month may be the very
/// one that it lacks.
fn to_the_ends_of_months(statement: &Statement) -> Days {
    let end_near = |day: Date, end: Date| match around(day, PAYOUT_DAYS, PAYOUT_DAYS).contains(&end)
    {
        true => end,
        false => day,
    };
    let (first, last) = (statement.first_day, statement.last_day);
    end_near(first, first.first_of_month())..=end_near(last, last.last_of_month())
}

fn read_statement(row: &satim_inbox::Row) -> Result<Statement> {
    Ok(Statement {
        id: row.get("id")?,
        source: row.parsed("source")?,
        is_whole: row.get::<String>("stage")? == "whole",
        file_name: row.get("file_name")?,
        first_day: row.parsed("first_day")?,
        last_day: row.parsed("last_day")?,
        imported_at: row.get("imported_at")?,
    })
}
