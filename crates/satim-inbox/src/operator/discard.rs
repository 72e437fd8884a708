use crate::limits::check_id;
use crate::{Database, JobId, JobState, Result};

const DISCARD: &str = "
    UPDATE inbox_jobs SET state = 'discarded', discarded_by = $4, discarded_at = {now}
    WHERE app = $1 AND environment = $2 AND id = $3";

/// What [`Database::discard`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Discard {
    /// The job is no longer a dead letter.
    Discarded,
    /// Nothing: it was discarded before, and the record of that is kept.
    AlreadyDiscarded,
    /// Nothing: the job is in this state.
    NotDead(JobState),
    /// There is no such job.
    NotFound,
}

impl Database {
    /// Gives up a dead job, and records the time and `actor`, the person who decided it. The job
    /// is kept, but is no longer counted or replayed with the dead ones (J7).
    /// [`replay`](Self::replay) can still run it.
    ///
    /// Fails in an outage, or unless `actor` is one line of at most
    /// [`MAX_ID_BYTES`](crate::limits::MAX_ID_BYTES).
    pub async fn discard(&self, id: JobId, actor: &str) -> Result<Discard> {
        check_id("actor", actor)?;
        let mut tx = self.begin().await?;
        let job = "SELECT state FROM inbox_jobs WHERE app = $1 AND environment = $2 AND id = $3";
        let Some(job) = tx.scoped(job).bind(id.0).for_update().optional().await? else {
            return Ok(Discard::NotFound);
        };
        match job.get("state")? {
            JobState::Dead => {}
            JobState::Discarded => return Ok(Discard::AlreadyDiscarded),
            state => return Ok(Discard::NotDead(state)),
        }
        let discard = tx.scoped(DISCARD).bind(id.0).bind(actor);
        discard.with_now().execute().await?;
        tx.commit().await?;
        tracing::info!(job = %id, actor, "job discarded");
        Ok(Discard::Discarded)
    }
}
