use std::fs::{self, OpenOptions};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use sqlx::sqlite::{SqliteConnectOptions, SqliteLockingMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, Executor, SqlitePool};

use super::alone::PATIENCE;
use super::{LOCK_TIMEOUT, Pools, Purpose, TIMEOUT, within};
use crate::{Error, ErrorKind, Result};

/// Takes the write lock at once, so that a transaction never fails half-way for want of it.
pub(super) const BEGIN: &str = "BEGIN IMMEDIATE";
pub(super) const BEGIN_SNAPSHOT: &str = "BEGIN DEFERRED";

const READERS: u32 = 4;
/// Ten times the default: a page written often is then copied to the main file less often.
const CHECKPOINT_PAGES: &str = "10000";
/// How long writers may be held up while the log waits for its readers.
const PATIENCE_WITH_READERS: Duration = Duration::from_millis(50);
/// Writers wait while the file is rewritten, which at this size takes a fraction of a second.
const MAX_REWRITTEN_BYTES: i64 = 32 << 20;

pub(super) async fn open(path: &Path, purpose: Purpose) -> Result<Pools> {
    let context = || format!("cannot open the SQLite database {path:?}");
    if path.as_os_str().is_empty() || path.starts_with(":memory:") {
        return Err(Error::invalid("it must be a file, to outlive a crash").context(context()));
    }
    match create_private_file(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
            return Err(Error::invalid(error).context(context()));
        }
        _ => {}
    }
    let options = SqliteConnectOptions::new()
        .filename(path)
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(LOCK_TIMEOUT)
        .disable_statement_logging();
    let writing = options
        .clone()
        .pragma("wal_autocheckpoint", CHECKPOINT_PAGES)
        // Always, because a row that was rewritten long before its erasure has left copies too.
        .pragma("secure_delete", "ON")
        .pragma("temp_store", "MEMORY");
    let (writer, readers) = if purpose == Purpose::Alone {
        let exclusive = options.locking_mode(SqliteLockingMode::Exclusive);
        // Few rows are read ahead, because one may have a megabyte.
        let only = pool(1, exclusive.busy_timeout(PATIENCE).row_buffer_size(16));
        (only.clone(), only)
    } else {
        (pool(1, writing), pool(READERS, options.read_only(true)))
    };
    let first = async |sql| within(TIMEOUT, writer.execute(sql)).await.map(drop);
    let opened = match purpose {
        Purpose::Work => use_write_ahead_log(&writer).await,
        Purpose::Look => first("SELECT COUNT(*) FROM sqlite_master").await,
        // Every open connection, even an idle one, holds a shared lock that makes this one fail.
        // In the exclusive mode, the lock outlasts the transaction.
        Purpose::Alone => first("BEGIN EXCLUSIVE; COMMIT").await,
    };
    opened.map_err(|error| error.context(context()))?;
    Ok(Pools::Sqlite { writer, readers })
}

pub(super) fn place(pool: &SqlitePool) -> String {
    let path = pool.connect_options().get_filename().to_owned();
    let path = fs::canonicalize(&path).unwrap_or(path);
    path.display().to_string()
}

fn pool(size: u32, options: SqliteConnectOptions) -> SqlitePool {
    SqlitePoolOptions::new()
        .max_connections(size)
        .idle_timeout(None)
        .max_lifetime(None)
        .acquire_slow_threshold(TIMEOUT)
        .test_before_acquire(false)
        // On a full disk SQLite rolls back by itself, and the driver may not have noticed.
        .before_acquire(|connection, _| Box::pin(async { Ok(!connection.is_in_transaction()) }))
        .connect_lazy_with(options)
}

/// SQLite does not wait for the lock that this switch needs, so instances that start together
/// have to try again.
async fn use_write_ahead_log(writer: &SqlitePool) -> Result<()> {
    let started = Instant::now();
    loop {
        match within(
            TIMEOUT,
            sqlx::query("PRAGMA journal_mode = WAL").execute(writer),
        )
        .await
        {
            Err(error) if error.is_outage() && started.elapsed() < LOCK_TIMEOUT => {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
            result => return result.map(drop),
        }
    }
}

pub(super) async fn check_durable(pool: &SqlitePool) -> Result<()> {
    const FULL: i64 = 2;
    let settings = sqlx::query_as(
        "SELECT synchronous, journal_mode, file
         FROM pragma_synchronous, pragma_journal_mode, pragma_database_list WHERE name = 'main'",
    );
    let (synchronous, journal, file): (i64, String, String) =
        within(TIMEOUT, settings.fetch_one(pool)).await?;
    let fault = if file.is_empty() {
        "it is not in a file"
    } else if synchronous < FULL {
        "set synchronous to FULL"
    } else if journal == "off" || journal == "memory" {
        "set journal_mode to WAL"
    } else {
        return Ok(());
    };
    Err(Error::invalid(format_args!(
        "this SQLite database can lose commits: {fault}"
    )))
}

pub(super) async fn backup(readers: &SqlitePool, destination: &Path) -> Result<()> {
    let context = || format!("cannot write the backup {destination:?}");
    let unwritable = |error| Error::invalid(error).context(context());
    // An absolute path is never mistaken for a `file:` URI.
    let path = std::path::absolute(destination).map_err(unwritable)?;
    let name = path
        .to_str()
        .ok_or_else(|| Error::invalid("its name is not UTF-8").context(context()))?;
    create_private_file(&path).map_err(unwritable)?;
    if let Err(error) = sqlx::query("VACUUM INTO $1")
        .bind(name)
        .execute(readers)
        .await
    {
        // Half a backup must not pass for a whole one.
        let _ = fs::remove_file(&path);
        return Err(Error::new(ErrorKind::Database, error).context(context()));
    }
    Ok(())
}

pub(super) async fn verify_backup(file: &Path) -> Result<()> {
    let options = SqliteConnectOptions::new().filename(file).read_only(true);
    let mut connection = options.disable_statement_logging().connect().await?;
    // The second table fails the statement in a file that is empty, or is not ours.
    let check = sqlx::query_scalar(
        "SELECT integrity_check FROM pragma_integrity_check, (SELECT MAX(version) FROM inbox_migrations)",
    );
    let verdict: sqlx::Result<String> = check.fetch_one(&mut connection).await;
    connection.close().await?;
    match verdict? {
        verdict if verdict == "ok" => Ok(()),
        verdict => Err(Error::new(ErrorKind::Database, verdict)),
    }
}

/// `secure_delete` misses what an earlier release freed, and what a split leaves in a page's unused
/// part. Only rewriting the file removes those.
pub(super) async fn drop_old_pages(writer: &SqlitePool) -> Result<bool> {
    if !empty_log(writer).await? {
        return Ok(false);
    }
    let size = sqlx::query_scalar(
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
    );
    let size: i64 = within(TIMEOUT, size.fetch_one(writer)).await?;
    if size > MAX_REWRITTEN_BYTES {
        return Ok(true);
    }
    within(TIMEOUT, sqlx::query("VACUUM").execute(writer)).await?;
    empty_log(writer).await
}

/// On a connection of its own, which gives up soon. The first step copies pages and blocks nobody.
async fn empty_log(writer: &SqlitePool) -> Result<bool> {
    let options = SqliteConnectOptions::clone(&writer.connect_options());
    let options = options.busy_timeout(PATIENCE_WITH_READERS);
    let mut connection = within(TIMEOUT, options.connect()).await?;
    let copy = sqlx::query("PRAGMA wal_checkpoint(PASSIVE)");
    copy.execute(&mut connection).await?;
    let empty = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
    let is_busy: bool = empty.fetch_one(&mut connection).await?;
    connection.close().await?;
    Ok(!is_busy)
}

fn create_private_file(path: &Path) -> io::Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path).map(drop)
}
