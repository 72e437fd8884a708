use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sqlx::Executor as _;

use super::indexes::{self, Index, PATIENCE};
use super::transaction::Connection;
use super::{Database, Engine, Executor, Pools, Transaction, seal};
use crate::{Error, ErrorKind, Result};

/// The key of the PostgreSQL advisory lock that every release holds while migrating: "satim" in ASCII.
const LOCK_KEY: i64 = 0x73_61_74_69_6d;

/// Those of a table of versions.
pub(super) const COLUMNS: &str = "version BIGINT PRIMARY KEY, applied_at BIGINT NOT NULL";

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

    /// How many of the `migrations` have been applied. It only reads, and fails as
    /// [`migrate`](Self::migrate) does on a later version.
    #[doc(hidden)]
    pub async fn version_of(&self, table: &str, migrations: &[Migration]) -> Result<usize> {
        match self.has_table(table).await? {
            true => version(self.into(), table, migrations).await,
            false => Ok(0),
        }
    }

    pub(crate) fn forget_migrations(&self) {
        self.migrated.tables().clear();
    }

    async fn bring_up_to_date(&self, table: &str, migrations: &[Migration]) -> Result<()> {
        let indexes = indexes_of(migrations);
        let is_current = self.has_table(table).await?
            && version(self.into(), table, migrations).await? == migrations.len();
        if is_current && indexes::are_built(self, &indexes).await? {
            return Ok(());
        }
        if !is_current || self.engine() == Engine::Sqlite {
            let mut tx = self.begin_migrating().await?;
            tx.migrate(table, migrations).await?;
            // SQLite's commit writes out all that the migration has changed.
            tx.commit_within(PATIENCE).await?;
        }
        if let Pools::Postgres(pool) = &self.pools
            && !indexes::are_built(self, &indexes).await?
        {
            indexes::build_concurrently(pool, &indexes).await?;
        }
        Ok(())
    }

    pub(super) async fn has_table(&self, table: &str) -> Result<bool> {
        let query = self.query(match self.engine() {
            Engine::Sqlite => "SELECT 1 FROM sqlite_master WHERE name = $1",
            Engine::Postgres => "SELECT 1 WHERE to_regclass($1) IS NOT NULL",
        });
        Ok(query.bind(table).optional().await?.is_some())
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

impl Transaction {
    /// Applies the `migrations` that `table` does not list yet. The caller keeps others out.
    #[doc(hidden)]
    pub async fn migrate(&mut self, table: &str, migrations: &[Migration]) -> Result<()> {
        self.query(format!("CREATE TABLE IF NOT EXISTS {table} ({COLUMNS})"))
            .execute()
            .await?;
        let found = version(self.into(), table, migrations).await?;
        for (version, migration) in (1_i64..).zip(migrations).skip(found) {
            let applied = migration.apply(self).await;
            applied.map_err(|error| error.context(format_args!("{table} version {version}")))?;
            let now = self.now();
            let record = self.query(format!("INSERT INTO {table} VALUES ($1, $2)"));
            record.bind(version).bind(now).execute().await?;
        }
        // Tables that this transaction made have no rows to wait for, and no writers.
        if found == 0 || self.database.engine() == Engine::Sqlite {
            for index in indexes_of(migrations) {
                index.build_in(self).await?;
            }
        }
        Ok(())
    }
}

fn indexes_of(migrations: &[Migration]) -> Vec<Index> {
    let texts = migrations.iter().flat_map(|migration| migration.indexes);
    texts.copied().map(Index::new).collect()
}

/// Fails if `table` lists more versions than there are `migrations`.
async fn version(mut on: Executor<'_>, table: &str, migrations: &[Migration]) -> Result<usize> {
    let latest = on.query(format!(
        "SELECT COALESCE(MAX(version), 0) AS version FROM {table} WHERE version <> {}",
        seal::VERSION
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
