//! The settings file. `docs/reference/settings.md` describes every key.

mod alerts;
mod backups;
mod checkout;
mod encryption;
mod events;
mod file;
mod gateway;
mod image;
mod key_actor;
mod listen;
mod mail;
pub(crate) mod merchant;
mod operators;
pub(crate) mod owner;
pub(crate) mod passwords;
mod return_schemes;
mod rules;
mod secret_value;
pub(crate) mod secrets;
mod shop;
mod values;

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;

use satim::Environment;
use serde::Deserialize;
use tracing::level_filters::LevelFilter;

use crate::text::i18n::Texts;

pub(crate) use alerts::Alerts;
pub(crate) use backups::Backups;
pub(crate) use checkout::Checkout;
pub(crate) use encryption::EncryptionKey;
pub(crate) use events::Webhook;
pub(crate) use gateway::Gateway;
pub(crate) use image::{Image, MAX_IMAGE_BYTES, MAX_MERCHANT_LOGO_SIDE};
pub(crate) use key_actor::KeyActor;
pub(crate) use listen::listen_address;
pub(crate) use mail::{Mail, MailRoute, MailServer, MailTls};
pub(crate) use operators::{API_ACTOR, Name as OperatorName, Operator, Role};
pub(crate) use return_schemes::ReturnSchemes;
pub(crate) use secret_value::{Secret, Secrets};
pub(crate) use shop::{Color, Link, Shop};
pub(crate) use values::{DatabaseLocation, FilePath, Network, Wait};

/// The settings file, or [a stored merchant's settings](merchant::Document::settings), which have
/// the same shape.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    #[serde(default = "default_app")]
    pub app: String,
    pub environment: Environment,
    #[serde(default = "default_listen", deserialize_with = "listen::deserialize")]
    pub listen: SocketAddr,
    pub public_url: Option<String>,
    #[serde(default)]
    pub database: DatabaseLocation,
    #[serde(default)]
    pub api_keys: Secrets,
    #[serde(default, deserialize_with = "encryption::keys")]
    pub encryption_keys: Vec<EncryptionKey>,
    #[serde(default)]
    pub allow_private_urls: bool,
    #[serde(default)]
    pub return_schemes: ReturnSchemes,
    #[serde(default)]
    pub trusted_proxies: Vec<Network>,
    #[serde(default)]
    pub log: Log,
    #[serde(default)]
    pub shop: Shop,
    #[serde(default)]
    pub checkout: Checkout,
    pub mail: Option<Mail>,
    #[serde(default)]
    pub alerts: Alerts,
    pub backups: Option<Backups>,
    pub gateway: Option<Gateway>,
    #[serde(default)]
    pub jobs: Jobs,
    #[serde(default)]
    pub webhooks: Vec<Webhook>,
    #[serde(default)]
    pub sources: Vec<events::Source>,
    #[serde(default)]
    pub operators: Vec<Operator>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Jobs {
    pub lease: Option<Wait>,
    pub keep_done: Option<Wait>,
    pub keep_events: Option<Wait>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Log {
    pub format: LogFormat,
    #[serde(deserialize_with = "values::parsed")]
    pub level: LevelFilter,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LogFormat {
    Json,
    Text,
}

impl Default for Log {
    fn default() -> Self {
        Self {
            format: LogFormat::Json,
            level: LevelFilter::INFO,
        }
    }
}

fn default_app() -> String {
    "shop".into()
}

fn default_listen() -> SocketAddr {
    (Ipv4Addr::LOCALHOST, 8080).into()
}

impl Settings {
    /// Reads the file and the secrets that it names, and refuses settings that cannot be served.
    pub(crate) fn load(path: &Path) -> anyhow::Result<Self> {
        let settings = Self::read(path)?;
        let faults = settings.faults();
        anyhow::ensure!(
            faults.is_empty(),
            "{}: {}",
            path.display(),
            faults.join("\n  and ")
        );
        Ok(settings)
    }

    /// As [`load`](Self::load), but leaves [`faults`](Self::faults) to the caller.
    pub(crate) fn read(path: &Path) -> anyhow::Result<Self> {
        let mut settings: Self = file::read(path)?;
        if settings.shop.name.is_empty() {
            settings.shop.name.clone_from(&settings.app);
        }
        Ok(settings)
    }

    pub(crate) fn texts(&self) -> anyhow::Result<Texts> {
        Texts::load(&self.shop.name, &self.checkout.texts)
    }

    pub(crate) fn is_live(&self) -> bool {
        self.environment == Environment::Live
    }

    /// Where customers and the gateway reach us, with no slash at the end.
    pub(crate) fn public_url(&self) -> String {
        match &self.public_url {
            Some(url) => url.trim().trim_end_matches('/').into(),
            None => origin_of(self.listen),
        }
    }

    pub(crate) fn scope(&self) -> satim_inbox::Result<satim_inbox::Scope> {
        use satim_inbox::Environment::{Live, Test};
        satim_inbox::Scope::new(&self.app, if self.is_live() { Live } else { Test })
    }
}

/// The URL that reaches a listening address from its own machine.
pub(crate) fn origin_of(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    format!("http://{address}")
}
