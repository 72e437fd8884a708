//! Finding the queues that have jobs due, with reads that take no lock.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::Timestamp;

use crate::database::{Batch, QueueId};
use crate::{Database, Query, Result, Row};

/// Which jobs of a queue may be due.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Due {
    pub(crate) urgent: bool,
    pub(crate) background: bool,
}

pub(crate) type DueQueues = BTreeMap<QueueId, Due>;

const UNFINISHED: &str = "FROM inbox_jobs WHERE finished_at IS NULL";

/// The table `kinds (owner, name)`, for the table `apps (owner)`. It hops along the index, so its
/// cost does not grow with the number of jobs. Each app's last row has no name.
fn kinds_of_apps() -> String {
    let of_owner = format!("{UNFINISHED} AND app = owner AND environment = $2");
    format!(
        "kinds (owner, name) AS (
             SELECT owner, (SELECT kind {of_owner} ORDER BY kind LIMIT 1) FROM apps
             UNION ALL
             SELECT owner, (SELECT kind {of_owner} AND kind > name ORDER BY kind LIMIT 1)
             FROM kinds WHERE name IS NOT NULL)"
    )
}

/// The table `queues (owner, name)`: every app and kind with an unfinished job in environment `$2`.
pub(crate) static EVERY_QUEUE: LazyLock<String> = LazyLock::new(|| {
    format!(
        "WITH RECURSIVE apps (owner) AS (
             SELECT (SELECT app {UNFINISHED} ORDER BY app LIMIT 1)
             UNION ALL
             SELECT (SELECT app {UNFINISHED} AND app > owner ORDER BY app LIMIT 1)
             FROM apps WHERE owner IS NOT NULL),
         {},
         queues AS (SELECT owner, name FROM kinds WHERE name IS NOT NULL)",
        kinds_of_apps()
    )
});

/// When the first job of this priority is due, in a row of `queues`.
pub(crate) fn first_due(priority: u8) -> String {
    format!(
        "(SELECT run_at {UNFINISHED} AND app = owner AND environment = $2 AND kind = name
            AND priority = {priority} AND run_at <= {{now}} ORDER BY run_at LIMIT 1)"
    )
}

fn due_among(queues: &str) -> String {
    let [urgent, normal, low] = [0, 1, 2].map(first_due);
    format!(
        "{queues}
         SELECT owner, name, {urgent} IS NOT NULL AS urgent, COALESCE({normal}, {low}) IS NOT NULL AS background
         FROM queues WHERE COALESCE({urgent}, {normal}, {low}) IS NOT NULL"
    )
}

static NAMED: LazyLock<String> =
    LazyLock::new(|| due_among("WITH queues AS (SELECT owner, name FROM {batch})"));

static LATELY: LazyLock<String> = LazyLock::new(|| {
    due_among(&format!(
        "WITH RECURSIVE apps (owner) AS (SELECT $1), {},
         queues AS (
             SELECT owner, name FROM kinds WHERE name IS NOT NULL
             UNION SELECT owner, name FROM {{batch}}
             UNION SELECT app, kind FROM inbox_jobs
                   WHERE state = 'pending' AND environment = $2 AND run_at > $3 AND run_at <= {{now}})",
        kinds_of_apps()
    ))
});

static ANYWHERE: LazyLock<String> = LazyLock::new(|| due_among(&EVERY_QUEUE));

/// Looks at these queues only.
pub(crate) async fn due_in(database: &Database, queues: &[QueueId]) -> Result<DueQueues> {
    read(database.scoped(NAMED.as_str()).with_batch(batch(queues))).await
}

/// Looks at the database's own app, at these queues, and at those where a job has come due after
/// `since`. Neither timers still to come nor an older backlog add to its cost.
pub(crate) async fn due_lately(
    database: &Database,
    queues: &[QueueId],
    since: Timestamp,
) -> Result<DueQueues> {
    let query = database.scoped(LATELY.as_str()).bind(since);
    read(query.with_batch(batch(queues))).await
}

/// Looks at every queue of the environment, at the cost of a few index entries for each.
pub(crate) async fn due_anywhere(database: &Database) -> Result<DueQueues> {
    read(database.scoped(ANYWHERE.as_str())).await
}

fn batch(queues: &[QueueId]) -> Batch<'_, QueueId> {
    Batch::of(queues)
        .text("owner", |queue| Some(&queue.app))
        .text("name", |queue| Some(&queue.kind))
}

async fn read(query: Query<'_>) -> Result<DueQueues> {
    let rows = query.planned_once().with_now().all().await?;
    let read = |row: &Row| {
        let due = Due {
            urgent: row.get("urgent")?,
            background: row.get("background")?,
        };
        Ok((queue_of(row)?, due))
    };
    rows.iter().map(read).collect()
}

pub(super) fn queue_of(row: &Row) -> Result<QueueId> {
    Ok(QueueId {
        app: row.get("owner")?,
        kind: row.get("name")?,
    })
}
