use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgPool};

use super::{Pools, TIMEOUT, within};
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

pub(super) async fn open(url: &str) -> Result<Pools> {
    // The parser's own message may quote the URL, and with it the password.
    let options: PgConnectOptions = url.parse().map_err(|_| {
        Error::invalid(
            "the database URL is not of the form postgres://user:password@host:port/name \
             (percent-encode special characters in the password)",
        )
    })?;
    let options = options.disable_statement_logging();

    // A pool would keep trying, and then report a time-out in place of the cause.
    let first_contact = async { options.connect().await?.close().await };
    within(TIMEOUT, first_contact).await.map_err(|error| {
        let (host, port) = (options.get_host(), options.get_port());
        error.context(format_args!(
            "cannot connect to the PostgreSQL database at {host}:{port}"
        ))
    })?;

    let pool = PgPoolOptions::new()
        .max_connections(CONNECTIONS)
        .acquire_slow_threshold(TIMEOUT)
        .after_connect(|connection, _| {
            Box::pin(async { connection.execute(SETTINGS).await.map(drop) })
        })
        .test_before_acquire(false)
        .before_acquire(|connection, facts| {
            Box::pin(async move {
                Ok(facts.idle_for < TRUSTED_IDLE || is_prompt(connection.ping()).await)
            })
        })
        // The pool's own test has no time limit, so a silent server could hold every connection.
        // This waits for the replies still owed, and costs no round trip when there are none.
        .after_release(|connection, _| Box::pin(async { Ok(is_prompt(connection.flush()).await) }))
        .connect_lazy_with(options);
    Ok(Pools::Postgres(pool))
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
