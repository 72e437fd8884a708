//! One database and one transaction type over SQLite and PostgreSQL.

mod alone;
mod batch;
mod deadlock;
mod group_commit;
mod indexes;
mod migrations;
mod param;
mod ping;
mod postgres;
mod postgres_url;
mod query;
mod row;
mod scope;
mod seal;
mod setbacks;
mod shared;
mod signals;
mod sqlite;
mod time;
mod transaction;

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use sqlx::{PgPool, SqlitePool};

pub use self::batch::Batch;
pub use self::deadlock::{MaybeDeadlock, retry_on_deadlock};
pub use self::group_commit::{GroupCommit, Grouped};
use self::migrations::Migrated;
pub use self::migrations::Migration;
pub use self::param::{Param, Value};
pub use self::postgres_url::ignored_option;
pub use self::query::{Executor, Query};
pub use self::row::{Column, Row};
pub use self::scope::{Environment, Scope};
pub use self::seal::{Seal, Side};
use self::setbacks::Setbacks;
use self::shared::Shared;
use self::signals::Signals;
pub(crate) use self::signals::{Listener, QueueId};
pub(crate) use self::time::follow_the_clock;
use self::transaction::Access;
pub use self::transaction::Transaction;
use crate::{Clock, Error, ErrorKind, Result};

/// How long a statement may take, with the wait for a connection, before it counts as an outage.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(4);
/// How long the database itself waits for a lock. Shorter, so that its clearer error comes first.
const LOCK_TIMEOUT: Duration = Duration::from_secs(3);

/// The versions of the `inbox_…` tables.
pub const MIGRATIONS: &[Migration] = &[
    Migration::new(
        include_str!("../../migrations/sqlite/1.sql"),
        include_str!("../../migrations/postgres/1.sql"),
    ),
    Migration::new(
        include_str!("../../migrations/sqlite/2.sql"),
        include_str!("../../migrations/postgres/2.sql"),
    )
    .with_indexes(&[
        "inbox_jobs_discarded ON inbox_jobs (app, environment, id) WHERE state = 'discarded'",
        // One app's jobs, newest first. The primary key cannot give this order, so no planner
        // walks it past every other app's jobs. The condition keeps all other queries away.
        "inbox_jobs_listed ON inbox_jobs (app, environment, (-id)) WHERE -id < 0",
        // What has just come due, in any app. A job is not in it while it runs. The second
        // condition keeps away a query for one app's pending jobs, which would read every app's.
        "inbox_jobs_pending ON inbox_jobs (environment, run_at)
         WHERE state = 'pending' AND run_at IS NOT NULL",
    ]),
];

/// A SQLite or PostgreSQL database, seen by one app in one environment. Cheap to clone.
///
/// While the database is down or locked, each call fails within five seconds with
/// [`ErrorKind::Outage`]. It recovers by itself.
///
/// ```
/// use satim_inbox::{Database, Environment, Scope};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("shop.db").display().to_string();
/// let database = Database::open(&path, Scope::new("shop", Environment::Test)?).await?;
///
/// let mut tx = database.begin().await?;
/// tx.query("CREATE TABLE stock (item TEXT, units BIGINT)").execute().await?;
/// tx.query("INSERT INTO stock VALUES ($1, $2)").bind("tea").bind(3).execute().await?;
/// tx.commit().await?;
///
/// let row = database.query("SELECT units FROM stock").one().await?;
/// assert_eq!(row.get::<i64>("units")?, 3);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Database {
    pools: Pools,
    scope: Scope,
    clock: Clock,
    migrated: Arc<Migrated>,
    signals: Arc<Signals>,
    setbacks: Arc<Setbacks>,
    shared: Arc<Shared>,
}

#[derive(Clone)]
enum Pools {
    Sqlite {
        writer: SqlitePool,
        readers: SqlitePool,
    },
    Postgres(PgPool),
}

/// What a database is opened for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Work,
    /// Opening changes nothing in it.
    Look,
    /// As `Look`, on a single connection that can keep all others out.
    Alone,
}

/// The database software in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// A SQLite file.
    Sqlite,
    /// A PostgreSQL server.
    Postgres,
}

impl Database {
    /// Opens a `postgres://` URL or a SQLite path, creating the file and the tables if need be.
    ///
    /// Fails if the database cannot be reached, does not sync its commits to disk, was written by
    /// a newer release, or was sealed by `satim database copy`.
    pub async fn open(location: &str, scope: Scope) -> Result<Self> {
        let database = Self::connect(location, scope, Purpose::Work).await?;
        let prepared = database.prepare().await;
        if prepared.is_err() {
            database.close().await;
        }
        prepared.map(|()| database)
    }

    /// As [`open`](Self::open), but it migrates nothing, and takes a sealed database too.
    #[doc(hidden)]
    pub async fn open_as_it_is(location: &str, scope: Scope) -> Result<Self> {
        Self::connect(location, scope, Purpose::Look).await
    }

    async fn connect(location: &str, scope: Scope, purpose: Purpose) -> Result<Self> {
        let setbacks = Arc::<Setbacks>::default();
        let pools = match location.split_once("://") {
            Some(("postgres" | "postgresql", _)) => {
                postgres::open(location, &setbacks, purpose).await?
            }
            // Whatever looks like a connection string may hold a password, so it is not shown.
            None if !location.contains("password=") && !location.starts_with("postgres:") => {
                sqlite::open(Path::new(location), purpose).await?
            }
            _ => {
                return Err(Error::invalid(
                    "the database must be the path of a SQLite file or a postgres:// URL",
                ));
            }
        };
        Self::on(pools, scope, setbacks).await
    }

    /// Lives in an application's own SQLite database, in tables named `inbox_…`.
    ///
    /// Fails as [`open`](Self::open) does. The pool needs a file and `synchronous = FULL`.
    pub async fn from_sqlite_pool(pool: SqlitePool, scope: Scope) -> Result<Self> {
        let pools = Pools::Sqlite {
            writer: pool.clone(),
            readers: pool,
        };
        let database = Self::on(pools, scope, Arc::default()).await?;
        database.prepare().await.map(|()| database)
    }

    /// Lives in an application's own PostgreSQL database, in tables named `inbox_…`.
    ///
    /// Fails as [`open`](Self::open) does. Neither `fsync` nor `synchronous_commit` may be off.
    pub async fn from_postgres_pool(pool: PgPool, scope: Scope) -> Result<Self> {
        let database = Self::on(Pools::Postgres(pool), scope, Arc::default()).await?;
        database.prepare().await.map(|()| database)
    }

    async fn on(pools: Pools, scope: Scope, setbacks: Arc<Setbacks>) -> Result<Self> {
        match &pools {
            Pools::Sqlite { writer, .. } => sqlite::check_durable(writer).await?,
            Pools::Postgres(pool) => postgres::check_durable(pool).await?,
        }
        Ok(Self {
            pools,
            scope,
            clock: Clock::system(),
            migrated: Arc::default(),
            signals: Arc::default(),
            setbacks,
            shared: Arc::default(),
        })
    }

    async fn prepare(&self) -> Result<()> {
        if let Some(seal) = self.seal().await? {
            return Err(Error::invalid(seal));
        }
        self.migrate("inbox_migrations", MIGRATIONS).await
    }

    /// Replaces the clock. Do this before making clones.
    #[must_use]
    pub fn with_clock(self, clock: Clock) -> Self {
        // Writes that share a transaction share its clock.
        let shared = Arc::default();
        Self {
            clock,
            shared,
            ..self
        }
    }

    /// The same database and environment, as another app sees it. It shares these connections
    /// and this clock, and makes no query. Fails on a bad name, as [`Scope::new`] does.
    pub fn for_app(&self, app: &str) -> Result<Self> {
        Ok(Self {
            scope: Scope::new(app, self.scope.environment())?,
            ..self.clone()
        })
    }

    /// The app and environment.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// The clock.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The clock's present time.
    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    /// Which engine this is.
    pub fn engine(&self) -> Engine {
        match self.pools {
            Pools::Sqlite { .. } => Engine::Sqlite,
            Pools::Postgres(_) => Engine::Postgres,
        }
    }

    /// Where it is, with no user and no password.
    #[doc(hidden)]
    pub fn place(&self) -> String {
        match &self.pools {
            Pools::Sqlite { writer, .. } => sqlite::place(writer),
            Pools::Postgres(pool) => postgres::place(pool),
        }
    }

    /// Begins a transaction. Fails in an outage.
    ///
    /// SQLite has one writer: keep the transaction short, and never begin a second one inside it.
    pub async fn begin(&self) -> Result<Transaction> {
        Transaction::begin(self, Access::Write).await
    }

    /// Begins a transaction for reading only, whose statements all see the same moment. It blocks
    /// no writer. Fails in an outage.
    pub async fn snapshot(&self) -> Result<Transaction> {
        Transaction::begin(self, Access::Snapshot).await
    }

    /// A statement outside any transaction. See [`Query`].
    pub fn query(&self, sql: impl Into<Cow<'static, str>>) -> Query<'_> {
        Query::new(self.into(), sql.into())
    }

    /// Like [`query`](Self::query), with the app bound as `$1` and the environment as `$2`.
    pub fn scoped(&self, sql: impl Into<Cow<'static, str>>) -> Query<'_> {
        self.query(sql).bind_scope()
    }

    /// Writes a consistent copy of a SQLite database, all apps included, while it is in use.
    ///
    /// Fails if `destination` exists or cannot be written, and on PostgreSQL.
    pub async fn backup(&self, destination: &Path) -> Result<()> {
        match &self.pools {
            Pools::Sqlite { readers, .. } => sqlite::backup(readers, destination).await,
            Pools::Postgres(_) => Err(Error::invalid("back up a PostgreSQL database with pg_dump")),
        }
    }

    /// Reads every page and index of a file that [`backup`](Self::backup) wrote, and changes nothing.
    #[doc(hidden)]
    pub async fn verify_backup(file: &Path) -> Result<()> {
        sqlite::verify_backup(file).await
    }

    /// Rids SQLite's files of old copies of rows. False if they are in use: try again later.
    /// It does nothing on PostgreSQL.
    #[doc(hidden)]
    pub async fn drop_old_pages(&self) -> Result<bool> {
        match &self.pools {
            Pools::Sqlite { writer, .. } => sqlite::drop_old_pages(writer).await,
            Pools::Postgres(_) => Ok(true),
        }
    }

    /// Closes the pools, an application's own included, once their connections are returned.
    pub async fn close(&self) {
        match &self.pools {
            // The writer goes last, so that it can fold the write-ahead log into the file.
            Pools::Sqlite { writer, readers } => {
                readers.close().await;
                writer.close().await;
            }
            Pools::Postgres(pool) => pool.close().await,
        }
    }

    pub(crate) fn signals(&self) -> &Signals {
        &self.signals
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Database")
            .field("engine", &self.engine())
            .field("scope", &self.scope)
            .finish_non_exhaustive()
    }
}

async fn within<T>(limit: Duration, work: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    match tokio::time::timeout(limit, work).await {
        Ok(result) => Ok(result?),
        Err(_) => Err(Error::new(
            ErrorKind::Outage,
            format_args!("the database did not answer within {limit:?}"),
        )),
    }
}
