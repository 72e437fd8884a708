//! Making the target's tables, and filling them.

use anyhow::{Context, bail};
use satim_inbox::{Engine, Result, Seal, Transaction};

use super::catalogue::{self, VISIBLE, quoted};
use super::{UNHURRIED, counters, rows};
use crate::service::format::{Format, is_ours};

pub(super) async fn fill(
    source: &mut Transaction,
    target: &mut Transaction,
    format: &Format,
    tables: &[String],
) -> anyhow::Result<()> {
    drop_tables(target, &[Seal::TABLE]).await?;
    format.create(target).await?;
    let mut made = catalogue::tables(target.into()).await?;
    made.retain(|table| is_ours(table) && table != Seal::TABLE);
    if let Some(table) = tables.iter().find(|table| !made.contains(table)) {
        bail!(
            "the source has a table {table}, whose prefix is satim's, but which is not in its stored format"
        );
    }
    let resumptions = suspend_rules(target).await?;
    for table in &made {
        run(target, format!("DELETE FROM {}", quoted(table))).await?;
        let copied = async {
            rows::copy(source, target, table).await?;
            anyhow::Ok(counters::copy(source, target, table).await?)
        };
        (copied.await).with_context(|| format!("cannot copy {table}"))?;
        // Without statistics, the first requests would be planned for empty tables.
        if target.database().engine() == Engine::Postgres {
            run(target, format!("ANALYZE {}", quoted(table))).await?;
        }
    }
    for sql in resumptions {
        run(target, sql).await?;
    }
    Ok(())
}

/// Drops what an unfinished copy has left.
pub(super) async fn drop_tables(target: &mut Transaction, but: &[&str]) -> Result<()> {
    let tables = catalogue::tables(target.into()).await?;
    let cascade = match target.database().engine() {
        Engine::Postgres => "CASCADE",
        _ => "",
    };
    for table in tables.iter().rev() {
        if is_ours(table) && !but.contains(&table.as_str()) {
            run(target, format!("DROP TABLE {} {cascade}", quoted(table))).await?;
        }
    }
    Ok(())
}

/// A trigger would make jobs and search entries that the source already has. Foreign keys are
/// checked once, at the end. Gives the statements that bring both back.
async fn suspend_rules(target: &mut Transaction) -> Result<Vec<String>> {
    let sql = match target.database().engine() {
        Engine::Postgres => format!(
            "SELECT format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass) AS suspend,
                    pg_get_triggerdef(oid) AS resume
             FROM pg_trigger WHERE NOT tgisinternal AND tgrelid IN ({VISIBLE})
             UNION ALL
             SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
                    format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname,
                           pg_get_constraintdef(oid))
             FROM pg_constraint WHERE contype = 'f' AND conrelid IN ({VISIBLE})"
        ),
        _ => {
            run(target, "PRAGMA defer_foreign_keys = ON".into()).await?;
            "SELECT 'DROP TRIGGER ' || name AS suspend, sql AS resume
             FROM sqlite_master WHERE type = 'trigger' ORDER BY rowid"
                .into()
        }
    };
    let mut resumptions = Vec::new();
    for rule in target.query(sql).all().await? {
        run(target, rule.get("suspend")?).await?;
        resumptions.push(rule.get("resume")?);
    }
    Ok(resumptions)
}

async fn run(tx: &mut Transaction, sql: String) -> Result<()> {
    tx.query(sql).timeout(UNHURRIED).execute().await.map(drop)
}
