//! `[[webhooks]]` and `[[sources]]`: where events go, and whose we accept.

use std::collections::BTreeMap;

use satim_inbox::{Result, Scheme};
use serde::{Deserialize, Deserializer, de::Error as _};

use super::{Secret, Secrets, Wait, values};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Webhook {
    pub name: String,
    pub url: String,
    pub secrets: Secrets,
    pub events: Option<Vec<String>>,
    #[serde(default, deserialize_with = "headers")]
    pub headers: BTreeMap<String, Secret>,
    pub retry_schedule: Option<Vec<Wait>>,
    pub concurrency: Option<std::num::NonZeroU16>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Source {
    pub name: String,
    #[serde(deserialize_with = "values::parsed")]
    pub scheme: Scheme,
    pub secrets: Secrets,
    pub events: Option<Vec<String>>,
    pub type_pointer: Option<String>,
    pub reread: Option<Reread>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reread {
    pub url: String,
    pub api_key: Option<Secret>,
    #[serde(default, deserialize_with = "headers")]
    pub headers: BTreeMap<String, Secret>,
    pub id_pointer: Option<String>,
    pub events: Option<Vec<String>>,
}

impl Webhook {
    pub(crate) fn build(&self) -> Result<satim_inbox::Webhook> {
        let mut webhook =
            satim_inbox::Webhook::new(&self.name, &self.url, self.secrets.for_signing())?;
        if let Some(patterns) = &self.events {
            webhook = webhook.events(patterns)?;
        }
        for (name, value) in &self.headers {
            webhook = webhook.header(name, value.expose())?;
        }
        if let Some(waits) = &self.retry_schedule {
            webhook = webhook.retry_schedule(waits.iter().map(|wait| wait.0));
        }
        if let Some(deliveries) = self.concurrency {
            webhook = webhook.concurrency(deliveries.get().into());
        }
        Ok(webhook)
    }
}

impl Source {
    pub(crate) fn build(&self) -> Result<satim_inbox::Source> {
        let mut source =
            satim_inbox::Source::new(&self.name, self.scheme, self.secrets.for_signing())?;
        if let Some(patterns) = &self.events {
            source = source.events(patterns)?;
        }
        if let Some(pointer) = &self.type_pointer {
            source = source.type_pointer(pointer.trim())?;
        }
        match &self.reread {
            Some(reread) => source.reread(reread.build()?),
            None => Ok(source),
        }
    }
}

impl Reread {
    fn build(&self) -> Result<satim_inbox::Reread> {
        let mut reread = satim_inbox::Reread::new(&self.url)?;
        if let Some(key) = &self.api_key {
            reread = reread.api_key(key.expose())?;
        }
        for (name, value) in &self.headers {
            reread = reread.header(name, value.expose())?;
        }
        if let Some(pointer) = &self.id_pointer {
            reread = reread.id_pointer(pointer)?;
        }
        match &self.events {
            Some(patterns) => reread.events(patterns),
            None => Ok(reread),
        }
    }
}

/// An error in the settings quotes its key, and a whole header may have been written as the name.
fn headers<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, Secret>, D::Error> {
    let headers = BTreeMap::<String, toml::Value>::deserialize(from)?;
    let read = |(name, value): (String, toml::Value)| {
        if name.trim().contains([':', ' ', '=']) {
            return Err("a header's name is one word such as Authorization, with no colon".into());
        }
        let secret =
            Secret::deserialize(value).map_err(|error| format!("{name}: {}", error.message()))?;
        Ok((name, secret))
    };
    headers
        .into_iter()
        .map(read)
        .collect::<Result<_, String>>()
        .map_err(D::Error::custom)
}
