//! Our values in and out of columns.

use std::{fmt::Display, str::FromStr};

use jiff::Timestamp;
use satim::{Amount, Balance};
use satim_inbox::Row;
use serde::{Serialize, de::DeserializeOwned};

use crate::Error;

/// The time as it will be read back: columns keep whole microseconds.
pub(crate) fn as_stored(time: Timestamp) -> Timestamp {
    Timestamp::from_microsecond(time.as_microsecond()).unwrap_or(time)
}

pub(super) fn centimes(money: impl Into<Balance>) -> i64 {
    money.into().centimes().cast_signed()
}

pub(super) fn to_json(value: &impl Serialize) -> Result<String, Error> {
    serde_json::to_string(value).map_err(|error| Error::corrupt("value", error))
}

/// Typed reads. Each fails, naming the column, on a value that we cannot have written.
pub(super) trait Columns {
    fn decoded<C, T, E: Display>(
        &self,
        name: &str,
        decode: impl FnOnce(C) -> Result<T, E>,
    ) -> Result<T, Error>
    where
        C: satim_inbox::Column;

    fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, Error> {
        self.decoded(name, |text: String| text.parse())
    }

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

    fn amount(&self, name: &str) -> Result<Amount, Error> {
        self.decoded(name, Amount::from_centimes)
    }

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

/// An `INSERT` in the transaction's scope, from `column: value` pairs and a conflict clause.
macro_rules! insert {
    ($tx:expr, $table:literal, $conflict:expr, { $($column:ident: $value:expr,)+ }) => {{
        static SQL: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
            $crate::store::columns::insert_sql($table, &[$(stringify!($column)),+], $conflict)
        });
        $tx.scoped(SQL.as_str())$(.bind($value))+.execute()
    }};
}

pub(super) use insert;

/// What an insert does when its row is there already. Keys follow the app and the environment.
pub(super) enum OnConflict {
    Fail,
    Replace { key: &'static [&'static str] },
    Add { key: &'static [&'static str] },
}

pub(super) fn insert_sql(table: &str, columns: &[&str], conflict: OnConflict) -> String {
    let parameters: Vec<_> = (1..=columns.len() + 2)
        .map(|number| format!("${number}"))
        .collect();
    let (names, parameters) = (columns.join(", "), parameters.join(", "));
    let insert = format!("INSERT INTO {table} (app, environment, {names}) VALUES ({parameters})");
    let (key, adds) = match conflict {
        OnConflict::Fail => return insert,
        OnConflict::Replace { key } => (key, false),
        OnConflict::Add { key } => (key, true),
    };
    let assign = |column: &&str| match adds {
        true => format!("{column} = {table}.{column} + excluded.{column}"),
        false => format!("{column} = excluded.{column}"),
    };
    let updates: Vec<_> = columns
        .iter()
        .filter(|column| !key.contains(column))
        .map(assign)
        .collect();
    format!(
        "{insert} ON CONFLICT (app, environment, {}) DO UPDATE SET {}",
        key.join(", "),
        updates.join(", ")
    )
}
