//! What a database says about its own tables. A new table is copied with no change here.

use anyhow::bail;
use satim_inbox::{Engine, Executor, Query, Result, Transaction};

/// PostgreSQL's tables that a name without a schema reaches.
pub(super) const VISIBLE: &str = "
    SELECT oid FROM pg_class WHERE relkind IN ('r', 'p') AND pg_table_is_visible(oid)
       AND relnamespace <> 'pg_catalog'::regnamespace";

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Text,
    Integer,
    /// SQLite has none, and stores 0 or 1.
    Boolean,
    Bytes,
}

pub(super) struct Column {
    pub name: String,
    pub kind: Kind,
}

/// In the order in which they were made.
pub(super) async fn tables(mut on: Executor<'_>) -> Result<Vec<String>> {
    let sql = match on.database().engine() {
        Engine::Postgres => {
            format!(
                "SELECT relname::text AS name FROM pg_class WHERE oid IN ({VISIBLE}) ORDER BY oid"
            )
        }
        _ => "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'
              ORDER BY rowid"
            .into(),
    };
    texts(on.query(sql), "name").await
}

/// In the order of their names, which is the same on both engines.
pub(super) async fn columns(tx: &mut Transaction, table: &str) -> anyhow::Result<Vec<Column>> {
    let sql = match tx.database().engine() {
        Engine::Postgres => {
            "SELECT attname::text AS name, format_type(atttypid, NULL) AS type FROM pg_attribute
             WHERE attrelid = quote_ident($1)::regclass AND attnum > 0 AND NOT attisdropped"
        }
        _ => "SELECT name, lower(type) AS type FROM pragma_table_info($1)",
    };
    let mut columns = Vec::new();
    for row in tx.query(sql).bind(table).all().await? {
        let name: String = row.get("name")?;
        let kind = match row.get::<String>("type")?.as_str() {
            "text" => Kind::Text,
            "integer" | "bigint" => Kind::Integer,
            "boolean" => Kind::Boolean,
            "blob" | "bytea" => Kind::Bytes,
            other => bail!("{table}.{name} has the type {other}, which satim never uses"),
        };
        columns.push(Column { name, kind });
    }
    columns.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(columns)
}

/// Such as `"app", "id"`.
pub(super) fn names(columns: &[Column]) -> String {
    Vec::from_iter(columns.iter().map(|column| quoted(&column.name))).join(", ")
}

pub(super) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub(super) async fn texts(query: Query<'_>, column: &str) -> Result<Vec<String>> {
    query
        .all()
        .await?
        .iter()
        .map(|row| row.get(column))
        .collect()
}
