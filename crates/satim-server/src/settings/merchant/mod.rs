//! The settings of a merchant that the database holds.
//!
//! A file and the console's form both make a [`Document`], and [`Document::check`] is their one
//! validation. A merchant may have written it, so no value can reach a file, an environment
//! variable or a private address of this machine.

mod bounds;
mod file;
mod former;
mod home;
mod keys;
mod webhook;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Deserialize;
use toml::{Table, Value};

pub(crate) use self::home::Remarks;
pub(crate) use self::webhook::{MAX_WEBHOOKS, WebhookDocument};
use super::{Alerts, Checkout, Gateway, ReturnSchemes, Secrets, Settings, Shop, Webhook};

/// The keys whose value is an image, each with its table.
pub(crate) const LOGOS: [(&str, &str); 3] = [
    ("shop", "logo"),
    ("checkout", "card_logo"),
    ("checkout", "support_logo"),
];

/// A merchant's settings as they are written, with the logos inside. It holds secrets, so it
/// cannot be printed.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Document(pub Table);

/// What is wrong with a document. It never repeats a secret.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    /// Such as `gateway.password`. Empty if the message says it itself.
    pub key: String,
    pub message: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    public_url: Option<String>,
    return_schemes: Option<ReturnSchemes>,
    #[serde(default)]
    shop: Shop,
    #[serde(default)]
    checkout: Checkout,
    #[serde(default)]
    alerts: Alerts,
    gateway: Gateway,
    #[serde(default)]
    webhooks: Vec<Webhook>,
}

impl Document {
    /// As [`settings`](Self::settings), and looks for every fault. It decodes images and loads
    /// certificates, so keep it off the async threads.
    pub(crate) fn check(&self, name: &str, service: &Settings) -> Result<Settings, Vec<Fault>> {
        bounds::check_size(&self.0).map_err(|fault| vec![fault])?;
        let settings = self.parse(name, service).map_err(|fault| vec![fault])?;
        let mut faults = bounds::faults(&settings);
        // The rest formats the texts and builds clients, which is safe only within those bounds.
        if faults.is_empty() {
            faults.extend(bounds::undecodable_logos(&settings));
            faults.extend(settings.faults().into_iter().map(Fault::from_sentence));
            faults.extend(webhook::faults(&settings.webhooks, service));
        }
        if faults.is_empty() {
            Ok(settings)
        } else {
            Err(faults)
        }
    }

    /// The settings that this merchant would have as a service of its own, where what a merchant
    /// cannot choose is the service's. The bounds are tested again, since the service may have
    /// stopped allowing private addresses.
    pub(crate) fn settings(&self, name: &str, service: &Settings) -> Result<Settings, Fault> {
        let settings = self.parse(name, service)?;
        bounds::faults(&settings)
            .into_iter()
            .next()
            .map_or(Ok(settings), Err)
    }

    fn parse(&self, name: &str, service: &Settings) -> Result<Settings, Fault> {
        let keys: Keys = super::file::read_a_merchants(&self.0).map_err(Fault::from_path)?;
        let (mut shop, mut gateway) = (keys.shop, keys.gateway);
        if gateway.proxy.is_some() {
            let message = "only the settings file can name a proxy, and merchants use that one";
            return Err(Fault::new("gateway.proxy", message));
        }
        if let Some(ours) = &service.gateway {
            (gateway.proxy, gateway.ca_file) = (ours.proxy.clone(), ours.ca_file.clone());
            gateway.timeout = gateway.timeout.or(ours.timeout);
            gateway.poll_interval = gateway.poll_interval.or(ours.poll_interval);
            gateway.settling_period = gateway.settling_period.or(ours.settling_period);
        }
        if shop.name.is_empty() {
            shop.name = name.into();
        }
        let mut mail = service.mail.clone();
        if let Some(mail) = &mut mail {
            mail.from.name = Some(shop.name.clone());
        }
        if let Some(url) = &keys.public_url {
            bounds::check_own_address(url)?;
        }
        Ok(Settings {
            app: name.into(),
            environment: service.environment,
            listen: service.listen,
            public_url: keys.public_url.or_else(|| service.public_url.clone()),
            database: service.database.clone(),
            api_keys: Secrets::default(),
            encryption_keys: Vec::new(),
            allow_private_urls: service.allow_private_urls,
            return_schemes: (keys.return_schemes).unwrap_or_else(|| service.return_schemes.clone()),
            trusted_proxies: service.trusted_proxies.clone(),
            log: service.log,
            shop,
            checkout: keys.checkout,
            mail,
            alerts: keys.alerts,
            backups: None,
            gateway: Some(gateway),
            jobs: service.jobs,
            webhooks: keys.webhooks,
            sources: Vec::new(),
            operators: Vec::new(),
        })
    }

    /// Takes out `[[webhooks]]`, which are stored one by one. Call it on a checked document.
    pub(crate) fn take_webhooks(&mut self) -> Vec<WebhookDocument> {
        let listed = self.0.remove("webhooks");
        let tables = listed.iter().filter_map(Value::as_array).flatten();
        let tables = tables.filter_map(Value::as_table).cloned();
        tables.map(WebhookDocument).collect()
    }

    /// The keys whose values differ, such as `gateway.password`, and never the values.
    pub(crate) fn changes_from(&self, earlier: &Self) -> Vec<String> {
        let (before, after) = (earlier.values(), self.values());
        let differs = |key: &&String| before.get(*key) != after.get(*key);
        let keys = before.keys().chain(after.keys()).filter(differs);
        Vec::from_iter(BTreeSet::from_iter(keys.cloned()))
    }

    fn values(&self) -> BTreeMap<String, &Value> {
        let mut values = BTreeMap::new();
        for (name, value) in &self.0 {
            match value {
                Value::Table(table) => {
                    values.extend(table.iter().map(|(key, it)| (format!("{name}.{key}"), it)));
                }
                _ => drop(values.insert(name.clone(), value)),
            }
        }
        values
    }
}

impl Fault {
    pub(crate) fn new(key: impl Into<String>, message: impl fmt::Display) -> Self {
        Self {
            key: key.into(),
            message: message.to_string(),
        }
    }

    fn from_sentence(sentence: String) -> Self {
        Self::new("", sentence)
    }

    /// serde calls the top of a document ".".
    fn from_path((path, message): (String, String)) -> Self {
        Self::new(path.trim_start_matches('.'), message)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.key.as_str() {
            "" => f.write_str(&self.message),
            key => write!(f, "{key}: {}", self.message),
        }
    }
}

impl std::error::Error for Fault {}
