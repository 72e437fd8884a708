use std::time::Duration;

use jiff::Timestamp;

use crate::database::Batch;
use crate::limits::{MAX_PAGE_BYTES, check_id, check_page_size};
use crate::{Database, JobId, JobState, Result, Row, Transaction};

const ATTEMPTS: &str = "
    SELECT job, started_at, duration_ms, status, error, excerpt FROM inbox_attempts
    WHERE job {in batch} AND app = $1 AND environment = $2 ORDER BY job, claim";

/// A job as it is stored.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JobRecord {
    /// Its id.
    pub id: JobId,
    /// Its kind, such as `webhook:shop`.
    pub kind: String,
    /// Where it stands.
    pub state: JobState,
    /// Its key, if it has one.
    pub key: Option<String>,
    /// The id of its event, if it has one.
    pub event_id: Option<String>,
    /// The type of that event.
    pub event_type: Option<String>,
    /// The subject of that event.
    pub subject: Option<String>,
    /// Tries since its last good run or replay.
    pub tries: u32,
    /// How many times in all a worker has taken it, good runs included.
    pub runs: u64,
    /// Why its last try failed, if it did.
    pub last_error: Option<String>,
    /// When it was made.
    pub created_at: Timestamp,
    /// When it is due, if it is pending.
    pub run_at: Option<Timestamp>,
    /// When it became done or dead.
    pub finished_at: Option<Timestamp>,
    /// Who last discarded it. A replay leaves this on the record.
    pub discarded_by: Option<String>,
    /// When that was.
    pub discarded_at: Option<Timestamp>,
    /// Its latest failed tries and deliveries, oldest first.
    pub attempts: Vec<JobAttempt>,
}

/// One try of a job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JobAttempt {
    /// When it began.
    pub started_at: Timestamp,
    /// How long it took.
    pub duration: Duration,
    /// The HTTP status, if a server answered.
    pub status: Option<u16>,
    /// Why it failed, if it did.
    pub error: Option<String>,
    /// How a refusal's body began. This is the other server's text: escape it.
    pub excerpt: Option<String>,
}

impl JobAttempt {
    /// Only the attempts make one job much larger than another.
    fn bytes(&self) -> usize {
        let texts = self.error.iter().chain(&self.excerpt);
        size_of::<Self>() + texts.map(String::len).sum::<usize>()
    }
}

/// Which jobs to list. The default is all of them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JobFilter {
    /// Only those in this state.
    pub state: Option<JobState>,
    /// Only those of this kind. One that ends in `:`, such as `webhook:`, names a whole family.
    pub kind: Option<String>,
}

/// A page of jobs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JobPage {
    /// Newest first.
    pub jobs: Vec<JobRecord>,
    /// The cursor of the next page, if there is one.
    pub next_cursor: Option<JobId>,
}

impl Database {
    /// Up to `limit` jobs, newest first, from the start or from a [`JobPage::next_cursor`].
    /// Long logs make a page shorter ([`MAX_PAGE_BYTES`]).
    ///
    /// Fails in an outage, or on a limit over [`MAX_PAGE_SIZE`](crate::limits::MAX_PAGE_SIZE).
    pub async fn jobs(
        &self,
        filter: &JobFilter,
        cursor: Option<JobId>,
        limit: usize,
    ) -> Result<JobPage> {
        let one_more = check_page_size(limit)? + 1;
        if let Some(kind) = &filter.kind {
            check_id("kind", kind)?;
        }
        // Written out, not bound, so that the planner can match a partial index.
        let state = match filter.state {
            None => String::new(),
            Some(state @ (JobState::Done | JobState::Dead | JobState::Discarded)) => {
                format!("AND job.state = '{state}'")
            }
            Some(state) => format!("AND job.state = '{state}' AND job.finished_at IS NULL"),
        };
        let kind = match &filter.kind {
            None => "",
            Some(kind) if kind.ends_with(':') => "AND substr(job.kind, 1, length($5)) = $5",
            Some(_) => "AND job.kind = $5",
        };
        // The other states have an index of their own, which holds few jobs.
        let newest_first = match filter.state {
            None | Some(JobState::Done) => "-id > 0 - $3 AND -id < 0 ORDER BY -id",
            Some(_) => "job.id < $3 ORDER BY job.id DESC",
        };
        let sql = select(&format!("TRUE {state} {kind} AND {newest_first} LIMIT $4"));
        let before = cursor.map_or(i64::MAX, |cursor| cursor.0);

        let mut tx = self.snapshot().await?;
        let mut rows = tx
            .scoped(sql)
            .bind(before)
            .bind(one_more)
            .bind(&filter.kind)
            .all()
            .await?;
        let found = rows.len();
        rows.truncate(limit);
        let mut jobs = read(&mut tx, &rows).await?;
        let mut bytes = 0;
        jobs.retain(|job| {
            let has_room = bytes < MAX_PAGE_BYTES;
            bytes += job.attempts.iter().map(JobAttempt::bytes).sum::<usize>();
            has_room
        });
        let has_more = found > jobs.len();
        Ok(JobPage {
            next_cursor: jobs.last().filter(|_| has_more).map(|job| job.id),
            jobs,
        })
    }

    /// One job, if it exists. Fails in an outage.
    pub async fn job(&self, id: JobId) -> Result<Option<JobRecord>> {
        let mut tx = self.snapshot().await?;
        let rows = tx.scoped(select("job.id = $3")).bind(id.0).all().await?;
        Ok(read(&mut tx, &rows).await?.pop())
    }
}

pub(crate) fn select(condition: &str) -> String {
    format!(
        "SELECT id, kind, state, key, tries, claims, last_error, created_at, run_at, finished_at,
                discarded_by, discarded_at,
                (SELECT id FROM inbox_events WHERE seq = job.event) AS event_id,
                (SELECT type FROM inbox_events WHERE seq = job.event) AS event_type,
                (SELECT subject FROM inbox_events WHERE seq = job.event) AS subject
         FROM inbox_jobs AS job WHERE app = $1 AND environment = $2 AND {condition}"
    )
}

/// Reads the rows of a [`select`], and fetches their attempts.
pub(crate) async fn read(tx: &mut Transaction, rows: &[Row]) -> Result<Vec<JobRecord>> {
    let mut jobs = rows.iter().map(job_record).collect::<Result<Vec<_>>>()?;
    let wanted = Batch::of(&jobs).integer("wanted", |job| Some(job.id.0));
    for row in tx
        .scoped(ATTEMPTS)
        .planned_once()
        .with_batch(wanted)
        .all()
        .await?
    {
        let id = JobId(row.get("job")?);
        if let Some(job) = jobs.iter_mut().find(|job| job.id == id) {
            job.attempts.push(JobAttempt {
                started_at: row.get("started_at")?,
                duration: Duration::from_millis(row.get("duration_ms")?),
                status: row.get("status")?,
                error: row.get("error")?,
                excerpt: row.get("excerpt")?,
            });
        }
    }
    Ok(jobs)
}

fn job_record(row: &Row) -> Result<JobRecord> {
    let state = row.get("state")?;
    Ok(JobRecord {
        id: JobId(row.get("id")?),
        kind: row.get("kind")?,
        state,
        key: row.get("key")?,
        event_id: row.get("event_id")?,
        event_type: row.get("event_type")?,
        subject: row.get("subject")?,
        tries: row.get("tries")?,
        runs: row.get("claims")?,
        last_error: row.get("last_error")?,
        created_at: row.get("created_at")?,
        run_at: (state == JobState::Pending)
            .then(|| row.get("run_at"))
            .transpose()?,
        finished_at: row.get("finished_at")?,
        discarded_by: row.get("discarded_by")?,
        discarded_at: row.get("discarded_at")?,
        attempts: Vec::new(),
    })
}
