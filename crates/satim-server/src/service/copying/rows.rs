//! A table's rows as they stream past, so that memory does not grow with their number.

use anyhow::ensure;
use futures_util::{Stream, StreamExt, TryStreamExt};
use satim_inbox::{Engine, Result, Row, Transaction};
use sha2::{Digest as _, Sha256};

use super::UNHURRIED;
use super::catalogue::{self, Column, Kind, names, quoted};

/// One statement takes rows until it has this many values or bytes.
const MAX_VALUES: usize = 600;
const MAX_BYTES: usize = 1 << 20;

/// A value, the same whichever engine it came from.
enum Cell {
    Null,
    Integer(i64),
    Text(String),
    Bytes(Vec<u8>),
}

/// Equal for tables with the same rows, in whatever order an engine gives them.
#[derive(Default, PartialEq)]
pub(super) struct Digest {
    pub rows: u64,
    /// The sum of the rows' hashes.
    sum: u128,
}

pub(super) async fn copy(
    source: &mut Transaction,
    target: &mut Transaction,
    table: &str,
) -> anyhow::Result<()> {
    let theirs = catalogue::columns(source, table).await?;
    let ours = catalogue::columns(target, table).await?;
    ensure!(
        names(&theirs) == names(&ours),
        "the source has the columns ({}), but its stored format has ({})",
        names(&theirs),
        names(&ours)
    );
    let mut rows = read(source, table, &theirs);
    let (mut waiting, mut bytes) = (Vec::new(), 0);
    while let Some(row) = rows.try_next().await? {
        bytes += row.iter().map(Cell::size).sum::<usize>();
        waiting.extend(row);
        if waiting.len() >= MAX_VALUES || bytes >= MAX_BYTES {
            insert(target, table, &ours, std::mem::take(&mut waiting)).await?;
            bytes = 0;
        }
    }
    Ok(insert(target, table, &ours, waiting).await?)
}

pub(super) async fn digest(tx: &mut Transaction, table: &str) -> anyhow::Result<Digest> {
    let columns = catalogue::columns(tx, table).await?;
    let (mut rows, mut digest) = (read(tx, table, &columns), Digest::default());
    while let Some(row) = rows.try_next().await? {
        let mut hash = Sha256::new();
        row.iter().for_each(|cell| cell.feed(&mut hash));
        let half = (hash.finalize().into_iter()).fold(0, |it, byte| it << 8 | u128::from(byte));
        digest.sum = digest.sum.wrapping_add(half);
        digest.rows += 1;
    }
    Ok(digest)
}

fn read(
    tx: &mut Transaction,
    table: &str,
    columns: &[Column],
) -> impl Stream<Item = Result<Vec<Cell>>> {
    let rows = tx.stream(format!("SELECT {} FROM {}", names(columns), quoted(table)));
    rows.map(move |row| {
        let row = row?;
        columns.iter().map(|it| Cell::read(&row, it)).collect()
    })
}

/// `cells` holds whole rows, end to end.
async fn insert(
    tx: &mut Transaction,
    table: &str,
    columns: &[Column],
    cells: Vec<Cell>,
) -> Result<()> {
    if cells.is_empty() {
        return Ok(());
    }
    let places = Vec::from_iter((1..=cells.len()).map(|place| format!("${place}")));
    let rows = Vec::from_iter(places.chunks(columns.len()).map(|row| row.join(", ")));
    let with_ids = match tx.database().engine() {
        Engine::Postgres => "OVERRIDING SYSTEM VALUE",
        _ => "",
    };
    let (table, names, rows) = (quoted(table), names(columns), rows.join("), ("));
    let mut query = tx.query(format!(
        "INSERT INTO {table} ({names}) {with_ids} VALUES ({rows})"
    ));
    for (cell, column) in cells.into_iter().zip(columns.iter().cycle()) {
        query = match (cell, column.kind) {
            (Cell::Null, Kind::Text) => query.bind(None::<String>),
            (Cell::Null, Kind::Integer) => query.bind(None::<i64>),
            (Cell::Null, Kind::Boolean) => query.bind(None::<bool>),
            (Cell::Null, Kind::Bytes) => query.bind(None::<Vec<u8>>),
            (Cell::Integer(number), Kind::Boolean) => query.bind(number != 0),
            (Cell::Integer(number), _) => query.bind(number),
            (Cell::Text(text), _) => query.bind(text),
            (Cell::Bytes(bytes), _) => query.bind(bytes),
        };
    }
    query.timeout(UNHURRIED).execute().await.map(drop)
}

impl Cell {
    fn read(row: &Row, Column { name, kind }: &Column) -> Result<Self> {
        let cell = match kind {
            Kind::Text => row.get::<Option<_>>(name)?.map(Self::Text),
            Kind::Integer => row.get::<Option<_>>(name)?.map(Self::Integer),
            Kind::Boolean => (row.get::<Option<bool>>(name)?).map(|it| Self::Integer(it.into())),
            Kind::Bytes => row.get::<Option<_>>(name)?.map(Self::Bytes),
        };
        Ok(cell.unwrap_or(Self::Null))
    }

    fn size(&self) -> usize {
        match self {
            Self::Null | Self::Integer(_) => 8,
            Self::Text(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
        }
    }

    /// With its kind and its size, so that no two different rows give the same bytes.
    fn feed(&self, hash: &mut Sha256) {
        let (kind, content): (u8, &[u8]) = match self {
            Self::Null => (0, &[]),
            Self::Integer(number) => (1, &number.to_le_bytes()),
            Self::Text(text) => (2, text.as_bytes()),
            Self::Bytes(bytes) => (3, bytes),
        };
        hash.update([kind]);
        hash.update(content.len().to_le_bytes());
        hash.update(content);
    }
}
