//! The counters from which a database gives out ids. A pruned job's id must not be given again.

use anyhow::ensure;
use satim_inbox::{Engine, Result, Transaction};

use super::UNHURRIED;
use super::catalogue::quoted;

/// A column whose values the database chooses.
struct Counter {
    column: String,
    /// None where SQLite only adds one to the highest id that is left.
    last: Option<i64>,
}

/// Call it when the table has its rows.
pub(super) async fn copy(
    source: &mut Transaction,
    target: &mut Transaction,
    table: &str,
) -> Result<()> {
    let Some(Counter {
        column,
        last: Some(_),
    }) = counter(target, table).await?
    else {
        return Ok(());
    };
    let last = last_given(source, table, &column).await?;
    if last < 1 {
        return Ok(());
    }
    if target.database().engine() == Engine::Postgres {
        let set = target.query("SELECT setval(pg_get_serial_sequence($1, $2), $3)");
        set.bind(table).bind(column).bind(last).execute().await?;
    } else {
        let forget = target.query("DELETE FROM sqlite_sequence WHERE name = $1");
        forget.bind(table).execute().await?;
        let set = target.query("INSERT INTO sqlite_sequence VALUES ($1, $2)");
        set.bind(table).bind(last).execute().await?;
    }
    Ok(())
}

pub(super) async fn verify(
    source: &mut Transaction,
    target: &mut Transaction,
    table: &str,
) -> anyhow::Result<()> {
    if let Some(Counter {
        column,
        last: Some(last),
    }) = counter(target, table).await?
    {
        ensure!(
            last >= last_given(source, table, &column).await?,
            "the copy of {table} would give out an id again"
        );
    }
    Ok(())
}

async fn last_given(tx: &mut Transaction, table: &str, column: &str) -> Result<i64> {
    let counted = counter(tx, table).await?.and_then(|counter| counter.last);
    let highest = format!(
        "SELECT MAX({}) AS id FROM {}",
        quoted(column),
        quoted(table)
    );
    let highest: Option<i64> = tx
        .query(highest)
        .timeout(UNHURRIED)
        .one()
        .await?
        .get("id")?;
    Ok(counted.max(highest).unwrap_or(0))
}

async fn counter(tx: &mut Transaction, table: &str) -> Result<Option<Counter>> {
    let sql = match tx.database().engine() {
        Engine::Postgres => {
            "SELECT attname::text AS name,
                    COALESCE(pg_sequence_last_value(pg_get_serial_sequence($1, attname)), 0) AS last
             FROM pg_attribute
             WHERE attrelid = quote_ident($1)::regclass AND attidentity <> '' AND NOT attisdropped"
        }
        _ => {
            "SELECT c.name, CASE WHEN t.sql LIKE '%AUTOINCREMENT%'
                    THEN COALESCE((SELECT seq FROM sqlite_sequence WHERE name = $1), 0) END AS last
             FROM sqlite_master AS t, pragma_table_info($1) AS c WHERE t.name = $1 AND c.pk = 1"
        }
    };
    let Some(row) = tx.query(sql).bind(table).optional().await? else {
        return Ok(None);
    };
    Ok(Some(Counter {
        column: row.get("name")?,
        last: row.get("last")?,
    }))
}
