use std::borrow::Cow;
use std::time::Duration;

use sqlx::{AssertSqlSafe, Postgres, Sqlite};

use super::param::{self, Typed};
use super::row::EngineRow;
use super::transaction::Connection;
use super::{Batch, Database, Engine, Param, Pools, Row, TIMEOUT, Transaction, postgres, within};
use crate::Result;

/// A [`Database`] or a [`Transaction`], for code that can run on either.
///
/// ```
/// use satim_inbox::{Executor, Result};
///
/// async fn units(on: impl Into<Executor<'_>>, item: &str) -> Result<i64> {
///     let mut on = on.into();
///     on.query("SELECT units FROM stock WHERE item = $1").bind(item).one().await?.get("units")
/// }
/// ```
#[derive(Debug)]
pub struct Executor<'a>(Target<'a>);

#[derive(Debug)]
enum Target<'a> {
    Pool(&'a Database),
    Transaction(&'a mut Transaction),
}

impl<'a> From<&'a Database> for Executor<'a> {
    fn from(database: &'a Database) -> Self {
        Self(Target::Pool(database))
    }
}

impl<'a> From<&'a mut Transaction> for Executor<'a> {
    fn from(transaction: &'a mut Transaction) -> Self {
        Self(Target::Transaction(transaction))
    }
}

impl Executor<'_> {
    /// A statement. See [`Query`].
    pub fn query(&mut self, sql: impl Into<Cow<'static, str>>) -> Query<'_> {
        match &mut self.0 {
            Target::Pool(database) => database.query(sql),
            Target::Transaction(transaction) => transaction.query(sql),
        }
    }

    /// Like [`query`](Self::query), with the app bound as `$1` and the environment as `$2`.
    pub fn scoped(&mut self, sql: impl Into<Cow<'static, str>>) -> Query<'_> {
        self.query(sql).bind_scope()
    }

    pub(crate) fn across_apps(&mut self, sql: impl Into<Cow<'static, str>>) -> Query<'_> {
        self.query(sql).bind_environment()
    }

    /// The database behind it.
    pub fn database(&self) -> &Database {
        match &self.0 {
            Target::Pool(database) => database,
            Target::Transaction(transaction) => &transaction.database,
        }
    }

    pub(crate) fn signal(&mut self, app: &str, kind: &str) {
        match &mut self.0 {
            Target::Pool(database) => database.signals.raise(app, kind),
            Target::Transaction(transaction) => transaction.signal_app_on_commit(app, kind),
        }
    }
}

/// One statement with `$1`, `$2`, … parameters, on either engine.
///
/// Values go through [`bind`](Self::bind), never into the text. Outside a transaction,
/// [`execute`](Self::execute) commits by itself and the other methods may only read.
///
/// Running it fails in an outage, if the database refuses it, or if a bound text holds a NUL.
#[must_use = "a query does nothing until it is run"]
pub struct Query<'a> {
    executor: Executor<'a>,
    sql: Cow<'static, str>,
    values: Vec<Typed>,
    timeout: Duration,
    writes: bool,
}

#[derive(Clone, Copy)]
enum Want {
    Rows,
    Count,
}

#[derive(Default)]
struct Output {
    rows: Vec<Row>,
    count: u64,
}

impl<'a> Query<'a> {
    pub(super) fn new(executor: Executor<'a>, sql: Cow<'static, str>) -> Self {
        Self {
            executor,
            sql,
            values: Vec::new(),
            timeout: TIMEOUT,
            writes: false,
        }
    }

    /// Gives the next parameter its value.
    pub fn bind<T: Param>(mut self, value: T) -> Self {
        self.values.push(T::encode(Some(&value)).0);
        self
    }

    /// Locks the selected rows until the transaction ends. On SQLite the transaction holds the
    /// only write lock already.
    pub fn for_update(mut self) -> Self {
        if self.engine() == Engine::Postgres {
            self.sql.to_mut().push_str(" FOR UPDATE");
        }
        self
    }

    /// Allows a slow statement, such as a report, more than the usual four seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Keeps SQLite from compiling one of satim's own busy statements again at every run.
    ///
    /// Its planner looks at a parameter that stands alone after `=` or `LIMIT`, and then drops the
    /// plan whenever the parameters are cleared, which sqlx always does. It does not look behind a
    /// unary plus, which leaves the value as it is. The statement must not have `= $` in a quoted text.
    #[doc(hidden)]
    pub fn planned_once(self) -> Self {
        match self.engine() {
            Engine::Sqlite => self.fill(" = $", " = +$").fill("LIMIT $", "LIMIT +$"),
            Engine::Postgres => self,
        }
    }

    /// Runs the statement and gives the number of rows it changed.
    pub async fn execute(self) -> Result<u64> {
        Ok(self.writing().run(Want::Count).await?.count)
    }

    /// Gives every row.
    pub async fn all(self) -> Result<Vec<Row>> {
        Ok(self.run(Want::Rows).await?.rows)
    }

    /// Gives the first row, if there is one.
    pub async fn optional(self) -> Result<Option<Row>> {
        Ok(self.all().await?.into_iter().next())
    }

    /// Gives the first row, and fails if there is none.
    pub async fn one(self) -> Result<Row> {
        self.optional()
            .await?
            .ok_or_else(|| sqlx::Error::RowNotFound.into())
    }

    pub(super) fn bind_scope(self) -> Self {
        let scope = self.executor.database().scope.clone();
        self.bind(scope.app()).bind(scope.environment().as_str())
    }

    pub(super) fn bind_environment(self) -> Self {
        let environment = self.executor.database().scope.environment();
        self.bind(environment.as_str())
    }

    /// Marks a statement that both writes and returns rows.
    pub(crate) fn writing(self) -> Self {
        Self {
            writes: true,
            ..self
        }
    }

    /// Fills in `{batch}`, and `{in batch}`: a test for being in its first column. Unlike a join,
    /// that keeps to an index however short PostgreSQL believes the table to be.
    ///
    /// Call it after every [`bind`](Self::bind).
    #[doc(hidden)]
    pub fn with_batch<T>(mut self, batch: Batch<'_, T>) -> Self {
        let first = self.values.len() + 1;
        let is_in = match self.engine() {
            Engine::Sqlite => format!("IN (SELECT value ->> 0 FROM json_each(${first}))"),
            Engine::Postgres => format!("= ANY (${first})"),
        };
        let table = batch.bind(self.engine(), &mut self.values);
        self.fill("{batch}", &table).fill("{in batch}", &is_in)
    }

    /// Fills in `{now}` with the time that leases go by (J3). Call it after every `bind`.
    pub(crate) fn with_now(self) -> Self {
        let clock = &self.executor.database().clock;
        let parameter = self.values.len() + 1;
        let (sql, value) = if self.engine() == Engine::Postgres && !clock.is_manual() {
            (
                format!("({} + ${parameter})", postgres::NOW),
                clock.offset(),
            )
        } else {
            (
                format!("${parameter}"),
                clock.local_database_now().as_microsecond(),
            )
        };
        self.bind(value).fill("{now}", &sql)
    }

    /// Fills in `{lock}` with a locking clause, which SQLite does not need.
    pub(crate) fn with_lock(self, clause: &str) -> Self {
        let clause = if self.engine() == Engine::Postgres {
            clause
        } else {
            ""
        };
        self.fill("{lock}", clause)
    }

    fn fill(mut self, placeholder: &str, sql: &str) -> Self {
        self.sql = self.sql.replace(placeholder, sql).into();
        self
    }

    fn engine(&self) -> Engine {
        self.executor.database().engine()
    }

    async fn run(self, want: Want) -> Result<Output> {
        let Self {
            executor,
            sql,
            values,
            timeout,
            writes,
        } = self;
        values.iter().try_for_each(Typed::check)?;
        match executor.0 {
            Target::Pool(database) => {
                let work = match &database.pools {
                    Pools::Sqlite { writer, .. } if writes => on_sqlite(writer, sql, values, want),
                    Pools::Sqlite { readers, .. } => on_sqlite(readers, sql, values, want),
                    Pools::Postgres(pool) => on_postgres(pool, sql, values, want),
                };
                let result = within(timeout, work).await;
                result.inspect_err(|error| database.setbacks.note(error))
            }
            Target::Transaction(transaction) => {
                transaction.check_usable()?;
                let work = match &mut transaction.connection {
                    Connection::Sqlite(connection) => {
                        on_sqlite(&mut **connection, sql, values, want)
                    }
                    Connection::Postgres(connection) => {
                        on_postgres(&mut **connection, sql, values, want)
                    }
                };
                let result = within(timeout, work).await;
                transaction.failure = result.as_ref().err().cloned();
                result.inspect_err(|error| transaction.database.setbacks.note(error))
            }
        }
    }
}

/// The same steps for each engine: sqlx has no trait that spans their results.
macro_rules! runner {
    ($name:ident, $engine:ident, $arguments:path) => {
        fn $name<'a>(
            executor: impl sqlx::Executor<'a, Database = $engine> + 'a,
            sql: Cow<'static, str>,
            values: Vec<Typed>,
            want: Want,
        ) -> futures_util::future::BoxFuture<'a, sqlx::Result<Output>> {
            Box::pin(async move {
                let query = sqlx::query_with(AssertSqlSafe(sql), $arguments(values)?);
                let mut output = Output::default();
                match want {
                    Want::Count => output.count = query.execute(executor).await?.rows_affected(),
                    Want::Rows => {
                        let rows = query.fetch_all(executor).await?.into_iter();
                        output.rows = rows.map(|row| Row(EngineRow::$engine(row))).collect();
                    }
                }
                Ok(output)
            })
        }
    };
}

runner!(on_sqlite, Sqlite, param::for_sqlite);
runner!(on_postgres, Postgres, param::for_postgres);
