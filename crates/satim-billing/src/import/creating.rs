//! Creating a checked sheet's bills, in short transactions.
//!
//! Each transaction also moves the import's count of rows, under its lock. So any number of jobs and
//! commands can work on one import, and each can be killed at any moment.

use std::time::{Duration, Instant};

use satim_inbox::{Engine, Transaction, retry_on_deadlock};
use satim_payments::Error;
use satim_payments::internal::{text, to_json};

use super::checking::{CheckedSheet, Verdict};
use super::reading::{Line, OpenSheet};
use super::{Import, ImportId};
use crate::handle::{Billing, OURS};
use crate::limits::MAX_IMPORT_NAME_CHARS;

const MAX_LISTED_SKIPPED_ROWS: usize = 100;

/// Rows that an unfinished import has are that import.
const BEGIN: &str = "
    INSERT INTO billing_imports (app, environment, id, name, fingerprint, total_rows, done_rows,
                                 created, skipped, skipped_rows, created_at, advanced_at)
    VALUES ($1, $2, $3, $4, $5, $6, 0, 0, 0, '[]', $7, $7)
    ON CONFLICT (app, environment, fingerprint) WHERE fingerprint IS NOT NULL
    DO UPDATE SET advanced_at = excluded.advanced_at
    RETURNING *";

const ADVANCE: &str = "
    UPDATE billing_imports SET done_rows = $4, created = $5, skipped = $6, skipped_rows = $7,
        advanced_at = $8,
        finished_at = CASE WHEN $4 >= total_rows THEN $8 END,
        fingerprint = CASE WHEN $4 < total_rows THEN fingerprint END
    WHERE app = $1 AND environment = $2 AND id = $3 RETURNING *";

/// What [`Billing::import`] gives.
#[derive(Debug)]
pub struct Imported {
    /// The import, which has ended.
    pub import: Import,
    /// How many of its bills this call created. An earlier call, or one beside it, made the others.
    pub created: u32,
}

/// What one transaction did.
struct Step {
    import: Import,
    created: u32,
    held_for: Duration,
}

impl Billing {
    /// Creates the bills of a checked sheet, and calls `progress` after each few hundred. Gives
    /// none, and writes nothing, if they were all there already.
    ///
    /// If it is stopped, calling it again with the same sheet finishes the same import. A row whose
    /// reference a different bill has taken since the check is [skipped](Import::skipped).
    ///
    /// # Errors
    /// `invalid_field` for a bad name or a sheet that has errors; `merchant_suspended`.
    #[doc(hidden)]
    pub async fn import(
        &self,
        sheet: &CheckedSheet,
        name: Option<&str>,
        progress: impl FnMut(&Import),
    ) -> Result<Option<Imported>, Error> {
        let mut tx = self.database().begin().await?;
        let Some(import) = self.begin_import(&mut tx, sheet, name).await? else {
            return Ok(None);
        };
        tx.commit().await?;
        Ok(Some(self.finish(import, &sheet.open, progress).await?))
    }

    /// The unfinished import of these rows, or else a new one. None if there is nothing to do.
    pub(super) async fn begin_import(
        &self,
        tx: &mut Transaction,
        sheet: &CheckedSheet,
        name: Option<&str>,
    ) -> Result<Option<Import>, Error> {
        let name = name.filter(|it| !it.trim().is_empty());
        let name = name.map(|it| text::line("name", it, MAX_IMPORT_NAME_CHARS));
        let (name, report, now) = (name.transpose()?, &sheet.report, tx.now());
        if !report.errors.is_empty() {
            return Err(Error::invalid("sheet", "has errors"));
        }
        let query = if report.new == 0 {
            let sql = format!("SELECT * FROM billing_imports WHERE {OURS} AND fingerprint = $3");
            tx.scoped(sql).bind(&report.fingerprint)
        } else if self.payments.is_suspended() {
            return Err(Error::suspended());
        } else {
            (tx.scoped(BEGIN).bind(ImportId::new(now).as_str()))
                .bind(name)
                .bind(&report.fingerprint)
                .bind(report.new + report.unchanged)
                .bind(now)
        };
        let row = query.optional().await?;
        row.as_ref().map(Import::read).transpose()
    }

    /// Goes on from wherever the import is.
    pub(super) async fn finish(
        &self,
        mut import: Import,
        sheet: &OpenSheet,
        mut progress: impl FnMut(&Import),
    ) -> Result<Imported, Error> {
        let (mut batches, mut start) = (sheet.batches(&self.payments), 0);
        let (mut created, mut free_until) = (0, Instant::now());
        progress(&import);
        while import.finished_at.is_none() {
            let lines = batches.next().await?;
            let lines = lines.ok_or_else(|| Error::corrupt("sheet", "it has lost rows"))?;
            while import.done() == start {
                let step = || self.create_batch(&import.id, start, &lines, sheet, free_until);
                let Some(step) = retry_on_deadlock(step).await? else {
                    continue;
                };
                (import, created) = (step.import, created + step.created);
                // SQLite has one writer, and its other processes get a turn only if it stays free a while.
                if self.database().engine() == Engine::Sqlite {
                    free_until = Instant::now() + step.held_for;
                }
                progress(&import);
            }
            start += lines.len() as u32;
        }
        Ok(Imported { import, created })
    }

    /// None if a reference was taken meanwhile.
    async fn create_batch(
        &self,
        id: &ImportId,
        start: u32,
        lines: &[Line],
        sheet: &OpenSheet,
        not_before: Instant,
    ) -> Result<Option<Step>, Error> {
        let (mut new, mut skipped) = (Vec::new(), Vec::new());
        for verdict in self.compare(lines, sheet).await? {
            match verdict {
                Verdict::New(_, bill) => new.push(bill.clone()),
                Verdict::Unchanged(..) => {}
                Verdict::Wrong(errors) => skipped.extend(errors.first().map(|it| it.row)),
            }
        }
        tokio::time::sleep_until(not_before.into()).await;

        let mut tx = self.database().begin().await?;
        let (began, now) = (Instant::now(), tx.now());
        let sql = format!("SELECT * FROM billing_imports WHERE {OURS} AND id = $3");
        let row = tx.scoped(sql).bind(id.as_str()).for_update().one().await?;
        let mut import = Import::read(&row)?;
        if import.done() != start {
            return Ok(Some(Step {
                import,
                created: 0,
                held_for: Duration::ZERO,
            }));
        }
        let inserted = self.insert_bills(&mut tx, &new, Some(id.as_str())).await?;
        if inserted.len() < new.len() {
            return Ok(None);
        }
        import.skipped_rows.extend(&skipped);
        import.skipped_rows.truncate(MAX_LISTED_SKIPPED_ROWS);
        let advance = (tx.scoped(ADVANCE).bind(id.as_str()))
            .bind(start + lines.len() as u32)
            .bind(import.created + new.len() as u32)
            .bind(import.skipped + skipped.len() as u32)
            .bind(to_json(&import.skipped_rows)?)
            .bind(now);
        let import = Import::read(&advance.one().await?)?;
        tx.commit().await?;
        Ok(Some(Step {
            import,
            created: new.len() as u32,
            held_for: began.elapsed(),
        }))
    }
}
