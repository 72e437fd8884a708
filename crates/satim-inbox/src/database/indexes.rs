//! Indexes that PostgreSQL builds while their tables take writes (M9).

use std::time::Duration;

use sqlx::{AssertSqlSafe, Connection as _, Executor as _, PgConnection, PgPool};
use tokio::time::{Instant, sleep};

use super::{Batch, Database, Engine, TIMEOUT, Transaction, within};
use crate::{Error, ErrorKind, Result};

/// How long an instance waits for another to finish migrating.
pub(super) const PATIENCE: Duration = Duration::from_secs(600);
const PAUSE: Duration = Duration::from_millis(50);
/// The key of the advisory lock that keeps builds and migrations apart: "satimix" in ASCII.
///
/// Nobody may block on it. A build waits for every older snapshot, and a statement that waits for
/// a lock holds one, so the two would wait for each other.
const LOCK_KEY: i64 = 0x73_61_74_69_6d_69_78;
const SETTINGS: &str =
    "SET lock_timeout = 0; SET statement_timeout = 0; SET client_min_messages = warning";
/// A build that was cut short leaves an index that is not valid.
const IS_BUILT: &str =
    "EXISTS (SELECT 1 FROM pg_index WHERE indexrelid = to_regclass(name) AND indisvalid)";

/// `[UNIQUE] name ON table (columns) [WHERE …]`
#[derive(Clone, Copy)]
pub(super) struct Index {
    unique: &'static str,
    definition: &'static str,
}

impl Index {
    pub(super) fn new(text: &'static str) -> Self {
        let (unique, definition) = match text.strip_prefix("UNIQUE ") {
            Some(definition) => ("UNIQUE", definition),
            None => ("", text),
        };
        Self { unique, definition }
    }

    fn name(&self) -> &str {
        self.definition.split_whitespace().next().unwrap_or("")
    }

    fn failed(&self, error: impl Into<Error>) -> Error {
        (error.into()).context(format_args!("cannot build the index {}", self.name()))
    }

    /// Blocks the table's writers until `tx` ends.
    pub(super) async fn build_in(&self, tx: &mut Transaction) -> Result<()> {
        let Self { unique, definition } = self;
        let create = tx.query(format!("CREATE {unique} INDEX IF NOT EXISTS {definition}"));
        let created = create.timeout(PATIENCE).execute().await;
        created.map(drop).map_err(|error| self.failed(error))
    }

    async fn build_concurrently(&self, session: &mut PgConnection) -> sqlx::Result<()> {
        let (Self { unique, definition }, name) = (self, self.name());
        let is_built = format!("SELECT {IS_BUILT} FROM (SELECT $1 AS name) AS wanted");
        let is_built = sqlx::query_scalar::<_, bool>(AssertSqlSafe(is_built)).bind(name);
        if is_built.fetch_one(&mut *session).await? {
            return Ok(());
        }
        tracing::info!(
            index = name,
            "building an index, after the transactions that are open"
        );
        let remove = || AssertSqlSafe(format!("DROP INDEX CONCURRENTLY IF EXISTS {name}"));
        session.execute(remove()).await?;
        let create = format!("CREATE {unique} INDEX CONCURRENTLY {definition}");
        let created = session.execute(AssertSqlSafe(create)).await;
        if created.is_err() {
            // Half an index would slow every write until the next start.
            drop(session.execute(remove()).await);
        }
        created.map(drop)
    }
}

pub(super) async fn are_built(database: &Database, indexes: &[Index]) -> Result<bool> {
    if indexes.is_empty() {
        return Ok(true);
    }
    let is_built = match database.engine() {
        Engine::Sqlite => "name IN (SELECT name FROM sqlite_master WHERE type = 'index')",
        Engine::Postgres => IS_BUILT,
    };
    let names = Batch::of(indexes).text("name", |index| Some(index.name()));
    let missing = database.query(format!("SELECT name FROM {{batch}} WHERE NOT {is_built}"));
    Ok(missing.with_batch(names).optional().await?.is_none())
}

/// Builds those that are missing or broken, or waits while another instance does.
pub(super) async fn build_concurrently(pool: &PgPool, indexes: &[Index]) -> Result<()> {
    // Out of the pool, so that its lock and its settings end with it, however this ends.
    let mut session = within(TIMEOUT, pool.acquire()).await?.detach();
    within(TIMEOUT, session.execute(SETTINGS)).await?;
    let since = Instant::now();
    loop {
        let lock = sqlx::query_scalar::<_, bool>("SELECT pg_try_advisory_lock($1)").bind(LOCK_KEY);
        if within(TIMEOUT, lock.fetch_one(&mut session)).await? {
            break;
        }
        pause(since).await?;
    }
    for index in indexes {
        let built = index.build_concurrently(&mut session).await;
        built.map_err(|error| index.failed(error))?;
    }
    within(TIMEOUT, session.close()).await
}

/// Begins a transaction during which no instance builds an index.
pub(super) async fn begin_between_builds(database: &Database) -> Result<Transaction> {
    let since = Instant::now();
    loop {
        let mut tx = database.begin().await?;
        let lock = tx.query("SELECT pg_try_advisory_xact_lock($1) AS locked");
        if lock.bind(LOCK_KEY).one().await?.get("locked")? {
            return Ok(tx);
        }
        tx.commit().await?;
        pause(since).await?;
    }
}

async fn pause(waiting_since: Instant) -> Result<()> {
    if waiting_since.elapsed() > PATIENCE {
        return Err(Error::new(
            ErrorKind::Outage,
            format_args!(
                "another instance has been migrating the database for more than {PATIENCE:?}: \
                 start this one again when it has finished"
            ),
        ));
    }
    sleep(PAUSE).await;
    Ok(())
}
