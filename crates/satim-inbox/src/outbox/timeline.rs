use super::{Event, Outbox};
use crate::database::Batch;
use crate::operator::records;
use crate::{JobRecord, Result, Row};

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
        let sql = format!(
            "SELECT seq, {} FROM inbox_events WHERE app = $1 AND environment = $2 AND subject = $3",
            Event::select_list()
        );
        let mut tx = self.database.snapshot().await?;
        let rows = tx.scoped(sql).planned_once().bind(subject).all().await?;
        let read = |row: &Row| Ok((row.get::<i64>("seq")?, Event::read(row)?));
        let mut events = rows.iter().map(read).collect::<Result<Vec<_>>>()?;
        // Sorted here: an ORDER BY would tempt the planner to walk the primary key.
        events.sort_by_key(|(seq, _)| *seq);

        let keys = Batch::of(&events).integer("seq", |(seq, _)| Some(*seq));
        let jobs = tx
            .scoped(records::select("job.event {in batch}"))
            .planned_once()
            .with_batch(keys)
            .all()
            .await?;
        let mut jobs = records::read(&mut tx, &jobs).await?;
        jobs.sort_by_key(|job| job.id);

        let history = |(_, event): (i64, Event)| {
            let jobs = jobs
                .extract_if(.., |job| job.event_id.as_deref() == Some(event.id()))
                .collect();
            EventHistory { event, jobs }
        };
        Ok(events.into_iter().map(history).collect())
    }
}
