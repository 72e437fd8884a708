//! Rows do not commit in the order of their keys, so a cursor over keys would skip some. An event
//! is therefore given its place in the feed only after it has committed, by whoever reads next.

use std::fmt;
use std::str::FromStr;

use super::{Event, Outbox};
use crate::limits::check_page_size;
use crate::{Database, Error, ErrorKind, Result, Transaction, retry_on_deadlock};

/// How many events one transaction numbers.
const NUMBERING_BATCH: i64 = 500;

const STATE: &str = "
    SELECT COALESCE(MAX(epoch), 0) AS epoch, COALESCE(MAX(last_position), 0) AS last_position,
           (SELECT seq FROM inbox_events WHERE app = $1 AND environment = $2 AND position = 0
            ORDER BY seq LIMIT 1) IS NOT NULL AS has_unnumbered
    FROM inbox_feeds WHERE app = $1 AND environment = $2";

/// Also the lock that lets one reader number at a time.
const LOCK: &str = "
    INSERT INTO inbox_feeds AS feed (app, environment) VALUES ($1, $2)
    ON CONFLICT (app, environment) DO UPDATE SET epoch = feed.epoch
    RETURNING last_position";

const NUMBER: &str = "
    UPDATE inbox_events SET position = $3 + waiting.place
    FROM (SELECT seq AS waiting_seq, row_number() OVER (ORDER BY seq) AS place
          FROM (SELECT seq FROM inbox_events WHERE app = $1 AND environment = $2 AND position = 0
                ORDER BY seq LIMIT $4) AS oldest) AS waiting
    WHERE seq = waiting_seq";

/// To the last place given, not by their number: an event pruned meanwhile leaves a gap.
const ADVANCE: &str = "
    UPDATE inbox_feeds SET last_position = COALESCE(
        (SELECT position FROM inbox_events WHERE app = $1 AND environment = $2 AND position > $3
         ORDER BY position DESC LIMIT 1), $3)
    WHERE app = $1 AND environment = $2
    RETURNING last_position";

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
    /// event that has not been pruned.
    ///
    /// Fails in an outage, on a limit over [`MAX_PAGE_SIZE`](crate::limits::MAX_PAGE_SIZE), and
    /// with [`ErrorKind::StaleCursor`] on a cursor from before a restore.
    pub async fn events(&self, after: Option<Cursor>, limit: usize) -> Result<EventPage> {
        let limit = check_page_size(limit)?;
        let (end, has_unnumbered) = state(&self.database).await?;
        let mut next = after.unwrap_or(Cursor { position: 0, ..end });
        if next.epoch != end.epoch || next.position > end.position {
            return Err(Error::new(
                ErrorKind::StaleCursor,
                "the cursor dates from before a restore: read the feed from its start, and deduplicate by id",
            ));
        }
        let sql = format!(
            "SELECT position, {} FROM inbox_events
             WHERE app = $1 AND environment = $2 AND position > $3 ORDER BY position LIMIT $4",
            Event::select_list()
        );
        let read = || {
            self.database
                .scoped(sql.clone())
                .planned_once()
                .bind(next.position)
                .bind(limit)
                .all()
        };
        let mut rows = read().await?;
        if has_unnumbered && (rows.len() as i64) < limit {
            retry_on_deadlock(|| number(&self.database)).await?;
            rows = read().await?;
        }
        if let Some(last) = rows.last() {
            next.position = last.get("position")?;
        }
        Ok(EventPage {
            events: rows.iter().map(Event::read).collect::<Result<_>>()?,
            next_cursor: next,
        })
    }

    /// The cursor after every event so far. Fails in an outage.
    pub async fn latest_cursor(&self) -> Result<Cursor> {
        while retry_on_deadlock(|| number(&self.database)).await? == NUMBERING_BATCH {}
        Ok(state(&self.database).await?.0)
    }
}

async fn state(database: &Database) -> Result<(Cursor, bool)> {
    let row = database.scoped(STATE).planned_once().one().await?;
    let end = Cursor {
        epoch: row.get("epoch")?,
        position: row.get("last_position")?,
    };
    Ok((end, row.get("has_unnumbered")?))
}

/// Gives how far the end of the feed moved.
async fn number(database: &Database) -> Result<i64> {
    let mut tx = database.begin().await?;
    let last: i64 = tx.scoped(LOCK).one().await?.get("last_position")?;
    let numbered = tx
        .scoped(NUMBER)
        .planned_once()
        .bind(last)
        .bind(NUMBERING_BATCH);
    numbered.execute().await?;
    let advanced = tx.scoped(ADVANCE).planned_once().bind(last).one().await?;
    let end: i64 = advanced.get("last_position")?;
    tx.commit().await?;
    Ok(end - last)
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
