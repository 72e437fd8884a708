//! Events: publishing them, delivering them and listing them.

mod delivery;
mod entry;
mod event;
mod failing;
mod feed;
mod filter;
mod stored;
mod subscription;
mod timeline;
mod webhook;

use std::sync::Arc;

use self::delivery::Delivery;
pub(crate) use self::entry::Entry;
pub use self::event::{Event, NewEvent, event_id};
pub(crate) use self::feed::void_cursors;
pub use self::feed::{Cursor, EventPage};
pub(crate) use self::filter::Filter;
pub use self::subscription::Subscription;
pub use self::timeline::EventHistory;
pub use self::webhook::Webhook;
use crate::limits::check_id;
use crate::{Database, Error, Kind, Result, Transaction};

/// Publishes events to webhooks, to subscriptions and to the feed. Cheap to clone.
///
/// An event's jobs are made when it is published, so give every process the same webhooks and
/// subscriptions, whether or not it runs a worker. [Stored webhooks](Self::with_stored_webhook)
/// need no such care.
///
/// ```
/// use satim_inbox::{Database, Environment, NewEvent, Outbox, Scope, event_id};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("shop.db").display().to_string();
/// let database = Database::open(&path, Scope::new("shop", Environment::Test)?).await?;
/// let outbox = Outbox::new(database.clone());
///
/// let mut tx = database.begin().await?;
/// let id = event_id(&["order-7", "order.shipped"]);
/// outbox.publish(&mut tx, NewEvent::new(&id, "order.shipped", &["tea"])?).await?;
/// tx.commit().await?;
///
/// assert_eq!(outbox.events(None, 10).await?.events[0].id(), id);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Outbox {
    database: Database,
    webhooks: Arc<Vec<Webhook>>,
    /// Those of the webhooks included, unless they are stored.
    subscriptions: Arc<Vec<Subscription>>,
}

impl Outbox {
    /// An outbox whose events go only to the feed.
    pub fn new(database: Database) -> Self {
        Self {
            database,
            webhooks: Arc::default(),
            subscriptions: Arc::default(),
        }
    }

    /// Adds a webhook. Do this before making clones. Fails if its name is taken.
    pub fn with_webhook(self, webhook: Webhook) -> Result<Self> {
        let mut outbox = self.with_subscription(&webhook.subscription)?;
        Arc::make_mut(&mut outbox.webhooks).push(webhook);
        Ok(outbox)
    }

    /// Adds a webhook whose events the database chooses: it gets none until
    /// [`Transaction::store_webhook`] has stored it. This outbox can then deliver to it and test it.
    /// Do this before making clones. Fails if its name is taken.
    pub fn with_stored_webhook(mut self, webhook: Webhook) -> Result<Self> {
        self.check_new(&webhook.subscription)?;
        Arc::make_mut(&mut self.webhooks).push(webhook);
        Ok(self)
    }

    /// Adds a subscription. Do this before making clones. Fails if its name is taken.
    pub fn with_subscription(mut self, subscription: &Subscription) -> Result<Self> {
        self.check_new(subscription)?;
        Arc::make_mut(&mut self.subscriptions).push(subscription.clone());
        Ok(self)
    }

    fn check_new(&self, subscription: &Subscription) -> Result<()> {
        let name = subscription.kind.name();
        if self.recipients().any(|known| known.kind.name() == name) {
            return Err(Error::invalid(format_args!("{name} is defined twice")));
        }
        Ok(())
    }

    /// The database it writes to.
    pub fn database(&self) -> &Database {
        &self.database
    }

    /// Its webhooks.
    pub fn webhooks(&self) -> &[Webhook] {
        &self.webhooks
    }

    /// Stores `event` and a job for each webhook and subscription that wants it, in `tx` (J5).
    /// Gives `false`, and does nothing, if an event with its id exists.
    ///
    /// Fails in an outage, on a bad subject, or if `tx` is of another app or environment.
    pub async fn publish(&self, tx: &mut Transaction, event: NewEvent) -> Result<bool> {
        if tx.database().scope() != self.database.scope() {
            return Err(Error::invalid(
                "the transaction is of another app or environment than the outbox",
            ));
        }
        Ok(Self::publish_together(tx, vec![(self, event)]).await? == 1)
    }

    /// As [`publish`](Self::publish), in their order and in one statement. Each event goes to the
    /// app of its own outbox, which must be on the transaction's pool. Gives how many were new.
    #[doc(hidden)]
    pub async fn publish_together(
        tx: &mut Transaction,
        events: Vec<(&Self, NewEvent)>,
    ) -> Result<u64> {
        let mut entries = Vec::new();
        for (outbox, event) in events {
            if let Some(subject) = &event.subject {
                check_id("event's subject", subject)?;
            }
            entries.push(outbox.address(event));
        }
        if entries.is_empty() {
            return Ok(0);
        }
        entry::store(tx.into(), &entries).await
    }

    /// Queues a `webhook.test` event for one webhook, and gives its id. It is not in the feed.
    ///
    /// Fails in an outage, or if no webhook has this name.
    pub async fn send_test(&self, webhook: &str) -> Result<String> {
        let found = self.webhooks.iter().find(|known| known.name() == webhook);
        let unknown = || Error::invalid(format_args!("no webhook is named {webhook:?}"));
        let kind = found.ok_or_else(unknown)?.subscription.kind.name();
        let is_stored = self.subscriptions.iter().all(|it| it.kind.name() != kind);
        let mut tx = self.database.begin().await?;
        if is_stored && !tx.hold_webhook(kind).await? {
            return Err(unknown());
        }
        let id = format!("evt_{:032x}", rand::random::<u128>());
        let event = NewEvent::new(
            &id,
            "webhook.test",
            &serde_json::json!({ "webhook": webhook }),
        )?;
        let entry = Entry::new(event, vec![kind.to_owned()], &self.database);
        entry::store((&mut tx).into(), &[entry.unlisted()]).await?;
        tx.commit().await?;
        Ok(id)
    }

    pub(crate) fn address(&self, event: NewEvent) -> Entry {
        let wanting = self
            .subscriptions
            .iter()
            .filter(|each| each.filter.matches(&event.event_type));
        let recipients = wanting.map(|each| each.kind.name.clone()).collect();
        Entry::new(event, recipients, &self.database)
    }

    /// Whether anyone wants any of the events that `filter` lets in from `source`.
    pub(crate) fn wants_any(&self, source: &str, filter: &Filter) -> bool {
        self.recipients()
            .any(|each| each.filter.overlaps(source, filter))
    }

    /// All that it was given, some of them twice.
    fn recipients(&self) -> impl Iterator<Item = &Subscription> {
        let webhooks = self.webhooks.iter().map(|webhook| &webhook.subscription);
        self.subscriptions.iter().chain(webhooks)
    }

    pub(crate) fn deliveries(&self) -> Result<Vec<(Kind, Delivery)>> {
        let delivery = |webhook: &Webhook| {
            let kind = webhook.subscription.kind().claiming_ahead();
            Ok((kind, Delivery::new(webhook, &self.database)?))
        };
        self.webhooks.iter().map(delivery).collect()
    }
}
