use satim_inbox::{EventHistory, JobAttempt, JobRecord};

use crate::model::{EntryKind, PaymentId, TimelineEntry};
use crate::{Error, Payments};

impl Payments {
    /// All that happened to a payment, oldest first: attempts, changes of reading, operations,
    /// reviews, events and their deliveries. Deliveries go when their jobs are pruned.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn timeline(&self, id: &PaymentId) -> Result<Vec<TimelineEntry>, Error> {
        let mut entries = self.inner.store.history(id).await?;
        if entries.is_empty() {
            return Err(Error::not_found("payment"));
        }
        for history in self.inner.store.outbox.timeline(id.as_str()).await? {
            for job in &history.jobs {
                entries.extend(
                    job.attempts
                        .iter()
                        .map(|attempt| delivery(&history, job, attempt)),
                );
            }
        }
        entries.sort_by_key(|entry| entry.at);
        Ok(entries)
    }
}

fn delivery(history: &EventHistory, job: &JobRecord, attempt: &JobAttempt) -> TimelineEntry {
    let status = attempt.status.map(|status| format!("HTTP {status}"));
    let result = attempt
        .error
        .clone()
        .or(status)
        .unwrap_or_else(|| "done".into());
    TimelineEntry {
        // The job's times may come from the database's clock, and a delivery follows its event.
        at: attempt.started_at.max(history.event.timestamp()),
        kind: EntryKind::Delivery,
        subject: history.event.id().into(),
        state: if attempt.error.is_none() {
            "delivered"
        } else {
            "failed"
        }
        .into(),
        actor: None,
        detail: Some(format!(
            "{} to {}: {result}",
            history.event.event_type(),
            job.kind
        )),
        job: Some(job.id),
    }
}
