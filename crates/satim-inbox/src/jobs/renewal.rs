use std::collections::HashSet;
use std::time::Duration;

use super::Job;
use super::lease::Moment;
use crate::clock::microseconds;
use crate::database::Batch;
use crate::{Database, Result, Row, Transaction};

/// Skips locked rows, so that one slow transaction cannot cost every other job its lease.
const RENEW: &str = "
    UPDATE inbox_jobs SET run_at = {now} + $3, timed_at = {now}
    WHERE id {in batch} AND id IN (
        SELECT id FROM inbox_jobs
        WHERE app = $1 AND environment = $2 AND id {in batch}
          AND (id, claims) IN (SELECT job, claim FROM {batch}) AND state = 'running'
        {lock})
    RETURNING id, claims";

const LATEST_CLAIMS: &str =
    "SELECT id, claims FROM inbox_jobs WHERE app = $1 AND environment = $2 AND id {in batch}";

const FENCE: &str = "
    UPDATE inbox_jobs SET run_at = {now} + $5, timed_at = {now}
    WHERE app = $1 AND environment = $2 AND id = $3 AND claims = $4 AND state = 'running'";

/// Extends the leases of running jobs, and marks as lost those that another worker has claimed.
pub(crate) async fn renew(database: &Database, jobs: Vec<Job>, lease: Duration) -> Result<()> {
    let asked = Moment::now(database.clock());
    let query = database
        .scoped(RENEW)
        .planned_once()
        .bind(microseconds(lease))
        .with_batch(batch(&jobs));
    let query = query.with_now().with_lock("FOR UPDATE SKIP LOCKED");
    let renewed = fences(&query.writing().all().await?)?;

    let (renewed, missed): (Vec<_>, Vec<_>) = jobs
        .into_iter()
        .partition(|job| renewed.contains(&job.fence()));
    renewed.iter().for_each(|job| job.0.lease.renewed(asked));
    if !missed.is_empty() {
        let ours = fences(
            &database
                .scoped(LATEST_CLAIMS)
                .with_batch(batch(&missed))
                .all()
                .await?,
        )?;
        missed
            .iter()
            .filter(|job| !ours.contains(&job.fence()))
            .for_each(|job| job.0.lease.lose());
    }
    Ok(())
}

/// Locks the job and extends its lease in `tx`, if this claim still holds it (J3).
pub(super) async fn fence(tx: &mut Transaction, job: &Job) -> Result<bool> {
    let (id, claim) = job.fence();
    let query = tx
        .scoped(FENCE)
        .planned_once()
        .bind(id)
        .bind(claim)
        .bind(microseconds(job.0.lease.length));
    Ok(query.with_now().execute().await? == 1)
}

fn batch(jobs: &[Job]) -> Batch<'_, Job> {
    Batch::of(jobs)
        .integer("job", |job| Some(job.fence().0))
        .integer("claim", |job| Some(job.fence().1))
}

fn fences(rows: &[Row]) -> Result<HashSet<(i64, i64)>> {
    rows.iter()
        .map(|row| Ok((row.get("id")?, row.get("claims")?)))
        .collect()
}
