use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use crate::jobs::{EVERY_QUEUE, first_due};
use crate::{Database, Result, Row};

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

static BACKLOG_OF_APPS: LazyLock<String> = LazyLock::new(|| {
    let waits =
        [0, 1, 2].map(|priority| format!("{{now}} - {} AS waited_{priority}", first_due(priority)));
    format!(
        "{} SELECT owner, name, {} FROM queues ORDER BY name",
        *EVERY_QUEUE,
        waits.join(", ")
    )
});

const DEAD_OF_APPS: &str = "
    SELECT app, COUNT(*) AS dead FROM inbox_jobs WHERE environment = $2 AND state = 'dead' GROUP BY app";

/// The health of the queue.
#[derive(Clone, Debug, Default)]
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
        let kinds = self.scoped(BACKLOG.as_str()).with_now().all().await?;
        Ok(Stats {
            kinds: kinds.iter().map(KindStats::read).collect::<Result<_>>()?,
            dead: self.scoped(DEAD).one().await?.get("dead")?,
        })
    }

    /// The [`stats`](Self::stats) of each app of this environment that has an unfinished or a dead
    /// job, in two queries. The apps of another service are among them: show only your own.
    #[doc(hidden)]
    pub async fn stats_of_apps(&self) -> Result<BTreeMap<String, Stats>> {
        let mut apps = BTreeMap::<String, Stats>::new();
        for row in self
            .scoped(BACKLOG_OF_APPS.as_str())
            .with_now()
            .all()
            .await?
        {
            let stats = apps.entry(row.get("owner")?).or_default();
            stats.kinds.push(KindStats::read(&row)?);
        }
        for row in self.scoped(DEAD_OF_APPS).all().await? {
            apps.entry(row.get("app")?).or_default().dead = row.get("dead")?;
        }
        Ok(apps)
    }
}

impl KindStats {
    fn read(row: &Row) -> Result<Self> {
        let mut longest = 0;
        for column in ["waited_0", "waited_1", "waited_2"] {
            longest = row.get::<Option<i64>>(column)?.unwrap_or(0).max(longest);
        }
        Ok(Self {
            kind: row.get("name")?,
            oldest_due: Duration::from_micros(longest.unsigned_abs()),
        })
    }
}
