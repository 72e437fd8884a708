//! What matched, and what is left over on each side.

use std::fmt;

use jiff::civil::Date;
use satim_payments::Movement;
use serde::Serialize;

use crate::cli::layout::{self, Table, count};
use crate::service::statements::{Centimes, Line, Reason, Source, State, Statement, Statements};
use crate::text::i18n::Translator;

const A_READ: usize = 5000;
/// The JSON has them all.
const MAX_PRINTED: usize = 200;

#[derive(Serialize)]
pub(super) struct Report {
    matched: u64,
    commission: Centimes,
    unmatched_rows: Vec<UnmatchedRow>,
    unmatched_movements: Vec<Movement>,
    set_aside: u64,
    statement: Statement,
}

#[derive(Serialize)]
struct UnmatchedRow {
    row: u32,
    date: Date,
    amount: Centimes,
    order_number: Option<String>,
    order_id: Option<String>,
    approval_code: Option<String>,
    reason: Reason,
    expected: Option<Centimes>,
}

impl From<Line> for UnmatchedRow {
    fn from(Line { number, row }: Line) -> Self {
        Self {
            row: number,
            date: row.day,
            amount: Centimes(row.amount),
            order_number: row.order_number,
            order_id: row.order_id,
            approval_code: row.approval_code,
            reason: row.outcome.reason,
            expected: row.outcome.expected.map(Centimes),
        }
    }
}

impl Report {
    pub(super) async fn of(statements: &Statements, statement: Statement) -> anyhow::Result<Self> {
        let summary = statements.summary(&statement).await?;
        let (mut unmatched_rows, mut after) = (Vec::new(), String::new());
        loop {
            let page = statements
                .lines(&statement, State::Open, &after, A_READ)
                .await?;
            let Some(last) = page.last() else { break };
            after.clone_from(&last.row.id);
            unmatched_rows.extend(page.into_iter().map(UnmatchedRow::from));
        }
        unmatched_rows.sort_by_key(|it| it.row);
        let mut unmatched_movements = Vec::<Movement>::new();
        loop {
            let after = unmatched_movements.last().map_or("", |it| it.id.as_str());
            let page = statements
                .unpaid(statement.source, summary.period, after, A_READ)
                .await?;
            if page.is_empty() {
                break;
            }
            unmatched_movements.extend(page);
        }
        Ok(Self {
            matched: summary.matched,
            commission: Centimes(summary.commission),
            unmatched_rows,
            unmatched_movements,
            set_aside: summary.aside,
            statement,
        })
    }

    pub(super) fn describe(&self, t: Translator) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let Statement {
                id,
                first_day,
                last_day,
                source,
                ..
            } = &self.statement;
            let (what, missing) = match source {
                Source::Bank => ("The bank's statement", "Not yet paid by the bank"),
                Source::Console => ("The export of SATIM's console", "Not in the export"),
            };
            writeln!(f, "{what} from {first_day} to {last_day}, {id}")?;
            write!(
                f,
                "Matched: {}. Commission: {} DZD.",
                count(self.matched, "row"),
                self.commission
            )?;

            let mut rows = Table::headed(&[">ROW", "DATE", ">AMOUNT", ">OURS", "ORDER", "WHY"]);
            for it in self.unmatched_rows.iter().take(MAX_PRINTED) {
                let ours = it.expected.map(|it| it.to_string()).unwrap_or_default();
                let names = [&it.order_id, &it.order_number, &it.approval_code];
                let order = names
                    .into_iter()
                    .flatten()
                    .next()
                    .map_or("", String::as_str);
                let why =
                    t.get(&format!("console-statement-reason-{}", it.reason).replace('_', "-"));
                rows.row(&[&it.row, &it.date, &it.amount, &ours, &order, &why]);
            }
            section(
                f,
                "Left over in the file",
                self.unmatched_rows.len(),
                "row",
                &rows,
            )?;

            let mut movements = Table::headed(&["TIME", "KIND", ">AMOUNT", "ORDER", "REFERENCE"]);
            for it in self.unmatched_movements.iter().take(MAX_PRINTED) {
                movements.row(&[
                    &layout::time(it.at),
                    &it.kind,
                    &it.amount,
                    &it.order_number,
                    &it.reference,
                ]);
            }
            section(
                f,
                missing,
                self.unmatched_movements.len(),
                "movement",
                &movements,
            )?;
            if !self.unmatched_rows.is_empty() {
                write!(
                    f,
                    "\n\nDecide about the rows in the console, under Accounts."
                )?;
            }
            Ok(())
        })
    }
}

fn section(
    f: &mut fmt::Formatter,
    title: &str,
    length: usize,
    noun: &str,
    table: &Table,
) -> fmt::Result {
    write!(f, "\n\n{title}: {}.", count(length as u64, noun))?;
    if length > 0 {
        write!(f, "\n{table}")?;
    }
    if length > MAX_PRINTED {
        write!(
            f,
            "\nThese are the first {MAX_PRINTED}: --json gives them all."
        )?;
    }
    Ok(())
}
