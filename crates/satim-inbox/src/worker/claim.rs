use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::lane::Lane;
use super::queue::Queue;
use super::shares::Share;
use crate::database::{GroupCommit, Grouped};
use crate::error::with_causes;
use crate::jobs::Completion;
use crate::throttle::throttled_warn;
use crate::{Job, JobState, Outcome, Priority, Result};

/// The pause before trying again to record an outcome during an outage.
const RECORDING_PAUSE: Duration = Duration::from_millis(250);

/// A job that [`Worker::claim`](super::Worker::claim) has leased and that has not run yet.
///
/// Dropping it is what a crash does: the job stays leased until its lease lapses.
#[must_use = "a claim that is dropped leaves its job leased"]
pub struct Claim {
    lane: Arc<Lane>,
    queue: Arc<Queue>,
    _slot: Share,
    job: Job,
}

/// Logs a line about a job, with what identifies it and nothing of what it holds.
macro_rules! about {
    ($job:expr, $($log:ident)::+!($($throttle:expr)?; $($rest:tt)*)) => {{
        let event = $job.event().ok();
        $($log)::+!(
            $($throttle,)?
            app = $job.database().scope().app(),
            job = %$job.id(),
            kind = $job.kind(),
            key = $job.key().ok(),
            event_id = event.map(|event| event.id()),
            event_type = event.map(|event| event.event_type()),
            request_id = event.and_then(|event| event.request_id()),
            $($rest)*
        )
    }};
}

impl Claim {
    pub(super) fn new(lane: Arc<Lane>, queue: Arc<Queue>, slot: Share, job: Job) -> Self {
        Self {
            lane,
            queue,
            _slot: slot,
            job,
        }
    }

    /// The job.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// Runs the handler and records its outcome. Nothing renews the lease meanwhile.
    ///
    /// Fails only if the outcome cannot be recorded. A claim that has lost its job changes nothing.
    pub async fn run(self) -> Result<()> {
        if let Some(completion) = self.attempt(self.outcome()).await {
            let held =
                Completion::commit(self.job.database(), std::slice::from_ref(&completion)).await?;
            self.report((held == [true]).then_some(&completion));
        }
        Ok(())
    }

    /// As [`run`](Self::run), sharing the commit, and outlasting an outage while the lease does.
    pub(super) async fn run_sharing(
        self,
        completions: Arc<GroupCommit<Completion>>,
        stop: CancellationToken,
    ) {
        let Some(completion) = self.attempt(self.outcome_in_turn(&stop)).await else {
            return;
        };
        let database = self.job.database();
        loop {
            match completions.write(database, completion.clone()).await {
                Ok(held) => return self.report(held.then_some(&completion)),
                Err(error) if error.is_outage() && self.job.holds_lease() => {
                    tokio::time::sleep(RECORDING_PAUSE).await;
                }
                Err(error) => {
                    return about!(
                        self.job,
                        throttled_warn!(self.lane.failures; %error, "cannot record a job's outcome")
                    );
                }
            }
        }
    }

    /// Runs the handler, and gives what is left to record.
    async fn attempt(&self, run: impl Future<Output = Outcome>) -> Option<Completion> {
        let outcome = tokio::select! {
            // The lease comes first: a process that was frozen must not take one more step.
            biased;
            () = self.job.must_stop() => None,
            outcome = run => Some(outcome),
        };
        match (self.job.completion(), outcome) {
            (None, Some(outcome)) => Some(Completion::new(&self.job, outcome)),
            (recorded, _) => {
                self.report(recorded);
                None
            }
        }
    }

    async fn outcome_in_turn(&self, stop: &CancellationToken) -> Outcome {
        let (job, lane) = (&self.job, &self.lane);
        if !lane.kind.claims_ahead {
            return self.outcome().await;
        }
        let _turn = tokio::select! {
            biased;
            turn = self.queue.turn() => turn,
            // A worker that stops puts back what it claimed ahead. A retry would lose its count.
            () = stop.cancelled(), if job.priority() == Priority::Urgent => {
                return Outcome::snooze(job.database().now(), Priority::Urgent);
            }
        };
        job.begin();
        let began = Instant::now();
        let outcome = self.outcome().await;
        lane.note_run(job, began.elapsed());
        outcome
    }

    async fn outcome(&self) -> Outcome {
        if self.job.is_spent() {
            return Outcome::give_up("its worker stopped during too many tries");
        }
        let timeout = self.lane.kind.timeout;
        let run = AssertUnwindSafe(self.lane.handler.start(self.job.clone())).catch_unwind();
        let run = run.instrument(tracing::info_span!(
            "job",
            app = self.job.database().scope().app()
        ));
        match tokio::time::timeout(timeout, run).await {
            Ok(Ok(Ok(outcome))) => outcome,
            Ok(Ok(Err(error))) => Outcome::retry(with_causes(&*error)),
            Ok(Err(_)) => Outcome::retry("the handler panicked"),
            Err(_) => Outcome::retry(format_args!("the handler ran for longer than {timeout:?}")),
        }
    }

    fn report(&self, recorded: Option<&Completion>) {
        let (job, lane) = (&self.job, &self.lane);
        let Some(completion) = recorded else {
            return about!(
                job,
                throttled_warn!(lane.failures; result = "lease_lost", "job left to another worker")
            );
        };
        let tries = job.tries();
        match (completion.state, completion.failure.as_deref()) {
            (JobState::Dead, error) => {
                about!(
                    job,
                    throttled_warn!(lane.deaths; result = "dead", tries, error, "job is dead")
                );
            }
            (_, Some(error)) => {
                about!(
                    job,
                    throttled_warn!(lane.failures; result = "retry", tries, error, "job failed")
                );
            }
            (JobState::Done, None) => about!(job, tracing::info!(; result = "done", "job done")),
            (_, None) => about!(job, tracing::debug!(; result = "snoozed", "job snoozed")),
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.queue.release(&self.job);
    }
}

impl fmt::Debug for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Claim").field(&self.job).finish()
    }
}
