use std::fmt;

use jiff::Timestamp;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{Decode, Postgres, Row as _, Sqlite, Type, ValueRef};

use crate::{Error, ErrorKind, Result};

/// One row of a query's result.
pub struct Row(pub(super) EngineRow);

pub(super) enum EngineRow {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

/// What [`Row::get`] gives: the owned types listed under [`Param`](super::Param), and their options.
///
/// On PostgreSQL a `SUM` is not an integer until it is `CAST(… AS BIGINT)`.
pub trait Column: Sized {
    /// Reads the named column. Fails if it is missing or holds something else.
    fn decode(row: &Row, name: &str) -> Result<Self>;
}

impl Row {
    /// Reads the named column. Fails if it is missing or holds something else.
    pub fn get<T: Column>(&self, name: &str) -> Result<T> {
        T::decode(self, name)
    }

    fn native<T>(&self, name: &str) -> Result<T>
    where
        T: for<'r> Decode<'r, Sqlite>
            + for<'r> Decode<'r, Postgres>
            + Type<Sqlite>
            + Type<Postgres>,
    {
        // Read as an option, because SQLite would give 0 or "" for a NULL.
        let value: Option<T> = match &self.0 {
            EngineRow::Sqlite(row) => row.try_get(name)?,
            EngineRow::Postgres(row) => row.try_get(name)?,
        };
        value.ok_or_else(|| unreadable(name, "it is NULL"))
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Row").finish_non_exhaustive()
    }
}

fn unreadable(name: &str, cause: impl fmt::Display) -> Error {
    Error::new(
        ErrorKind::Database,
        format_args!("cannot read the column {name}: {cause}"),
    )
}

macro_rules! columns {
    (native: $($native:ty),*; from_i64: $($derived:ty => $convert:expr),*) => {
        $(impl Column for $native {
            fn decode(row: &Row, name: &str) -> Result<Self> {
                row.native(name)
            }
        })*
        $(impl Column for $derived {
            fn decode(row: &Row, name: &str) -> Result<Self> {
                $convert(row.get::<i64>(name)?).map_err(|error| unreadable(name, error))
            }
        })*
    };
}

columns! {
    native: String, bool, Vec<u8>;
    from_i64: i32 => i32::try_from, u32 => u32::try_from, u16 => u16::try_from,
        u64 => u64::try_from, Timestamp => Timestamp::from_microsecond
}

impl Column for i64 {
    fn decode(row: &Row, name: &str) -> Result<Self> {
        // PostgreSQL's literals are 32 bits wide.
        row.native(name)
            .or_else(|error| row.native::<i32>(name).map(i64::from).or(Err(error)))
    }
}

impl<T: Column> Column for Option<T> {
    fn decode(row: &Row, name: &str) -> Result<Self> {
        let is_null = match &row.0 {
            EngineRow::Sqlite(row) => row.try_get_raw(name)?.is_null(),
            EngineRow::Postgres(row) => row.try_get_raw(name)?.is_null(),
        };
        if is_null {
            Ok(None)
        } else {
            row.get(name).map(Some)
        }
    }
}
