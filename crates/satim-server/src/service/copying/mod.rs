//! Moving a whole database into another, of either engine.
//!
//! At no moment can both be used, because the commits come in this order (M10):
//!
//! | Commit | The source | The target | The next run |
//! |---|---|---|---|
//! | The target is sealed. | usable | sealed | starts again |
//! | The target is filled. It is then verified. | usable | sealed | starts again |
//! | The source is sealed. | sealed | sealed | verifies, and goes on |
//! | The target's seal is removed. | sealed | usable | has nothing to do |
//!
//! One transaction reads the source and seals it, so the target holds all that it ever had. The
//! source is not migrated: the target gets its format, and migrates when it is first opened.

mod catalogue;
mod counters;
mod filling;
mod rows;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use satim_inbox::{Database, Seal, Side, Transaction};

use super::format::{Format, is_ours};

/// For a statement on a whole table.
const UNHURRIED: Duration = Duration::from_secs(24 * 3600);

/// What is about to be done.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    SealTarget,
    Fill,
    Verify,
    SealSource,
    Release,
}

pub(crate) struct Copied {
    /// How many rows each table has. None if an earlier run had finished the copy.
    pub rows: Option<BTreeMap<String, u64>>,
    /// The source's tables that are not ours.
    pub left_behind: Vec<String>,
}

/// Both databases must have been opened [alone](Database::open_alone).
pub(crate) async fn copy(
    source: &Database,
    target: &Database,
    tell: impl Fn(Step),
) -> anyhow::Result<Copied> {
    let format = Format::of(source).await?;
    let (ours, left_behind): (Vec<_>, Vec<_>) =
        (catalogue::tables(source.into()).await?.into_iter()).partition(|name| is_ours(name));
    let is_empty = catalogue::tables(target.into()).await?.is_empty();
    let (from, to) = (source.place(), target.place());

    let rows = match (source.seal().await?, target.seal().await?) {
        (Some(left), Some(arrived))
            if (left.side, arrived.side) == (Side::Source, Side::Target)
                && left.copy == arrived.copy =>
        {
            tell(Step::Verify);
            verify(&mut source.begin_unhurried().await?, target, &ours).await?
        }
        (Some(left), None) if left.side == Side::Source && left.other == to => {
            ensure!(
                !is_empty && birth(target).await? == birth(source).await?,
                "{from} was copied to {to} and is sealed, but the copy is no longer there. Put back \
                 a backup of the copy. If it has none, and will never be served again, run \
                 `satim restore --abandon-copy`"
            );
            return Ok(Copied {
                rows: None,
                left_behind,
            });
        }
        (Some(seal), _) => bail!("{from} cannot be copied: {seal}"),
        (None, found) => {
            ensure!(!format.is_blank(), "{from} holds no data of satim");
            match &found {
                Some(seal) => ensure!(
                    seal.side == Side::Target && seal.other == from,
                    "{to} is not empty: it is left from a copy between it and {}. Give a new database",
                    seal.other
                ),
                None => ensure!(
                    is_empty,
                    "{to} is not empty. Give a new database, with no table"
                ),
            }
            hand_over(source, target, &format, &ours, &tell)
                .await
                .context("the copy did not finish, and the same command can be run again")?
        }
    };
    tell(Step::Release);
    let released = unseal(target).await;
    released.context(
        "the source is sealed, and the copy is not yet open: run the same command again",
    )?;
    Ok(Copied {
        rows: Some(rows),
        left_behind,
    })
}

/// Leaves both sealed, and equal.
async fn hand_over(
    source: &Database,
    target: &Database,
    format: &Format,
    tables: &[String],
    tell: &impl Fn(Step),
) -> anyhow::Result<BTreeMap<String, u64>> {
    let (copy, at) = (hex::encode(rand::random::<[u8; 16]>()), source.now());
    let seal = |side, other: &Database| Seal {
        side,
        copy: copy.clone(),
        other: other.place(),
        at,
    };
    // The seal is written now and committed last. So a source that cannot take it is found at
    // once, and the version that it adds is copied, which keeps earlier releases off the target.
    let mut reading = source.begin_unhurried().await?;
    let sealed = seal(Side::Source, target).put(&mut reading, tables).await;
    sealed.context("cannot lock the source's tables")?;

    tell(Step::SealTarget);
    let mut tx = target.begin_unhurried().await?;
    filling::drop_tables(&mut tx, &[]).await?;
    seal(Side::Target, source).put(&mut tx, &[]).await?;
    tx.commit_within(UNHURRIED).await?;

    tell(Step::Fill);
    let mut tx = target.begin_unhurried().await?;
    filling::fill(&mut reading, &mut tx, format, tables).await?;
    tx.commit_within(UNHURRIED).await?;

    tell(Step::Verify);
    let rows = verify(&mut reading, target, tables).await?;

    tell(Step::SealSource);
    reading.commit_within(UNHURRIED).await?;
    Ok(rows)
}

/// Reads both sides again, and gives the number of rows in each table.
async fn verify(
    source: &mut Transaction,
    target: &Database,
    tables: &[String],
) -> anyhow::Result<BTreeMap<String, u64>> {
    let (mut target, mut counts) = (target.begin_unhurried().await?, BTreeMap::new());
    for table in tables.iter().filter(|table| *table != Seal::TABLE) {
        let (original, copy) = tokio::try_join!(
            rows::digest(source, table),
            rows::digest(&mut target, table)
        )?;
        ensure!(
            original == copy,
            "the copy of {table} differs from the original ({} rows there, {} in the copy)",
            original.rows,
            copy.rows
        );
        counters::verify(source, &mut target, table).await?;
        counts.insert(table.clone(), copy.rows);
    }
    counts.retain(|table, _| !table.ends_with("_migrations"));
    Ok(counts)
}

/// When its first tables were made. A copy inherits that, and a database made anew does not.
async fn birth(database: &Database) -> anyhow::Result<Option<i64>> {
    if Format::of(database).await?.is_blank() {
        return Ok(None);
    }
    let first = database.query("SELECT applied_at FROM inbox_migrations WHERE version = 1");
    Ok(Some(first.one().await?.get("applied_at")?))
}

/// Lets a sealed database be written by whoever has opened it as it is. Nobody can serve it yet.
pub(crate) async fn lift_guards(database: &Database) -> anyhow::Result<()> {
    let tables = our_tables(database).await?;
    let mut tx = database.begin_unhurried().await?;
    Seal::lift_guards(&mut tx, &tables).await?;
    Ok(tx.commit_within(UNHURRIED).await?)
}

/// Makes a sealed database usable. The caller answers for the other end.
pub(crate) async fn unseal(database: &Database) -> anyhow::Result<()> {
    let tables = our_tables(database).await?;
    let mut tx = database.begin_unhurried().await?;
    Seal::remove(&mut tx, &tables).await?;
    Ok(tx.commit_within(UNHURRIED).await?)
}

async fn our_tables(database: &Database) -> anyhow::Result<Vec<String>> {
    let mut tables = catalogue::tables(database.into()).await?;
    tables.retain(|table| is_ours(table));
    Ok(tables)
}
