use std::sync::Arc;
use std::time::Duration;

use sqlx::pool::PoolConnectionMetadata;
use sqlx::postgres::PgPoolOptions;
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, PgPool};

use super::{Pools, Purpose, Setbacks, TIMEOUT, alone, postgres_url, within};
use crate::{Error, Result};

/// The idle timeout frees the locks of an instance that froze inside a transaction.
pub(super) const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '3s';
    SET LOCAL idle_in_transaction_session_timeout = '10s'";
pub(super) const BEGIN_SNAPSHOT: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";

/// The server's time in microseconds. It is constant within a statement, so indexes serve it.
pub(super) const NOW: &str = "(extract(epoch FROM statement_timestamp()) * 1000000)::bigint";

/// A plan made while a queue is short would scan it, and would still be in use when a burst has
/// made it long. The penalty on scans would in turn set off the JIT compiler.
///
/// A session that waits for a lock does not notice that we gave up on it. With no time-out, such
/// sessions would use up the server's connections, and then claim jobs that nobody runs.
const SETTINGS: &str = "SET enable_seqscan = off; SET jit = off; SET lock_timeout = '3s'";

const CONNECTIONS: u32 = 16;
/// A connection idle for longer is tested before use: the server may have restarted.
const TRUSTED_IDLE: Duration = Duration::from_secs(1);
/// A read-only connection serves reads for this long before it is replaced.
const READ_ONLY_LIFE: Duration = Duration::from_secs(1);

pub(super) async fn open(url: &str, setbacks: &Arc<Setbacks>, purpose: Purpose) -> Result<Pools> {
    let (options, setbacks) = (postgres_url::options(url)?, Arc::clone(setbacks));

    // A pool would keep trying, and then report a time-out in place of the cause.
    let first_contact = async {
        let mut connection = options.connect().await?;
        let is_held = purpose != Purpose::Alone && alone::is_held(&mut connection).await?;
        connection.close().await.map(|()| is_held)
    };
    let is_held = within(TIMEOUT, first_contact).await.map_err(|error| {
        let (host, port) = (options.get_host(), options.get_port());
        error.context(format_args!(
            "cannot connect to the PostgreSQL database at {host}:{port}"
        ))
    })?;
    if is_held {
        return Err(Error::outage(
            "`satim database copy` is at work on this database",
        ));
    }
    if purpose == Purpose::Alone {
        let only = PgPoolOptions::new().max_connections(1).max_lifetime(None);
        return Ok(Pools::Postgres(only.connect_lazy_with(options)));
    }

    let pool = PgPoolOptions::new()
        .max_connections(CONNECTIONS)
        .acquire_slow_threshold(TIMEOUT)
        .after_connect(|connection, _| {
            Box::pin(async {
                connection.execute(SETTINGS).await?;
                alone::announce(connection).await
            })
        })
        .test_before_acquire(false)
        .before_acquire(move |connection, facts| {
            let setbacks = Arc::clone(&setbacks);
            Box::pin(async move { Ok(is_fit(connection, facts, &setbacks).await) })
        })
        // The pool's own test has no time limit, so a silent server could hold every connection.
        // This waits for the replies still owed, and costs no round trip when there are none.
        .after_release(|connection, _| Box::pin(async { Ok(is_prompt(connection.flush()).await) }))
        .connect_lazy_with(options);
    Ok(Pools::Postgres(pool))
}

pub(super) fn place(pool: &PgPool) -> String {
    let options = pool.connect_options();
    let name = options.get_database().unwrap_or(options.get_username());
    format!(
        "postgres://{}:{}/{name}",
        options.get_host(),
        options.get_port()
    )
}

/// A session stays read-only after its database has stopped being so, or after a failover has
/// given the host's name to another server. Only a new connection can write again.
async fn is_fit(
    connection: &mut PgConnection,
    facts: PoolConnectionMetadata,
    setbacks: &Setbacks,
) -> bool {
    if facts.idle_for < TRUSTED_IDLE && !setbacks.was_read_only_lately() {
        return true;
    }
    let read_only = sqlx::query_scalar("SELECT current_setting('transaction_read_only')::boolean");
    match within(TIMEOUT / 2, read_only.fetch_one(connection)).await {
        Ok(false) => true,
        Ok(true) => {
            setbacks.found_read_only();
            facts.age < READ_ONLY_LIFE
        }
        Err(_) => false,
    }
}

async fn is_prompt(reply: impl Future<Output = sqlx::Result<()>>) -> bool {
    within(TIMEOUT / 2, reply).await.is_ok()
}

pub(super) async fn check_durable(pool: &PgPool) -> Result<()> {
    let settings = sqlx::query_as(
        "SELECT current_setting('fsync'), current_setting('synchronous_commit'),
                current_setting('server_encoding')",
    );
    let (fsync, synchronous_commit, encoding): (String, String, String) =
        within(TIMEOUT, settings.fetch_one(pool)).await?;
    let fault = if fsync == "off" {
        "can lose commits: set fsync to on"
    } else if synchronous_commit == "off" {
        "can lose commits: set synchronous_commit to on"
    } else if encoding != "UTF8" && encoding != "SQL_ASCII" {
        "cannot store every text: create it with ENCODING 'UTF8'"
    } else {
        return Ok(());
    };
    Err(Error::invalid(format_args!(
        "this PostgreSQL database {fault}"
    )))
}
