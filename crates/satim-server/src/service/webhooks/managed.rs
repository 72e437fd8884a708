//! What the API and the console do to one merchant's webhooks.

use std::time::Duration;

use satim_payments::EventType;
use secrecy::SecretString;
use sha2::{Digest, Sha256};
use toml::{Table, Value};
use url::Url;

use super::view::version_of;
use super::{StoredWebhook, WebhookOrigin, WebhookView, list};
use crate::service::{Change, Merchant, Refusal, Service};
use crate::settings::merchant::{Fault, WebhookDocument};
use crate::settings::secrets::new_webhook_secret;

pub(crate) const DEFAULT_OVERLAP: Duration = Duration::from_hours(24);
pub(crate) const MAX_OVERLAP: Duration = Duration::from_hours(30 * 24);
/// Each one adds a signature to every delivery.
const MAX_SECRETS: usize = 5;
const MAX_URL_BYTES: usize = 2048;
const MAX_EVENT_PATTERNS: usize = 32;
const MAX_HOST_CHARS_IN_NAME: usize = 40;

/// One merchant's webhooks, in the hands of one actor.
pub(crate) struct Webhooks<'a> {
    service: &'a Service,
    merchant: &'a Merchant,
    actor: &'a str,
}

pub(crate) struct NewWebhook<'a> {
    /// The webhook's name is made from it, so a request that is sent twice adds one webhook.
    pub request: &'a str,
    pub url: &'a str,
    /// None for every event.
    pub events: Option<Vec<String>>,
}

impl<'a> Webhooks<'a> {
    pub(crate) fn new(service: &'a Service, merchant: &'a Merchant, actor: &'a str) -> Self {
        Self {
            service,
            merchant,
            actor,
        }
    }

    /// Those of the settings file, and then the stored ones, oldest first.
    pub(crate) async fn list(&self) -> anyhow::Result<Vec<WebhookView>> {
        let (database, origin) = (&self.merchant.database, WebhookOrigin::SettingsFile);
        let of_the_file = self.merchant.settings.webhooks.iter();
        let mut views = Vec::from_iter(
            of_the_file.map(|it| WebhookView::new(it, origin, None, database.now())),
        );
        for stored in list(&self.service.vault, database.into()).await? {
            views.push(self.view(&stored)?);
        }
        Ok(views)
    }

    /// Gives its secret, which is not shown again.
    pub(crate) async fn add(
        &self,
        new: NewWebhook<'_>,
    ) -> anyhow::Result<(WebhookView, SecretString)> {
        if !self.service.vault.has_key() {
            return Err(Refusal::NoEncryptionKey.into());
        }
        self.service.pace.admit(self.merchant.name())?;
        let secret = new_webhook_secret();
        let document = self.checked(new, &secret).await;
        let document = document.map_err(|fault| Refusal::Invalid(vec![fault]))?;
        let (name, mut change) = (document.name(), self.change().await?);
        if change.webhook(name).await?.is_some() {
            let sentence = format!("this request has added the webhook {name} already");
            return Err(Refusal::Conflict("webhook_exists", sentence).into());
        }
        change.put_webhook(&document, false).await?;
        (change.audit("webhook.added", name, &document.origin())).await?;
        self.commit(change, name, secret).await
    }

    /// Gives the webhook a new secret. The earlier ones sign too, for `overlap` at most. `seen` is
    /// the [version](WebhookView::version) that a person saw. None if there is no such webhook.
    pub(crate) async fn rotate(
        &self,
        name: &str,
        overlap: Duration,
        seen: Option<&str>,
    ) -> anyhow::Result<Option<(WebhookView, SecretString)>> {
        let mut change = self.change_to(name).await?;
        let Some(mut stored) = change.webhook(name).await? else {
            return Ok(None);
        };
        let webhook = stored.document.settings()?;
        if seen.is_some_and(|seen| seen != version_of(&webhook)) {
            let sentence = "the secret has been replaced since this form was opened".into();
            return Err(Refusal::Conflict("webhook_rotated", sentence).into());
        }
        let (now, secret) = (change.tx.now(), new_webhook_secret());
        let last_end = now + overlap.min(MAX_OVERLAP);
        let mut secrets = vec![Value::from(secret.as_str())];
        let earlier = webhook.secrets.with_ends_at(now);
        for (earlier, end) in earlier.filter(|_| !overlap.is_zero()) {
            let end = end.unwrap_or(last_end).min(last_end).to_string();
            let entry = [("value", earlier.expose()), ("expires", &end)];
            secrets.push(Table::from_iter(entry.map(|(key, it)| (key.into(), it.into()))).into());
        }
        // Dropping the oldest could drop the only one that the shop has.
        if secrets.len() > MAX_SECRETS {
            let sentence = format!(
                "a webhook signs with {MAX_SECRETS} secrets at most (MAX_SECRETS): wait until an overlap ends, or rotate with none"
            );
            return Err(Refusal::Conflict("too_many_secrets", sentence).into());
        }
        stored.document.0.insert("secrets".into(), secrets.into());
        (change.put_webhook(&stored.document, stored.is_declared)).await?;
        (change.audit("webhook.rotated", name, &stored.document.origin())).await?;
        self.commit(change, name, secret).await.map(Some)
    }

    /// False if there is no such webhook.
    pub(crate) async fn remove(&self, name: &str) -> anyhow::Result<bool> {
        let mut change = self.change_to(name).await?;
        // No webhook has such a name, and PostgreSQL would refuse to look for it.
        if name.contains('\0') || !change.remove_webhook(name).await? {
            return Ok(false);
        }
        change.commit().await?;
        Ok(true)
    }

    async fn change(&self) -> anyhow::Result<Change<'a>> {
        (self
            .service
            .change_merchant(self.merchant.name(), self.actor))
        .await
    }

    async fn change_to(&self, name: &str) -> anyhow::Result<Change<'a>> {
        if (self.merchant.settings.webhooks.iter()).any(|it| it.name == name) {
            let sentence = format!(
                "the webhook {name:?} is in the settings file: change it there, and restart"
            );
            return Err(Refusal::Conflict("webhook_in_settings", sentence).into());
        }
        self.service.pace.admit(self.merchant.name())?;
        self.change().await
    }

    async fn commit(
        &self,
        mut change: Change<'_>,
        name: &str,
        secret: String,
    ) -> anyhow::Result<(WebhookView, SecretString)> {
        let stored = change.webhook(name).await?;
        let view = self.view(&anyhow::Context::context(
            stored,
            "a webhook was not stored",
        )?)?;
        change.commit().await?;
        Ok((view, secret.into()))
    }

    fn view(&self, stored: &StoredWebhook) -> Result<WebhookView, Fault> {
        let origin = match stored.is_declared {
            true => WebhookOrigin::MerchantFile,
            false => WebhookOrigin::Api,
        };
        let (webhook, now) = (stored.document.settings()?, self.service.database.now());
        let created_at = Some(stored.created_at);
        Ok(WebhookView::new(&webhook, origin, created_at, now))
    }

    async fn checked(&self, new: NewWebhook<'_>, secret: &str) -> Result<WebhookDocument, Fault> {
        let url = new.url.trim();
        if url.len() > MAX_URL_BYTES {
            let message = format!("is longer than {MAX_URL_BYTES} bytes (MAX_URL_BYTES)");
            return Err(Fault::new("url", message));
        }
        let fields = [("name", &*new.name()), ("url", url), ("secrets", secret)]
            .map(|(key, value)| (key.into(), value.into()));
        let mut document = WebhookDocument(Table::from_iter(fields));
        let webhook = document.settings()?.build_stored(&self.service.settings);
        let webhook = webhook.map_err(|fault| Fault::new("url", fault.message))?;
        if let Some(patterns) = new.events {
            let patterns = Vec::from_iter(patterns.iter().map(|it| it.trim()));
            let checked = webhook.clone().events(&patterns);
            checked.map_err(|error| Fault::new("events", error))?;
            self.check_events(&patterns)?;
            document.0.insert("events".into(), patterns.into());
        }
        // M6. Each delivery checks again, since a name can come to mean another address.
        let checked = webhook.check_address().await;
        checked.map_err(|error| Fault::new("url", error))?;
        Ok(document)
    }

    /// With a misspelt type, the shop would wait for ever for its paid orders.
    fn check_events(&self, patterns: &[&str]) -> Result<(), Fault> {
        if patterns.len() > MAX_EVENT_PATTERNS {
            let message = format!("there are more than {MAX_EVENT_PATTERNS} (MAX_EVENT_PATTERNS)");
            return Err(Fault::new("events", message));
        }
        let sources = &self.merchant.settings.sources;
        let can_happen = |pattern: &str| {
            ["*", "payment.*", "webhook.*", "webhook.test"].contains(&pattern)
                || EventType::ALL.iter().any(|it| it.as_str() == pattern)
                || (sources.iter()).any(|it| pattern.starts_with(&format!("{}.", it.name)))
        };
        let Some(unknown) = patterns.iter().find(|it| !can_happen(it)) else {
            return Ok(());
        };
        let message = format!(
            "no event has the type {unknown:?}: use one such as payment.paid, or payment.*"
        );
        Err(Fault::new("events", message))
    }
}

impl NewWebhook<'_> {
    /// It begins with the host, so that a person recognises it in a job, an alert or the audit log.
    fn name(&self) -> String {
        let url = Url::parse(self.url.trim()).ok();
        let host = url.as_ref().and_then(Url::host_str).unwrap_or_default();
        let host = (host.chars()).filter(|c| c.is_ascii_alphanumeric() || "-.".contains(*c));
        let host = String::from_iter(host.take(MAX_HOST_CHARS_IN_NAME));
        let request = Sha256::digest(format!("{}\n{}\n{:?}", self.request, self.url, self.events));
        format!("{host}-{}", hex::encode(&request[..4]))
    }
}
