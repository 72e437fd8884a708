//! Matches the open rows, and stores the result.

use std::time::Instant;

use anyhow::Result;
use satim_payments::internal::let_others_write;
use tokio::task::spawn_blocking;

use super::matching::{self, Case, PAYOUT_DAYS, SEARCH_DAYS};
use super::row::{Days, Source, widened};
use super::store::{self, Effect, ROWS_A_COMMIT};
use super::{Statement, Statements};

/// The leftovers of other statements are tried again, if they are this close.
const NEARBY_DAYS: i16 = 62;
/// Two rows that are further apart cannot want the same movement, unless they name its order.
const RIVAL_DAYS: i16 = SEARCH_DAYS + PAYOUT_DAYS;

impl Statements {
    /// For the movements that have appeared since the statement was imported.
    pub(crate) async fn match_again(&self, statement: &Statement) -> Result<()> {
        self.settle(statement.source, statement.first_day..=statement.last_day)
            .await
    }

    pub(super) async fn settle(&self, source: Source, days: Days) -> Result<()> {
        // A try fails only because another writer has got further.
        while !self
            .try_to_settle(source, widened(&days, NEARBY_DAYS, NEARBY_DAYS))
            .await?
        {}
        Ok(())
    }

    /// It reads and decides with no lock. False if somebody else has written since.
    async fn try_to_settle(&self, source: Source, days: Days) -> Result<bool> {
        let mut revision = self.revision().await?;
        let (rows, paid_days) = self
            .open_rows(source, &widened(&days, RIVAL_DAYS, RIVAL_DAYS))
            .await?;
        let entries = self.entries_for(source, &rows).await?;
        let decide = move || {
            let verdicts = matching::decide(&Case {
                rows: &rows,
                entries: &entries,
                paid_days: &paid_days,
                days,
            });
            (verdicts, rows, entries)
        };
        let (verdicts, rows, entries) = spawn_blocking(decide).await?;

        let (mut outcomes, mut pairs) = (Vec::new(), Vec::new());
        for (count, (row, verdict)) in (1..).zip(&verdicts) {
            let row = &rows[*row];
            outcomes.push((row, verdict.outcome));
            pairs.extend(
                verdict
                    .entries
                    .iter()
                    .map(|it| (&*entries[*it].id, &*row.id)),
            );
            if outcomes.len().max(pairs.len()) < ROWS_A_COMMIT && count < verdicts.len() {
                continue;
            }
            let mut tx = self.database.begin().await?;
            let began = Instant::now();
            if store::lock(&mut tx, Effect::Seen).await? != revision {
                return Ok(false);
            }
            store::set_outcomes(&mut tx, &outcomes).await?;
            store::add_matches(&mut tx, source, &pairs).await?;
            tx.commit().await?;
            (revision, outcomes, pairs) = (revision + 1, Vec::new(), Vec::new());
            let_others_write(&self.database, began).await;
        }
        Ok(self.revision().await? == revision)
    }
}
