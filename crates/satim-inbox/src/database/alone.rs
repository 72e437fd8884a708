//! Having a database to oneself, as a copy must. Every lock here ends with its process.

use std::time::Duration;

use futures_util::stream::{BoxStream, StreamExt};
use sqlx::{AssertSqlSafe, Executor as _, PgConnection, Row as _};
use tokio::time::{Instant, sleep};

use super::row::EngineRow;
use super::transaction::Connection;
use super::{Database, Engine, MIGRATIONS, Purpose, Row, Scope, Transaction};
use crate::Result;
use crate::error::Setback;

/// How long the others get to leave. A program that has just ended may still have connections.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(50);

/// The key of the advisory lock that every connection shares: "sati" in ASCII, and the schema.
const KEY: &str = "x'73617469'::int, quote_ident(current_schema())::regnamespace::oid::int";

/// The release of format 1 takes no such lock, so any other session of our user may be its own.
const OTHER_SESSIONS: &str = "
    SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND usename = session_user AND pid <> pg_backend_pid()
      AND backend_type = 'client backend'";

/// Nothing limits a transaction's length, but the server notices if our machine has gone.
const UNHURRIED: &str = "
    SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0;
    SET LOCAL client_min_messages = warning;
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 6";

/// Shows that the database is in use, for as long as the connection lasts.
pub(super) async fn announce(connection: &mut PgConnection) -> sqlx::Result<()> {
    let lock = AssertSqlSafe(format!("SELECT pg_advisory_lock_shared({KEY})"));
    connection.execute(lock).await.map(drop)
}

/// Whether somebody has it alone.
pub(super) async fn is_held(connection: &mut PgConnection) -> sqlx::Result<bool> {
    let lock = format!("SELECT pg_try_advisory_xact_lock_shared({KEY}) IS FALSE");
    connection.fetch_one(AssertSqlSafe(lock)).await?.try_get(0)
}

impl Database {
    /// As [`open_as_it_is`](Self::open_as_it_is), and nobody else can open it until it is closed.
    /// None if somebody has it open, even idly.
    ///
    /// It has one connection, so make no other query while a transaction is open.
    #[doc(hidden)]
    pub async fn open_alone(location: &str, scope: Scope) -> Result<Option<Self>> {
        let database = match Self::connect(location, scope, Purpose::Alone).await {
            Err(error) if matches!(error.setback(), Some(Setback::Locked)) => return Ok(None),
            other => other?,
        };
        let since = Instant::now();
        while database.engine() == Engine::Postgres && !database.shut_others_out().await? {
            if since.elapsed() > PATIENCE {
                database.close().await;
                return Ok(None);
            }
            sleep(PAUSE).await;
        }
        Ok(Some(database))
    }

    async fn shut_others_out(&self) -> Result<bool> {
        let lock = format!("SELECT pg_try_advisory_lock({KEY}) IS NOT FALSE AS locked");
        Ok(self.query(lock).one().await?.get("locked")?
            && (self.version_of("inbox_migrations", MIGRATIONS).await? != 1
                || self.query(OTHER_SESSIONS).optional().await?.is_none()))
    }

    /// Begins a transaction that may take as long as it needs. Fails in an outage.
    #[doc(hidden)]
    pub async fn begin_unhurried(&self) -> Result<Transaction> {
        let mut tx = self.begin().await?;
        if let Connection::Postgres(connection) = &mut tx.connection {
            connection.execute(UNHURRIED).await?;
        }
        Ok(tx)
    }
}

impl Transaction {
    /// The rows of a statement as they arrive, with no limit on their number or their time.
    #[doc(hidden)]
    pub fn stream(&mut self, sql: String) -> BoxStream<'_, Result<Row>> {
        let sql = AssertSqlSafe(sql);
        match &mut self.connection {
            Connection::Sqlite(connection) => (sqlx::query(sql).fetch(&mut **connection))
                .map(|row| Ok(Row(EngineRow::Sqlite(row?))))
                .boxed(),
            Connection::Postgres(connection) => (sqlx::query(sql).fetch(&mut **connection))
                .map(|row| Ok(Row(EngineRow::Postgres(row?))))
                .boxed(),
        }
    }
}
