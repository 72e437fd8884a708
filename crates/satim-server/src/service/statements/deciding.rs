//! What a person decides about one row.

use anyhow::Result;
use jiff::civil::Date;
use satim::OrderId;
use satim_inbox::Batch;
use satim_payments::internal::{MOVEMENT_COLUMNS, read_movement, rows_of};
use satim_payments::{Movement, Payments};

use super::Statements;
use super::matching::{Candidate, Entry, candidates};
use super::row::{Centimes, Outcome, Reason, Row, State};
use super::store::{self, Effect, OURS_BY_ROW};

const MAX_MOVEMENTS_SHOWN: usize = 50;

#[derive(Clone, Copy)]
pub(crate) enum Decision<'a> {
    /// By the name of an [`Offer`].
    Choose(&'a str),
    /// The row is the bank's commission on card payments.
    Commission,
    /// The row is not about card payments.
    SetAside,
    Undo,
}

/// One movement, or a day's takings, that a row could be.
pub(crate) struct Offer {
    /// It changes if the day's takings do.
    pub name: String,
    pub day: Date,
    pub total: i64,
    pub count: u64,
    /// None for a day.
    pub movement: Option<Movement>,
}

impl Statements {
    pub(crate) async fn offers(&self, row: &Row) -> Result<Vec<Offer>> {
        let (candidates, entries) = self.candidates(row).await?;
        let singles = candidates.iter().filter(|it| !it.is_a_day);
        let ids = Vec::from_iter(singles.map(|it| &*entries[it.entries[0]].id));
        let movements = rows_of(
            self.database.engine(),
            "pay_movements",
            "id",
            "SELECT id FROM {batch}",
        );
        let query = self
            .database
            .scoped(format!("SELECT {MOVEMENT_COLUMNS} FROM {movements}"));
        let found = query
            .with_batch(Batch::of(&ids).text("id", |it| Some(it)))
            .all()
            .await?;
        let movements = found
            .iter()
            .map(read_movement)
            .collect::<Result<Vec<_>, _>>()?;
        let offer = |candidate: &Candidate| {
            let name = name_of(candidate, &entries);
            Offer {
                movement: movements.iter().find(|it| it.id.as_str() == name).cloned(),
                day: entries[candidate.entries[0]].day,
                total: candidate.outcome.expected.unwrap_or_default(),
                count: candidate.entries.len() as u64,
                name,
            }
        };
        Ok(candidates.iter().map(offer).collect())
    }

    /// The first movements that the row is matched with, and how many it has.
    pub(crate) async fn movements_of(&self, row: &Row) -> Result<(Vec<Movement>, u64)> {
        let matches = format!("FROM server_statement_matches WHERE {OURS_BY_ROW} AND row_id = $3");
        let ids = format!(
            "SELECT movement_id {matches} ORDER BY movement_id LIMIT {MAX_MOVEMENTS_SHOWN}"
        );
        let movements = rows_of(self.database.engine(), "pay_movements", "id", &ids);
        let sql = format!("SELECT {MOVEMENT_COLUMNS} FROM {movements} ORDER BY id");
        let found = self.database.scoped(sql).bind(&row.id).all().await?;
        let count = self
            .database
            .scoped(format!("SELECT COUNT(*) AS movements {matches}"));
        let count = count.bind(&row.id).one().await?.get("movements")?;
        Ok((
            found.iter().map(read_movement).collect::<Result<_, _>>()?,
            count,
        ))
    }

    /// False if it no longer applies, because the row or its candidates have changed.
    pub(crate) async fn decide(
        &self,
        id: &str,
        decision: Decision<'_>,
        actor: &str,
    ) -> Result<bool> {
        loop {
            let revision = self.revision().await?;
            let Some(row) = self.row(id).await? else {
                return Ok(false);
            };
            let Some((outcome, movements, detail)) = self.effect_of(&row, decision).await? else {
                return Ok(false);
            };
            let mut change = self.change(actor).await?;
            if store::lock(&mut change.tx, Effect::Seen).await? != revision {
                continue;
            }
            let sql =
                format!("DELETE FROM server_statement_matches WHERE {OURS_BY_ROW} AND row_id = $3");
            change.tx.scoped(sql).bind(id).execute().await?;
            let pairs = Vec::from_iter(movements.iter().map(|it| (&**it, id)));
            store::add_matches(&mut change.tx, row.source(), &pairs).await?;
            store::set_outcomes(&mut change.tx, &[(&row, outcome)]).await?;
            let action = match decision {
                Decision::Choose(_) | Decision::Commission => "statement.row_matched",
                Decision::SetAside => "statement.row_set_aside",
                Decision::Undo => "statement.row_reopened",
            };
            let subject = format!("{} {} DZD", row.day, Centimes(row.amount));
            change
                .audit(action, &subject, format!("{id} {detail}").trim_end())
                .await?;
            change.commit().await?;
            self.settle(row.source(), row.day..=row.day).await?;
            return Ok(true);
        }
    }

    /// Brings the row's order into the books, as `satim payments adopt` does, and then matches again.
    /// What the books get comes from the gateway, and nothing from the row (K3).
    pub(crate) async fn adopt(
        &self,
        payments: &Payments,
        row: &Row,
        order: &OrderId,
        actor: &str,
    ) -> Result<()> {
        let adopted = payments.adopt(order, None, Some(actor)).await?;
        if adopted.is_new {
            let mut change = self.change(actor).await?;
            change
                .audit(
                    "statement.order_adopted",
                    order.as_str(),
                    adopted.payment.id.as_str(),
                )
                .await?;
            change.commit().await?;
        }
        self.settle(row.source(), row.day..=row.day).await
    }

    /// The row's new outcome, its movements, and a word for the audit log.
    async fn effect_of<'a>(
        &self,
        row: &Row,
        decision: Decision<'a>,
    ) -> Result<Option<(Outcome, Vec<Box<str>>, &'a str)>> {
        let alone = |outcome, detail| Some((outcome, Vec::new(), detail));
        Ok(match (decision, row.outcome.reason.state()) {
            (Decision::Undo, State::Matched) => {
                // Its former movements stay among those that the statement lists as unpaid.
                let movement_day = row.outcome.movement_day;
                alone(
                    Outcome {
                        movement_day,
                        ..Reason::Undone.into()
                    },
                    "",
                )
            }
            (Decision::Undo, State::Aside) => alone(Reason::Waiting.into(), ""),
            (Decision::SetAside, State::Open) => alone(Reason::SetAside.into(), ""),
            (Decision::Commission, State::Open) if row.amount < 0 => alone(
                Outcome {
                    commission: -row.amount,
                    ..Reason::Commission.into()
                },
                "commission",
            ),
            (Decision::Choose(name), State::Open) => {
                let (candidates, entries) = self.candidates(row).await?;
                let chosen = candidates.iter().find(|it| name_of(it, &entries) == name);
                let ids = |chosen: &Candidate| {
                    chosen
                        .entries
                        .iter()
                        .map(|it| entries[*it].id.clone())
                        .collect()
                };
                chosen.map(|it| (it.outcome, ids(it), name))
            }
            _ => None,
        })
    }

    async fn candidates(&self, row: &Row) -> Result<(Vec<Candidate>, Vec<Entry>)> {
        let entries = self
            .entries_for(row.source(), std::slice::from_ref(row))
            .await?;
        Ok((candidates(row, &entries), entries))
    }
}

fn name_of(candidate: &Candidate, entries: &[Entry]) -> String {
    let first = &entries[candidate.entries[0]];
    match (candidate.is_a_day, candidate.outcome.expected) {
        (true, Some(total)) => format!("{}_{}", first.day, Centimes(total)),
        _ => first.id.to_string(),
    }
}
