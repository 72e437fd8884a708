use jiff::Timestamp;

use super::NewEvent;
use crate::database::{Batch, Grouped};
use crate::{Database, Engine, Executor, Result};

/// J2: the unique constraint, not a look beforehand, stops duplicates. (SQLite's grammar needs
/// the `WHERE`.) On SQLite a trigger adds the jobs.
const INSERT: &str = "
    INSERT INTO inbox_events
        (app, environment, source, source_id, id, type, subject, request_id, recipients, position, created_at, body)
    SELECT $1, $2, source, source_id, id, type, subject, request_id, recipients, batch.position, created_at, body
    FROM {batch} WHERE TRUE
    ON CONFLICT (app, environment, source, source_id) DO NOTHING";

const POSTGRES_FAN_OUT: &str = "
    queued AS (
        INSERT INTO inbox_jobs (app, environment, kind, event, priority, run_at, created_at)
        SELECT $1, $2, kind, seq, 0, {now}, created_at
        FROM added, json_array_elements_text(recipients::json) AS kind)";

/// An event as it is stored, with the kinds of job to make for it.
pub(crate) struct Entry {
    source: String,
    source_id: String,
    id: String,
    event_type: String,
    subject: Option<String>,
    request_id: Option<String>,
    recipients: Vec<String>,
    recipients_json: String,
    listed: bool,
    created_at: Timestamp,
    body: String,
}

impl Entry {
    pub(crate) fn new(event: NewEvent, recipients: Vec<String>, now: Timestamp) -> Self {
        Self {
            body: event.body(now),
            source: String::new(),
            source_id: event.id.clone(),
            id: event.id,
            event_type: event.event_type,
            subject: event.subject,
            request_id: event.request_id,
            recipients_json: serde_json::Value::from(recipients.as_slice()).to_string(),
            recipients,
            listed: true,
            created_at: now,
        }
    }

    /// Deduplicates it by the id that a source gave it.
    pub(crate) fn received_from(self, source: &str, source_id: &str) -> Self {
        Self {
            source: source.to_owned(),
            source_id: source_id.to_owned(),
            ..self
        }
    }

    /// Keeps it out of the feed.
    pub(crate) fn unlisted(self) -> Self {
        Self {
            listed: false,
            ..self
        }
    }

    fn key(&self) -> (&str, &str) {
        (&self.source, &self.source_id)
    }
}

/// J1, J5: stores the entries that are new, and their jobs, in one statement. Gives their number.
pub(super) async fn store<'a>(
    mut on: Executor<'_>,
    entries: impl IntoIterator<Item = &'a Entry>,
) -> Result<u64> {
    let entries: Vec<_> = entries.into_iter().collect();
    let batch = Batch::of(&entries)
        .text("source", |entry| Some(&entry.source))
        .text("source_id", |entry| Some(&entry.source_id))
        .text("id", |entry| Some(&entry.id))
        .text("type", |entry| Some(&entry.event_type))
        .text("subject", |entry| entry.subject.as_deref())
        .text("request_id", |entry| entry.request_id.as_deref())
        .text("recipients", |entry| Some(&entry.recipients_json))
        .integer("position", |entry| entry.listed.then_some(0))
        .integer("created_at", |entry| {
            Some(entry.created_at.as_microsecond())
        })
        .long_text("body", |entry| &entry.body);
    let query = match on.database().engine() {
        Engine::Sqlite => on.scoped(INSERT),
        Engine::Postgres => on.scoped(format!(
            "WITH added AS ({INSERT} RETURNING seq, recipients, created_at), {POSTGRES_FAN_OUT} SELECT FROM added"
        )),
    };
    let added = query.with_batch(batch).with_now().execute().await?;
    if added > 0 {
        let mut kinds: Vec<_> = entries.iter().flat_map(|entry| &entry.recipients).collect();
        kinds.sort();
        kinds.dedup();
        kinds.into_iter().for_each(|kind| on.signal(kind));
    }
    Ok(added)
}

impl Grouped for Entry {
    type Target = Database;
    type Receipt = ();

    fn bytes(&self) -> usize {
        self.body.len()
    }

    async fn commit(database: &Database, group: &[Self]) -> Result<Vec<()>> {
        // J9: two instances that store the same events take their locks in the same order.
        let mut entries: Vec<_> = group.iter().collect();
        entries.sort_by_key(|entry| entry.key());
        entries.dedup_by_key(|entry| entry.key());
        store(database.into(), entries).await?;
        Ok(vec![(); group.len()])
    }
}
