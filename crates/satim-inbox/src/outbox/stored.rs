//! M5: webhooks that come and go while the service runs. The database, and no process's memory,
//! says which events they get.
//!
//! Whoever makes or revives a delivery holds a shared lock on its webhook's row until the commit.
//! A removal waits for those locks, so it sees every delivery that it must discard.

use super::Webhook;
use crate::limits::{MAX_STORED_PATTERNS, check_id};
use crate::{Engine, Error, Kind, Result, Transaction};

const STORE: &str = "
    INSERT INTO inbox_webhooks (app, environment, kind, patterns) VALUES ($1, $2, $3, $4)
    ON CONFLICT (app, environment, kind) DO UPDATE SET patterns = excluded.patterns";

const THIS_WEBHOOK: &str = "app = $1 AND environment = $2 AND kind = $3";

const NOTE_REMOVAL: &str = "
    INSERT INTO inbox_removed_webhooks (app, environment, kind) VALUES ($1, $2, $3)
    ON CONFLICT (app, environment, kind) DO NOTHING";

/// It locks in the order of ids, as completions do (J9). A try that is under way can no longer
/// complete its job, which has stopped running (J3).
const DISCARD_DELIVERIES: &str = "
    UPDATE inbox_jobs SET state = 'discarded', discarded_by = $4, discarded_at = {now},
        finished_at = COALESCE(finished_at, {now}), due_by = NULL
    WHERE id {among}(
        SELECT id FROM inbox_jobs
        WHERE state IN ('pending', 'running', 'dead') AND id {among}(
            SELECT id FROM inbox_jobs
            WHERE app = $1 AND environment = $2 AND kind = $3 AND finished_at IS NULL
            UNION ALL
            SELECT id FROM inbox_jobs
            WHERE app = $1 AND environment = $2 AND kind = $3 AND state = 'dead'){end}
        ORDER BY id {lock}){end}";

impl Transaction {
    /// Stores the name of `webhook` and the events that it wants, or replaces them. From the
    /// commit on, every process makes its deliveries, whatever its outbox was given (M5).
    ///
    /// Its URL and secrets are not stored: keep them yourself, and give the webhook to
    /// [`Outbox::with_stored_webhook`](crate::Outbox::with_stored_webhook) where a worker runs.
    /// Fails in an outage, or with more than [`MAX_STORED_PATTERNS`] patterns.
    pub async fn store_webhook(&mut self, webhook: &Webhook) -> Result<()> {
        let kind = webhook.subscription.kind.name();
        let patterns = webhook.subscription.filter.patterns();
        if patterns.len() > MAX_STORED_PATTERNS {
            return Err(Error::invalid(format_args!(
                "the webhook lists more than {MAX_STORED_PATTERNS} event types (MAX_STORED_PATTERNS)"
            )));
        }
        let patterns = serde_json::Value::from(patterns).to_string();
        let store = self.scoped(STORE).bind(kind).bind(patterns);
        store.execute().await?;
        let sql = format!("DELETE FROM inbox_removed_webhooks WHERE {THIS_WEBHOOK}");
        self.scoped(sql).bind(kind).execute().await.map(drop)
    }

    /// Removes a stored webhook, and discards its unfinished and dead deliveries in the name of
    /// `actor`. None of its deliveries can be replayed until that name is stored again. Gives
    /// `false`, and does nothing, if no webhook is stored under this name.
    ///
    /// Fails as [`Database::discard`](crate::Database::discard) does.
    pub async fn remove_webhook(&mut self, name: &str, actor: &str) -> Result<bool> {
        check_id("actor", actor)?;
        let kind = Kind::built_in("webhook", name).name;
        if !self.lists("inbox_webhooks", &kind, "").await? {
            return Ok(false);
        }
        // The backlog goes first: once the row is deleted, this app's events wait for our commit.
        self.discard_deliveries(&kind, actor).await?;
        let sql = format!("DELETE FROM inbox_webhooks WHERE {THIS_WEBHOOK}");
        let was_stored = self.scoped(sql).bind(&kind).execute().await? == 1;
        self.discard_deliveries(&kind, actor).await?;
        self.scoped(NOTE_REMOVAL).bind(&kind).execute().await?;
        Ok(was_stored)
    }

    /// Whether these jobs' webhook is stored. If so, it stays so until this transaction ends.
    pub(super) async fn hold_webhook(&mut self, kind: &str) -> Result<bool> {
        self.lists("inbox_webhooks", kind, "FOR KEY SHARE").await
    }

    /// Whether these jobs are the deliveries of a stored webhook that has been removed.
    pub(crate) async fn has_lost_its_webhook(&mut self, kind: &str) -> Result<bool> {
        Ok(!self.hold_webhook(kind).await?
            && self.lists("inbox_removed_webhooks", kind, "").await?)
    }

    async fn lists(&mut self, table: &str, kind: &str, lock: &str) -> Result<bool> {
        let sql = format!("SELECT kind FROM {table} WHERE {THIS_WEBHOOK} {{lock}}");
        let row = self.scoped(sql).bind(kind).with_lock(lock).optional();
        Ok(row.await?.is_some())
    }

    async fn discard_deliveries(&mut self, kind: &str, actor: &str) -> Result<()> {
        // Given an array, PostgreSQL uses the primary key however short it believes the table to be.
        let (among, end) = match self.database().engine() {
            Engine::Sqlite => ("IN ", ""),
            Engine::Postgres => ("= ANY (ARRAY", ")"),
        };
        let sql = DISCARD_DELIVERIES
            .replace("{among}", among)
            .replace("{end}", end);
        let discard = self.scoped(sql).bind(kind).bind(actor);
        let discard = discard.with_now().with_lock("FOR UPDATE");
        discard.execute().await.map(drop)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use crate::database::QueueId;
    use crate::{Database, Environment, NewEvent, Outbox, Scope, SigningSecret, Webhook};

    #[tokio::test]
    async fn m5_the_worker_is_told_at_the_commit_even_by_an_outbox_that_lacks_the_webhook() {
        let place = testkit::TestDatabase::sqlite();
        let scope = Scope::new("home", Environment::Test).unwrap();
        let home = Database::open(place.url(), scope).await.unwrap();
        let outbox = Outbox::new(home.for_app("bakery").unwrap());
        let secret = SigningSecret::new("whsec_b25lLXNlY3JldC1mb3ItdGhlLXRlc3Rz");
        let webhook = Webhook::new("shop", "http://localhost/", [secret]).unwrap();
        let mut tx = outbox.database().begin().await.unwrap();
        tx.store_webhook(&webhook).await.unwrap();
        tx.commit().await.unwrap();

        let worker = home.signals().listen();
        let mut tx = home.begin().await.unwrap();
        let event = NewEvent::new("evt_1", "order.shipped", &()).unwrap();
        Outbox::publish_together(&mut tx, vec![(&outbox, event)])
            .await
            .unwrap();
        assert_eq!(worker.next().now_or_never(), None);
        tx.commit().await.unwrap();
        let told = Vec::from_iter(worker.next().now_or_never().unwrap());
        assert_eq!(told, [QueueId::new("bakery", "webhook:shop")]);
    }
}
