use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use sqlx::{PgConnection, Postgres, Sqlite, SqliteConnection};

use super::{Database, Pools, Query, QueueId, TIMEOUT, follow_the_clock, postgres, sqlite, within};
use crate::{Error, Result};

/// A transaction on either engine. Dropping it rolls it back.
///
/// After a statement fails, every later one and the commit fail too, on both engines.
/// Never hold one across a network call (J6).
pub struct Transaction {
    pub(super) connection: Connection,
    pub(super) failure: Option<Error>,
    pub(super) database: Database,
    pub(crate) began_at: Timestamp,
    /// Whether the application has run statements on PostgreSQL whose results we did not see.
    lent: bool,
    /// The queues whose workers to tell, once there is something for them to see.
    signals: Vec<QueueId>,
}

pub(super) enum Connection {
    Sqlite(sqlx::Transaction<'static, Sqlite>),
    Postgres(sqlx::Transaction<'static, Postgres>),
}

pub(super) enum Access {
    Write,
    Snapshot,
}

impl Transaction {
    pub(super) async fn begin(database: &Database, access: Access) -> Result<Self> {
        let connection = match &database.pools {
            Pools::Sqlite { writer, readers } => {
                let begin = match access {
                    Access::Write => writer.begin_with(sqlite::BEGIN),
                    Access::Snapshot => readers.begin_with(sqlite::BEGIN_SNAPSHOT),
                };
                Connection::Sqlite(within(TIMEOUT, Box::pin(begin)).await?)
            }
            Pools::Postgres(pool) => {
                let begin = pool.begin_with(match access {
                    Access::Write => postgres::BEGIN,
                    Access::Snapshot => postgres::BEGIN_SNAPSHOT,
                });
                Connection::Postgres(within(TIMEOUT, Box::pin(begin)).await?)
            }
        };
        let mut tx = Self {
            connection,
            failure: None,
            database: database.clone(),
            began_at: database.now(),
            lent: false,
            signals: Vec::new(),
        };
        Box::pin(follow_the_clock((&mut tx).into())).await?;
        // The clock may just have been corrected.
        tx.began_at = tx.now();
        Ok(tx)
    }

    /// A statement in this transaction. See [`Query`].
    pub fn query(&mut self, sql: impl Into<Cow<'static, str>>) -> Query<'_> {
        Query::new(self.into(), sql.into())
    }

    /// Like [`query`](Self::query), with the app bound as `$1` and the environment as `$2`.
    pub fn scoped(&mut self, sql: impl Into<Cow<'static, str>>) -> Query<'_> {
        self.query(sql).bind_scope()
    }

    /// For a statement whose rows each name their app. The environment is bound as `$1`.
    #[doc(hidden)]
    pub fn across_apps(&mut self, sql: impl Into<Cow<'static, str>>) -> Query<'_> {
        self.query(sql).bind_environment()
    }

    /// The database this transaction is on.
    pub fn database(&self) -> &Database {
        &self.database
    }

    /// From now on acts for the app of `database`, a view of the same pool. Gives the view that it had.
    #[doc(hidden)]
    pub fn act_for(&mut self, database: Database) -> Database {
        std::mem::replace(&mut self.database, database)
    }

    /// The clock's present time.
    pub fn now(&self) -> Timestamp {
        self.database.now()
    }

    /// The connection, for an application's own sqlx queries, if the engine is SQLite.
    ///
    /// Drop the transaction if one of them fails: SQLite would commit the rest.
    pub fn sqlite(&mut self) -> Option<&mut SqliteConnection> {
        match &mut self.connection {
            Connection::Sqlite(connection) => Some(connection),
            Connection::Postgres(_) => None,
        }
    }

    /// The connection, for an application's own sqlx queries, if the engine is PostgreSQL.
    pub fn postgres(&mut self) -> Option<&mut PgConnection> {
        match &mut self.connection {
            Connection::Sqlite(_) => None,
            Connection::Postgres(connection) => {
                self.lent = true;
                Some(connection)
            }
        }
    }

    /// Commits and syncs to disk. Fails in an outage, or if a statement had failed.
    pub async fn commit(self) -> Result<()> {
        self.commit_within(TIMEOUT).await
    }

    /// As [`commit`](Self::commit), for a transaction that has written very much.
    #[doc(hidden)]
    pub async fn commit_within(mut self, limit: Duration) -> Result<()> {
        self.check_usable()?;
        if self.lent {
            // Fails if one of those did.
            self.query("SELECT 1").execute().await?;
        }
        let committed = match self.connection {
            Connection::Sqlite(connection) => within(limit, Box::pin(connection.commit())).await,
            Connection::Postgres(connection) => within(limit, Box::pin(connection.commit())).await,
        };
        committed.inspect_err(|error| self.database.setbacks.note(error))?;
        for queue in &self.signals {
            self.database.signals.raise(&queue.app, &queue.kind);
        }
        Ok(())
    }

    /// PostgreSQL answers the commit of a failed transaction with a silent rollback, and SQLite
    /// would commit the rest of it. Neither may pass for success.
    pub(super) fn check_usable(&self) -> Result<()> {
        match &self.failure {
            Some(failure) => Err(failure
                .clone()
                .context("the transaction had already failed")),
            None => Ok(()),
        }
    }

    pub(crate) fn signal_on_commit(&mut self, kind: &str) {
        let scope = self.database.scope.clone();
        self.signal_app_on_commit(scope.app(), kind);
    }

    /// For a transaction that makes the jobs of several apps.
    pub(crate) fn signal_app_on_commit(&mut self, app: &str, kind: &str) {
        if !(self.signals.iter()).any(|known| known.app == app && known.kind == kind) {
            self.signals.push(QueueId::new(app, kind));
        }
    }
}

impl fmt::Debug for Transaction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transaction")
            .field("database", &self.database)
            .finish_non_exhaustive()
    }
}
