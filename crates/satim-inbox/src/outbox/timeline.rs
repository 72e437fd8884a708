use super::{Event, Outbox};
use crate::operator::records;
use crate::{JobRecord, Result};

/// An event and what became of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EventHistory {
    /// The event.
    pub event: Event,
    /// Its deliveries and other jobs that have not been pruned, with their attempts.
    pub jobs: Vec<JobRecord>,
}

impl Outbox {
    /// Every event about `subject`, oldest first. Fails in an outage.
    pub async fn timeline(&self, subject: &str) -> Result<Vec<EventHistory>> {
        let about = "FROM inbox_events WHERE app = $1 AND environment = $2 AND subject = $3";
        let mut tx = self.database.snapshot().await?;
        let events = format!("SELECT {} {about} ORDER BY seq", Event::select_list());
        let events = tx.scoped(events).bind(subject).all().await?;
        let jobs = records::select(&format!(
            "job.event IN (SELECT seq {about}) ORDER BY job.id"
        ));
        let jobs = tx.scoped(jobs).bind(subject).all().await?;
        let mut jobs = records::read(&mut tx, &jobs).await?;

        let history = |row| {
            let event = Event::read(row)?;
            let jobs = jobs
                .extract_if(.., |job| job.event_id.as_deref() == Some(event.id()))
                .collect();
            Ok(EventHistory { event, jobs })
        };
        events.iter().map(history).collect()
    }
}
