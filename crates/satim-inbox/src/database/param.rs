use jiff::Timestamp;
use sqlx::postgres::PgArguments;
use sqlx::sqlite::SqliteArguments;
use sqlx::{Arguments, Encode, Type};

/// A parameter as the database receives it. Made by [`Param::encode`].
pub struct Value(pub(super) Typed);

/// PostgreSQL needs the type even of a NULL.
pub(super) enum Typed {
    Text(Option<String>),
    Integer(Option<i64>),
    Boolean(Option<bool>),
    Bytes(Option<Vec<u8>>),
    Texts(Vec<Option<String>>),
    Integers(Vec<Option<i64>>),
    Booleans(Vec<Option<bool>>),
}

impl Typed {
    /// PostgreSQL cannot store a NUL, and the engines must not differ.
    pub(super) fn check(&self) -> crate::Result<()> {
        match self {
            Self::Text(Some(text)) if text.contains('\0') => {
                Err(crate::Error::invalid("a text holds a NUL character"))
            }
            _ => Ok(()),
        }
    }
}

/// What [`Query::bind`](super::Query::bind) takes.
///
/// | Rust | PostgreSQL | SQLite |
/// |---|---|---|
/// | `str`, `String` | `TEXT` | `TEXT` |
/// | `i64`, `i32`, `u32`, `u16` | `BIGINT` | `INTEGER` |
/// | `bool` | `BOOLEAN` | `INTEGER` |
/// | `[u8]`, `Vec<u8>` | `BYTEA` | `BLOB` |
/// | `Timestamp`, as microseconds since 1970 | `BIGINT` | `INTEGER` |
///
/// A type of your own delegates to one of these: `str::encode(value.map(Id::as_str))`.
pub trait Param {
    /// Encodes a value of this type, or its NULL.
    fn encode(value: Option<&Self>) -> Value;
}

macro_rules! params {
    ($($type:ty => $variant:ident($convert:expr),)*) => {$(
        impl Param for $type {
            fn encode(value: Option<&Self>) -> Value {
                Value(Typed::$variant(value.map($convert)))
            }
        }
    )*};
}

params! {
    str => Text(str::to_owned),
    String => Text(String::clone),
    i64 => Integer(|number| *number),
    i32 => Integer(|number| i64::from(*number)),
    u32 => Integer(|number| i64::from(*number)),
    u16 => Integer(|number| i64::from(*number)),
    bool => Boolean(|truth| *truth),
    [u8] => Bytes(<[u8]>::to_vec),
    Vec<u8> => Bytes(Vec::clone),
    Timestamp => Integer(|time| time.as_microsecond()),
}

impl<T: Param + ?Sized> Param for &T {
    fn encode(value: Option<&Self>) -> Value {
        T::encode(value.copied())
    }
}

impl<T: Param> Param for Option<T> {
    fn encode(value: Option<&Self>) -> Value {
        T::encode(value.and_then(Option::as_ref))
    }
}

pub(super) fn for_sqlite(values: Vec<Typed>) -> sqlx::Result<SqliteArguments> {
    let mut arguments = SqliteArguments::default();
    for value in values {
        match value {
            Typed::Text(text) => add(&mut arguments, text),
            Typed::Integer(number) => add(&mut arguments, number),
            Typed::Boolean(truth) => add(&mut arguments, truth),
            Typed::Bytes(bytes) => add(&mut arguments, bytes),
            Typed::Texts(_) | Typed::Integers(_) | Typed::Booleans(_) => {
                Err(sqlx::Error::InvalidArgument("SQLite has no arrays".into()))
            }
        }?;
    }
    Ok(arguments)
}

pub(super) fn for_postgres(values: Vec<Typed>) -> sqlx::Result<PgArguments> {
    let mut arguments = PgArguments::default();
    for value in values {
        match value {
            Typed::Text(text) => add(&mut arguments, text),
            Typed::Integer(number) => add(&mut arguments, number),
            Typed::Boolean(truth) => add(&mut arguments, truth),
            Typed::Bytes(bytes) => add(&mut arguments, bytes),
            Typed::Texts(texts) => add(&mut arguments, texts),
            Typed::Integers(numbers) => add(&mut arguments, numbers),
            Typed::Booleans(truths) => add(&mut arguments, truths),
        }?;
    }
    Ok(arguments)
}

fn add<'a, A, T>(arguments: &mut A, value: T) -> sqlx::Result<()>
where
    A: Arguments,
    T: Encode<'a, A::Database> + Type<A::Database>,
{
    arguments.add(value).map_err(sqlx::Error::Encode)
}
