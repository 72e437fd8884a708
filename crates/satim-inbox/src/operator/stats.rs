use std::sync::LazyLock;
use std::time::Duration;

use crate::{Database, Result};

/// Hops from kind to kind along the index, so its cost does not grow with the backlog.
static BACKLOG: LazyLock<String> = LazyLock::new(|| {
    let unfinished = "FROM inbox_jobs WHERE app = $1 AND environment = $2 AND finished_at IS NULL";
    let waits = [0, 1, 2].map(|priority| {
        format!(
            "{{now}} - (SELECT run_at {unfinished} AND kind = name AND priority = {priority}
                        ORDER BY run_at LIMIT 1) AS waited_{priority}"
        )
    });
    format!(
        "WITH RECURSIVE kinds (name) AS (
             SELECT (SELECT kind {unfinished} ORDER BY kind LIMIT 1)
             UNION ALL
             SELECT (SELECT kind {unfinished} AND kind > name ORDER BY kind LIMIT 1)
             FROM kinds WHERE name IS NOT NULL)
         SELECT name, {} FROM kinds WHERE name IS NOT NULL",
        waits.join(", ")
    )
});

const DEAD: &str = "SELECT COUNT(*) AS dead FROM inbox_jobs WHERE app = $1 AND environment = $2 AND state = 'dead'";

/// The health of the queue.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// Each kind that has an unfinished job, by name.
    pub kinds: Vec<KindStats>,
    /// How many jobs are dead.
    pub dead: u64,
}

/// The backlog of one kind of job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KindStats {
    /// The kind's name.
    pub kind: String,
    /// How long its oldest due job has waited for a worker; zero if none is due.
    pub oldest_due: Duration,
}

impl Database {
    /// The health of the queue, cheaply enough for every scrape of metrics. Fails in an outage.
    pub async fn stats(&self) -> Result<Stats> {
        let mut kinds = Vec::new();
        for row in self.scoped(BACKLOG.as_str()).with_now().all().await? {
            let mut longest = 0;
            for column in ["waited_0", "waited_1", "waited_2"] {
                longest = row.get::<Option<i64>>(column)?.unwrap_or(0).max(longest);
            }
            kinds.push(KindStats {
                kind: row.get("name")?,
                oldest_due: Duration::from_micros(longest.unsigned_abs()),
            });
        }
        Ok(Stats {
            kinds,
            dead: self.scoped(DEAD).one().await?.get("dead")?,
        })
    }
}
