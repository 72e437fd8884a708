//! Rows do not commit in the order of their keys, so a cursor over keys would skip some. An event
//! is therefore given its place in the feed only after it has committed, by whoever reads next.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::{Event, Outbox};
use crate::limits::{MAX_PAGE_BYTES, check_page_size};
use crate::{Database, Engine, Error, ErrorKind, Result, Transaction, retry_on_deadlock};

/// How many events one transaction numbers.
const NUMBERING_BATCH: i64 = 250;

/// An event that has no place yet has the position 0. Asked for `position = 0` in the order of
/// `seq`, PostgreSQL would walk the primary key through the events of every other app.
const STATE: &str = "
    SELECT COALESCE(MAX(epoch), 0) AS epoch, COALESCE(MAX(last_position), 0) AS last_position,
           (SELECT seq FROM inbox_events WHERE app = $1 AND environment = $2 AND position <= 0
            ORDER BY position, seq LIMIT 1) AS oldest_unnumbered
    FROM inbox_feeds WHERE app = $1 AND environment = $2";

const NEWEST_UNNUMBERED: &str = "
    SELECT seq FROM inbox_events WHERE app = $1 AND environment = $2 AND position <= 0
    ORDER BY position DESC, seq DESC LIMIT 1";

/// Also the lock that lets one reader number at a time.
const LOCK: &str = "
    INSERT INTO inbox_feeds AS feed (app, environment) VALUES ($1, $2)
    ON CONFLICT (app, environment) DO UPDATE SET epoch = feed.epoch
    RETURNING last_position";

/// The first `$4` events that meet `condition`, up to the one that takes them to
/// [`MAX_PAGE_BYTES`]. Neither engine reads a body to tell its length.
fn first_few(condition: &str, order: &str) -> String {
    format!(
        "SELECT * FROM (
             SELECT seq, position, COUNT(*) OVER so_far AS place,
                    SUM(bytes) OVER so_far - bytes AS bytes_before
             FROM (SELECT seq, position, octet_length(body) AS bytes FROM inbox_events
                   WHERE app = $1 AND environment = $2 AND {condition}
                   ORDER BY {order} LIMIT $4) AS next
             WINDOW so_far AS (ORDER BY {order} ROWS UNBOUNDED PRECEDING)) AS sized
         WHERE bytes_before < {MAX_PAGE_BYTES}"
    )
}

static PAGE: LazyLock<String> = LazyLock::new(|| {
    format!(
        "SELECT position, {} FROM inbox_events
         WHERE app = $1 AND environment = $2 AND position > $3
           AND position <= (SELECT MAX(position) FROM ({}) AS page)
         ORDER BY position",
        Event::select_list(),
        first_few("position > $3", "position"),
    )
});

/// Bounded in bytes too, since SQLite writes the whole row again.
fn numbering(engine: Engine) -> String {
    let oldest = first_few("position <= 0", "position, seq");
    match engine {
        Engine::Sqlite => format!(
            "UPDATE inbox_events SET position = $3 + waiting.place
             FROM (SELECT seq AS waiting_seq, place FROM ({oldest}) AS oldest) AS waiting
             WHERE seq = waiting_seq"
        ),
        // For a join, PostgreSQL may read the primary key from its start.
        Engine::Postgres => format!(
            "WITH waiting AS MATERIALIZED (SELECT seq, place FROM ({oldest}) AS oldest)
             UPDATE inbox_events
             SET position = $3 + array_position(ARRAY(SELECT seq FROM waiting ORDER BY place), seq)
             WHERE seq = ANY (ARRAY(SELECT seq FROM waiting))"
        ),
    }
}

/// To the last place given, not by their number: an event pruned meanwhile leaves a gap.
const ADVANCE: &str = "
    UPDATE inbox_feeds SET last_position = COALESCE(
        (SELECT position FROM inbox_events WHERE app = $1 AND environment = $2 AND position > $3
         ORDER BY position DESC LIMIT 1), $3)
    WHERE app = $1 AND environment = $2";

/// A place in the feed. It converts to and from an opaque text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    epoch: i64,
    position: i64,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}-{}", self.epoch, self.position)
    }
}

impl FromStr for Cursor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (epoch, position) = text.split_once('-')?;
            let position = position.parse().ok().filter(|position| *position >= 0)?;
            Some(Self {
                epoch: i64::from_str_radix(epoch, 16).ok()?,
                position,
            })
        };
        parse().ok_or_else(|| Error::invalid("the cursor is not one that the feed gave"))
    }
}

/// A page of the feed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EventPage {
    /// Oldest first.
    pub events: Vec<Event>,
    /// Where to go on from, now or later. Even an empty page has one.
    pub next_cursor: Cursor,
}

impl Outbox {
    /// Up to `limit` events after a cursor, or from the start. Following cursors never skips an
    /// event that has not been pruned. Large events make a page shorter ([`MAX_PAGE_BYTES`]), so
    /// only an empty page means that there is no more.
    ///
    /// Fails in an outage, on a limit over [`MAX_PAGE_SIZE`](crate::limits::MAX_PAGE_SIZE), and
    /// with [`ErrorKind::StaleCursor`] on a cursor from before a restore.
    pub async fn events(&self, after: Option<Cursor>, limit: usize) -> Result<EventPage> {
        let limit = check_page_size(limit)?;
        let (end, oldest_unnumbered) = state(&self.database).await?;
        let mut next = after.unwrap_or(Cursor { position: 0, ..end });
        if next.epoch != end.epoch || next.position > end.position {
            return Err(Error::new(
                ErrorKind::StaleCursor,
                "the cursor dates from before a restore: read the feed from its start, and deduplicate by id",
            ));
        }
        let (mut events, mut last) = read(&self.database, next.position, limit).await?;
        let bytes: usize = events.iter().map(|event| event.body().len()).sum();
        if oldest_unnumbered.is_some() && (events.len() as i64) < limit && bytes < MAX_PAGE_BYTES {
            retry_on_deadlock(|| number(&self.database)).await?;
            (events, last) = read(&self.database, next.position, limit).await?;
        }
        next.position = last;
        Ok(EventPage {
            events,
            next_cursor: next,
        })
    }

    /// The cursor after every event so far. Fails in an outage.
    pub async fn latest_cursor(&self) -> Result<Cursor> {
        let newest = self.database.scoped(NEWEST_UNNUMBERED).planned_once();
        if let Some(newest) = newest.optional().await? {
            // Events that arrive meanwhile must not keep this going.
            let newest: i64 = newest.get("seq")?;
            while (state(&self.database).await?.1).is_some_and(|oldest| oldest <= newest) {
                retry_on_deadlock(|| number(&self.database)).await?;
            }
        }
        Ok(state(&self.database).await?.0)
    }
}

/// A page, and the position that it ends at.
async fn read(database: &Database, after: i64, limit: i64) -> Result<(Vec<Event>, i64)> {
    let page = database.scoped(PAGE.as_str()).planned_once();
    let rows = page.bind(after).bind(limit).all().await?;
    let last = rows.last().map_or(Ok(after), |row| row.get("position"))?;
    let events = rows.into_iter().map(|row| Event::read(&row));
    Ok((events.collect::<Result<_>>()?, last))
}

/// The end of the feed, and the key of the oldest event that has no place yet.
async fn state(database: &Database) -> Result<(Cursor, Option<i64>)> {
    let row = database.scoped(STATE).planned_once().one().await?;
    let end = Cursor {
        epoch: row.get("epoch")?,
        position: row.get("last_position")?,
    };
    Ok((end, row.get("oldest_unnumbered")?))
}

async fn number(database: &Database) -> Result<()> {
    let mut tx = database.begin().await?;
    let last: i64 = tx.scoped(LOCK).one().await?.get("last_position")?;
    let numbered = tx
        .scoped(numbering(database.engine()))
        .planned_once()
        .bind(last)
        .bind(NUMBERING_BATCH);
    numbered.execute().await?;
    tx.scoped(ADVANCE)
        .planned_once()
        .bind(last)
        .execute()
        .await?;
    tx.commit().await
}

/// The epoch is random, because a counter would repeat when one backup is restored twice.
pub(crate) async fn void_cursors(tx: &mut Transaction) -> Result<()> {
    tx.scoped(LOCK).one().await?;
    let renew = "UPDATE inbox_feeds SET epoch = $3 WHERE app = $1 AND environment = $2";
    tx.scoped(renew)
        .bind(rand::random_range(1..i64::MAX))
        .execute()
        .await?;
    Ok(())
}
