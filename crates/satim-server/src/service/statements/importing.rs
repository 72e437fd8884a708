//! Reads a file, and stores its rows. The file itself is never stored: it may hold card numbers.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use satim_billing::sheet::Unreadable;
use satim_inbox::{Batch, Transaction};
use satim_payments::internal::{Columns, let_others_write, to_json};
use sha2::{Digest, Sha256};
use tokio::task::spawn_blocking;

use super::reading::{self, Choices, Reading, Understanding};
use super::row::{Outcome, Row};
use super::store::{self, Effect, OURS, ROWS_A_COMMIT};
use super::{Statement, Statements};
use crate::service::Refusal;

const MAX_FILE_NAME_CHARS: usize = 100;

impl Statements {
    /// It changes nothing.
    pub(crate) async fn read(
        &self,
        file: Vec<u8>,
        choices: Choices,
    ) -> Result<Result<Reading, Unreadable>> {
        let tab = choices.tab.clone();
        let sheet = match spawn_blocking(move || reading::open(&file, tab.as_deref())).await? {
            Ok(sheet) => sheet,
            Err(cause) => return Ok(Err(cause)),
        };
        let headers = reading::possible_headers(&sheet);
        let sql =
            format!("SELECT * FROM server_statement_layouts WHERE {OURS} AND headers {{in batch}}");
        let batch = Batch::of(&headers).text("headers", |it| Some(&it.1));
        let mut remembered = HashMap::new();
        for row in self.database.scoped(sql).with_batch(batch).all().await? {
            remembered.insert(row.get("headers")?, row.json("layout")?);
        }
        Ok(Ok(spawn_blocking(move || {
            reading::read(&sheet, &choices, &remembered)
        })
        .await?))
    }

    /// Stores and matches a file that has no faults. Repeating it finishes an import that was stopped.
    pub(crate) async fn import(
        &self,
        reading: Reading,
        file_name: &str,
        actor: &str,
    ) -> Result<Statement> {
        let Reading {
            understanding,
            faults,
            rows,
            is_chosen,
            ..
        } = reading;
        let ends = rows.first().zip(rows.last()).filter(|_| faults.is_empty());
        let ((_, first), (_, last)) = ends.context("a file with faults cannot be imported")?;
        let digest = rows
            .iter()
            .fold(Sha256::new(), |digest, it| digest.chain_update(&it.1.id));
        let is_plain = |it: &char| it.is_alphanumeric() || *it == ' ' || it.is_ascii_punctuation();
        let statement = Statement {
            id: format!("stm_{}", hex::encode(&digest.finalize()[..16])),
            source: understanding.layout.source,
            is_whole: true,
            file_name: file_name
                .chars()
                .filter(is_plain)
                .take(MAX_FILE_NAME_CHARS)
                .collect(),
            first_day: first.day,
            last_day: last.day,
            imported_at: self.database.now(),
        };
        self.begin_import(&statement, is_chosen.then_some(&understanding), actor)
            .await?;
        for lines in rows.chunks(ROWS_A_COMMIT) {
            let mut tx = self.go_on_importing(&statement.id, Effect::Unseen).await?;
            let began = Instant::now();
            add_lines(&mut tx, &statement.id, lines).await?;
            tx.commit().await?;
            let_others_write(&self.database, began).await;
        }
        drop(rows);
        let mut tx = self.go_on_importing(&statement.id, Effect::Seen).await?;
        store::set_stage(&mut tx, &statement.id, "whole").await?;
        tx.commit().await?;
        self.match_again(&statement).await?;
        Ok(statement)
    }

    async fn begin_import(
        &self,
        statement: &Statement,
        chosen: Option<&Understanding>,
        actor: &str,
    ) -> Result<()> {
        let mut change = self.change(actor).await?;
        store::lock(&mut change.tx, Effect::Unseen).await?;
        match store::stage(&mut change.tx, &statement.id)
            .await?
            .as_deref()
        {
            None => {
                let sql = "INSERT INTO server_statements
                           (app, environment, id, source, stage, file_name, first_day, last_day, imported_at)
                           VALUES ($1, $2, $3, $4, 'arriving', $5, $6, $7, $8)";
                let insert = change
                    .tx
                    .scoped(sql)
                    .bind(&statement.id)
                    .bind(statement.source.to_string());
                let insert = insert
                    .bind(&statement.file_name)
                    .bind(statement.first_day.to_string());
                insert
                    .bind(statement.last_day.to_string())
                    .bind(statement.imported_at)
                    .execute()
                    .await?;
                change
                    .audit("statement.imported", &statement.file_name, &statement.id)
                    .await?;
            }
            Some("leaving") => return Err(being_removed(&statement.id).into()),
            Some(_) => {}
        }
        if let Some(chosen) = chosen {
            let sql = "INSERT INTO server_statement_layouts AS kept (app, environment, headers, layout)
                       VALUES ($1, $2, $3, $4)
                       ON CONFLICT (app, environment, headers) DO UPDATE SET layout = excluded.layout
                       WHERE kept.layout <> excluded.layout";
            let layout = to_json(&chosen.layout)?;
            if change
                .tx
                .scoped(sql)
                .bind(&chosen.headers)
                .bind(&layout)
                .execute()
                .await?
                > 0
            {
                change
                    .audit("statement.columns_chosen", &statement.file_name, "")
                    .await?;
            }
        }
        Ok(change.commit().await?)
    }

    async fn go_on_importing(&self, id: &str, effect: Effect) -> Result<Transaction> {
        let mut tx = self.database.begin().await?;
        store::lock(&mut tx, effect).await?;
        if matches!(
            store::stage(&mut tx, id).await?.as_deref(),
            None | Some("leaving")
        ) {
            bail!(being_removed(id));
        }
        Ok(tx)
    }
}

fn being_removed(id: &str) -> Refusal {
    let sentence = format!(
        "this statement is being removed: finish with `satim statements remove {id}`, and import it again"
    );
    Refusal::Conflict("leaving", sentence)
}

async fn add_lines(tx: &mut Transaction, statement: &str, lines: &[(u32, Row)]) -> Result<()> {
    let rows = Vec::from_iter(lines.iter().map(|(_, row)| (row, Outcome::default())));
    store::add_rows(tx, &rows).await?;
    // The same rows may be on other lines in another copy of the file.
    let sql = "INSERT INTO server_statement_lines AS kept (app, environment, statement_id, row_id, line)
               SELECT $1, $2, $3, row_id, line FROM {batch} WHERE TRUE
               ON CONFLICT (app, environment, statement_id, row_id) DO UPDATE SET line = excluded.line
               WHERE kept.line <> excluded.line";
    let batch = Batch::of(lines)
        .text("row_id", |it| Some(&it.1.id))
        .integer("line", |it| Some(it.0.into()));
    tx.scoped(sql)
        .bind(statement)
        .with_batch(batch)
        .execute()
        .await?;
    Ok(())
}
