//! Our values in and out of columns.

use std::{fmt::Display, str::FromStr};

use jiff::Timestamp;
use satim::{Amount, Balance};
use satim_inbox::Row;
use serde::{Serialize, de::DeserializeOwned};

use crate::Error;

/// The time as it will be read back: columns keep whole microseconds.
pub fn as_stored(time: Timestamp) -> Timestamp {
    Timestamp::from_microsecond(time.as_microsecond()).unwrap_or(time)
}

/// Money as its column holds it.
pub fn centimes(money: impl Into<Balance>) -> i64 {
    money.into().centimes().cast_signed()
}

/// A value as its JSON column holds it.
pub fn to_json(value: &impl Serialize) -> Result<String, Error> {
    serde_json::to_string(value).map_err(|error| Error::corrupt("value", error))
}

/// An empty list is NULL, as it is in the rows of earlier releases.
pub(super) fn list_to_json(list: &[impl Serialize]) -> Result<Option<String>, Error> {
    (!list.is_empty()).then(|| to_json(&list)).transpose()
}

/// Typed reads. Each fails, naming the column, on a value that we cannot have written.
pub trait Columns {
    /// A column that `decode` reads.
    fn decoded<C, T, E: Display>(
        &self,
        name: &str,
        decode: impl FnOnce(C) -> Result<T, E>,
    ) -> Result<T, Error>
    where
        C: satim_inbox::Column;

    /// A text that `FromStr` reads.
    fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, Error> {
        self.decoded(name, |text: String| text.parse())
    }

    /// The same, or NULL.
    fn parsed_option<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, Error> {
        self.decoded(name, |text: Option<String>| {
            text.map(|text| text.parse()).transpose()
        })
    }

    /// NULL reads as JSON's `null`.
    fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T, Error> {
        self.decoded(name, |text: Option<String>| {
            serde_json::from_str(text.as_deref().unwrap_or("null"))
        })
    }

    /// Centimes, above zero.
    fn amount(&self, name: &str) -> Result<Amount, Error> {
        self.decoded(name, Amount::from_centimes)
    }

    /// The same, or NULL.
    fn amount_option(&self, name: &str) -> Result<Option<Amount>, Error> {
        self.decoded(name, |it: Option<u64>| {
            it.map(Amount::from_centimes).transpose()
        })
    }

    /// Centimes, or zero.
    fn balance(&self, name: &str) -> Result<Balance, Error> {
        self.decoded(name, Balance::from_centimes)
    }
}

impl Columns for Row {
    fn decoded<C, T, E: Display>(
        &self,
        name: &str,
        decode: impl FnOnce(C) -> Result<T, E>,
    ) -> Result<T, Error>
    where
        C: satim_inbox::Column,
    {
        decode(self.get(name)?).map_err(|error| Error::corrupt(name, error))
    }
}

/// One `INSERT` in the transaction's environment for all of `$rows`, in their order, from
/// `column: value` pairs and a conflict clause. Each row names its `app`. With no rows it runs nothing.
macro_rules! insert {
    ($tx:expr, $table:literal, $conflict:expr, $rows:expr, |$row:pat_param| { $($column:ident: $value:expr,)+ }) => {{
        let names = [$(stringify!($column)),+];
        let batch = satim_inbox::Batch::of($rows).columns(names, |$row| {
            Ok::<_, $crate::Error>([$(satim_inbox::Param::encode(Some(&$value))),+])
        })?;
        match $rows.is_empty() {
            true => Ok(Vec::new()),
            false => {
                let sql = $crate::store::columns::insert_sql($table, &names, $conflict);
                $tx.across_apps(sql).with_batch(batch).all().await
            }
        }
    }};
}

pub(super) use insert;

/// What an insert does when its row is there already. Keys follow the app and the environment.
pub(super) enum OnConflict {
    Fail,
    /// Skips a row that breaks any unique constraint, and returns the `app` and `id` of each other one.
    Skip,
    Replace {
        key: &'static [&'static str],
    },
    /// Replaces only these columns.
    Update {
        key: &'static [&'static str],
        columns: &'static [&'static str],
    },
    Add {
        key: &'static [&'static str],
    },
}

pub(super) fn insert_sql(table: &str, columns: &[&str], conflict: OnConflict) -> String {
    // SQLite's grammar needs the `WHERE`.
    let insert = format!(
        "INSERT INTO {table} (environment, {}) SELECT $1, batch.* FROM {{batch}} WHERE TRUE",
        columns.join(", ")
    );
    let (key, columns, adds) = match conflict {
        OnConflict::Fail => return insert,
        OnConflict::Skip => return format!("{insert} ON CONFLICT DO NOTHING RETURNING app, id"),
        OnConflict::Replace { key } => (key, columns, false),
        OnConflict::Update { key, columns } => (key, columns, false),
        OnConflict::Add { key } => (key, columns, true),
    };
    let assign = |column: &&str| match adds {
        true => format!("{column} = {table}.{column} + excluded.{column}"),
        false => format!("{column} = excluded.{column}"),
    };
    let updates: Vec<_> = columns
        .iter()
        .filter(|column| **column != "app" && !key.contains(column))
        .map(assign)
        .collect();
    format!(
        "{insert} ON CONFLICT (app, environment, {}) DO UPDATE SET {}",
        key.join(", "),
        updates.join(", ")
    )
}
