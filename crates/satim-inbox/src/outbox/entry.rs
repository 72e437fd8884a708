use std::collections::BTreeSet;
use std::sync::LazyLock;

use jiff::Timestamp;

use super::NewEvent;
use crate::database::{Batch, Grouped};
use crate::{Database, Engine, Executor, Result, Scope, json};

/// J2: the unique constraint, not a look beforehand, stops duplicates. (SQLite's grammar needs
/// the `WHERE`.)
///
/// M5: the stored `webhooks` that want a listed event join the recipients that it came with,
/// unless they are among them. Kinds need no escaping in JSON.
fn insert(webhooks: &str, patterns: &str) -> String {
    format!(
        r#"INSERT INTO inbox_events
               (app, environment, source, source_id, id, type, subject, request_id, position, created_at, body, recipients)
           SELECT app, $1, source, source_id, id, type, subject, request_id, batch.position, created_at, body, COALESCE(
               (SELECT rtrim(batch.recipients, ']') || CASE batch.recipients WHEN '[]' THEN '"' ELSE ',"' END
                       || string_agg(hook.kind, '","') || '"]'
                FROM {webhooks} AS hook
                WHERE hook.app = batch.app AND hook.environment = $1 AND batch.position IS NOT NULL
                  AND replace(batch.recipients, '"' || hook.kind || '"', '') = batch.recipients
                  AND EXISTS (SELECT 1 FROM {patterns} WHERE pattern.value IN
                      (batch.type, substr(batch.type, 1, length(pattern.value) - 1) || '*'))),
               batch.recipients)
           FROM {{batch}} WHERE TRUE
           ON CONFLICT (app, environment, source, source_id) DO NOTHING"#
    )
}

/// A trigger adds the jobs.
static ON_SQLITE: LazyLock<String> = LazyLock::new(|| {
    let insert = insert("inbox_webhooks", "json_each(hook.patterns) AS pattern");
    format!("{insert} RETURNING app, recipients")
});

/// The lock makes the removal of a webhook wait for these jobs, which it must discard.
static ON_POSTGRES: LazyLock<String> = LazyLock::new(|| {
    let insert = insert(
        "held",
        "json_array_elements_text(hook.patterns::json) AS pattern (value)",
    );
    format!(
        "WITH held AS MATERIALIZED (
             SELECT app, environment, kind, patterns FROM inbox_webhooks
             WHERE app {{in batch}} AND environment = $1 ORDER BY app, kind FOR KEY SHARE),
         added AS ({insert} RETURNING app, seq, recipients, created_at),
         queued AS (
             INSERT INTO inbox_jobs (app, environment, kind, event, priority, run_at, created_at)
             SELECT app, $1, kind, seq, 0, {{now}}, created_at
             FROM added, json_array_elements_text(recipients::json) AS kind)
         SELECT app, recipients FROM added"
    )
});

/// An event as it is stored, with the kinds of job to make for it.
pub(crate) struct Entry {
    scope: Scope,
    source: String,
    source_id: String,
    id: String,
    event_type: String,
    subject: Option<String>,
    request_id: Option<String>,
    /// A JSON array. Stored webhooks are not in it.
    recipients: String,
    listed: bool,
    created_at: Timestamp,
    body: String,
}

impl Entry {
    pub(crate) fn new(event: NewEvent, recipients: Vec<String>, database: &Database) -> Self {
        let (scope, now) = (database.scope().clone(), database.now());
        Self {
            body: event.body(&scope, now),
            scope,
            source: String::new(),
            source_id: event.id.clone(),
            id: event.id,
            event_type: event.event_type,
            subject: event.subject,
            request_id: event.request_id,
            recipients: serde_json::Value::from(recipients).to_string(),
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

    /// Keeps it out of the feed, and from the stored webhooks that it does not name.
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
/// They may be of several apps.
pub(super) async fn store<'a>(
    mut on: Executor<'_>,
    entries: impl IntoIterator<Item = &'a Entry>,
) -> Result<u64> {
    let entries: Vec<_> = entries.into_iter().collect();
    let batch = Batch::of(&entries)
        .text("app", |entry| Some(entry.scope.app()))
        .text("source", |entry| Some(&entry.source))
        .text("source_id", |entry| Some(&entry.source_id))
        .text("id", |entry| Some(&entry.id))
        .text("type", |entry| Some(&entry.event_type))
        .text("subject", |entry| entry.subject.as_deref())
        .text("request_id", |entry| entry.request_id.as_deref())
        .text("recipients", |entry| Some(&entry.recipients))
        .integer("position", |entry| entry.listed.then_some(0))
        .integer("created_at", |entry| {
            Some(entry.created_at.as_microsecond())
        })
        .long_text("body", |entry| &entry.body);
    let sql = match on.database().engine() {
        Engine::Sqlite => ON_SQLITE.as_str(),
        Engine::Postgres => ON_POSTGRES.as_str(),
    };
    let query = on.across_apps(sql).planned_once();
    let added = query.with_batch(batch).with_now().writing().all().await?;
    let mut audiences: BTreeSet<(String, String)> = BTreeSet::new();
    for row in &added {
        audiences.insert((row.get("app")?, row.get("recipients")?));
    }
    for (app, recipients) in audiences {
        for kind in json::read::<Vec<String>>("an event's recipients", &recipients)? {
            on.signal(&app, &kind);
        }
    }
    Ok(added.len() as u64)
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
