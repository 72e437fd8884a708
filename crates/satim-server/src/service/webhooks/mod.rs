//! The webhooks that the database holds, beside those of the settings file.

mod managed;
mod view;

use anyhow::Context;
use jiff::Timestamp;
use satim_inbox::Executor;
use secrecy::ExposeSecret;

pub(crate) use self::managed::{DEFAULT_OVERLAP, MAX_OVERLAP, NewWebhook, Webhooks};
pub(crate) use self::view::{WebhookOrigin, WebhookView};
use super::{Change, Refusal, Vault};
use crate::settings::merchant::{MAX_WEBHOOKS, WebhookDocument};

pub(crate) struct StoredWebhook {
    pub name: String,
    /// It came from the merchant's file, so a later file that lacks it removes it.
    pub is_declared: bool,
    pub created_at: Timestamp,
    pub document: WebhookDocument,
}

/// Those of one merchant, oldest first.
pub(crate) async fn list(
    vault: &Vault,
    mut on: Executor<'_>,
) -> anyhow::Result<Vec<StoredWebhook>> {
    let sql = "SELECT webhook.name, is_declared, created_at, key_id, sealed
               FROM server_webhooks AS webhook JOIN server_secrets AS secret
                   ON secret.app = $1 AND secret.environment = $2 AND secret.name = 'webhook:' || webhook.name
               WHERE webhook.app = $1 AND webhook.environment = $2 ORDER BY created_at, webhook.name";
    let rows = on.scoped(sql).all().await?;
    let read = |row: &satim_inbox::Row| {
        let name: String = row.get("name")?;
        let sealed = super::vault::Sealed {
            key_id: row.get("key_id")?,
            bytes: row.get("sealed")?,
        };
        let text = vault.unseal(on.database().scope(), &secret_name(&name), sealed)?;
        // The parser's error would quote the secret.
        let table = text.expose_secret().parse().ok();
        Ok(StoredWebhook {
            document: WebhookDocument(table.context("a stored webhook cannot be read")?),
            is_declared: row.get("is_declared")?,
            created_at: row.get("created_at")?,
            name,
        })
    };
    rows.iter().map(read).collect()
}

impl Change<'_> {
    pub(crate) async fn webhooks(&mut self) -> anyhow::Result<Vec<StoredWebhook>> {
        list(&self.service.vault, (&mut self.tx).into()).await
    }

    async fn webhook(&mut self, name: &str) -> anyhow::Result<Option<StoredWebhook>> {
        let mut all = self.webhooks().await?.into_iter();
        Ok(all.find(|it| it.name == name))
    }

    /// Adds the webhook, or replaces the one of its name. The caller writes the audit entry.
    pub(crate) async fn put_webhook(
        &mut self,
        document: &WebhookDocument,
        is_declared: bool,
    ) -> anyhow::Result<()> {
        let service = self.service;
        let webhook = (document.settings()).and_then(|it| it.build_stored(&service.settings));
        let webhook = webhook.map_err(|fault| Refusal::Invalid(vec![fault]))?;
        let (name, now) = (webhook.name(), self.tx.now());
        let sql = "INSERT INTO server_webhooks (app, environment, name, is_declared, created_at) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT (app, environment, name) DO UPDATE SET is_declared = excluded.is_declared";
        let insert = self.tx.scoped(sql).bind(name).bind(is_declared);
        insert.bind(now).execute().await?;
        let count =
            "SELECT COUNT(*) AS webhooks FROM server_webhooks WHERE app = $1 AND environment = $2";
        if self.tx.scoped(count).one().await?.get::<u64>("webhooks")? > MAX_WEBHOOKS as u64 {
            let sentence = format!("a merchant has {MAX_WEBHOOKS} webhooks at most (MAX_WEBHOOKS)");
            return Err(Refusal::Conflict("too_many_webhooks", sentence).into());
        }
        let text = document.0.to_string();
        (service.vault.put(&mut self.tx, &secret_name(name), &text)).await?;
        self.tx.store_webhook(&webhook).await?;
        Ok(self.reopen().await?)
    }

    /// Gives up its deliveries too. False if there is none of that name.
    pub(crate) async fn remove_webhook(&mut self, name: &str) -> anyhow::Result<bool> {
        let sql = "DELETE FROM server_webhooks WHERE app = $1 AND environment = $2 AND name = $3";
        if self.tx.scoped(sql).bind(name).execute().await? == 0 {
            return Ok(false);
        }
        (self.service.vault.remove(&mut self.tx, &secret_name(name))).await?;
        self.tx.remove_webhook(name, self.actor).await?;
        self.audit("webhook.removed", name, "").await?;
        self.reopen().await?;
        Ok(true)
    }

    /// Makes the declared webhooks those of a merchant's file. Gives whether anything changed.
    pub(super) async fn declare_webhooks(
        &mut self,
        declared: &[WebhookDocument],
    ) -> anyhow::Result<bool> {
        let (stored, mut has_changed) = (self.webhooks().await?, false);
        for dropped in stored.iter().filter(|it| it.is_declared) {
            if declared.iter().all(|it| it.name() != dropped.name) {
                has_changed |= self.remove_webhook(&dropped.name).await?;
            }
        }
        for document in declared {
            let action = match stored.iter().find(|it| it.name == document.name()) {
                Some(known) if known.is_declared && known.document == *document => continue,
                Some(_) => "webhook.changed",
                None => "webhook.added",
            };
            self.put_webhook(document, true).await?;
            self.audit(action, document.name(), &document.origin())
                .await?;
            has_changed = true;
        }
        Ok(has_changed)
    }
}

fn secret_name(webhook: &str) -> String {
    format!("webhook:{webhook}")
}
