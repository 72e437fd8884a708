//! The libraries, joined as the settings say, for each merchant.
//!
//! [`Service`] holds what all merchants share, and opens a [`Merchant`] when it is needed. Whatever
//! an operator changes while it runs goes through a [`Change`].

pub(crate) mod alerts;
pub(crate) mod audit;
pub(crate) mod backups;
mod change;
pub(crate) mod checks;
pub(crate) mod copying;
pub(crate) mod dossier;
mod erasure;
pub(crate) mod format;
mod gateway;
mod jobs;
pub(crate) mod keys;
pub(crate) mod mailing;
pub(crate) mod merchants;
mod metrics;
mod pace;
pub(crate) mod people;
mod postman;
pub(crate) mod preferences;
mod since_backup;
pub(crate) mod statements;
pub(crate) mod tables;
pub(crate) mod terminals;
mod vault;
pub(crate) mod webhooks;

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use anyhow::Context;
use satim_inbox::Database;
use secrecy::SecretString;

pub(crate) use self::change::{Change, Refusal};
use self::gateway::Connections;
pub(crate) use self::gateway::{CALLBACK_PATH, Gateway};
pub(crate) use self::merchants::Merchant;
use self::merchants::Merchants;
pub(crate) use self::metrics::Metrics;
pub(crate) use self::vault::{LostKey, Vault};
use crate::notices::mail::Transport;
use crate::settings::{Settings, owner};
use crate::text::i18n::Texts;

/// What routes, jobs and commands work with. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Service {
    commons: Arc<Commons>,
    merchants: Arc<Merchants>,
}

/// What all merchants share.
pub(crate) struct Commons {
    pub settings: Arc<Settings>,
    /// As the settings' `app` sees it, which is how the service's own tables are kept.
    pub database: Database,
    pub vault: Vault,
    pub metrics: Metrics,
    /// The console's. No stored merchant can reword them.
    pub texts: Texts,
    pub captcha_key: SecretString,
    backups: backups::Status,
    connections: Connections,
    gateway_signs: alerts::GatewaySigns,
    keyring: keys::Keyring,
    pace: pace::Pace,
    mail: OnceLock<Arc<Transport>>,
}

impl Service {
    /// Opens the database, and migrates it.
    pub(crate) async fn open(settings: Settings) -> anyhow::Result<Self> {
        owner::prepare(&settings.database);
        let database = Database::open(settings.database.expose(), settings.scope()?).await;
        let database = database.context("cannot open the database")?;
        let opened = Self::open_on(settings, database.clone()).await;
        if opened.is_err() {
            database.close().await;
        }
        opened
    }

    /// As [`open`](Self::open), on a database whose `inbox_…` tables are up to date.
    pub(crate) async fn open_on(settings: Settings, database: Database) -> anyhow::Result<Self> {
        tables::migrate(&database).await?;
        merchants::ensure_unmanaged(&database).await?;
        let vault = Vault::new(&settings.encryption_keys)?;
        vault.ensure_opens_all(&database).await?;
        satim_payments::migrate(&database).await?;
        satim_billing::migrate(&database).await?;
        let commons = Commons {
            captcha_key: tables::captcha_key(&database).await?,
            texts: settings.texts()?,
            settings: Arc::new(settings),
            database,
            vault,
            metrics: Metrics::new(),
            backups: backups::Status::default(),
            connections: Connections::default(),
            gateway_signs: alerts::GatewaySigns::default(),
            keyring: keys::Keyring::default(),
            pace: pace::Pace::new(),
            mail: OnceLock::new(),
        };
        Ok(Self {
            merchants: Arc::new(Merchants::open(&commons).await?),
            commons: Arc::new(commons),
        })
    }
}

impl Commons {
    /// The name of the merchant that the settings file describes, and so of the service.
    pub(crate) fn name(&self) -> &str {
        &self.settings.app
    }

    /// None without `[mail]`. It is made when first needed, because that loads certificates.
    pub(crate) fn mail_transport(&self) -> anyhow::Result<Option<Arc<Transport>>> {
        if let (Some(mail), None) = (&self.settings.mail, self.mail.get()) {
            let transport = Transport::new(mail, &self.settings.public_url())?;
            self.mail.get_or_init(|| Arc::new(transport));
        }
        Ok(self.mail.get().cloned())
    }
}

impl Deref for Service {
    type Target = Commons;

    fn deref(&self) -> &Commons {
        &self.commons
    }
}
