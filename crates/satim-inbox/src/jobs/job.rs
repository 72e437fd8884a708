use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use serde::de::DeserializeOwned;

use super::lease::{Lease, Moment};
use super::{Completion, Kind, Outcome, Priority, completion, renewal};
use crate::{Column, Database, Error, ErrorKind, Event, Result, Row, Transaction};

/// The id of a job. It is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JobId(pub(crate) i64);

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "job_{}", self.0)
    }
}

impl FromStr for JobId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text.strip_prefix("job_").unwrap_or(text).parse();
        number
            .map(Self)
            .map_err(|_| Error::invalid("a job's id looks like job_123"))
    }
}

/// Where a job stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JobState {
    /// Waiting for its time, or for a worker.
    Pending,
    /// Claimed by a worker.
    Running,
    /// Finished.
    Done,
    /// Out of tries, or given up. It stays so until it is replayed or discarded.
    Dead,
    /// It was dead, and a person decided to leave it undone.
    Discarded,
}

impl JobState {
    /// Every state there is in this release.
    pub const ALL: &[Self] = &[
        Self::Pending,
        Self::Running,
        Self::Done,
        Self::Dead,
        Self::Discarded,
    ];

    /// `pending`, `running`, `done`, `dead` or `discarded`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Running => "running",
            Self::Done => "done",
            Self::Dead => "dead",
            Self::Discarded => "discarded",
        }
    }
}

impl fmt::Display for JobState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for JobState {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        (Self::ALL.iter().copied())
            .find(|state| state.as_str() == text)
            .ok_or_else(|| {
                Error::invalid("a job's state is pending, running, done, dead or discarded")
            })
    }
}

impl Column for JobState {
    fn decode(row: &Row, name: &str) -> Result<Self> {
        row.get::<String>(name)?.parse()
    }
}

/// A claimed job, as its [`Handler`](crate::Handler) sees it. Cheap to clone.
#[derive(Clone)]
pub struct Job(pub(super) Arc<Held>);

pub(super) struct Held {
    pub(super) database: Database,
    pub(super) kind: Arc<Kind>,
    pub(super) id: JobId,
    /// Every later claim of this job has a higher number, and only the latest may write (J3).
    pub(super) claim: i64,
    /// How many wakes this run serves. One that comes later makes the job run again (J4).
    pub(super) wakes: i64,
    pub(super) tries: u32,
    pub(super) priority: Priority,
    pub(super) key: Option<String>,
    pub(super) payload: Option<String>,
    pub(super) event: Option<Event>,
    pub(super) claimed: Moment,
    /// By the database's clock.
    pub(super) claimed_at: Timestamp,
    /// Set if it was claimed ahead, and so waited for its turn.
    pub(super) began: OnceLock<Timestamp>,
    pub(super) lease: Lease,
    pub(super) committing: AtomicBool,
    pub(super) completion: OnceLock<Completion>,
}

impl Job {
    /// Its id.
    pub fn id(&self) -> JobId {
        self.0.id
    }

    /// The name of its kind.
    pub fn kind(&self) -> &str {
        self.0.kind.name()
    }

    /// Which try this is since the last good run, from 1.
    pub fn tries(&self) -> u32 {
        self.0.tries
    }

    /// The priority it was claimed with.
    pub fn priority(&self) -> Priority {
        self.0.priority
    }

    /// The key it was woken or scheduled with. Fails for any other job.
    pub fn key(&self) -> Result<&str> {
        self.0
            .key
            .as_deref()
            .ok_or_else(|| Error::invalid("this job has no key"))
    }

    /// The event it was made for. Fails for any other job.
    pub fn event(&self) -> Result<&Event> {
        self.0
            .event
            .as_ref()
            .ok_or_else(|| Error::invalid("this job has no event"))
    }

    /// The payload it was enqueued with. Fails for any other job, or if it is not a `T`.
    pub fn payload<T: DeserializeOwned>(&self) -> Result<T> {
        let json = self.0.payload.as_deref();
        crate::json::read(
            "the job's payload",
            json.ok_or_else(|| Error::invalid("this job has no payload"))?,
        )
    }

    /// The database it came from.
    pub fn database(&self) -> &Database {
        &self.0.database
    }

    /// Whether the lease is certainly still held, going by this machine's clocks alone.
    pub fn holds_lease(&self) -> bool {
        self.0.lease.is_held()
    }

    /// Commits `tx` and the job's outcome together, so that what `tx` wrote happens exactly once.
    /// Return the result from the handler.
    ///
    /// The job is the last row locked (J9). Fails with [`ErrorKind::LeaseLost`], and rolls `tx`
    /// back, if another worker has claimed the job (J3).
    pub async fn complete(&self, tx: Transaction, outcome: Outcome) -> Result<Outcome> {
        self.check_scope(&tx)?;
        Self::commit_together(tx, &[(self, Some(&outcome))]).await?;
        Ok(outcome)
    }

    /// Commits `tx` under the same fence as [`complete`](Self::complete), renews the lease, and
    /// lets the run go on. Use it to record an intent before acting on it.
    pub async fn checkpoint(&self, tx: Transaction) -> Result<()> {
        self.check_scope(&tx)?;
        Self::commit_together(tx, &[(self, None)]).await
    }

    /// Commits `tx` for several jobs: those with an outcome [`complete`](Self::complete), and the
    /// others take a [`checkpoint`](Self::checkpoint). One lost lease rolls it all back (J9).
    #[doc(hidden)]
    pub async fn commit_together(
        mut tx: Transaction,
        jobs: &[(&Self, Option<&Outcome>)],
    ) -> Result<()> {
        let asked = Moment::now(tx.database().clock());
        let (mut ending, mut going_on) = (Vec::new(), Vec::new());
        for &(job, outcome) in jobs {
            match outcome {
                Some(outcome) => {
                    ending.push((job, Completion::new(job, outcome.clone()).with_effect()));
                }
                None => going_on.push(job),
            }
        }
        let completions = ending.iter().map(|(_, completion)| completion).collect();
        let mut held = completion::record(&mut tx, completions).await?;
        held.extend(renewal::fence(&mut tx, &going_on).await?);
        if let Some((job, _)) = jobs.iter().find(|(job, _)| !held.contains(&job.fence())) {
            return Err(job.lease_lost());
        }

        let set_committing = |is_committing| {
            for (job, _) in &ending {
                job.0.committing.store(is_committing, Ordering::SeqCst);
            }
        };
        set_committing(true);
        tx.commit().await.inspect_err(|_| set_committing(false))?;
        for (job, completion) in ending {
            job.0.completion.get_or_init(|| completion);
        }
        going_on.iter().for_each(|job| job.0.lease.renewed(asked));
        Ok(())
    }

    /// Another app's transaction does not hold this job (J2).
    fn check_scope(&self, tx: &Transaction) -> Result<()> {
        if tx.database().scope() == self.database().scope() {
            return Ok(());
        }
        Err(self.lease_lost())
    }

    fn lease_lost(&self) -> Error {
        self.0.lease.lose();
        Error::new(
            ErrorKind::LeaseLost,
            format_args!("this worker no longer holds {}", self.id()),
        )
    }

    /// What tells this claim from every other.
    pub(crate) fn fence(&self) -> (i64, i64) {
        (self.0.id.0, self.0.claim)
    }

    pub(crate) fn begin(&self) {
        let clock = self.database().clock();
        self.0.began.get_or_init(|| clock.machine_now());
    }

    pub(crate) fn completion(&self) -> Option<&Completion> {
        self.0.completion.get()
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.kind.retries.is_spent_before(self.0.tries)
    }

    /// Returns when the handler must be stopped. One that has completed its job needs no lease.
    pub(crate) async fn must_stop(&self) {
        self.0.lease.ended().await;
        if self.0.committing.load(Ordering::SeqCst) {
            std::future::pending::<()>().await;
        }
    }
}

impl fmt::Debug for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job")
            .field("id", &self.id())
            .field("kind", &self.kind())
            .finish_non_exhaustive()
    }
}
