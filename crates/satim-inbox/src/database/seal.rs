//! What keeps a database out of use while its books are, or may be, in another one.
//!
//! A seal has three parts, which come and go in one transaction:
//!
//! - The table `inbox_seal` says why. It is in no migration, so a database of any format can have
//!   it, and `pg_restore` leaves it in place when it loads an earlier dump.
//! - A version that no release will ever know makes the earlier releases refuse the database too.
//! - A guard on each table stops a program that held no lock during the copy, and that goes on
//!   without opening the database again: one that had lost its connections, or has its own pool.

use std::fmt;

use jiff::Timestamp;

use super::migrations::COLUMNS;
use super::{Database, Engine, Transaction};
use crate::Result;

pub(super) const VERSION: i64 = 1_000_000;
const GUARD: &str = "sealed_by_satim_database_copy";
/// SQLite cannot add a constraint to a table, so it gets a trigger for each of these.
const WRITES: [&str; 2] = ["INSERT", "UPDATE"];

/// Why a database may not be used.
#[derive(Clone, Debug)]
pub struct Seal {
    /// Which end of the copy this database is.
    pub side: Side,
    /// The same at both ends, and new for each run.
    pub copy: String,
    /// The [place](Database::place) of the other end.
    pub other: String,
    /// When the copy began.
    pub at: Timestamp,
}

/// An end of a copy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    /// Its books have left.
    Source,
    /// Its books have not yet arrived.
    Target,
}

impl Database {
    /// Its seal, if it has one. Fails in an outage.
    #[doc(hidden)]
    pub async fn seal(&self) -> Result<Option<Seal>> {
        if !self.has_table(Seal::TABLE).await? {
            return Ok(None);
        }
        let row = self.query("SELECT * FROM inbox_seal").one().await?;
        Ok(Some(Seal {
            side: match row.get::<String>("side")?.as_str() {
                "source" => Side::Source,
                _ => Side::Target,
            },
            copy: row.get("copy")?,
            other: row.get("other")?,
            at: row.get("at")?,
        }))
    }
}

impl Seal {
    /// Where it is stored.
    pub const TABLE: &str = "inbox_seal";

    /// Seals a database that has no seal. It also locks `tables` until `tx` ends, and they take
    /// no new or changed row afterwards.
    pub async fn put(&self, tx: &mut Transaction, tables: &[String]) -> Result<()> {
        let side = match self.side {
            Side::Source => "source",
            Side::Target => "target",
        };
        for sql in [
            "CREATE TABLE inbox_seal (side TEXT, copy TEXT, other TEXT, at BIGINT)".into(),
            format!("CREATE TABLE IF NOT EXISTS inbox_migrations ({COLUMNS})"),
            format!("INSERT INTO inbox_migrations VALUES ({VERSION}, 0)"),
        ] {
            tx.query(sql).execute().await?;
        }
        let insert = tx.query("INSERT INTO inbox_seal VALUES ($1, $2, $3, $4)");
        let insert = insert.bind(side).bind(&self.copy).bind(&self.other);
        insert.bind(self.at).execute().await?;
        for table in tables {
            let guards = match tx.database().engine() {
                Engine::Postgres => vec![format!(
                    "ALTER TABLE \"{table}\" ADD CONSTRAINT {GUARD} CHECK (FALSE) NOT VALID"
                )],
                Engine::Sqlite => Vec::from(WRITES.map(|write| {
                    format!(
                        "CREATE TRIGGER \"{GUARD} {write} {table}\" BEFORE {write} ON \"{table}\"
                         BEGIN SELECT RAISE(ABORT, '{GUARD}'); END"
                    )
                })),
            };
            run(tx, guards).await?;
        }
        Ok(())
    }

    /// Lets `tables` take writes again. The database still cannot be opened for work.
    pub async fn lift_guards(tx: &mut Transaction, tables: &[String]) -> Result<()> {
        for table in tables {
            let lifts = match tx.database().engine() {
                Engine::Postgres => vec![format!(
                    "ALTER TABLE \"{table}\" DROP CONSTRAINT IF EXISTS {GUARD}"
                )],
                Engine::Sqlite => Vec::from(
                    WRITES
                        .map(|write| format!("DROP TRIGGER IF EXISTS \"{GUARD} {write} {table}\"")),
                ),
            };
            run(tx, lifts).await?;
        }
        Ok(())
    }

    /// Undoes [`put`](Self::put).
    pub async fn remove(tx: &mut Transaction, tables: &[String]) -> Result<()> {
        Self::lift_guards(tx, tables).await?;
        let forget = format!("DELETE FROM inbox_migrations WHERE version = {VERSION}");
        run(tx, vec![forget, "DROP TABLE inbox_seal".into()]).await
    }
}

async fn run(tx: &mut Transaction, statements: Vec<String>) -> Result<()> {
    for sql in statements {
        tx.query(sql).execute().await?;
    }
    Ok(())
}

impl fmt::Display for Seal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (other, at) = (&self.other, self.at.strftime("%Y-%m-%d at %H:%M UTC"));
        match self.side {
            Side::Source => write!(
                f,
                "this database was copied to {other} on {at}, and is sealed so that no refund is \
                 sent from both: set `database` in the settings to the copy"
            ),
            Side::Target => write!(
                f,
                "this database is an unfinished copy of {other}, begun on {at}: run \
                 `satim database copy` again, with `database` in the settings set to the original"
            ),
        }
    }
}
