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
        WHERE environment = $2 AND id {in batch}
          AND (id, claims, app) IN (SELECT job, claim, owner FROM {batch}) AND state = 'running'
        {lock})
    RETURNING id, claims";

const LATEST_CLAIMS: &str =
    "SELECT id, claims FROM inbox_jobs WHERE environment = $2 AND id {in batch}";

const FENCE: &str = "
    UPDATE inbox_jobs SET run_at = {now} + batch.lease, timed_at = {now}
    FROM {batch}
    WHERE app = batch.owner AND environment = $2 AND id {in batch} AND id = batch.job
      AND claims = batch.claim AND state = 'running'
    RETURNING id, claims";

/// Extends the leases of running jobs of any app, and marks as lost those that another worker has
/// claimed.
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

/// Locks in `tx` the jobs that these claims still hold, extends their leases, and gives them (J3).
pub(super) async fn fence(tx: &mut Transaction, jobs: &[&Job]) -> Result<HashSet<(i64, i64)>> {
    if jobs.is_empty() {
        return Ok(HashSet::new());
    }
    let batch = Batch::of(jobs)
        .integer("job", |job| Some(job.fence().0))
        .integer("claim", |job| Some(job.fence().1))
        .text("owner", |job| Some(job.database().scope().app()))
        .integer("lease", |job| Some(microseconds(job.0.lease.length)));
    let query = tx.scoped(FENCE).planned_once().with_batch(batch);
    fences(&query.with_now().all().await?)
}

fn batch(jobs: &[Job]) -> Batch<'_, Job> {
    Batch::of(jobs)
        .integer("job", |job| Some(job.fence().0))
        .integer("claim", |job| Some(job.fence().1))
        .text("owner", |job| Some(job.database().scope().app()))
}

fn fences(rows: &[Row]) -> Result<HashSet<(i64, i64)>> {
    rows.iter()
        .map(|row| Ok((row.get("id")?, row.get("claims")?)))
        .collect()
}
