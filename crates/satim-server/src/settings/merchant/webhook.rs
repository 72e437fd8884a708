//! A webhook that the database holds, written as one `[[webhooks]]` table.

use toml::Table;

use super::Fault;
use crate::settings::{Settings, Webhook, file};

/// For each merchant, beside those of the settings file.
pub(crate) const MAX_WEBHOOKS: usize = 16;
const MAX_CONCURRENCY: u16 = 64;
const MAX_WEBHOOK_BYTES: usize = 16 * 1024;

/// It holds secrets, so it cannot be printed.
#[derive(Clone, PartialEq)]
pub(crate) struct WebhookDocument(pub Table);

impl WebhookDocument {
    pub(crate) fn name(&self) -> &str {
        self.text("name")
    }

    /// The part of its URL that may be logged. A path or a query can be a secret.
    pub(crate) fn origin(&self) -> String {
        let url = url::Url::parse(self.text("url"));
        url.map(|url| url.origin().ascii_serialization())
            .unwrap_or_default()
    }

    fn text(&self, key: &str) -> &str {
        self.0
            .get(key)
            .and_then(toml::Value::as_str)
            .unwrap_or_default()
    }

    pub(crate) fn settings(&self) -> Result<Webhook, Fault> {
        if self.0.to_string().len() > MAX_WEBHOOK_BYTES {
            let message =
                format!("a webhook is longer than {MAX_WEBHOOK_BYTES} bytes (MAX_WEBHOOK_BYTES)");
            return Err(Fault::new("", message));
        }
        file::read_a_merchants(&self.0).map_err(Fault::from_path)
    }
}

impl Webhook {
    /// As [`build`](Self::build), under the rules for a URL that a merchant typed (M6).
    pub(crate) fn build_stored(&self, service: &Settings) -> Result<satim_inbox::Webhook, Fault> {
        if self
            .concurrency
            .is_some_and(|it| it.get() > MAX_CONCURRENCY)
        {
            let message = format!("must be {MAX_CONCURRENCY} at most (MAX_CONCURRENCY)");
            return Err(Fault::new("concurrency", message));
        }
        let webhook = self.build().map_err(|error| Fault::new("", error))?;
        let webhook = webhook.without_excerpts();
        if service.allow_private_urls {
            return Ok(webhook);
        }
        webhook
            .public_only()
            .map_err(|error| Fault::new("url", error))
    }
}

/// Those that the settings file's own rules do not find.
pub(super) fn faults(webhooks: &[Webhook], service: &Settings) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (place, webhook) in webhooks.iter().enumerate().take(MAX_WEBHOOKS) {
        let name = &webhook.name;
        if webhooks[..place].iter().any(|it| it.name == *name) {
            faults.push(Fault::new(
                "webhooks",
                format!("the name {name:?} is given twice"),
            ));
        } else if let (Ok(_), Err(fault)) = (webhook.build(), webhook.build_stored(service)) {
            faults.push(Fault::new("", format!("the webhook {name:?}: {fault}")));
        }
    }
    if webhooks.len() > MAX_WEBHOOKS {
        let message = format!("there are more than {MAX_WEBHOOKS} (MAX_WEBHOOKS)");
        faults.push(Fault::new("webhooks", message));
    }
    faults
}
