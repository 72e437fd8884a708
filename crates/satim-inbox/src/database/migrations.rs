use std::time::Duration;

use sqlx::Executor as _;

use super::transaction::Connection;
use super::{Database, Engine, Transaction};
use crate::{Error, ErrorKind, Result};

/// How long an instance waits for another to finish migrating.
const PATIENCE: Duration = Duration::from_secs(600);
/// The key of the PostgreSQL advisory lock held while migrating: "satim" in ASCII.
const LOCK_KEY: i64 = 0x73_61_74_69_6d;

/// One version of a schema: a script for each engine.
#[derive(Clone, Copy, Debug)]
pub struct Migration {
    sqlite: &'static str,
    postgres: &'static str,
    indexes: &'static [&'static str],
}

impl Migration {
    /// Each script may hold several statements.
    pub const fn new(sqlite: &'static str, postgres: &'static str) -> Self {
        Self {
            sqlite,
            postgres,
            indexes: &[],
        }
    }

    /// Indexes on tables that may already be large. Each is `name ON table (columns) [WHERE …]`,
    /// and may start with `UNIQUE`.
    #[doc(hidden)]
    #[must_use]
    pub const fn with_indexes(self, indexes: &'static [&'static str]) -> Self {
        Self { indexes, ..self }
    }

    async fn apply(&self, tx: &mut Transaction) -> Result<()> {
        match &mut tx.connection {
            Connection::Sqlite(connection) => connection.execute(self.sqlite).await.map(drop)?,
            Connection::Postgres(connection) => {
                connection.execute(self.postgres).await.map(drop)?
            }
        }
        for index in self.indexes {
            let sql = match index.strip_prefix("UNIQUE ") {
                Some(index) => format!("CREATE UNIQUE INDEX IF NOT EXISTS {index}"),
                None => format!("CREATE INDEX IF NOT EXISTS {index}"),
            };
            tx.query(sql).timeout(PATIENCE).execute().await?;
        }
        Ok(())
    }
}

impl Database {
    /// Applies the `migrations` that `table` does not list yet, all or none. The first is
    /// version 1. Instances that start together migrate once.
    ///
    /// Fails with [`ErrorKind::NewerDatabase`], changing nothing, if `table` lists a later version.
    pub async fn migrate(&self, table: &'static str, migrations: &[Migration]) -> Result<()> {
        let mut tx = self.begin().await?;
        if self.engine() == Engine::Postgres {
            tx.query("SET LOCAL lock_timeout = 0").execute().await?;
            // Spares the log a notice that the table exists.
            tx.query("SET LOCAL client_min_messages = warning")
                .execute()
                .await?;
            let lock = tx.query("SELECT pg_advisory_xact_lock($1)").bind(LOCK_KEY);
            lock.timeout(PATIENCE).execute().await?;
        }
        let columns = "version BIGINT PRIMARY KEY, applied_at BIGINT NOT NULL";
        tx.query(format!("CREATE TABLE IF NOT EXISTS {table} ({columns})"))
            .execute()
            .await?;
        let latest = tx.query(format!(
            "SELECT COALESCE(MAX(version), 0) AS version FROM {table}"
        ));
        let (found, known) = (
            latest.one().await?.get::<i64>("version")?,
            migrations.len() as i64,
        );
        if found > known {
            return Err(Error::new(
                ErrorKind::NewerDatabase,
                format_args!(
                    "a newer release wrote this database ({table} is at version {found}, and this \
                     release knows {known}): upgrade, or restore a backup"
                ),
            ));
        }
        for (version, migration) in (1..)
            .zip(migrations)
            .filter(|(version, _)| *version > found)
        {
            let applied = migration.apply(&mut tx).await;
            applied.map_err(|error| error.context(format_args!("{table} version {version}")))?;
            let record = tx.query(format!("INSERT INTO {table} VALUES ($1, $2)"));
            record.bind(version).bind(self.now()).execute().await?;
        }
        tx.commit().await
    }
}
