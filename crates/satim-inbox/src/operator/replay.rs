use jiff::Timestamp;

use crate::outbox::void_cursors;
use crate::{Database, JobId, JobState, Result};

const REPLAY_BATCH: i64 = 500;

const REQUEUE: &str = "
    UPDATE inbox_jobs SET state = 'pending', priority = 1, run_at = {now}, timed_at = {now},
        tries = 0, finished_at = NULL
    WHERE app = $1 AND environment = $2";

/// Raising the counter fences off any worker that still believes it holds the job (J3).
const RELEASE_LEASES: &str = "
    UPDATE inbox_jobs SET state = 'pending', run_at = {now}, timed_at = {now},
        due_by = NULL, claims = claims + 1
    WHERE app = $1 AND environment = $2 AND finished_at IS NULL AND state = 'running'";

/// What [`Database::replay`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Replay {
    /// The job is due, with a fresh set of tries.
    Queued,
    /// Nothing: the job is running.
    Running,
    /// Nothing: the job committed its effect, which must not happen twice.
    AlreadyApplied,
    /// There is no such job.
    NotFound,
    /// Nothing: it is a delivery to a stored webhook that has been removed.
    WebhookRemoved,
}

impl Database {
    /// Runs a job again now. A delivery is made under the same event id, even if it had
    /// succeeded (J7). Fails in an outage.
    pub async fn replay(&self, id: JobId) -> Result<Replay> {
        let mut tx = self.begin().await?;
        let job = "SELECT kind, state, applied FROM inbox_jobs WHERE app = $1 AND environment = $2 AND id = $3";
        let Some(job) = tx.scoped(job).bind(id.0).for_update().optional().await? else {
            return Ok(Replay::NotFound);
        };
        if job.get::<JobState>("state")? == JobState::Running {
            return Ok(Replay::Running);
        }
        if job.get("applied")? {
            return Ok(Replay::AlreadyApplied);
        }
        if tx.has_lost_its_webhook(&job.get::<String>("kind")?).await? {
            return Ok(Replay::WebhookRemoved);
        }
        tx.scoped(format!("{REQUEUE} AND id = $3"))
            .bind(id.0)
            .with_now()
            .execute()
            .await?;
        tx.signal_on_commit(&job.get::<String>("kind")?);
        tx.commit().await?;
        Ok(Replay::Queued)
    }

    /// Replays every job that went dead from `from` until just before `to`, and gives their number.
    /// Fails in an outage, perhaps part of the way: it is safe to repeat.
    pub async fn replay_dead(&self, from: Option<Timestamp>, to: Option<Timestamp>) -> Result<u64> {
        let sql = format!(
            "{REQUEUE} AND id IN (
                 SELECT id FROM inbox_jobs
                 WHERE app = $1 AND environment = $2 AND state = 'dead' AND id > $3
                   AND finished_at >= $4 AND finished_at < $5
                 ORDER BY id LIMIT $6 {{lock}})
             RETURNING id, kind"
        );
        let (from, to) = (from.unwrap_or(Timestamp::MIN), to.unwrap_or(Timestamp::MAX));
        // Going by id, a job that dies again meanwhile is not taken twice.
        let (mut after, mut replayed) = (0, 0);
        loop {
            let batch = self
                .scoped(sql.clone())
                .bind(after)
                .bind(from)
                .bind(to)
                .bind(REPLAY_BATCH);
            let rows = batch
                .with_now()
                .with_lock("FOR UPDATE")
                .writing()
                .all()
                .await?;
            if rows.is_empty() {
                return Ok(replayed);
            }
            for row in rows {
                after = row.get::<i64>("id")?.max(after);
                replayed += 1;
                self.signals()
                    .raise(self.scope().app(), &row.get::<String>("kind")?);
            }
        }
    }

    /// Call this once a backup has been restored, before any worker starts. It voids the feed's
    /// cursors and releases the leases that the backup held. Fails in an outage.
    pub async fn after_restore(&self) -> Result<()> {
        self.forget_migrations();
        let mut tx = self.begin().await?;
        void_cursors(&mut tx).await?;
        tx.scoped(RELEASE_LEASES).with_now().execute().await?;
        tx.commit().await
    }
}
