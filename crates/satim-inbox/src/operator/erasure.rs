//! Taking personal data out of stored events and jobs.

use serde_json::Value;

use crate::database::Batch;
use crate::{Error, JobId, Result, Row, Transaction, json};

const EVENTS: &str = "
    SELECT seq, body, erased_at FROM inbox_events
    WHERE app = $1 AND environment = $2 AND subject {in batch} AND subject IS NOT NULL";
const REWRITE: &str = "
    UPDATE inbox_events SET body = batch.rewritten, erased_at = COALESCE(erased_at, $1)
    FROM {batch} WHERE seq {in batch} AND seq = batch.event";
const JOBS: &str = "SELECT id, kind FROM inbox_jobs WHERE event {in batch} AND event IS NOT NULL";
const DROP_EXCERPTS: &str =
    "UPDATE inbox_attempts SET excerpt = NULL WHERE job {in batch} AND excerpt IS NOT NULL";
/// We write a webhook's errors. Any other handler writes its own, and may quote the event.
const DROP_ERRORS: [&str; 2] = [
    "UPDATE inbox_attempts SET error = 'erased' WHERE job {in batch} AND error IS NOT NULL",
    "UPDATE inbox_jobs SET last_error = 'erased' WHERE id {in batch} AND last_error IS NOT NULL",
];

#[doc(hidden)]
impl Transaction {
    /// Has `erase` change the `data` of each event about these subjects, and drops what their
    /// deliveries were answered, which may repeat it. Ids and places in the feed stay.
    ///
    /// Nothing may publish about the subjects meanwhile, so lock them first.
    pub async fn erase_from_events(
        &mut self,
        subjects: &[&str],
        erase: impl Fn(&mut Value),
    ) -> Result<()> {
        let subjects = Batch::of(subjects).text("wanted", |it| Some(it));
        let (mut keys, mut changed) = (Vec::<i64>::new(), Vec::new());
        for row in self.scoped(EVENTS).with_batch(subjects).all().await? {
            let stored: Value = json::read("the event", &row.get::<String>("body")?)?;
            let (key, mut body) = (row.get("seq")?, stored.clone());
            body.get_mut("data").map(&erase);
            if body != stored || row.get::<Option<i64>>("erased_at")?.is_none() {
                changed.push((key, body.to_string()));
            }
            keys.push(key);
        }
        if !changed.is_empty() {
            let bodies = Batch::of(&changed)
                .integer("event", |(key, _)| Some(*key))
                .text("rewritten", |(_, body)| Some(body));
            let now = self.now();
            let rewrite = self.query(REWRITE).bind(now).with_batch(bodies);
            rewrite.execute().await?;
        }
        self.drop_answers_to(&keys).await
    }

    /// The lock waits for a try that is being recorded. Any later one sees that its event is erased.
    async fn drop_answers_to(&mut self, events: &[i64]) -> Result<()> {
        if events.is_empty() {
            return Ok(());
        }
        let jobs = self.query(JOBS).with_batch(numbers(events));
        let (mut all, mut of_handlers) = (Vec::new(), Vec::new());
        for job in jobs.for_update().all().await? {
            all.push(job.get("id")?);
            if !job.get::<String>("kind")?.starts_with("webhook:") {
                of_handlers.push(job.get("id")?);
            }
        }
        self.run_on(DROP_EXCERPTS, &all).await?;
        for sql in DROP_ERRORS {
            self.run_on(sql, &of_handlers).await?;
        }
        Ok(())
    }

    /// Deletes, with their attempts, those of these one-off jobs whose payload `is_meant`. One that
    /// is running can no longer complete (J3).
    pub async fn erase_jobs(
        &mut self,
        kind: &str,
        jobs: &[JobId],
        is_meant: impl Fn(&str) -> bool,
    ) -> Result<()> {
        if jobs.is_empty() {
            return Ok(());
        }
        let sql = "SELECT id, payload FROM inbox_jobs
                   WHERE app || '' = $1 AND environment || '' = $2 AND kind = $3 AND id {in batch}
                     AND payload IS NOT NULL";
        let ids = Vec::from_iter(jobs.iter().map(|it| it.0));
        let found = self.scoped(sql).bind(kind).with_batch(numbers(&ids));
        let read = |row: &Row| Ok::<_, Error>((row.get("id")?, row.get::<String>("payload")?));
        let mut meant = Vec::new();
        for row in found.for_update().all().await? {
            let (id, payload) = read(&row)?;
            meant.extend(is_meant(&payload).then_some::<i64>(id));
        }
        self.run_on("DELETE FROM inbox_attempts WHERE job {in batch}", &meant)
            .await?;
        self.run_on("DELETE FROM inbox_jobs WHERE id {in batch}", &meant)
            .await
    }

    /// The jobs must have been found within this app.
    async fn run_on(&mut self, sql: &'static str, jobs: &[i64]) -> Result<()> {
        if !jobs.is_empty() {
            self.query(sql).with_batch(numbers(jobs)).execute().await?;
        }
        Ok(())
    }

    /// For tries that were under way while their events were erased, or that came later.
    pub(crate) async fn drop_excerpts_of_erased(&mut self, jobs: &[i64]) -> Result<()> {
        let sql = format!(
            "{DROP_EXCERPTS} AND (SELECT erased_at FROM inbox_events WHERE seq =
                 (SELECT event FROM inbox_jobs WHERE id = inbox_attempts.job)) IS NOT NULL"
        );
        if !jobs.is_empty() {
            self.query(sql).with_batch(numbers(jobs)).execute().await?;
        }
        Ok(())
    }
}

fn numbers(keys: &[i64]) -> Batch<'_, i64> {
    Batch::of(keys).integer("wanted", |key| Some(*key))
}
