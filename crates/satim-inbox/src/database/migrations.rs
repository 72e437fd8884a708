use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sqlx::Executor as _;

use super::indexes::{self, Index, PATIENCE};
use super::transaction::Connection;
use super::{Database, Engine, Executor, Pools, Transaction};
use crate::{Error, ErrorKind, Result};

/// The key of the PostgreSQL advisory lock that every release holds while migrating: "satim" in ASCII.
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
    ///
    /// They are built after every script, so no script may rely on one. PostgreSQL builds them
    /// after the commit, while the tables take writes. One that is missing is built again, so a
    /// later version that drops an index must also take it out of this list.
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
        Ok(())
    }
}

/// The tables of versions that a pool has found up to date, each with its version.
#[derive(Default)]
pub(super) struct Migrated(Mutex<HashSet<(&'static str, usize)>>);

impl Migrated {
    fn tables(&self) -> MutexGuard<'_, HashSet<(&'static str, usize)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Database {
    /// Applies the `migrations` that `table` does not list yet, all or none. The first is
    /// version 1. Instances that start together migrate once.
    ///
    /// With nothing to apply it only reads. A repeat on the same connections makes no query,
    /// until [`after_restore`](Self::after_restore).
    ///
    /// Fails with [`ErrorKind::NewerDatabase`], changing nothing, if `table` lists a later version.
    pub async fn migrate(&self, table: &'static str, migrations: &[Migration]) -> Result<()> {
        let wanted = (table, migrations.len());
        if !self.migrated.tables().contains(&wanted) {
            Box::pin(self.bring_up_to_date(table, migrations)).await?;
            self.migrated.tables().insert(wanted);
        }
        Ok(())
    }

    pub(crate) fn forget_migrations(&self) {
        self.migrated.tables().clear();
    }

    async fn bring_up_to_date(&self, table: &str, migrations: &[Migration]) -> Result<()> {
        let texts = migrations.iter().flat_map(|migration| migration.indexes);
        let indexes: Vec<_> = texts.copied().map(Index::new).collect();
        let is_current = self.has_table(table).await?
            && version(self.into(), table, migrations).await? == migrations.len();
        if is_current && indexes::are_built(self, &indexes).await? {
            return Ok(());
        }
        if !is_current || self.engine() == Engine::Sqlite {
            self.apply(table, migrations, &indexes).await?;
        }
        if let Pools::Postgres(pool) = &self.pools
            && !indexes::are_built(self, &indexes).await?
        {
            indexes::build_concurrently(pool, &indexes).await?;
        }
        Ok(())
    }

    async fn has_table(&self, table: &str) -> Result<bool> {
        let query = self.query(match self.engine() {
            Engine::Sqlite => "SELECT 1 FROM sqlite_master WHERE name = $1",
            Engine::Postgres => "SELECT 1 WHERE to_regclass($1) IS NOT NULL",
        });
        Ok(query.bind(table).optional().await?.is_some())
    }

    async fn apply(&self, table: &str, migrations: &[Migration], indexes: &[Index]) -> Result<()> {
        let mut tx = self.begin_migrating().await?;
        let columns = "version BIGINT PRIMARY KEY, applied_at BIGINT NOT NULL";
        tx.query(format!("CREATE TABLE IF NOT EXISTS {table} ({columns})"))
            .execute()
            .await?;
        let found = version((&mut tx).into(), table, migrations).await?;
        for (version, migration) in (1_i64..).zip(migrations).skip(found) {
            let applied = migration.apply(&mut tx).await;
            applied.map_err(|error| error.context(format_args!("{table} version {version}")))?;
            let record = tx.query(format!("INSERT INTO {table} VALUES ($1, $2)"));
            record.bind(version).bind(self.now()).execute().await?;
        }
        // Tables that this transaction made have no rows to wait for, and no writers.
        if found == 0 || self.engine() == Engine::Sqlite {
            for index in indexes {
                index.build_in(&mut tx).await?;
            }
        }
        tx.commit().await
    }

    async fn begin_migrating(&self) -> Result<Transaction> {
        if self.engine() == Engine::Sqlite {
            return self.begin().await;
        }
        let mut tx = indexes::begin_between_builds(self).await?;
        tx.query("SET LOCAL lock_timeout = 0").execute().await?;
        // Spares the log a notice that the table exists.
        tx.query("SET LOCAL client_min_messages = warning")
            .execute()
            .await?;
        let lock = tx.query("SELECT pg_advisory_xact_lock($1)").bind(LOCK_KEY);
        lock.timeout(PATIENCE).execute().await?;
        Ok(tx)
    }
}

/// Fails if `table` lists more versions than there are `migrations`.
async fn version(mut on: Executor<'_>, table: &str, migrations: &[Migration]) -> Result<usize> {
    let latest = on.query(format!(
        "SELECT COALESCE(MAX(version), 0) AS version FROM {table}"
    ));
    let (found, known) = (latest.one().await?.get::<u64>("version")?, migrations.len());
    let is_known = |found: &usize| *found <= known;
    usize::try_from(found).ok().filter(is_known).ok_or_else(|| {
        Error::new(
            ErrorKind::NewerDatabase,
            format_args!(
                "a newer release wrote this database ({table} is at version {found}, and this \
                 release knows {known}): upgrade, or restore a backup"
            ),
        )
    })
}
