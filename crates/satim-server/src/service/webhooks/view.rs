//! A webhook as its merchant may see it, with no secret.

use jiff::Timestamp;
use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::settings::Webhook;

/// An address that events are delivered to.
#[derive(Serialize, ToSchema)]
#[schema(as = Webhook)]
pub(crate) struct WebhookView {
    /// Its deliveries are jobs of the kind `webhook:<id>`.
    #[schema(example = "shop.example.dz-3f9a1c0b")]
    pub id: String,
    /// If a file gave it, this lacks the query, which may be a secret.
    pub url: String,
    /// The types of event that it gets. `*` is all of them.
    pub events: Vec<String>,
    pub origin: WebhookOrigin,
    /// Null for a webhook of the settings file.
    pub created_at: Option<Timestamp>,
    /// An earlier secret signs each delivery too, until then.
    pub overlap_ends_at: Option<Timestamp>,
    /// It changes with the secrets, and tells nothing of them.
    #[serde(skip)]
    pub version: String,
}

/// Where a webhook was made. `api` includes the console.
#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WebhookOrigin {
    Api,
    MerchantFile,
    SettingsFile,
}

impl WebhookView {
    pub(super) fn new(
        webhook: &Webhook,
        origin: WebhookOrigin,
        created_at: Option<Timestamp>,
        now: Timestamp,
    ) -> Self {
        let url = match webhook.url.split_once('?') {
            Some((address, _)) if origin != WebhookOrigin::Api => address,
            _ => &webhook.url,
        };
        let live = Vec::from_iter(webhook.secrets.with_ends_at(now));
        let ends = live.iter().filter_map(|(_, end)| *end);
        Self {
            id: webhook.name.clone(),
            url: url.into(),
            events: webhook.events.clone().unwrap_or_else(|| vec!["*".into()]),
            origin,
            created_at,
            overlap_ends_at: ends.max().filter(|_| live.len() > 1),
            version: version_of(webhook),
        }
    }

    pub(crate) fn can_change(&self) -> bool {
        self.origin != WebhookOrigin::SettingsFile
    }
}

pub(super) fn version_of(webhook: &Webhook) -> String {
    let secrets = String::from_iter(webhook.secrets.all().map(|it| it.expose()));
    hex::encode(&Sha256::digest(format!("version:{secrets}"))[..4])
}
