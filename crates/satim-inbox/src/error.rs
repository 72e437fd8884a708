use std::fmt;

/// The result of most functions in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a handler may fail with: any error.
pub type HandlerError = Box<dyn std::error::Error + Send + Sync>;

/// A failure. Its message names the cause and holds no secret.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    setback: Option<Setback>,
}

/// A cause of outage that the next statement may not show.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Setback {
    /// SQLite could not make a file longer.
    NoRoom,
    /// Another connection holds a lock on a SQLite file.
    Locked,
    /// A PostgreSQL session may not write.
    ReadOnly,
}

/// What a caller can do about an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument or a setting is wrong.
    Invalid,
    /// The database is down, locked, full, read-only or too slow. Try again later.
    /// A commit that fails this way may have happened.
    Outage,
    /// The transaction lost a deadlock. Try it again now.
    Deadlock,
    /// A unique constraint refused the write.
    UniqueViolation,
    /// Another worker has claimed the job. The transaction was rolled back.
    LeaseLost,
    /// A newer release wrote this database. It was left untouched.
    NewerDatabase,
    /// The cursor dates from before a restore. Read the feed from its start.
    StaleCursor,
    /// Any other failure of the database.
    Database,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self {
            kind,
            message: message.to_string(),
            setback: None,
        }
    }

    pub(crate) fn invalid(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// Another crate's failure in a shared commit.
    #[doc(hidden)]
    pub fn of_a_group(message: String) -> Self {
        Self::new(ErrorKind::Database, message)
    }

    /// A write that found no room, and was not made.
    #[doc(hidden)]
    pub fn outage(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Outage, message)
    }

    pub(crate) fn context(self, context: impl fmt::Display) -> Self {
        let message = format!("{context}: {}", self.message);
        Self { message, ..self }
    }

    pub(crate) fn setback(&self) -> Option<Setback> {
        self.setback
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether the database is down, locked, full, read-only or too slow.
    pub fn is_outage(&self) -> bool {
        self.kind == ErrorKind::Outage
    }

    /// Whether a unique constraint refused the write.
    pub fn is_unique_violation(&self) -> bool {
        self.kind == ErrorKind::UniqueViolation
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        let kind = kind_of(&error);
        let code = error.as_database_error().and_then(|refusal| refusal.code());
        let (setback, hint) = match code.as_deref() {
            // FULL, and the IOERR_WRITE that a quota gives.
            Some("13" | "778") => (Some(Setback::NoRoom), ""),
            // BUSY
            Some("5") => (Some(Setback::Locked), ""),
            Some("25006") => (Some(Setback::ReadOnly), ""),
            // A prepared statement is missing, or is there already.
            Some("26000" | "42P05") => (None, " (a connection pooler must be in session mode)"),
            _ => (None, ""),
        };
        Self {
            kind,
            message: format!("{error}{hint}"),
            setback,
        }
    }
}

pub(crate) fn kind_of(error: &sqlx::Error) -> ErrorKind {
    use sqlx::Error as Sqlx;
    match error {
        Sqlx::Io(_)
        | Sqlx::Tls(_)
        | Sqlx::PoolTimedOut
        | Sqlx::PoolClosed
        | Sqlx::WorkerCrashed => ErrorKind::Outage,
        Sqlx::Database(refusal) if refusal.is_unique_violation() => ErrorKind::UniqueViolation,
        Sqlx::Database(refusal) => {
            let code = refusal.code().unwrap_or_default();
            match refusal.try_downcast_ref::<sqlx::sqlite::SqliteError>() {
                Some(_) => sqlite_kind(&code),
                None => postgres_kind(&code),
            }
        }
        _ => ErrorKind::Database,
    }
}

fn sqlite_kind(extended_code: &str) -> ErrorKind {
    match extended_code.parse::<u32>().map(|code| code & 0xff) {
        // BUSY, LOCKED, NOMEM, READONLY, IOERR, FULL, CANTOPEN, PROTOCOL
        Ok(5..=8 | 10 | 13..=15) => ErrorKind::Outage,
        _ => ErrorKind::Database,
    }
}

fn postgres_kind(sqlstate: &str) -> ErrorKind {
    // Connection, resources, shutdown, I/O, lock timeout, idle timeout, read-only standby.
    const OUTAGES: [&str; 7] = ["08", "53", "57", "58", "55P03", "25P03", "25006"];
    match sqlstate {
        "40001" | "40P01" => ErrorKind::Deadlock,
        _ if OUTAGES.iter().any(|class| sqlstate.starts_with(class)) => ErrorKind::Outage,
        _ => ErrorKind::Database,
    }
}

/// An error's message followed by those of its causes, each said once.
pub fn with_causes(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(error.source(), |cause| cause.source());
    causes.fold(error.to_string(), |text, cause| {
        let cause = cause.to_string();
        if text.contains(&cause) {
            text
        } else {
            format!("{text}: {cause}")
        }
    })
}
