//! Removes an import, with the rows that no other statement has, and their matches.

use std::time::Instant;

use anyhow::Result;
use satim_inbox::{Batch, Transaction};
use satim_payments::internal::let_others_write;

use super::store::{self, Effect, OURS, OURS_BY_ROW, ROWS_A_COMMIT};
use super::{Statement, Statements};

impl Statements {
    /// Repeating it finishes a removal that was stopped.
    pub(crate) async fn remove(&self, statement: &Statement, actor: &str) -> Result<()> {
        let mut change = self.change(actor).await?;
        store::lock(&mut change.tx, Effect::Seen).await?;
        if store::stage(&mut change.tx, &statement.id)
            .await?
            .is_some_and(|it| it != "leaving")
        {
            store::set_stage(&mut change.tx, &statement.id, "leaving").await?;
            change
                .audit("statement.removed", &statement.file_name, &statement.id)
                .await?;
        }
        change.commit().await?;
        loop {
            let mut tx = self.database.begin().await?;
            let began = Instant::now();
            store::lock(&mut tx, Effect::Seen).await?;
            // Somebody else may have finished, and imported it anew.
            if store::stage(&mut tx, &statement.id).await?.as_deref() != Some("leaving") {
                break;
            }
            remove_some(&mut tx, &statement.id).await?;
            tx.commit().await?;
            let_others_write(&self.database, began).await;
        }
        // Other rows may have been waiting for the movements that are now free.
        self.match_again(statement).await
    }
}

async fn remove_some(tx: &mut Transaction, statement: &str) -> Result<()> {
    let sql = format!(
        "SELECT row_id, (SELECT COUNT(*) FROM server_statement_lines WHERE {OURS_BY_ROW} AND row_id = listed.row_id) AS uses
         FROM server_statement_lines AS listed WHERE {OURS} AND statement_id = $3
         ORDER BY row_id LIMIT {ROWS_A_COMMIT}"
    );
    let lines = tx.scoped(sql).bind(statement).all().await?;
    let Some(last) = lines.last() else {
        let sql = format!("DELETE FROM server_statements WHERE {OURS} AND id = $3");
        tx.scoped(sql).bind(statement).execute().await?;
        return Ok(());
    };
    let mut orphans = Vec::<String>::new();
    for line in &lines {
        if line.get::<i64>("uses")? == 1 {
            orphans.push(line.get("row_id")?);
        }
    }
    let sql = format!(
        "DELETE FROM server_statement_lines WHERE {OURS} AND statement_id = $3 AND row_id <= $4"
    );
    tx.scoped(sql)
        .bind(statement)
        .bind(last.get::<String>("row_id")?)
        .execute()
        .await?;
    let Some((first, last)) = orphans.first().zip(orphans.last()) else {
        return Ok(());
    };
    // Without the range, PostgreSQL may pass over a table that it believes to be empty.
    for rows in [
        format!(
            "server_statement_matches WHERE {OURS_BY_ROW} AND row_id BETWEEN $3 AND $4 AND row_id"
        ),
        format!("server_statement_rows WHERE {OURS} AND id BETWEEN $3 AND $4 AND id"),
    ] {
        let delete = tx
            .scoped(format!("DELETE FROM {rows} {{in batch}}"))
            .bind(first)
            .bind(last);
        delete
            .with_batch(Batch::of(&orphans).text("row_id", |it| Some(it)))
            .execute()
            .await?;
    }
    Ok(())
}
